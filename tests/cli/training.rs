//! Runs: what they write, and that nothing but the seed and the settings decides it.

use crate::{Ran, Scratch, TINY};
use serde_json::{Value, json};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Duration;

/// The metrics of a run, without what depends on the clock.
fn untimed_metrics(scratch: &Scratch, run: &str) -> Vec<Value> {
    let mut lines = scratch.json_lines(&format!("{run}/metrics.jsonl"));
    for line in &mut lines {
        line.as_object_mut()
            .unwrap()
            .retain(|key, _| key != "timings" && key != "total_cpu_seconds");
    }
    lines
}

pub fn assert_same_run(scratch: &Scratch, one: &str, other: &str) {
    for folder in ["checkpoints", "games"] {
        assert!(
            scratch.files(&format!("{one}/{folder}")) == scratch.files(&format!("{other}/{folder}")),
            "{folder} differ"
        );
    }
    assert_eq!(untimed_metrics(scratch, one), untimed_metrics(scratch, other));
}

pub fn wait_for(scratch: &Scratch, child: &mut Child, file: &str) {
    while !scratch.path(file).exists() && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_micros(200));
    }
}

#[test]
fn a_run_writes_its_settings_checkpoints_metrics_games_and_charts() {
    let scratch = Scratch::new();
    let report = scratch.json(&format!("train sho.toml --generations 3 {TINY}"));
    assert_eq!(report["checkpoint"], "runs/sho/checkpoints/000003.safetensors");
    let metrics = scratch.json_lines("runs/sho/metrics.jsonl");
    assert_eq!(
        metrics
            .iter()
            .map(|line| [&line["generation"], &line["plies"]])
            .collect::<Vec<_>>(),
        [[1, 144], [2, 144], [3, 144]]
    );
    assert_eq!(metrics[2]["total_samples"], 432);
    assert_eq!(metrics[2]["evaluation"]["untrained"], report["evaluation"]["untrained"]);
    assert!(metrics[2]["endings"]["ply-cap"].as_u64().unwrap() > 0);
    let contains = |folder: &str, text: &str| {
        scratch
            .files(folder)
            .values()
            .any(|bytes| bytes.windows(text.len()).any(|window| window == text.as_bytes()))
    };
    for tag in [
        "learner/value_loss",
        "learner/policy_entropy",
        "endings/ply-cap",
        "total/cpu_seconds",
        "evaluation/material/score",
    ] {
        assert!(contains("runs/sho/tensorboard", tag), "{tag}");
    }
    assert!(contains("runs/sho/games", "\"targets\""));
    assert!(
        !contains("runs/sho", scratch.path("").to_str().unwrap()),
        "an absolute path was stored"
    );

    let before = scratch.files("runs/sho");
    assert!(scratch.ok("train sho.toml --generations 3").contains("already"));
    assert!(scratch.files("runs/sho") == before);
}

#[test]
fn every_preset_trains() {
    let scratch = Scratch::new();
    for game in funjin_env::Game::names() {
        let sizes = "--set selfplay.games=4 --set selfplay.plies=4 --set learner.batch=16 --set evaluation.every=0";
        assert_eq!(
            scratch.json(&format!("train {game} --generations 1 {sizes}"))["metrics"]["plies"],
            16
        );
        let (_, config) = funjin_train::Setup::preset(game, &Default::default()).unwrap();
        assert!(config.selfplay.games * config.selfplay.plies >= 4096);
        assert_eq!(
            config.model,
            funjin_models::ModelConfig::default(),
            "`untrained` must be the preset's network"
        );
    }
}

#[test]
fn kills_and_thread_counts_change_nothing() {
    let scratch = Scratch::new();
    scratch.ok(&format!(
        "train chu --out whole --generations 12 --threads 1 --seed 5 {TINY}"
    ));
    let moments = [
        "config.toml",
        "resume/000002.samples",
        "checkpoints/000004.safetensors",
        "resume/000005.state",
        "resume/000008.samples",
    ];
    for (index, moment) in moments.into_iter().enumerate() {
        let line = format!(
            "train chu --out broken --generations 12 --threads {} --seed 5 {TINY}",
            1 + index % 3
        );
        let mut child = scratch.command(&line).spawn().unwrap();
        wait_for(&scratch, &mut child, &format!("broken/{moment}"));
        child.kill().unwrap();
        child.wait().unwrap();
    }
    // A moved folder resumes too, and remembers its settings.
    std::fs::rename(scratch.path("broken"), scratch.path("moved")).unwrap();
    scratch.ok("train chu --out moved --generations 12 --threads 3");
    assert_same_run(&scratch, "whole", "moved");
}

#[test]
fn self_play_that_runs_ahead_uses_the_network_before_and_resumes_exactly() {
    let scratch = Scratch::new();
    let ahead = format!("train sho.toml {TINY} --set selfplay.ahead=true");
    scratch.ok(&format!("train sho.toml {TINY} --out level --generations 2"));
    scratch.ok(&format!("{ahead} --out whole --generations 4"));
    (1..=4).for_each(|generations| drop(scratch.ok(&format!("{ahead} --out broken --generations {generations}"))));
    assert_same_run(&scratch, "whole", "broken");
    let [level, whole] =
        ["level", "whole"].map(|run| Vec::from_iter(scratch.files(&format!("{run}/checkpoints")).into_values()));
    assert!(level[0] == whole[0] && level[1] != whole[1]);
}

/// Copies a file at a time, as `cp -r` does, passing over those that have gone meanwhile.
fn copy_slowly(from: &Path, to: &Path, pause: Duration) {
    std::fs::create_dir(to).unwrap();
    for entry in Vec::from_iter(std::fs::read_dir(from).unwrap().flatten()) {
        std::thread::sleep(pause);
        match entry.path().is_dir() {
            true => copy_slowly(&entry.path(), &to.join(entry.file_name()), pause),
            false => drop(std::fs::copy(entry.path(), to.join(entry.file_name()))),
        }
    }
}

#[test]
fn a_folder_copied_while_its_run_is_live_resumes_elsewhere() {
    let scratch = Scratch::new();
    let line = format!("train sho.toml --out live --minutes 5 --threads 1 {TINY} --set replay.samples=500");
    let mut child = scratch.command(&line).stderr(Stdio::null()).spawn().unwrap();
    wait_for(&scratch, &mut child, "live/resume/000004.samples");
    let copies = [0, 1, 10].map(|milliseconds| {
        copy_slowly(
            &scratch.path("live"),
            &scratch.path(&format!("copy{milliseconds}")),
            Duration::from_millis(milliseconds),
        );
        format!("copy{milliseconds}")
    });
    child.kill().unwrap();
    child.wait().unwrap();
    for copy in copies {
        let before = scratch.json(&format!("train sho.toml --out {copy} --generations 0"))["generation"]
            .as_u64()
            .unwrap();
        assert!(before >= 3, "{copy} went back to generation {before}");
        let after = scratch.json(&format!("train sho.toml --out {copy} --generations {}", before + 1));
        assert_eq!(after["metrics"]["generation"], before + 1);
    }
}

#[test]
fn a_run_goes_on_without_some_samples_or_any_state_and_says_so() {
    let scratch = Scratch::new();
    let resume = |generations: u32, words: &str| {
        let ran = scratch.run(&format!("train sho.toml --generations {generations}"));
        assert!(ran.status == Some(0) && ran.stderr.contains(words), "{}", ran.stderr);
        let metrics = scratch.json_lines("runs/sho/metrics.jsonl");
        assert_eq!(metrics.last().unwrap()["total_samples"], 144 * generations);
    };
    scratch.ok(&format!("train sho.toml --generations 6 {TINY}"));
    std::fs::remove_file(scratch.path("runs/sho/resume/000005.samples")).unwrap();
    resume(7, "going on from generation 6 with 2 of its 3 files");
    for state in ["000006.state", "000007.state"] {
        std::fs::write(scratch.path(&format!("runs/sho/resume/{state}")), "").unwrap();
    }
    scratch.refused("train sho.toml --generations 8", "delete its `resume` folder");
    std::fs::remove_dir_all(scratch.path("runs/sho/resume")).unwrap();
    scratch.refused("train sho.toml --seed 1", "`seed` is 0");
    let settings = std::fs::read_to_string(scratch.path("runs/sho/config.toml")).unwrap();
    std::fs::write(
        scratch.path("runs/sho/config.toml"),
        settings.replace("aims = true", "aims = false"),
    )
    .unwrap();
    scratch.refused("train sho.toml", "`model.aims` is true");
    std::fs::write(scratch.path("runs/sho/config.toml"), settings).unwrap();
    resume(8, "going on from checkpoint 7");
    assert_eq!(funjin_models::Agent::load(&scratch.path("runs/sho")).unwrap().age(), 8);
}

#[test]
fn a_state_left_over_from_an_earlier_copy_costs_no_checkpoints() {
    let scratch = Scratch::new();
    scratch.ok(&format!("train sho.toml --out run --generations 2 {TINY}"));
    let early = scratch.files("run/resume");
    scratch.ok("train sho.toml --out run --generations 9");
    for (lost, words) in [
        (&["000007.samples"][..], "from generation 9"),
        (&["000008.state", "000009.state"], "checkpoint 9"),
    ] {
        early
            .iter()
            .for_each(|(name, bytes)| std::fs::write(scratch.path("run/resume").join(name), bytes).unwrap());
        lost.iter()
            .for_each(|name| std::fs::remove_file(scratch.path("run/resume").join(name)).unwrap());
        let ran = scratch.run("train sho.toml --out run --generations 9");
        assert!(ran.stderr.contains(words), "{}", ran.stderr);
        assert_eq!(scratch.files("run/checkpoints").len(), 9);
    }
}

#[test]
fn a_damaged_resume_state_falls_back_to_the_one_before() {
    let scratch = Scratch::new();
    scratch.ok(&format!("train sho.toml --out whole --generations 5 {TINY}"));
    for (run, file) in [("state", "000004.state"), ("samples", "000004.samples")] {
        scratch.ok(&format!("train sho.toml --out {run} --generations 4 {TINY}"));
        std::fs::write(
            scratch.path(&format!("{run}/resume/{file}")),
            "funjinrs and then rubbish",
        )
        .unwrap();
        let ran = scratch.run(&format!("train {run}/config.toml --generations 5"));
        assert!(ran.stderr.contains("going back to generation 3"), "{}", ran.stderr);
        assert_same_run(&scratch, "whole", run);
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_stops_cleanly_and_says_how_to_resume() {
    let scratch = Scratch::new();
    let mut child = scratch
        .command(&format!("train sho.toml --out run --minutes 5 {TINY}"))
        .spawn()
        .unwrap();
    wait_for(&scratch, &mut child, "run/checkpoints/000001.safetensors");
    // SAFETY: `kill` takes two numbers, and the process is our own child, not yet reaped.
    assert_eq!(unsafe { libc::kill(child.id() as i32, libc::SIGINT) }, 0);
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!(ran.status, Some(130));
    assert!(ran.stderr.contains("funjin train sho.toml --out run"), "{}", ran.stderr);
    let next = scratch.json_lines("run/metrics.jsonl").len() + 1;
    assert_eq!(
        scratch.json(&format!("train sho.toml --out run --generations {next}"))["generation"],
        next
    );
}

#[test]
fn changed_settings_apply_from_the_next_generation_and_are_logged() {
    let scratch = Scratch::new();
    let start = format!("train sho.toml {TINY} --set learner.decay_generations=0 --set learner.learning_rate=0.004");
    scratch.ok(&format!("{start} --generations 1"));
    let changes = "--set learner.learning_rate=0.001 --set selfplay.games=2 --set search.kind=puct --max-plies 10";
    let ran = scratch.run(&format!("{start} --generations 3 {changes}"));
    assert!(
        ran.stderr
            .contains("from generation 2, learner.learning_rate: 0.004 -> 0.001"),
        "{}",
        ran.stderr
    );
    let metrics = scratch.json_lines("runs/sho/metrics.jsonl");
    let column = |key: &str| Value::from_iter(metrics.iter().map(|line| line[key].clone()));
    assert_eq!(
        (column("learning_rate"), column("plies")),
        (json!([0.004, 0.001, 0.001]), json!([144, 48, 48]))
    );
    assert_eq!(
        metrics
            .iter()
            .map(|line| line["changes"].as_array().map(Vec::len))
            .collect::<Vec<_>>(),
        [None, Some(4), None]
    );
}

#[test]
fn a_config_file_names_its_game_and_rules_however_it_was_saved() {
    let scratch = Scratch::new();
    std::fs::write(
        scratch.path("my run.toml"),
        "\u{feff}game = \"Chu\"\r\nrules = [\"pawn-waits\"]\r\n\r\n[search]\r\nsims = 4\r\n",
    )
    .unwrap();
    scratch.ok("train my__run.toml --generations 0 --rule bare-king=off");
    let saved = std::fs::read_to_string(scratch.path("runs/my run/config.toml")).unwrap();
    assert!(
        saved.contains(r#"rules = ["bare-king=off", "pawn-waits"]"#) && saved.contains("simulations = 4\n"),
        "{saved}"
    );
}

#[test]
fn a_loss_that_is_not_finite_is_reported_and_never_saved() {
    let scratch = Scratch::new();
    let ran = scratch.run(&format!(
        "train sho.toml --generations 3 {TINY} --set learner.learning_rate=1e30"
    ));
    assert!(
        ran.status == Some(1) && ran.stderr.contains("not finite"),
        "{}",
        ran.stderr
    );
    assert!(scratch.files("runs/sho/checkpoints").is_empty());
    scratch.ok("train sho.toml --generations 1 --set learner.learning_rate=0.001");
}

#[test]
fn tensorboard_failing_does_not_end_a_run() {
    let scratch = Scratch::new();
    scratch.ok(&format!("train sho.toml --generations 0 {TINY}"));
    std::fs::write(scratch.path("runs/sho/tensorboard"), "in the way").unwrap();
    let ran = scratch.run("train sho.toml --generations 2");
    assert!(
        ran.status == Some(0) && ran.stderr.contains("without TensorBoard"),
        "{}",
        ran.stderr
    );
}

#[test]
fn selfplay_records_the_same_games_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let games = [1, 3].map(|threads| {
        let line = "selfplay --game sho.toml --player untrained,sims=8 --games 5 --max-plies 30";
        scratch.ok(&format!("{line} --threads {threads} --out {threads}.jsonl"));
        let records = scratch.json_lines(&format!("{threads}.jsonl"));
        records
            .iter()
            .map(|record| [record["moves"].clone(), record["targets"].clone()])
            .collect::<Vec<_>>()
    });
    assert_eq!((games[0].len(), &games[0]), (5, &games[1]));
    assert!(games[0][0] != games[0][1] && games[0][0][1].is_array());
}

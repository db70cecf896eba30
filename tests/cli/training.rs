//! Runs: what they write, and that nothing but the seed and the settings decides it.

use crate::support::{Scratch, TINY};
use serde_json::{Value, json};

/// One field of each line of metrics.
fn column(metrics: &[Value], key: &str) -> Value {
    metrics.iter().map(|line| line[key].clone()).collect()
}

#[test]
fn a_run_writes_its_settings_checkpoints_metrics_games_and_charts() {
    let scratch = Scratch::new();
    let report = scratch.json(&format!("train sho.toml --generations 3 {TINY}"));
    assert_eq!(report["checkpoint"], "runs/sho/checkpoints/000003.safetensors");
    let metrics = scratch.json_lines("runs/sho/metrics.jsonl");
    assert_eq!(column(&metrics, "generation"), json!([1, 2, 3]));
    assert_eq!(column(&metrics, "plies"), json!([144, 144, 144]));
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
fn a_run_reports_its_serial_time_and_the_settings_that_leave_threads_idle() {
    let scratch = Scratch::new();
    let notes = scratch.notes(&format!("train sho.toml --generations 1 --threads 8 {TINY}"));
    assert!(notes.contains("raise `selfplay.games` to 8"), "{notes}");
    assert!(notes.contains("raise `learner.batch` to 512"), "{notes}");
    assert!(
        !scratch
            .notes("train sho.toml --generations 2 --threads 2")
            .contains("idle")
    );
    for line in scratch.json_lines("runs/sho/metrics.jsonl") {
        assert!(line["timings"]["serial_seconds"].as_f64().unwrap() > 0.0);
    }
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
        let mut usual = funjin_models::ModelConfig::default();
        usual.control = true;
        assert_eq!(config.model, usual, "an agent must be able to start a run of any game");
    }
}

#[test]
fn self_play_that_runs_ahead_uses_the_network_before_and_resumes_exactly() {
    let scratch = Scratch::new();
    let ahead = format!("train sho.toml {TINY} --set selfplay.ahead=true");
    scratch.ok(&format!("train sho.toml {TINY} --out level --generations 2"));
    scratch.ok(&format!("{ahead} --out whole --generations 4"));
    for generations in 1..=4 {
        scratch.ok(&format!("{ahead} --out broken --generations {generations}"));
    }
    scratch.assert_same_run("whole", "broken");
    let weights = |file: &Vec<u8>| funjin_models::Agent::from_bytes(file).unwrap().fingerprint();
    let [level, whole] = ["level", "whole"]
        .map(|run| Vec::from_iter(scratch.files(&format!("{run}/checkpoints")).values().map(weights)));
    assert!(level[0] == whole[0] && level[1] != whole[1]);
}

#[test]
fn changed_settings_apply_from_the_next_generation_and_are_logged() {
    let scratch = Scratch::new();
    let start = format!("train sho.toml {TINY} --set learner.decay_generations=0 --set learner.learning_rate=0.004");
    scratch.ok(&format!("{start} --generations 1"));
    let changes = "--set learner.learning_rate=0.001 --set selfplay.games=2 --set search.kind=gumbel --max-plies 10";
    scratch.notes_that(
        &format!("{start} --generations 3 {changes}"),
        "from generation 2, learner.learning_rate: 0.004 -> 0.001",
    );
    let metrics = scratch.json_lines("runs/sho/metrics.jsonl");
    assert_eq!(column(&metrics, "learning_rate"), json!([0.004, 0.001, 0.001]));
    assert_eq!(column(&metrics, "plies"), json!([144, 48, 48]));
    let changes = [0, 1, 2].map(|index| metrics[index]["changes"].as_array().map(Vec::len));
    assert_eq!(changes, [None, Some(4), None]);
    assert!(
        scratch
            .read_text("runs/sho/config.toml")
            .contains("learning_rate = 0.001")
    );
}

#[test]
fn a_finished_run_is_not_changed_by_other_settings() {
    let scratch = Scratch::new();
    scratch.ok(&format!("train sho.toml --generations 2 {TINY}"));
    let before = scratch.files("runs/sho");
    for arguments in [
        "--generations 2 --set learner.learning_rate=0.5",
        "--generations 1 --max-plies 9 --set keep.checkpoints=1",
        "--set generations=2",
    ] {
        let notes = scratch.notes(&format!("train sho.toml {arguments}"));
        assert!(
            notes.contains("not saved") && !notes.contains("from generation"),
            "{notes}"
        );
        assert!(scratch.files("runs/sho") == before, "{arguments}");
    }
}

#[test]
fn a_generation_a_little_over_the_replay_limit_fills_the_buffer() {
    let scratch = Scratch::new();
    let report = scratch.json(&format!(
        "train sho.toml --generations 1 {TINY} --set replay.samples=140"
    ));
    assert_eq!(report["metrics"]["plies"], 144);
    assert_eq!(report["metrics"]["replay_samples"], 140);
}

#[test]
fn a_config_file_names_its_game_and_rules_however_it_was_saved() {
    let scratch = Scratch::new();
    scratch.write(
        "my run.toml",
        "\u{feff}game = \"Chu\"\r\nrules = [\"pawn-waits\"]\r\n\r\n[search]\r\nsims = 4\r\n",
    );
    scratch.ok("train my__run.toml --generations 0 --rule bare-king=off");
    let saved = scratch.read_text("runs/my run/config.toml");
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
    scratch.write("runs/sho/tensorboard", "in the way");
    scratch.notes_that("train sho.toml --generations 2", "without TensorBoard");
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
    assert_eq!(games[0].len(), 5);
    assert_eq!(games[0], games[1]);
    assert!(games[0][0] != games[0][1] && games[0][0][1].is_array());
}

#[test]
fn the_solver_changes_a_run_and_the_seed_still_fixes_it() {
    let scratch = Scratch::new();
    let train = format!("train tenjiku --generations 3 {TINY} --set evaluation.every=0");
    scratch.ok(&format!("{train} --out without"));
    for threads in [1, 3] {
        scratch.ok(&format!(
            "{train} --set search.mate_nodes=32 --threads {threads} --out {threads}"
        ));
    }
    scratch.assert_same_run("1", "3");
    let loss = |run: &str| scratch.json_lines(&format!("{run}/metrics.jsonl"))[2]["policy_loss"].clone();
    assert!(!loss("1").is_null());
    assert_ne!(loss("1"), loss("without"));
}

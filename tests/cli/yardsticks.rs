//! A run's own Elo, `--cpu-minutes` and `funjin compare`.

use crate::support::{Scratch, TINY};
use serde_json::Value;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn evaluations(scratch: &Scratch, run: &str) -> Vec<Value> {
    let mut lines = scratch.json_lines(&format!("{run}/metrics.jsonl"));
    lines.retain(|line| line["evaluation"].is_object());
    lines
}

#[test]
fn a_runs_elo_is_chained_through_the_previous_network_with_a_growing_interval() {
    let scratch = Scratch::new();
    scratch.notes_that(&format!("train sho.toml --generations 9 {TINY} --out run"), "Elo");
    let (mut sum, mut width) = (0.0, 0.0);
    let lines = evaluations(&scratch, "run");
    assert_eq!(lines.len(), 3);
    for line in lines {
        sum += number(&line["evaluation"]["previous"]["elo"]["value"]);
        assert!((number(&line["elo"]) - sum).abs() < 1e-6, "{line}");
        let wider = number(&line["elo_high"]) - number(&line["elo_low"]);
        assert!(wider > width);
        width = wider;
    }
    let events = scratch.files("run/tensorboard");
    assert!(
        events
            .values()
            .any(|bytes| String::from_utf8_lossy(bytes).contains("elo_low"))
    );
}

#[test]
fn without_previous_the_first_opponent_is_the_anchor() {
    let scratch = Scratch::new();
    let opponents = r#"--set evaluation.opponents=["random","material,depth=1,games=2"] --set evaluation.games=4"#;
    scratch.ok(&format!("train sho.toml --generations 3 {TINY} {opponents} --out run"));
    let line = &evaluations(&scratch, "run")[0];
    assert_eq!(line["elo"], line["evaluation"]["random"]["elo"]["value"]);
    let games = |name: &str| ["wins", "draws", "losses", "truncated"].map(|key| number(&line["evaluation"][name][key]));
    assert_eq!(games("random").iter().sum::<f64>(), 4.0);
    assert_eq!(games("material,depth=1").iter().sum::<f64>(), 2.0);
}

#[test]
fn bad_opponents_are_refused_before_the_run_begins() {
    let scratch = Scratch::new();
    let faults = [
        (r#"["materiel"]"#, "material"),
        (r#"["previous","previous"]"#, "two are called"),
        (r#"["random,games=x"]"#, "games=x"),
    ];
    for (opponents, words) in faults {
        scratch.refused(&format!("train sho.toml --set evaluation.opponents={opponents}"), words);
    }
    assert!(!scratch.path("runs").exists());
}

#[test]
fn cpu_minutes_are_the_whole_runs() {
    let scratch = Scratch::new();
    let train = format!("train sho.toml {TINY} --out run --cpu-minutes");
    scratch.ok(&format!("{train} 0.004"));
    scratch.ok(&format!("{train} 0.008"));
    let totals = Vec::from_iter(
        scratch
            .json_lines("run/metrics.jsonl")
            .iter()
            .map(|line| number(&line["total_cpu_seconds"])),
    );
    let (last, earlier) = totals.split_last().unwrap();
    assert!(*last >= 0.48 && earlier.iter().all(|&total| total < 0.48), "{totals:?}");
    assert!(scratch.ok(&format!("{train} 0.004")).contains("already"));
    scratch.refused(&format!("{train} 0"), "--cpu-minutes");
}

fn write_config(scratch: &Scratch, name: &str, learning_rate: f64) {
    let sizes = "[selfplay]\ngames = 8\nplies = 32\n[search]\nsimulations = 8\n[learner]\nbatch = 64";
    let config = format!("game = \"sho.toml\"\nmax_plies = 80\n{sizes}\nlearning_rate = {learning_rate}\n");
    scratch.write(name, config);
}

#[test]
fn compare_finds_the_better_config_and_resumes() {
    let scratch = Scratch::new();
    write_config(&scratch, "still.toml", 1e-9);
    write_config(&scratch, "learns.toml", 0.003);
    let compare = "compare still.toml learns.toml --seeds 2 --cpu-minutes 0.02 --games 10 --search sims=8";
    let result = scratch.json(compare);
    let [low, elo, high] = ["elo_low", "elo", "elo_high"].map(|key| number(&result[key]));
    assert!(low < elo && elo < high && elo > 0.0, "{result}");
    assert_eq!(result["runs"].as_array().unwrap().len(), 4);
    assert!(
        scratch
            .path(result["runs"][3].as_str().unwrap())
            .join("metrics.jsonl")
            .exists()
    );

    let before = scratch.files("runs");
    assert_eq!(scratch.json(compare), result);
    assert!(scratch.files("runs").keys().eq(before.keys()));
    write_config(&scratch, "learns.toml", 0.001);
    scratch.refused(compare, "other settings than learns.toml");
}

#[test]
fn compare_refuses_what_it_cannot_measure_before_it_trains() {
    let scratch = Scratch::new();
    scratch.refused("compare chu dai", "one game");
    scratch.refused("compare chu chu --seeds 1", "--seeds");
    scratch.refused("compare chu chu --cpu-minutes 0", "--cpu-minutes");
    scratch.refused("compare chu chu --search simz=1", "simz");
    assert!(!scratch.path("runs").exists());
}

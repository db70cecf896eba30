//! Runs that learn from stored games, from given starts, or from a narrower network.

use crate::support::{Scratch, TINY};
use funjin_arena::read_records;
use funjin_env::{Episode, Game};
use funjin_models::Agent;
use serde_json::{Value, json};

const TEACHER: &str = "selfplay --game sho.toml --player material,depth=2 --games 60 --max-plies 120 --out games.jsonl";

#[test]
fn a_pupil_learns_from_moves_and_results_alone() {
    let scratch = Scratch::new();
    scratch.ok(TEACHER);
    let report = scratch.json("train sho.toml --records games.jsonl --generations 6 --set evaluation.every=0");
    assert_eq!(report["metrics"]["total_simulations"], 0);
    let result = scratch.json("tournament --game sho.toml runs/sho,sims=16 untrained,sims=16 --games 20");
    assert!(result["pairings"][0]["score"].as_f64().unwrap() >= 0.8, "{result}");
}

#[test]
fn a_run_on_records_resumes_exactly_without_naming_them_again() {
    let scratch = Scratch::new();
    scratch.ok("selfplay --game sho.toml --player untrained,sims=4 --games 6 --max-plies 40 --out games.jsonl");
    let train = format!("train sho.toml --records games.jsonl {TINY}");
    scratch.ok(&format!("{train} --generations 3 --out whole --threads 1"));
    scratch.ok(&format!("{train} --generations 1 --out broken --threads 2"));
    scratch.ok("train sho.toml --generations 3 --out broken");
    assert!(scratch.files("whole/checkpoints") == scratch.files("broken/checkpoints"));
}

#[test]
fn a_faulty_record_is_refused_by_file_and_line_before_training() {
    let scratch = Scratch::new();
    for (game, file) in [("chu", "chu.jsonl"), ("dai", "dai.jsonl")] {
        scratch.ok(&format!(
            "selfplay --game {game} --player random --games 1 --max-plies 8 --out {file}"
        ));
    }
    let [chu, dai] = ["chu.jsonl", "dai.jsonl"].map(|file| scratch.read_text(file));
    let mut illegal: Value = serde_json::from_str(&chu).unwrap();
    illegal["moves"][2] = json!("7i7a");
    scratch.write("mixed.jsonl", format!("{chu}\n{dai}"));
    scratch.write("illegal.jsonl", format!("{chu}{illegal}\n"));
    scratch.write("empty.jsonl", "");

    let faults = [
        ("mixed.jsonl", "line 3"),
        ("mixed.jsonl", "dai"),
        ("illegal.jsonl", "line 2"),
        ("illegal.jsonl", "7i7a"),
        ("empty.jsonl", "no "),
    ];
    for (file, words) in faults {
        let line = format!("train chu --records chu.jsonl {file} --generations 1");
        scratch.refused(&line, words);
        scratch.refused(&line, file);
    }
    assert!(!scratch.path("runs").exists());
}

#[test]
fn given_starts_replace_the_usual_one_and_stay_with_the_run() {
    let scratch = Scratch::new();
    let start = "k10r/12/12/12/12/12/12/12/12/12/12/1R9K b - 1";
    scratch.write("starts.txt", format!("{start}\r\n\r\n"));
    let train = format!("train chu {TINY} --set selfplay.starts=starts.txt --set selfplay.endgame_share=0");
    scratch.ok(&format!("{train} --generations 4 --out whole"));
    scratch.ok(&format!("{train} --generations 1 --out broken"));
    std::fs::remove_file(scratch.path("starts.txt")).unwrap();
    scratch.ok("train chu --generations 4 --out broken");
    scratch.assert_same_run("whole", "broken");

    let chu = Game::load("chu").unwrap();
    let files = scratch.files("whole/games");
    assert!(!files.is_empty());
    for file in files.keys() {
        for record in read_records(&scratch.path("whole/games").join(file), &chu).unwrap() {
            assert_eq!(record.unwrap().start.to_string(), start);
        }
    }

    scratch.write("starts.txt", format!("{start}\nstartpos moves 7i7a\n"));
    scratch.refused(&format!("{train} --out bad"), "line 2");
    assert!(!scratch.path("bad").exists());
}

#[test]
fn a_wider_network_starts_with_the_same_outputs_and_names_its_parent() {
    let scratch = Scratch::new();
    let parent = scratch.json(&format!("train sho.toml --generations 2 {TINY} --out narrow"));
    let still = "--set learner.learning_rate=1e-12";
    let fork = format!("train sho.toml --generations 1 {TINY} --init narrow --set model.width=128");
    let wide = scratch.json(&format!("{fork} {still} --out wide"));

    let agents = ["narrow", "wide"].map(|run| Agent::load(&scratch.path(run)).unwrap());
    assert_eq!(agents.each_ref().map(|agent| agent.config().width), [64, 128]);
    assert_eq!(agents[1].run(), wide["run"].as_str());
    let episode = Episode::new(agents[0].game().start());
    let [before, after] = agents.map(|agent| {
        let mut logits = vec![0.0; episode.legal_actions().len()];
        let mut evaluator = agent.evaluator();
        let value = funjin_search::Evaluator::value_and_policy(
            &mut evaluator,
            episode.timeline(),
            episode.legal_actions(),
            &mut logits,
        );
        logits.push(value.score);
        logits
    });
    assert!(before.iter().zip(&after).all(|(old, new)| (old - new).abs() < 1e-4));

    let origin: Value = serde_json::from_slice(&scratch.read("wide/origin.json")).unwrap();
    assert_ne!(wide["run"], parent["run"]);
    assert_eq!(origin["forked_from"]["run"], parent["run"]);
    assert_eq!(origin["forked_from"]["source"], "narrow");
    assert_eq!(origin["forked_from"]["generation"], 2);
}

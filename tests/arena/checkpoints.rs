//! Checkpoints and run folders as players.

use crate::support::{SHO, SHO_MATCH, Scratch, fields};
use funjin_env::Game;
use funjin_models::{Agent, ModelConfig, checkpoint_path};
use serde_json::{Value, json};
use std::fs;

/// A name that is awkward to spell.
const RUN: &str = "中 将棋,lr=2";
const RUN_ARGUMENT: &str = "中~将棋,lr=2";

/// Holds [`RUN`], with five generations of untrained networks for Sho.
fn with_run() -> Scratch {
    let scratch = Scratch::new();
    let run = scratch.path(RUN);
    fs::create_dir_all(run.join("checkpoints")).unwrap();

    let game = Game::from_definition(SHO).unwrap();
    let mut metrics = String::new();
    for generation in 1..=5 {
        let agent = Agent::untrained(&game, &ModelConfig::default(), generation.into()).unwrap();
        agent.save(&checkpoint_path(&run, generation)).unwrap();
        let line = json!({"generation": generation, "total_cpu_seconds": 1.5 * f64::from(generation)});
        metrics += &format!("{line}\n");
    }
    fs::write(run.join("metrics.jsonl"), metrics).unwrap();
    scratch
}

fn of_players<const N: usize>(report: &Value, keys: [&str; N]) -> Value {
    report["players"]
        .as_array()
        .unwrap()
        .iter()
        .map(|player| fields(player, keys))
        .collect()
}

fn ladder(count: u32) -> String {
    format!(
        "{SHO_MATCH} random --gauntlet --checkpoints {RUN_ARGUMENT},count={count},sims=4,mate_nodes=0,name=run --games 2"
    )
}

#[test]
fn a_runs_checkpoints_are_rated_against_their_compute() {
    let scratch = with_run();
    let report = scratch.json(&ladder(3));
    assert_eq!(
        of_players(&report, ["name", "total_cpu_seconds"]),
        json!([["random", null], ["run@5", 7.5], ["run@3", 4.5], ["run@1", 1.5]])
    );
    assert_eq!(report["pairings"].as_array().unwrap().len(), 3);
    assert!(scratch.ok(&ladder(3)).contains("CPU seconds"));
}

#[test]
fn rate_gives_the_compute_that_the_tournament_gave() {
    let scratch = with_run();
    let report = scratch.json(&format!("{} --anchor random --threads 1 --out t", ladder(3)));
    let assert_rated_alike = |path: &str| {
        let rated = scratch.json(&format!("rate {path} --anchor random"));
        assert_eq!(rated["players"], report["players"]);
    };
    assert_rated_alike("t");
    assert_rated_alike("t/games.jsonl");
    assert!(scratch.ok("rate t").contains("CPU seconds"));

    // As 0.1.0 left a folder.
    let mut conditions: Value = serde_json::from_str(&scratch.read("t/tournament.json")).unwrap();
    conditions.as_object_mut().unwrap().remove("schedule").unwrap();
    scratch.write("t/tournament.json", conditions.to_string());
    assert_rated_alike("t");

    // The others' games stay in the folder, and so does what they cost.
    scratch.ok(&format!("{} --out t", ladder(1)));
    assert_rated_alike("t");
}

#[test]
fn a_checkpoint_that_has_gone_since_it_was_listed_is_passed_over() {
    let scratch = with_run();
    let checkpoint = |generation| checkpoint_path(&scratch.path(RUN), generation);
    for generation in [1, 3] {
        // A link to nothing is listed and then not found, as a pruned checkpoint is.
        fs::remove_file(checkpoint(generation)).unwrap();
        std::os::unix::fs::symlink("gone", checkpoint(generation)).unwrap();
    }
    let report = scratch.json(&ladder(3));
    assert_eq!(of_players(&report, ["generation"]), json!([[null], [5], [4], [2]]));

    fs::write(checkpoint(4), "damaged").unwrap();
    scratch.refuses(&ladder(3), "000004.safetensors");
}

#[test]
fn rate_knows_a_player_by_its_weights_and_settings() {
    let scratch = with_run();
    fs::copy(checkpoint_path(&scratch.path(RUN), 5), scratch.path("copy.safetensors")).unwrap();
    for arguments in [
        &format!("{RUN_ARGUMENT},sims=4,name=net random --games 4 --out a"),
        "copy.safetensors,simulations=4 material,depth=1 --games 4 --out b",
        "copy.safetensors,sims=4,exploration=2,name=net material --games 2 --out c",
    ] {
        scratch.ok(&format!("{SHO_MATCH} {arguments} --threads 1"));
    }

    let report = scratch.json("rate a b a --anchor random");
    assert_eq!(
        of_players(&report, ["name", "games", "anchor"]),
        json!([
            ["net", 8, "random"],
            ["random", 4, "random"],
            ["material,depth=1", 4, "random"]
        ])
    );
    let (table, warnings) = scratch.talk("rate a b c", "");
    assert!(table.contains("net#2"), "{table}");
    assert!(warnings.contains("2 groups of players never met"), "{warnings}");

    scratch.ok("tournament random random --games 2 --max-plies 9 --out chu");
    scratch.refuses("rate a chu", "games of chu");
    scratch.refuses("rate nowhere", "nowhere");
}

#[test]
fn a_checkpoint_brings_its_game_unless_one_is_named() {
    let scratch = with_run();
    let player = format!("{RUN_ARGUMENT},sims=2");
    for (players, out) in [
        (format!("random {player}"), "a"),
        (format!("random --checkpoints {player}"), "b"),
    ] {
        scratch.ok(&format!("tournament {players} --games 2 --max-plies 9 --out {out}"));
        assert_eq!(scratch.games(out)[0]["game"], "sho");
    }
    for (protocol, greeting, expected) in [
        ("usi", "usi\n", "var sho"),
        ("xboard", "protover 2\n", "variants=\"sho\""),
    ] {
        let (answers, _) = scratch.talk(&format!("{protocol} --player {player}"), greeting);
        assert!(answers.contains(expected), "{answers}");
    }
    scratch.refuses(&format!("tournament --game chu {player} random"), "trained on sho");
}

#[test]
fn a_checkpoint_of_chu_with_an_option_still_plays_plain_chu_by_default() {
    let scratch = Scratch::new();
    let game = Game::load_with_rules("chu", &["pawn-waits"]).unwrap();
    let agent = Agent::untrained(&game, &ModelConfig::default(), 0).unwrap();
    agent.save(&scratch.path("net")).unwrap();
    let (_, warnings) = scratch.talk("tournament net,sims=2 random --games 2 --max-plies 9", "");
    assert!(warnings.contains("but is playing chu\n"), "{warnings}");
}

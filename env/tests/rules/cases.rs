//! The case files in `tests/cases`, and the recorded Tenjiku games.

use funjin_env::{Episode, Game, Position};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

/// Each line of a file with its position.
fn lines_of(path: &Path) -> Vec<(Value, Position)> {
    let mut games = HashMap::new();
    let parse = |line| {
        let case: Value = serde_json::from_str(line).unwrap();
        let name = text(&case["game"]).to_owned();
        let game = games.entry(name).or_insert_with_key(|name| Game::load(name).unwrap());
        let position = Position::parse(game, text(&case["position"])).unwrap();
        (case, position)
    };
    let lines: Vec<_> = std::fs::read_to_string(path).unwrap().lines().map(parse).collect();
    assert!(!lines.is_empty());
    lines
}

fn cases(file: &str) -> Vec<(Value, Position)> {
    lines_of(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases").join(file))
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

fn check_moves(case: &Value, position: Position) {
    let name = format!("{} {}", case["game"], case["name"]);
    assert_eq!(position.to_string(), text(&case["position"]), "{name}");
    let episode = Episode::new(position);
    assert_eq!(
        episode.ending().map(|ending| ending.result()),
        case["winner"].as_str(),
        "{name}"
    );
    let mut after = BTreeMap::new();
    for &action in episode.legal_actions() {
        let written = episode.position().move_text(action);
        let mut next = episode.clone();
        assert_eq!(next.play_text(&written), Ok(action), "{name}");
        assert_eq!(after.insert(written, next.position().to_string()), None, "{name}");
    }
    if let Some(moves) = case["moves"].as_array() {
        assert_eq!(
            after.keys().collect::<Vec<_>>(),
            moves.iter().map(text).collect::<Vec<_>>(),
            "{name}"
        );
    }
    if let Some(count) = case["count"].as_u64() {
        assert_eq!(after.len() as u64, count, "{name}");
    }
    for (written, expected) in case["after"].as_object().into_iter().flatten() {
        assert_eq!(after[written], text(expected), "{name}: {written}");
    }
    let lines: Vec<String> = after
        .iter()
        .map(|(written, next)| format!("{written} {next}"))
        .collect();
    assert_eq!(
        format!("{:x}", Sha256::digest(lines.join("\n"))),
        text(&case["digest"]),
        "{name}"
    );
}

const FILES: [&str; 5] = ["chu", "dai", "tenjiku", "daidai", "tai"];

#[test]
fn every_case_has_its_moves_and_results() {
    let files = FILES.iter().chain(&["maka", "taikyoku"]);
    for (case, position) in files.flat_map(|file| cases(&format!("{file}.jsonl"))) {
        check_moves(&case, position);
    }
}

#[test]
fn every_perft_count_matches() {
    for (case, position) in FILES.iter().flat_map(|file| cases(&format!("{file}.perft.jsonl"))) {
        for (count, depth) in case["perft"].as_array().unwrap().iter().zip(1..) {
            assert_eq!(
                Some(position.perft(depth)),
                count.as_u64(),
                "{position} at depth {depth}"
            );
        }
    }
}

fn play_out(case: &Value, position: Position) -> Episode {
    let mut episode = Episode::new(position);
    for written in case["play"].as_array().unwrap() {
        episode
            .play_text(text(written))
            .unwrap_or_else(|error| panic!("{}: {error}", case["name"]));
    }
    episode
}

#[test]
fn tenjiku_repetitions_end_on_their_last_move() {
    for (case, position) in cases("tenjiku.repetition.jsonl") {
        let ending = play_out(&case, position).ending().unwrap();
        assert_eq!(
            (ending.result(), ending.reason()),
            (text(&case["result"]), text(&case["reason"])),
            "{}",
            case["name"]
        );
    }
}

#[test]
fn recorded_tenjiku_games_reach_their_final_positions() {
    let Some(records) = std::env::var_os("FUNJIN_RECORDS").map(PathBuf::from) else {
        return eprintln!("skipped: FUNJIN_RECORDS does not name a folder of game records");
    };
    for (case, position) in lines_of(&records.join("tenjiku.jsonl")) {
        assert_eq!(
            play_out(&case, position).position().to_string(),
            text(&case["final"]),
            "{}",
            case["name"]
        );
    }
}

#[test]
fn action_tables_hold_only_moves_that_some_piece_could_make() {
    let sizes = [
        ("chu", 15_965),
        ("dai", 28_979),
        ("daidai", 33_089),
        ("daidai-standard", 106_297),
        ("tai", 412_369),
        ("tai-standard", 443_017),
    ];
    for (name, actions) in sizes {
        assert_eq!(Game::load(name).unwrap().action_count(), actions, "{name}");
    }
}

//! What 0.1.0 computed, stored in `tests/fixtures/pins-0.1` with its five agents. Those files are never remade:
//! a new technique comes with a setting, and with that setting off these results must stand.

mod agents;
mod players;
mod trees;

use funjin_env::{Episode, Game};
use serde_json::Value;
use std::path::{Path, PathBuf};

const GAMES: [&str; 5] = ["chu", "dai", "tenjiku", "daidai", "tai"];

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/pins-0.1")
        .join(name)
}

fn read_json(name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(fixture(name)).unwrap()).unwrap()
}

/// The stored positions of a game, from its start to a late middle game, each with its history.
fn episodes(game: &Game) -> Vec<Episode> {
    let positions = read_json("positions.json");
    let texts = positions[game.name()].as_array().unwrap();
    texts
        .iter()
        .map(|text| Episode::parse(game, text.as_str().unwrap()).unwrap())
        .collect()
}

/// Compares a result with its stored file. Fractions may differ by `tolerance`.
fn assert_pinned(name: &str, actual: &Value, tolerance: f64) {
    assert_alike(name, actual, &read_json(name), tolerance);
}

fn assert_alike(path: &str, actual: &Value, pinned: &Value, tolerance: f64) {
    match (actual, pinned) {
        (Value::Object(actual), Value::Object(pinned)) => {
            assert!(actual.keys().eq(pinned.keys()), "{path} has other keys");
            for (key, pinned) in pinned {
                assert_alike(&format!("{path}/{key}"), &actual[key], pinned, tolerance);
            }
        }
        (Value::Array(actual), Value::Array(pinned)) => {
            assert_eq!(actual.len(), pinned.len(), "the length of {path}");
            for (index, (actual, pinned)) in actual.iter().zip(pinned).enumerate() {
                assert_alike(&format!("{path}/{index}"), actual, pinned, tolerance);
            }
        }
        (Value::Number(actual), Value::Number(pinned)) if pinned.is_f64() => {
            let difference = actual.as_f64().unwrap() - pinned.as_f64().unwrap();
            assert!(difference.abs() <= tolerance, "{path} is {actual}, and was {pinned}");
        }
        _ => assert_eq!(actual, pinned, "{path}"),
    }
}

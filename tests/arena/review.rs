//! `funjin analyze RECORD`.

use crate::support::{Scratch, collection, json_lines};
use serde_json::Value;

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

/// Each reading must follow from the line under it, and from the next reading.
#[track_caller]
fn assert_coherent(moves: &[Value]) {
    for entry in moves {
        let best = &entry["lines"][0];
        let score = number(&best["win"]) + number(&best["draw"]) / 2.0;
        assert!((number(&entry["chance"]) - score).abs() < 1e-3, "{entry}");

        let by_cost = match number(&entry["cost"]) as f32 {
            0.15.. => Some("??"),
            0.10.. => Some("?"),
            0.05.. => Some("?!"),
            _ => None,
        };
        assert!([by_cost, Some("??")].contains(&entry["mark"].as_str()), "{entry}");
        assert_eq!(entry["mark"].is_null(), entry["better"].is_null(), "{entry}");
        assert_ne!(entry["better"], entry["played"]);
    }
    for pair in moves.windows(2) {
        let left = number(&pair[0]["chance"]) - number(&pair[0]["cost"]);
        assert!((left + number(&pair[1]["chance"]) - 1.0).abs() < 2e-3, "{pair:?}");
    }
}

#[test]
fn a_move_that_gives_up_the_lion_is_the_turning_point() {
    let scratch = Scratch::new();
    scratch.write("game.txt", "7j7h 8d8e 7h7f 1d1e 7f7e 7d7e 1i1h");
    let moves = json_lines(&scratch.ok("analyze game.txt --player pretrained,sims=400 --json"));
    assert_coherent(&moves);
    assert_eq!(moves[4]["mark"], "??");
    assert!(number(&moves[5]["chance"]) > 0.8);

    let text = scratch.ok("analyze game.txt --player pretrained,sims=400");
    let (_, turning_points) = text.split_once("turning points").unwrap();
    assert!(
        turning_points.contains("7f7e ??") && turning_points.contains("was better"),
        "{text}"
    );
}

#[test]
fn a_review_is_the_same_on_any_number_of_threads() {
    let scratch = Scratch::new();
    scratch.ok("selfplay --player pretrained,sims=8 --games 1 --max-plies 41 --out game.jsonl");
    let [one, three] = [1, 3].map(|threads| scratch.ok(&format!("analyze game.jsonl --json --threads {threads}")));
    assert_eq!(one, three);
    assert_coherent(&json_lines(&one));
}

#[test]
fn the_real_game_turns_where_a_mate_is_allowed() {
    let Some(folder) = collection() else { return };
    let scratch = Scratch::new();
    scratch.write("game.kif", std::fs::read(folder.join("real-game-1.kif")).unwrap());
    let pinned = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/pins-0.1/chu.safetensors");
    scratch.write("pinned.safetensors", std::fs::read(pinned).unwrap());
    let reviews = ["pretrained", "pinned.safetensors"]
        .map(|player| json_lines(&scratch.ok(&format!("analyze game.kif --player {player} --json"))));
    for moves in &reviews {
        assert_coherent(moves);
        assert_eq!(moves[125]["mark"], "??");
        assert!(number(&moves[125]["chance"]) > 0.0);
        assert_eq!(moves[126]["chance"], 1.0);
    }
    // How much was left to lose is one network's opinion.
    assert!(number(&reviews[1][125]["chance"]) > 0.15);
}

#[test]
fn a_record_keeps_the_networks_value_and_gives_its_chance_beside_it() {
    let scratch = Scratch::new();
    // Several long games, since one may stay level to its end.
    let targets = |player: &str| -> Vec<Value> {
        scratch.ok(&format!(
            "selfplay --player {player},sims=8 --games 4 --max-plies 600 --out {player}/games.jsonl"
        ));
        let searched = |game: &Value| game["targets"].as_array().unwrap()[4..].to_vec();
        scratch.games(player).iter().flat_map(searched).collect()
    };
    assert!(targets("untrained").iter().all(|target| target.get("chance").is_none()));

    let mut clear = targets("pretrained");
    clear.retain(|target| (0.2..0.6).contains(&number(&target["value"]["score"])));
    assert!(!clear.is_empty());
    for target in clear {
        assert!(
            2.0 * number(&target["chance"]) - 1.0 > number(&target["value"]["score"]),
            "{target}"
        );
    }
}

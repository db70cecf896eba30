//! Whole games against Fairy-Stockfish, from Debian's package `fairy-stockfish`, in shogi without drops.

use crate::support::{Scratch, fields, installed};
use serde_json::json;

fn with_both_definitions() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("nodrop.toml", include_str!("../../examples/nodrop.toml"));
    scratch.write("nodrop.ini", include_str!("../../examples/nodrop.ini"));
    scratch
}

#[test]
fn it_plays_to_the_capture_of_the_king_in_either_protocol() {
    let Some(_) = installed("fairy-stockfish") else { return };
    for engine in [
        "usi:fairy-stockfish,option.VariantPath=nodrop.ini,option.UCI_Variant=nodrop,depth=4",
        "usi:fairy-stockfish,variant=nodrop,option.VariantPath=nodrop.ini,ms=10",
        "usi:fairy-stockfish,variant=nodrop,option.VariantPath=nodrop.ini,clock=60+1,nodes=2000",
        "xboard:fairy-stockfish,option.VariantPath=nodrop.ini,depth=4",
    ] {
        let scratch = with_both_definitions();
        let pairing = scratch.pairing(&format!("--game nodrop.toml {engine} random --games 2 --out t"));
        let games = scratch.games("t");
        assert_eq!(
            fields(&pairing, ["wins", "forfeited"]),
            json!([2, 0]),
            "{engine}: {games:?}"
        );
        assert!(
            games.iter().all(|game| game["ending"]["reason"] == "royals-lost"),
            "{engine}"
        );
    }
}

#[test]
fn it_resigns_when_it_is_mated() {
    let Some(_) = installed("fairy-stockfish") else { return };
    let scratch = with_both_definitions();
    scratch.write("book", "8k/9/9/9/9/9/2g6/1g7/K8 b - 1");
    let engine = "usi:fairy-stockfish,variant=nodrop,option.VariantPath=nodrop.ini,depth=2";
    scratch.pairing(&format!(
        "--game nodrop.toml {engine} random --games 1 --openings book --out t"
    ));
    assert_eq!(
        scratch.games("t")[0]["ending"],
        json!({"result": "w", "reason": "resignation"})
    );
}

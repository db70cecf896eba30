//! Games are equal by their rules alone.

use crate::support::game;
use funjin_env::Game;
use std::collections::HashSet;

fn chu_with(old: &str, new: &str) -> Game {
    let file = include_str!("../../games/chu.toml");
    assert!(file.contains(old), "{old}");
    Game::from_definition(&file.replace(old, new)).unwrap()
}

#[test]
fn labels_and_spellings_do_not_count() {
    let chu = game("chu");
    for (old, new) in [
        ("format = 2", "format = 1"),
        ("name = \"chu\"", "name = \"middle\""),
        ("Chu Shogi\"", "Middle Shogi\""),
        ("Ferocious Leopard", "Leopard"),
        ("醉象", "酔象"),
        ("TK", "TOKIN"),
        ("\"WfF\"", "\"flFfrFW\""),
        ("lion = \"K\"", "moves = \"K\", lion = \"Q\""),
        ("[\"P\", \"L\"]", "[\"L\", \"P\", \"L\"]"),
        ("P P P", "P  P  P"),
        ("files = 12", "files = 12\nmax_plies = 1000"),
        ("a bare king plays on", "no bare-king rule"),
        ("options.pawn-waits", "options.patient-pawn"),
    ] {
        let relabelled = chu_with(old, new);
        assert_eq!(relabelled, chu, "{new}");
        assert!(
            relabelled.same_encoding(&chu) && !relabelled.same_definition(&chu),
            "{new}"
        );
        assert!(HashSet::from([relabelled]).contains(&chu));
    }
}

#[test]
fn every_rule_counts() {
    let chu = game("chu");
    for (old, new) in [
        ("\"FfW\"", "\"FbW\""),
        ("\"FD\"", "\"FDD\""),
        ("sting = \"fW\"", "dog = \"fW\""),
        ("royal = true, promoted_only", "promoted_only"),
        ("promotes = \"TK\"", "promotes = \"S\""),
        (", promotes = \"TK\"", ""),
        ("T O X T", "T X O T"),
        ("zone = 4", "zone = 3"),
        ("[lions]", "[lions]\nsecond_step = \"outward\""),
        ("poor_bridges = [\"P\", \"I\"]", "poor_bridges = [\"P\"]"),
        ("quiet_plies = 12", "quiet_plies = 11"),
        ("\"sfen\"", "\"commas\""),
        ("files = 12", "files = 12\nmax_plies = 999"),
    ] {
        assert_ne!(chu_with(old, new), chu, "{new}");
    }
    for (option, _) in chu.options() {
        assert_ne!(chu.with_rules(&[option.replace("=N", "=3")]).unwrap(), chu);
    }
    let built_in: HashSet<Game> = Game::names().map(game).collect();
    assert_eq!(built_in.len(), 11);
}

#[test]
fn games_that_number_their_actions_differently_are_not_equal() {
    // An entry that no piece uses still decides the order of the captures in passing.
    let reordered = chu_with("[pieces]", "[pieces]\nAA = { sting = \"bW\", promoted_only = true }");
    assert!(!reordered.same_encoding(&game("chu")));
    assert_ne!(reordered, game("chu"));
}

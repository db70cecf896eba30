//! Mating problems, in which the attacker may have no royal.

use crate::support::{Play, game, position};
use funjin_env::inspect::InspectPosition;
use funjin_env::{Episode, MoveList, Position, Side, Timeline};
use serde_json::Value;
use std::path::PathBuf;

fn problem(rules: &str, pieces: &str) -> Episode {
    Episode::new(position(&game(rules), pieces).into_problem())
}

#[test]
fn the_attacker_needs_no_royal_but_the_defender_does() {
    for rules in ["chu", "chu gold-and-king", "dai", "tenjiku", "daidai"] {
        let episode = problem(rules, "R 2h, k 1a").after("2h1h 1a1b");
        assert!(episode.position().is_problem());
        assert_eq!(episode.after("1h1b").outcome(), "b royals-lost", "{rules}");
    }
}

#[test]
fn neither_a_bare_king_nor_lone_royals_end_a_problem() {
    for pieces in ["K 12l, G 6h, G 7h, k 1a", "K 12l, k 1a"] {
        let position = position(&game("chu"), pieces);
        assert!(Episode::new(position.clone()).ending().is_some());
        assert_eq!(Episode::new(position.into_problem()).ending(), None);
    }
}

#[test]
fn a_side_that_began_with_no_royal_is_never_in_danger() {
    let episode = problem("chu", "E 6e, G 9h, r 6a, k 1a");
    assert!(!episode.position().royals_in_danger(Side::Black));
    let crowned = episode.after("6e6d+");
    assert!(!crowned.position().royals_in_danger(Side::Black));
    assert_eq!(crowned.timeline().clone().winning_move(&mut MoveList::new()), None);
    assert_eq!(crowned.after("6a6d").ending(), None);
}

#[test]
fn an_attacker_with_nothing_left_has_no_move() {
    assert_eq!(problem("chu", "G 1c, k 1a").after("1c1b 1a1b").outcome(), "w no-moves");
}

#[test]
fn the_defender_gives_no_perpetual_check() {
    for rules in ["chu", "tenjiku", "daidai"] {
        let repeat = |pieces, cycle| problem(rules, pieces).after(&[cycle; 3].join(" ")).outcome();
        assert_eq!(repeat("R 8h, k 1a", "8h8g 1a2a 8g8h 2a1a"), "draw repetition");
        assert_eq!(repeat("R 2h, k 1a", "2h1h 1a2a 1h2h 2a1a"), "w perpetual-check");
    }
}

#[test]
fn a_copy_of_a_problem_is_a_problem() {
    let episode = problem("chu", "R 2h, k 1a");
    let mut timeline = Timeline::new(episode.game().start());
    timeline.copy_from(episode.timeline());
    assert!(timeline.position().is_problem());
    timeline.copy_from(&Timeline::new(episode.game().start()));
    assert!(!timeline.position().is_problem());
}

#[test]
fn historic_problems_play_out_as_published() {
    let Some(records) = std::env::var_os("FUNJIN_RECORDS").map(PathBuf::from) else {
        return eprintln!("skipped: FUNJIN_RECORDS does not name a folder of game records");
    };
    let chu = game("chu");
    let lines = std::fs::read_to_string(records.join("historic-problems.jsonl")).unwrap();
    for line in lines.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let start = Position::parse(&chu, case["published"].as_str().unwrap()).unwrap();
        let end = Episode::new(start.into_problem()).after(case["usi"].as_str().unwrap());
        assert_eq!(case["plies"], end.plies());
        assert_eq!(end.ending(), None, "{}", case["id"]);
    }
}

//! `funjin solve`, USI's `go mate`, and the solver in an agent's search.

use crate::support::{MATE_IN_ONE, Scratch, collection, json_lines};
use funjin_arena::{Analyst, Player};
use funjin_env::{Episode, Game};
use funjin_search::{Budget, Verdict, solve};
use rayon::prelude::*;
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// Two Rooks and no King. Black mates with its third check.
const LADDER: &str = "12/k11/12/12/12/12/12/12/12/12/2+G9/3+G8 b - 1";
const LONE_ROOK: &str = "11k/12/12/12/12/12/12/12/12/12/12/8+G3 b - 1";
/// The checks can go on for very long.
const OPEN_BOARD: &str = "12/12/12/5k6/12/12/12/12/3q8/2r9/12/Q7+G2B b - 1";
const MATE_IN_THREE: &str = "3ks7/3fe2+D4/4g1N5/12/12/12/12/12/12/2CF6F1/3ST1ET1C2/5K2S3 b - 569";

fn cases() -> Vec<(Episode, Value)> {
    let games: BTreeMap<&str, Game> = Game::names().map(|name| (name, Game::load(name).unwrap())).collect();
    let with_episode = |case: Value| {
        let game = &games[case["game"].as_str().unwrap()];
        (Episode::parse(game, case["position"].as_str().unwrap()).unwrap(), case)
    };
    let lines = json_lines(include_str!("../cases/mates.jsonl"));
    lines.into_iter().map(with_episode).collect()
}

/// Whether the game is over, or each move lets the other side end it.
fn is_mated(episode: &Episode) -> bool {
    let attacker = episode.side_to_move().opponent();
    let is_won = |episode: &Episode| episode.ending().and_then(|ending| ending.winner()) == Some(attacker);
    let children = |episode: &Episode| -> Vec<Episode> {
        let mut children = vec![episode.clone(); episode.legal_actions().len()];
        for (child, &action) in children.iter_mut().zip(episode.legal_actions()) {
            child.play(action).unwrap();
        }
        children
    };
    is_won(episode)
        || children(episode)
            .iter()
            .all(|after| is_won(after) || children(after).iter().any(is_won))
}

#[test]
fn the_solver_finds_each_known_mate_and_no_longer_one() {
    for (episode, case) in cases() {
        let solution = solve(&episode, Budget::nodes(100_000), 64, |_| true);
        assert_eq!(solution.verdict, Verdict::Mate, "{case}");
        assert!(
            solution.line.len().div_ceil(2) as u64 <= case["mate_in"].as_u64().unwrap(),
            "{case}"
        );
    }
}

#[test]
fn the_shipped_agents_prove_the_known_mates() {
    let mut players = BTreeMap::new();
    for (episode, case) in cases() {
        let load = || Player::parse("pretrained,sims=800", episode.game(), 0).unwrap();
        let player = players.entry(episode.game().name().to_owned()).or_insert_with(load);
        let analysis = Analyst::new(player, 1, 0).unwrap().analyze(&episode).unwrap();
        assert!(analysis.lines[0].plies_to_mate() > Some(0), "{case}");
    }
}

#[test]
fn most_historic_problems_are_solved_and_each_line_mates() {
    let Some(folder) = collection() else { return };
    let game = Game::load("chu").unwrap();
    let problems = json_lines(&std::fs::read_to_string(folder.join("historic-problems.jsonl")).unwrap());
    let is_solved = |problem: &&Value| {
        let start = Episode::parse(&game, problem["published"].as_str().unwrap()).unwrap();
        let solution = solve(&start, Budget::nodes(50_000), 256, |_| true);
        let mut episode = Episode::new(start.position().clone().into_problem());
        for &action in &solution.line {
            episode.play(action).unwrap();
        }
        assert!(solution.line.is_empty() || is_mated(&episode), "{}", problem["id"]);
        solution.verdict == Verdict::Mate
    };
    assert!(problems.par_iter().filter(is_solved).count() >= 75);
}

#[test]
fn solve_answers_for_each_position_of_a_file() {
    let scratch = Scratch::new();
    let (output, _) = scratch.talk(
        "solve - --json",
        &[MATE_IN_THREE, "", LONE_ROOK, MATE_IN_ONE].join("\r\n"),
    );
    let answers = json_lines(&output);
    let results: Value = answers.iter().map(|answer| answer["result"].clone()).collect();
    assert_eq!(results, json!(["mate", "no-mate", "mate"]));
    assert_eq!(answers[0]["position"], MATE_IN_THREE);
    assert_eq!(answers[0]["line"].as_array().unwrap().len(), 5);
    assert_eq!(answers[1]["line"], json!([]));
    assert_eq!(answers[2]["line"], json!(["12l12a"]));
}

#[test]
fn solve_names_the_pieces_and_says_which_limit_it_met() {
    let scratch = Scratch::new();
    let solve =
        |position: &str, more: &str| scratch.ok(&format!("solve --position {}{more}", position.replace(' ', "~")));
    let solved = solve(LADDER, "");
    assert!(
        solved.starts_with("Black mates in") && solved.contains("Rook"),
        "{solved}"
    );
    assert!(solve(OPEN_BOARD, " --seconds 0.001").contains("unknown: the time ran out"));
    assert!(solve(OPEN_BOARD, " --seconds 600 --memory-mb 1").contains("raise --memory-mb"));
    scratch.refuses("solve --position startpos --seconds 0", "above 0");
    scratch.refuses("solve --position 12/12", "bad position");
}

#[test]
fn usi_solves_a_mate() {
    let answer = |position: &str, time: &str| {
        let commands = format!("position sfen {position}\ngo mate {time}\n");
        let (output, _) = Scratch::new().talk("usi --player material", &commands);
        output.lines().last().unwrap().to_owned()
    };
    assert_eq!(answer(MATE_IN_THREE, "60000").split(' ').count(), 1 + 5);
    assert_eq!(answer(LADDER, "infinite").split(' ').count(), 1 + 5);
    assert_eq!(answer(LONE_ROOK, "infinite"), "checkmate nomate");
    assert_eq!(answer(OPEN_BOARD, "1"), "checkmate timeout");
    assert_eq!(answer(OPEN_BOARD, "infinite\nstop"), "checkmate timeout");
}

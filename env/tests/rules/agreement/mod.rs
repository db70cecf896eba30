//! The fast engine against the simple one, on random positions and in random games.

mod checks;
mod scatter;

use crate::simple::{Board, Move, Record, Rules};
use crate::support::{SHO, game};
use funjin_env::{Episode, Game, Position};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestError, TestRng, TestRunner};
use scatter::scatter;

fn for_cases<S: Strategy>(cases: u32, strategy: S, test: impl Fn(S::Value)) {
    let config = Config {
        cases,
        failure_persistence: None,
        max_shrink_iters: 400,
        ..Config::default()
    };
    let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&strategy, |value| {
        test(value);
        Ok(())
    });
    if let Err(TestError::Fail(reason, _) | TestError::Abort(reason)) = outcome {
        panic!("{reason}");
    }
}

/// Uniform play hardly ever captures in a large game, or repeats in any.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Capturing,
    Shuffling,
}

fn captures(board: &Board, chosen: &Move) -> bool {
    matches!(chosen, Move::Piece { via, to, .. } if !via.is_empty() || board.at(*to).is_some())
}

/// Whether a move takes back the mover's `last` one or, if it is the first, can be taken back.
fn starts_a_cycle(board: &Board, chosen: &Move, last: Option<&Move>) -> bool {
    let Move::Piece { from, to, .. } = chosen else {
        return last.is_none_or(|last| *last == Move::Pass);
    };
    match last {
        Some(Move::Piece {
            from: home, to: away, ..
        }) => from == away && to == home,
        Some(Move::Pass) => false,
        None => !captures(board, chosen),
    }
}

/// Plays in both engines, checking moves and endings at each ply and everything at some.
fn play_both(game: &Game, start: Board, style: Style, choices: &[(Index, u8)]) {
    let mut episode = Episode::new(Position::parse(game, &start.text()).unwrap());
    let mut record = Record::new(start);
    let mut played: Vec<Move> = Vec::new();
    for &(choice, mood) in choices {
        let moves = checks::same_state(&episode, &record);
        if moves.is_empty() {
            return;
        }
        if mood % 16 == 0 {
            checks::everything(&episode, &record.board, &moves);
        }
        let board = &record.board;
        let is_liked = |chosen: &&Move| match style {
            Style::Capturing => mood < 128 && captures(board, chosen),
            Style::Shuffling if played.len() >= 4 => mood < 250 && **chosen == played[played.len() - 4],
            Style::Shuffling => starts_a_cycle(board, chosen, played.iter().rev().nth(1)),
        };
        let liked: Vec<&Move> = moves.iter().filter(is_liked).collect();
        let chosen = if liked.is_empty() {
            choice.get(&moves)
        } else {
            *choice.get(&liked)
        };
        episode.play_text(&board.rules.move_text(chosen)).unwrap();
        record.play(chosen);
        played.push(chosen.clone());
    }
}

/// `effort` is smaller for the games whose positions cost more.
fn engines_agree(rules: &str, effort: u32) {
    let game = game(rules);
    let rules = Rules::read(&game);
    assert_eq!(rules.start().text(), game.start().to_string());
    let choices = |plies: usize| vec(any::<(Index, u8)>(), plies..=plies);
    for (cases, men) in [(8 * effort, 2..6), (8 * effort, 6..40), (effort, 40..game.squares())] {
        for_cases(cases, scatter(men), |scatter| {
            let record = Record::new(scatter.board(&game, &rules));
            let episode = Episode::new(Position::parse(&game, &record.board.text()).unwrap());
            let moves = checks::same_state(&episode, &record);
            checks::everything(&episode, &record.board, &moves);
        });
    }
    for_cases(effort.div_ceil(8), choices(200), |choices| {
        play_both(&game, rules.start(), Style::Capturing, &choices)
    });
    for (cases, style) in [(effort, Style::Capturing), (4 * effort, Style::Shuffling)] {
        for_cases(cases, (scatter(3..14), choices(20)), |(scatter, choices)| {
            play_both(&game, scatter.board(&game, &rules), style, &choices);
        });
    }
}

macro_rules! agreement_tests {
    ($($name:ident: $rules:expr, $effort:expr;)*) => {$(
        #[test]
        fn $name() {
            engines_agree($rules, $effort);
        }
    )*};
}

agreement_tests! {
    chu: "chu", 40;
    chu_with_armed_pieces: "chu promotion=armed", 12;
    chu_with_promotion_limits: "chu pawn-waits lance-last-rank=off", 12;
    chu_with_any_counter_strike: "chu counter-strike=any bare-king=off", 12;
    chu_with_other_endings: "chu gold-and-king repetition=forbidden", 12;
    dai: "dai", 12;
    dai_with_every_option:
        "dai promotion=armed pawn-waits lance-last-rank=off gold-and-king repetition=forbidden repetition-count=2 bare-king=off", 8;
    tenjiku: "tenjiku", 12;
    tenjiku_standard: "tenjiku-standard", 4;
    daidai: "daidai", 6;
    daidai_standard: "daidai-standard", 6;
    tai: "tai", 3;
    tai_standard: "tai-standard", 3;
    maka: "maka", 6;
    maka_tsa: "maka-tsa", 3;
    taikyoku: "taikyoku", 2;
    sho: SHO, 40;
    mixed: "games/mixed.toml", 40;
    mixed_with_promotion_by_capture: "games/mixed.toml by-capture", 40;
    mixed_with_promotion_by_zone: "games/mixed.toml by-zone", 40;
    riders: "games/riders.toml", 20;
    riders_with_promotion_by_zone: "games/riders.toml by-zone", 20;
    mixed_with_contagion: "games/mixed.toml contagion", 40;
    sweepers: "games/sweepers.toml", 40;
    sweepers_with_promotion_by_choice: "games/sweepers.toml by-choice", 40;
    sweepers_with_promotion_by_zone: "games/sweepers.toml by-zone", 20;
    largest: "games/largest.toml", 1;
}

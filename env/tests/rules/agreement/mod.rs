//! The fast engine against the simple one, on random positions and in random games.

mod checks;

use crate::simple::{Board, Man, Move, Record, Rules, Square};
use crate::support::{SHO, game};
use funjin_env::inspect::InspectKind;
use funjin_env::{Episode, Game, Position, Side};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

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
    if let Err(proptest::test_runner::TestError::Fail(reason, _) | proptest::test_runner::TestError::Abort(reason)) =
        outcome
    {
        panic!("{reason}");
    }
}

/// Pieces strewn over a window of the board, so that even a few of them meet.
#[derive(Debug)]
struct Scatter {
    window: (usize, Index, Index),
    /// Row, column, kind, whether it must have a power, and whether it is Black's.
    men: Vec<(Index, Index, Index, bool, bool)>,
    /// Which sides are sure of a royal.
    royals: [bool; 2],
    white_to_move: bool,
    mark: Option<(Index, bool)>,
}

fn scatter(men: std::ops::Range<usize>) -> impl Strategy<Value = Scatter> {
    let window = (prop_oneof![3..9usize, Just(36)], any::<Index>(), any::<Index>());
    let royals = [prop::bool::weighted(0.97), prop::bool::weighted(0.97)];
    (
        window,
        vec(any::<(Index, Index, Index, bool, bool)>(), men),
        royals,
        any::<(bool, Option<(Index, bool)>)>(),
    )
        .prop_map(|(window, men, royals, (white_to_move, mark))| Scatter {
            window,
            men,
            royals,
            white_to_move,
            mark,
        })
}

impl Scatter {
    fn board<'a>(&self, game: &Game, rules: &'a Rules) -> Board<'a> {
        let mut board = rules.empty_board();
        let kinds = |wanted: &dyn Fn(usize) -> bool| (0..rules.kinds.len()).filter(|&k| wanted(k)).collect::<Vec<_>>();
        let (all, royal) = (kinds(&|_| true), kinds(&|kind| rules.kinds[kind].royal));
        let powerful = kinds(&|kind| game.kinds()[kind].powers()[1..].contains(&true) || rules.kinds[kind].royal);
        let place = |length: usize, corner: Index, within: Index| {
            let size = self.window.0.min(length);
            (corner.index(length - size + 1) + within.index(size)) as i32
        };
        for (number, &(row, column, kind, has_power, is_black)) in self.men.iter().enumerate() {
            let square = (
                place(game.ranks(), self.window.1, row),
                place(game.files(), self.window.2, column),
            );
            let (side, kinds) = match self.royals.get(number) {
                Some(true) => (Side::BOTH[number], &royal),
                _ => (
                    Side::BOTH[usize::from(!is_black)],
                    if has_power { &powerful } else { &all },
                ),
            };
            let man = Man {
                side,
                kind: *kind.get(kinds),
            };
            if could_stand(&board, square, man) {
                board.set(square, Some(man));
            }
        }
        board.side = Side::BOTH[usize::from(self.white_to_move)];
        let rule = rules.word("lions", "counter_strike");
        let marks: Vec<Square> = board.men(board.side.opponent()).map(|(square, _)| square).collect();
        let mark = self.mark.filter(|_| rule != "off" && !marks.is_empty());
        board.mark = mark.map(|(square, by_lion)| (*square.get(&marks), by_lion && rule == "any"));
        board
    }
}

fn could_stand(board: &Board, square: Square, man: Man) -> bool {
    let clashes = |other: Man| other.side != man.side && (board.kind(man).burns || board.kind(other).burns);
    board.at(square).is_none()
        && (!board.kind(man).armed || board.rules.in_zone(man.side, square))
        && !board
            .around(square)
            .into_iter()
            .filter_map(|next| board.at(next))
            .any(clashes)
}

/// Uniform play hardly ever captures in a large game, or repeats in any.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Capturing,
    Shuffling,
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
        let is_liked = |chosen: &&Move| match (style, chosen, played.iter().rev().nth(1)) {
            (Style::Capturing, Move::Piece { via, to, .. }, _) => {
                mood < 128 && (!via.is_empty() || board.at(*to).is_some())
            }
            (Style::Shuffling, _, _) if played.len() >= 4 => mood < 250 && **chosen == played[played.len() - 4],
            (
                Style::Shuffling,
                Move::Piece { from, to, .. },
                Some(Move::Piece {
                    from: home, to: away, ..
                }),
            ) => (from, to) == (away, home),
            (Style::Shuffling, Move::Piece { via, to, .. }, None) => via.is_empty() && board.at(*to).is_none(),
            (Style::Shuffling, Move::Pass, last) => last.is_none_or(|last| *last == Move::Pass),
            _ => false,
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
    sho: SHO, 40;
    mixed: "games/mixed.toml", 40;
    mixed_with_promotion_by_capture: "games/mixed.toml by-capture", 40;
    mixed_with_promotion_by_zone: "games/mixed.toml by-zone", 40;
    riders: "games/riders.toml", 20;
    riders_with_promotion_by_zone: "games/riders.toml by-zone", 20;
    largest: "games/largest.toml", 1;
}

//! Positions, searches and evaluators for the tests.

use funjin_env::{Action, Episode, Game, Piece, Position, Side, Square, Timeline};
use funjin_search::{Evaluator, Search, SearchConfig, SearchKind, Value};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

pub const KINDS: [SearchKind; 2] = [SearchKind::Gumbel, SearchKind::Puct];

pub fn rng(seed: u64) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(seed)
}

pub fn search(kind: SearchKind, simulations: u32) -> Search {
    let mut config = SearchConfig::default();
    config.kind = kind;
    config.simulations = simulations;
    Search::new(config)
}

/// Pieces such as `K 7l, k 6a` with Black to move, and the same turned round with White to move.
/// An action means the same in both.
pub fn both_sides(game: &Game, pieces: &str) -> [Episode; 2] {
    Side::BOTH.map(|mover| {
        let place = |words: &str| {
            let (id, square) = words.split_once(' ').unwrap();
            let side = if id.contains(char::is_uppercase) {
                mover
            } else {
                mover.opponent()
            };
            let square = game.parse_square(square).unwrap();
            let square = if mover == Side::Black {
                square
            } else {
                Square(game.squares() as u16 - 1 - square.0)
            };
            (
                square,
                Piece {
                    side,
                    kind: game.kind_index(id).unwrap(),
                },
            )
        };
        Episode::new(Position::from_pieces(game, pieces.split(", ").map(place), mover).unwrap())
    })
}

pub fn load(name: &str) -> Game {
    Game::load(name).unwrap()
}

pub fn after(episode: &Episode, action: Action) -> Episode {
    let mut next = episode.clone();
    next.play(action).unwrap();
    next
}

/// Whether `side` can force a win within `plies`, by trying everything.
pub fn forces_win(episode: &Episode, side: Side, plies: u16) -> bool {
    if episode.ending().is_some() || plies == 0 {
        return episode.ending().and_then(|ending| ending.winner()) == Some(side);
    }
    let mut wins = episode
        .legal_actions()
        .iter()
        .map(|&action| forces_win(&after(episode, action), side, plies - 1));
    if episode.side_to_move() == side {
        wins.any(|won| won)
    } else {
        wins.all(|won| won)
    }
}

/// Opinions that vary with the position and mean nothing.
pub struct Whimsical;

fn whim(number: u64) -> f32 {
    (number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as f32 / (1 << 23) as f32 - 1.0
}

impl Evaluator for Whimsical {
    fn value(&mut self, timeline: &Timeline) -> Value {
        Value {
            score: whim(timeline.position().key()) / 2.0,
            draw: 0.25,
        }
    }

    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        for (action, logit) in actions.iter().zip(logits) {
            *logit = 3.0 * whim(timeline.position().key() ^ u64::from(action.0));
        }
    }
}

/// Checks what must be true of any result, and returns its action.
#[track_caller]
pub fn assert_sound(search: &Search, episode: &Episode, result: &funjin_search::SearchResult) -> Action {
    let whole = search.whole_policy(result);
    let sum = |policy: &[(Action, f32)]| policy.iter().map(|(_, share)| share).sum::<f32>();
    assert!(
        sum(&result.policy) <= 1.0001 && (sum(&whole) - 1.0).abs() < 1e-3,
        "{result:?} in {episode:?}"
    );
    assert!(
        whole
            .iter()
            .all(|(action, share)| episode.legal_actions().contains(action) && *share >= 0.0)
    );
    assert!(result.policy.iter().any(|(action, _)| *action == result.action));
    assert!(
        result.value.score.abs() <= 1.0001 && (0.0..=1.0001).contains(&result.value.draw),
        "{result:?}"
    );
    result.action
}

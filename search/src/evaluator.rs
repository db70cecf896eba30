//! What a search asks of a network.

use funjin_env::{Action, Ending, Side, Timeline};
use serde::{Deserialize, Serialize};

/// The prospects of the side to move.
///
/// ```
/// let value = funjin_search::Value { score: 0.5, draw: 0.25 };
/// assert_eq!(value.chances(), [0.625, 0.25, 0.125]);
/// assert_eq!(value.flipped().chances(), [0.125, 0.25, 0.625]);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Value {
    /// The chance of winning less the chance of losing: -1 to 1.
    pub score: f32,
    /// The chance of a draw.
    pub draw: f32,
}

impl Value {
    /// A certain win.
    pub const WIN: Value = Value { score: 1.0, draw: 0.0 };
    /// A certain draw.
    pub const DRAW: Value = Value { score: 0.0, draw: 1.0 };
    /// A certain loss.
    pub const LOSS: Value = Value { score: -1.0, draw: 0.0 };

    /// What an ending is to one side; `None` for a truncation, which is no result.
    pub fn of_ending(ending: Ending, side: Side) -> Option<Value> {
        match ending {
            Ending::Won { .. } => Some(Value {
                score: ending.reward(side),
                draw: 0.0,
            }),
            Ending::Drawn(_) => Some(Value::DRAW),
            Ending::Truncated => None,
        }
    }

    /// The chances of a win, a draw and a loss.
    pub fn chances(self) -> [f32; 3] {
        let decisive = 1.0 - self.draw;
        let win = (decisive + self.score) / 2.0;
        let loss = (decisive - self.score) / 2.0;
        [win, self.draw, loss].map(|chance| chance.clamp(0.0, 1.0))
    }

    /// The same prospects as the other side sees them.
    #[inline]
    pub fn flipped(self) -> Value {
        Value {
            score: -self.score,
            draw: self.draw,
        }
    }

    /// Moves a share `weight` of the way to `other`.
    pub fn blend(self, other: Value, weight: f32) -> Value {
        Value {
            score: self.score + weight * (other.score - self.score),
            draw: self.draw + weight * (other.draw - self.draw),
        }
    }

    /// The nearest value that is in range. Unlike `clamp`, `max` and `min` also turn a NaN into a number.
    #[allow(clippy::manual_clamp)]
    #[inline]
    pub(crate) fn in_range(self) -> Value {
        Value {
            score: self.score.max(-1.0).min(1.0),
            draw: self.draw.max(0.0).min(1.0),
        }
    }
}

/// When a position's policy is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expansion {
    /// Together with its value, for a network that computes both anyway.
    Eager,
    /// On its second visit, which most positions never get.
    Lazy,
}

/// A network that answers at once. Value and policy are asked apart, since most leaves are never
/// visited again and so never need a policy.
///
/// ```
/// use funjin_env::{Action, Episode, Game, Timeline};
/// use funjin_search::{Evaluator, Search, SearchConfig, Value};
/// use rand::SeedableRng;
///
/// struct Greedy;
///
/// impl Evaluator for Greedy {
///     fn value(&mut self, timeline: &Timeline) -> Value {
///         let position = timeline.position();
///         let mover = position.side_to_move();
///         let lead = position.material(mover) as f32 - position.material(mover.opponent()) as f32;
///         Value { score: (lead / 2000.0).tanh(), draw: 0.0 }
///     }
///
///     fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
///         for (&action, logit) in actions.iter().zip(logits) {
///             *logit = f32::from(timeline.position().removes_enemy(action));
///         }
///     }
/// }
///
/// let episode = Episode::parse(&Game::load("chu")?, "kp10/12/12/12/12/5q6/12/12/12/12/12/5R5K b")?;
/// let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(0);
/// let found = Search::new(SearchConfig::default()).run(&episode, &mut Greedy, &mut rng).unwrap();
/// assert_eq!(episode.position().move_text(found.action), "7l7f");
/// # Ok::<(), funjin_env::Error>(())
/// ```
pub trait Evaluator {
    /// The prospects of the side to move.
    fn value(&mut self, timeline: &Timeline) -> Value;

    /// Writes a logit for each of the legal `actions`.
    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]);

    /// Both at once.
    fn value_and_policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) -> Value {
        self.policy(timeline, actions, logits);
        self.value(timeline)
    }

    /// [`Expansion::Eager`] if both together cost no more than one. Such a network is taken to be slow, so
    /// [`run_while`](crate::Search::run_while) asks whether to go on after every simulation.
    fn expansion(&self) -> Expansion {
        Expansion::Lazy
    }
}

/// Knows nothing: every position is even and every move alike. Search with it finds only proofs.
#[derive(Debug, Clone, Copy)]
pub struct Uniform;

impl Evaluator for Uniform {
    fn value(&mut self, _: &Timeline) -> Value {
        Value::default()
    }

    fn policy(&mut self, _: &Timeline, _: &[Action], logits: &mut [f32]) {
        logits.fill(0.0);
    }
}

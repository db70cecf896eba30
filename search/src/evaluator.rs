//! What a search asks of a network.

use crate::calibration::Calibration;
use crate::value::Value;
use funjin_env::{Action, Timeline};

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

    /// For a network that takes many positions about as fast as one. A search then gives it up to
    /// [`leaves`](crate::SearchConfig::leaves) at a time.
    fn leaf_batch(&mut self) -> Option<&mut dyn LeafBatch> {
        None
    }

    /// What turns its values into the chances that people are shown. `None` if they are chances already.
    fn calibration(&self) -> Option<Calibration> {
        None
    }
}

/// Positions that go to a network together.
pub trait LeafBatch {
    /// Adds a position, with the legal actions whose logits are wanted.
    fn push(&mut self, timeline: &Timeline, actions: &[Action]);

    /// Runs the network on all that was pushed since the last time.
    fn evaluate(&mut self);

    /// The value and the logits of one of those positions, counted in the order pushed.
    fn answer(&self, index: usize) -> (Value, &[f32]);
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

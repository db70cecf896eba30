//! Splitting a search's time by stage.

use funjin_env::inspect::AttackTracker;
use funjin_env::{Action, MoveList, Timeline};
use funjin_models::{Agent, AgentEvaluator};
use funjin_search::{Evaluator, Value};
use std::time::Instant;

/// Seconds spent in each stage.
#[derive(Clone, Copy, Default)]
pub struct StageTimes {
    pub generating: f64,
    pub encoding: f64,
    /// In the evaluator, encoding included.
    pub evaluating: f64,
    /// All that the stopwatch added by repeating work.
    pub overhead: f64,
}

/// Times an evaluator. Move lists and attack maps are made deep inside the search and the network,
/// where a clock would cost every user, so it makes them once more and times that.
pub struct Stopwatch {
    pub times: StageTimes,
    evaluator: AgentEvaluator,
    timeline: Timeline,
    moves: MoveList,
    attacks: AttackTracker,
}

impl Stopwatch {
    pub fn new(agent: &Agent) -> Stopwatch {
        Stopwatch {
            times: StageTimes::default(),
            evaluator: agent.evaluator(),
            timeline: Timeline::new(agent.game().start()),
            moves: MoveList::new(),
            attacks: AttackTracker::new(agent.game()),
        }
    }
}

impl Evaluator for Stopwatch {
    fn value(&mut self, timeline: &Timeline) -> Value {
        let began = Instant::now();
        let value = self.evaluator.value(timeline);
        self.times.evaluating += seconds_since(began);

        let repeating = Instant::now();
        self.attacks.update(timeline.position());
        self.times.encoding += seconds_since(repeating);
        self.times.overhead += seconds_since(repeating);
        value
    }

    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        let began = Instant::now();
        self.evaluator.policy(timeline, actions, logits);
        self.times.evaluating += seconds_since(began);

        let repeating = Instant::now();
        self.attacks.update(timeline.position());
        self.times.encoding += seconds_since(repeating);

        self.timeline.copy_from(timeline);
        let copied = Instant::now();
        self.timeline.legal_actions(&mut self.moves);
        self.times.generating += seconds_since(copied);
        self.times.overhead += seconds_since(repeating);
    }
}

fn seconds_since(instant: Instant) -> f64 {
    instant.elapsed().as_secs_f64()
}

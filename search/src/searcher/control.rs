//! What a search is asked for, and the one place that decides when it stops.

use super::analysis::Analysis;
use std::time::{Duration, Instant};

/// Where a search ends: at the first of these limits. With none it goes on until it is stopped.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
#[non_exhaustive]
pub struct Budget {
    /// The plies of an alpha-beta search. A tree has no depth to limit.
    pub depth: Option<u32>,
    /// The positions visited; for a tree, its simulations.
    pub nodes: Option<u64>,
    /// The wall-clock time.
    pub time: Option<Duration>,
}

impl Budget {
    /// A budget with any of the three limits.
    pub fn new(depth: Option<u32>, nodes: Option<u64>, time: Option<Duration>) -> Budget {
        Budget { depth, nodes, time }
    }

    /// A limit on depth alone.
    pub fn depth(plies: u32) -> Budget {
        Budget::new(Some(plies), None, None)
    }

    /// A limit on nodes alone.
    pub fn nodes(nodes: u64) -> Budget {
        Budget::new(None, Some(nodes), None)
    }
}

/// What the result is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Purpose {
    /// Only the move is wanted, and no line after it.
    Play {
        /// Whether to stop once the rest of the budget could not change the move.
        stop_early: bool,
    },
    /// The best moves are wanted, each with its line.
    Analyze {
        /// How many.
        lines: usize,
    },
}

impl Purpose {
    /// The number of moves to rank.
    pub fn lines(self) -> usize {
        match self {
            Purpose::Play { .. } => 1,
            Purpose::Analyze { lines } => lines.max(1),
        }
    }
}

/// Asked often whether to go on, and now and then shown the analysis so far.
pub type Listener<'a> = dyn FnMut(Option<&Analysis>) -> bool + 'a;

/// The terms of one search. Its clock runs from when it is made.
///
/// ```
/// use funjin_search::{Budget, Control, Purpose};
///
/// let mut control = Control::new(Budget::nodes(100), Purpose::Analyze { lines: 1 });
/// assert!(control.go_on(99));
/// assert!(!control.go_on(100));
/// ```
pub struct Control<'a> {
    budget: Budget,
    purpose: Purpose,
    started: Instant,
    listener: Option<&'a mut Listener<'a>>,
    is_stopped: bool,
}

impl<'a> Control<'a> {
    /// Terms under which only the budget ends the search.
    pub fn new(budget: Budget, purpose: Purpose) -> Control<'a> {
        Control {
            budget,
            purpose,
            started: Instant::now(),
            listener: None,
            is_stopped: false,
        }
    }

    /// The same terms, with a listener that may end the search sooner.
    pub fn with_listener(self, listener: &'a mut Listener<'a>) -> Control<'a> {
        Control {
            listener: Some(listener),
            ..self
        }
    }

    /// The limits.
    pub fn budget(&self) -> Budget {
        self.budget
    }

    /// What the result is for.
    pub fn purpose(&self) -> Purpose {
        self.purpose
    }

    /// The time since the search began.
    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    /// Whether a search that has visited `nodes` may go on. Once the answer is no, it stays so.
    pub fn go_on(&mut self, nodes: u64) -> bool {
        self.check(nodes, None)
    }

    /// Shows the listener the analysis so far, and answers as [`go_on`](Control::go_on) does.
    pub fn report(&mut self, analysis: &Analysis) -> bool {
        self.check(analysis.nodes, Some(analysis))
    }

    fn check(&mut self, nodes: u64, news: Option<&Analysis>) -> bool {
        let is_unwanted = self.listener.as_mut().is_some_and(|listener| !listener(news));
        let is_out_of_nodes = self.budget.nodes.is_some_and(|limit| nodes >= limit);
        let is_out_of_time = self.budget.time.is_some_and(|limit| self.elapsed() >= limit);
        self.is_stopped |= is_unwanted || is_out_of_nodes || is_out_of_time;
        !self.is_stopped
    }
}

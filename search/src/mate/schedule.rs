//! Where a tree search calls the solver, and for how long.
//!
//! A move's refutation is a mate for the other side, so solving the nodes below the root is also the defence.

use super::solver::{Effort, MateSolver, Solution, Verdict};
use crate::config::SearchConfig;
use crate::proof::Proof;
use crate::tree::{NodeId, Tree};
use funjin_env::Timeline;

/// A simulation takes about this much of the solver's work for each square of the board. Counted so, and not in nodes,
/// the solver's share of the time is alike in every game: a node with Fire Demons costs ten without.
const WORK_PER_SQUARE: u64 = 2;
/// Below the root, searches that find nothing may take one part in this many of the simulations' time.
const INVERSE_SHARE: u64 = 8;
/// The same under a clock, where the solver's time comes out of the simulations'.
const TIMED_INVERSE_SHARE: u64 = 32;
/// Under a clock, the moves beside one that allowed a mate may take this many times that share.
const DEFENCE_CREDIT: u32 = 4;
/// Under a clock a search begins owing this many simulations' time, so that even the first call must be earned.
const TIMED_DEBT: u64 = 2;
/// The root's allowance, in simulations, grows more slowly beyond this.
const ROOT_KNEE: u64 = 1024;
const LEAST_ALLOWANCE: u64 = 8;
const TIMED_LEAST_ALLOWANCE: u64 = 4;
/// The least nodes that go into shortening a mate at the root, which must get shorter from move to move.
const ROOT_SHORTENING_NODES: u64 = 500;

/// How hard a position is searched. Each call starts afresh, so each level is four times the last.
pub(crate) type Level = u8;

const FIRST_LEVEL: Level = 2;
/// For a mate that the root has from the last search, which may not be the shortest.
pub(crate) const SHORTENING_LEVEL: Level = 4;
/// The mark of a position that has no mate, or has had all the nodes allowed.
const FINISHED: Level = Level::MAX;

/// The solver as a part of a tree search.
#[derive(Default)]
pub(crate) struct TreeSolver {
    solver: MateSolver,
    work_per_simulation: u64,
    /// Whether no number of simulations ends the search.
    is_timed: bool,
    /// The work that has found nothing in this search; without a clock, only below the root.
    wasted: u64,
}

impl TreeSolver {
    pub fn begin(&mut self, timeline: &Timeline, config: &SearchConfig) {
        self.is_timed = config.simulations == SearchConfig::MAX_SIMULATIONS;
        self.work_per_simulation = WORK_PER_SQUARE * timeline.position().game().squares() as u64;
        self.wasted = u64::from(self.is_timed) * TIMED_DEBT * self.work_per_simulation;
    }

    /// The level at which the end of a path is due to be solved, if it is.
    #[inline]
    pub fn due(&self, tree: &Tree, path: &[NodeId], will_expand: bool, simulations: u32) -> Option<Level> {
        let (&id, above) = path.split_last()?;
        let node = &tree[id];
        let earned = level_of(node.visits);
        let level = match above.last() {
            None if self.is_timed && !self.has_credit(simulations) => return None,
            None => earned,
            // Where one move has allowed a mate most others do, and it is not worth evaluating them.
            Some(&parent) if will_expand && self.has_credit(simulations) => earned.max(tree[parent].solver.threat),
            Some(_) if self.is_timed && !self.has_credit(simulations.saturating_mul(DEFENCE_CREDIT)) => {
                return None;
            }
            Some(&parent) => tree[parent].solver.threat,
        };
        (level > node.solver.searched).then_some(level)
    }

    #[inline]
    fn has_credit(&self, simulations: u32) -> bool {
        let inverse_share = if self.is_timed {
            TIMED_INVERSE_SHARE
        } else {
            INVERSE_SHARE
        };
        inverse_share * self.wasted <= u64::from(simulations) * self.work_per_simulation
    }

    /// Looks for a mate at the end of a path. `go_on` is asked now and then.
    pub fn solve(
        &mut self,
        timeline: &mut Timeline,
        is_root: bool,
        level: Level,
        config: &SearchConfig,
        go_on: &mut dyn FnMut(u64) -> bool,
    ) -> Solution {
        let effort = Effort {
            nodes: config.mate_nodes.into(),
            work: allowance(level, is_root, self.is_timed) * self.work_per_simulation,
            megabytes: config.tree_mb,
            shortening: if is_root { ROOT_SHORTENING_NODES } else { 0 },
        };
        let work_before = self.solver.work();
        let solution = self.solver.solve(timeline, effort, go_on);
        if (self.is_timed || !is_root) && solution.verdict != Verdict::Mate {
            self.wasted += self.solver.work() - work_before;
        }
        solution
    }
}

/// It rises at 32, 128 and 512 visits, and so on.
#[inline]
fn level_of(visits: u32) -> Level {
    let bit_length = u32::BITS - visits.leading_zeros();
    (bit_length as Level / 2).max(FIRST_LEVEL)
}

/// The time of a call, in simulations: at the root twice the visits that earned it, and below a half. Under a clock
/// it is a thirty-second anywhere: with Fire Demons there are always checks to try, and twice the visits cost 160 Elo.
fn allowance(level: Level, is_root: bool, is_timed: bool) -> u64 {
    let twice_the_visits = 1 << (2 * level);
    if is_timed {
        TIMED_LEAST_ALLOWANCE.max(twice_the_visits / 64)
    } else if is_root {
        (ROOT_KNEE + twice_the_visits / 16).min(twice_the_visits)
    } else {
        LEAST_ALLOWANCE.max(twice_the_visits / 4)
    }
}

/// Notes what a call found at the end of a path. A mate takes the place of all that was below the node.
pub(crate) fn record(tree: &mut Tree, path: &[NodeId], level: Level, mate_nodes: u32, solution: &Solution) {
    let Some((&id, above)) = path.split_last() else {
        return;
    };
    let may_find_more = solution.verdict == Verdict::Unknown && solution.nodes < mate_nodes.into();
    tree.solver_marks(id).searched = if may_find_more { level } else { FINISHED };
    if solution.verdict != Verdict::Mate {
        return;
    }

    if let Some(&parent) = above.last() {
        tree.solver_marks(parent).threat = level;
    }
    // After the mating check come a vain reply and the capture.
    let win = Proof::Win(solution.line.len() as u16 + 2);
    if tree[id].proof.is_none_or(|known| win.merit() > known.merit()) {
        tree.graft_win(id, &solution.line, Proof::Loss(2));
    }
}

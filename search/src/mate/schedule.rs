//! Where a tree search calls the solver, and for how long.
//!
//! A move's refutation is a mate for the other side, so solving the nodes below the root is also the defence.

use super::solver::{Solution, Verdict};
use crate::tree::{NodeId, Tree};

/// A node is due for about this many of the solver's nodes for each of its visits.
const NODES_PER_VISIT: u32 = 2;
const LEAST_NODES: u32 = 16;
/// The root gets two more bits: four times as many.
const ROOT_BONUS: u8 = 2;

/// The mark of a position that has no mate, or has had all the nodes allowed.
const FINISHED: u8 = u8::MAX;

fn bit_length(number: u32) -> u8 {
    (u32::BITS - number.leading_zeros()) as u8
}

/// The nodes that the solver should get at the end of a path, if it is due there.
#[inline]
pub(crate) fn nodes_due(tree: &Tree, path: &[NodeId], will_expand: bool, mate_nodes: u32) -> Option<u32> {
    let (&id, above) = path.split_last()?;
    let node = &tree[id];
    // Each call starts afresh, so each has four times the nodes of the last.
    let earned = bit_length(node.visits.saturating_mul(NODES_PER_VISIT).max(LEAST_NODES)) & !1;
    // Where one move has allowed a mate most others do, and it is not worth evaluating them.
    let level = match above.last() {
        None => earned + ROOT_BONUS,
        Some(&parent) if will_expand || node.is_expanded() => earned.max(tree[parent].solver.threat),
        Some(&parent) => tree[parent].solver.threat,
    };
    (level > node.solver.searched).then(|| mate_nodes.min(1 << level.min(31)))
}

/// Notes what a call with `nodes` nodes found at the end of a path.
pub(crate) fn record(tree: &mut Tree, path: &[NodeId], nodes: u32, mate_nodes: u32, solution: &Solution) {
    let level = nodes.next_power_of_two().ilog2() as u8;
    match (solution.verdict, path) {
        (Verdict::Mate, &[.., parent, _]) => tree.solver_marks(parent).threat = level,
        (Verdict::Unknown, &[.., id]) if nodes < mate_nodes => tree.solver_marks(id).searched = level,
        (_, &[.., id]) => tree.solver_marks(id).searched = FINISHED,
        (_, []) => {}
    }
}

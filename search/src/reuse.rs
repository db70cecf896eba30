//! Finding, in the last search's tree, the position that is to be searched now.

use crate::tree::{NodeId, ROOT, Tree};
use funjin_env::{Action, Episode, Timeline};

/// The plies from the last search's root to an episode's position, if it may be the same game one or two later.
pub(crate) fn plies_since(timeline: &Timeline, episode: &Episode) -> Option<u32> {
    let plies = episode.position().ply().wrapping_sub(timeline.position().ply());
    (1..=2).contains(&plies).then_some(plies)
}

/// The expanded node, so many plies down, that holds an episode's position. `timeline` is at the tree's root.
pub(crate) fn find_node(tree: &Tree, timeline: &mut Timeline, episode: &Episode, plies: u32) -> Option<NodeId> {
    let id = find_below(tree, ROOT, timeline, episode.timeline(), plies)?;
    // Where repetition is forbidden, another way to the same position can leave other moves.
    if episode.game().forbids_repetition() && !has_moves(tree, id, episode.legal_actions()) {
        return None;
    }
    Some(id)
}

fn find_below(tree: &Tree, id: NodeId, timeline: &mut Timeline, target: &Timeline, plies: u32) -> Option<NodeId> {
    if plies == 0 {
        return is_same(timeline, target).then_some(id);
    }
    for edge in tree.tried(id).iter().filter(|edge| tree[edge.child].is_expanded()) {
        timeline.push(edge.action);
        let found = find_below(tree, edge.child, timeline, target, plies - 1);
        timeline.pop();
        if found.is_some() {
            return found;
        }
    }
    None
}

fn is_same(one: &Timeline, other: &Timeline) -> bool {
    one.position().key() == other.position().key()
        && one.position() == other.position()
        && one.occurrences() == other.occurrences()
}

fn has_moves(tree: &Tree, id: NodeId, legal: &[Action]) -> bool {
    let edges = tree.edges(id);
    edges.len() == legal.len() && edges.iter().all(|edge| legal.contains(&edge.action))
}

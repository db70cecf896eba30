//! Retrograde analysis of the graph, which makes the bounds exact for what has been seen.
//!
//! A search counts a move back to a position on its path as a failure. That holds for that path alone, yet it is
//! stored for all, since it prunes well and can only hide a mate, never invent one. This brings such mates back.

use super::graph::{Graph, NEVER, NodeId, UNKNOWN};

/// What to take an edge that has not been followed to lead to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Frontier {
    Mate,
    Escape,
}

/// For each node, the nodes with an edge to it.
struct Parents {
    starts: Vec<u32>,
    ids: Vec<NodeId>,
}

impl Parents {
    fn of(graph: &Graph) -> Parents {
        let links = || {
            let ids = 0..graph.nodes.len() as NodeId;
            let edges = ids.flat_map(|id| graph.edges(id).iter().map(move |edge| (id, edge.child)));
            edges.filter(|&(_, child)| child != UNKNOWN)
        };
        let mut starts = vec![0; graph.nodes.len() + 1];
        for (_, child) in links() {
            starts[child as usize] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        // Each range fills from its end, which leaves its start in `starts`.
        let mut ids = vec![0; total as usize];
        for (parent, child) in links() {
            starts[child as usize] -= 1;
            ids[starts[child as usize] as usize] = parent;
        }
        Parents { starts, ids }
    }

    fn get(&self, id: NodeId) -> &[NodeId] {
        &self.ids[self.starts[id as usize] as usize..self.starts[id as usize + 1] as usize]
    }
}

pub(super) fn settle_lengths(graph: &mut Graph) {
    let parents = Parents::of(graph);
    let least = lengths(graph, &parents, Frontier::Mate);
    for (node, least) in graph.nodes.iter_mut().zip(least) {
        node.length.least = least;
    }
    let most = lengths(graph, &parents, Frontier::Escape);
    for (node, most) in graph.nodes.iter_mut().zip(most) {
        node.length.most = most;
    }
}

/// The length of each node's mate with best play on both sides, by a breadth-first walk back from the mates.
fn lengths(graph: &Graph, parents: &Parents, frontier: Frontier) -> Vec<u16> {
    let mut lengths = vec![NEVER; graph.nodes.len()];
    // How many more of a node's children must be mates before it is one.
    let mut waiting = Vec::with_capacity(graph.nodes.len());
    let mut queue = Vec::new();
    let mut at_frontier = Vec::new();
    for (node, id) in graph.nodes.iter().zip(0..) {
        let edges = graph.edges(id);
        let granted = match frontier {
            Frontier::Mate => edges.iter().filter(|edge| edge.child == UNKNOWN).count(),
            Frontier::Escape => 0,
        };
        let needed = match node.is_attacker {
            true => usize::from(granted == 0),
            false => edges.len() - granted + usize::from(node.has_escape),
        };
        waiting.push(needed as u32);
        if needed == 0 && edges.is_empty() {
            lengths[id as usize] = 0;
            queue.push(id);
        } else if needed == 0 {
            lengths[id as usize] = 1;
            at_frontier.push(id);
        }
    }
    queue.append(&mut at_frontier);

    let mut next = 0;
    while let Some(&id) = queue.get(next) {
        for &parent in parents.get(id) {
            if waiting[parent as usize] == 1 {
                lengths[parent as usize] = (lengths[id as usize] + 1).min(NEVER - 1);
                queue.push(parent);
            }
            waiting[parent as usize] = waiting[parent as usize].saturating_sub(1);
        }
        next += 1;
    }
    lengths
}

//! Proving a mate, and reading out its main line.

use super::dfpn::{Dfpn, Workspace};
use super::graph::{Edge, Graph, NEVER, NodeId, ROOT};
use super::retrograde::settle_lengths;
use funjin_env::{Action, Timeline};

/// The longest line that a search follows.
const MAX_PLIES: u16 = 501;
/// The size of the graph at the first retrograde analysis.
const FIRST_ROUND: u64 = 4096;
/// About a millisecond.
const LEAST_SHORTENING_WORK: u64 = 60_000;

/// Whether the side to move can mate by checks alone.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    /// It can.
    Mate,
    /// It cannot, though it may win by other means.
    NoMate,
    /// Time or memory ran out.
    Unknown,
}

/// What the mate solver found.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution {
    /// Whether there is a mate.
    pub verdict: Verdict,
    /// The checks and the longest defence, ending with the mating check. If a capture wins at once, it is
    /// that capture. Empty without a mate.
    pub line: Vec<Action>,
    /// The positions searched.
    pub nodes: u64,
}

/// The limits of one call of the solver.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Effort {
    pub nodes: u64,
    /// See [`Checks::work`](funjin_env::inspect::Checks::work). Shortening may take as much again.
    pub work: u64,
    pub megabytes: u32,
    /// Once it has a mate, it looks for a shorter one for this many more nodes, or as many as the proof took.
    pub shortening: u64,
}

/// Keeps its memory from one position to the next, but nothing that it has learned.
#[derive(Default)]
pub(crate) struct MateSolver {
    space: Workspace,
}

impl MateSolver {
    /// All the work that it has done.
    pub fn work(&self) -> u64 {
        self.space.checks.work()
    }

    /// Solves a position of a game that is still on. `go_on` is shown the number of nodes so far.
    pub fn solve(&mut self, timeline: &mut Timeline, effort: Effort, go_on: &mut dyn FnMut(u64) -> bool) -> Solution {
        if let Some(capture) = timeline.winning_move(&mut self.space.scratch) {
            return Solution {
                verdict: Verdict::Mate,
                line: vec![capture],
                nodes: 1,
            };
        }
        let max_bytes = (effort.megabytes as usize) << 20;
        let mut search = Dfpn::new(&mut self.space, timeline, max_bytes, go_on);
        search.allow_work(effort.work);
        let verdict = prove(&mut search, effort.nodes);
        let mut line = Vec::new();
        if verdict == Verdict::Mate {
            let extra = effort.shortening.max(search.nodes());
            search.pause_at = effort.nodes.min(search.nodes() + extra);
            if effort.shortening > 0 {
                search.allow_work(effort.work.max(LEAST_SHORTENING_WORK));
                shorten(&mut search);
            }
            line.extend(main_line(&search.space.graph).iter().map(|edge| edge.action));
        }
        Solution {
            verdict,
            line,
            nodes: search.nodes(),
        }
    }
}

/// Searches in ever longer rounds. Between them, retrograde analysis lifts the failures that rested on a cycle.
fn prove(search: &mut Dfpn, max_nodes: u64) -> Verdict {
    let mut round_end = FIRST_ROUND;
    loop {
        let nodes_before = search.nodes();
        search.pause_at = round_end.min(max_nodes);
        search.settle(ROOT, MAX_PLIES);

        let length = search.space.graph[ROOT].length;
        if length.most != NEVER {
            return Verdict::Mate;
        }
        if length.least == NEVER && !search.has_met_cycle {
            return Verdict::NoMate;
        }
        if search.is_stopped || search.nodes() >= max_nodes {
            return Verdict::Unknown;
        }

        settle_lengths(&mut search.space.graph);
        let length = search.space.graph[ROOT].length;
        if length.most != NEVER {
            return Verdict::Mate;
        }
        // Where repetition is forbidden, the defender may not be allowed to close the cycle that saves it.
        if length.least == NEVER && !search.timeline.position().game().forbids_repetition() {
            return Verdict::NoMate;
        }
        if length.least > MAX_PLIES || search.nodes() == nodes_before {
            return Verdict::Unknown;
        }
        if search.nodes() >= round_end {
            round_end *= 4;
        }
    }
}

/// Looks for shorter mates along the main line, from its end, until none is left or the search must stop.
fn shorten(search: &mut Dfpn) {
    settle_lengths(&mut search.space.graph);
    while !search.is_stopped && search.nodes() < search.pause_at {
        let line = main_line(&search.space.graph);
        let nodes: Vec<NodeId> = [ROOT].into_iter().chain(line.iter().map(|edge| edge.child)).collect();
        let may_be_shorter = |&ply: &usize| {
            let length = search.space.graph[nodes[ply]].length;
            length.most >= 3 && length.least <= length.most - 2
        };
        let Some(ply) = (0..line.len()).step_by(2).rev().find(may_be_shorter) else {
            return;
        };

        for edge in &line[..ply] {
            search.timeline.push(edge.action);
        }
        let plies = search.space.graph[nodes[ply]].length.most - 2;
        search.settle(nodes[ply], plies.min(MAX_PLIES));
        for &id in nodes[..ply].iter().rev() {
            search.timeline.pop();
            let graph = &mut search.space.graph;
            let next = best_edge(graph, id).expect("the line goes on from here");
            graph[id].length.most = graph[next.child].length.most + 1;
        }
    }
}

/// The attacker's quickest check, or the defender's longest defence, at a node that is proven.
fn best_edge(graph: &Graph, id: NodeId) -> Option<Edge> {
    let plies = |edge: &&Edge| {
        graph
            .nodes
            .get(edge.child as usize)
            .map_or(NEVER, |child| child.length.most)
    };
    let edges = graph.edges(id).iter();
    match graph[id].is_attacker {
        true => edges.min_by_key(plies).copied(),
        false => edges.max_by_key(plies).copied(),
    }
}

fn main_line(graph: &Graph) -> Vec<Edge> {
    std::iter::successors(best_edge(graph, ROOT), |edge| best_edge(graph, edge.child)).collect()
}

//! Depth-first proof-number search (df-pn), on a graph that keeps every node's moves.

use super::graph::{Edge, Graph, INFINITE, NodeId, Numbers, UNKNOWN};
use super::survey::Survey;
use funjin_env::inspect::Checks;
use funjin_env::{MoveList, Timeline};

const STEPS_PER_POLL: u64 = 32;

/// The proof numbers of moves that have not been followed. A capture tends to help the side that makes it.
const CAPTURING_CHECK: u32 = 1;
const QUIET_CHECK: u32 = 2;
const QUIET_EVASION: u32 = 2;
const CAPTURING_EVASION: u32 = 4;

/// The memory of a search, which serves the next one too.
#[derive(Default)]
pub(super) struct Workspace {
    pub graph: Graph,
    pub checks: Checks,
    new_edges: Vec<Edge>,
    pub scratch: MoveList,
}

/// One search, from the position at which the timeline stands.
pub(super) struct Dfpn<'a> {
    pub space: &'a mut Workspace,
    pub timeline: &'a mut Timeline,
    /// Shown the number of nodes so far.
    go_on: &'a mut dyn FnMut(u64) -> bool,
    max_bytes: usize,
    /// The search pauses when the graph has this many nodes.
    pub pause_at: u64,
    /// It stops when [`Checks::work`] reaches this.
    last_work: u64,
    pub is_stopped: bool,
    /// Whether a cycle has been counted as a failure.
    pub has_met_cycle: bool,
    /// Counts the nodes that were made or settled.
    steps: u64,
    next_poll: u64,
}

impl<'a> Dfpn<'a> {
    /// Clears the graph, and makes its root.
    pub fn new(
        space: &'a mut Workspace,
        timeline: &'a mut Timeline,
        max_bytes: usize,
        go_on: &'a mut dyn FnMut(u64) -> bool,
    ) -> Dfpn<'a> {
        space.graph.clear();
        let mut search = Dfpn {
            space,
            timeline,
            go_on,
            max_bytes,
            pause_at: u64::MAX,
            last_work: u64::MAX,
            is_stopped: false,
            has_met_cycle: false,
            steps: 0,
            next_poll: STEPS_PER_POLL,
        };
        search.expand(true);
        search
    }

    pub fn nodes(&self) -> u64 {
        self.space.graph.nodes.len() as u64
    }

    /// Lets it do this much more [work](Checks::work).
    pub fn allow_work(&mut self, work: u64) {
        self.last_work = self.space.checks.work().saturating_add(work);
    }

    /// Searches until it is known whether a node has a mate within `plies`, or until it must pause or stop.
    pub fn settle(&mut self, id: NodeId, plies: u16) {
        let thresholds = Numbers {
            phi: INFINITE,
            delta: INFINITE,
        };
        self.search(id, plies, thresholds, self.steps);
    }

    fn must_pause(&mut self) -> bool {
        if self.steps >= self.next_poll && !self.is_stopped {
            self.next_poll = self.steps + STEPS_PER_POLL;
            let nodes = self.nodes();
            self.is_stopped = self.space.graph.bytes() >= self.max_bytes || !(self.go_on)(nodes);
        }
        self.is_stopped |= self.space.checks.work() >= self.last_work;
        self.is_stopped || self.nodes() >= self.pause_at
    }

    /// Searches below a node until it is settled or one of its numbers reaches its threshold. The thresholds count
    /// only once some step has been made since `steps_before`; without that, cycles could keep it going for ever.
    fn search(&mut self, id: NodeId, plies: u16, thresholds: Numbers, steps_before: u64) {
        self.space.graph[id].is_on_path = true;
        loop {
            let survey = Survey::of(&self.space.graph, id, plies);
            self.has_met_cycle |= survey.has_cycle;
            let node = &mut self.space.graph[id];
            node.length = survey.length;
            if survey.length.is_settled(plies) {
                self.steps += 1;
                break;
            }
            node.numbers = survey.numbers;
            let is_over = survey.numbers.phi >= thresholds.phi || survey.numbers.delta >= thresholds.delta;
            if (is_over && self.steps > steps_before) || self.must_pause() {
                break;
            }

            let steps_before = self.steps;
            let child = self.follow(id, survey.best);
            let node = &self.space.graph[child];
            if !node.is_on_path && !node.length.is_settled(plies - 1) {
                self.search(child, plies - 1, survey.thresholds_of_best(thresholds), steps_before);
            }
            self.timeline.pop();
        }
        self.space.graph[id].is_on_path = false;
    }

    /// Makes an edge's move, and gives the node that it leads to.
    fn follow(&mut self, id: NodeId, index: usize) -> NodeId {
        let edge = self.space.graph.edges(id)[index];
        self.timeline.push(edge.action);
        if edge.child != UNKNOWN {
            return edge.child;
        }
        self.steps += 1;
        let child = match self.space.graph.share(self.timeline.position().key()) {
            Some(known) => known,
            None => self.expand(!self.space.graph[id].is_attacker),
        };
        self.space.graph.link(id, index, child);
        child
    }

    /// Adds the timeline's position to the graph.
    fn expand(&mut self, is_attacker: bool) -> NodeId {
        let Workspace {
            graph,
            checks,
            new_edges,
            scratch,
        } = self.space;
        let mover = self.timeline.position().side_to_move();
        let material = self.timeline.position().material(mover.opponent());
        let mut has_escape = false;
        new_edges.clear();
        let mut add = |after: &mut Timeline, action| {
            let child = graph.share(after.position().key());
            // A position that is not in the graph is not on the path, so only the game itself has repeated it.
            if child.is_none() {
                if Checks::is_at_repetition_limit(after) {
                    has_escape |= !is_attacker && !after.position().game().forbids_repetition();
                    return;
                }
                if let Some(ending) = after.ending(scratch) {
                    has_escape |= !is_attacker && ending.winner() != Some(mover.opponent());
                    return;
                }
            }
            let captures = after.position().material(mover.opponent()) < material;
            let guess = match (is_attacker, captures) {
                (true, true) => CAPTURING_CHECK,
                (true, false) => QUIET_CHECK,
                (false, false) => QUIET_EVASION,
                (false, true) => CAPTURING_EVASION,
            };
            let child = child.unwrap_or(UNKNOWN);
            new_edges.push(Edge { action, child, guess });
        };
        match is_attacker {
            true => checks.for_each_check(self.timeline, &mut add),
            false => checks.for_each_evasion(self.timeline, &mut add),
        }
        graph.insert(self.timeline.position().key(), is_attacker, has_escape, new_edges)
    }
}

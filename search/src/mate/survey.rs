//! What a node's children make of it: its bounds, its numbers, and where to search next.

use super::graph::{Edge, Graph, INFINITE, Length, NEVER, NodeId, Numbers, UNKNOWN};

/// A child is searched until it is worse than the next best by one part in this many, and not just by one.
/// That is the 1 + epsilon trick, and saves going back and forth between the two.
const INVERSE_EPSILON: u32 = 4;

pub(super) struct Survey {
    pub length: Length,
    pub numbers: Numbers,
    /// The index of the open edge that is nearest to giving the mover what it wants.
    pub best: usize,
    /// Whether an edge leads back to the path.
    pub has_cycle: bool,
    best_numbers: Numbers,
    /// The `delta` of the next best child.
    runner_up: u32,
}

/// A child as its parent sees it.
struct Child {
    /// With the move to it counted.
    length: Length,
    numbers: Numbers,
    is_shared: bool,
    is_on_path: bool,
}

impl Child {
    #[inline]
    fn of(graph: &Graph, edge: &Edge, is_check: bool) -> Child {
        if edge.child == UNKNOWN {
            let least = if is_check { 1 } else { 2 };
            let numbers = match is_check {
                true => Numbers {
                    phi: 1,
                    delta: edge.guess,
                },
                false => Numbers {
                    phi: edge.guess,
                    delta: 1,
                },
            };
            return Child {
                length: Length { least, most: NEVER },
                numbers,
                is_shared: false,
                is_on_path: false,
            };
        }
        let node = &graph[edge.child];
        // Going round in a circle mates nobody.
        let length = match node.is_on_path {
            true => Length {
                least: NEVER,
                most: NEVER,
            },
            false => Length {
                least: node.length.least.min(node.length.most).saturating_add(1),
                most: node.length.most.saturating_add(1),
            },
        };
        Child {
            length,
            numbers: node.numbers,
            is_shared: node.is_shared,
            is_on_path: node.is_on_path,
        }
    }
}

impl Survey {
    /// The numbers leave out the children for which it is known whether they give a mate within `plies`.
    #[inline]
    pub fn of(graph: &Graph, id: NodeId, plies: u16) -> Survey {
        let node = &graph[id];
        let no_move = if node.is_attacker || node.has_escape { NEVER } else { 0 };
        let mut survey = Survey {
            length: Length {
                least: no_move,
                most: no_move,
            },
            numbers: Numbers { phi: 0, delta: 0 },
            best: 0,
            has_cycle: false,
            best_numbers: Numbers {
                phi: 0,
                delta: INFINITE,
            },
            runner_up: INFINITE,
        };
        // Children that are reached in several ways have much below them in common. A plain sum would count that
        // many times over, so only the greatest of them counts in full.
        let mut sum = 0u32;
        let mut greatest_shared = 1;
        for (index, edge) in graph.edges(id).iter().enumerate() {
            let child = Child::of(graph, edge, node.is_attacker);
            survey.has_cycle |= child.is_on_path;
            survey.choose_length(child.length, node.is_attacker);
            if child.length.is_settled(plies) {
                continue;
            }
            survey.rank(index, child.numbers);
            if child.is_shared {
                greatest_shared = greatest_shared.max(child.numbers.phi);
                sum = sum.saturating_add(1);
            } else {
                sum = sum.saturating_add(child.numbers.phi);
            }
        }
        survey.numbers.phi = survey.best_numbers.delta;
        survey.numbers.delta = sum.saturating_add(greatest_shared - 1).min(INFINITE - 1);
        survey.length.least = survey.length.least.max(node.length.least);
        survey.length.most = survey.length.most.min(node.length.most);
        survey
    }

    /// The attacker takes the shortest way, and the defender the longest.
    #[inline]
    fn choose_length(&mut self, other: Length, is_attacker: bool) {
        let choose = |one: u16, other: u16| if is_attacker { one.min(other) } else { one.max(other) };
        self.length.least = choose(self.length.least, other.least);
        self.length.most = choose(self.length.most, other.most);
    }

    #[inline]
    fn rank(&mut self, index: usize, numbers: Numbers) {
        if numbers.delta < self.best_numbers.delta {
            self.runner_up = self.best_numbers.delta;
            self.best = index;
            self.best_numbers = numbers;
        } else {
            self.runner_up = self.runner_up.min(numbers.delta);
        }
    }

    /// How far the best child's numbers may rise before this node must be looked at again.
    #[inline]
    pub fn thresholds_of_best(&self, own: Numbers) -> Numbers {
        let of_siblings = self.numbers.delta - self.best_numbers.phi;
        let overtaken = self.runner_up.saturating_add(self.runner_up / INVERSE_EPSILON + 1);
        Numbers {
            phi: own.delta.saturating_sub(of_siblings),
            delta: own.phi.min(overtaken),
        }
    }
}

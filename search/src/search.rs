//! The search as a state machine: it yields a leaf, and resumes when given its evaluation.

use crate::gumbel::{self, Halving};
use crate::solver::Solver;
use crate::tree::{NodeId, ROOT, Tree};
use crate::{Evaluator, Proof, SearchConfig, SearchKind, SearchResult, Value, puct};
use funjin_env::{Action, Episode, MoveList, Timeline};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// How often [`Search::run_while`] asks whether to go on, with a network that is quick enough to be lazy.
const SIMULATIONS_PER_POLL: u32 = 32;

/// When a position's policy is asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Expansion {
    /// Together with its value, for a network that computes both anyway.
    Eager,
    /// On its second visit, which most positions never get.
    Lazy,
}

/// A position that the search is waiting to hear about.
#[non_exhaustive]
pub struct Leaf<'a> {
    /// The position, with its history.
    pub timeline: &'a Timeline,
    /// How many plies it lies below the root.
    pub depth: u32,
    /// Whether its value is wanted; always, with [`Expansion::Eager`].
    pub wants_value: bool,
    /// The legal actions, if their logits are wanted; always, with [`Expansion::Eager`].
    pub actions: &'a [Action],
    /// Where to write a logit for each of `actions`.
    pub logits: &'a mut [f32],
}

/// Gumbel search or PUCT over one game. It keeps its memory from one move to the next.
///
/// Either call [`run`](Search::run), or call [`begin`](Search::begin), answer each
/// [`next_leaf`](Search::next_leaf) with [`resume`](Search::resume), and read
/// [`result`](Search::result).
pub struct Search {
    /// The settings. A change applies from the next search.
    pub config: SearchConfig,
    pub(crate) running: SearchConfig,
    pub(crate) tree: Tree,
    spare: Tree,
    pub(crate) halving: Halving,
    pub(crate) rng: Xoshiro256PlusPlus,
    /// The position at the end of `path`; `None` unless a search has begun.
    timeline: Option<Timeline>,
    path: Vec<NodeId>,
    solver: Solver,
    expansion: Expansion,
    /// Whether the leaf that was yielded wants a value and a policy.
    pending: Option<(bool, bool)>,
    moves: MoveList,
    logits: Vec<f32>,
    pub(crate) simulations: u32,
    pub(crate) evaluations: u32,
}

impl Search {
    /// A search with an empty tree. The settings should pass [`SearchConfig::validate`].
    pub fn new(config: SearchConfig) -> Search {
        let mut tree = Tree::default();
        tree.clear();
        Search {
            running: config.clone(),
            config,
            tree,
            spare: Tree::default(),
            halving: Halving::default(),
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
            timeline: None,
            path: Vec::new(),
            solver: Solver::default(),
            expansion: Expansion::Lazy,
            pending: None,
            moves: MoveList::new(),
            logits: Vec::new(),
            simulations: 0,
            evaluations: 0,
        }
    }

    /// Forgets the tree, as before a new game or with new weights.
    pub fn clear(&mut self) {
        self.tree.clear();
        (self.timeline, self.pending) = (None, None);
    }

    /// Searches an episode's position. `None` if the episode has ended.
    pub fn run(
        &mut self,
        episode: &Episode,
        evaluator: &mut impl Evaluator,
        rng: &mut impl Rng,
    ) -> Option<SearchResult> {
        self.run_while(episode, evaluator, rng, |_| true)
    }

    /// As [`run`](Search::run), but stops early once `go_on`, asked every few simulations, says no.
    pub fn run_while(
        &mut self,
        episode: &Episode,
        evaluator: &mut impl Evaluator,
        rng: &mut impl Rng,
        mut go_on: impl FnMut(&Search) -> bool,
    ) -> Option<SearchResult> {
        self.begin(episode, evaluator.expansion(), rng);
        let between_polls = if self.expansion == Expansion::Lazy {
            SIMULATIONS_PER_POLL
        } else {
            1
        };
        let mut next_poll = 1;
        while let Some(leaf) = self.next_leaf() {
            let value = match (leaf.wants_value, leaf.actions) {
                (_, []) => evaluator.value(leaf.timeline),
                (true, actions) => evaluator.value_and_policy(leaf.timeline, actions, leaf.logits),
                (false, actions) => {
                    evaluator.policy(leaf.timeline, actions, leaf.logits);
                    Value::default()
                }
            };
            self.resume(value);
            if self.simulations >= next_poll {
                next_poll = self.simulations + between_polls;
                if !go_on(self) {
                    self.running.simulations = self.running.simulations.min(self.simulations);
                }
            }
        }
        self.result()
    }

    /// Starts on an episode's position, drawing one number from `rng` for all the noise.
    pub fn begin(&mut self, episode: &Episode, expansion: Expansion, rng: &mut impl Rng) {
        self.rng = Xoshiro256PlusPlus::seed_from_u64(rng.next_u64());
        if episode.ending().is_some() {
            return self.clear();
        }
        let keeps = self.config.reuse_tree && [&self.config, &self.running].iter().all(|c| c.kind == SearchKind::Puct);
        let kept = self.find_below_root(episode.timeline(), keeps && self.pending.is_none());
        // Where repetition is forbidden, another way to the same position can leave other moves.
        let has_same_moves = |&node: &NodeId| {
            let mut lists = [
                episode.legal_actions().to_vec(),
                self.tree.edges(node).iter().map(|edge| edge.action).collect(),
            ];
            lists.iter_mut().for_each(|list| list.sort_unstable());
            lists[0] == lists[1]
        };
        match kept.filter(|node| !episode.game().forbids_repetition() || has_same_moves(node)) {
            Some(node) => {
                self.spare.copy_below(&self.tree, node);
                std::mem::swap(&mut self.tree, &mut self.spare);
            }
            None => self.tree.clear(),
        }
        match &mut self.timeline {
            Some(timeline) => timeline.copy_from(episode.timeline()),
            None => self.timeline = Some(episode.timeline().clone()),
        }
        self.running.clone_from(&self.config);
        (self.expansion, self.pending, self.simulations, self.evaluations) = (expansion, None, 0, 0);
        self.path.clear();
        if self.tree[ROOT].is_expanded() {
            self.prepare_root();
        } else if let Some(action) = self
            .timeline
            .as_mut()
            .and_then(|timeline| self.solver.winning_move(timeline))
        {
            self.tree.expand(ROOT, &[action], &mut [0.0], 1.0);
            let child = self.tree.try_next(ROOT).child;
            self.tree.set_proof(child, Proof::Loss(0));
            self.tree.back_up(ROOT, 0.0);
        }
    }

    /// The expanded node, one or two plies down, that holds the position of `target`.
    fn find_below_root(&mut self, target: &Timeline, wanted: bool) -> Option<NodeId> {
        fn find(tree: &Tree, id: NodeId, timeline: &mut Timeline, target: &Timeline, plies: u32) -> Option<NodeId> {
            if plies == 0 {
                let same = timeline.position().key() == target.position().key()
                    && timeline.position() == target.position()
                    && timeline.occurrences() == target.occurrences();
                return same.then_some(id);
            }
            tree.tried(id)
                .iter()
                .filter(|edge| tree[edge.child].is_expanded())
                .find_map(|edge| {
                    timeline.push(edge.action);
                    let found = find(tree, edge.child, timeline, target, plies - 1);
                    timeline.pop();
                    found
                })
        }
        let timeline = self.timeline.as_mut().filter(|_| wanted && self.path.is_empty())?;
        let plies = target.position().ply().wrapping_sub(timeline.position().ply());
        (1..=2)
            .contains(&plies)
            .then(|| find(&self.tree, ROOT, timeline, target, plies))?
    }

    fn prepare_root(&mut self) {
        match self.running.kind {
            SearchKind::Gumbel => self.halving.begin(&self.tree, &self.running, &mut self.rng),
            SearchKind::Puct if self.running.noise > 0.0 => {
                puct::add_noise(&mut self.tree, self.running.noise as f32, &mut self.rng);
            }
            SearchKind::Puct => {}
        }
    }

    fn is_done(&self) -> bool {
        let spent =
            self.simulations >= self.running.simulations || self.tree.bytes() >> 20 >= self.running.tree_mb as usize;
        // Whatever the budget, it goes on until it has a move that is not known to lose.
        self.tree[ROOT].proof.is_some() || spent && self.tree.open(ROOT).next().is_some()
    }

    /// The next position to evaluate, or `None` when the search is done. Until
    /// [`resume`](Search::resume) is called it is the same one.
    pub fn next_leaf(&mut self) -> Option<Leaf<'_>> {
        while self.pending.is_none() {
            if self.timeline.is_none() || self.path.is_empty() && self.is_done() {
                return None;
            }
            self.pending = self.descend();
        }
        let (wants_value, wants_policy) = self.pending?;
        let count = if wants_policy { self.moves.len() } else { 0 };
        if self.logits.len() < count {
            self.logits.resize(count, 0.0);
        }
        Some(Leaf {
            timeline: self.timeline.as_ref()?,
            depth: self.path.len() as u32 - 1,
            wants_value,
            actions: &self.moves[..count],
            logits: &mut self.logits[..count],
        })
    }

    /// Goes down from the end of the path until the network is needed, and says for what. If the
    /// rules give the answer, it finishes the simulation instead.
    #[inline]
    fn descend(&mut self) -> Option<(bool, bool)> {
        let timeline = self.timeline.as_mut()?;
        if self.path.is_empty() {
            self.path.push(ROOT);
        }
        let (id, proof) = loop {
            let id = *self.path.last()?;
            let node = &self.tree[id];
            let is_new = node.visits == 0;
            let proof = node
                .proof
                .or_else(|| (is_new && id != ROOT).then(|| self.solver.prove(timeline))?);
            if let Some(proof) = proof {
                break (id, proof);
            }
            let judges = is_new && id != ROOT && self.running.early_repetition;
            let known = (node.repeats && id != ROOT).then_some(node.value);
            if let Some(value) = known.or_else(|| judges.then(|| self.solver.repetition_value(timeline))?) {
                self.tree.fix_value(id, value);
                self.tree.count_visit(id);
                self.simulations += 1;
                self.back_up();
                return None;
            }
            if is_new && id != ROOT && self.expansion == Expansion::Lazy {
                return Some((true, false));
            }
            if !node.is_expanded() {
                timeline.legal_actions(&mut self.moves);
                if self.moves.is_empty() {
                    break (id, Solver::no_moves(timeline));
                }
                return Some((is_new, true));
            }
            let halves = id == ROOT && self.running.kind == SearchKind::Gumbel;
            let index = match self.running.kind {
                SearchKind::Gumbel if halves => self.halving.select(&mut self.tree, &self.running),
                SearchKind::Gumbel => gumbel::select(&self.tree, id, &self.running),
                SearchKind::Puct => puct::select(&self.tree, id, &self.running),
            };
            let edge = self.tree.tried(id).get(index).copied().unwrap_or_else(|| {
                let edge = self.tree.try_next(id);
                if !halves {
                    self.tree.line_up_next(id);
                }
                edge
            });
            timeline.push(edge.action);
            self.path.push(edge.child);
        };
        self.tree.set_proof(id, proof);
        // Finding that a move hangs the royal costs no evaluation and teaches nothing, so it is free.
        self.simulations += u32::from(!self.tree[id].refutes());
        self.back_up();
        None
    }

    /// Takes the value of the leaf last yielded, its logits having been written. The value is
    /// ignored if it was not wanted.
    pub fn resume(&mut self, value: Value) {
        let (Some((wants_value, wants_policy)), Some(&id)) = (self.pending.take(), self.path.last()) else {
            return;
        };
        if wants_policy {
            let coldness = 1.0 / self.running.policy_temperature as f32;
            self.tree
                .expand(id, &self.moves, &mut self.logits[..self.moves.len()], coldness);
            if id == ROOT {
                self.prepare_root();
            }
        }
        if wants_value {
            // `max` and `min` also turn a NaN into a number.
            #[allow(clippy::manual_clamp)]
            self.tree.set_estimate(
                id,
                Value {
                    score: value.score.max(-1.0).min(1.0),
                    draw: value.draw.max(0.0).min(1.0),
                },
            );
            if let Some(claim) = self.claim(id).filter(|claim| claim.score > self.tree[id].value.score) {
                self.tree.fix_value(id, claim);
            }
            self.evaluations += 1;
            self.simulations += u32::from(id != ROOT);
            self.back_up();
        }
    }

    /// What the mover at a new leaf can get by a repetition that ends the game. Among hundreds of
    /// moves the search would never come upon that one. Gumbel's noise makes so many repeats too rare
    /// for self-play to pay for the look.
    fn claim(&mut self, id: NodeId) -> Option<Value> {
        let looks = id != ROOT && self.running.early_repetition && self.running.kind == SearchKind::Puct;
        self.solver.claim_value(self.timeline.as_mut().filter(|_| looks)?)
    }

    fn back_up(&mut self) {
        self.path.pop();
        while let (Some(id), Some(timeline)) = (self.path.pop(), &mut self.timeline) {
            timeline.pop();
            self.tree.back_up(id, self.running.greed as f32);
        }
    }

    /// The simulations run since the search began.
    pub fn simulations(&self) -> u32 {
        self.simulations
    }
}

//! The search as a state machine: it yields a leaf, and resumes when given its evaluation.

mod leaves;

use crate::config::{SearchConfig, SearchKind};
use crate::cursor::Cursor;
use crate::evaluator::{Evaluator, Expansion};
use crate::gumbel::{self, Halving};
use crate::history::History;
use crate::lookahead::{Lookahead, no_moves_proof};
use crate::mate::schedule::{self, Level, SHORTENING_LEVEL, TreeSolver};
use crate::proof::Proof;
use crate::report::{self, Line, SearchResult};
use crate::tree::{Edge, NodeId, ROOT, Tree};
use crate::value::Value;
use crate::{puct, reuse};
use funjin_env::inspect::Checks;
use funjin_env::{Action, Episode, MoveList, Timeline};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// How often [`Search::run_while`] asks whether to go on, with a network that is quick enough to be lazy.
const SIMULATIONS_PER_POLL: u32 = 32;
/// It also asks after this many descents in a row that the rules have answered, as when every line repeats.
const DESCENTS_PER_POLL: u32 = 256;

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

impl Leaf<'_> {
    /// Asks a network for what is wanted.
    #[inline]
    fn evaluate(self, evaluator: &mut impl Evaluator) -> Value {
        if self.actions.is_empty() {
            evaluator.value(self.timeline)
        } else if self.wants_value {
            evaluator.value_and_policy(self.timeline, self.actions, self.logits)
        } else {
            evaluator.policy(self.timeline, self.actions, self.logits);
            Value::default()
        }
    }
}

/// What the network is asked about a leaf.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Request {
    Value,
    Policy,
    Both,
}

/// Where a descent ends.
enum Stop {
    /// The network is needed.
    Ask(Request),
    /// The rules give the result.
    Proven(Proof),
    /// The position repeats, which is taken to be worth this.
    Repeats(Value),
    /// The mate solver is due, at this level.
    Solve(Level),
    /// The leaf is in the batch already.
    Collides,
}

/// Gumbel search or PUCT over one game. It keeps its memory from one move to the next.
///
/// Either call [`run`](Search::run), or call [`begin`](Search::begin), answer each
/// [`next_leaf`](Search::next_leaf) with [`resume`](Search::resume), and read
/// [`result`](Search::result).
///
/// ```
/// use funjin_env::{Episode, Game};
/// use funjin_search::{Expansion, Search, SearchConfig, Value};
/// use rand::SeedableRng;
///
/// let episode = Episode::new(Game::load("chu")?.start());
/// let mut search = Search::new(SearchConfig::default());
/// search.begin(&episode, Expansion::Eager, &mut rand::rngs::Xoshiro256PlusPlus::seed_from_u64(0));
/// while let Some(leaf) = search.next_leaf() {
///     leaf.logits.fill(0.0);
///     search.resume(Value::default());
/// }
/// assert_eq!(search.result().unwrap().simulations, 200);
/// # Ok::<(), funjin_env::Error>(())
/// ```
pub struct Search {
    /// The settings. A change applies from the next search.
    pub config: SearchConfig,
    running: SearchConfig,
    expansion: Expansion,
    tree: Tree,
    halving: Halving,
    history: History,
    /// The number of the root's ply.
    ply: u32,
    rng: Xoshiro256PlusPlus,
    /// The nodes from the root to the current leaf; empty between descents.
    path: Vec<NodeId>,
    /// The moves along `path`.
    line: Vec<Action>,
    /// `None` unless a search has begun.
    cursor: Option<Cursor>,
    /// What the leaf that was yielded is waiting for.
    pending: Option<Request>,
    lookahead: Lookahead,
    solver: TreeSolver,
    /// Whether the root has a long mate, kept from the last search, that the solver has yet to try to shorten.
    must_shorten: bool,
    moves: MoveList,
    logits: Vec<f32>,
    simulations: u32,
    evaluations: u32,
}

impl Search {
    /// A search with an empty tree. The settings should pass [`SearchConfig::validate`].
    pub fn new(config: SearchConfig) -> Search {
        let mut tree = Tree::default();
        tree.clear();
        Search {
            running: config.clone(),
            config,
            expansion: Expansion::Lazy,
            tree,
            halving: Halving::default(),
            history: History::default(),
            ply: 0,
            rng: Xoshiro256PlusPlus::seed_from_u64(0),
            path: Vec::new(),
            line: Vec::new(),
            cursor: None,
            pending: None,
            lookahead: Lookahead::default(),
            solver: TreeSolver::default(),
            must_shorten: false,
            moves: MoveList::new(),
            logits: Vec::new(),
            simulations: 0,
            evaluations: 0,
        }
    }

    /// Forgets the tree, as before a new game or with new weights.
    pub fn clear(&mut self) {
        self.tree.clear();
        self.history.clear();
        self.cursor = None;
        self.pending = None;
        self.must_shorten = false;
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
        if self.running.leaves > 1
            && self.running.kind == SearchKind::Puct
            && self.expansion == Expansion::Eager
            && let Some(batch) = evaluator.leaf_batch()
        {
            self.run_in_batches(batch, &mut go_on);
            return self.result();
        }
        let simulations_per_poll = match self.expansion {
            Expansion::Lazy => SIMULATIONS_PER_POLL,
            Expansion::Eager => 1,
        };
        let mut next_poll = 1;
        while let Some(leaf) = self.next_leaf_while(&mut go_on) {
            let value = leaf.evaluate(evaluator);
            self.resume(value);
            if self.simulations >= next_poll {
                next_poll = self.simulations + simulations_per_poll;
                self.poll(&mut go_on);
            }
        }
        self.result()
    }

    /// Asks whether to go on, and cuts the budget to what has been spent if not.
    fn poll(&mut self, go_on: &mut impl FnMut(&Search) -> bool) -> bool {
        let goes_on = go_on(self);
        if !goes_on {
            self.running.simulations = self.running.simulations.min(self.simulations.max(1));
        }
        goes_on
    }

    /// Starts on an episode's position, drawing one number from `rng` for all the noise.
    pub fn begin(&mut self, episode: &Episode, expansion: Expansion, rng: &mut impl Rng) {
        self.rng = Xoshiro256PlusPlus::seed_from_u64(rng.next_u64());
        if episode.ending().is_some() {
            return self.clear();
        }
        let plies = self.plies_since_last(episode);
        match plies.and_then(|plies| self.node_to_keep(episode, plies)) {
            Some(id) => self.tree.keep_below(id),
            None => self.tree.clear(),
        }
        if plies.is_none() {
            self.history.clear();
        }
        self.ply = episode.position().ply();
        self.running.clone_from(&self.config);
        self.expansion = expansion;
        self.path.clear();
        self.line.clear();
        self.pending = None;
        self.simulations = 0;
        self.evaluations = 0;

        let cursor = self.cursor.get_or_insert_with(|| Cursor::new(episode.timeline()));
        cursor.restart(episode.timeline());
        let timeline = cursor.after(&[]);
        self.solver.begin(timeline, &self.running);
        if self.tree[ROOT].is_expanded() {
            self.prepare_root();
        } else if let Some(action) = self.lookahead.winning_move(timeline) {
            self.tree.graft_win(ROOT, &[action], Proof::Loss(0));
        }
        let has_long_mate = matches!(self.tree[ROOT].proof, Some(Proof::Win(4..)));
        self.must_shorten = has_long_mate && self.running.mate_nodes > 0;
    }

    /// The plies played since the last search, if what that learned is to be kept.
    fn plies_since_last(&mut self, episode: &Episode) -> Option<u32> {
        let cursor = self.cursor.as_mut().filter(|_| self.config.reuse_tree)?;
        reuse::plies_since(cursor.after(&[]), episode)
    }

    fn node_to_keep(&mut self, episode: &Episode, plies: u32) -> Option<NodeId> {
        let both_are_puct = self.config.kind == SearchKind::Puct && self.running.kind == SearchKind::Puct;
        let is_at_root = self.pending.is_none() && self.path.is_empty() && self.tree[ROOT].in_flight == 0;
        if !(both_are_puct && is_at_root) {
            return None;
        }
        reuse::find_node(&self.tree, self.cursor.as_mut()?.after(&[]), episode, plies)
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
        if self.cursor.is_none() {
            return true;
        }
        if !self.path.is_empty() {
            return false;
        }
        let is_full = self.tree.bytes() >> 20 >= self.running.tree_mb as usize;
        let begun = self.simulations + u32::from(self.tree[ROOT].in_flight);
        let is_spent = is_full || begun >= self.running.simulations;
        // Whatever the budget, it goes on until it has a move that is not known to lose.
        self.tree[ROOT].proof.is_some() || (is_spent && self.tree.open(ROOT).next().is_some())
    }

    /// The next position to evaluate, or `None` when the search is done. Until
    /// [`resume`](Search::resume) is called it is the same one.
    pub fn next_leaf(&mut self) -> Option<Leaf<'_>> {
        self.next_leaf_while(&mut |_| true)
    }

    /// As [`next_leaf`](Search::next_leaf). The rules alone may answer very many simulations in a row, as when every
    /// line repeats; `go_on` is then asked now and then, and ends the search if it says no.
    #[inline]
    pub fn next_leaf_while(&mut self, go_on: &mut impl FnMut(&Search) -> bool) -> Option<Leaf<'_>> {
        if std::mem::take(&mut self.must_shorten) {
            self.path.push(ROOT);
            self.solve(SHORTENING_LEVEL, go_on);
            self.path.clear();
        }
        let mut descents = 0u32;
        while self.pending.is_none() {
            if self.is_done() {
                return None;
            }
            let (id, stop) = self.descend()?;
            match stop {
                Stop::Ask(request) => self.pending = Some(request),
                Stop::Proven(proof) => self.finish_proven(id, proof),
                Stop::Repeats(value) => self.finish_repeated(id, value),
                Stop::Solve(level) => self.solve(level, go_on),
                Stop::Collides => {
                    self.path.clear();
                    self.line.clear();
                    return None;
                }
            }
            descents = descents.wrapping_add(1);
            if self.pending.is_none() && descents.is_multiple_of(DESCENTS_PER_POLL) {
                self.poll(go_on);
            }
        }

        let request = self.pending?;
        let count = if request == Request::Value { 0 } else { self.moves.len() };
        if self.logits.len() < count {
            self.logits.resize(count, 0.0);
        }
        Some(Leaf {
            timeline: self.cursor.as_mut()?.after(&self.line),
            depth: self.path.len() as u32 - 1,
            wants_value: request != Request::Policy,
            actions: &self.moves[..count],
            logits: &mut self.logits[..count],
        })
    }

    /// Goes down from the end of the path, and gives the node at which it has to stop.
    #[inline]
    fn descend(&mut self) -> Option<(NodeId, Stop)> {
        if self.path.is_empty() {
            self.path.push(ROOT);
        }
        loop {
            let id = *self.path.last()?;
            if let Some(stop) = self.stop_at(id) {
                return Some((id, stop));
            }
            let edge = self.select(id);
            self.line.push(edge.action);
            self.path.push(edge.child);
        }
    }

    /// Why a descent cannot go on through the node at the end of the path, if it cannot.
    #[inline]
    fn stop_at(&mut self, id: NodeId) -> Option<Stop> {
        let cursor = self.cursor.as_mut()?;
        let node = &self.tree[id];
        if let Some(proof) = node.proof {
            return Some(Stop::Proven(proof));
        }
        if node.is_waiting() {
            return Some(Stop::Collides);
        }
        if node.repeats && id != ROOT {
            return Some(Stop::Repeats(node.value));
        }

        let is_new = node.visits == 0;
        if is_new && id != ROOT {
            let timeline = cursor.after(&self.line);
            if let Some(proof) = self.lookahead.prove(timeline) {
                return Some(Stop::Proven(proof));
            }
            if self.running.early_repetition
                && let Some(value) = self.lookahead.repetition_value(timeline)
            {
                return Some(Stop::Repeats(value));
            }
        }
        let wants_value_alone = is_new && id != ROOT && self.expansion == Expansion::Lazy;
        if self.running.mate_nodes > 0
            && let Some(level) = self
                .solver
                .due(&self.tree, &self.path, !wants_value_alone, self.simulations)
        {
            return Some(Stop::Solve(level));
        }
        if wants_value_alone {
            return Some(Stop::Ask(Request::Value));
        }
        if node.is_expanded() {
            return None;
        }

        let timeline = cursor.after(&self.line);
        timeline.legal_actions(&mut self.moves);
        // A network that takes batches is promised every legal move.
        if self.running.mate_nodes > 0 && id != ROOT && self.expansion == Expansion::Lazy {
            Checks::sift_evasions(timeline, &mut self.moves);
        }
        if self.moves.is_empty() {
            return Some(Stop::Proven(no_moves_proof(timeline)));
        }
        Some(Stop::Ask(if is_new { Request::Both } else { Request::Policy }))
    }

    /// The edge to follow from an expanded node. A new one gets its child.
    #[inline]
    fn select(&mut self, id: NodeId) -> Edge {
        let is_halving = id == ROOT && self.running.kind == SearchKind::Gumbel;
        let index = match self.running.kind {
            SearchKind::Gumbel if is_halving => self.halving.select(&mut self.tree, &self.running),
            SearchKind::Gumbel => gumbel::select(&self.tree, id, &self.running),
            SearchKind::Puct => puct::select(&self.tree, id, &self.running),
        };
        if let Some(&edge) = self.tree.tried(id).get(index) {
            return edge;
        }
        let edge = self.tree.try_next(id);
        if !is_halving {
            self.tree.line_up_next(id);
        }
        edge
    }

    /// Looks for a mate at the end of the path.
    fn solve(&mut self, level: Level, go_on: &mut impl FnMut(&Search) -> bool) {
        // These are taken out so that `go_on` can be shown the search.
        let Some(mut cursor) = self.cursor.take() else {
            return;
        };
        let mut solver = std::mem::take(&mut self.solver);
        let config = self.running.clone();
        let is_root = self.path.len() == 1;
        let timeline = cursor.after(&self.line);
        let solution = solver.solve(timeline, is_root, level, &config, &mut |_| self.poll(go_on));
        self.solver = solver;
        self.cursor = Some(cursor);
        schedule::record(&mut self.tree, &self.path, level, config.mate_nodes, &solution);
    }

    fn finish_proven(&mut self, id: NodeId, proof: Proof) {
        self.tree.set_proof(id, proof);
        // Finding that a move hangs the royal costs no evaluation and teaches nothing, so it is free.
        if !self.tree[id].refutes() {
            self.simulations += 1;
        }
        self.back_up();
    }

    fn finish_repeated(&mut self, id: NodeId, value: Value) {
        self.tree.fix_value(id, value);
        self.tree.count_visit(id);
        self.simulations += 1;
        self.back_up();
    }

    /// Takes the value of the leaf last yielded, its logits having been written. The value is
    /// ignored if it was not wanted.
    pub fn resume(&mut self, value: Value) {
        let Some(request) = self.pending.take() else {
            return;
        };
        let id = *self.path.last().expect("a leaf ends the path");
        if request != Request::Value {
            let coldness = 1.0 / self.running.policy_temperature as f32;
            let logits = &mut self.logits[..self.moves.len()];
            let ply = self.ply.wrapping_add(self.line.len() as u32);
            let weight = self.running.history as f32 / coldness;
            self.history.adjust(&self.moves, ply, weight, logits);
            self.tree.expand(id, &self.moves, logits, coldness);
            if id == ROOT {
                self.prepare_root();
            }
        }
        if request != Request::Policy {
            self.tree.set_estimate(id, value.in_range());
            self.evaluations += 1;
            if id != ROOT {
                self.look_for_claim(id);
                self.simulations += 1;
            }
            self.back_up();
        }
    }

    /// Lets the mover at a new leaf end the game by a repetition, if that is better. Among hundreds of
    /// moves the search would never come upon that one. Gumbel's noise makes so many repeats too rare
    /// for self-play to pay for the look.
    fn look_for_claim(&mut self, id: NodeId) {
        if self.running.early_repetition
            && self.running.kind == SearchKind::Puct
            && let Some(cursor) = &mut self.cursor
            && let Some(claim) = self.lookahead.claim_value(cursor.after(&self.line))
            && claim.score > self.tree[id].value.score
        {
            self.tree.fix_value(id, claim);
        }
    }

    /// Returns from the leaf to the root, and updates the nodes on the way.
    fn back_up(&mut self) {
        let mut child = self.path.pop().expect("a leaf ends the path");
        let mut score = self.tree[child].value.score;
        while let Some((id, action)) = self.path.pop().zip(self.line.pop()) {
            if self.running.history > 0.0 {
                let ply = self.ply.wrapping_add(self.line.len() as u32);
                self.history
                    .record(action, ply, &self.tree[id], &self.tree[child], &self.running);
            }
            score = -score;
            self.tree.add_surprise(id, score);
            self.tree.back_up(id, self.running.greed as f32);
            child = id;
        }
    }

    /// The simulations run since the search began.
    pub fn simulations(&self) -> u32 {
        self.simulations
    }

    /// The outcome so far. `None` before any move has been tried, as when the episode has ended.
    pub fn result(&mut self) -> Option<SearchResult> {
        // This comes first, since `halving` may still be that of the search before.
        let best = *report::best_edge(&self.tree, ROOT)?;
        let (chosen, policy) = match self.choose() {
            Some(index) => (self.tree.tried(ROOT)[index], self.policy()),
            None => (best, vec![(best.action, 1.0)]),
        };
        Some(SearchResult {
            action: chosen.action,
            value: self.tree[chosen.child].value.flipped(),
            proof: self.tree[ROOT].proof,
            policy,
            simulations: self.simulations,
            evaluations: self.evaluations,
        })
    }

    /// The root edge to play; `None` if proofs decide it.
    fn choose(&mut self) -> Option<usize> {
        if self.tree[ROOT].proof.is_some() {
            return None;
        }
        match self.running.kind {
            SearchKind::Gumbel => self.halving.choose(&self.tree, &self.running),
            SearchKind::Puct => puct::choose(&self.tree, &self.running, &mut self.rng),
        }
    }

    fn policy(&self) -> Vec<(Action, f32)> {
        let shares = match self.running.kind {
            SearchKind::Puct if !self.running.policy_from_values => puct::policy(&self.tree),
            _ => gumbel::policy(&self.tree, &self.running),
        };
        self.tree
            .tried(ROOT)
            .iter()
            .map(|edge| edge.action)
            .zip(shares)
            .collect()
    }

    /// Whether PUCT's most visited move would stay so, wherever `remaining` more simulations went.
    pub(crate) fn is_settled(&self, remaining: u32) -> bool {
        self.running.kind == SearchKind::Puct && puct::lead_in_visits(&self.tree) > remaining
    }

    /// A result's policy with the untried moves filled in, so that it sums to 1.
    pub fn whole_policy(&self, result: &SearchResult) -> Vec<(Action, f32)> {
        report::whole_policy(&self.tree, &result.policy)
    }

    /// The best `count` root moves, best first.
    pub fn lines(&self, count: usize) -> Vec<Line> {
        report::lines(&self.tree, count)
    }
}

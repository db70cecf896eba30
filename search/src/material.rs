//! The baseline: alpha-beta on piece values, then a search of captures and burns alone.

use crate::proof::Proof;
use funjin_env::inspect::AttackMap;
use funjin_env::{Action, Cell, Ending, Episode, MoveList, Position, Timeline};
use rand::Rng;
use rand::seq::SliceRandom;

const WON: i32 = 1 << 28;
/// Scores beyond this are wins, less the plies that they take.
const PROVEN: i32 = WON - 1000;
/// In Tenjiku and Tai the captures alone can make millions of lines. After this many nodes, or
/// plies, one capture search only finishes the exchange on the last square and takes royals.
const CAPTURE_NODES: u64 = 400;
const CAPTURE_PLIES: u32 = 10;
/// Where there are more captures than this, those that give up a dearer piece are not tried.
const FEW_CAPTURES: usize = 6;
const NODES_PER_POLL: u64 = 256;

/// What [`Material`] found.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MaterialResult {
    /// The best move.
    pub action: Action,
    /// The mover's lead in [worth](funjin_env::PieceKind::worth) at the end of the best line.
    pub score: i32,
    /// A win or loss that it saw to the end.
    pub proof: Option<Proof>,
    /// The deepest search that finished.
    pub depth: u32,
    /// The positions visited.
    pub nodes: u64,
}

/// An alpha-beta player that counts material and knows nothing else.
///
/// ```
/// use funjin_env::{Episode, Game};
/// use rand::SeedableRng;
///
/// let episode = Episode::parse(&Game::load("chu")?, "kp10/12/12/12/12/5q6/12/12/12/12/12/5R5K b")?;
/// let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(0);
/// let found = funjin_search::Material::default().search(&episode, 2, &mut rng).unwrap();
/// assert_eq!(episode.position().move_text(found.action), "7l7f");
/// # Ok::<(), funjin_env::Error>(())
/// ```
#[derive(Default)]
pub struct Material {
    moves: MoveList,
    /// The moves of every position on the path.
    stack: Vec<Candidate>,
    /// At each ply, the move that last refuted a line. Most lines fall to the same reply.
    killers: Vec<Option<Action>>,
    defenders: AttackMap,
    nodes: u64,
    next_poll: u64,
    is_stopped: bool,
}

/// A move, with the material that it wins at once.
#[derive(Clone, Copy)]
struct Candidate {
    action: Action,
    gain: i32,
}

/// Where the capture search stands.
#[derive(Clone, Copy)]
struct Exchange {
    plies: u32,
    node_limit: u64,
    /// The cell on which the last mover landed, from the seat of the side now to move.
    square: Option<usize>,
}

impl Material {
    /// The deepest search that can be asked for.
    pub const MAX_DEPTH: u32 = 64;

    /// Searches `depth` plies, with ties broken by `rng`. `None` if the episode has ended.
    pub fn search(&mut self, episode: &Episode, depth: u32, rng: &mut impl Rng) -> Option<MaterialResult> {
        self.search_while(episode, depth, rng, |_| true)
    }

    /// As [`search`](Material::search), deepening only while `go_on`, which is shown the result so
    /// far, says yes. The first ply is always finished.
    pub fn search_while(
        &mut self,
        episode: &Episode,
        depth: u32,
        rng: &mut impl Rng,
        mut go_on: impl FnMut(&MaterialResult) -> bool,
    ) -> Option<MaterialResult> {
        let after_first_ply = |so_far: &MaterialResult| so_far.depth == 0 || go_on(so_far);
        self.search_among(episode, episode.legal_actions(), depth, rng, after_first_ply)
    }

    /// As [`search_while`](Material::search_while), but the first move must be one of `candidates`.
    /// `None` if none of them is legal. The first ply can be stopped too, once it has a move that does not lose.
    pub(crate) fn search_among(
        &mut self,
        episode: &Episode,
        candidates: &[Action],
        depth: u32,
        rng: &mut impl Rng,
        mut go_on: impl FnMut(&MaterialResult) -> bool,
    ) -> Option<MaterialResult> {
        let mut timeline = episode.timeline().clone();
        let mut actions = candidates.to_vec();
        actions.retain(|action| episode.legal_actions().contains(action));
        actions.shuffle(rng);
        let mut result = MaterialResult {
            action: *actions.first()?,
            score: 0,
            proof: None,
            depth: 0,
            nodes: 0,
        };
        self.nodes = 0;
        self.next_poll = 0;
        self.is_stopped = false;
        self.killers.clear();
        self.killers.resize(Self::MAX_DEPTH as usize, None);

        for depth in 1..=depth.clamp(1, Self::MAX_DEPTH) {
            let mut poll = |nodes| go_on(&MaterialResult { nodes, ..result });
            let (best, score) = match depth {
                1 => self.first_ply(&mut timeline, &actions, &mut poll),
                _ => self.best_at(depth, &mut timeline, &actions, &mut poll),
            };
            if self.is_stopped && depth > 1 {
                break;
            }
            actions[..=best].rotate_right(1);
            result.action = actions[0];
            result.score = score;
            result.proof = proof_of(score);
            result.depth = depth;
            if self.is_stopped || result.proof.is_some() {
                break;
            }
        }
        result.nodes = self.nodes;
        Some(result)
    }

    /// The index and score of the best move among those that there was time to try.
    fn first_ply(
        &mut self,
        timeline: &mut Timeline,
        actions: &[Action],
        poll: &mut impl FnMut(u64) -> bool,
    ) -> (usize, i32) {
        let winner = timeline.winning_move(&mut self.moves);
        let can_win = winner.is_some_and(|winner| actions.contains(&winner));
        let mut best = 0;
        let mut alpha = -WON - 1;
        for (index, &action) in actions.iter().enumerate() {
            if alpha > -PROVEN && !can_win && !poll(self.nodes) {
                self.is_stopped = true;
                break;
            }
            let score = self.score_move(action, 1, timeline, alpha, &mut |_| true);
            if score > alpha {
                best = index;
                alpha = score;
            }
        }
        (best, alpha)
    }

    /// The index and score of the best move. They mean nothing if the search was stopped.
    fn best_at(
        &mut self,
        depth: u32,
        timeline: &mut Timeline,
        actions: &[Action],
        poll: &mut impl FnMut(u64) -> bool,
    ) -> (usize, i32) {
        let mut best = 0;
        let mut alpha = -WON - 1;
        for (index, &action) in actions.iter().enumerate() {
            let score = self.score_move(action, depth, timeline, alpha, poll);
            if score > alpha {
                best = index;
                alpha = score;
            }
        }
        (best, alpha)
    }

    fn score_move(
        &mut self,
        action: Action,
        depth: u32,
        timeline: &mut Timeline,
        alpha: i32,
        poll: &mut impl FnMut(u64) -> bool,
    ) -> i32 {
        timeline.push(action);
        let score = -self.alpha_beta(timeline, depth - 1, 1, -WON - 1, -alpha, poll);
        timeline.pop();
        score
    }

    fn alpha_beta(
        &mut self,
        timeline: &mut Timeline,
        depth: u32,
        ply: i32,
        mut alpha: i32,
        beta: i32,
        poll: &mut impl FnMut(u64) -> bool,
    ) -> i32 {
        if self.nodes >= self.next_poll && !self.is_stopped {
            self.next_poll = self.nodes + NODES_PER_POLL;
            self.is_stopped = !poll(self.nodes);
        }
        if self.is_stopped {
            return 0;
        }
        if depth == 0 {
            let exchange = Exchange {
                plies: 0,
                node_limit: self.nodes + CAPTURE_NODES,
                square: None,
            };
            return self.captures(timeline, exchange, ply, alpha, beta);
        }
        if let Some(score) = self.settled(timeline, ply) {
            return score;
        }
        timeline.legal_actions(&mut self.moves);
        if self.moves.is_empty() {
            return score_of(timeline.no_moves_ending(), timeline.position(), ply);
        }
        let first = self.stack_moves(timeline.position(), |_| true);
        let killer = self.killers[ply as usize];
        let is_killer = |candidate: &Candidate| Some(candidate.action) == killer;
        if let Some(index) = self.stack[first..].iter().position(is_killer) {
            self.stack[first..=first + index].rotate_right(1);
        }
        for index in first..self.stack.len() {
            let action = self.stack[index].action;
            timeline.push(action);
            let score = -self.alpha_beta(timeline, depth - 1, ply + 1, -beta, -alpha, poll);
            timeline.pop();
            alpha = alpha.max(score);
            if alpha >= beta {
                self.killers[ply as usize] = Some(action);
                break;
            }
        }
        self.stack.truncate(first);
        alpha
    }

    fn captures(&mut self, timeline: &mut Timeline, exchange: Exchange, ply: i32, alpha: i32, beta: i32) -> i32 {
        if let Some(score) = self.settled(timeline, ply) {
            return score;
        }
        let position = timeline.position();
        let side = position.side_to_move();
        let standing = position.material(side) as i32 - position.material(side.opponent()) as i32;
        let mut alpha = alpha.max(standing);
        if alpha >= beta {
            return alpha;
        }
        timeline.legal_actions(&mut self.moves);
        let first = self.stack_moves(timeline.position(), |action| timeline.position().removes_enemy(action));
        if self.stack.len() - first > FEW_CAPTURES {
            self.drop_losing_captures(timeline.position(), first, alpha - standing);
        }
        for index in first..self.stack.len() {
            let Candidate { action, gain } = self.stack[index];
            let game = timeline.position().game();
            let to = game.route(action).map(|route| route.to());
            let is_out_of_nodes = exchange.plies > 0 && self.nodes >= exchange.node_limit;
            let is_narrowed = exchange.plies >= CAPTURE_PLIES || is_out_of_nodes;
            // The opponent can always stand pat, so a move is worth its gain at the most.
            if standing + gain <= alpha || (is_narrowed && to != exchange.square) {
                continue;
            }
            let next = Exchange {
                plies: exchange.plies + 1,
                square: to.map(|to| game.squares() - 1 - to),
                ..exchange
            };
            timeline.push(action);
            let score = -self.captures(timeline, next, ply + 1, -beta, -alpha);
            timeline.pop();
            alpha = alpha.max(score);
            if alpha >= beta {
                break;
            }
        }
        self.stack.truncate(first);
        alpha
    }

    /// Drops the stacked captures that gain no more than `needed`, or less than a recapture would cost.
    fn drop_losing_captures(&mut self, position: &Position, first: usize, needed: i32) {
        self.defenders.map_pieces(position, position.side_to_move().opponent());
        let mut kept = first;
        for index in first..self.stack.len() {
            let candidate = self.stack[index];
            if candidate.gain > needed && !self.loses_to_recapture(position, candidate) {
                self.stack[kept] = candidate;
                kept += 1;
            }
        }
        self.stack.truncate(kept);
    }

    fn loses_to_recapture(&self, position: &Position, capture: Candidate) -> bool {
        let game = position.game();
        let Some(route) = game.route(capture.action) else {
            return false;
        };
        let effects = position.effects(capture.action);
        // A burn or a sweep may remove the defenders too, so only a plain capture is judged.
        let is_plain = effects.removed().map(|(cell, _)| cell).eq([route.to()]);
        let is_defended = self.defenders.squares()[game.squares() - 1 - route.to()].any();
        is_plain && is_defended && capture.gain < worth(position, effects.arrives())
    }

    /// Counts a node, and scores it if the game is over or can be won at once.
    fn settled(&mut self, timeline: &mut Timeline, ply: i32) -> Option<i32> {
        self.nodes += 1;
        if let Some(ending) = timeline.ending(&mut self.moves) {
            return Some(score_of(ending, timeline.position(), ply));
        }
        timeline.winning_move(&mut self.moves).map(|_| WON - ply - 1)
    }

    /// Stacks the wanted moves, greatest gain by the least piece first, and returns where they start.
    fn stack_moves(&mut self, position: &Position, wanted: impl Fn(Action) -> bool) -> usize {
        let first = self.stack.len();
        for &action in self.moves.iter().filter(|&&action| wanted(action)) {
            let effects = position.effects(action);
            let taken: i32 = effects.victims().map(|(_, victim)| worth(position, victim)).sum();
            let given: i32 = effects.friends().map(|(_, friend)| worth(position, friend)).sum();
            let gain = taken - given + worth(position, effects.arrives()) - worth(position, effects.mover());
            self.stack.push(Candidate { action, gain });
        }
        self.stack[first..].sort_unstable_by_key(|&Candidate { action, gain }| {
            let risked = match position.game().route(action) {
                Some(route) if gain > 0 => worth(position, position.cells()[route.from()]),
                _ => 0,
            };
            (-gain, risked, action)
        });
        first
    }
}

/// The worth of what stands on a cell; 0 if it is empty.
fn worth(position: &Position, cell: Cell) -> i32 {
    let kind = position.game().kinds().get(cell.kind());
    kind.map_or(0, |kind| kind.worth() as i32)
}

fn score_of(ending: Ending, position: &Position, ply: i32) -> i32 {
    ending.reward(position.side_to_move()) as i32 * (WON - ply)
}

fn proof_of(score: i32) -> Option<Proof> {
    let plies = (WON - score.abs()) as u16;
    if score > PROVEN {
        Some(Proof::Win(plies))
    } else if score < -PROVEN {
        Some(Proof::Loss(plies))
    } else {
        None
    }
}

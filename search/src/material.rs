//! The baseline: alpha-beta on piece values, then a search of captures and burns alone.

use crate::Proof;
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
#[derive(Default)]
pub struct Material {
    moves: MoveList,
    /// The moves of every position on the path, each with its gain.
    stack: Vec<(i32, Action)>,
    /// At each ply, the move that last refuted a line. Most lines fall to the same reply.
    killers: Vec<Option<Action>>,
    defenders: AttackMap,
    nodes: u64,
    next_poll: u64,
    stopped: bool,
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
        go_on: impl FnMut(&MaterialResult) -> bool,
    ) -> Option<MaterialResult> {
        self.search_among(episode, episode.legal_actions(), depth, rng, go_on)
    }

    /// As [`search_while`](Material::search_while), but the first move must be one of `candidates`.
    /// `None` if none of them is legal.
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
        (self.nodes, self.next_poll, self.stopped) = (0, 0, false);
        self.killers.clear();
        self.killers.resize(Self::MAX_DEPTH as usize, None);
        for depth in 1..=depth.clamp(1, Self::MAX_DEPTH) {
            let mut poll = |nodes| {
                depth == 1
                    || go_on(&MaterialResult {
                        nodes,
                        ..result.clone()
                    })
            };
            let (mut best, mut alpha) = (0, -WON - 1);
            for (index, &action) in actions.iter().enumerate() {
                timeline.push(action);
                let score = -self.alpha_beta(&mut timeline, depth - 1, 1, -WON - 1, -alpha, &mut poll);
                timeline.pop();
                if score > alpha && !self.stopped {
                    (best, alpha) = (index, score);
                }
            }
            if self.stopped {
                break;
            }
            actions[..=best].rotate_right(1);
            let plies = (WON - alpha.abs()) as u16;
            let proof = (alpha.abs() > PROVEN).then_some(if alpha > 0 {
                Proof::Win(plies)
            } else {
                Proof::Loss(plies)
            });
            result = MaterialResult {
                action: actions[0],
                score: alpha,
                proof,
                depth,
                nodes: self.nodes,
            };
            if proof.is_some() {
                break;
            }
        }
        Some(MaterialResult {
            nodes: self.nodes,
            ..result
        })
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
        if self.nodes >= self.next_poll && !self.stopped {
            self.next_poll = self.nodes + NODES_PER_POLL;
            self.stopped = !poll(self.nodes);
        }
        if self.stopped {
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
        if let Some(index) = self.stack[first..]
            .iter()
            .position(|&(_, action)| Some(action) == killer)
        {
            self.stack[first..=first + index].rotate_right(1);
        }
        for index in first..self.stack.len() {
            timeline.push(self.stack[index].1);
            alpha = alpha.max(-self.alpha_beta(timeline, depth - 1, ply + 1, -beta, -alpha, poll));
            timeline.pop();
            if alpha >= beta {
                self.killers[ply as usize] = Some(self.stack[index].1);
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
            let (gain, action) = self.stack[index];
            let game = timeline.position().game();
            let to = game.route(action).map(|route| route.to());
            let narrowed = exchange.plies >= CAPTURE_PLIES || exchange.plies > 0 && self.nodes >= exchange.node_limit;
            // The opponent can always stand pat, so a move is worth its gain at the most.
            if standing + gain <= alpha || narrowed && to != exchange.square {
                continue;
            }
            let next = Exchange {
                plies: exchange.plies + 1,
                square: to.map(|to| game.squares() - 1 - to),
                ..exchange
            };
            timeline.push(action);
            alpha = alpha.max(-self.captures(timeline, next, ply + 1, -beta, -alpha));
            timeline.pop();
            if alpha >= beta {
                break;
            }
        }
        self.stack.truncate(first);
        alpha
    }

    /// Drops the stacked captures that gain no more than `needed`, or less than a recapture would cost.
    fn drop_losing_captures(&mut self, position: &Position, first: usize, needed: i32) {
        let game = position.game();
        self.defenders.map_pieces(position, position.side_to_move().opponent());
        let mut index = 0;
        self.stack.retain(|&(gain, action)| {
            index += 1;
            let Some(route) = game.route(action).filter(|_| index > first) else {
                return true;
            };
            let effects = position.effects(action);
            let arrives = game
                .kinds()
                .get(effects.arrives().kind())
                .map_or(0, |kind| kind.worth() as i32);
            // A burn may remove the defenders too, so only a plain capture is judged.
            let is_plain = effects.victims().map(|(cell, _)| cell).eq([route.to()]);
            let defended = is_plain && self.defenders.squares()[game.squares() - 1 - route.to()].any();
            gain > needed && !(defended && gain < arrives)
        });
    }

    /// Counts a node, and scores it if the game is over or can be won at once.
    fn settled(&mut self, timeline: &mut Timeline, ply: i32) -> Option<i32> {
        self.nodes += 1;
        let ending = timeline
            .ending(&mut self.moves)
            .map(|ending| score_of(ending, timeline.position(), ply));
        ending.or_else(|| timeline.winning_move(&mut self.moves).map(|_| WON - ply - 1))
    }

    /// Stacks the wanted moves, greatest gain by the least piece first, and returns where they start.
    fn stack_moves(&mut self, position: &Position, wanted: impl Fn(Action) -> bool) -> usize {
        let (first, game) = (self.stack.len(), position.game());
        let worth = |cell: Cell| game.kinds().get(cell.kind()).map_or(0, |kind| kind.worth() as i32);
        for &action in self.moves.iter().filter(|&&action| wanted(action)) {
            let effects = position.effects(action);
            let taken: i32 = effects.victims().map(|(_, victim)| worth(victim)).sum();
            self.stack
                .push((taken + worth(effects.arrives()) - worth(effects.mover()), action));
        }
        let risked = |action| {
            game.route(action)
                .map_or(0, |route| worth(position.cells()[route.from()]))
        };
        self.stack[first..]
            .sort_unstable_by_key(|&(gain, action)| (-gain, if gain > 0 { risked(action) } else { 0 }, action));
        first
    }
}

fn score_of(ending: Ending, position: &Position, ply: i32) -> i32 {
    ending.reward(position.side_to_move()) as i32 * (WON - ply)
}

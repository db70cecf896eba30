//! What a player makes of a position: its best moves, with their prospects and lines.

use crate::error::{Error, Result};
use crate::notation::spell_line;
use crate::player::{Kind, Player};
use funjin_env::{Action, Episode, Position};
use funjin_models::{Agent, AgentEvaluator};
use funjin_search::{Line, Material, Proof, Search, SearchConfig, SearchKind, Value};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

const REPORT_EVERY: Duration = Duration::from_millis(500);
/// The root noise that sends the extra threads down other lines than the first.
const HELPER_NOISE: f64 = 0.25;
const MOST_POINTS: f32 = 3000.0;

/// A move, with the play expected to follow it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Variation {
    /// The move, then the best replies. It is never empty.
    pub moves: Vec<Action>,
    /// A network's view of the mover's prospects after the move.
    pub value: Option<Value>,
    /// The mover's lead: for `material` in piece worth, and for a network the Elo difference that
    /// would give the same expected score.
    pub lead: i32,
    /// The move's result, if it is proven.
    pub proof: Option<Proof>,
    /// A network's simulations through the move.
    pub visits: u32,
}

impl Variation {
    fn of_line(line: Line) -> Variation {
        let lead = 400.0 * ((1.0 + line.value.score) / (1.0 - line.value.score)).log10();
        let lead = lead.clamp(-MOST_POINTS, MOST_POINTS).round() as i32;
        Variation {
            moves: line.actions,
            value: Some(line.value),
            lead,
            proof: line.proof,
            visits: line.visits,
        }
    }

    /// The canonical text of the moves, when played from `episode`.
    pub fn move_texts(&self, episode: &Episode) -> Vec<String> {
        spell_line(episode, &self.moves, Position::move_text)
    }

    /// The plies to a proven win, or negated to a proven loss.
    pub fn plies_to_mate(&self) -> Option<i32> {
        match self.proof? {
            Proof::Win(plies) => Some(plies.into()),
            Proof::Loss(plies) => Some(-i32::from(plies)),
            Proof::Draw => None,
        }
    }
}

/// The state of a search.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The move that the player would choose, then the next best. It is never empty.
    pub lines: Vec<Variation>,
    /// The depth searched; for a network, the length of the first line.
    pub depth: u32,
    /// The positions visited; for a network, its simulations.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
}

/// Where a search ends: at the first of these. With none it goes on until it is stopped.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Budget {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
}

/// Asked often whether to go on, and now and then shown the analysis so far.
pub(crate) type Listener<'a> = dyn FnMut(Option<&Analysis>) -> bool + 'a;

struct Worker {
    search: Search,
    evaluator: AgentEvaluator,
    rng: Xoshiro256PlusPlus,
}

/// A built-in player or a network, asked for its reasons as well as its move.
pub struct Analyst {
    pub(crate) player: Player,
    pub(crate) lines: usize,
    pub(crate) threads: usize,
    pub(crate) tree_mb: u32,
    workers: Vec<Worker>,
    rng: Xoshiro256PlusPlus,
}

impl Analyst {
    /// An analyst that gives up to `lines` variations. An outside engine cannot be one.
    pub fn new(player: &Player, lines: usize, seed: u64) -> Result<Analyst> {
        if let Kind::Engine(_) = player.kind {
            let cause = "an outside engine can only play; use `material`, a checkpoint or a run folder".into();
            return Err(Error::Player {
                spec: player.name().to_owned(),
                cause,
            });
        }
        let tree_mb = player
            .network()
            .map_or(SearchConfig::default().tree_mb, |(_, config)| config.tree_mb);
        let rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        Ok(Analyst {
            player: player.clone(),
            lines: lines.max(1),
            threads: 1,
            tree_mb,
            workers: Vec::new(),
            rng,
        })
    }

    /// Searches within the player's own limits. `None` if the episode has ended.
    pub fn analyze(&mut self, episode: &Episode) -> Option<Analysis> {
        self.analyze_while(episode, || true)
    }

    /// As [`analyze`](Analyst::analyze), but it settles for what it has once `go_on` says no.
    pub fn analyze_while(&mut self, episode: &Episode, mut go_on: impl FnMut() -> bool) -> Option<Analysis> {
        self.think(episode, self.own_budget(), &mut |_| go_on())
    }

    pub(crate) fn own_budget(&self) -> Budget {
        let limits = self.player.limits;
        let nodes = self.player.network().map(|(_, config)| config.simulations.into());
        Budget {
            depth: limits.depth,
            nodes,
            time: limits.allowance(limits.clock),
        }
    }

    /// Forgets the trees, as before a new game.
    pub(crate) fn clear(&mut self) {
        self.workers.clear();
    }

    pub(crate) fn think(&mut self, episode: &Episode, budget: Budget, listener: &mut Listener) -> Option<Analysis> {
        let started = Instant::now();
        let mut listener =
            |news: Option<&Analysis>| listener(news) && budget.time.is_none_or(|time| started.elapsed() < time);
        match self.player.kind.clone() {
            Kind::Material => self.deepen(episode, budget, started, &mut listener),
            Kind::Network(agent, config) => {
                self.prepare_workers(&agent, config, budget);
                self.grow_trees(episode, started, &mut listener)
            }
            Kind::Random | Kind::Engine(_) => {
                let moves = vec![*episode.legal_actions().choose(&mut self.rng)?];
                let lines = vec![Variation {
                    moves,
                    value: None,
                    lead: 0,
                    proof: None,
                    visits: 0,
                }];
                Some(Analysis {
                    lines,
                    depth: 1,
                    nodes: 1,
                    elapsed: started.elapsed(),
                })
            }
        }
    }

    /// Alpha-beta, one depth at a time. Each further line is the best of the moves that are left.
    fn deepen(
        &mut self,
        episode: &Episode,
        budget: Budget,
        started: Instant,
        listener: &mut Listener,
    ) -> Option<Analysis> {
        let (mut material, mut nodes, mut finished) = (Material::default(), 0, None);
        for depth in 1..=budget.depth.unwrap_or(u32::MAX).clamp(1, Material::MAX_DEPTH) {
            let mut search = |episode: &Episode, among: &[Action], depth: u32| {
                let go_on = |spent: u64| budget.nodes.is_none_or(|most| nodes + spent < most);
                let found = material.search_among(episode, among, depth, &mut self.rng, |so_far| {
                    go_on(so_far.nodes) && listener(None)
                })?;
                nodes += found.nodes;
                (found.depth == depth || found.proof.is_some()).then_some(found)
            };
            let (mut left, mut lines) = (episode.legal_actions().to_vec(), Vec::new());
            while lines.len() < self.lines && !left.is_empty() {
                let Some(found) = search(episode, &left, depth) else {
                    return finished;
                };
                left.retain(|&action| action != found.action);
                let (mut moves, mut ahead) = (vec![found.action], episode.clone());
                while ahead.play(moves[moves.len() - 1]).is_ok() && (moves.len() as u32) < depth {
                    let Some(reply) = search(&ahead, ahead.legal_actions(), depth - moves.len() as u32) else {
                        break;
                    };
                    moves.push(reply.action);
                }
                let lead = if found.proof.is_some() {
                    found.score.signum() * MOST_POINTS as i32
                } else {
                    found.score
                };
                lines.push(Variation {
                    moves,
                    value: None,
                    lead,
                    proof: found.proof,
                    visits: 0,
                });
            }
            let is_proven = lines.first()?.proof.is_some();
            let analysis = finished.insert(Analysis {
                lines,
                depth,
                nodes,
                elapsed: started.elapsed(),
            });
            if is_proven || budget.depth == Some(depth) || !listener(Some(analysis)) {
                break;
            }
        }
        finished
    }

    /// Shares the simulations and the memory between the threads.
    fn prepare_workers(&mut self, agent: &Agent, mut config: SearchConfig, budget: Budget) {
        let most = u64::from(SearchConfig::MAX_SIMULATIONS);
        // A tree has no depth to limit, so a depth alone leaves the player's own simulations in force.
        let nodes = budget.nodes.or(budget
            .depth
            .filter(|_| budget.time.is_none())
            .map(|_| config.simulations.into()));
        let threads = if config.kind == SearchKind::Gumbel && nodes.is_some() {
            1
        } else {
            self.threads
        };
        if nodes.is_none() {
            config.kind = SearchKind::Puct;
        }
        config.simulations = nodes.map_or(most, |nodes| nodes.div_ceil(threads as u64).clamp(1, most)) as u32;
        config.tree_mb = (self.tree_mb / threads as u32).max(1);
        self.workers.resize_with(threads, || Worker {
            search: Search::new(config.clone()),
            evaluator: agent.evaluator(),
            rng: Xoshiro256PlusPlus::seed_from_u64(self.rng.next_u64()),
        });
        for worker in &mut self.workers {
            worker.search.config = config.clone();
            config.noise = config.noise.max(HELPER_NOISE);
        }
    }

    /// Root-parallel search: each thread grows a tree of its own, and their visits are summed.
    fn grow_trees(&mut self, episode: &Episode, started: Instant, listener: &mut Listener) -> Option<Analysis> {
        let (count, done) = (self.lines, &AtomicBool::new(false));
        let summary = |lines: Vec<Line>, nodes: u64| {
            let lines: Vec<Variation> = lines.into_iter().take(count).map(Variation::of_line).collect();
            Some(Analysis {
                depth: lines.first()?.moves.len() as u32,
                lines,
                nodes,
                elapsed: started.elapsed(),
            })
        };
        let (first, helpers) = self.workers.split_first_mut()?;
        let found = std::thread::scope(|scope| {
            for Worker { search, evaluator, rng } in helpers.iter_mut() {
                scope.spawn(move || search.run_while(episode, evaluator, rng, |_| !done.load(Ordering::Relaxed)));
            }
            let (mut next_report, mut stopped) = (REPORT_EVERY, false);
            let found = first
                .search
                .run_while(episode, &mut first.evaluator, &mut first.rng, |search| {
                    let is_due = started.elapsed() >= next_report;
                    next_report += REPORT_EVERY * u32::from(is_due);
                    let news = is_due
                        .then(|| summary(search.lines(count), search.simulations().into()))
                        .flatten();
                    stopped |= !listener(news.as_ref());
                    done.store(stopped, Ordering::Relaxed);
                    !stopped
                });
            done.store(true, Ordering::Relaxed);
            found
        })?;
        let mut lines = first.search.lines(usize::MAX);
        if helpers.is_empty() {
            // Gumbel search and temperature may choose another move than the most visited.
            lines.sort_by_key(|line| line.actions[0] != found.action);
        } else {
            helpers
                .iter()
                .flat_map(|helper| helper.search.lines(usize::MAX))
                .for_each(|line| pool(&mut lines, line));
            lines.sort_by_key(|line| std::cmp::Reverse((merit(line.proof), line.visits)));
        }
        summary(
            lines,
            self.workers
                .iter()
                .map(|worker| u64::from(worker.search.simulations()))
                .sum(),
        )
    }
}

/// Adds another tree's view of a move to the lines.
fn pool(lines: &mut Vec<Line>, other: Line) {
    let Some(line) = lines.iter_mut().find(|line| line.actions[0] == other.actions[0]) else {
        return lines.push(other);
    };
    let visits = line.visits.saturating_add(other.visits);
    match (line.proof, other.proof) {
        (None, Some(_)) => *line = other,
        (None, None) => line.value = line.value.blend(other.value, other.visits as f32 / visits as f32),
        (Some(_), _) => {}
    }
    line.visits = visits;
}

/// Quick wins first, and quick losses last.
fn merit(proof: Option<Proof>) -> i32 {
    match proof {
        Some(Proof::Win(plies)) => i32::MAX - i32::from(plies),
        Some(Proof::Loss(plies)) => i32::MIN + i32::from(plies),
        _ => 0,
    }
}

//! A player seated at one game.

use super::{Kind, Limits, Player};
use crate::engine::Engine;
use crate::error::{Error, Result};
use crate::{Clock, Forfeit, Target};
use funjin_env::{Action, Episode, Position};
use funjin_models::AgentEvaluator;
use funjin_search::{Material, Search};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The first few simulations are too slow to tell how many will fit into the time.
const EARLIEST_GUESS: u32 = 128;

/// A move, and what the player thought of the position.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// A legal move.
    pub action: Action,
    /// The search's value and policy, if the player is a network.
    pub target: Option<Target>,
}

/// All that a player is told when it is to move.
pub(crate) struct Turn<'a> {
    pub episode: &'a Episode,
    /// The start and the moves since, if they are known.
    pub history: Option<(&'a Position, &'a [Action])>,
    /// The mover's clock, then the opponent's.
    pub clocks: [Option<Clock>; 2],
    pub stop: &'a AtomicBool,
}

/// Why a player gave no move.
#[derive(Debug)]
pub(crate) enum Failure {
    Resigned,
    Forfeit(Forfeit, String),
    Disputed(String),
    /// The caller asked for it, or the episode is over.
    Stopped,
    /// No game can be played.
    Error(Error),
}

impl Failure {
    pub fn into_error(self) -> Error {
        match self {
            Failure::Resigned => Error::Engine("the engine resigned".into()),
            Failure::Forfeit(_, cause) | Failure::Disputed(cause) => Error::Engine(cause),
            Failure::Stopped => Error::Request("the game is over, so there is no move to choose".into()),
            Failure::Error(error) => error,
        }
    }
}

enum Brain {
    Random,
    Material(Box<Material>),
    Network(Box<(Search, AgentEvaluator)>),
    Engine(Box<Engine>),
}

/// A [`Player`] at one game: it keeps its tree, its random numbers or its engine's process.
pub struct Mover {
    brain: Brain,
    limits: Limits,
    rng: Xoshiro256PlusPlus,
    thought: Duration,
}

impl Mover {
    pub(super) fn new(player: &Player, seed: u64) -> Mover {
        let brain = match &player.kind {
            Kind::Random => Brain::Random,
            Kind::Material => Brain::Material(Box::default()),
            Kind::Network(agent, config) => Brain::Network(Box::new((Search::new(config.clone()), agent.evaluator()))),
            Kind::Engine(spec) => Brain::Engine(Box::new(Engine::new(spec.clone(), player.limits))),
        };
        Mover {
            brain,
            limits: player.limits,
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            thought: Duration::ZERO,
        }
    }

    /// Chooses a move in an episode that is still on. It need not follow from the one before.
    pub fn choose(&mut self, episode: &Episode) -> Result<Choice> {
        let turn = Turn {
            episode,
            history: None,
            clocks: [self.limits.clock; 2],
            stop: &AtomicBool::new(false),
        };
        self.take_turn(&turn).map_err(Failure::into_error)
    }

    /// The time that the last turn took, without any spent on starting an engine.
    pub(crate) fn thought(&self) -> Duration {
        self.thought
    }

    pub(crate) fn take_turn(&mut self, turn: &Turn) -> std::result::Result<Choice, Failure> {
        let (started, allowance) = (Instant::now(), self.limits.allowance(turn.clocks[0]));
        let stopped = || turn.stop.load(Ordering::Relaxed);
        let go_on = || !stopped() && allowance.is_none_or(|allowance| started.elapsed() < allowance);
        let plain = |action| Choice { action, target: None };
        let choice = match &mut self.brain {
            Brain::Engine(engine) => {
                let action = engine.take_turn(turn);
                self.thought = engine.thought;
                return action.map(plain);
            }
            Brain::Random => turn.episode.legal_actions().choose(&mut self.rng).copied().map(plain),
            Brain::Material(material) => {
                let depth = self.limits.depth.unwrap_or(Material::MAX_DEPTH);
                material
                    .search_while(turn.episode, depth, &mut self.rng, |_| go_on())
                    .map(|found| plain(found.action))
            }
            Brain::Network(network) => {
                let (search, evaluator) = &mut **network;
                let is_open =
                    |search: &Search| self.limits.searches_to_the_end || !is_settled(search, started, allowance);
                let found = search.run_while(turn.episode, evaluator, &mut self.rng, |now| go_on() && is_open(now));
                found.map(|found| Choice {
                    action: found.action,
                    target: Some(Target::new(found.value, found.policy)),
                })
            }
        };
        self.thought = started.elapsed();
        choice.filter(|_| !stopped()).ok_or(Failure::Stopped)
    }
}

/// Whether the simulations that the limits still allow could not change the best move.
fn is_settled(search: &Search, started: Instant, allowance: Option<Duration>) -> bool {
    let done = search.simulations();
    let at_this_pace = |allowance: Duration| (f64::from(done) * allowance.div_duration_f64(started.elapsed())) as u32;
    let in_time = allowance.map_or(u32::MAX, at_this_pace).max(EARLIEST_GUESS);
    search.is_settled(search.config.simulations.min(in_time).saturating_sub(done))
}

//! A player seated at one game.

use crate::player::{Kind, Player};
use funjin_env::{Action, Episode};
use funjin_protocols::{Engine, Failure, Turn};
use funjin_records::{Error, Target};
use funjin_search::{Analysis, Control, Purpose, Searcher};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A move, and what the player thought of the position.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// A legal move.
    pub action: Action,
    /// The search's value and policy, if the player is a network.
    pub target: Option<Target>,
}

enum Source {
    Searcher(Box<dyn Searcher>),
    Engine(Box<Engine>),
}

/// A [`Player`] at one game: it keeps its tree, its random numbers or its engine's process.
pub struct Mover {
    player: Player,
    source: Source,
    thinking_time: Duration,
}

impl Player {
    /// Seats the player at one game. The seed fixes its random choices.
    pub fn mover(&self, seed: u64) -> Mover {
        let source = match &self.kind {
            Kind::Engine(spec) => Source::Engine(Box::new(Engine::new(spec.clone(), self.limits))),
            _ => Source::Searcher(self.searcher(seed).expect("only an engine has none")),
        };
        Mover {
            player: self.clone(),
            source,
            thinking_time: Duration::ZERO,
        }
    }
}

impl Mover {
    /// Chooses a move in an episode that is still on. It need not follow from the one before.
    pub fn choose(&mut self, episode: &Episode) -> Result<Choice, Error> {
        self.choose_until(episode, &AtomicBool::new(false))
    }

    /// As [`choose`](Mover::choose), but gives up with an error soon after `stop` is set.
    pub fn choose_until(&mut self, episode: &Episode, stop: &AtomicBool) -> Result<Choice, Error> {
        let turn = Turn {
            episode,
            history: None,
            clocks: [self.player.limits.clock; 2],
            stop,
        };
        self.take_turn(&turn).map_err(Failure::into_error)
    }

    /// The wall-clock time that the last turn took, without any spent on starting an engine.
    pub(crate) fn thinking_time(&self) -> Duration {
        self.thinking_time
    }

    pub(crate) fn take_turn(&mut self, turn: &Turn) -> Result<Choice, Failure> {
        match &mut self.source {
            Source::Engine(engine) => {
                let action = engine.take_turn(turn);
                self.thinking_time = engine.thinking_time();
                action.map(|action| Choice { action, target: None })
            }
            Source::Searcher(searcher) => {
                let started = Instant::now();
                let choice = search(&mut **searcher, &self.player, turn);
                self.thinking_time = started.elapsed();
                choice
            }
        }
    }
}

fn search(searcher: &mut dyn Searcher, player: &Player, turn: &Turn) -> Result<Choice, Failure> {
    let is_stopped = || turn.stop.load(Ordering::Relaxed);
    let purpose = Purpose::Play {
        stop_early: player.stops_early,
    };
    let listener = &mut |_: Option<&Analysis>| !is_stopped();
    let mut control = Control::new(player.budget(turn.clocks[0]), purpose).with_listener(listener);

    match searcher.search(turn.episode, &mut control) {
        Some(analysis) if !is_stopped() => Ok(Choice {
            action: analysis.best_move(),
            target: target_of(analysis),
        }),
        _ => Err(Failure::Stopped),
    }
}

fn target_of(analysis: Analysis) -> Option<Target> {
    let chances = analysis.lines[0].value?;
    Some(Target::new(analysis.target?, analysis.policy).with_chances(chances))
}

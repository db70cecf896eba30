//! Outside engines as players, with our rules as referee.

mod dispute;
mod process;
mod usi;
mod xboard;

use crate::Clock;
use crate::TIME_MARGIN;
use crate::{Failure, Limits, Turn};
use funjin_env::{Action, Episode, Game, Position, WinReason};
use funjin_records::Error;
use funjin_records::Forfeit;
use funjin_support::{excerpt, nearest};
use process::{Patience, Process};
use serde::Serialize;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

const TIME_TO_START: Duration = Duration::from_secs(10);
const TIME_TO_MOVE: Duration = Duration::from_secs(30);
/// How far beyond twice its `ms` a move may run before the engine is taken to hang.
const GRACE: Duration = Duration::from_secs(2);

/// The language that an engine speaks.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub enum Protocol {
    /// The Universal Shogi Interface.
    Usi,
    /// The XBoard protocol, version 2.
    Xboard,
}

/// How to run an engine. Its JSON is the engine's identity.
#[derive(Debug, Clone, Serialize)]
pub struct EngineSpec {
    /// What it speaks.
    pub protocol: Protocol,
    /// The program and its arguments.
    pub words: Vec<String>,
    /// The names and values of the options to set.
    pub options: Vec<(String, String)>,
    /// Its own name for the game.
    pub variant: Option<String>,
    /// The longest wait for any answer, in place of the defaults.
    #[serde(skip)]
    pub timeout: Option<Duration>,
    /// What the engine calls itself, which often tells its version.
    pub own_name: String,
}

/// What an engine says about itself.
#[derive(Default)]
struct Greeting {
    name: String,
    options: Vec<String>,
}

/// The game as an engine knows it.
struct Transcript {
    start: Position,
    moves: Vec<Action>,
    episode: Episode,
}

/// One protocol's side of the talk with a running engine.
trait Dialect: Send {
    fn greeting(&self) -> &Greeting;

    /// Tells the engine of a move that it did not choose.
    fn tell(&mut self, position: &Position, action: Action);

    /// Waits until the engine has taken in the moves so far.
    fn settle(&mut self, patience: Patience) -> Result<(), Failure>;

    /// Asks for a move. The answer is move text of ours, but may be illegal.
    fn ask(&mut self, episode: &Episode, clocks: [Option<Clock>; 2], patience: Patience) -> Result<String, Failure>;
}

impl EngineSpec {
    fn start(&self, start: &Position, limits: Limits, stop: &AtomicBool) -> Result<Box<dyn Dialect>, Failure> {
        let unstartable = |error| format!("cannot start `{}`: {error}", self.words.join(" "));
        let process = Process::spawn(&self.words).map_err(|error| Failure::Error(Error::Engine(unstartable(error))))?;
        let patience = Patience::new(self.timeout.unwrap_or_default().max(TIME_TO_START), stop);
        Ok(match self.protocol {
            Protocol::Usi => Box::new(usi::Usi::start(process, self, start, limits, patience)?),
            Protocol::Xboard => Box::new(xboard::Xboard::start(process, self, start, limits, patience)?),
        })
    }

    /// Whether the engine is known to have another rule for this way of losing.
    pub fn disputes(&self, loss: WinReason) -> bool {
        is_hachu(&self.own_name) && matches!(loss, WinReason::PerpetualCheck | WinReason::PerpetualChase)
    }

    /// Starts the engine once, to learn its name and that it can play. Returns any warning.
    pub fn probe(&mut self, game: &Game, limits: Limits) -> Result<Option<String>, String> {
        let engine = self.start(&game.start(), limits, &AtomicBool::new(false));
        let engine = engine.map_err(|failure| failure.into_error().to_string())?;
        let Greeting { name, options } = engine.greeting();
        self.own_name.clone_from(name);
        let unknown = self.options.iter().find(|(option, _)| !options.contains(option));
        Ok(unknown.map(|(option, _)| {
            let advice =
                nearest(option, options.iter().map(String::as_str)).map(|meant| format!("; did you mean `{meant}`?"));
            format!(
                "`{}` does not list an option `{option}`{}",
                self.words[0],
                advice.unwrap_or_default()
            )
        }))
    }
}

/// An engine at one game. Its process starts at its first turn, and is fresh for every game.
pub struct Engine {
    spec: EngineSpec,
    limits: Limits,
    running: Option<(Box<dyn Dialect>, Transcript)>,
    /// The time from the last request for a move to its answer.
    pub thought: Duration,
}

impl Engine {
    /// An engine that has not started yet.
    pub fn new(spec: EngineSpec, limits: Limits) -> Engine {
        Engine {
            spec,
            limits,
            running: None,
            thought: Duration::ZERO,
        }
    }

    /// Asks for a legal move.
    pub fn take_turn(&mut self, turn: &Turn) -> Result<Action, Failure> {
        self.thought = Duration::ZERO;
        if turn.episode.ending().is_some() {
            return Err(Failure::Stopped);
        }
        // XBoard engines stop at mate, and are lost in a position where the last royal can be taken.
        let last_capture = || turn.episode.timeline().clone().winning_move(&mut Default::default());
        if let Some(action) = (self.spec.protocol == Protocol::Xboard).then(last_capture).flatten() {
            return Ok(action);
        }
        let (usual_wait, was_running) = (self.spec.timeout.unwrap_or(TIME_TO_MOVE), self.running.is_some());
        let (mut dialect, mut known) = match self.catch_up(turn, usual_wait) {
            // HaChu keeps a list of forbidden repeats for a move after they are allowed again.
            Err(Failure::Disputed(_)) if was_running => self.catch_up(turn, usual_wait)?,
            other => other?,
        };

        let by_move = self.limits.milliseconds.map(|ms| 2 * Duration::from_millis(ms) + GRACE);
        let by_clock = turn.clocks[0].map(|clock| clock.left + TIME_MARGIN);
        let wait = self
            .spec
            .timeout
            .or(by_move)
            .into_iter()
            .chain(by_clock)
            .min()
            .unwrap_or(usual_wait);
        let patience = Patience::new(wait, turn.stop);
        let answer = dialect.ask(turn.episode, turn.clocks, patience);
        self.thought = patience.waited();
        let text = answer.map_err(|failure| match failure {
            Failure::Forfeit(Forfeit::Hang, cause) if Some(wait) == by_clock => Failure::Forfeit(Forfeit::Time, cause),
            Failure::Forfeit(Forfeit::Hang, cause) => {
                Failure::Forfeit(Forfeit::Hang, cause + "; `timeout=` allows more")
            }
            other => other,
        })?;
        let action = turn
            .episode
            .parse_move(&text)
            .map_err(|error| dispute::judge(&known, &self.spec.own_name, &text, &error))?;
        known.push(action)?;
        self.running = Some((dialect, known));
        Ok(action)
    }

    /// Brings the engine to the turn's position, starting it afresh if that does not follow from its own.
    fn catch_up(&mut self, turn: &Turn, wait: Duration) -> Result<(Box<dyn Dialect>, Transcript), Failure> {
        let going_on = self
            .running
            .take()
            .and_then(|(dialect, known)| Some((known.moves_to(turn)?, dialect, known)));
        let (news, mut dialect, mut known) = match going_on {
            Some(going_on) => going_on,
            None => {
                let (start, moves) = turn.history.unwrap_or((turn.episode.position(), &[]));
                let known = Transcript {
                    start: start.clone(),
                    moves: Vec::new(),
                    episode: Episode::new(start.clone()),
                };
                (moves.to_vec(), self.spec.start(start, self.limits, turn.stop)?, known)
            }
        };
        for action in news {
            dialect.tell(known.episode.position(), action);
            known.push(action)?;
        }
        dialect.settle(Patience::new(wait, turn.stop))?;
        Ok((dialect, known))
    }
}

impl Transcript {
    fn push(&mut self, action: Action) -> Result<(), Failure> {
        self.moves.push(action);
        self.episode.play(action).map_err(|error| Failure::Error(error.into()))
    }

    /// The moves that lead from here to the turn's position, if it is the same game.
    fn moves_to(&self, turn: &Turn) -> Option<Vec<Action>> {
        if let Some((start, moves)) = turn.history {
            return moves
                .strip_prefix(&self.moves[..])
                .filter(|_| *start == self.start)
                .map(<[Action]>::to_vec);
        }
        let (target, mut timeline) = (turn.episode.position(), self.episode.timeline().clone());
        if timeline.position() == target {
            return Some(Vec::new());
        }
        let arrives = |action: &&Action| {
            timeline.push(**action);
            let arrives = timeline.position() == target;
            timeline.pop();
            arrives
        };
        self.episode
            .legal_actions()
            .iter()
            .find(arrives)
            .map(|&action| vec![action])
    }
}

fn is_hachu(own_name: &str) -> bool {
    own_name.starts_with("HaChu")
}

fn garbage(answer: &str) -> Failure {
    Failure::Forfeit(
        Forfeit::Garbage,
        format!("its answer `{}` is not a move", excerpt(answer)),
    )
}

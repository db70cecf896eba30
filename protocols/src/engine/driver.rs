//! Taking an engine through a game: starting it, keeping it up to date, and judging its answers.

use super::deadline::Deadline;
use super::dispute;
use super::process::Process;
use super::session::Session;
use super::spec::{EngineSpec, Protocol};
use super::transcript::Transcript;
use super::usi::UsiSession;
use super::xboard::XboardSession;
use crate::clock::TIME_MARGIN;
use crate::turn::{Failure, Limits, Turn};
use funjin_env::{Action, Game, MoveList, Position};
use funjin_records::{Error, Forfeit};
use funjin_support::nearest;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

const TIME_TO_START: Duration = Duration::from_secs(10);
const TIME_TO_MOVE: Duration = Duration::from_secs(30);
/// How far beyond twice its `ms` a move may run before the engine is taken to hang.
const GRACE: Duration = Duration::from_secs(2);

impl EngineSpec {
    /// Starts the engine once, to learn its name and that it can play. Returns any warning.
    pub fn probe(&mut self, game: &Game, limits: Limits) -> Result<Option<String>, Error> {
        let session = self.start(&game.start(), limits, &AtomicBool::new(false));
        let session = session.map_err(Failure::into_error)?;
        let greeting = session.greeting();
        self.own_name.clone_from(&greeting.name);

        let Some((unknown, _)) = self.options.iter().find(|(name, _)| !greeting.has_option(name)) else {
            return Ok(None);
        };
        let mut warning = format!("`{}` does not list an option `{unknown}`", self.words[0]);
        if let Some(meant) = nearest(unknown, greeting.options.iter().map(String::as_str)) {
            warning += &format!("; did you mean `{meant}`?");
        }
        Ok(Some(warning))
    }

    fn start(&self, start: &Position, limits: Limits, stop: &AtomicBool) -> Result<Box<dyn Session>, Failure> {
        let process = Process::spawn(self).map_err(|error| {
            let cause = format!("cannot start `{}`: {error}", self.words.join(" "));
            Failure::Error(Error::Engine(cause))
        })?;
        let deadline = Deadline::after(self.timeout.unwrap_or_default().max(TIME_TO_START), stop);
        Ok(match self.protocol {
            Protocol::Usi => Box::new(UsiSession::start(process, self, start, limits, &deadline)?),
            Protocol::Xboard => Box::new(XboardSession::start(process, self, start, limits, &deadline)?),
        })
    }
}

/// An engine at one game. Its process starts at its first turn, and is fresh for every game.
pub struct Engine {
    spec: EngineSpec,
    limits: Limits,
    running: Option<Running>,
    thinking_time: Duration,
}

struct Running {
    session: Box<dyn Session>,
    transcript: Transcript,
}

impl Engine {
    /// An engine that has not started yet.
    pub fn new(spec: EngineSpec, limits: Limits) -> Engine {
        Engine {
            spec,
            limits,
            running: None,
            thinking_time: Duration::ZERO,
        }
    }

    /// The wall-clock time from the last request for a move to its answer.
    pub fn thinking_time(&self) -> Duration {
        self.thinking_time
    }

    /// Asks for a legal move.
    pub fn take_turn(&mut self, turn: &Turn) -> Result<Action, Failure> {
        self.thinking_time = Duration::ZERO;
        if turn.episode.ending().is_some() {
            return Err(Failure::Stopped);
        }
        // Many engines stop at mate, and are lost in a position where the last royal can be taken.
        if let Some(action) = turn.episode.timeline().clone().winning_move(&mut MoveList::default()) {
            return Ok(action);
        }

        let was_running = self.running.is_some();
        let mut running = match self.catch_up(turn) {
            // HaChu keeps a list of forbidden repeats for a move after they are allowed again. A restart clears it.
            Err(Failure::Disputed(_)) if was_running => self.catch_up(turn)?,
            other => other?,
        };

        let text = self.request_move(&mut *running.session, turn)?;
        let action = turn
            .episode
            .parse_move(&text)
            .map_err(|error| dispute::judge(&running.transcript, &self.spec.own_name, &text, &error))?;
        running.transcript.push(action)?;
        self.running = Some(running);
        Ok(action)
    }

    /// Brings the engine to the turn's position, starting it afresh if that does not follow from its own.
    fn catch_up(&mut self, turn: &Turn) -> Result<Running, Failure> {
        if let Some(running) = self.running.take()
            && let Some(moves) = running.transcript.moves_to(turn)
        {
            return self.send_moves(running, &moves, turn.stop);
        }
        let (start, moves) = turn.history.unwrap_or((turn.episode.position(), &[]));
        let running = Running {
            session: self.spec.start(start, self.limits, turn.stop)?,
            transcript: Transcript::new(start),
        };
        self.send_moves(running, moves, turn.stop)
    }

    fn send_moves(&self, mut running: Running, moves: &[Action], stop: &AtomicBool) -> Result<Running, Failure> {
        for &action in moves {
            running.session.send_move(running.transcript.episode.position(), action);
            running.transcript.push(action)?;
        }
        let deadline = Deadline::after(self.spec.timeout.unwrap_or(TIME_TO_MOVE), stop);
        running.session.synchronize(&deadline)?;
        Ok(running)
    }

    fn request_move(&mut self, session: &mut dyn Session, turn: &Turn) -> Result<String, Failure> {
        let timing = self.spec.protocol.increment_timing();
        let by_clock = turn.clocks[0].map(|clock| clock.available(timing) + TIME_MARGIN);
        let by_move = self.limits.milliseconds.map(|ms| 2 * Duration::from_millis(ms) + GRACE);
        let waits = [self.spec.timeout.or(by_move), by_clock];
        let wait = waits.into_iter().flatten().min().unwrap_or(TIME_TO_MOVE);

        let deadline = Deadline::after(wait, turn.stop);
        let asked = Instant::now();
        let answer = session.request_move(turn.episode, turn.clocks, &deadline);
        self.thinking_time = asked.elapsed();

        match answer {
            Err(Failure::Forfeit(Forfeit::Hang, cause)) if Some(wait) == by_clock => {
                Err(Failure::Forfeit(Forfeit::Time, cause))
            }
            Err(Failure::Forfeit(Forfeit::Hang, cause)) => {
                Err(Failure::Forfeit(Forfeit::Hang, cause + "; `timeout=` allows more"))
            }
            other => other,
        }
    }
}

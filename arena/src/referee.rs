//! One game between two players, under our rules.

use crate::mover::{Choice, Mover};
use crate::player::Player;
use funjin_env::{Ending, Episode, Position, Side};
use funjin_protocols::{Clock, Failure, Stopwatch, TIME_MARGIN, Turn};
use funjin_records::{Error, Forfeit, Opening, Outcome, Participant, Record};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// A game that is disturbed from outside starts over at most this often, so that it ends in any case.
const MAX_RESTARTS: u32 = 3;
/// A pause this long in a timed player's turn changes its move.
const DISTURBING_PAUSE: Duration = Duration::from_millis(400);
/// A scheduler ends a job's processes one by one, so our own signal may come this much later than an engine's.
const SIGNAL_DELAY: Duration = Duration::from_secs(1);
const POLL_PERIOD: Duration = Duration::from_millis(10);

/// The conditions of a game.
///
/// ```
/// use funjin_arena::{Opening, Player, Referee};
/// use std::sync::atomic::AtomicBool;
///
/// let game = funjin_env::Game::load("chu")?;
/// let random = Player::parse("random", &game, 0)?;
/// let mut referee = Referee::default();
/// referee.max_plies = Some(10);
/// let opening = Opening::new(game.start(), Vec::new());
/// let record = referee.play([&random; 2], &opening, 0, &AtomicBool::new(false))?.unwrap();
/// assert_eq!(record.moves.len(), 10);
/// assert_eq!(record.outcome.unwrap().reason(), "ply-cap");
/// # Ok::<(), funjin_arena::Error>(())
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Referee {
    /// The ply cap, counting the opening's moves; `None` for the game's own.
    pub max_plies: Option<u32>,
    /// Whether a game at the cap goes to a side with 1.25 times the other's material.
    pub adjudicate: bool,
    /// Whether the record keeps the networks' search targets.
    pub keep_targets: bool,
}

impl Referee {
    /// Plays one game between Black and White. `None` if `stop` was set before it ended.
    ///
    /// The game starts over if this process is suspended in a timed player's turn, or an engine is told from outside
    /// to end. Time spent suspended is never charged to a player.
    pub fn play(
        &self,
        players: [&Player; 2],
        opening: &Opening,
        seed: u64,
        stop: &AtomicBool,
    ) -> Result<Option<Record>, Error> {
        self.play_timed_by(&Stopwatch::start(), players, opening, seed, stop)
    }

    /// The same with a stopwatch that other games share, since each has a thread.
    pub(crate) fn play_timed_by(
        &self,
        stopwatch: &Stopwatch,
        players: [&Player; 2],
        opening: &Opening,
        seed: u64,
        stop: &AtomicBool,
    ) -> Result<Option<Record>, Error> {
        let game = opening.start.game();
        if let Some(other) = players.iter().find(|player| player.game() != game) {
            let cause = format!("{} plays {}, not {game}", other.name(), other.game());
            return Err(Error::Request(cause));
        }

        let mut restarts = 0;
        loop {
            let record = self.first_record(players, opening);
            let mut attempt = Attempt {
                referee: self,
                episode: record.replay()?,
                record,
                seats: [Seat::new(players[0], seed), Seat::new(players[1], !seed)],
                stopwatch,
                may_restart: restarts < MAX_RESTARTS,
                stop,
            };
            match attempt.play()? {
                Status::Over(outcome) => {
                    attempt.record.outcome = Some(outcome);
                    return Ok(Some(attempt.record));
                }
                Status::Stopped => return Ok(None),
                Status::Disturbed => restarts += 1,
            }
        }
    }

    /// The record before the players' first move.
    fn first_record(&self, players: [&Player; 2], opening: &Opening) -> Record {
        let mut record = Record::new(opening.start.clone());
        record.max_plies = Some(self.max_plies.unwrap_or(record.game().max_plies()));
        record.players = players.map(|player| {
            let mut participant = Participant::named(player.name());
            participant.id = player.id();
            participant
        });
        record.moves.clone_from(&opening.moves);
        record.opening_plies = opening.moves.len() as u32;
        record
    }
}

/// Why play has ceased.
enum Status {
    Over(Outcome),
    Stopped,
    /// Something from outside the game would have affected its result.
    Disturbed,
}

/// A player with its state in one game.
struct Seat<'a> {
    player: &'a Player,
    mover: Mover,
    clock: Option<Clock>,
}

impl Seat<'_> {
    fn new(player: &Player, seed: u64) -> Seat<'_> {
        Seat {
            player,
            mover: player.mover(seed),
            clock: player.limits.clock,
        }
    }

    fn charge(&mut self, spent: Duration) -> Result<(), Failure> {
        let Some(clock) = &mut self.clock else {
            return Ok(());
        };
        let timing = self.player.increment_timing();
        let available = clock.available(timing);
        if spent > available + TIME_MARGIN {
            let cause = format!("it took {spent:.2?} with {available:.2?} left");
            return Err(Failure::Forfeit(Forfeit::Time, cause));
        }
        clock.charge(spent, timing);
        Ok(())
    }
}

/// One try at playing a game through.
struct Attempt<'a> {
    referee: &'a Referee,
    record: Record,
    episode: Episode,
    /// Black, then White.
    seats: [Seat<'a>; 2],
    stopwatch: &'a Stopwatch,
    may_restart: bool,
    stop: &'a AtomicBool,
}

impl Attempt<'_> {
    fn play(&mut self) -> Result<Status, Error> {
        loop {
            if let Some(ending) = self.episode.ending() {
                return Ok(Status::Over(self.judge_ending(ending)));
            }

            let side = self.episode.side_to_move();
            let paused_before = self.stopwatch.paused();
            let answer = self.ask(side);
            let pause = self.stopwatch.paused() - paused_before;

            let seat = &mut self.seats[side.index()];
            if pause >= DISTURBING_PAUSE && seat.player.limits.is_timed() && self.may_restart {
                return Ok(Status::Disturbed);
            }
            let spent = seat.mover.thinking_time().saturating_sub(pause);
            self.record.players[side.index()].seconds += spent.as_secs_f64();

            match answer.and_then(|choice| seat.charge(spent).map(|()| choice)) {
                Ok(choice) => self.make_move(choice)?,
                Err(failure) => return self.judge_failure(side, failure),
            }
        }
    }

    fn ask(&mut self, side: Side) -> Result<Choice, Failure> {
        let turn = Turn {
            episode: &self.episode,
            history: Some((&self.record.start, &self.record.moves)),
            clocks: [side, side.opponent()].map(|side| self.seats[side.index()].clock),
            stop: self.stop,
        };
        self.seats[side.index()].mover.take_turn(&turn)
    }

    fn make_move(&mut self, Choice { action, target }: Choice) -> Result<(), Error> {
        self.episode.play(action)?;
        let target = if self.referee.keep_targets { target } else { None };
        self.record.push(action, target);
        Ok(())
    }

    fn judge_ending(&mut self, ending: Ending) -> Outcome {
        if let Ending::Won { winner, by } = ending
            && let Some(engine) = self.seats[winner.opponent().index()].player.engine()
            && engine.disputes(by)
        {
            self.note(
                winner.opponent(),
                "it lost by a rule on repetition that it does not know",
            );
            return Outcome::Disputed;
        }
        if ending == Ending::Truncated
            && self.referee.adjudicate
            && let Some(leader) = clearly_ahead(self.episode.position())
        {
            return Outcome::Adjudicated(leader);
        }
        Outcome::Rules(ending)
    }

    fn judge_failure(&mut self, side: Side, failure: Failure) -> Result<Status, Error> {
        // Whatever tells us to stop may have reached the engine first, and made it exit, resign or cut its answer short.
        let is_from_engine = self.seats[side.index()].player.engine().is_some();
        let may_be_signalled = matches!(failure, Failure::Forfeit(Forfeit::Crash, _) | Failure::Terminated(_));
        let wait = if may_be_signalled { SIGNAL_DELAY } else { Duration::ZERO };
        if is_from_engine && is_set_within(self.stop, wait) {
            return Ok(Status::Stopped);
        }

        let winner = side.opponent();
        let (outcome, cause) = match failure {
            Failure::Resigned => return Ok(Status::Over(Outcome::Resigned { winner })),
            Failure::Stopped => return Ok(Status::Stopped),
            Failure::Error(error) => return Err(error),
            Failure::Terminated(_) if self.may_restart => return Ok(Status::Disturbed),
            // An engine that ends so in every try does it to itself.
            Failure::Terminated(cause) => (
                Outcome::Forfeited {
                    winner,
                    by: Forfeit::Crash,
                },
                cause,
            ),
            Failure::Forfeit(by, cause) => (Outcome::Forfeited { winner, by }, cause),
            Failure::Disputed(cause) => (Outcome::Disputed, cause),
        };
        self.note(side, &cause);
        Ok(Status::Over(outcome))
    }

    fn note(&mut self, side: Side, cause: &str) {
        let name = self.seats[side.index()].player.name();
        self.record.note = Some(format!("{name}: {cause}"));
    }
}

fn is_set_within(flag: &AtomicBool, wait: Duration) -> bool {
    let started = Instant::now();
    while !flag.load(Ordering::Relaxed) {
        if started.elapsed() >= wait {
            return false;
        }
        std::thread::sleep(POLL_PERIOD);
    }
    true
}

/// The side that has at least 1.25 times the other's material.
fn clearly_ahead(position: &Position) -> Option<Side> {
    let material = |side| u64::from(position.material(side));
    Side::BOTH
        .into_iter()
        .find(|&side| material(side) > 0 && 4 * material(side) >= 5 * material(side.opponent()))
}

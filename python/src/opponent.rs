//! One of funjin's players as the opponent in many games.

use crate::errors::{OrRaise, invalid, warn};
use crate::fork::ProcessLocal;
use crate::game::PyGame;
use crate::interrupt::{brief, interruptible};
use crate::state::State;
use crate::workers::Workers;
use funjin_arena::{Mover, Player};
use pyo3::prelude::*;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

/// How the player joined one game. With the game's history, this fixes all that it does there.
#[derive(Clone, Copy, FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Seat {
    seed: u64,
    first_ply: u32,
}

/// A game in which the player is to move.
struct Turn<'a> {
    index: usize,
    state: &'a State,
    seat: Seat,
    /// `None` before its first move, in a copy and in a forked child.
    mover: Option<Mover>,
}

impl Turn<'_> {
    /// The text of its move. After an error the mover is gone, since it may have stopped halfway.
    fn play(&mut self, player: &Player, stop: &AtomicBool) -> funjin_arena::Result<String> {
        let mut mover = match self.mover.take() {
            Some(mover) => mover,
            None => self.rebuild_mover(player, stop)?,
        };
        let choice = mover.choose_until(&self.state.episode, stop)?;
        self.mover = Some(mover);
        Ok(self.state.episode.position().move_text(choice.action))
    }

    /// A mover cannot be copied, but one that is asked the same positions gets the same tree and random numbers.
    fn rebuild_mover(&self, player: &Player, stop: &AtomicBool) -> funjin_arena::Result<Mover> {
        let mut mover = player.mover(self.seat.seed);
        if !player.is_repeatable() {
            return Ok(mover);
        }
        let State { episode, history, .. } = self.state;
        let mut earlier = episode.clone();
        earlier.restart(&history.start);
        for &action in &history.moves {
            if earlier.plies() >= self.seat.first_ply && earlier.side_to_move() == episode.side_to_move() {
                mover.choose_until(&earlier, stop)?;
            }
            earlier.play(action)?;
        }
        Ok(mover)
    }
}

/// The player's id, and its seat in each game.
type Pickled = (String, BTreeMap<usize, Seat>);

#[pyclass(module = "funjin._funjin")]
pub struct PlayerOpponent {
    spec: String,
    player: Player,
    workers: Workers,
    seats: BTreeMap<usize, Seat>,
    /// The lock is never taken: it makes an outside engine's pipes `Sync`, as PyO3 demands.
    movers: Mutex<ProcessLocal<BTreeMap<usize, Mover>>>,
}

impl PlayerOpponent {
    fn of_player(spec: &str, player: Player, threads: usize) -> PyResult<PlayerOpponent> {
        Ok(PlayerOpponent {
            spec: spec.to_owned(),
            player,
            workers: Workers::new(threads)?,
            seats: BTreeMap::new(),
            movers: Mutex::default(),
        })
    }

    fn movers(&mut self) -> &mut BTreeMap<usize, Mover> {
        let movers = self.movers.get_mut().unwrap_or_else(PoisonError::into_inner);
        movers.slot().get_or_insert_default()
    }

    fn turn<'a>(&mut self, index: usize, state: &'a State) -> PyResult<Turn<'a>> {
        let game = state.episode.game();
        if game != self.player.game() {
            return Err(invalid(format!("the player is for {}, not {game}", self.player.game())));
        }
        let Some(&seat) = self.seats.get(&index) else {
            return Err(invalid(format!("the player has no seat in environment {index}")));
        };
        Ok(Turn {
            index,
            state,
            seat,
            mover: self.movers().remove(&index),
        })
    }
}

#[pymethods]
impl PlayerOpponent {
    #[new]
    fn new(py: Python, spec: &str, game: &PyGame, threads: usize) -> PyResult<PlayerOpponent> {
        let player = py.detach(|| Player::parse(spec, &game.0, 0)).or_raise()?;
        warn(py, player.warning())?;
        PlayerOpponent::of_player(spec, player, threads)
    }

    /// Seats the player afresh in one game, which has had `first_ply` moves so far.
    fn seat(&mut self, index: usize, seed: u64, first_ply: u32) {
        self.seats.insert(index, Seat { seed, first_ply });
        self.movers().remove(&index);
    }

    /// The text of a move for each of these games, with its index.
    fn choose(&mut self, py: Python, states: BTreeMap<usize, PyRef<State>>) -> PyResult<Vec<(usize, String)>> {
        let mut turns = Vec::with_capacity(states.len());
        for (&index, state) in &states {
            turns.push(self.turn(index, state)?);
        }

        let play_all = |stop: &AtomicBool| self.workers.map(&mut turns, |_, turn| turn.play(&self.player, stop));
        let moves = if self.spec == "random" {
            brief(py, play_all)?
        } else {
            interruptible(py, play_all)?
        };

        for turn in turns {
            if let Some(mover) = turn.mover {
                self.movers().insert(turn.index, mover);
            }
        }
        let moves = moves.into_iter().collect::<Result<Vec<_>, _>>().or_raise()?;
        Ok(states.into_keys().zip(moves).collect())
    }

    /// Ends any outside engines.
    fn close(&mut self) {
        self.movers().clear();
    }

    /// The copy shares the weights, and does not read them again.
    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> PyResult<PlayerOpponent> {
        let mut copy = PlayerOpponent::of_player(&self.spec, self.player.clone(), self.workers.threads())?;
        copy.seats.clone_from(&self.seats);
        Ok(copy)
    }

    fn __getnewargs__(&self) -> (&str, PyGame, usize) {
        (&self.spec, PyGame(self.player.game().clone()), self.workers.threads())
    }

    fn __getstate__(&self) -> Pickled {
        (self.player.id(), self.seats.clone())
    }

    fn __setstate__(&mut self, py: Python, pickled: Pickled) -> PyResult<()> {
        let (id, seats) = pickled;
        self.seats = seats;
        if id != self.player.id() {
            let warning = format!("the opponent `{}` has changed since it was pickled", self.spec);
            warn(py, Some(&warning))?;
        }
        Ok(())
    }
}

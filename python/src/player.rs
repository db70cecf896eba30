//! One of funjin's players, seated at many games: the opponent in the adapters.

use crate::errors::{OrRaise, invalid, warn};
use crate::game::PyGame;
use crate::state::State;
use crate::workers::Workers;
use funjin_arena::{Mover, Player};
use pyo3::prelude::*;
use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

#[pyclass(module = "funjin._funjin")]
pub struct Seats {
    player: Player,
    workers: Workers,
    /// The lock is never contended: it makes an outside engine's pipes `Sync`, as PyO3 demands.
    movers: Mutex<HashMap<usize, Mover>>,
}

impl Seats {
    fn movers(&self) -> MutexGuard<'_, HashMap<usize, Mover>> {
        self.movers.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Seats {
    #[new]
    fn new(py: Python, spec: &str, game: &PyGame, threads: usize) -> PyResult<Seats> {
        let player = py.detach(|| Player::parse(spec, &game.0, 0)).or_raise()?;
        warn(py, player.warning())?;
        Ok(Seats {
            player,
            workers: Workers::new(threads)?,
            movers: Mutex::default(),
        })
    }

    /// Seats the player afresh, for a new game.
    fn seat(&mut self, table: usize, seed: u64) {
        self.movers().insert(table, self.player.mover(seed));
    }

    /// The text of a move for the state at each of these tables.
    fn choose(&mut self, py: Python, states: HashMap<usize, PyRef<State>>) -> PyResult<HashMap<usize, String>> {
        let episodes: HashMap<_, _> = states.iter().map(|(&table, state)| (table, &state.episode)).collect();
        if let Some(other) = episodes.values().find(|episode| episode.game() != self.player.game()) {
            return Err(invalid(format!(
                "the player is for {}, not {}",
                self.player.game(),
                other.game()
            )));
        }
        let moves = py.detach(|| {
            let mut movers = self.movers();
            let mut turns: Vec<_> = movers
                .iter_mut()
                .filter_map(|(&table, mover)| Some((table, *episodes.get(&table)?, mover)))
                .collect();
            self.workers.map(&mut turns, |_, (table, episode, mover)| {
                mover
                    .choose(episode)
                    .map(|choice| (*table, episode.position().move_text(choice.action)))
            })
        });
        moves.into_iter().collect::<Result<_, _>>().or_raise()
    }

    /// Ends any outside engines.
    fn close(&mut self) {
        self.movers().clear();
    }
}

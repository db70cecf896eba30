//! The games that a network or a search is given.

use crate::batch::Batch;
use crate::errors::invalid;
use crate::state::State;
use funjin_env::Episode;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

/// Copies of the episodes of a batch or a list of states: at least one, all of one game, and with whole moves.
pub fn episodes_of(games: &Bound<PyAny>) -> PyResult<Vec<Episode>> {
    match games.cast::<Batch>() {
        Ok(batch) => of_batch(&*batch.try_borrow()?),
        Err(_) => of_states(games),
    }
}

fn of_batch(batch: &Batch) -> PyResult<Vec<Episode>> {
    let env = batch.env();
    if env.partial_move(0).is_some() {
        return Err(staged(0));
    }
    Ok((0..env.envs()).map(|index| env.episode(index).clone()).collect())
}

fn of_states(states: &Bound<PyAny>) -> PyResult<Vec<Episode>> {
    let mut episodes: Vec<Episode> = Vec::new();
    for (index, item) in states.try_iter()?.enumerate() {
        let item = item?;
        let Ok(state) = item.cast::<State>() else {
            let message = format!("environment {index} is a {}, not a State", item.get_type());
            return Err(PyTypeError::new_err(message));
        };
        let state = state.try_borrow()?;
        if state.partial.is_some() {
            return Err(staged(index));
        }

        let game = state.episode.game();
        if let Some(first) = episodes.first()
            && first.game() != game
        {
            let message = format!("environment {index} is of {game}, but the first is of {}", first.game());
            return Err(invalid(message));
        }
        episodes.push(state.episode.clone());
    }

    if episodes.is_empty() {
        return Err(invalid("there are no states"));
    }
    Ok(episodes)
}

fn staged(index: usize) -> PyErr {
    invalid(format!(
        "environment {index} has staged actions, but a network gives whole moves"
    ))
}

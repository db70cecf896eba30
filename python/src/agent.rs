//! What `funjin.Agent` is made of.

use crate::convert::{padded_actions, sorted_actions};
use crate::errors::{OrRaise, invalid, warn};
use crate::game::PyGame;
use crate::workers::episodes;
use funjin_arena::Player;
use funjin_env::Game;
use funjin_env::ndarray::Array2;
use funjin_models::Agent;
use funjin_search::{Evaluator, SearchConfig};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::path::PathBuf;

#[pyclass(module = "funjin._funjin", frozen)]
pub struct Network(Agent);

impl Network {
    /// The agent for this game, which need not be its own; that is an error if the encodings differ.
    pub fn playing(&self, py: Python, game: &Game) -> PyResult<Agent> {
        let (agent, warning) = self.0.for_game(game).or_raise()?;
        warn(py, warning.as_deref()).map(|()| agent)
    }
}

#[pymethods]
impl Network {
    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Network> {
        py.detach(|| Agent::load(&path)).map(Network).or_raise()
    }

    /// The network of a player such as `untrained`.
    #[staticmethod]
    fn of_player(py: Python, spec: &str, game: &PyGame, seed: u64) -> PyResult<Network> {
        let player = py.detach(|| Player::parse(spec, &game.0, seed)).or_raise()?;
        warn(py, player.warning())?;
        player
            .network()
            .map(|(agent, _)| Network(agent.clone()))
            .ok_or_else(|| invalid(format!("`{spec}` has no network")))
    }

    /// The search settings that a player has, as JSON.
    fn match_settings(&self) -> String {
        serde_json::json!(SearchConfig::for_matches(self.0.game())).to_string()
    }

    #[getter]
    fn game(&self) -> PyGame {
        PyGame(self.0.game().clone())
    }

    #[getter]
    fn generation(&self) -> u32 {
        self.0.generation()
    }

    /// Legal actions, their logits, and each game's score and chance of a draw.
    fn evaluate<'py>(&self, games: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let (py, episodes) = (games.py(), episodes(games)?);
        let mut evaluator = self.playing(py, episodes[0].game())?.evaluator();
        let (legal, logits, scores, draws) = py.detach(move || {
            let lists: Vec<_> = episodes
                .iter()
                .map(|episode| sorted_actions(episode.legal_actions()))
                .collect();
            let legal = padded_actions(&lists);
            let mut logits = Array2::from_elem(legal.dim(), f32::NEG_INFINITY);
            let (mut scores, mut draws) = (vec![0.0; lists.len()], vec![0.0; lists.len()]);
            for (row, (episode, list)) in episodes.iter().zip(&lists).enumerate() {
                let known = episode
                    .ending()
                    .and_then(|end| funjin_search::Value::of_ending(end, episode.side_to_move()));
                let logits = logits.row_mut(row).into_slice().expect("a new array is contiguous");
                let value = match list.is_empty() {
                    true => known.unwrap_or_else(|| evaluator.value(episode.timeline())),
                    false => evaluator.value_and_policy(episode.timeline(), list, &mut logits[..list.len()]),
                };
                let value = known.unwrap_or(value);
                (scores[row], draws[row]) = (value.score, value.draw);
            }
            (legal, logits, scores, draws)
        });
        (
            legal.into_pyarray(py),
            logits.into_pyarray(py),
            scores.into_pyarray(py),
            draws.into_pyarray(py),
        )
            .into_pyobject(py)
    }
}

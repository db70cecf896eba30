//! What `funjin.Agent` is made of.

use crate::convert::{padded_actions, sorted_legal_actions};
use crate::episodes::episodes_of;
use crate::errors::{OrRaise, invalid, warn};
use crate::game::PyGame;
use funjin_arena::Player;
use funjin_env::ndarray::Array2;
use funjin_env::{Action, Episode, Game};
use funjin_models::{Agent, Device};
use funjin_search::{Calibration, Evaluator, Value};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use std::path::PathBuf;

/// The positions evaluated between two looks for Ctrl-C. Each look takes the GIL.
const POSITIONS_PER_POLL: usize = 256;

#[pyclass(module = "funjin._funjin", frozen)]
pub struct Network(pub Agent);

impl Network {
    /// The agent for this game, which need not be its own; that is an error if the encodings differ.
    pub fn playing(&self, py: Python, game: &Game) -> PyResult<Agent> {
        let (agent, warning) = self.0.for_game(game).or_raise()?;
        warn(py, warning.as_deref())?;
        Ok(agent)
    }
}

/// Each position's value and logits. The actions of an episode that has ended are none.
fn evaluate_chunk(agent: &Agent, episodes: &[Episode], lists: &[Vec<Action>]) -> Vec<(Value, Vec<f32>)> {
    let positions = episodes.iter().map(Episode::timeline).zip(lists);
    if let Some(mut batch) = agent.batch().filter(|_| !agent.device().is_cpu()) {
        positions.for_each(|(timeline, actions)| batch.push(timeline, actions));
        batch.evaluate();
        return batch
            .answers()
            .map(|(value, logits)| (value, logits.to_vec()))
            .collect();
    }
    let mut evaluator = agent.evaluator();
    let evaluate = |(timeline, actions): (_, &Vec<Action>)| {
        let mut logits = vec![0.0; actions.len()];
        let value = match actions.is_empty() {
            true => evaluator.value(timeline),
            false => evaluator.value_and_policy(timeline, actions, &mut logits),
        };
        (value, logits)
    };
    positions.map(evaluate).collect()
}

/// A game that the rules have ended has its result.
fn real_chances(value: Value, calibration: Option<Calibration>, episode: &Episode) -> Value {
    let result = episode
        .ending()
        .and_then(|ending| Value::of_ending(ending, episode.side_to_move()));
    result.unwrap_or_else(|| calibration.map_or(value, |calibration| calibration.apply(value)))
}

#[pymethods]
impl Network {
    /// Reads a checkpoint's bytes, as a pickle holds them.
    #[new]
    fn new(py: Python, checkpoint: &[u8], game: &PyGame) -> PyResult<Network> {
        let stored = py.detach(|| Agent::from_bytes(checkpoint)).or_raise()?;
        let (agent, _) = stored.for_game(&game.0).or_raise()?;
        Ok(Network(agent))
    }

    fn __getnewargs__(&self) -> (Vec<u8>, PyGame) {
        (self.0.to_bytes(), self.game())
    }

    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<PyAny>) -> Bound<'py, Self> {
        this
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Network> {
        let agent = py.detach(|| Agent::load(&path)).or_raise()?;
        Ok(Network(agent))
    }

    /// The network of a player such as `untrained`.
    #[staticmethod]
    fn of_player(py: Python, spec: &str, game: &PyGame, seed: u64) -> PyResult<Network> {
        let player = py.detach(|| Player::parse(spec, &game.0, seed)).or_raise()?;
        warn(py, player.warning())?;
        match player.network() {
            Some((agent, _)) => Ok(Network(agent.clone())),
            None => Err(invalid(format!("`{spec}` has no network"))),
        }
    }

    fn on(&self, py: Python, device: &str) -> PyResult<Network> {
        let moved = py.detach(|| self.0.on(&Device::open(device)?));
        Ok(Network(moved.or_raise()?))
    }

    #[getter]
    fn device(&self) -> String {
        self.0.device().to_string()
    }

    /// The leaves that one search should send it together.
    #[getter]
    fn leaves(&self) -> u32 {
        self.0.leaves()
    }

    #[getter]
    fn run(&self) -> Option<&str> {
        self.0.run()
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
        let py = games.py();
        let episodes = episodes_of(games)?;
        let agent = self.playing(py, episodes[0].game())?;
        let lists = py.detach(|| sorted_legal_actions(&episodes));
        let legal = padded_actions(&lists);

        let mut logits = Array2::from_elem(legal.dim(), f32::NEG_INFINITY);
        let mut values = Vec::with_capacity(episodes.len());
        for (chunk, lists) in episodes
            .chunks(POSITIONS_PER_POLL)
            .zip(lists.chunks(POSITIONS_PER_POLL))
        {
            py.check_signals()?;
            let answers = py.detach(|| agent.device().guard(|| evaluate_chunk(&agent, chunk, lists)));
            for (episode, (value, own_logits)) in chunk.iter().zip(answers.or_raise()?) {
                let row = logits
                    .row_mut(values.len())
                    .into_slice()
                    .expect("a new array is contiguous");
                row[..own_logits.len()].copy_from_slice(&own_logits);
                values.push(real_chances(value, agent.calibration(), episode));
            }
        }

        let scores = PyArray1::from_iter(py, values.iter().map(|value| value.score));
        let draws = PyArray1::from_iter(py, values.iter().map(|value| value.draw));
        (legal.into_pyarray(py), logits.into_pyarray(py), scores, draws).into_pyobject(py)
    }
}

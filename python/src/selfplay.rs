//! What `funjin.SelfPlay` is made of.

use crate::callback::{self, Input, Stage};
use crate::convert::kind_of_planes;
use crate::errors::{OrRaise, invalid};
use crate::game::PyGame;
use crate::interrupt::interruptible;
use crate::network::Network;
use crate::state::State;
use crate::workers::Workers;
use funjin_env::ndarray::Array4;
use funjin_env::{Game, Observation};
use funjin_train::{Actor, Request, SelfPlay, Shard, Target};
use numpy::IntoPyArray;
use pyo3::exceptions::PyInterruptedError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::sync::atomic::{AtomicBool, Ordering};

#[pyclass(module = "funjin._funjin")]
pub struct Sampler {
    play: SelfPlay,
    workers: Workers,
}

impl Sampler {
    /// With a network of our own, each game is played through without Python.
    fn run_with_network(&mut self, network: &Bound<Network>, plies: u32, observation: Observation) -> PyResult<Shard> {
        let agent = network.get().playing(network.py(), self.play.game())?;
        interruptible(network.py(), |stop| {
            let drive = |actors: &mut [Actor]| {
                let played = self
                    .workers
                    .map(actors, |_, actor| actor.play(&mut agent.evaluator()))?;
                played.into_iter().collect::<Result<(), _>>().or_raise()?;
                match stop.load(Ordering::Relaxed) {
                    true => Err(PyInterruptedError::new_err(())),
                    false => Ok(()),
                }
            };
            self.play.run(plies, observation, stop, drive).or_raise()?
        })
    }

    /// A user's network answers for the leaves of all the games together.
    fn run_with_callback(&mut self, callback: &Bound<PyAny>, plies: u32, observation: Observation) -> PyResult<Shard> {
        let game = self.play.game().clone();
        let drive = |actors: &mut [Actor]| loop {
            let inputs = callback.py().detach(|| {
                let inputs = self.workers.map(actors, |_, actor| next_input(actor, observation))?;
                inputs
                    .into_iter()
                    .filter_map(Result::transpose)
                    .collect::<PyResult<Vec<_>>>()
            })?;
            if inputs.is_empty() {
                return Ok(());
            }
            let searches = actors
                .iter_mut()
                .filter_map(|actor| Some(actor.search_in_progress()?.0));
            callback::answer(callback, &game, &inputs, searches)?;
        };
        self.play
            .run(plies, observation, &AtomicBool::new(false), drive)
            .or_raise()?
    }
}

/// `None` once it has played all its plies.
fn next_input(actor: &mut Actor, observation: Observation) -> PyResult<Option<Input>> {
    actor.play_to_leaf().or_raise()?;
    let Some((search, episode)) = actor.search_in_progress() else {
        return Ok(None);
    };
    Ok(search
        .next_leaf()
        .map(|leaf| Input::of_leaf(&leaf, Stage::of(episode), observation)))
}

fn arrays<'py>(py: Python<'py>, shard: Shard, game: &Game, observation: Observation) -> PyResult<Bound<'py, PyDict>> {
    let [planes, ranks, files] = game.observed_shape(observation);
    let shape = [shard.positions(), planes, ranks, files];
    let arrays = PyDict::new(py);
    arrays.set_item("legal_offsets", shard.legal_offsets().into_pyarray(py))?;
    let planes = Array4::from_shape_vec(shape, shard.planes).map_err(invalid)?;
    arrays.set_item("planes", planes.into_pyarray(py))?;
    arrays.set_item("legal_actions", shard.legal_actions.into_pyarray(py))?;
    arrays.set_item("policy", shard.policy.into_pyarray(py))?;
    arrays.set_item("action", shard.action.into_pyarray(py))?;
    arrays.set_item("value", shard.value.into_pyarray(py))?;
    arrays.set_item("outcome", shard.outcome.into_pyarray(py))?;
    arrays.set_item("ending", shard.ending.into_pyarray(py))?;
    arrays.set_item("searched", shard.searched.into_pyarray(py))?;
    arrays.set_item("search_value", shard.search_value.into_pyarray(py))?;
    arrays.set_item("game", shard.game.into_pyarray(py))?;
    arrays.set_item("ply", shard.ply.into_pyarray(py))?;
    Ok(arrays)
}

#[pymethods]
impl Sampler {
    /// Goes on from a pickle's bytes.
    #[new]
    fn new(game: &PyGame, stored: &[u8], threads: usize) -> PyResult<Sampler> {
        Ok(Sampler {
            play: SelfPlay::from_bytes(&game.0, stored).or_raise()?,
            workers: Workers::new(threads)?,
        })
    }

    fn __getnewargs__(&self) -> (PyGame, Vec<u8>, usize) {
        (
            PyGame(self.play.game().clone()),
            self.play.to_bytes(),
            self.workers.threads(),
        )
    }

    /// With the game's preset, and `sets` over it.
    #[staticmethod]
    fn begin(
        game: &PyGame,
        sets: Vec<String>,
        starts: Vec<PyRef<State>>,
        seed: u64,
        threads: usize,
    ) -> PyResult<Sampler> {
        let mut request = Request::new(Target::Game(game.0.clone()));
        request.overrides.sets = sets;
        let (_, config) = request.preset().or_raise()?;
        let starts: Vec<_> = starts.iter().map(|state| state.episode.position().clone()).collect();
        Ok(Sampler {
            play: SelfPlay::new(&game.0, config, &starts, seed).or_raise()?,
            workers: Workers::new(threads)?,
        })
    }

    /// A dataset's arrays, by name. `network` is one of ours, or a callback.
    fn run<'py>(&mut self, network: &Bound<'py, PyAny>, plies: u32, observation: &str) -> PyResult<Bound<'py, PyDict>> {
        let observation = kind_of_planes(observation)?;
        let shard = match network.cast::<Network>() {
            Ok(network) => self.run_with_network(network, plies, observation)?,
            Err(_) => self.run_with_callback(network, plies, observation)?,
        };
        arrays(network.py(), shard, self.play.game(), observation)
    }
}

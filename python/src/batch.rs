//! What `funjin.BatchEnv` is made of. The Python class checks the arguments.

use crate::convert::{action_array, ending_dict, lend, observation, padded_actions, ply_cap};
use crate::errors::{IllegalActionError, IntoException, OrRaise, invalid};
use crate::game::PyGame;
use crate::history::History;
use crate::state::State;
use crate::view::View;
use funjin_env::{Action, AutoReset, BatchConfig, BatchEnv, Episode, Error, Observation, PartialMove, Position};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, ToPyArray};
use pyo3::exceptions::PyIndexError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use std::process;

/// A seed from which the environments count up, or one for each. `None` leaves a generator as it is.
#[derive(FromPyObject)]
enum Seeds {
    First(u64),
    Each(Vec<Option<u64>>),
}

/// The dict of settings that `funjin.BatchEnv` keeps.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Settings<'py> {
    threads: usize,
    max_plies: Option<i128>,
    starts: Vec<PyRef<'py, State>>,
    auto_reset: String,
    observation: String,
    masks: bool,
    staged: bool,
}

impl Settings<'_> {
    fn config(&self, envs: usize) -> PyResult<BatchConfig> {
        let mut config = BatchConfig::new(envs);
        config.threads = self.threads;
        config.max_plies = ply_cap(self.max_plies)?;
        config.starts = self.starts.iter().map(|state| position_of(state)).collect();
        config.auto_reset = match self.auto_reset.as_str() {
            "same-step" => AutoReset::SameStep,
            "next-step" => AutoReset::NextStep,
            "disabled" => AutoReset::Disabled,
            other => return Err(invalid(format!("unknown auto-reset mode `{other}`"))),
        };
        config.observation = observation(&self.observation)?;
        config.masks = self.masks;
        config.staged = self.staged;
        Ok(config)
    }
}

fn position_of(state: &State) -> Position {
    state.episode.position().clone()
}

#[pyclass(module = "funjin._funjin")]
pub struct Batch {
    /// Never replaced: NumPy arrays point into its memory.
    env: BatchEnv,
    /// The process that has the batch's threads, if there are any.
    thread_owner: Option<u32>,
    observation: Observation,
    histories: Vec<History>,
    to_move: Vec<i8>,
    actions: Vec<Action>,
}

impl Batch {
    pub fn env(&self) -> &BatchEnv {
        &self.env
    }

    /// An index as Python reads it: negative ones count from the end.
    fn index(&self, index: isize) -> PyResult<usize> {
        let envs = self.env.envs();
        let from_start = if index < 0 { index + envs as isize } else { index };
        match usize::try_from(from_start) {
            Ok(found) if found < envs => Ok(found),
            _ => Err(PyIndexError::new_err(format!(
                "there is no environment {index} in a batch of {envs}"
            ))),
        }
    }

    fn view(&self, index: isize) -> PyResult<View<'_>> {
        let index = self.index(index)?;
        Ok(View {
            episode: self.env.episode(index),
            partial: self.env.partial_move(index),
        })
    }

    fn seed(&mut self, seeds: &Seeds) {
        match seeds {
            Seeds::First(seed) => self.env.seed(*seed),
            Seeds::Each(seeds) => {
                for (index, seed) in (0..self.env.envs()).zip(seeds) {
                    if let Some(seed) = seed {
                        self.env.seed_one(index, *seed);
                    }
                }
            }
        }
    }

    /// A forked child has none of its parent's threads.
    fn restart_threads_if_forked(&mut self) -> PyResult<()> {
        if self.thread_owner.is_some_and(|owner| owner != process::id()) {
            self.env.restart_threads().or_raise()?;
            self.thread_owner = Some(process::id());
        }
        Ok(())
    }

    fn advance(&mut self, numbers: &[i64]) -> PyResult<()> {
        self.restart_threads_if_forked()?;
        // A number that is no action is not refused yet, since an ended episode may ignore it.
        for (action, &number) in self.actions.iter_mut().zip(numbers) {
            *action = Action(number.try_into().unwrap_or(u32::MAX));
        }
        match self.env.step(&self.actions) {
            Ok(()) => {
                self.record_changes();
                Ok(())
            }
            Err(Error::IllegalAction { env, .. }) if u32::try_from(numbers[env]).is_err() => {
                let message = format!("environment {env}: there is no action {}", numbers[env]);
                Err(IllegalActionError::new_err(message))
            }
            Err(error) => Err(error.into_exception()),
        }
    }

    /// Brings the histories and `to_move` up to date, after a step or a reset.
    fn record_changes(&mut self) {
        for (index, history) in self.histories.iter_mut().enumerate() {
            let episode = self.env.episode(index);
            self.to_move[index] = episode.side_to_move().index() as i8;
            if episode.plies() == 0 {
                *history = History::new(episode.position());
            } else {
                history.moves.extend(self.env.played(index));
            }
        }
    }

    /// Adds `final_obs` and `final_info` as Gymnasium spells them, if the last step ended any episode.
    fn add_endings(&self, info: &Bound<PyDict>) -> PyResult<()> {
        let py = info.py();
        let done = &self.env.terminated() | &self.env.truncated();
        if !done.iter().any(|&done| done) {
            return Ok(());
        }

        let mut observations = Vec::with_capacity(done.len());
        let mut infos = Vec::with_capacity(done.len());
        for index in 0..done.len() {
            match self.env.finished(index) {
                Some(episode) => {
                    observations.push(self.final_observation(py, episode).unbind());
                    infos.push(final_info(py, episode)?.into_any().unbind());
                }
                None => {
                    observations.push(py.None());
                    infos.push(py.None());
                }
            }
        }
        info.set_item(intern!(py, "final_obs"), observations.into_pyarray(py))?;
        info.set_item(intern!(py, "_final_obs"), done.to_pyarray(py))?;
        info.set_item(intern!(py, "final_info"), infos.into_pyarray(py))?;
        info.set_item(intern!(py, "_final_info"), done.to_pyarray(py))
    }

    fn final_observation<'py>(&self, py: Python<'py>, episode: &Episode) -> Bound<'py, PyAny> {
        let nothing_chosen = self.env.partial_move(0).map(|_| PartialMove::new(episode));
        let view = View {
            episode,
            partial: nothing_chosen.as_ref(),
        };
        match self.observation {
            Observation::Board => view.board().into_pyarray(py).into_any(),
            _ => view.planes(self.observation).into_pyarray(py).into_any(),
        }
    }
}

fn final_info<'py>(py: Python<'py>, episode: &Episode) -> PyResult<Bound<'py, PyDict>> {
    let info = PyDict::new(py);
    info.set_item(intern!(py, "position"), episode.position().to_string())?;
    info.set_item(intern!(py, "ending"), ending_dict(py, episode)?)?;
    Ok(info)
}

impl Drop for Batch {
    fn drop(&mut self) {
        // Ending threads that are not there could wait for a lock that one of them held.
        drop(self.restart_threads_if_forked());
    }
}

#[pymethods]
impl Batch {
    #[new]
    fn new(game: &PyGame, envs: usize, seeds: Seeds, settings: Settings) -> PyResult<Batch> {
        let config = settings.config(envs)?;
        let observation = config.observation;
        let mut batch = Batch {
            env: BatchEnv::new(&game.0, config).or_raise()?,
            thread_owner: (settings.threads != 1).then(process::id),
            observation,
            histories: vec![History::new(&game.0.start()); envs],
            to_move: vec![0; envs],
            actions: vec![Action::PASS; envs],
        };
        batch.seed(&seeds);
        batch.env.reset();
        batch.record_changes();
        Ok(batch)
    }

    /// Reseeds, then restarts the chosen environments.
    fn reset_where(&mut self, py: Python, seeds: Option<Seeds>, chosen: Vec<bool>) -> PyResult<()> {
        self.restart_threads_if_forked()?;
        if let Some(seeds) = &seeds {
            self.seed(seeds);
        }
        py.detach(|| {
            self.env.reset_where(|index| chosen.get(index) == Some(&true));
            self.record_changes();
        });
        Ok(())
    }

    /// Restarts each environment that is given a state, then reseeds.
    fn reset_to(&mut self, py: Python, seeds: Option<Seeds>, starts: Vec<Option<PyRef<State>>>) -> PyResult<()> {
        self.restart_threads_if_forked()?;
        let starts: Vec<_> = starts.iter().map(|start| start.as_deref().map(position_of)).collect();
        py.detach(|| self.env.reset_to(&starts)).or_raise()?;
        self.record_changes();
        if let Some(seeds) = &seeds {
            self.seed(seeds);
        }
        Ok(())
    }

    /// The state of each environment's random generator, as JSON.
    fn generators(&self) -> String {
        let generators: Vec<_> = (0..self.env.envs()).map(|index| self.env.generator(index)).collect();
        serde_json::json!(generators).to_string()
    }

    /// Goes on from the states and the generators of another batch with the same settings.
    fn resume(&mut self, states: Vec<PyRef<State>>, generators: &str) -> PyResult<()> {
        self.restart_threads_if_forked()?;
        let generators: Vec<_> = serde_json::from_str(generators).map_err(invalid)?;
        let mut snapshots = Vec::with_capacity(states.len());
        for (state, generator) in states.iter().zip(generators) {
            snapshots.push(funjin_env::Snapshot::new(
                state.episode.clone(),
                state.partial.clone(),
                generator,
            ));
        }
        self.env.resume(&snapshots).or_raise()?;
        self.histories = states.iter().map(|state| state.history.clone()).collect();
        self.record_changes();
        Ok(())
    }

    /// What `BatchEnv.step` returns; or `None`, having done nothing, unless given one int64 for each
    /// environment. A step leaves the interpreter out of cache, so the usual case runs no more Python.
    fn step<'py>(this: &Bound<'py, Self>, actions: &Bound<PyAny>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let py = this.py();
        let Ok(array) = actions.cast::<PyArray1<i64>>() else {
            return Ok(None);
        };
        let array = array.try_readonly()?;
        let Ok(numbers) = array.as_slice() else {
            return Ok(None);
        };
        {
            let batch = &mut *this.try_borrow_mut()?;
            if numbers.len() != batch.env.envs() {
                return Ok(None);
            }
            py.detach(|| batch.advance(numbers))?;
        }

        let (observations, info) = Batch::show(this)?;
        let batch = this.try_borrow()?;
        batch.add_endings(&info)?;
        let rewards = batch.env.rewards().to_pyarray(py);
        let terminated = batch.env.terminated().to_pyarray(py);
        let truncated = batch.env.truncated().to_pyarray(py);
        let result = (observations, rewards, terminated, truncated, info).into_pyobject(py)?;
        Ok(Some(result))
    }

    /// The observations, and `info`. They and its masks are lent.
    fn show<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyDict>)> {
        let py = this.py();
        let owner = this.as_any();
        let batch = this.try_borrow()?;
        let env = &batch.env;
        let info = PyDict::new(py);

        // SAFETY: a BatchEnv's arrays never move, and this one lives as long as `owner`.
        let observations = unsafe {
            if env.masks().ncols() > 0 {
                info.set_item(intern!(py, "action_mask"), lend(env.masks(), owner)?)?;
            }
            match env.boards() {
                None => lend(env.planes(), owner)?,
                Some(boards) if env.partial_move(0).is_none() => lend(boards, owner)?,
                Some(boards) => {
                    let shape = (env.envs(), 2, env.game().ranks(), env.game().files());
                    lend(boards.into_shape_with_order(shape).map_err(invalid)?, owner)?
                }
            }
        };
        info.set_item(intern!(py, "to_move"), batch.to_move.to_pyarray(py))?;
        Ok((observations, info))
    }

    fn sample_legal<'py>(&mut self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        self.env.sample_legal(&mut self.actions);
        action_array(py, &self.actions)
    }

    fn legal_actions<'py>(&self, py: Python<'py>, index: isize) -> PyResult<Bound<'py, PyArray1<i64>>> {
        Ok(action_array(py, self.view(index)?.legal_actions()))
    }

    fn all_legal_actions<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<i64>> {
        let indices = 0..self.env.envs();
        let lists: Vec<_> = indices.map(|index| self.env.legal_actions(index)).collect();
        padded_actions(&lists).into_pyarray(py)
    }

    fn position(&self, index: isize) -> PyResult<String> {
        Ok(self.view(index)?.episode.position().to_string())
    }

    fn move_text(&self, index: isize, action: &Bound<PyAny>) -> PyResult<String> {
        self.view(index)?.move_text(action)
    }

    fn action(&self, index: isize, text: &str) -> PyResult<u32> {
        self.view(index)?.action(text)
    }

    fn state(&self, index: isize) -> PyResult<State> {
        let index = self.index(index)?;
        Ok(State {
            episode: self.env.episode(index).clone(),
            partial: self.env.partial_move(index).cloned(),
            history: self.histories[index].clone(),
            observation: self.observation,
        })
    }
}

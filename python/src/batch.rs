//! What `funjin.BatchEnv` is made of. The Python class checks the arguments.

use crate::convert::{action_array, ending_dict, lend, padded_actions, ply_cap};
use crate::errors::{Exception, IllegalActionError, OrRaise, invalid};
use crate::game::PyGame;
use crate::state::{Past, State};
use crate::view::View;
use funjin_env::{Action, AutoReset, BatchConfig, BatchEnv, Error, Observation, PartialMove, Position};
use numpy::{IntoPyArray, PyArray1, PyArray2, PyArrayMethods, ToPyArray};
use pyo3::exceptions::PyIndexError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

type Column<'py, T> = Bound<'py, PyArray1<T>>;

#[pyclass(module = "funjin._funjin")]
pub struct Batch {
    /// Never replaced: NumPy arrays point into its memory.
    pub env: BatchEnv,
    observation: Observation,
    pasts: Vec<Past>,
    to_move: Vec<i8>,
    actions: Vec<Action>,
}

impl Batch {
    fn view(&self, index: isize) -> PyResult<View<'_>> {
        let index = self.index(index)?;
        Ok(View {
            episode: self.env.episode(index),
            partial: self.env.partial_move(index),
        })
    }

    fn index(&self, index: isize) -> PyResult<usize> {
        let envs = self.env.envs();
        let found = if index < 0 {
            envs.checked_add_signed(index)
        } else {
            Some(index as usize)
        };
        let missing = || PyIndexError::new_err(format!("there is no environment {index} in a batch of {envs}"));
        found.filter(|&index| index < envs).ok_or_else(missing)
    }

    fn advance(&mut self, py: Python, numbers: &[i64]) -> PyResult<()> {
        // A number that is no action is not refused yet, since an ended episode may ignore it.
        for (action, &number) in self.actions.iter_mut().zip(numbers) {
            *action = Action(number.try_into().unwrap_or(u32::MAX));
        }
        py.detach(|| self.env.step(&self.actions).map(|()| self.take_note()))
            .map_err(|error| match error {
                Error::IllegalAction { env, .. } if u32::try_from(numbers[env]).is_err() => {
                    IllegalActionError::new_err(format!("environment {env}: there is no action {}", numbers[env]))
                }
                other => other.exception(),
            })
    }

    /// Adds `final_obs` and `final_info` as Gymnasium spells them, if the last step ended any episode.
    fn add_endings(&self, info: &Bound<PyDict>) -> PyResult<()> {
        let (py, done) = (info.py(), &self.env.terminated() | &self.env.truncated());
        if !done.iter().any(|&done| done) {
            return Ok(());
        }
        let [mut observations, mut details] = [(); 2].map(|()| done.iter().map(|_| py.None()).collect::<Vec<_>>());
        for (index, episode) in (0..done.len()).filter_map(|index| Some((index, self.env.finished(index)?))) {
            let partial = self.env.partial_move(index).map(|_| PartialMove::new(episode));
            observations[index] = View {
                episode,
                partial: partial.as_ref(),
            }
            .observation(py, self.observation)
            .unbind();
            let detail = PyDict::new(py);
            detail.set_item(intern!(py, "position"), episode.position().to_string())?;
            detail.set_item(
                intern!(py, "ending"),
                episode.ending().map(|ending| ending_dict(py, ending)).transpose()?,
            )?;
            details[index] = detail.into_any().unbind();
        }
        info.set_item(intern!(py, "final_obs"), observations.into_pyarray(py))?;
        info.set_item(intern!(py, "_final_obs"), done.to_pyarray(py))?;
        info.set_item(intern!(py, "final_info"), details.into_pyarray(py))?;
        info.set_item(intern!(py, "_final_info"), done.to_pyarray(py))
    }

    /// Follows a step or a reset.
    fn take_note(&mut self) {
        for (index, (past, to_move)) in self.pasts.iter_mut().zip(&mut self.to_move).enumerate() {
            let episode = self.env.episode(index);
            *to_move = episode.side_to_move().index() as i8;
            if episode.plies() == 0 {
                *past = Past::new(episode.position());
            } else {
                past.moves.extend(self.env.played(index));
            }
        }
    }
}

fn position_of(state: &State) -> Position {
    state.episode.position().clone()
}

#[pymethods]
impl Batch {
    #[new]
    #[pyo3(signature = (game, envs, *, seed, threads, max_plies, starts, auto_reset, board, masks, staged))]
    #[allow(clippy::too_many_arguments)]
    fn new(
        game: &PyGame,
        envs: usize,
        seed: u64,
        threads: usize,
        max_plies: Option<i128>,
        starts: Vec<PyRef<State>>,
        auto_reset: &str,
        board: bool,
        masks: bool,
        staged: bool,
    ) -> PyResult<Batch> {
        let mut config = BatchConfig::new(envs);
        (config.seed, config.threads, config.masks, config.staged) = (seed, threads, masks, staged);
        config.max_plies = ply_cap(max_plies)?;
        config.starts = starts.iter().map(|state| position_of(state)).collect();
        config.observation = if board { Observation::Board } else { Observation::Planes };
        config.auto_reset = match auto_reset {
            "same-step" => AutoReset::SameStep,
            "next-step" => AutoReset::NextStep,
            "disabled" => AutoReset::Disabled,
            other => return Err(invalid(format!("unknown auto-reset mode `{other}`"))),
        };
        let observation = config.observation;
        let env = BatchEnv::new(&game.0, config).or_raise()?;
        let pasts = vec![Past::new(&game.0.start()); envs];
        let mut batch = Batch {
            env,
            observation,
            pasts,
            to_move: vec![0; envs],
            actions: vec![Action::PASS; envs],
        };
        batch.take_note();
        Ok(batch)
    }

    /// Restarts the chosen environments, each from its own state if it has one.
    fn reset(
        &mut self,
        py: Python,
        seed: Option<u64>,
        chosen: Vec<bool>,
        starts: Vec<Option<PyRef<State>>>,
    ) -> PyResult<()> {
        let starts: Vec<_> = starts.iter().map(|start| start.as_deref().map(position_of)).collect();
        py.detach(|| {
            if starts.is_empty() {
                seed.into_iter().for_each(|seed| self.env.seed(seed));
                self.env.reset_where(|index| chosen.get(index) == Some(&true));
            } else {
                self.env.reset_to(&starts).or_raise()?;
                seed.into_iter().for_each(|seed| self.env.seed(seed));
            }
            self.take_note();
            Ok(())
        })
    }

    /// What `BatchEnv.step` returns; or `None`, having done nothing, unless given one int64 for each
    /// environment. A step leaves the interpreter out of cache, so the usual case runs no more Python.
    fn step<'py>(this: &Bound<'py, Self>, actions: &Bound<PyAny>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        let py = this.py();
        let Ok(array) = actions.cast::<PyArray1<i64>>() else {
            return Ok(None);
        };
        let (array, mut batch) = (array.try_readonly()?, this.try_borrow_mut()?);
        let Some(numbers) = array
            .as_slice()
            .ok()
            .filter(|numbers| numbers.len() == batch.env.envs())
        else {
            return Ok(None);
        };
        batch.advance(py, numbers)?;
        drop(batch);
        let ((observations, info), batch) = (Batch::show(this)?, this.try_borrow()?);
        batch.add_endings(&info)?;
        let (terminated, truncated) = (
            batch.env.terminated().to_pyarray(py),
            batch.env.truncated().to_pyarray(py),
        );
        (
            observations,
            batch.env.rewards().to_pyarray(py),
            terminated,
            truncated,
            info,
        )
            .into_pyobject(py)
            .map(Some)
    }

    /// The observations, and `info`. They and its masks are lent.
    fn show<'py>(this: &Bound<'py, Self>) -> PyResult<(Bound<'py, PyAny>, Bound<'py, PyDict>)> {
        let (py, batch) = (this.py(), this.try_borrow()?);
        let (env, owner, info) = (&batch.env, this.as_any(), PyDict::new(py));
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

    fn sample_legal<'py>(&mut self, py: Python<'py>) -> Column<'py, i64> {
        self.env.sample_legal(&mut self.actions);
        action_array(py, &self.actions)
    }

    fn legal_actions<'py>(&self, py: Python<'py>, index: isize) -> PyResult<Column<'py, i64>> {
        Ok(action_array(py, self.view(index)?.legal_actions()))
    }

    fn all_legal_actions<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<i64>> {
        let lists: Vec<_> = (0..self.env.envs())
            .map(|index| self.env.legal_actions(index))
            .collect();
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
        let View { episode, partial } = self.view(index)?;
        Ok(State {
            episode: episode.clone(),
            partial: partial.cloned(),
            past: self.pasts[self.index(index)?].clone(),
        })
    }
}

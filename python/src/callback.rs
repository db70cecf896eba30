//! A user's network, called with a batch of positions.

use crate::answer::{self, Logits};
use crate::convert::{kind_of_planes, padded_actions};
use crate::errors::invalid;
use funjin_env::ndarray::{Array3, Axis, stack};
use funjin_env::{Action, Episode, Game, Observation, Timeline};
use funjin_search::{Leaf, Search, Value, batch};
use numpy::{IntoPyArray, PyReadonlyArrayDyn};
use pyo3::prelude::*;

/// How far a game has come, which its `progress` plane shows.
#[derive(Clone, Copy, Default)]
pub struct Stage {
    plies: u32,
    max_plies: Option<u32>,
}

impl Stage {
    pub fn of(episode: &Episode) -> Stage {
        Stage {
            plies: episode.plies(),
            max_plies: episode.max_plies(),
        }
    }
}

/// One position.
pub struct Input {
    planes: Array3<u8>,
    actions: Vec<Action>,
}

impl Input {
    pub fn new(timeline: &Timeline, actions: &[Action], stage: Stage, observation: Observation) -> Input {
        Input {
            planes: timeline.observe(observation, stage.plies, stage.max_plies),
            actions: actions.to_vec(),
        }
    }

    /// Of a search whose root is at `root`.
    pub fn of_leaf(leaf: &Leaf, root: Stage, observation: Observation) -> Input {
        let plies = root.plies + leaf.depth;
        Input::new(leaf.timeline, leaf.actions, Stage { plies, ..root }, observation)
    }
}

/// The network's opinion of it.
pub struct Output {
    pub logits: Vec<f32>,
    pub value: Value,
}

/// What a `funjin._callback.Callback` is to be shown.
pub fn observation(callback: &Bound<PyAny>) -> PyResult<Observation> {
    kind_of_planes(&callback.getattr("observation")?.extract::<String>()?)
}

/// Calls it on the leaves of some searches, which `inputs` are in their order, and hands each its answer.
pub fn answer<'a>(
    callback: &Bound<PyAny>,
    game: &Game,
    inputs: &[Input],
    searches: impl IntoIterator<Item = &'a mut Search>,
) -> PyResult<()> {
    let outputs = call(callback, game, inputs)?;
    batch::answer(
        searches,
        outputs.iter().map(|output| (output.value, &output.logits[..])),
    );
    Ok(())
}

/// Calls it once.
pub fn call(callback: &Bound<PyAny>, game: &Game, inputs: &[Input]) -> PyResult<Vec<Output>> {
    let py = callback.py();
    let planes: Vec<_> = inputs.iter().map(|input| input.planes.view()).collect();
    let planes = py.detach(|| stack(Axis(0), &planes)).map_err(invalid)?;
    let actions: Vec<_> = inputs.iter().map(|input| &input.actions).collect();
    let actions = padded_actions(&actions);
    let shape = actions.dim().into();

    let answer = callback.call1((planes.into_pyarray(py), actions.into_pyarray(py)))?;
    let (logits, values): (PyReadonlyArrayDyn<f32>, PyReadonlyArrayDyn<f32>) = answer.extract()?;
    let logits = Logits::new(logits.as_array(), shape, game.action_count())?;
    let values = answer::values(values.as_array(), inputs.len())?;

    let mut outputs = Vec::with_capacity(inputs.len());
    for (row, (input, value)) in inputs.iter().zip(values).enumerate() {
        let logits = logits.of_row(row, &input.actions)?;
        outputs.push(Output { logits, value });
    }
    Ok(outputs)
}

//! A user's network, called with a batch of positions.

use crate::convert::{kind_of_planes, padded_actions};
use crate::errors::invalid;
use crate::game::PyGame;
use funjin_env::ndarray::{Array3, Axis, stack};
use funjin_env::{Action, Episode, Game, Observation, Timeline};
use funjin_search::{Leaf, Search, Value, batch};
use numpy::{IntoPyArray, PyReadonlyArray2};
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
    let shape = actions.dim();

    let answer = callback.call1((PyGame(game.clone()), planes.into_pyarray(py), actions.into_pyarray(py)))?;
    let (logits, values): (PyReadonlyArray2<f32>, PyReadonlyArray2<f32>) = answer.extract()?;
    let logits = logits.as_array();
    let values = values.as_array();
    if logits.dim() != shape || values.dim() != (inputs.len(), 2) {
        return Err(invalid("the logits or the values have the wrong shape"));
    }

    let mut outputs = Vec::with_capacity(inputs.len());
    for (row, input) in inputs.iter().enumerate() {
        outputs.push(Output {
            logits: logits.row(row).iter().take(input.actions.len()).copied().collect(),
            value: Value {
                score: values[[row, 0]],
                draw: values[[row, 1]],
            },
        });
    }
    Ok(outputs)
}

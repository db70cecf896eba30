//! A user's network, called with a batch of positions.

use crate::convert::padded_actions;
use crate::errors::invalid;
use crate::game::PyGame;
use funjin_env::ndarray::{Array3, Axis, stack};
use funjin_env::{Action, Game};
use funjin_search::Value;
use numpy::{IntoPyArray, PyReadonlyArray2};
use pyo3::prelude::*;

/// One position.
pub struct Input {
    pub planes: Array3<u8>,
    pub actions: Vec<Action>,
}

/// The network's opinion of it.
pub struct Output {
    pub logits: Vec<f32>,
    pub value: Value,
}

/// Calls a `funjin._callback.Callback` once.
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

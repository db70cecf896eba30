//! A user's network, called with a batch of positions.

use crate::convert::padded_actions;
use crate::errors::invalid;
use crate::game::PyGame;
use funjin_env::ndarray::{Array3, Axis, stack};
use funjin_env::{Action, Game};
use funjin_search::Value;
use numpy::{IntoPyArray, PyReadonlyArray2};
use pyo3::prelude::*;

pub struct Question {
    pub planes: Array3<u8>,
    pub actions: Vec<Action>,
}

pub struct Answer {
    pub logits: Vec<f32>,
    pub value: Value,
}

/// Calls a user's `evaluate` once. The Python side has wrapped it, so that it takes the game first and
/// gives float32 logits in the shape of the actions, and a row of score and draw for each position.
pub fn ask(evaluate: &Bound<PyAny>, game: &Game, questions: &[Question]) -> PyResult<Vec<Answer>> {
    let py = evaluate.py();
    let (planes, actions) = py.detach(|| {
        let planes: Vec<_> = questions.iter().map(|question| question.planes.view()).collect();
        let lists: Vec<_> = questions.iter().map(|question| &question.actions).collect();
        (stack(Axis(0), &planes), padded_actions(&lists))
    });
    let shape = actions.dim();
    let answer = evaluate.call1((
        PyGame(game.clone()),
        planes.map_err(invalid)?.into_pyarray(py),
        actions.into_pyarray(py),
    ))?;
    let (logits, values): (PyReadonlyArray2<f32>, PyReadonlyArray2<f32>) = answer.extract()?;
    let (logits, values) = (logits.as_array(), values.as_array());
    if (logits.dim(), values.dim()) != (shape, (questions.len(), 2)) {
        return Err(invalid("the logits or the values have the wrong shape"));
    }
    let answer = |(row, question): (usize, &Question)| Answer {
        logits: logits.row(row).iter().take(question.actions.len()).copied().collect(),
        value: Value {
            score: values[[row, 0]],
            draw: values[[row, 1]],
        },
    };
    Ok(questions.iter().enumerate().map(answer).collect())
}

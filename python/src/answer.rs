//! Reading what a user's network returns, in any of the shapes that it may.

use crate::errors::invalid;
use funjin_env::Action;
use funjin_env::ndarray::{ArrayView1, ArrayView2, ArrayViewD, Ix2};
use funjin_search::Value;
use pyo3::PyResult;

/// Rounding may leave a value this far out of range; anything more is a missing tanh or softmax.
const TOLERANCE: f32 = 0.01;

/// As Python prints it.
fn shape_text(shape: &[usize]) -> String {
    match shape {
        [length] => format!("({length},)"),
        _ => format!("{shape:?}").replace('[', "(").replace(']', ")"),
    }
}

/// A row for each position, with a column for each of its legal actions or for each action of the game.
pub struct Logits<'a> {
    rows: ArrayView2<'a, f32>,
    is_dense: bool,
}

impl<'a> Logits<'a> {
    pub fn new(array: ArrayViewD<'a, f32>, legal_shape: [usize; 2], action_count: usize) -> PyResult<Logits<'a>> {
        let dense_shape = [legal_shape[0], action_count];
        let is_dense = array.shape() != legal_shape;
        if is_dense && array.shape() != dense_shape {
            let [legal, dense, given] = [&legal_shape, &dense_shape, array.shape()].map(shape_text);
            return Err(invalid(format!(
                "evaluate must return logits of shape {legal}, like legal_actions, or {dense}, not {given}"
            )));
        }
        let rows = array.into_dimensionality::<Ix2>().map_err(invalid)?;
        Ok(Logits { rows, is_dense })
    }

    /// Those of one position's legal actions.
    pub fn of_row(&self, row: usize, actions: &[Action]) -> PyResult<Vec<f32>> {
        let all = self.rows.row(row);
        let logits: Vec<f32> = if self.is_dense {
            actions.iter().map(|action| all[action.index()]).collect()
        } else {
            all.iter().take(actions.len()).copied().collect()
        };
        match logits.iter().zip(actions).find(|(logit, _)| !logit.is_finite()) {
            Some((logit, action)) => {
                let message = format!("evaluate gave the logit {logit} to action {}, in row {row}", action.0);
                Err(invalid(message.to_lowercase()))
            }
            None => Ok(logits),
        }
    }
}

/// From a score for each of `count` positions, or the chances of a win, a draw and a loss.
pub fn values(array: ArrayViewD<f32>, count: usize) -> PyResult<Vec<Value>> {
    let columns = match *array.shape() {
        [rows] if rows == count => 1,
        [rows, columns @ (1 | 3)] if rows == count => columns,
        _ => {
            let given = shape_text(array.shape());
            let cause = format!("evaluate must return values of shape ({count},) or ({count}, 3), not {given}");
            return Err(invalid(cause));
        }
    };
    let rows = array.to_shape((count, columns)).map_err(invalid)?;
    rows.outer_iter()
        .enumerate()
        .map(|(row, numbers)| value(row, numbers))
        .collect()
}

fn value(row: usize, numbers: ArrayView1<f32>) -> PyResult<Value> {
    let is_score = numbers.len() == 1;
    let (least, rule) = if is_score {
        (-1.0, "a value is -1 to 1")
    } else {
        (0.0, "chances of a win, a draw and a loss are 0 to 1")
    };
    let range = least - TOLERANCE..=1.0 + TOLERANCE;
    if !numbers.iter().all(|number| range.contains(number)) {
        let message = format!("evaluate gave the value {numbers} in row {row}; {rule}");
        return Err(invalid(message.to_lowercase()));
    }
    Ok(if is_score {
        Value {
            score: numbers[0],
            draw: 0.0,
        }
    } else {
        Value {
            score: numbers[0] - numbers[2],
            draw: numbers[1],
        }
    })
}

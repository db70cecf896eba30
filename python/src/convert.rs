//! Small conversions between Python's values and the crates'.

use crate::errors::{IllegalActionError, invalid};
use funjin_env::ndarray::{Array2, ArrayView, Dimension};
use funjin_env::{Action, Episode, Observation};
use numpy::{Element, PyArray, PyArray1, PyArrayMethods};
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict};
use serde::Serialize;

/// Fills the rows of legal actions that are shorter than the longest.
const NO_ACTION: i64 = -1;

/// One action, from any kind of integer.
pub fn action(value: &Bound<PyAny>) -> PyResult<Action> {
    match value.extract::<u32>() {
        Ok(number) if !value.is_instance_of::<PyBool>() => Ok(Action(number)),
        Err(error) if error.is_instance_of::<PyOverflowError>(value.py()) => {
            Err(IllegalActionError::new_err(format!("there is no action {value}")))
        }
        _ => Err(PyTypeError::new_err(format!(
            "an action is an integer, not {}",
            value.repr()?
        ))),
    }
}

pub fn ply_cap(max_plies: Option<i128>) -> PyResult<Option<u32>> {
    let Some(cap) = max_plies else { return Ok(None) };
    match u32::try_from(cap) {
        Ok(cap @ 1..) => Ok(Some(cap)),
        _ => Err(invalid(format!("max_plies must be 1 to {}, not {cap}", u32::MAX))),
    }
}

/// One of the names that `funjin._arguments` lets through.
pub fn observation(name: &str) -> PyResult<Observation> {
    match name {
        "planes" => Ok(Observation::Planes),
        "attacks" => Ok(Observation::Attacks),
        "board" => Ok(Observation::Board),
        other => Err(invalid(format!("unknown observation `{other}`"))),
    }
}

/// The same where only planes will do.
pub fn kind_of_planes(name: &str) -> PyResult<Observation> {
    match observation(&name.to_ascii_lowercase()) {
        Ok(observation) if observation != Observation::Board => Ok(observation),
        _ => Err(invalid(format!(
            "observation must be one of 'planes', 'attacks', not '{name}'"
        ))),
    }
}

pub fn action_array<'py>(py: Python<'py>, actions: &[Action]) -> Bound<'py, PyArray1<i64>> {
    PyArray1::from_iter(py, actions.iter().map(|action| i64::from(action.0)))
}

pub fn sorted_actions(actions: &[Action]) -> Vec<Action> {
    let mut actions = actions.to_vec();
    actions.sort_unstable();
    actions
}

pub fn sorted_legal_actions(episodes: &[Episode]) -> Vec<Vec<Action>> {
    let lists = episodes.iter().map(Episode::legal_actions);
    lists.map(sorted_actions).collect()
}

/// A row for each list, padded with [`NO_ACTION`].
pub fn padded_actions(lists: &[impl AsRef<[Action]>]) -> Array2<i64> {
    let width = lists.iter().map(|list| list.as_ref().len()).max().unwrap_or(0);
    let mut numbers = Vec::with_capacity(lists.len() * width);
    for (row, list) in lists.iter().enumerate() {
        numbers.extend(list.as_ref().iter().map(|action| i64::from(action.0)));
        numbers.resize((row + 1) * width, NO_ACTION);
    }
    Array2::from_shape_vec((lists.len(), width), numbers).expect("filled to this shape")
}

/// `None` while the episode is on.
pub fn ending_dict<'py>(py: Python<'py>, episode: &Episode) -> PyResult<Option<Bound<'py, PyDict>>> {
    let Some(ending) = episode.ending() else {
        return Ok(None);
    };
    let dict = PyDict::new(py);
    dict.set_item("result", ending.result())?;
    dict.set_item("reason", ending.reason())?;
    Ok(Some(dict))
}

/// A value as `json.loads` gives it, so that it is what the command line prints.
pub fn json_to_python<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    let text = serde_json::to_string(value).map_err(invalid)?;
    py.import("json")?.call_method1("loads", (text,))
}

/// A read-only NumPy array over `view`'s memory, which keeps `owner` alive.
///
/// # Safety
/// The memory must neither move nor be freed while `owner` lives.
pub unsafe fn lend<'py, T: Element, D: Dimension>(
    view: ArrayView<T, D>,
    owner: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    // SAFETY: the caller's promise.
    let array = unsafe { PyArray::borrow_from_array(&view, owner.clone()) };
    array.try_readwrite()?.make_nonwriteable();
    Ok(array.into_any())
}

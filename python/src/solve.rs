//! What `funjin.solve` is made of.

use crate::convert::json_to_python;
use crate::errors::invalid;
use crate::interrupt::interruptible;
use crate::state::State;
use funjin_search::Budget;
use pyo3::prelude::*;
use std::sync::atomic::Ordering;
use std::time::Duration;

#[pyfunction]
pub fn solve<'py>(py: Python<'py>, state: &State, seconds: f64, megabytes: u32) -> PyResult<Bound<'py, PyAny>> {
    let time = Duration::try_from_secs_f64(seconds).map_err(invalid)?;
    let budget = Budget::new(None, None, Some(time));
    let problem = &state.episode;
    let solution = interruptible(py, |stop| {
        let go_on = |_| !stop.load(Ordering::Relaxed);
        Ok(funjin_search::solve(problem, budget, megabytes, go_on))
    })?;
    json_to_python(py, &solution.to_json(problem))
}

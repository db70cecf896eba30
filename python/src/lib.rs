//! `funjin._funjin`, the compiled part of the Python package. The rest is in `../funjin`.

mod answer;
mod batch;
mod callback;
mod convert;
mod episodes;
mod errors;
mod fork;
mod game;
mod history;
mod hub;
mod interrupt;
mod network;
mod opponent;
mod ray;
mod records;
mod run;
mod search;
mod selfplay;
mod solve;
mod state;
mod tournament;
mod usi;
mod view;
mod workers;

use pyo3::prelude::*;
use std::ffi::OsString;

/// Runs a `funjin` command line, program name first, and returns its exit status.
#[pyfunction]
fn run_command(py: Python, arguments: Vec<OsString>) -> u8 {
    py.detach(|| funjin_cli::run_with_ray(arguments, Some(ray::join)))
}

#[pymodule]
fn _funjin(module: &Bound<PyModule>) -> PyResult<()> {
    let illegal_action_error = module.py().get_type::<errors::IllegalActionError>();
    module.add("IllegalActionError", illegal_action_error)?;
    module.add("ENCODING_VERSION", funjin_env::ENCODING_VERSION)?;
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;

    module.add_class::<batch::Batch>()?;
    module.add_class::<game::PyGame>()?;
    module.add_class::<network::Network>()?;
    module.add_class::<opponent::PlayerOpponent>()?;
    module.add_class::<ray::Worker>()?;
    module.add_class::<search::BatchSearch>()?;
    module.add_class::<records::RecordFiles>()?;
    module.add_class::<selfplay::Sampler>()?;
    module.add_class::<state::State>()?;

    module.add_function(wrap_pyfunction!(run_command, module)?)?;
    module.add_function(wrap_pyfunction!(run::open_run, module)?)?;
    module.add_function(wrap_pyfunction!(run::train_run, module)?)?;
    module.add_function(wrap_pyfunction!(search::match_settings, module)?)?;
    module.add_function(wrap_pyfunction!(tournament::tournament, module)?)?;
    module.add_function(wrap_pyfunction!(solve::solve, module)?)?;
    module.add_function(wrap_pyfunction!(usi::serve_usi, module)?)
}

//! `funjin._funjin`, the compiled part of the Python package. The rest is in `../funjin`.

mod agent;
mod batch;
mod callback;
mod convert;
mod errors;
mod game;
mod player;
mod ray;
mod search;
mod state;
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
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("ENCODING_VERSION", funjin_env::ENCODING_VERSION)?;
    module.add(
        "IllegalActionError",
        module.py().get_type::<errors::IllegalActionError>(),
    )?;
    module.add_class::<game::PyGame>()?;
    module.add_class::<state::State>()?;
    module.add_class::<batch::Batch>()?;
    module.add_class::<agent::Network>()?;
    module.add_class::<search::Searcher>()?;
    module.add_class::<player::Seats>()?;
    module.add_class::<ray::Worker>()?;
    module.add_function(wrap_pyfunction!(run_command, module)?)
}

//! What `funjin.Run` is made of. The folder is locked only while one of these functions runs.

use crate::convert::json_to_python;
use crate::errors::{OrRaise, warn};
use crate::game::PyGame;
use crate::interrupt::watched;
use crate::network::Network;
use crate::workers::thread_pool;
use funjin_models::Device;
use funjin_train::{Goal, Init, Request, Run, Setup, Target};
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

#[derive(FromPyObject)]
enum Named<T> {
    Object(T),
    Path(PathBuf),
}

/// The dict that `funjin.Run` keeps.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Arguments<'py> {
    game: Named<PyRef<'py, PyGame>>,
    out: Option<PathBuf>,
    sets: Vec<String>,
    rules: Vec<String>,
    records: Vec<PathBuf>,
    init: Option<Named<PyRef<'py, Network>>>,
    device: String,
    threads: usize,
}

impl Arguments<'_> {
    fn open(self, py: Python) -> PyResult<(Setup, Run)> {
        let mut request = Request::new(match self.game {
            Named::Object(game) => Target::Game(game.0.clone()),
            Named::Path(path) => Target::Named(path.to_string_lossy().into_owned()),
        });
        request.folder = self.out;
        request.overrides.sets = self.sets;
        request.overrides.rules = self.rules;
        request.overrides.records = self.records;
        request.overrides.device = Device::open(&self.device).or_raise()?;
        request.init = self.init.map(|init| match init {
            Named::Object(network) => Init::Agent(network.0.clone()),
            Named::Path(path) => Init::Named(path),
        });
        let open = || -> funjin_train::Result<_> {
            let (setup, init) = request.resolve()?;
            let run = Run::open(&setup, init.as_ref())?;
            Ok((setup, run))
        };
        let pool = thread_pool(self.threads)?;
        py.detach(|| pool.install(open)).or_raise()
    }
}

/// Checks the arguments and makes the folder. It gives that, the settings in force, and the newest network.
#[pyfunction]
pub fn open_run<'py>(py: Python<'py>, arguments: Arguments) -> PyResult<(PathBuf, Bound<'py, PyAny>, Network)> {
    let (setup, run) = arguments.open(py)?;
    warn(py, run.lock_warning())?;
    for note in &run.notes()[..run.notes().len() - run.changes().len()] {
        warn(py, Some(note))?;
    }
    let agent = run.agent().on(&Device::default()).or_raise()?;
    Ok((setup.folder, json_to_python(py, &setup.config)?, Network(agent)))
}

/// Trains towards the first of the goals that is given, or else the config's. `on_share` hears how far it has come.
#[pyfunction]
pub fn train_run(
    arguments: Arguments,
    goals: (Option<u32>, Option<f64>, Option<f64>),
    on_share: &Bound<PyAny>,
    on_generation: &Bound<PyAny>,
) -> PyResult<()> {
    let py = on_share.py();
    let pool = thread_pool(arguments.threads)?;
    let (setup, mut run) = arguments.open(py)?;
    let goal = match goals {
        (Some(generations), ..) => Goal::Generations(generations),
        (_, Some(minutes), _) => Goal::Minutes(minutes),
        (.., Some(minutes)) => Goal::CpuMinutes(minutes),
        _ => Goal::Generations(setup.config.generations),
    };
    let mut training = run.train(goal).or_raise()?;

    let share = AtomicU64::new(0);
    let note_share = |done: f64| share.store(done.to_bits(), Ordering::Relaxed);
    let show_share = || {
        on_share
            .call1((f64::from_bits(share.load(Ordering::Relaxed)),))
            .map(drop)
    };
    loop {
        let advance = |stop: &AtomicBool| pool.install(|| training.advance(stop, &note_share)).or_raise();
        let Some(metrics) = watched(py, advance, show_share)? else {
            return Ok(());
        };
        show_share()?;
        on_generation.call1((json_to_python(py, &metrics)?,))?;
    }
}

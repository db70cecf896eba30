//! Both ends of self-play on Ray. `funjin._ray` carries the bytes between them.

use crate::errors::OrRaise;
use funjin_models::Device;
use funjin_train::{Cluster, Error, Result};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;

/// A `funjin._ray.Cluster`.
struct RayCluster {
    cluster: Py<PyAny>,
    uses_gpus: bool,
}

/// Runs Python. A `ValueError` is the user's to mend; any other is the cluster's failure.
fn attached<T>(work: impl FnOnce(Python) -> PyResult<T>) -> Result<T> {
    Python::attach(|py| match work(py) {
        Ok(value) => Ok(value),
        Err(error) if error.is_instance_of::<PyValueError>(py) => Err(Error::Config(error.value(py).to_string())),
        Err(error) => Err(Error::Machine(format!("Ray failed: {error}"))),
    })
}

pub fn join(address: &str, device: &str, cores: usize) -> Result<Box<dyn Cluster>> {
    let cluster = attached(|py| {
        let module = py.import("funjin._ray")?;
        let cluster = module.call_method1("Cluster", (address, device, cores))?;
        Ok(cluster.unbind())
    })?;
    Ok(Box::new(RayCluster {
        cluster,
        uses_gpus: device != "cpu",
    }))
}

impl Cluster for RayCluster {
    fn uses_gpus(&self) -> bool {
        self.uses_gpus
    }

    fn submit(&mut self, shared: &[u8], tasks: &[Vec<u8>]) -> Result<()> {
        attached(|py| self.cluster.call_method1(py, "submit", (shared, tasks)).map(drop))
    }

    fn poll(&mut self) -> Result<Vec<(usize, Vec<u8>)>> {
        let replies: Vec<(usize, PyBackedBytes)> = attached(|py| self.cluster.call_method0(py, "poll")?.extract(py))?;
        let owned = replies.into_iter().map(|(index, bytes)| (index, bytes.to_vec()));
        Ok(owned.collect())
    }
}

impl Drop for RayCluster {
    fn drop(&mut self) {
        // The run is saved by now, and Ray also cleans up when the process ends.
        drop(attached(|py| self.cluster.call_method0(py, "close")));
    }
}

#[pyclass(module = "funjin._funjin", frozen)]
pub struct Worker(funjin_train::Worker);

#[pymethods]
impl Worker {
    #[new]
    fn new(py: Python, shared: &[u8], device: &str) -> PyResult<Worker> {
        let worker = py.detach(|| funjin_train::Worker::new(shared, &Device::open(device)?));
        Ok(Worker(worker.or_raise()?))
    }

    fn play<'py>(&self, py: Python<'py>, task: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
        let reply = py.detach(|| self.0.play(task)).or_raise()?;
        Ok(PyBytes::new(py, &reply))
    }
}

//! Choosing where a network runs.

use crate::{Error, Result};
use std::fmt;

/// Where a [resnet](crate::ModelKind::Resnet) runs. The default is the CPU. A GPU needs the cargo
/// feature `vulkan` or `cuda`.
#[derive(Debug, Clone)]
pub struct Device {
    pub(crate) burn: burn::tensor::Device,
    name: String,
    kind: Kind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Cpu,
    /// A graphics driver that runs on the CPU.
    Software,
    Gpu(usize),
}

impl Default for Device {
    fn default() -> Device {
        Device {
            burn: burn::tensor::Device::flex(),
            name: "the CPU".into(),
            kind: Kind::Cpu,
        }
    }
}

impl Device {
    /// Opens `cpu`, `gpu`, `gpu:N` (from 0) or `gpu:software`. The error says what to do.
    pub fn open(spelling: &str) -> Result<Device> {
        let spelling = spelling.trim().to_ascii_lowercase();
        let kind = match spelling.as_str() {
            "cpu" => return Ok(Device::default()),
            "gpu" => Kind::Gpu(0),
            "gpu:software" => Kind::Software,
            other => other
                .strip_prefix("gpu:")
                .and_then(|index| index.parse().ok())
                .map(Kind::Gpu)
                .ok_or_else(|| {
                    Error::Device(format!(
                        "there is no device `{other}`; give cpu, gpu, gpu:N or gpu:software"
                    ))
                })?,
        };
        adapters::open(kind).map_err(|cause| Error::Device(format!("cannot use {spelling}: {cause}")))
    }

    /// Whether it is the CPU itself, with no graphics driver between.
    pub fn is_cpu(&self) -> bool {
        self.kind == Kind::Cpu
    }

    /// Whether it is a real GPU, and not a software driver.
    pub fn is_gpu(&self) -> bool {
        matches!(self.kind, Kind::Gpu(_))
    }
}

/// The adapter's name.
impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

#[cfg(not(any(feature = "_vulkan-untuned", feature = "cuda")))]
mod adapters {
    pub(super) fn open(_: super::Kind) -> Result<super::Device, String> {
        Err(
            "this funjin was built without GPU support; build it with `cargo install --path . --features vulkan`, or \
             `pip install . -C build-args=--features=vulkan`, or use --device cpu"
                .into(),
        )
    }
}

#[cfg(any(feature = "_vulkan-untuned", feature = "cuda"))]
mod adapters {
    use super::{Device, Kind};
    use burn::tensor::{Device as Adapter, DeviceType};

    /// The real adapters, and the software one. CUDA's hide Vulkan's, which would be the same cards again.
    fn list() -> (Vec<Adapter>, Option<Adapter>) {
        #[cfg(feature = "_vulkan-untuned")]
        let (real, mut software): (Vec<_>, Vec<_>) = {
            let software = Adapter::vulkan(burn::tensor::DeviceKind::Cpu);
            Adapter::enumerate(DeviceType::Vulkan)
                .into_vec()
                .into_iter()
                .partition(|adapter| *adapter != software)
        };
        #[cfg(not(feature = "_vulkan-untuned"))]
        let (real, mut software) = (Vec::new(), Vec::new());
        #[cfg(feature = "cuda")]
        let real = Some(Adapter::enumerate(DeviceType::Cuda).into_vec())
            .filter(|all| !all.is_empty())
            .unwrap_or(real);
        (real, software.pop())
    }

    /// It looks first, since burn panics on a thread of its own when no adapter fits.
    pub(super) fn open(kind: Kind) -> Result<Device, String> {
        const NO_GPU: &str = "no GPU was found; install its Vulkan or CUDA driver, or use --device cpu";
        let (real, software) = list();
        let burn = match kind {
            Kind::Gpu(index) if index < real.len() => real[index].clone(),
            Kind::Gpu(_) if !real.is_empty() => return Err(format!("the last GPU here is gpu:{}", real.len() - 1)),
            Kind::Gpu(_) if software.is_some() => {
                return Err(format!(
                    "{NO_GPU}. A software driver is here: --device gpu:software runs on it, slowly"
                ));
            }
            Kind::Gpu(_) => return Err(NO_GPU.into()),
            _ => software.ok_or("no software Vulkan driver was found; install Mesa's lavapipe, or use --device cpu")?,
        };
        let name = burn
            .identity()
            .map_or_else(|| "an unnamed adapter".into(), |identity| identity.name);
        Ok(Device { burn, name, kind })
    }
}

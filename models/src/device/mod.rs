//! Choosing where a network runs.

#[cfg(any(feature = "_vulkan-untuned", feature = "cuda"))]
mod adapters;
mod name;
mod stand_in;

use crate::resnet::Feeders;
use burn::tensor::{Device as BurnDevice, FloatDType};
use funjin_support::{Error, Result};
pub use name::DeviceName;
use name::Kind;
use stand_in::StandIn;
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

/// Where a [resnet](crate::ModelKind::Resnet) runs. The default is the CPU. A GPU needs the cargo
/// feature `vulkan` or `cuda`.
///
/// ```
/// use funjin_models::Device;
///
/// assert!(Device::open("cpu")?.is_cpu());
/// assert!(Device::open("tpu").is_err());
/// # Ok::<(), funjin_models::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Device {
    pub(crate) burn: BurnDevice,
    name: String,
    kind: Kind,
    is_half: bool,
    feeders: Option<Arc<AssertUnwindSafe<Feeders>>>,
    stand_in: Option<Arc<StandIn>>,
}

impl Default for Device {
    fn default() -> Device {
        Device {
            burn: BurnDevice::flex(),
            name: "the CPU".into(),
            kind: Kind::Cpu,
            is_half: false,
            feeders: None,
            stand_in: None,
        }
    }
}

impl Device {
    /// Opens `cpu`, `gpu`, `gpu:N` (from 0) or `gpu:software`. A GPU plays in half precision if it can, unless `/f32`
    /// follows its name.
    pub fn open(spelling: &str) -> Result<Device> {
        let name: DeviceName = spelling.parse()?;
        if name == DeviceName::CPU {
            return Ok(Device::default());
        }
        let (burn, adapter_name) = adapters::open(name.kind).map_err(|cause| Error::NoGpu {
            device: name.to_string(),
            cause,
        })?;
        Ok(Device {
            name: adapter_name,
            kind: name.kind,
            is_half: name.allows_half && burn.supports_dtype(FloatDType::F16),
            feeders: Some(Arc::new(AssertUnwindSafe(Feeders::start()))),
            stand_in: None,
            burn,
        })
    }

    /// For measuring how well a GPU would be fed: it takes this long over any batch, and finds every position even
    /// and every move alike.
    pub fn stand_in(latency: Duration) -> Device {
        Device {
            name: format!("a stand-in of {latency:?} a batch"),
            kind: Kind::Gpu(None),
            feeders: Some(Arc::new(AssertUnwindSafe(Feeders::start()))),
            stand_in: Some(Arc::new(StandIn::new(latency))),
            ..Device::default()
        }
    }

    /// The CPU, taking every path that a GPU does.
    #[cfg(test)]
    pub(crate) fn imitation(is_half: bool) -> Device {
        Device {
            is_half,
            stand_in: None,
            ..Device::stand_in(Duration::ZERO)
        }
    }

    /// Whether a resnet plays in half precision here. It always learns in full.
    pub fn has_half_precision(&self) -> bool {
        self.is_half
    }

    /// Runs work that uses this device. burn reports a GPU's failures, such as running out of memory, by panicking,
    /// which this turns into an error.
    pub fn guard<T>(&self, work: impl FnOnce() -> T) -> Result<T> {
        if self.is_cpu() {
            return Ok(work());
        }
        catch_unwind(AssertUnwindSafe(work)).map_err(|_| Error::GpuFailed(self.name.clone()))
    }

    pub(crate) fn precision(&self) -> FloatDType {
        if self.is_half { FloatDType::F16 } else { FloatDType::F32 }
    }

    /// The CPU has none.
    pub(crate) fn feeders(&self) -> Option<&Feeders> {
        self.feeders.as_deref().map(|feeders| &feeders.0)
    }

    pub(crate) fn as_stand_in(&self) -> Option<&StandIn> {
        self.stand_in.as_deref()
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
    pub(super) fn open(_: super::Kind) -> Result<(super::BurnDevice, String), funjin_support::GpuFault> {
        Err(funjin_support::GpuFault::NotBuilt)
    }
}

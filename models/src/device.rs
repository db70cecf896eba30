//! Choosing where a network runs.

use burn::tensor::Device as BurnDevice;
use funjin_support::{Error, GpuFault, Result};
use std::fmt;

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
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Cpu,
    /// A graphics driver that runs on the CPU.
    Software,
    Gpu(usize),
}

impl Kind {
    fn parse(spelling: &str) -> Option<Kind> {
        match spelling {
            "cpu" => Some(Kind::Cpu),
            "gpu" => Some(Kind::Gpu(0)),
            "gpu:software" => Some(Kind::Software),
            _ => {
                let index = spelling.strip_prefix("gpu:")?;
                index.parse().ok().map(Kind::Gpu)
            }
        }
    }
}

impl Default for Device {
    fn default() -> Device {
        Device {
            burn: BurnDevice::flex(),
            name: "the CPU".into(),
            kind: Kind::Cpu,
        }
    }
}

impl Device {
    /// Opens `cpu`, `gpu`, `gpu:N` (from 0) or `gpu:software`.
    pub fn open(spelling: &str) -> Result<Device> {
        let spelling = spelling.trim().to_ascii_lowercase();
        match Kind::parse(&spelling) {
            Some(Kind::Cpu) => Ok(Device::default()),
            Some(kind) => open_adapter(kind).map_err(|cause| Error::NoGpu {
                device: spelling,
                cause,
            }),
            None => Err(Error::Device(format!(
                "there is no device `{spelling}`; give cpu, gpu, gpu:N or gpu:software"
            ))),
        }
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
fn open_adapter(_: Kind) -> std::result::Result<Device, GpuFault> {
    Err(GpuFault::NotBuilt)
}

/// It looks first, since burn panics on a thread of its own when no adapter fits.
#[cfg(any(feature = "_vulkan-untuned", feature = "cuda"))]
fn open_adapter(kind: Kind) -> std::result::Result<Device, GpuFault> {
    let Adapters { gpus, software } = Adapters::list();
    let burn = match kind {
        Kind::Gpu(index) if index < gpus.len() => gpus[index].clone(),
        Kind::Gpu(_) if !gpus.is_empty() => return Err(GpuFault::TooFew { last: gpus.len() - 1 }),
        Kind::Gpu(_) => {
            let has_software_driver = software.is_some();
            return Err(GpuFault::NotFound { has_software_driver });
        }
        _ => software.ok_or(GpuFault::NoSoftwareDriver)?,
    };
    let name = match burn.identity() {
        Some(identity) => identity.name,
        None => "an unnamed adapter".into(),
    };
    Ok(Device { burn, name, kind })
}

#[cfg(any(feature = "_vulkan-untuned", feature = "cuda"))]
#[derive(Default)]
struct Adapters {
    gpus: Vec<BurnDevice>,
    software: Option<BurnDevice>,
}

#[cfg(any(feature = "_vulkan-untuned", feature = "cuda"))]
impl Adapters {
    fn list() -> Adapters {
        use burn::tensor::DeviceType;

        let mut adapters = Adapters::default();
        #[cfg(feature = "_vulkan-untuned")]
        {
            let software = BurnDevice::vulkan(burn::tensor::DeviceKind::Cpu);
            for adapter in BurnDevice::enumerate(DeviceType::Vulkan).into_vec() {
                if adapter == software {
                    adapters.software = Some(adapter);
                } else {
                    adapters.gpus.push(adapter);
                }
            }
        }
        // CUDA's adapters hide Vulkan's, which would be the same cards again.
        #[cfg(feature = "cuda")]
        {
            let cards = BurnDevice::enumerate(DeviceType::Cuda).into_vec();
            if !cards.is_empty() {
                adapters.gpus = cards;
            }
        }
        adapters
    }
}

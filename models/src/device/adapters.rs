//! Finding a GPU.

use super::Kind;
use burn::tensor::{Device as BurnDevice, DeviceType};
use cubecl_runtime::config::{CubeClRuntimeConfig, RuntimeConfig, cache::CacheConfig};
use funjin_support::GpuFault;

/// The adapter, and its name.
pub(super) fn open(kind: Kind) -> Result<(BurnDevice, String), GpuFault> {
    keep_kernels();
    let adapter = find(kind)?;
    let name = adapter
        .identity()
        .map_or("an unnamed adapter".into(), |identity| identity.name);
    Ok((adapter, name))
}

/// It looks first, since burn panics on a thread of its own when no adapter fits.
fn find(kind: Kind) -> Result<BurnDevice, GpuFault> {
    let Adapters { gpus, software } = Adapters::list();
    match kind {
        Kind::Gpu(number) if !gpus.is_empty() => {
            let gpu = gpus.get(number.unwrap_or(0)).cloned();
            gpu.ok_or(GpuFault::TooFew { last: gpus.len() - 1 })
        }
        _ if gpus.is_empty() && software.is_none() => Err(why_none()),
        Kind::Gpu(_) => Err(GpuFault::NotFound {
            has_software_driver: true,
        }),
        _ => software.ok_or(GpuFault::NoSoftwareDriver),
    }
}

/// Has the tuned and compiled kernels kept in the user's cache. By itself burn would keep the first alone, and in
/// the `target` of whatever Rust project one happens to be in.
fn keep_kernels() {
    let mut config = CubeClRuntimeConfig::from_current_dir().override_from_env();
    #[cfg(any(feature = "vulkan", feature = "cuda"))]
    {
        config.compilation.cache = true;
    }
    config.environment.path = CacheConfig::Global;
    // A program that has used burn already has made its own choice.
    CubeClRuntimeConfig::try_set(config);
}

/// Why there is no adapter of any kind.
fn why_none() -> GpuFault {
    if !cfg!(all(feature = "_vulkan-untuned", target_os = "linux")) {
        return GpuFault::NotFound {
            has_software_driver: false,
        };
    }
    // SAFETY: loading runs the library's initialisers, and listing the adapters has just tried to load the same one.
    match unsafe { libloading::Library::new("libvulkan.so.1") } {
        Ok(_) => GpuFault::NoVulkanDriver,
        Err(_) => GpuFault::NoVulkanLoader,
    }
}

#[derive(Default)]
struct Adapters {
    gpus: Vec<BurnDevice>,
    software: Option<BurnDevice>,
}

impl Adapters {
    fn list() -> Adapters {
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

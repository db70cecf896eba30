//! End-to-end tests: the real binary, in scratch folders.

mod agents;
mod devices;
#[cfg(target_os = "linux")]
mod faults;
mod formats;
#[cfg(feature = "_vulkan-untuned")]
mod gpu;
mod handicaps;
mod help;
mod learning;
mod pipes;
mod recovery;
mod refusals;
mod resnet;
mod rules;
mod supplies;
mod support;
mod training;
mod typing;
mod yardsticks;

use support::{Ran, Scratch, TINY};

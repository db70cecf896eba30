//! The plumbing that funjin's crates share. It is not for other programs, and may change in any release.

mod error;
pub mod files;
pub mod hash;
pub mod lines;
pub mod memory;
mod nesting;
pub mod text;
pub mod version;
mod words;

pub use error::{Error, GpuFault, Result};
pub use nesting::{TooDeep, check_toml_nesting};
pub use words::{excerpt, nearest};

/// For serde's `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

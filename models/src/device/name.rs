//! How a device is spelled.

use funjin_support::{Error, Result, excerpt};
use std::fmt;
use std::str::FromStr;

/// After a GPU's name, it keeps the network in full precision.
const FULL_PRECISION: &str = "/f32";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Cpu,
    /// A graphics driver that runs on the CPU.
    Software,
    /// With its number, if one was given.
    Gpu(Option<usize>),
}

/// A spelling that [`Device::open`](crate::Device::open) takes, for a device that may be on another machine.
///
/// ```
/// let name: funjin_models::DeviceName = " GPU:1/f32".parse()?;
/// assert_eq!(name.without_number().to_string(), "gpu/f32");
/// # Ok::<(), funjin_models::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DeviceName {
    pub(super) kind: Kind,
    pub(super) allows_half: bool,
}

impl DeviceName {
    /// `cpu`
    pub const CPU: DeviceName = DeviceName {
        kind: Kind::Cpu,
        allows_half: false,
    };

    /// `gpu` in place of `gpu:N`.
    #[must_use]
    pub fn without_number(mut self) -> DeviceName {
        if let Kind::Gpu(number) = &mut self.kind {
            *number = None;
        }
        self
    }
}

impl FromStr for DeviceName {
    type Err = Error;

    fn from_str(spelling: &str) -> Result<DeviceName> {
        let spelling = spelling.trim().to_ascii_lowercase();
        let plain = spelling.strip_suffix(FULL_PRECISION).unwrap_or(&spelling);
        let number = plain.strip_prefix("gpu:").and_then(|number| number.parse().ok());
        let kind = match plain {
            "cpu" => return Ok(DeviceName::CPU),
            "gpu:software" => Kind::Software,
            _ if plain == "gpu" || number.is_some() => Kind::Gpu(number),
            _ => {
                let spelling = excerpt(&spelling);
                let cause = format!("there is no device `{spelling}`; give cpu, gpu, gpu:N or gpu:software");
                return Err(Error::Device(cause));
            }
        };
        let allows_half = plain == spelling;
        Ok(DeviceName { kind, allows_half })
    }
}

impl fmt::Display for DeviceName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind {
            Kind::Cpu => return f.write_str("cpu"),
            Kind::Software => f.write_str("gpu:software")?,
            Kind::Gpu(None) => f.write_str("gpu")?,
            Kind::Gpu(Some(number)) => write!(f, "gpu:{number}")?,
        }
        f.write_str(if self.allows_half { "" } else { FULL_PRECISION })
    }
}

//! Format versions. A reader takes every version up to its own, and refuses a newer one by name.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// A file that a later release wrote.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("it has {key} {found}, but this funjin reads up to {newest}; upgrade funjin")]
pub struct TooNew {
    /// Which of the file's versions it is.
    pub key: &'static str,
    /// What the file states.
    pub found: u64,
    /// The newest that this release reads.
    pub newest: u32,
}

/// The newest version of a stored format.
///
/// ```
/// use funjin_support::version::Version;
///
/// const RECORD: Version = Version::format(2);
/// assert_eq!(RECORD.admit(1), Ok(1));
/// assert_eq!(RECORD.admit(3).unwrap_err().found, 3);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Version {
    /// The key under which files state it.
    pub key: &'static str,
    /// The number that new files get.
    pub newest: u32,
}

impl Version {
    /// A version under the usual key, `format`.
    pub const fn format(newest: u32) -> Version {
        Version { key: "format", newest }
    }

    /// The version that a file states, if this release can read it.
    pub fn admit(self, found: u64) -> Result<u32, TooNew> {
        let Version { key, newest } = self;
        if found > u64::from(newest) {
            return Err(TooNew { key, found, newest });
        }
        Ok(found as u32)
    }

    /// Refuses a JSON object whose `format` is newer. It passes any other text, whatever is wrong with that.
    pub fn admit_json(self, text: &str) -> Result<(), TooNew> {
        #[derive(Deserialize)]
        struct Stated {
            format: u64,
        }
        if let Ok(Stated { format }) = serde_json::from_str(text) {
            self.admit(format)?;
        }
        Ok(())
    }

    /// Reads a JSON object. A newer one is refused before any other fault, since its fields may be others.
    pub fn read_json<T: DeserializeOwned>(self, text: &str) -> Result<T, JsonError> {
        self.admit_json(text)?;
        serde_json::from_str(text).map_err(JsonError::Malformed)
    }
}

/// Why a versioned JSON object was not read.
#[derive(Debug, thiserror::Error)]
pub enum JsonError {
    /// A later release wrote it.
    #[error(transparent)]
    TooNew(#[from] TooNew),
    /// It is not such an object. The callers know which line of a file it was.
    #[error("not in funjin's format: {}", .0.to_string().replace("line 1 column", "column"))]
    Malformed(serde_json::Error),
}

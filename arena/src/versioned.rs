//! JSON objects that have a `format` number.

use serde::Deserialize;
use serde::de::DeserializeOwned;

/// Refuses an object from a newer version. It passes any other text, whatever is wrong with that.
pub(crate) fn refuse_newer(text: &str, newest: u32) -> Result<(), String> {
    #[derive(Deserialize)]
    struct Version {
        format: u64,
    }
    match serde_json::from_str(text) {
        Ok(Version { format }) if format > newest.into() => Err(format!(
            "it has format {format}, but this funjin reads up to {newest}; upgrade funjin"
        )),
        _ => Ok(()),
    }
}

/// Reads an object, refusing a newer one before any other fault.
pub(crate) fn read_versioned<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T, String> {
    refuse_newer(text, newest)?;
    serde_json::from_str(text)
        .map_err(|error| format!("not in funjin's format: {error}").replace("line 1 column", "column"))
}

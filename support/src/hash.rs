//! Hashes that stay the same across machines and releases, for identities, seeds and file names.

use serde::Serialize;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

/// The first eight bytes of the text's SHA-256.
///
/// ```
/// assert_eq!(funjin_support::hash::digest("abc"), 0xba7816bf8f01cfea);
/// ```
pub fn digest(text: &str) -> u64 {
    let hash: [u8; 32] = Sha256::digest(text).into();
    u64::from_be_bytes(*hash.first_chunk().expect("it has 32 bytes"))
}

/// What a table of settings adds to a hash: the `first_keys`, which it had when its hashes were first stored,
/// and each later key that is not at its default. So a new setting must default to what was done before it.
pub fn settings_identity<T: Serialize + Default>(settings: &T, first_keys: &[&str]) -> Value {
    let defaults = json!(T::default());
    let mut identity = json!(settings);
    if let Value::Object(fields) = &mut identity {
        fields.retain(|key, value| first_keys.contains(&key.as_str()) || *value != defaults[key]);
    }
    identity
}

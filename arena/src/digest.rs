//! Hashes that stay the same across machines and releases, for identities and seeds.

use sha2::{Digest, Sha256};

pub(crate) fn digest(text: &str) -> u64 {
    Sha256::digest(text.as_bytes())[..8]
        .iter()
        .fold(0, |hash, &byte| hash << 8 | u64::from(byte))
}

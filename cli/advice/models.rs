//! Advice on networks and locked folders.

use funjin_models::Error;

pub fn advice(error: &Error) -> Option<String> {
    match error {
        Error::InUse(_) => Some("wait for it, or choose another --out".into()),
        _ => None,
    }
}

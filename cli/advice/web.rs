//! Advice on the viewer.

use funjin_web::Error;

pub fn advice(error: &Error) -> Option<String> {
    match error {
        Error::Listen { .. } => Some("choose another --port or --host".into()),
        _ => None,
    }
}

//! Advice on players, records and tournaments.

use funjin_arena::Error;

pub fn advice(error: &Error) -> Option<String> {
    match error {
        Error::Models(error) => super::models::advice(error),
        _ => None,
    }
}

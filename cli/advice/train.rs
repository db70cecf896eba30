//! Advice on runs and datasets.

use funjin_train::Error;

pub fn advice(error: &Error) -> Option<String> {
    match error {
        Error::Model(error) => super::models::advice(error),
        Error::Arena(error) => super::arena::advice(error),
        _ => None,
    }
}

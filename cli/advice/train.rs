//! Advice on runs and datasets.

use funjin_train::Error;

pub fn advice(error: &Error) -> Option<String> {
    match error {
        Error::Model(error) => super::models::advice(error),
        Error::Arena(error) => super::arena::advice(error),
        Error::Occupied { .. } => Some("choose another --out".into()),
        Error::OtherShape { .. } => {
            Some("with --init, leave out the `model` settings, or only raise `model.width`".into())
        }
        Error::GameOverridden => Some("name the game as the first argument, and not with --set".into()),
        _ => None,
    }
}

//! What to type about an error. The libraries give the cause as data, and only the command line knows its flags.

mod arena;
mod models;
mod train;
mod web;

pub use models::train_command;

/// The remedy for an error, if a flag or a command is one.
pub fn advice(error: &anyhow::Error) -> Option<String> {
    if let Some(error) = error.downcast_ref() {
        return models::advice(error);
    }
    if let Some(error) = error.downcast_ref() {
        return arena::advice(error);
    }
    if let Some(error) = error.downcast_ref() {
        return train::advice(error);
    }
    web::advice(error.downcast_ref()?)
}

//! From an error to a message and an exit status.

use crate::advice::advice;
use crate::interrupt::{self, INTERRUPTED};
use std::fmt;
use std::io::{self, ErrorKind};

const FAILURE: u8 = 1;
const BAD_INPUT: u8 = 2;

/// A fault in the user's arguments or files that no library has a type for.
#[derive(Debug)]
pub struct BadInput(pub String);

impl fmt::Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}

pub fn status(result: anyhow::Result<()>) -> u8 {
    let error = match result {
        Ok(()) if interrupt::requested() => return INTERRUPTED,
        Ok(()) => return 0,
        Err(error) => error,
    };
    if is_closed_pipe(&error) {
        return 0;
    }
    match advice(&error) {
        Some(advice) => note!("error: {error:#}; {advice}"),
        None => note!("error: {error:#}"),
    }
    if is_bad_input(&error) { BAD_INPUT } else { FAILURE }
}

/// Whether the reader of standard output has gone, or that of a pipe which was given as a file.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let file_error = match error.downcast_ref() {
        Some(funjin_arena::Error::Models(error)) => Some(error),
        _ => error.downcast_ref(),
    };
    let cause = match file_error {
        Some(funjin_models::Error::Write { cause, .. }) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == ErrorKind::BrokenPipe)
}

fn is_bad_input(error: &anyhow::Error) -> bool {
    error.is::<BadInput>()
        || error
            .downcast_ref::<io::Error>()
            .is_some_and(|error| error.kind() == ErrorKind::InvalidData)
        || error.is::<funjin_env::Error>()
        || error.downcast_ref().is_some_and(funjin_models::Error::is_bad_input)
        || error.downcast_ref().is_some_and(funjin_train::Error::is_bad_input)
        || error.downcast_ref().is_some_and(funjin_arena::Error::is_bad_input)
        || error.downcast_ref().is_some_and(funjin_web::Error::is_bad_input)
}

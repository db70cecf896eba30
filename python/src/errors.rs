//! The crates' errors as Python exceptions, with advice that a Python user can follow.

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use std::fmt::Display;

pyo3::create_exception!(
    funjin,
    IllegalActionError,
    PyValueError,
    "An action or a move is illegal. Nothing changed."
);

/// A `ValueError` with this message.
pub fn invalid(message: impl Display) -> PyErr {
    PyValueError::new_err(message.to_string())
}

/// Issues a `UserWarning`, if there is anything to say.
pub fn warn(py: Python, warning: Option<&str>) -> PyResult<()> {
    if let Some(warning) = warning {
        py.import("warnings")?.call_method1("warn", (warning,))?;
    }
    Ok(())
}

/// An error of one of the crates, which the orphan rule keeps from converting by `From`.
pub trait IntoException {
    fn into_exception(self) -> PyErr;
}

impl IntoException for funjin_env::Error {
    fn into_exception(self) -> PyErr {
        match self {
            Self::Move { .. } | Self::IllegalAction { .. } => IllegalActionError::new_err(self.to_string()),
            _ => invalid(self),
        }
    }
}

/// What to do about an error, if the user can do something.
fn advice(error: &funjin_models::Error) -> Option<String> {
    let funjin_models::Error::NotShipped {
        name,
        rules,
        is_built_in,
        ..
    } = error
    else {
        return None;
    };
    let arguments = match (is_built_in, &rules[..]) {
        (true, []) => format!("{name:?}, init=\"pretrained\""),
        (true, rules) => format!("{name:?}, rules={rules:?}, init=\"pretrained\""),
        (false, _) => "game".to_owned(),
    };
    let command = funjin_cli::train_command(name, rules, *is_built_in);
    Some(format!(
        "train one with `funjin.Run({arguments}).train(minutes=10).agent()`, or with `{command}`"
    ))
}

impl IntoException for funjin_models::Error {
    fn into_exception(self) -> PyErr {
        let message = match advice(&self) {
            Some(advice) => format!("{self}; {advice}"),
            None => self.to_string(),
        };
        if self.is_bad_input() {
            invalid(message)
        } else {
            PyOSError::new_err(message)
        }
    }
}

impl IntoException for funjin_arena::Error {
    fn into_exception(self) -> PyErr {
        match self {
            Self::Models(error) => error.into_exception(),
            _ if self.is_bad_input() => invalid(self),
            _ => PyRuntimeError::new_err(self.to_string()),
        }
    }
}

impl IntoException for funjin_train::Error {
    fn into_exception(self) -> PyErr {
        match self {
            Self::Model(error) => error.into_exception(),
            _ if self.is_bad_input() => invalid(self),
            _ => PyRuntimeError::new_err(self.to_string()),
        }
    }
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: IntoException> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(IntoException::into_exception)
    }
}

//! The crates' errors as Python exceptions.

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
    warning.map_or(Ok(()), |warning| {
        py.import("warnings")?.call_method1("warn", (warning,)).map(drop)
    })
}

/// An error of one of the crates, which the orphan rule keeps from converting by `From`.
pub trait Exception {
    fn exception(self) -> PyErr;
}

impl Exception for funjin_env::Error {
    fn exception(self) -> PyErr {
        match self {
            Self::Move { .. } | Self::IllegalAction { .. } => IllegalActionError::new_err(self.to_string()),
            _ => invalid(self),
        }
    }
}

impl Exception for funjin_models::Error {
    fn exception(self) -> PyErr {
        if self.is_bad_input() {
            invalid(self)
        } else {
            PyOSError::new_err(self.to_string())
        }
    }
}

impl Exception for funjin_arena::Error {
    fn exception(self) -> PyErr {
        if self.is_bad_input() {
            invalid(self)
        } else {
            PyRuntimeError::new_err(self.to_string())
        }
    }
}

impl Exception for funjin_train::Error {
    fn exception(self) -> PyErr {
        if self.is_bad_input() {
            invalid(self)
        } else {
            PyRuntimeError::new_err(self.to_string())
        }
    }
}

pub trait OrRaise<T> {
    fn or_raise(self) -> PyResult<T>;
}

impl<T, E: Exception> OrRaise<T> for Result<T, E> {
    fn or_raise(self) -> PyResult<T> {
        self.map_err(Exception::exception)
    }
}

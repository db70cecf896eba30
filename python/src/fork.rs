//! Values that do not survive `fork`.

use std::{mem, process};

/// A value that owns threads or child processes. A forked child inherits the value but none of those, so using it
/// there would wait for ever, and dropping it could hang or end the parent's engines. The child leaks it instead.
pub struct ProcessLocal<T> {
    value: Option<T>,
    owner: u32,
}

impl<T> ProcessLocal<T> {
    /// The value of this process, which is `None` at first in each one.
    pub fn slot(&mut self) -> &mut Option<T> {
        let current = process::id();
        if self.owner != current {
            mem::forget(self.value.take());
            self.owner = current;
        }
        &mut self.value
    }
}

impl<T> Default for ProcessLocal<T> {
    fn default() -> ProcessLocal<T> {
        ProcessLocal {
            value: None,
            owner: process::id(),
        }
    }
}

impl<T> Drop for ProcessLocal<T> {
    fn drop(&mut self) {
        self.slot().take();
    }
}

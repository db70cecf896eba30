//! A request to the API, and its parameters.

use crate::error::{Error, Result};
use std::collections::HashMap;
use std::sync::Arc;

/// A request. One without a body is a GET.
pub(crate) struct ApiRequest<'a> {
    pub route: &'a str,
    pub query: HashMap<String, String>,
    pub body: Option<Arc<[u8]>>,
}

impl ApiRequest<'_> {
    pub fn optional(&self, key: &str) -> Option<&str> {
        self.query.get(key).map(String::as_str)
    }

    pub fn text(&self, key: &str) -> Result<&str> {
        self.optional(key)
            .ok_or_else(|| Error::Input(format!("`{key}` is missing")))
    }

    /// A number from 1 to `max`, by default 1.
    pub fn number(&self, key: &str, max: usize) -> Result<usize> {
        match self.optional(key).unwrap_or("1").parse() {
            Ok(number) if (1..=max).contains(&number) => Ok(number),
            _ => Err(Error::Input(format!("`{key}` must be 1 to {max}"))),
        }
    }
}

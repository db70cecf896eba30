//! The text of a game file: where it comes from, and which line holds a key.

use super::fault::Fault;
use crate::error::{Error, Result};
use funjin_support::text::read_text;
use funjin_support::{excerpt, nearest};
use std::path::{Path, PathBuf};
use toml::de::{DeTable, DeValue};

pub(crate) const MAX_FILE_BYTES: usize = 1 << 20;

/// A game file that is compiled into the library.
#[derive(Clone, Copy)]
pub(crate) struct BuiltIn {
    pub name: &'static str,
    text: &'static str,
}

macro_rules! built_in {
    ($name:literal) => {
        BuiltIn {
            name: $name,
            text: include_str!(concat!("../../games/", $name, ".toml")),
        }
    };
}

pub(crate) const BUILT_IN: [BuiltIn; 11] = [
    built_in!("chu"),
    built_in!("dai"),
    built_in!("tenjiku"),
    built_in!("tenjiku-standard"),
    built_in!("daidai"),
    built_in!("daidai-standard"),
    built_in!("tai"),
    built_in!("tai-standard"),
    built_in!("maka"),
    built_in!("maka-tsa"),
    built_in!("taikyoku"),
];

/// A built-in game, however its name is spelled.
pub(crate) fn find_built_in(name: &str) -> Option<BuiltIn> {
    let is_gap = |c: char| c.is_whitespace() || "-_".contains(c);
    let letters = |text: &str| text.to_lowercase().replace(is_gap, "").replace("shogi", "");
    let sought = letters(name).replace("makadaidai", "maka");
    BUILT_IN.into_iter().find(|game| letters(game.name) == sought)
}

pub(crate) struct Source {
    /// How messages name it.
    pub label: String,
    /// The canonical path, unless it is built in or given as text.
    pub path: Option<PathBuf>,
    pub text: String,
}

impl Source {
    pub fn from_text(label: &str, text: &str) -> Source {
        Source {
            label: label.to_owned(),
            path: None,
            text: text.to_owned(),
        }
    }

    pub fn built_in(name: &str) -> Option<Source> {
        find_built_in(name).map(|game| Source::from_text(game.name, game.text))
    }

    /// A built-in game, or else a file relative to `folder`.
    pub fn find(name: &str, folder: &Path) -> Result<Source> {
        if let Some(source) = Source::built_in(name) {
            return Ok(source);
        }
        let path = folder.join(name);
        if !path.is_file() && !name.contains(['/', '\\', '.']) {
            return Err(unknown_game(name));
        }

        let label = path.display().to_string();
        let text = read_text(&path, MAX_FILE_BYTES as u64)
            .map_err(|cause| Error::UnknownGame(format!("cannot read game file {label}: {cause}")))?;
        let path = path.canonicalize().ok();
        Ok(Source { label, path, text })
    }

    /// The number of the line that holds a byte, from 1.
    pub fn line_at(&self, byte: usize) -> usize {
        1 + self.text.bytes().take(byte).filter(|&b| b == b'\n').count()
    }

    pub fn error_at(&self, byte: usize, cause: impl Into<String>) -> Error {
        Error::GameFile {
            file: self.label.clone(),
            line: self.line_at(byte),
            cause: cause.into(),
        }
    }

    /// Points at the line of a fault.
    pub fn explain(&self, fault: Fault) -> Error {
        let location = self.keys().locate(&fault.path);
        self.error_at(location.byte, fault.cause)
    }

    pub fn keys(&self) -> KeyIndex<'_> {
        let root = DeTable::parse(&self.text).map(|root| root.into_inner());
        KeyIndex(DeValue::Table(root.unwrap_or_default()))
    }
}

fn unknown_game(name: &str) -> Error {
    let names = BUILT_IN.map(|game| game.name);
    let hint = match nearest(name, names) {
        Some(meant) => format!(" (did you mean `{meant}`?)"),
        None => String::new(),
    };
    Error::UnknownGame(format!(
        "unknown game `{}`{hint}; give one of {}, or the path of a game file",
        excerpt(name),
        names.join(", ")
    ))
}

/// Where each key of a file stands.
pub(crate) struct KeyIndex<'a>(DeValue<'a>);

/// How much of a path of keys a file holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct Location {
    /// The number of keys found.
    pub depth: usize,
    /// Where the last of them stands.
    pub byte: usize,
}

impl KeyIndex<'_> {
    pub fn locate(&self, path: &[String]) -> Location {
        let mut value = &self.0;
        let mut location = Location::default();
        for key in path {
            let next = match key.parse::<usize>() {
                Ok(index) if value.is_array() => value.get(index),
                _ => value.get(key.as_str()),
            };
            let Some(next) = next else { break };
            value = next.get_ref();
            location.depth += 1;
            location.byte = next.span().start;
        }
        location
    }
}

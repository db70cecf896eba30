//! The text of a game file: where it comes from, and which line holds a key.

use crate::error::{Error, Result};
use funjin_support::{excerpt, nearest};
use std::io::Read;
use std::path::{Path, PathBuf};
use toml::de::{DeTable, DeValue};

pub(crate) const MAX_FILE_BYTES: usize = 1 << 20;

pub(crate) const BUILT_IN: [(&str, &str); 8] = [
    ("chu", include_str!("../../games/chu.toml")),
    ("dai", include_str!("../../games/dai.toml")),
    ("tenjiku", include_str!("../../games/tenjiku.toml")),
    ("tenjiku-standard", include_str!("../../games/tenjiku-standard.toml")),
    ("daidai", include_str!("../../games/daidai.toml")),
    ("daidai-standard", include_str!("../../games/daidai-standard.toml")),
    ("tai", include_str!("../../games/tai.toml")),
    ("tai-standard", include_str!("../../games/tai-standard.toml")),
];

/// A built-in game's name and text, however the name is spelled.
pub(crate) fn built_in(name: &str) -> Option<(&'static str, &'static str)> {
    let is_gap = |c: char| c.is_whitespace() || "-_".contains(c);
    let letters = |text: &str| text.to_lowercase().replace(is_gap, "").replace("shogi", "");
    let sought = letters(name);
    BUILT_IN.into_iter().find(|game| letters(game.0) == sought)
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
        let text = text.trim_start_matches('\u{feff}').to_owned();
        Source {
            label: label.to_owned(),
            path: None,
            text,
        }
    }

    pub fn built_in(name: &str) -> Option<Source> {
        built_in(name).map(|(name, text)| Source::from_text(name, text))
    }

    /// A built-in game, or else a file relative to `folder`.
    pub fn find(name: &str, folder: &Path) -> Result<Source> {
        if let Some(source) = Source::built_in(name) {
            return Ok(source);
        }
        let path = folder.join(name);
        if !path.is_file() && !name.contains(['/', '\\', '.']) {
            let names = BUILT_IN.map(|game| game.0);
            let hint = nearest(name, names).map_or(String::new(), |n| format!(" (did you mean `{n}`?)"));
            return Err(Error::UnknownGame(format!(
                "unknown game `{}`{hint}; give one of {}, or the path of a game file",
                excerpt(name),
                names.join(", ")
            )));
        }
        let label = path.display().to_string();
        let text =
            read_text(&path).map_err(|cause| Error::UnknownGame(format!("cannot read game file {label}: {cause}")))?;
        Ok(Source {
            path: path.canonicalize().ok(),
            ..Source::from_text(&label, &text)
        })
    }

    pub fn error_at(&self, byte: usize, cause: impl Into<String>) -> Error {
        let line = 1 + self.text.bytes().take(byte).filter(|&b| b == b'\n').count();
        Error::GameFile {
            file: self.label.clone(),
            line,
            cause: cause.into(),
        }
    }

    /// How many keys of `path` the file holds, and the byte at which the last of them stands.
    pub fn locate(&self, path: &[String]) -> (usize, usize) {
        let Ok(root) = DeTable::parse(&self.text) else {
            return (0, 0);
        };
        let root = DeValue::Table(root.into_inner());
        let (mut value, mut found) = (&root, (0, 0));
        for key in path {
            let index = key.parse::<usize>().ok().filter(|_| value.is_array());
            let Some(next) = index.map_or_else(|| value.get(key.as_str()), |i| value.get(i)) else {
                break;
            };
            (value, found) = (next.get_ref(), (found.0 + 1, next.span().start));
        }
        found
    }
}

fn read_text(path: &Path) -> std::result::Result<String, String> {
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    if bytes.len() > MAX_FILE_BYTES {
        return Err(format!("it is over the limit of {MAX_FILE_BYTES} bytes"));
    }
    String::from_utf8(bytes).map_err(|_| "it is not UTF-8 text; save it as UTF-8".to_owned())
}

//! The syntax of a player: `KIND[,KEY=VALUE...]`. An error here is the cause, for [`Error::Player`](crate::Error::Player).

use funjin_protocols::Protocol;
use funjin_support::{excerpt, nearest};
use std::path::Path;

pub(super) const BUILT_IN: [&str; 4] = ["random", "material", "untrained", "pretrained"];
const MAX_BYTES: usize = 8192;
const OPTION_PREFIX: &str = "option.";

pub(super) struct Spelling {
    /// A built-in player, a path, or a protocol and a command.
    pub kind: String,
    pub keys: Keys,
}

impl Spelling {
    pub fn parse(text: &str) -> Result<Spelling, String> {
        if text.len() > MAX_BYTES {
            return Err(format!("it is longer than {MAX_BYTES} bytes"));
        }
        let parts: Vec<&str> = text.split(',').collect();
        let (kind, keys) = parts.split_at(parts_in_kind(&parts));
        Ok(Spelling {
            kind: kind.join(",").trim().to_owned(),
            keys: Keys::parse(keys)?,
        })
    }
}

/// How many of the parts between commas make up the kind, since a path or a command may hold commas itself.
fn parts_in_kind(parts: &[&str]) -> usize {
    let first = |count: usize| parts[..count].join(",");
    if let Some(count) = (1..=parts.len()).rfind(|&count| Path::new(&first(count)).exists()) {
        return count;
    }
    if BUILT_IN.contains(&parts[0].trim()) {
        return 1;
    }

    let is_command = engine_command(parts[0]).is_some();
    let ends_within_quotes = |count| is_command && shlex::split(&first(count)).is_none();
    (1..parts.len())
        .find(|&count| Pair::parse(parts[count]).is_some() && !ends_within_quotes(count))
        .unwrap_or(parts.len())
}

/// The protocol and the command, if the kind is an outside engine.
pub(super) fn engine_command(kind: &str) -> Option<(Protocol, &str)> {
    match kind.split_once(':')? {
        ("usi", command) => Some((Protocol::Usi, command.trim())),
        ("xboard", command) => Some((Protocol::Xboard, command.trim())),
        _ => None,
    }
}

#[derive(Clone)]
struct Pair {
    key: String,
    value: String,
}

impl Pair {
    fn parse(part: &str) -> Option<Pair> {
        let (key, value) = part.split_once('=')?;
        let key = key.trim();
        let is_word = key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        if !is_word && !key.starts_with(OPTION_PREFIX) {
            return None;
        }
        Some(Pair {
            key: if key == "simulations" { "sims" } else { key }.to_owned(),
            value: value.trim().to_owned(),
        })
    }

    fn may_hold_commas(&self) -> bool {
        self.key == "name" || self.key.starts_with(OPTION_PREFIX)
    }
}

/// The `KEY=VALUE` parts of a spelling. Each kind takes those that it knows; any left is a mistake.
#[derive(Clone, Default)]
pub(super) struct Keys {
    pairs: Vec<Pair>,
    /// The keys asked for so far, from which to suggest one.
    known: Vec<String>,
}

impl Keys {
    fn parse(parts: &[&str]) -> Result<Keys, String> {
        let mut keys = Keys::default();
        for part in parts.iter().filter(|part| !part.trim().is_empty()) {
            if let Some(pair) = Pair::parse(part) {
                if keys.contains(&pair.key) {
                    return Err(format!("`{}` is given twice", pair.key));
                }
                keys.pairs.push(pair);
            } else if let Some(last) = keys.pairs.last_mut()
                && last.may_hold_commas()
            {
                last.value += &format!(",{part}");
            } else {
                return Err(format!("expected KEY=VALUE, not `{}`", excerpt(part)));
            }
        }
        Ok(keys)
    }

    pub fn contains(&self, key: &str) -> bool {
        self.pairs.iter().any(|pair| pair.key == key)
    }

    pub fn take(&mut self, key: &str) -> Option<String> {
        self.known.push(key.to_owned());
        let index = self.pairs.iter().position(|pair| pair.key == key)?;
        Some(self.pairs.remove(index).value)
    }

    /// A whole number from 1 to `max`.
    pub fn take_count<T: TryFrom<u64>>(&mut self, key: &str, max: u64) -> Result<Option<T>, String> {
        let Some(text) = self.take(key) else {
            return Ok(None);
        };
        if let Ok(number) = text.parse::<u64>()
            && (1..=max).contains(&number)
            && let Ok(count) = T::try_from(number)
        {
            return Ok(Some(count));
        }
        Err(format!(
            "`{key}` must be a whole number from 1 to {max}, not `{}`",
            excerpt(&text)
        ))
    }

    pub fn take_flag(&mut self, key: &str) -> Result<Option<bool>, String> {
        let Some(text) = self.take(key) else {
            return Ok(None);
        };
        match text.parse() {
            Ok(flag) => Ok(Some(flag)),
            Err(_) => Err(format!("`{key}` must be true or false, not `{}`", excerpt(&text))),
        }
    }

    /// The name and value of each `option.NAME=VALUE`, in the order given.
    pub fn take_options(&mut self) -> Vec<(String, String)> {
        self.known.push(format!("{OPTION_PREFIX}NAME"));
        self.pairs
            .extract_if(.., |pair| pair.key.starts_with(OPTION_PREFIX))
            .map(|pair| (pair.key[OPTION_PREFIX.len()..].to_owned(), pair.value))
            .collect()
    }

    /// Refuses any key that has not been taken.
    pub fn finish(self) -> Result<(), String> {
        let Some(Pair { key, .. }) = self.pairs.first() else {
            return Ok(());
        };
        let hint = match nearest(key, self.known.iter().map(String::as_str)) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("this player takes {}", self.known.join(", ")),
        };
        Err(format!("unknown key `{}`; {hint}", excerpt(key)))
    }
}

//! Settings as layers of dotted keys, each overriding those below.

use crate::error::{Error, Result};
use funjin_support::text::read_text;
use funjin_support::version::Version;
use funjin_support::{check_toml_nesting, excerpt};
use serde::de::DeserializeOwned;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::Path;
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

const FORMAT: Version = Version::format(1);
const MAX_FILE_BYTES: u64 = 1 << 20;
const PATH_KEYS: [&str; 2] = ["records", "selfplay.starts"];

/// The values of a table and its sections, by dotted key.
pub(super) fn flatten(table: &Table) -> BTreeMap<String, Value> {
    let mut values = BTreeMap::new();
    for (key, value) in table {
        if let Value::Table(section) = value {
            for (inner_key, value) in flatten(section) {
                values.insert(format!("{key}.{inner_key}"), value);
            }
        } else {
            values.insert(key.clone(), value.clone());
        }
    }
    values
}

/// A config file as it stands, unchecked.
pub(crate) fn read_table(path: &Path) -> Result<Table> {
    ConfigFile::read(path)?.table()
}

/// A file's text, which can say on what line something is.
struct ConfigFile<'a> {
    path: &'a Path,
    text: String,
}

impl ConfigFile<'_> {
    fn read(path: &Path) -> Result<ConfigFile<'_>> {
        let text = read_text(path, MAX_FILE_BYTES)
            .map_err(|cause| Error::Config(format!("cannot read {}: {cause}", path.display())))?;
        let file = ConfigFile { path, text };
        check_toml_nesting(&file.text).map_err(|error| fault(&file.place(error.byte), error))?;
        Ok(file)
    }

    fn place(&self, byte: usize) -> String {
        let breaks = self.text.bytes().take(byte).filter(|&byte| byte == b'\n').count();
        format!("{}, line {}", self.path.display(), breaks + 1)
    }

    fn syntax_error(&self, error: toml::de::Error) -> Error {
        let byte = error.span().map_or(0, |span| span.start);
        fault(&self.place(byte), error.message())
    }

    fn table(&self) -> Result<Table> {
        self.text.parse().map_err(|error| self.syntax_error(error))
    }

    /// The same, with the place of each value.
    fn spans(&self) -> Result<DeValue<'_>> {
        let table = DeTable::parse(&self.text).map_err(|error| self.syntax_error(error))?;
        Ok(DeValue::Table(table.into_inner()))
    }
}

/// The byte at which the value of a dotted key starts.
fn offset_of(key: &str, mut spans: &DeValue) -> Option<usize> {
    let mut offset = 0;
    for part in key.split('.') {
        let inner = spans.get(part)?;
        offset = inner.span().start;
        spans = inner.get_ref();
    }
    Some(offset)
}

fn fault(origin: &str, cause: impl Display) -> Error {
    Error::Config(format!("{origin}: {cause}"))
}

struct Setting {
    value: Value,
    /// Where it was given, for messages.
    origin: String,
}

/// Some settings, by dotted key.
#[derive(Default)]
pub(super) struct Layer(BTreeMap<String, Setting>);

impl Layer {
    pub fn read(path: &Path) -> Result<Layer> {
        let file = ConfigFile::read(path)?;
        let spans = file.spans()?;
        let mut layer = Layer::default();
        for (key, value) in flatten(&file.table()?) {
            let origin = file.place(offset_of(&key, &spans).unwrap_or(0));
            layer.insert(&key, value, &origin);
        }
        layer.anchor_paths(path.parent().unwrap_or(path));
        Ok(layer)
    }

    pub fn from_table(table: &Table, origin: &str) -> Layer {
        let mut layer = Layer::default();
        for (key, value) in flatten(table) {
            layer.insert(&key, value, origin);
        }
        layer
    }

    /// Adds a `KEY=VALUE`. A value that is not TOML is a string, so `search.kind=puct` needs no quotes.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let origin = format!("the override `{}`", excerpt(assignment));
        let Some((key, text)) = assignment.split_once('=') else {
            return Err(fault(&origin, "it must be KEY=VALUE, such as search.simulations=64"));
        };
        check_toml_nesting(assignment).map_err(|cause| fault(&origin, cause))?;
        let text = text.trim();
        let value = text.parse().unwrap_or_else(|_| Value::from(text));
        self.insert(key.trim(), value, &origin);
        Ok(())
    }

    pub fn insert(&mut self, key: &str, value: Value, origin: &str) {
        // Players spell it `sims`, so configs may too.
        let key = match key.strip_suffix(".sims") {
            Some(section) => format!("{section}.simulations"),
            None => key.to_owned(),
        };
        let origin = origin.to_owned();
        self.0.insert(key, Setting { value, origin });
    }

    /// Makes its paths absolute, taking them to start in `folder`, so that a run can resume from anywhere.
    pub fn anchor_paths(&mut self, folder: &Path) {
        for key in PATH_KEYS {
            let paths = match self.0.get_mut(key).map(|setting| &mut setting.value) {
                Some(Value::Array(paths)) => &mut paths[..],
                Some(path) => std::slice::from_mut(path),
                None => continue,
            };
            for path in paths {
                if let Value::String(text) = path
                    && !text.is_empty()
                    && let Ok(absolute) = std::path::absolute(folder.join(&*text))
                {
                    *text = absolute.to_string_lossy().into_owned();
                }
            }
        }
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key).map(|setting| &setting.value)
    }

    pub fn has_section(&self, section: &str) -> bool {
        self.0.keys().any(|key| key.split('.').next() == Some(section))
    }

    pub fn cover_with(&mut self, other: Layer) {
        self.0.extend(other.0);
    }

    /// These settings over a `base` that is a whole `T`. Each must be among the keys of `known`. They are tried one
    /// at a time, so that an error can say where its setting was given.
    pub fn apply<T: DeserializeOwned>(self, base: &Table, known: &Table) -> Result<T> {
        let known = flatten(known);
        let mut table = base.clone();
        for (key, Setting { value, origin }) in self.0 {
            if !known.contains_key(&key) {
                let key = excerpt(&key);
                let nearest = nearest_key(&key, &known);
                return Err(fault(
                    &origin,
                    format!("unknown key `{key}`; did you mean `{nearest}`?"),
                ));
            }
            set(&mut table, &key, value);
            if let Err(error) = table.clone().try_into::<T>() {
                return Err(fault(&origin, format!("`{key}`: {}", error.message())));
            }
        }
        table.try_into().map_err(|error| Error::Config(error.to_string()))
    }

    /// Refuses a later release's file, whose keys may be others or mean something else.
    pub fn check_format(&self) -> Result<()> {
        let Some(Setting { value, origin }) = self.0.get(FORMAT.key) else {
            return Ok(());
        };
        let unknown = |why: &dyn Display| fault(origin, format!("config format {value} is unknown: {why}"));
        match value.as_integer() {
            Some(found @ 1..) => FORMAT.admit(found as u64).map_err(|cause| unknown(&cause))?,
            _ => return Err(unknown(&"a format is a whole number from 1")),
        };
        Ok(())
    }
}

fn set(table: &mut Table, key: &str, value: Value) {
    match key.split_once('.') {
        Some((section, inner_key)) => {
            let section = table.entry(section).or_insert_with(|| Table::new().into());
            set(section.as_table_mut().expect("the key is known"), inner_key, value);
        }
        None => {
            table.insert(key.to_owned(), value);
        }
    }
}

/// It is judged by its last part too, since people leave sections out.
fn nearest_key<'a>(key: &str, known: &'a BTreeMap<String, Value>) -> &'a str {
    let likeness = |other: &str| {
        strsim::jaro_winkler(last_part(key), last_part(other)) + strsim::normalized_damerau_levenshtein(key, other)
    };
    let nearest = known.keys().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.expect("the preset has keys")
}

fn last_part(key: &str) -> &str {
    key.rsplit('.').next().unwrap_or(key)
}

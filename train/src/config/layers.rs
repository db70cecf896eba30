//! Settings as layers of dotted keys, each overriding those below.

use super::{Config, FORMAT, presets};
use crate::{Error, Result};
use funjin_support::{check_toml_nesting, excerpt};
use std::collections::BTreeMap;
use std::path::Path;
use toml::{Table, Value};

const MAX_FILE_BYTES: u64 = 1 << 20;

pub(super) fn flatten(table: &Table) -> BTreeMap<String, Value> {
    let mut keys = BTreeMap::new();
    for (key, value) in table {
        match value {
            Value::Table(section) => keys.extend(
                flatten(section)
                    .into_iter()
                    .map(|(inner, value)| (format!("{key}.{inner}"), value)),
            ),
            _ => drop(keys.insert(key.clone(), value.clone())),
        }
    }
    keys
}

/// Some settings, each with where it was given.
#[derive(Default)]
pub(super) struct Layer(BTreeMap<String, (Value, String)>);

impl Layer {
    pub fn read(path: &Path) -> Result<Layer> {
        let label = path.display().to_string();
        let fail = |cause: &dyn std::fmt::Display| Error::Config(format!("cannot read {label}: {cause}"));
        if path.metadata().map_err(|error| fail(&error))?.len() > MAX_FILE_BYTES {
            return Err(fail(&format!("it is over the limit of {MAX_FILE_BYTES} bytes")));
        }
        let bytes = std::fs::read(path).map_err(|error| fail(&error))?;
        Layer::parse(
            &label,
            &String::from_utf8(bytes).map_err(|_| fail(&"it is not UTF-8 text; save it as UTF-8"))?,
        )
    }

    pub fn parse(label: &str, text: &str) -> Result<Layer> {
        let text = text.trim_start_matches('\u{feff}');
        let place = |byte: usize| {
            format!(
                "{label}, line {}",
                1 + text.bytes().take(byte).filter(|&b| b == b'\n').count()
            )
        };
        let fail = |error: toml::de::Error| {
            Error::Config(format!(
                "{}: {}",
                place(error.span().map_or(0, |span| span.start)),
                error.message()
            ))
        };
        check_toml_nesting(text).map_err(|error| Error::Config(format!("{}: {error}", place(error.byte))))?;
        let spans = toml::de::DeValue::Table(toml::de::DeTable::parse(text).map_err(fail)?.into_inner());
        let located = |(key, value): (String, Value)| {
            let found = key.split('.').try_fold((&spans, 0), |(table, _), part| {
                table.get(part).map(|inner| (inner.get_ref(), inner.span().start))
            });
            (key, (value, place(found.map_or(0, |(_, byte)| byte))))
        };
        Ok(Layer(
            flatten(&text.parse().map_err(fail)?).into_iter().map(located).collect(),
        ))
    }

    /// Adds a `KEY=VALUE`. A value that is not TOML is a string, so `search.kind=puct` needs no quotes.
    pub fn assign(&mut self, assignment: &str) -> Result<()> {
        let (key, text) = assignment.split_once('=').ok_or_else(|| {
            Error::Config(format!(
                "--set takes KEY=VALUE, such as search.simulations=64, not `{assignment}`"
            ))
        })?;
        check_toml_nesting(assignment).map_err(|cause| Error::Config(format!("--set {}: {cause}", excerpt(key))))?;
        let value = text.trim().parse().unwrap_or_else(|_| Value::from(text.trim()));
        self.insert(key.trim(), value, &format!("--set {assignment}"));
        Ok(())
    }

    pub fn insert(&mut self, key: &str, value: Value, origin: &str) {
        // Players spell it `sims`, so configs may too.
        let key = key
            .strip_suffix(".sims")
            .map_or(key.to_owned(), |section| format!("{section}.simulations"));
        self.0.insert(key, (value, origin.to_owned()));
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.get(key).map(|(value, _)| value)
    }

    pub fn has_section(&self, section: &str) -> bool {
        self.0.keys().any(|key| key.split('.').next() == Some(section))
    }

    pub fn cover_with(&mut self, other: Layer) {
        other
            .0
            .into_iter()
            .for_each(|(key, (value, origin))| self.insert(&key, value, &origin));
    }

    /// These settings over the base preset. Each is tried by itself, so that an error can say where
    /// it was given.
    pub fn into_config(self) -> Result<Config> {
        if let Some((format, origin)) = self
            .0
            .get("format")
            .filter(|(format, _)| *format != Value::from(FORMAT))
        {
            return Err(Error::Config(format!(
                "{origin}: config format {format} is unknown; this funjin reads format {FORMAT}"
            )));
        }
        let mut table: Table = presets::BASE.parse().expect("the preset is tested");
        let known = flatten(&table);
        for (key, (value, origin)) in self.0 {
            if !known.contains_key(&key) {
                let key = excerpt(&key);
                return Err(Error::Config(format!(
                    "{origin}: unknown key `{key}`{}",
                    suggest(&key, &known)
                )));
            }
            match key.split_once('.') {
                Some((section, inner)) => table[section][inner] = value,
                None => table[&key] = value,
            }
            let tried = table.clone().try_into::<Config>();
            tried.map_err(|error| Error::Config(format!("{origin}: `{key}`: {}", error.message())))?;
        }
        table.try_into().map_err(|error| Error::Config(error.to_string()))
    }
}

/// The nearest key, judged by its last part too, since people leave sections out.
fn suggest(key: &str, known: &BTreeMap<String, Value>) -> String {
    let leaf = |key: &str| key.rsplit('.').next().unwrap_or_default().to_owned();
    let likeness = |other: &String| {
        strsim::jaro_winkler(&leaf(key), &leaf(other)) + strsim::normalized_damerau_levenshtein(key, other)
    };
    let nearest = known.keys().max_by(|a, b| likeness(a).total_cmp(&likeness(b)));
    nearest.map_or(String::new(), |nearest| format!("; did you mean `{nearest}`?"))
}

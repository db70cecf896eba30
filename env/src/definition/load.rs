//! From a game file and the files that it extends to one whole definition.

use super::shape::check_entries;
use super::source::{MAX_FILE_BYTES, Source};
use super::{Definition, FORMAT, Fault, fits_in_name, options};
use crate::error::{Error, Result};
use funjin_support::check_toml_nesting;
use std::path::Path;
use toml::{Table, Value};

const MAX_EXTENDS: usize = 16;

/// A file and its ancestors, nearest first.
pub(crate) struct Chain(Vec<(Source, Table)>);

impl Chain {
    pub fn follow(mut source: Source) -> Result<Chain> {
        let mut links: Vec<(Source, Table)> = Vec::new();
        loop {
            let (table, extends) = read(&source)?;
            let Some(base) = extends else {
                links.push((source, table));
                return Ok(Chain(links));
            };
            let fail = |cause: String| source.error_at(source.locate(&["extends".into()]).1, cause);
            // A definition in a record or a checkpoint comes from elsewhere, and must not make us read a file.
            let next = match source.path.as_deref().and_then(Path::parent) {
                Some(folder) => Source::find(&base, folder).map_err(|error| fail(error.to_string()))?,
                None => Source::built_in(&base)
                    .ok_or_else(|| fail("a definition given as text can extend only a built-in game".into()))?,
            };
            if next.path.is_some() && (source.path == next.path || links.iter().any(|link| link.0.path == next.path)) {
                return Err(fail(format!("`extends` goes in a circle, back to {base}")));
            }
            if links.len() == MAX_EXTENDS {
                return Err(fail(format!("`extends` is nested over {MAX_EXTENDS} deep")));
            }
            links.push((source, table));
            source = next;
        }
    }

    /// Merges the files, then applies named options.
    pub fn resolve(&self, rules: &[&str]) -> Result<Definition> {
        let mut merged = Table::new();
        for (_, table) in self.0.iter().rev() {
            merge(&mut merged, table);
        }
        let (source, own) = &self.0[0];
        // A game with other rules must not pass for the one that it extends.
        if !own.contains_key("name") {
            let stem = Path::new(&source.label)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            merged.insert(
                "name".into(),
                stem.trim_start_matches('.').replace(|c| !fits_in_name(c), "_").into(),
            );
        }
        if !own.contains_key("title") {
            merged.insert("title".into(), merged["name"].clone());
        }
        merged.remove("extends");
        merged.insert("format".into(), FORMAT.into());
        let definition = merged
            .try_into()
            .map_err(|error: toml::de::Error| source.error_at(0, error.message()))?;
        options::apply(definition, rules)
    }

    /// Points at the line of a fault, in the nearest file that spells out most of its path.
    pub fn explain(&self, fault: Fault) -> Error {
        let places = self
            .0
            .iter()
            .rev()
            .map(|(source, _)| (source.locate(&fault.path), source));
        let ((_, byte), source) = places.max_by_key(|((depth, _), _)| *depth).expect("a chain has a file");
        source.error_at(byte, fault.cause)
    }
}

fn read(source: &Source) -> Result<(Table, Option<String>)> {
    let fail = |error: toml::de::Error| source.error_at(error.span().map_or(0, |s| s.start), error.message());
    if source.text.len() > MAX_FILE_BYTES {
        return Err(source.error_at(0, format!("it is over the limit of {MAX_FILE_BYTES} bytes")));
    }
    check_toml_nesting(&source.text).map_err(|error| source.error_at(error.byte, error.to_string()))?;
    let table: Table = toml::from_str(&source.text).map_err(fail)?;
    // Tested first, since a newer format may have keys that this one would call unknown.
    if let Some(format) = table.get("format").and_then(Value::as_integer)
        && format != i64::from(FORMAT)
    {
        let cause = format!("game-file format {format} is unknown; this funjin reads format {FORMAT}");
        return Err(source.error_at(source.locate(&["format".into()]).1, cause));
    }
    check_entries(&table).map_err(|(path, cause)| source.error_at(source.locate(&path).1, cause))?;
    let definition: Definition = toml::from_str(&source.text).map_err(fail)?;
    Ok((table, definition.extends))
}

/// Sections merge key by key; anything deeper, such as a piece, is replaced whole.
pub(super) fn merge(base: &mut Table, changes: &Table) {
    for (key, value) in changes {
        match (base.get_mut(key), value) {
            (Some(Value::Table(section)), Value::Table(keys)) => section.extend(keys.clone()),
            _ => drop(base.insert(key.clone(), value.clone())),
        }
    }
}

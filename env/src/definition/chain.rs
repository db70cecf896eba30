//! From a game file and the files that it extends to one whole definition.

use super::fault::Fault;
use super::merge::merge;
use super::schema::{Definition, fits_in_name};
use super::source::{MAX_FILE_BYTES, Source};
use super::{format, limits, options};
use crate::error::{Error, Result, Warning};
use funjin_support::check_toml_nesting;
use std::path::Path;
use toml::{Table, Value};

const MAX_EXTENDS: usize = 16;

/// One game file, parsed but not yet checked against the rules.
struct GameFile {
    source: Source,
    /// Its keys, less the pieces that a nearer file replaces.
    table: Table,
    format: u32,
    extends: Option<String>,
}

impl GameFile {
    fn parse(source: Source) -> Result<GameFile> {
        if source.text.len() > MAX_FILE_BYTES {
            return Err(source.error_at(0, format!("it is over the limit of {MAX_FILE_BYTES} bytes")));
        }
        check_toml_nesting(&source.text).map_err(|error| source.error_at(error.byte, error.to_string()))?;

        let explain = |error: toml::de::Error| {
            let byte = error.span().map_or(0, |span| span.start);
            source.error_at(byte, error.message())
        };
        let table: Table = toml::from_str(&source.text).map_err(explain)?;
        // The format comes first, since a newer one may have keys that this one would call unknown.
        let format = format::stated(&table).map_err(|fault| source.explain(fault))?;
        limits::check_table(&table).map_err(|fault| source.explain(fault))?;
        let Definition { extends, .. } = toml::from_str(&source.text).map_err(explain)?;
        Ok(GameFile {
            source,
            table,
            format,
            extends,
        })
    }

    /// The file or built-in game that a name in this file stands for.
    fn find(&self, name: &str) -> std::result::Result<Source, String> {
        match self.source.path.as_deref().and_then(Path::parent) {
            Some(folder) => Source::find(name, folder).map_err(|error| error.to_string()),
            // A definition in a record or a checkpoint comes from elsewhere, and must not make us read a file.
            None => Source::built_in(name).ok_or("a definition given as text can extend only a built-in game".into()),
        }
    }

    fn drop_pieces_replaced_by(&mut self, nearer: &GameFile) {
        if let Some(Value::Table(pieces)) = self.table.get_mut("pieces")
            && let Some(Value::Table(replaced)) = nearer.table.get("pieces")
        {
            pieces.retain(|id, _| !replaced.contains_key(id));
        }
    }

    /// The name of a game whose file states none.
    fn default_name(&self) -> String {
        let stem = Path::new(&self.source.label).file_stem().unwrap_or_default();
        stem.to_string_lossy()
            .trim_start_matches('.')
            .replace(|c| !fits_in_name(c), "_")
    }
}

/// A file and the files that it extends, nearest first.
pub(crate) struct Chain {
    files: Vec<GameFile>,
}

impl Chain {
    pub fn follow(source: Source) -> Result<Chain> {
        let mut chain = Chain {
            files: vec![GameFile::parse(source)?],
        };
        while let Some(source) = chain.next_source()? {
            let mut base = GameFile::parse(source)?;
            for nearer in &chain.files {
                base.drop_pieces_replaced_by(nearer);
            }
            chain.files.push(base);
        }
        Ok(chain)
    }

    /// What the last file extends.
    fn next_source(&self) -> Result<Option<Source>> {
        let last = self.files.last().expect("a chain has a file");
        let Some(name) = &last.extends else {
            return Ok(None);
        };
        let fail = |cause: String| last.source.explain(Fault::at(&["extends"], cause));
        let next = last.find(name).map_err(fail)?;
        if next.path.is_some() && self.files.iter().any(|file| file.source.path == next.path) {
            return Err(fail(format!("`extends` goes in a circle, back to {name}")));
        }
        if self.files.len() > MAX_EXTENDS {
            return Err(fail(format!("`extends` is nested over {MAX_EXTENDS} deep")));
        }
        Ok(Some(next))
    }

    /// Merges the files in the newest of their formats, then applies named options.
    pub fn resolve(&self, rules: &[&str]) -> Result<Definition> {
        let newest = self
            .files
            .iter()
            .map(|file| file.format)
            .max()
            .expect("a chain has a file");
        let mut merged = Table::new();
        for file in self.files.iter().rev() {
            let mut table = file.table.clone();
            if file.format == 1 && newest > 1 {
                format::upgrade(&mut table).map_err(|fault| file.source.explain(fault))?;
            }
            merge(&mut merged, &table);
        }
        merged.remove("extends");
        merged.insert("format".into(), newest.into());

        // A game with other rules must not take the name of the one that it extends.
        let own = &self.files[0];
        if !own.table.contains_key("name") {
            merged.insert("name".into(), own.default_name().into());
        }
        if !own.table.contains_key("title") {
            merged.insert("title".into(), merged["name"].clone());
        }

        let definition = merged
            .try_into()
            .map_err(|error: toml::de::Error| own.source.error_at(0, error.message()))?;
        options::apply(definition, rules)
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let legacy_files = self.files.iter().filter(|file| file.format == 1);
        legacy_files
            .flat_map(|file| format::warnings(&file.source, file.table.clone()))
            .collect()
    }

    /// Points at the line of a fault, in the nearest file that spells out most of its path.
    pub fn explain(&self, fault: Fault) -> Error {
        let depth = |file: &&GameFile| file.source.keys().locate(&fault.path).depth;
        let file = self.files.iter().rev().max_by_key(depth).expect("a chain has a file");
        file.source.explain(fault)
    }
}

//! The versions of the game file. They differ only in what some Betza means.

use super::betza;
use super::fault::Fault;
use super::source::Source;
use crate::error::Warning;
use funjin_support::excerpt;
use funjin_support::version::Version;
use toml::{Table, Value};

const VERSION: Version = Version::format(2);
/// The keys of a piece whose values are Betza.
const BETZA_KEYS: [&str; 14] = [
    "moves", "lion", "sting", "dog", "igui", "hook", "jump", "ski", "onward2", "onward3", "onward4", "vault", "sweep",
    "trample",
];
/// For each file.
const MAX_WARNINGS: usize = 100;

/// The format that a file states, or 1.
pub(super) fn stated(table: &Table) -> Result<u32, Fault> {
    let Some(number) = table.get("format").and_then(Value::as_integer) else {
        return Ok(1);
    };
    if number < 1 {
        let cause = format!("`format` must be 1 to {}, not {number}", VERSION.newest);
        return Err(Fault::at(&["format"], cause));
    }
    VERSION
        .admit(number as u64)
        .map_err(|error| Fault::at(&["format"], error.to_string()))
}

/// Rewrites the Betza of a format 1 file so that format 2 reads the same moves.
pub(super) fn upgrade(table: &mut Table) -> Result<(), Fault> {
    for field in betza_fields(table, &[]) {
        match betza::respell(field.text) {
            Ok(Some(standard)) => *field.text = standard,
            Ok(None) => {}
            // An option is checked when it is used.
            Err(_) if field.is_in_option() => {}
            Err(cause) => return Err(Fault::in_piece(field.piece, field.key, &cause)),
        }
    }
    Ok(())
}

/// A warning for each Betza of a format 1 file that format 2 would read otherwise, or refuse.
pub(super) fn warnings(source: &Source, mut table: Table) -> Vec<Warning> {
    let mut keys = None;
    let mut warnings = Vec::new();
    for field in betza_fields(&mut table, &[]) {
        let Ok(Some(standard)) = betza::respell(field.text) else {
            continue;
        };
        let location = keys.get_or_insert_with(|| source.keys()).locate(&field.path);
        warnings.push(Warning::NonstandardBetza {
            file: source.label.clone(),
            line: source.line_at(location.byte),
            piece: field.piece.to_owned(),
            written: excerpt(field.text),
            standard,
        });
        if warnings.len() == MAX_WARNINGS {
            break;
        }
    }
    warnings
}

/// One Betza string of a file.
struct BetzaField<'a> {
    /// The keys that lead to it.
    path: Vec<String>,
    piece: &'a str,
    key: &'a str,
    text: &'a mut String,
}

impl BetzaField<'_> {
    fn is_in_option(&self) -> bool {
        self.path[0] == "options"
    }
}

/// The Betza of the pieces in a table that stands at `path`, and of those that its options set.
fn betza_fields<'a>(table: &'a mut Table, path: &[&str]) -> Vec<BetzaField<'a>> {
    let mut fields = Vec::new();
    for (section, entries) in subtables(table) {
        for (name, entry) in subtables(entries) {
            for (key, value) in entry.iter_mut() {
                let path = [path, &[section, name, key.as_str()]].concat();
                match value {
                    Value::String(text) if section == "pieces" && BETZA_KEYS.contains(&key.as_str()) => {
                        fields.push(BetzaField {
                            path: path.into_iter().map(str::to_owned).collect(),
                            piece: name,
                            key,
                            text,
                        })
                    }
                    Value::Table(changes) if section == "options" => fields.extend(betza_fields(changes, &path)),
                    _ => {}
                }
            }
        }
    }
    fields
}

fn subtables(table: &mut Table) -> impl Iterator<Item = (&str, &mut Table)> {
    table
        .iter_mut()
        .filter_map(|(key, value)| Some((key.as_str(), value.as_table_mut()?)))
}

//! Named options: changes to the rules that a game file offers under a name.

use super::merge::merge;
use super::schema::Definition;
use crate::error::{Error, Result};
use funjin_support::{excerpt, nearest};
use toml::{Table, Value};

/// Applies options written `KEY` or `KEY=VALUE`.
pub(super) fn apply(mut definition: Definition, rules: &[&str]) -> Result<Definition> {
    for rule in rules {
        let rule = rule.replace(char::is_whitespace, "");
        definition = apply_one(&definition, &rule)?;
        definition.in_force.retain(|earlier| key(earlier) != key(&rule));
        definition.in_force.push(rule);
    }
    definition.in_force.sort();
    Ok(definition)
}

fn apply_one(definition: &Definition, rule: &str) -> Result<Definition> {
    let fail = |cause: &str| Error::Rule(format!("rule `{rule}`: {cause}"));
    let changes = changes(definition, rule)?;
    for key in ["extends", "format"] {
        if changes.contains_key(key) {
            return Err(fail(&format!("an option cannot set `{key}`")));
        }
    }

    let mut table = Table::try_from(definition).map_err(|error| fail(&error.to_string()))?;
    merge(&mut table, &changes);
    table.try_into().map_err(|error: toml::de::Error| fail(error.message()))
}

fn key(rule: &str) -> &str {
    rule.split_once('=').map_or(rule, |(key, _)| key)
}

/// The keys that a rule sets.
fn changes(definition: &Definition, rule: &str) -> Result<Table> {
    if let Some(option) = definition.options.get(key(rule))
        && let Some(path) = &option.number
    {
        return Ok(setting(path, number(rule)?));
    }
    match definition.options.get(rule) {
        Some(option) => Ok(option.set.clone()),
        None => Err(unknown_rule(definition, rule)),
    }
}

fn number(rule: &str) -> Result<u32> {
    if let Some((_, value)) = rule.split_once('=')
        && let Ok(number) = value.parse()
    {
        return Ok(number);
    }
    let cause = format!("rule `{}` takes a whole number: {}=N", excerpt(rule), key(rule));
    Err(Error::Rule(cause))
}

/// A table that sets `KEY` or `SECTION.KEY`.
fn setting(path: &str, number: u32) -> Table {
    let single = |key: &str, value: Value| Table::from_iter([(key.to_owned(), value)]);
    match path.rsplit_once('.') {
        Some((section, key)) => single(section, single(key, number.into()).into()),
        None => single(path, number.into()),
    }
}

fn unknown_rule(definition: &Definition, rule: &str) -> Error {
    let names: Vec<&str> = definition.options.keys().map(String::as_str).collect();
    let advice = match nearest(rule, names.iter().copied()) {
        Some(name) => format!("did you mean `{name}`?"),
        None if names.is_empty() => "it has no named options".to_owned(),
        None => format!("its options are {}", names.join(", ")),
    };
    Error::Rule(format!("{} has no rule `{}`; {advice}", definition.name, excerpt(rule)))
}

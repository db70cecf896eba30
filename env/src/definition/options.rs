//! Named options: changes to the rules that a game file offers under a name.

use super::Definition;
use super::load::merge;
use crate::error::{Error, Result};
use funjin_support::{excerpt, nearest};
use toml::{Table, Value};

/// Applies options written `KEY` or `KEY=VALUE`.
pub(super) fn apply(mut definition: Definition, rules: &[&str]) -> Result<Definition> {
    for rule in rules {
        let rule = rule.replace(char::is_whitespace, "");
        let changes = changes(&definition, &rule)?;
        let fail = |cause: &str| Error::Rule(format!("rule `{rule}`: {cause}"));
        if let Some(key) = ["extends", "format"].into_iter().find(|&key| changes.contains_key(key)) {
            return Err(fail(&format!("an option cannot set `{key}`")));
        }
        let mut table = Table::try_from(&definition).map_err(|error| fail(&error.to_string()))?;
        merge(&mut table, &changes);
        definition = table
            .try_into()
            .map_err(|error: toml::de::Error| fail(error.message()))?;
        definition.in_force.retain(|earlier| key(earlier) != key(&rule));
        definition.in_force.push(rule);
    }
    definition.in_force.sort();
    Ok(definition)
}

fn key(rule: &str) -> &str {
    rule.split_once('=').map_or(rule, |(key, _)| key)
}

fn changes(definition: &Definition, rule: &str) -> Result<Table> {
    let options = &definition.options;
    if let Some(path) = options.get(key(rule)).and_then(|option| option.number.as_ref()) {
        let number = rule.split_once('=').and_then(|(_, value)| value.parse::<u32>().ok());
        let number = number.ok_or_else(|| {
            Error::Rule(format!(
                "rule `{}` takes a whole number: {}=N",
                excerpt(rule),
                key(rule)
            ))
        })?;
        let mut keys = path.rsplitn(2, '.').map(str::to_owned);
        let innermost = Table::from_iter([(keys.next().unwrap_or_default(), number.into())]);
        return Ok(keys.fold(innermost, |inner, key| Table::from_iter([(key, Value::Table(inner))])));
    }
    options.get(rule).map(|option| option.set.clone()).ok_or_else(|| {
        let names: Vec<&str> = options.keys().map(String::as_str).collect();
        let advice = match nearest(rule, names.iter().copied()) {
            Some(name) => format!("did you mean `{name}`?"),
            None if names.is_empty() => "it has no named options".to_owned(),
            None => format!("its options are {}", names.join(", ")),
        };
        Error::Rule(format!("{} has no rule `{}`; {advice}", definition.name, excerpt(rule)))
    })
}

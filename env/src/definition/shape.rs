//! Limits on the shape of TOML, beyond which reading it or writing it again would cost too much.

use funjin_support::excerpt;
use toml::{Table, Value};

const MAX_KEY_BYTES: usize = 200;

/// Gives the keys that lead to an entry that cannot be written out again, if there is one, and a
/// message. A long key is such, as it is repeated for each table below it.
pub(super) fn check_entries(table: &Table) -> Result<(), (Vec<String>, String)> {
    table.iter().try_for_each(|(key, value)| match key.len() {
        ..=MAX_KEY_BYTES => check_value(value).map_err(|(path, cause)| ([vec![key.clone()], path].concat(), cause)),
        _ => Err((
            vec![key.clone()],
            format!("the key `{}` is over {MAX_KEY_BYTES} bytes long", excerpt(key)),
        )),
    })
}

fn check_value(value: &Value) -> Result<(), (Vec<String>, String)> {
    match value {
        Value::Array(values) => values.iter().try_for_each(check_value),
        Value::Table(table) => check_entries(table),
        // An option's `set` takes any value, but with these a definition might not equal its own copy.
        Value::Float(_) | Value::Datetime(_) => Err((Vec::new(), "no key takes a fraction or a date".into())),
        _ => Ok(()),
    }
}

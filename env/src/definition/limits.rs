//! Limits on TOML, beyond which a definition could not be written out again.

use super::fault::Fault;
use funjin_support::excerpt;
use toml::{Table, Value};

/// A key is written again for each table below it, so a long one could multiply a file's size.
const MAX_KEY_BYTES: usize = 200;

pub(super) fn check_table(table: &Table) -> Result<(), Fault> {
    for (key, value) in table {
        if key.len() > MAX_KEY_BYTES {
            let cause = format!("the key `{}` is over {MAX_KEY_BYTES} bytes long", excerpt(key));
            return Err(Fault::at(&[key], cause));
        }
        check_value(value).map_err(|fault| fault.under(key))?;
    }
    Ok(())
}

fn check_value(value: &Value) -> Result<(), Fault> {
    match value {
        Value::Array(values) => values.iter().try_for_each(check_value),
        Value::Table(table) => check_table(table),
        // An option's `set` takes any value, but these might not survive being written and read again.
        Value::Float(_) | Value::Datetime(_) => Err(Fault::at(&[], "no key takes a fraction or a date")),
        _ => Ok(()),
    }
}

//! Laying changes over a definition, as `extends` and named options both do.

use toml::{Table, Value};

/// Sections merge key by key; anything deeper, such as a piece, is replaced whole.
pub(super) fn merge(base: &mut Table, changes: &Table) {
    for (key, value) in changes {
        if let Some(Value::Table(section)) = base.get_mut(key)
            && let Value::Table(keys) = value
        {
            section.extend(keys.clone());
        } else {
            base.insert(key.clone(), value.clone());
        }
    }
}

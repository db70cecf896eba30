//! Laying changes over a definition, as `extends` and named options both do.

use toml::{Table, Value};

/// Each replaces the other.
const START_KEYS: [&str; 2] = ["setup", "start"];

/// Sections merge key by key; anything deeper, such as a piece, is replaced whole.
pub(super) fn merge(base: &mut Table, changes: &Table) {
    if START_KEYS.iter().any(|&key| changes.contains_key(key)) {
        base.retain(|key, _| !START_KEYS.contains(&key));
    }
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

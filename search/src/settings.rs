//! Search settings by name, as a player's spelling and Python give them, and as ids record them.

use crate::config::SearchConfig;
use funjin_support::hash::settings_identity;
use serde_json::{Value, json};

/// The settings of 0.1.0, which every player's id has held since.
const FIRST_KEYS: [&str; 15] = [
    "kind",
    "simulations",
    "temperature",
    "early_repetition",
    "policy_temperature",
    "greed",
    "focus",
    "considered",
    "q_scale",
    "exploration",
    "first_play_reduction",
    "value_cutoff",
    "noise",
    "reuse_tree",
    "tree_mb",
];

/// A setting that is unknown, or whose value is of the wrong type.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{key}`: {cause}")]
#[non_exhaustive]
pub struct SettingError {
    /// The setting's name.
    pub key: String,
    /// What is wrong.
    pub cause: String,
}

impl SearchConfig {
    /// The names of the settings.
    pub fn keys() -> Vec<String> {
        match json!(SearchConfig::default()) {
            Value::Object(fields) => fields.into_iter().map(|(key, _)| key).collect(),
            _ => unreachable!("a struct is an object"),
        }
    }

    /// Changes one setting, named as in a config's `[search]`. [`validate`](SearchConfig::validate) checks its range.
    ///
    /// ```
    /// let mut config = funjin_search::SearchConfig::default();
    /// config.set("sims", 64.into())?;
    /// assert_eq!(config.simulations, 64);
    /// assert_eq!(config.set("greed", "much".into()).unwrap_err().key, "greed");
    /// # Ok::<(), funjin_search::SettingError>(())
    /// ```
    pub fn set(&mut self, key: &str, value: Value) -> Result<(), SettingError> {
        let field = if key == "sims" { "simulations" } else { key };
        let mut fields = json!(self);
        fields[field] = value;
        *self = serde_json::from_value(fields).map_err(|error| SettingError {
            key: key.into(),
            cause: error.to_string(),
        })?;
        Ok(())
    }

    /// As [`set`](SearchConfig::set), with the value as someone typed it.
    pub fn set_text(&mut self, key: &str, text: &str) -> Result<(), SettingError> {
        let value = if let Ok(whole) = text.parse::<i64>() {
            json!(whole)
        } else if let Some(fraction) = text.parse::<f64>().ok().filter(|number| number.is_finite()) {
            json!(fraction)
        } else if let Ok(flag) = text.parse::<bool>() {
            json!(flag)
        } else {
            json!(text)
        };
        self.set(key, value)
    }

    /// The settings as a player's id records them. One that came after 0.1.0 adds nothing while it is at its default,
    /// which is always what 0.1.0 did.
    pub fn identity(&self) -> String {
        settings_identity(self, &FIRST_KEYS).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde::Serialize;

    /// The settings of some later release.
    #[derive(Default, Serialize)]
    struct Grown {
        #[serde(flatten)]
        old: SearchConfig,
        contempt: f64,
    }

    #[test]
    fn a_new_setting_changes_an_identity_only_when_it_is_used() {
        let identity = |contempt| {
            settings_identity(
                &Grown {
                    contempt,
                    ..Grown::default()
                },
                &FIRST_KEYS,
            )
            .to_string()
        };
        assert_eq!(identity(0.0), SearchConfig::default().identity());
        assert_ne!(identity(0.1), SearchConfig::default().identity());
    }
}

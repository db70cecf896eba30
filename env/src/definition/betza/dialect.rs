//! The two readings of Betza, and the way from the old one to the new.

use super::moves::Moves;
use super::spell::spell;
use super::{legacy, standard};
use funjin_support::excerpt;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// That of format 1.
    Legacy,
    /// That of XBoard and Fairy-Stockfish, from format 2.
    Standard,
}

impl Dialect {
    pub fn parse(self, text: &str) -> Result<Moves, String> {
        let parsed = match self {
            Dialect::Legacy => legacy::parse(text),
            Dialect::Standard => standard::parse(text),
        };
        parsed.map_err(|cause| {
            let is_standard = standard::parse(text).is_ok();
            let advice = if is_standard {
                "; this spelling needs `format = 2`"
            } else {
                ""
            };
            format!("bad Betza `{}`: {cause}{advice}", excerpt(text))
        })
    }
}

/// The standard spelling of format 1's Betza, or `None` if the text is that already.
pub(crate) fn respell(text: &str) -> Result<Option<String>, String> {
    let moves = Dialect::Legacy.parse(text)?;
    if standard::parse(text).as_ref() == Ok(&moves) {
        return Ok(None);
    }
    Ok(Some(spell(&moves)))
}

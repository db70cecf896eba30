//! The start of a game, as the page's dialog describes it.

use crate::error::{Error, Result};
use funjin_arena::Record;
use funjin_env::{Episode, Game};
use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct NewGame {
    /// Named options, as `--rule` takes them.
    rules: Vec<String>,
    /// As `--position` takes it, moves and all. Empty for the usual start.
    position: String,
}

impl NewGame {
    pub fn parse(json: &[u8]) -> Result<NewGame> {
        serde_json::from_slice(json).map_err(|cause| Error::in_file("the request", cause))
    }

    pub fn record(&self, plain: Game) -> Result<Record> {
        let game = match self.rules.as_slice() {
            [] => plain,
            rules => plain.with_rules(rules)?,
        };
        if self.position.trim().is_empty() {
            return Ok(Record::new(game.start()));
        }

        // An episode does not list its moves, but it words a fault in them best.
        Episode::parse(&game, &self.position)?;
        let (start, moves) = self.position.split_once("moves").unwrap_or((&self.position, ""));
        let mut episode = Episode::parse(&game, start)?;
        let mut record = Record::new(episode.position().clone());
        for text in moves.split_whitespace() {
            record.push(episode.play_text(text)?, None);
        }
        Ok(record)
    }
}

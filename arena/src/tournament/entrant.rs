//! A player as a tournament's files know it.

use super::engine_files::FileHashes;
use crate::player::{Compute, Player};
use funjin_records::{Error, Result};
use serde::{Deserialize, Serialize};
use std::collections::{HashMap, HashSet};

pub(super) const MAX_PLAYERS: usize = 500;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Entrant {
    pub name: String,
    pub id: String,
    /// What it cost, if it is one of a run's checkpoints.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub compute: Option<Compute>,
    /// The files that an outside engine was started with.
    #[serde(default, skip_serializing_if = "FileHashes::is_empty")]
    pub files: FileHashes,
}

/// No two entrants share a name or an id, even if a player is entered twice.
pub(super) fn enter(players: &[Player]) -> Vec<Entrant> {
    let mut names = Distinguisher::default();
    let mut ids = Distinguisher::default();
    let entrant = |player: &Player| Entrant {
        name: names.distinguish(player.name()),
        id: ids.distinguish(&player.id()),
        compute: player.compute,
        files: FileHashes::new(),
    };
    players.iter().map(entrant).collect()
}

/// The index of the player with this name.
pub(super) fn find_anchor(entrants: &[Entrant], name: &str) -> Result<usize> {
    if let Some(index) = entrants.iter().position(|entrant| entrant.name == name.trim()) {
        return Ok(index);
    }
    let names: Vec<String> = entrants.iter().map(|entrant| format!("`{}`", entrant.name)).collect();
    let cause = format!("the anchor `{name}` is none of the players: {}", names.join(", "));
    Err(Error::Request(cause))
}

/// Marks the second and later of equal words `#2`, `#3` and so on.
#[derive(Default)]
pub(super) struct Distinguisher {
    counts: HashMap<String, u32>,
    taken: HashSet<String>,
}

impl Distinguisher {
    pub fn distinguish(&mut self, word: &str) -> String {
        let count = self.counts.entry(word.to_owned()).or_default();
        loop {
            *count += 1;
            let spelling = match *count {
                1 => word.to_owned(),
                count => format!("{word}#{count}"),
            };
            if self.taken.insert(spelling.clone()) {
                return spelling;
            }
        }
    }
}

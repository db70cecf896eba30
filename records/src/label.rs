//! How a file names its game.

use crate::error::Result;
use funjin_env::Game;
use funjin_support::excerpt;
use serde::{Deserialize, Serialize};
use std::sync::{Mutex, PoisonError};

const REMEMBERED_GAMES: usize = 4;

/// A built-in game by name and options, any other by its whole definition.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GameLabel {
    game: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rules: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    definition: Option<String>,
}

/// Compiling a game takes longer than reading or writing a record of it, so the last few are kept.
fn remembered<K: PartialEq + Clone, V: Clone>(
    recent: &Mutex<Vec<(K, V)>>,
    key: &K,
    make: impl FnOnce() -> Result<V>,
) -> Result<V> {
    let mut recent = recent.lock().unwrap_or_else(PoisonError::into_inner);
    let entry = match recent.iter().position(|entry| entry.0 == *key) {
        Some(index) => recent.remove(index),
        None => (key.clone(), make()?),
    };
    recent.insert(0, entry);
    recent.truncate(REMEMBERED_GAMES);
    Ok(recent[0].1.clone())
}

impl GameLabel {
    pub(crate) fn built_in(name: &str) -> GameLabel {
        GameLabel {
            game: name.into(),
            rules: Vec::new(),
            definition: None,
        }
    }

    /// The shortest label from which the game can be loaded again.
    pub fn of(game: &Game) -> Result<GameLabel> {
        static RECENT: Mutex<Vec<(Game, GameLabel)>> = Mutex::new(Vec::new());
        remembered(&RECENT, game, || {
            let label = GameLabel {
                rules: game.rules_in_force().into(),
                ..GameLabel::built_in(game.name())
            };
            let built_in = label.load().is_ok_and(|named| named == *game);
            Ok(GameLabel {
                definition: (!built_in).then(|| game.definition()),
                ..label
            })
        })
    }

    /// The game that it stands for.
    pub fn load(&self) -> Result<Game> {
        static RECENT: Mutex<Vec<(GameLabel, Game)>> = Mutex::new(Vec::new());
        remembered(&RECENT, self, || {
            Ok(match (&self.definition, Game::built_in_name(&self.game)) {
                (Some(text), _) => Game::from_definition(text),
                (None, Some(name)) => Game::load_with_rules(name, &self.rules),
                (None, None) => Err(funjin_env::Error::UnknownGame(format!(
                    "`{}` is no built-in game, and its `definition` is missing",
                    excerpt(&self.game)
                ))),
            }?)
        })
    }
}

//! How a file names its game.

use crate::error::Result;
use funjin_env::Game;
use funjin_support::excerpt;
use serde::{Deserialize, Serialize};
use std::sync::{Mutex, PoisonError};

/// The header with which our KIF and move lists name any game but plain Chu.
pub(crate) const RULES_HEADER: &str = "Rules";
const CACHED_GAMES: usize = 4;

/// A built-in game by name and options, any other by its whole definition.
///
/// ```
/// use funjin_env::Game;
/// use funjin_records::GameLabel;
///
/// let game = Game::load_with_rules("chu", &["pawn-waits"])?;
/// let label = GameLabel::of(&game)?;
/// assert_eq!(serde_json::to_string(&label).unwrap(), r#"{"game":"chu","rules":["pawn-waits"]}"#);
/// assert_eq!(label.load()?, game);
/// # Ok::<(), funjin_records::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct GameLabel {
    game: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rules: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    definition: Option<String>,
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
        static RECENT: Cache<Game, GameLabel> = Cache::new(Game::same_definition);
        RECENT.get_or_make(game, || {
            let mut label = GameLabel::built_in(game.name());
            label.rules = game.rules_in_force().into();
            let is_built_in = label.load().is_ok_and(|named| named == *game);
            if !is_built_in {
                label.definition = Some(game.definition());
            }
            Ok(label)
        })
    }

    /// The game that it stands for.
    pub fn load(&self) -> Result<Game> {
        static RECENT: Cache<GameLabel, Game> = Cache::new(GameLabel::eq);
        RECENT.get_or_make(self, || Ok(self.compile()?))
    }

    fn compile(&self) -> funjin_env::Result<Game> {
        if let Some(definition) = &self.definition {
            return Game::from_definition(definition);
        }
        let Some(name) = Game::built_in_name(&self.game) else {
            let name = excerpt(&self.game);
            let cause = format!("`{name}` is no built-in game, and its `definition` is missing");
            return Err(funjin_env::Error::UnknownGame(cause));
        };
        Game::load_with_rules(name, &self.rules)
    }

    /// The value of a [`RULES_HEADER`]: `dai`, `chu (pawn-waits, bare-king=off)`, or JSON if there is a definition.
    /// `None` for plain Chu, which needs no header.
    pub(crate) fn to_header(&self) -> Option<String> {
        if self.definition.is_some() {
            return Some(serde_json::to_string(self).expect("a label is only strings"));
        }
        match &self.rules[..] {
            [] if self.game == "chu" => None,
            [] => Some(self.game.clone()),
            rules => Some(format!("{} ({})", self.game, rules.join(", "))),
        }
    }
}

/// The game that a [`RULES_HEADER`] names. `None` if it names none, since people use that header for their own notes.
pub(crate) fn game_of_header(value: &str) -> std::result::Result<Option<Game>, String> {
    let label = if value.starts_with("{\"") {
        serde_json::from_str(value).map_err(|error| format!("the header `{RULES_HEADER}` is damaged: {error}"))?
    } else {
        let (name, rules) = value.split_once('(').unwrap_or((value, ""));
        let Some(name) = Game::built_in_name(name.trim()) else {
            return Ok(None);
        };
        let rules = rules.split([',', ')']).map(str::trim).filter(|rule| !rule.is_empty());
        GameLabel {
            rules: rules.map(String::from).collect(),
            ..GameLabel::built_in(name)
        }
    };
    label.load().map(Some).map_err(|error| error.to_string())
}

/// Compiling a game takes longer than reading or writing a record of it, so the last few are kept.
struct Cache<K, V> {
    entries: Mutex<Vec<(K, V)>>,
    is_same_key: fn(&K, &K) -> bool,
}

impl<K: Clone, V: Clone> Cache<K, V> {
    const fn new(is_same_key: fn(&K, &K) -> bool) -> Cache<K, V> {
        Cache {
            entries: Mutex::new(Vec::new()),
            is_same_key,
        }
    }

    fn get_or_make(&self, key: &K, make: impl FnOnce() -> Result<V>) -> Result<V> {
        let mut entries = self.entries.lock().unwrap_or_else(PoisonError::into_inner);
        let value = match entries.iter().position(|(cached, _)| (self.is_same_key)(cached, key)) {
            Some(index) => entries.remove(index).1,
            None => make()?,
        };
        entries.insert(0, (key.clone(), value.clone()));
        entries.truncate(CACHED_GAMES);
        Ok(value)
    }
}

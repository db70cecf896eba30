//! What an engine is, besides its search.

use funjin_env::Game;
use funjin_search::Budget;

/// What an engine is, besides its search.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct EngineProfile {
    /// The player's label.
    pub name: String,
    /// The game that it plays.
    pub game: Game,
    /// Its own limits for a move.
    pub budget: Budget,
    /// Whether a user chose those limits, so that they hold within a GUI's clock too.
    pub is_budget_chosen: bool,
    /// The variations that it reports, until the GUI asks for another number.
    pub lines: usize,
    /// Whether it speaks USI as Python's `serve_usi` is known to: under its own name, with no options listed and one
    /// short `info` line a move. A search is then ended neither by `quit` nor by the `stop` of a later one.
    pub is_plain: bool,
}

impl EngineProfile {
    /// An engine that reports one line, and keeps to `budget` when it is given no limit.
    pub fn new(name: &str, game: &Game, budget: Budget) -> EngineProfile {
        EngineProfile {
            name: name.to_owned(),
            game: game.clone(),
            budget,
            is_budget_chosen: false,
            lines: 1,
            is_plain: false,
        }
    }

    /// Whether a GUI that asks for this variant means our game: by its own name, or by any spelling of a built-in game
    /// with the same board and pieces, such as lishogi's `chushogi`.
    pub(super) fn plays(&self, variant: &str) -> bool {
        if variant.eq_ignore_ascii_case(self.game.name()) {
            return true;
        }
        match Game::built_in_name(variant) {
            Some(name) => name == self.game.name() || Game::load(name).is_ok_and(|game| game.same_encoding(&self.game)),
            None => false,
        }
    }
}

//! The public face of a compiled game.

use super::tables::Tables;
use crate::action::{Action, Route};
use crate::error::Warning;
use crate::piece::PieceKind;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

/// The rules of one game. Cloning is cheap.
///
/// Games are equal when they play alike, write their positions alike and have the same ply cap. Names, titles,
/// kanji, the options on offer and the spelling of Betza do not count.
///
/// ```
/// use funjin_env::Game;
///
/// let chu = Game::load("chu")?;
/// assert_eq!((chu.files(), chu.ranks(), chu.action_count()), (12, 12, 15_965));
/// assert_eq!(chu, Game::from_definition("extends = 'chu'\ntitle = 'Middle Shogi'")?);
/// assert_ne!(chu, chu.with_rules(&["bare-king=off"])?);
/// # Ok::<(), funjin_env::Error>(())
/// ```
#[derive(Clone)]
pub struct Game {
    pub(crate) tables: Arc<Tables>,
}

impl Game {
    /// The whole game as one game file, with its options applied and nothing to extend.
    pub fn definition(&self) -> String {
        toml::to_string(&self.tables.definition).expect("a definition came from TOML")
    }

    /// Whether both have the same [definition](Game::definition), labels and all. `==` compares the rules alone.
    pub fn same_definition(&self, other: &Game) -> bool {
        Arc::ptr_eq(&self.tables, &other.tables) || self.tables.definition == other.tables.definition
    }

    /// What its files say that may not be what their author meant. Show these to whoever named the file.
    ///
    /// ```
    /// let game = funjin_env::Game::from_definition("extends = 'dai'\npieces.N.moves = 'fN'")?;
    /// assert!(game.warnings()[0].to_string().contains("reads `fN` as standard Betza's `fhN`"));
    /// # Ok::<(), funjin_env::Error>(())
    /// ```
    pub fn warnings(&self) -> &[Warning] {
        &self.tables.warnings
    }

    /// Its short name, such as `chu`.
    pub fn name(&self) -> &str {
        &self.tables.definition.name
    }

    /// Its name for display, such as `Chu Shogi`.
    pub fn title(&self) -> &str {
        &self.tables.definition.title
    }

    /// The named options in force, sorted.
    pub fn rules_in_force(&self) -> &[String] {
        &self.tables.definition.in_force
    }

    /// The named options on offer, each with a line about it.
    pub fn options(&self) -> impl Iterator<Item = (String, &str)> {
        self.tables.definition.options.iter().map(|(name, option)| {
            let value = if option.number.is_some() { "=N" } else { "" };
            (format!("{name}{value}"), option.about.as_str())
        })
    }

    /// The width of the board.
    #[inline]
    pub fn files(&self) -> usize {
        self.tables.geometry.files
    }

    /// The height of the board.
    #[inline]
    pub fn ranks(&self) -> usize {
        self.tables.geometry.ranks
    }

    /// The number of squares.
    #[inline]
    pub fn squares(&self) -> usize {
        self.tables.geometry.squares()
    }

    /// How many of the farthest ranks make the promotion zone; 0 if promotion needs no zone.
    pub fn promotion_zone(&self) -> usize {
        let promotion = &self.tables.definition.promotion;
        if promotion.when.needs_zone() { promotion.zone } else { 0 }
    }

    /// Whether a move can be illegal because of the positions that came before.
    #[inline]
    pub fn forbids_repetition(&self) -> bool {
        self.tables.definition.repetition.forbidden
    }

    /// The default length at which an episode is truncated.
    pub fn max_plies(&self) -> u32 {
        self.tables.definition.max_plies()
    }

    /// Every kind of piece, in the order of the planes.
    #[inline]
    pub fn kinds(&self) -> &[PieceKind] {
        &self.tables.kinds
    }

    /// The index in [`Game::kinds`] of an id, in either case.
    pub fn kind_index(&self, id: &str) -> Option<usize> {
        self.tables.kinds_by_id.get(&id.to_ascii_uppercase()).copied()
    }

    /// The size of the action table, and so of a dense mask.
    pub fn action_count(&self) -> usize {
        self.tables.actions.routes.len()
    }

    /// The squares of an action; `None` for the pass, or a number beyond the table.
    #[inline(always)]
    pub fn route(&self, action: Action) -> Option<Route> {
        let route = *self.tables.actions.routes.get(action.index())?;
        if action == Action::PASS { None } else { Some(route) }
    }

    /// The action with this route, if the table has one. No route is the pass.
    pub(crate) fn action_of(&self, route: Option<Route>) -> Option<Action> {
        match route {
            Some(route) => self.tables.actions.find(route),
            None => Some(Action::PASS),
        }
    }

    /// Whether planes and actions mean the same in both games, so that one network serves both.
    pub fn same_encoding(&self, other: &Game) -> bool {
        self.files() == other.files()
            && self.ranks() == other.ranks()
            && self.planes() == other.planes()
            && self.tables.actions.routes == other.tables.actions.routes
    }
}

impl PartialEq for Game {
    #[inline]
    fn eq(&self, other: &Game) -> bool {
        Arc::ptr_eq(&self.tables, &other.tables) || self.tables.has_rules_of(&other.tables)
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.tables.pieces_hash);
    }
}

/// The name, with any options in force.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.rules_in_force() {
            [] => f.write_str(self.name()),
            rules => write!(f, "{} ({})", self.name(), rules.join(", ")),
        }
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game({self})")
    }
}

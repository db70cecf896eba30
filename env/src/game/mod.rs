//! A game: a definition, checked and compiled into tables.

pub(crate) mod actions;
pub(crate) mod kind;
pub(crate) mod movement;
mod setup;
mod worth;

use crate::definition::load::Chain;
use crate::definition::source::{BUILT_IN, MAX_FILE_BYTES, Source, built_in};
use crate::definition::{CounterStrike, Definition, Fault, fits_in_name};
use crate::error::{Error, Result};
use crate::geometry::{Geometry, MAX_EDGE};
use crate::{Position, Side};
use actions::{Action, ActionTable, Route};
use funjin_support::check_toml_nesting;
use kind::PieceKind;
use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

const DEFAULT_MAX_PLIES: u32 = 1000;
const MAX_REPETITION_COUNT: u32 = 100;

/// The rules of one game. Cloning is cheap.
///
/// ```
/// let chu = funjin_env::Game::load("chu")?;
/// assert_eq!((chu.files(), chu.ranks(), chu.action_count()), (12, 12, 15_965));
/// # Ok::<(), funjin_env::Error>(())
/// ```
#[derive(Clone)]
pub struct Game(pub(crate) Arc<Tables>);

pub(crate) struct Tables {
    pub definition: Definition,
    pub geometry: Geometry,
    pub kinds: Vec<PieceKind>,
    pub kinds_by_id: HashMap<String, usize>,
    pub actions: ActionTable,
    pub rules: Rules,
    camp: Vec<(usize, usize)>,
}

/// What the hot paths need to know about the definition.
#[derive(Debug)]
pub(crate) struct Rules {
    /// Squares below this number, from the mover's seat, are in its promotion zone.
    zone_end: usize,
    pub has_burners: bool,
    pub has_mark: bool,
}

impl Rules {
    #[inline(always)]
    pub fn in_zone(&self, square: usize) -> bool {
        square < self.zone_end
    }
}

impl Game {
    /// The names of the built-in rule sets.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|game| game.0)
    }

    /// The name of the built-in rule set that is spelled so, such as `daidai` for `Dai Dai`.
    pub fn built_in_name(spelling: &str) -> Option<&'static str> {
        built_in(spelling).map(|(name, _)| name)
    }

    /// Whether its name and [`rules_in_force`](Game::rules_in_force) alone would load it again.
    pub fn is_built_in(&self) -> bool {
        Game::names().any(|name| name == self.name())
            && Game::load_with_rules(self.name(), self.rules_in_force()).is_ok_and(|built_in| built_in == *self)
    }

    /// Loads a built-in rule set by name, or a game file by path.
    pub fn load(name_or_path: &str) -> Result<Game> {
        Game::load_with_rules::<&str>(name_or_path, &[])
    }

    /// As [`Game::load`], with named options written `KEY` or `KEY=VALUE`.
    pub fn load_with_rules<S: AsRef<str>>(name_or_path: &str, rules: &[S]) -> Result<Game> {
        Game::from_source(Source::find(name_or_path.trim(), Path::new(""))?, rules)
    }

    /// Loads the text of a game file, such as [`Game::definition`] gives. It may extend a built-in game,
    /// but no file.
    pub fn from_definition(text: &str) -> Result<Game> {
        Game::from_source::<&str>(Source::from_text("definition", text), &[])
    }

    /// This game with further named options.
    pub fn with_rules<S: AsRef<str>>(&self, rules: &[S]) -> Result<Game> {
        Game::from_source(Source::from_text(self.name(), &self.definition()), rules)
    }

    fn from_source<S: AsRef<str>>(source: Source, rules: &[S]) -> Result<Game> {
        let chain = Chain::follow(source)?;
        let plain = Game::compile(chain.resolve(&[])?).map_err(|fault| chain.explain(fault))?;
        let rules: Vec<&str> = rules.iter().map(AsRef::as_ref).collect();
        if rules.is_empty() {
            return Ok(plain);
        }
        Game::compile(chain.resolve(&rules)?)
            .map_err(|fault| Error::Rule(format!("with rules {}: {}", rules.join(", "), fault.cause)))
    }

    fn compile(definition: Definition) -> std::result::Result<Game, Fault> {
        check_numbers(&definition)?;
        let geometry = Geometry::new(definition.files, definition.ranks);
        let mut patterns = Vec::new();
        let kinds = kind::compile(&definition, &geometry, &mut patterns)?;
        let rules = Rules {
            zone_end: definition.promotion.zone * definition.files,
            has_burners: kinds.iter().any(|kind| kind.may_burn),
            has_mark: definition.lions.counter_strike != CounterStrike::Off,
        };
        let game = Game(Arc::new(Tables {
            camp: setup::black_camp(&definition, &kinds)?,
            actions: ActionTable::build(&geometry, &kinds, &patterns, &rules),
            kinds_by_id: kinds
                .iter()
                .enumerate()
                .map(|(index, kind)| (kind.id.clone(), index))
                .collect(),
            definition,
            geometry,
            kinds,
            rules,
        }));
        game.start()
            .check_possible()
            .map_err(|cause| Fault::at(&["setup"], cause))?;
        // Records and checkpoints hold this text, and must be able to load it again.
        let whole = game.definition();
        if whole.len() > MAX_FILE_BYTES {
            return Err(Fault::at(
                &[],
                format!("written out whole, it is over the limit of {MAX_FILE_BYTES} bytes"),
            ));
        }
        check_toml_nesting(&whole).map_err(|cause| Fault::at(&["options"], cause.to_string()))?;
        Ok(game)
    }

    /// The whole game as one game file, with its options applied and nothing to extend.
    pub fn definition(&self) -> String {
        toml::to_string(&self.0.definition).expect("a definition came from TOML")
    }

    /// Its short name, such as `chu`.
    pub fn name(&self) -> &str {
        &self.0.definition.name
    }

    /// Its name for display, such as `Chu Shogi`.
    pub fn title(&self) -> &str {
        &self.0.definition.title
    }

    /// The named options in force, sorted.
    pub fn rules_in_force(&self) -> &[String] {
        &self.0.definition.in_force
    }

    /// The named options on offer, each with a line about it.
    pub fn options(&self) -> impl Iterator<Item = (String, &str)> {
        self.0.definition.options.iter().map(|(name, option)| {
            let value = if option.number.is_some() { "=N" } else { "" };
            (format!("{name}{value}"), option.about.as_str())
        })
    }

    /// The width of the board.
    #[inline]
    pub fn files(&self) -> usize {
        self.0.geometry.files
    }

    /// The height of the board.
    #[inline]
    pub fn ranks(&self) -> usize {
        self.0.geometry.ranks
    }

    /// The number of squares.
    #[inline]
    pub fn squares(&self) -> usize {
        self.0.geometry.squares()
    }

    /// How many of the farthest ranks make the promotion zone; 0 if promotion needs no zone.
    pub fn promotion_zone(&self) -> usize {
        let promotion = &self.0.definition.promotion;
        if promotion.when.needs_zone() { promotion.zone } else { 0 }
    }

    /// Whether a move can be illegal because of the positions that came before.
    #[inline]
    pub fn forbids_repetition(&self) -> bool {
        self.0.definition.repetition.forbidden
    }

    /// The default length at which an episode is truncated.
    pub fn max_plies(&self) -> u32 {
        self.0.definition.max_plies.unwrap_or(DEFAULT_MAX_PLIES)
    }

    /// Every kind of piece, in the order of the planes.
    #[inline]
    pub fn kinds(&self) -> &[PieceKind] {
        &self.0.kinds
    }

    /// The index in [`Game::kinds`] of an id, in either case.
    pub fn kind_index(&self, id: &str) -> Option<usize> {
        self.0.kinds_by_id.get(&id.to_ascii_uppercase()).copied()
    }

    /// The size of the action table, and so of a dense mask.
    pub fn action_count(&self) -> usize {
        self.0.actions.routes.len()
    }

    /// The squares of an action; `None` for the pass, or a number beyond the table.
    #[inline(always)]
    pub fn route(&self, action: Action) -> Option<Route> {
        self.0
            .actions
            .routes
            .get(action.index())
            .copied()
            .filter(|_| action != Action::PASS)
    }

    /// Whether planes and actions mean the same in both games, so that one network serves both.
    pub fn same_encoding(&self, other: &Game) -> bool {
        (self.files(), self.ranks()) == (other.files(), other.ranks())
            && self.planes() == other.planes()
            && self.0.actions.routes == other.0.actions.routes
    }

    /// The position in which a game starts.
    pub fn start(&self) -> Position {
        let mut position = Position::empty(self);
        for side in Side::BOTH {
            for &(square, kind) in &self.0.camp {
                position.put(side, square, crate::Cell::own(kind));
            }
        }
        position
    }
}

fn check_numbers(d: &Definition) -> std::result::Result<(), Fault> {
    let within = |path: &[&str], value: usize, least: usize, most: usize| match (least..=most).contains(&value) {
        true => Ok(()),
        false => Err(Fault::at(
            path,
            format!("`{}` must be {least} to {most}, not {value}", path.join(".")),
        )),
    };
    within(&["files"], d.files, 1, MAX_EDGE)?;
    within(&["ranks"], d.ranks, 2, MAX_EDGE)?;
    within(&["max_plies"], d.max_plies.unwrap_or(1) as usize, 1, u32::MAX as usize)?;
    within(
        &["repetition", "count"],
        d.repetition.count as usize,
        2,
        MAX_REPETITION_COUNT as usize,
    )?;
    within(
        &["promotion", "zone"],
        d.promotion.zone,
        d.promotion.when.needs_zone().into(),
        d.ranks,
    )?;
    if d.name.is_empty() || d.name.starts_with('.') || !d.name.chars().all(fits_in_name) {
        return Err(Fault::at(
            &["name"],
            "`name` also names a folder: use letters, digits, `-` and `_`",
        ));
    }
    Ok(())
}

/// Games are equal when their definitions are.
impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.definition == other.0.definition
    }
}

impl Eq for Game {}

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

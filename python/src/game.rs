//! `funjin.Game`

use crate::convert::json_to_python;
use crate::errors::{OrRaise, warn};
use funjin_env::ndarray::Array2;
use funjin_env::{Action, Game};
use numpy::{IntoPyArray, PyArray2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

const CACHED_GAMES: usize = 16;

/// Compiling a game's tables takes milliseconds and, for Tai, megabytes: too much for each `State`.
static CACHE: Mutex<Vec<(Source, Game)>> = Mutex::new(Vec::new());

/// What a game was made from. A file is not among them, since it may have been edited.
#[derive(PartialEq)]
enum Source {
    BuiltIn { name: String, rules: Vec<String> },
    Definition(String),
}

fn load_cached(source: Source) -> PyResult<Game> {
    let mut cache = CACHE.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, game)) = cache.iter().find(|(known, _)| *known == source) {
        return Ok(game.clone());
    }

    let game = match &source {
        Source::BuiltIn { name, rules } => Game::load_with_rules(name, rules).or_raise()?,
        Source::Definition(text) => Game::from_definition(text).or_raise()?,
    };
    cache.truncate(CACHED_GAMES - 1);
    cache.insert(0, (source, game.clone()));
    Ok(game)
}

/// Named options: none, one, or a list.
fn read_rules(rules: Option<&Bound<PyAny>>) -> PyResult<Vec<String>> {
    let Some(rules) = rules else { return Ok(Vec::new()) };
    if let Ok(rule) = rules.extract() {
        return Ok(vec![rule]);
    }
    rules
        .extract()
        .map_err(|_| PyTypeError::new_err(format!("rules are a list of \"KEY\" or \"KEY=VALUE\", not {rules}")))
}

/// The game that a `Game`, a name or a path stands for, with further named options.
pub fn load(game: &Bound<PyAny>, rules: Option<&Bound<PyAny>>) -> PyResult<Game> {
    let rules = read_rules(rules)?;
    if let Ok(game) = game.cast::<PyGame>() {
        let game = &game.get().0;
        if rules.is_empty() {
            return Ok(game.clone());
        }
        return game.with_rules(&rules).or_raise();
    }

    let Ok(path) = game.extract::<PathBuf>() else {
        let message = format!("a game is a name, a file's path or a Game, not {game}");
        return Err(PyTypeError::new_err(message));
    };
    let name = path.to_string_lossy().into_owned();
    if Game::names().any(|known| known == name) {
        return load_cached(Source::BuiltIn { name, rules });
    }
    let loaded = Game::load_with_rules(&name, &rules).or_raise()?;
    for warning in loaded.warnings() {
        warn(game.py(), Some(&warning.to_string()))?;
    }
    Ok(loaded)
}

/// One row of `action_table`.
fn action_row(game: &Game, action: Action) -> [i16; 6] {
    let Some(route) = game.route(action) else {
        return [-1, -1, -1, -1, 0, -1];
    };
    let from = route.from() as i16;
    let via = |leg| route.via().nth(leg).map_or(-1, |cell| cell as i16);
    [from, via(0), via(1), route.to() as i16, route.promotes().into(), via(2)]
}

/// The rules of one game: a built-in rule set by name, or a game file by path.
///
/// `rules` are named options, each written "KEY" or "KEY=VALUE". Whatever takes a game takes its
/// name, its path or a `Game`. Two games are equal if their rules are, whatever their labels.
#[pyclass(name = "Game", module = "funjin", frozen, eq, hash)]
#[derive(PartialEq, Hash)]
pub struct PyGame(pub Game);

#[pymethods]
impl PyGame {
    #[new]
    #[pyo3(signature = (game, rules = None))]
    fn new(game: &Bound<PyAny>, rules: Option<&Bound<PyAny>>) -> PyResult<PyGame> {
        load(game, rules).map(PyGame)
    }

    /// The names of the built-in rule sets.
    #[staticmethod]
    fn names() -> Vec<&'static str> {
        Game::names().collect()
    }

    /// Loads the text of a game file, such as `definition` gives.
    #[staticmethod]
    fn from_definition(text: &str) -> PyResult<PyGame> {
        load_cached(Source::Definition(text.to_owned())).map(PyGame)
    }

    /// The whole game as the text of one game file, with its options applied.
    #[getter]
    fn definition(&self) -> String {
        self.0.definition()
    }

    /// Its short name, such as "chu".
    #[getter]
    fn name(&self) -> &str {
        self.0.name()
    }

    /// The named options in force.
    #[getter]
    fn rules(&self) -> Vec<String> {
        self.0.rules_in_force().to_vec()
    }

    /// The width of the board.
    #[getter]
    fn files(&self) -> usize {
        self.0.files()
    }

    /// The height of the board.
    #[getter]
    fn ranks(&self) -> usize {
        self.0.ranks()
    }

    /// The default length at which an episode is truncated.
    #[getter]
    fn max_plies(&self) -> u32 {
        self.0.max_plies()
    }

    /// The ids of the kinds of piece, in the order of each side's planes.
    #[getter]
    fn pieces(&self) -> Vec<&str> {
        self.0.kinds().iter().map(|kind| kind.id()).collect()
    }

    /// The name of each plane.
    #[getter]
    fn plane_names(&self) -> Vec<String> {
        self.0.planes().into_iter().map(|plane| plane.name).collect()
    }

    /// The name of each plane that `observation="attacks"` adds.
    #[getter]
    fn attack_plane_names(&self) -> Vec<String> {
        self.0.attack_planes()
    }

    /// (planes, ranks, files)
    #[getter]
    fn plane_shape(&self) -> (usize, usize, usize) {
        self.0.plane_shape().into()
    }

    /// The size of the table of whole moves.
    #[getter]
    fn num_actions(&self) -> usize {
        self.0.action_count()
    }

    /// The size of the staged action space: the cells, then stop, promote and pass.
    #[getter]
    fn num_staged_actions(&self) -> usize {
        self.0.staged_action_count()
    }

    /// What `funjin export spec` prints: planes, pieces, and how actions are numbered.
    fn spec<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        json_to_python(py, &self.0.spec())
    }

    /// int16 [actions, 5]: each action's origin, two captures in passing, destination, and whether it
    /// promotes. Squares are cells, from the mover's seat, or -1 where there is none, as for the pass.
    /// A game with three captures in passing, such as Taikyoku, has a sixth column for the third.
    fn action_table<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<i16>> {
        let actions = (0..self.0.action_count() as u32).map(Action);
        let rows: Vec<_> = actions.map(|action| action_row(&self.0, action)).collect();
        let columns = if rows.iter().any(|row| row[5] >= 0) { 6 } else { 5 };
        Array2::from_shape_fn((rows.len(), columns), |(action, column)| rows[action][column]).into_pyarray(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        let from_definition = py.get_type::<PyGame>().getattr("from_definition")?;
        Ok((from_definition, (self.0.definition(),)))
    }

    fn __deepcopy__<'py>(this: Bound<'py, Self>, _memo: &Bound<PyAny>) -> Bound<'py, Self> {
        this
    }

    fn __repr__(&self) -> String {
        format!("<funjin.Game {}>", self.0)
    }
}

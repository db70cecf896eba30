//! `funjin.Game`

use crate::errors::{OrRaise, invalid};
use funjin_env::ndarray::Array2;
use funjin_env::{Action, Game};
use numpy::{IntoPyArray, PyArray2};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::PathBuf;
use std::sync::Mutex;

const REMEMBERED_GAMES: usize = 16;

/// Compiling a game's tables takes milliseconds and, for Tai, megabytes: too much for each `State`.
static REMEMBERED: Mutex<Vec<(String, Game)>> = Mutex::new(Vec::new());

fn remembered(key: String, load: impl FnOnce() -> funjin_env::Result<Game>) -> PyResult<Game> {
    let mut games = REMEMBERED.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    if let Some((_, game)) = games.iter().find(|(known, _)| *known == key) {
        return Ok(game.clone());
    }
    let game = load().or_raise()?;
    games.truncate(REMEMBERED_GAMES - 1);
    games.insert(0, (key, game.clone()));
    Ok(game)
}

/// The game that a `Game`, a name or a path stands for, with further named options.
pub fn load(game: &Bound<PyAny>, rules: Option<&Bound<PyAny>>) -> PyResult<Game> {
    let rules: Vec<String> = match rules {
        None => Vec::new(),
        Some(rules) => (rules.extract().map(|rule| vec![rule]).or_else(|_| rules.extract()))
            .map_err(|_| PyTypeError::new_err(format!("rules are a list of \"KEY\" or \"KEY=VALUE\", not {rules}")))?,
    };
    if let Ok(game) = game.cast::<PyGame>() {
        let game = &game.get().0;
        return if rules.is_empty() {
            Ok(game.clone())
        } else {
            game.with_rules(&rules).or_raise()
        };
    }
    let path: PathBuf = (game.extract())
        .map_err(|_| PyTypeError::new_err(format!("a game is a name, a file's path or a Game, not {game}")))?;
    let name = path.to_string_lossy();
    let load = || Game::load_with_rules(&name, &rules);
    // A file may have been edited since it was last read.
    if Game::names().any(|known| known == name) {
        remembered(format!("{name} {rules:?}"), load)
    } else {
        load().or_raise()
    }
}

/// The rules of one game: a built-in rule set by name, or a game file by path.
///
/// `rules` are named options, each written "KEY" or "KEY=VALUE". Whatever takes a game takes its
/// name, its path or a `Game`.
#[pyclass(name = "Game", module = "funjin", frozen, eq)]
#[derive(PartialEq)]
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
        remembered(format!("\n{text}"), || Game::from_definition(text)).map(PyGame)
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
        py.import("json")?
            .call_method1("loads", (serde_json::to_string(&self.0.spec()).map_err(invalid)?,))
    }

    /// int16 [actions, 5]: each action's origin, two captures in passing, destination, and whether it
    /// promotes. Squares are cells, from the mover's seat, or -1 where there is none, as for the pass.
    fn action_table<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<i16>> {
        let row = |action: usize| match self.0.route(Action(action as u32)) {
            None => [-1, -1, -1, -1, 0],
            Some(route) => {
                let via = |leg| route.via().nth(leg).map_or(-1, |cell| cell as i16);
                [
                    route.from() as i16,
                    via(0),
                    via(1),
                    route.to() as i16,
                    route.promotes().into(),
                ]
            }
        };
        Array2::from((0..self.0.action_count()).map(row).collect::<Vec<_>>()).into_pyarray(py)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Bound<'py, PyAny>, (String,))> {
        Ok((
            py.get_type::<PyGame>().getattr("from_definition")?,
            (self.0.definition(),),
        ))
    }

    fn __hash__(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.0.name().hash(&mut hasher);
        hasher.finish()
    }

    fn __repr__(&self) -> String {
        format!("<funjin.Game {}>", self.0)
    }
}

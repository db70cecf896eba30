//! `funjin.State`

use crate::convert::{self, action_array, ending_dict, kind_of_planes, ply_cap, sorted_actions};
use crate::errors::{IllegalActionError, OrRaise, invalid};
use crate::game::{self, PyGame};
use crate::history::History;
use crate::view::View;
use funjin_env::{Action, ENCODING_VERSION, Episode, Game, Observation, PartialMove, Position, Script, Side};
use funjin_support::version::Version;
use numpy::{AllowTypeChange, IntoPyArray, PyArray1, PyArray3, PyArrayDyn, PyArrayLike3};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::collections::BTreeMap;

const ENCODING: Version = Version {
    key: "encoding",
    newest: ENCODING_VERSION,
};

/// The encoding version, start, moves, ply cap, and chosen cells if actions are staged.
type Pickled = (u32, String, Vec<u32>, Option<u32>, Option<Vec<u32>>);

/// One game in progress, for people who write their own search.
///
/// `position` is "startpos" or position text, then optionally "moves M1 M2 ...". The game is
/// truncated `max_plies` after the position, by default the game's own cap. With `staged`, an action
/// is one square of a move. With `observation="attacks"`, `planes` adds the attack planes. A state can be cloned, pickled and printed, and a notebook draws it.
#[pyclass(module = "funjin")]
#[derive(Clone)]
pub struct State {
    pub episode: Episode,
    pub partial: Option<PartialMove>,
    pub history: History,
    /// What `planes` gives unless it is told.
    pub observation: Observation,
}

impl State {
    fn start(position: Position, max_plies: Option<u32>, staged: bool) -> State {
        let history = History::new(&position);
        let max_plies = max_plies.unwrap_or(position.game().max_plies());
        let episode = Episode::with_max_plies(position, max_plies);
        State {
            partial: staged.then(|| PartialMove::new(&episode)),
            episode,
            history,
            observation: Observation::Planes,
        }
    }

    fn parse(game: &Game, text: &str, max_plies: Option<u32>, staged: bool) -> PyResult<State> {
        let mut words = text.split_whitespace();
        let start: Vec<&str> = words.by_ref().take_while(|&word| word != "moves").collect();
        let position = Position::parse(game, &start.join(" ")).or_raise()?;

        let mut state = State::start(position, max_plies, staged);
        for (number, word) in (1..).zip(words) {
            match state.episode.parse_move(word) {
                Ok(action) => state.play_move(action)?,
                Err(error) => return Err(invalid(format!("move {number}, {error}"))),
            };
        }
        Ok(state)
    }

    fn view(&self) -> View<'_> {
        View {
            episode: &self.episode,
            partial: self.partial.as_ref(),
        }
    }

    fn reward(&self, side: Side) -> f32 {
        self.episode.ending().map_or(0.0, |ending| ending.reward(side))
    }

    /// Plays a whole move, and returns the mover's reward.
    fn play_move(&mut self, action: Action) -> PyResult<f32> {
        let mover = self.episode.side_to_move();
        self.episode.play(action).or_raise()?;
        self.history.moves.push(action);
        if let Some(partial) = &mut self.partial {
            partial.restart(&self.episode);
        }
        Ok(self.reward(mover))
    }

    /// Takes an action of the state's own action space, and returns the mover's reward.
    fn act(&mut self, action: Action) -> PyResult<f32> {
        let Some(partial) = &mut self.partial else {
            return self.play_move(action);
        };
        match partial.choose(&self.episode, action).or_raise()? {
            Some(whole_move) => self.play_move(whole_move),
            None => Ok(0.0),
        }
    }

    fn check(&self, action: &Bound<PyAny>) -> PyResult<()> {
        let action = convert::action(action)?;
        match &self.partial {
            None => self.episode.check(action).or_raise(),
            Some(partial) => partial.check(&self.episode, action).or_raise(),
        }
    }

    fn chosen_cells(&self) -> &[Action] {
        self.partial.as_ref().map_or(&[], PartialMove::chosen)
    }

    /// The cells chosen so far, or else those of the last move.
    fn tinted_cells(&self) -> Vec<usize> {
        let game = self.episode.game();
        let chosen = self.chosen_cells();
        if chosen.is_empty()
            && let Some(&last) = self.history.moves.last()
            && let Some(route) = game.route(last)
        {
            // It was played from the other seat.
            let cells = route.via().chain([route.from(), route.to()]);
            return cells.map(|cell| game.squares() - 1 - cell).collect();
        }
        chosen.iter().map(|cell| cell.index()).collect()
    }
}

fn script(kanji: bool) -> Script {
    if kanji { Script::Kanji } else { Script::Letters }
}

#[pymethods]
impl State {
    #[new]
    #[pyo3(signature = (game, position = "startpos", *, rules = None, max_plies = None, staged = false, observation = "planes"))]
    fn new(
        game: &Bound<PyAny>,
        position: &str,
        rules: Option<&Bound<PyAny>>,
        max_plies: Option<i128>,
        staged: bool,
        observation: &str,
    ) -> PyResult<State> {
        Ok(State {
            observation: kind_of_planes(observation)?,
            ..State::parse(&game::load(game, rules)?, position, ply_cap(max_plies)?, staged)?
        })
    }

    /// The position that planes show, with no history and at ply 1.
    #[staticmethod]
    fn from_planes(game: &Bound<PyAny>, planes: PyArrayLike3<u8, AllowTypeChange>) -> PyResult<State> {
        let position = Position::from_planes(&game::load(game, None)?, planes.as_array()).or_raise()?;
        Ok(State::start(position, None, false))
    }

    /// The game being played.
    #[getter]
    fn game(&self) -> PyGame {
        PyGame(self.episode.game().clone())
    }

    /// The position as text.
    #[getter]
    fn position(&self) -> String {
        self.episode.position().to_string()
    }

    /// 0 if Black is to move, and 1 if White is.
    #[getter]
    fn to_move(&self) -> usize {
        self.episode.side_to_move().index()
    }

    /// The number of whole moves played since the state's own start.
    #[getter]
    fn plies(&self) -> u32 {
        self.episode.plies()
    }

    /// Those moves, as text.
    #[getter]
    fn moves(&self) -> Vec<String> {
        self.history.move_texts()
    }

    /// Whether an action is one square of a move.
    #[getter]
    fn staged(&self) -> bool {
        self.partial.is_some()
    }

    /// The staged actions taken so far towards the next move.
    #[getter]
    fn chosen(&self) -> Vec<u32> {
        self.chosen_cells().iter().map(|cell| cell.0).collect()
    }

    /// The size of the action space.
    #[getter]
    fn num_actions(&self) -> usize {
        self.view().action_count()
    }

    /// None while the game is on, else {"result": "b" | "w" | "draw" | "truncated", "reason": ...}.
    #[getter]
    fn ending<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyDict>>> {
        ending_dict(py, &self.episode)
    }

    /// Whether the game has ended, by its rules or at the ply cap.
    #[getter]
    fn done(&self) -> bool {
        self.episode.ending().is_some()
    }

    /// Black's and White's result: 1 for a win, -1 for a loss, else 0.
    #[getter]
    fn returns(&self) -> (f32, f32) {
        (self.reward(Side::Black), self.reward(Side::White))
    }

    /// A 64-bit hash of the position, for transposition tables. It leaves out history and `chosen`.
    #[getter]
    fn key(&self) -> u64 {
        self.episode.position().key()
    }

    /// int64 [legal], ascending; empty once the game has ended.
    fn legal_actions<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        action_array(py, &sorted_actions(self.view().legal_actions()))
    }

    /// int8 [actions]: 1 for each legal action.
    fn action_mask<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i8>> {
        let mut mask = vec![0; self.num_actions()];
        for action in self.view().legal_actions() {
            mask[action.index()] = 1;
        }
        mask.into_pyarray(py)
    }

    /// uint8 [planes, ranks, files], from the mover's seat. A staged state has four more planes.
    /// With "attacks" as the `observation`, here or for the whole state, the attack planes come last.
    #[pyo3(signature = (observation = None))]
    fn planes<'py>(&self, py: Python<'py>, observation: Option<&str>) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let observation = observation.map_or(Ok(self.observation), kind_of_planes)?;
        Ok(self.view().planes(observation).into_pyarray(py))
    }

    /// int16 [ranks, files]: 0 for an empty square, else one more than the index of the piece's plane.
    /// A staged state's is [2, ranks, files]; in the second board, bit i marks the i-th square chosen.
    fn board<'py>(&self, py: Python<'py>) -> Bound<'py, PyArrayDyn<i16>> {
        self.view().board().into_pyarray(py)
    }

    /// Why an action is illegal, or None if it is legal.
    fn refusal(&self, action: &Bound<PyAny>) -> PyResult<Option<String>> {
        let py = action.py();
        match self.check(action) {
            Ok(()) => Ok(None),
            Err(error) if error.is_instance_of::<IllegalActionError>(py) => Ok(Some(error.value(py).to_string())),
            Err(error) => Err(error),
        }
    }

    /// Takes an action, and returns the mover's reward. An illegal one raises, and changes nothing.
    fn step(&mut self, action: &Bound<PyAny>) -> PyResult<f32> {
        self.act(convert::action(action)?)
    }

    /// Plays a whole move given as text, such as "7i7h", and returns the mover's reward.
    fn play(&mut self, text: &str) -> PyResult<f32> {
        self.play_move(self.episode.parse_move(text).or_raise()?)
    }

    /// A new state after an action; this one stays as it is.
    fn child(&self, action: &Bound<PyAny>) -> PyResult<State> {
        let mut child = self.clone();
        child.step(action)?;
        Ok(child)
    }

    /// An independent copy, with the history that repetition needs.
    #[pyo3(name = "clone")]
    fn duplicate(&self) -> State {
        self.clone()
    }

    /// An action as text: a move such as "7i7h", or if staged a square, "stop", "promote" or "pass".
    fn move_text(&self, action: &Bound<PyAny>) -> PyResult<String> {
        self.view().move_text(action)
    }

    /// The legal action that this text stands for.
    fn action(&self, text: &str) -> PyResult<u32> {
        self.view().action(text)
    }

    /// The staged actions that make up a legal move, given as text.
    fn stages(&self, text: &str) -> PyResult<Vec<u32>> {
        let action = self.episode.parse_move(text).or_raise()?;
        let stages = self.episode.stages(action).or_raise()?;
        Ok(stages.into_iter().map(|choice| choice.0).collect())
    }

    /// The board as lines of text, with Black at the bottom.
    #[pyo3(signature = (*, kanji = false))]
    fn diagram(&self, kanji: bool) -> String {
        self.episode.position().diagram(script(kanji))
    }

    /// The board as SVG, with the last move, or the squares chosen so far, tinted.
    #[pyo3(signature = (*, kanji = false))]
    fn svg(&self, kanji: bool) -> String {
        let position = self.episode.position();
        let cells = self.tinted_cells().into_iter();
        let squares: Vec<_> = cells.map(|cell| position.square_of_cell(cell)).collect();
        position.svg(script(kanji), &squares)
    }

    /// The cells that a picture tints.
    fn _tinted_cells(&self) -> Vec<usize> {
        self.tinted_cells()
    }

    fn _repr_svg_(&self) -> String {
        self.svg(false)
    }

    fn __str__(&self) -> String {
        let status = match self.episode.ending() {
            Some(ending) => format!("The game is over: {ending}."),
            None => format!("{} to move.", self.episode.side_to_move()),
        };
        format!("{}\n{status}", self.diagram(false))
    }

    fn __repr__(&self) -> String {
        format!("<funjin.State of {}: {}>", self.episode.game(), self.episode.position())
    }

    fn __copy__(&self) -> State {
        self.clone()
    }

    fn __deepcopy__(&self, _memo: &Bound<PyAny>) -> State {
        self.clone()
    }

    fn __getnewargs_ex__(&self) -> ((PyGame,), BTreeMap<&str, &str>) {
        let attacks = (self.observation == Observation::Attacks).then_some(("observation", "attacks"));
        ((self.game(),), attacks.into_iter().collect())
    }

    fn __getstate__(&self) -> Pickled {
        let start = self.history.start.to_string();
        let moves = self.history.moves.iter().map(|action| action.0).collect();
        let chosen = self.staged().then(|| self.chosen());
        (ENCODING_VERSION, start, moves, self.episode.max_plies(), chosen)
    }

    fn __setstate__(&mut self, pickled: Pickled) -> PyResult<()> {
        let (version, start, moves, max_plies, chosen) = pickled;
        if let Err(too_new) = ENCODING.admit(version.into()) {
            return Err(invalid(format!(
                "this state has encoding version {version}, but this funjin reads up to {}; upgrade funjin",
                too_new.newest
            )));
        }

        let mut state = State::parse(self.episode.game(), &start, max_plies, chosen.is_some())?;
        for action in moves {
            state.play_move(Action(action))?;
        }
        for cell in chosen.unwrap_or_default() {
            state.act(Action(cell))?;
        }
        state.observation = self.observation;
        *self = state;
        Ok(())
    }
}

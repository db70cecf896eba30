//! The staged action space: a move is chosen one square at a time.

use crate::action::MOST_SQUARES;
use crate::error::{Error, Result};
use crate::{Action, Episode, Game};

/// The choices that follow the cells, in order.
pub(crate) const WORDS: [&str; 3] = ["stop", "promote", "pass"];
const STOP: usize = 0;
const PROMOTE: usize = 1;
const PASS: usize = 2;
/// A fifth square needs no plane, since it is always the next on the line.
pub(crate) const CHOSEN_PLANES: usize = 4;

/// A move in the making, in the staged action space.
///
/// A choice is a cell of the board, from the mover's seat, or one of three that follow the cells:
/// stop, promote and pass. A move is its origin, each square captured in passing and its
/// destination. Stop or promote comes last only if another legal move begins with the same squares,
/// so every legal move has exactly one sequence.
///
/// ```
/// use funjin_env::{Episode, Game, PartialMove};
///
/// let episode = Episode::new(Game::load("chu")?.start());
/// let action = episode.parse_move("7i7h")?;
/// let [origin, destination] = episode.stages(action)?[..] else { unreachable!() };
/// let mut partial = PartialMove::new(&episode);
/// assert_eq!(partial.choose(&episode, origin)?, None);
/// assert_eq!(partial.choose(&episode, destination)?, Some(action));
/// # Ok::<(), funjin_env::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct PartialMove {
    chosen: Vec<Action>,
    /// The legal moves that begin with `chosen`.
    candidates: Vec<Action>,
    choices: Vec<Action>,
}

impl Game {
    /// The size of the staged action space: the cells, then stop, promote and pass.
    pub fn staged_action_count(&self) -> usize {
        self.squares() + WORDS.len()
    }

    /// Choice number `stage` of a move's full spelling, which always ends in a word.
    fn choice(&self, action: Action, stage: usize) -> Action {
        let word = |word: usize| self.squares() + word;
        let index = match self.route(action) {
            None => word(PASS),
            Some(route) if stage == 0 => route.from(),
            Some(route) => match route.visited().nth(stage - 1) {
                Some(cell) => cell,
                None if route.promotes() => word(PROMOTE),
                None => word(STOP),
            },
        };
        Action(index as u32)
    }
}

impl Episode {
    /// The staged choices that play a legal action.
    pub fn stages(&self, action: Action) -> Result<Vec<Action>> {
        self.check(action)?;
        let mut partial = PartialMove::new(self);
        let mut stages = Vec::new();
        loop {
            let choice = self.game().choice(action, stages.len());
            stages.push(choice);
            if partial.choose_unchecked(self.game(), choice).is_some() {
                return Ok(stages);
            }
        }
    }
}

impl PartialMove {
    /// The planes that follow the game's own in a staged observation. Plane `i` shows the `i`th
    /// square chosen.
    pub const PLANES: [&str; CHOSEN_PLANES] = ["chosen-1", "chosen-2", "chosen-3", "chosen-4"];

    /// A move in this episode of which nothing is chosen yet.
    pub fn new(episode: &Episode) -> PartialMove {
        let mut partial = PartialMove {
            chosen: Vec::with_capacity(MOST_SQUARES),
            candidates: Vec::new(),
            choices: Vec::new(),
        };
        partial.restart(episode);
        partial
    }

    /// Begins the episode's next move, keeping the memory.
    pub fn restart(&mut self, episode: &Episode) {
        self.chosen.clear();
        self.candidates.clear();
        self.candidates.extend_from_slice(episode.legal_actions());
        self.list_choices(episode.game());
    }

    fn list_choices(&mut self, game: &Game) {
        let stage = self.chosen.len();
        self.choices.clear();
        self.choices
            .extend(self.candidates.iter().map(|&action| game.choice(action, stage)));
        // A piece's moves are mostly listed together, so this leaves little to sort.
        self.choices.dedup();
        self.choices.sort_unstable();
        self.choices.dedup();
    }

    /// The cells chosen so far, in order.
    pub fn chosen(&self) -> &[Action] {
        &self.chosen
    }

    /// What may be chosen next, ascending.
    pub fn choices(&self) -> &[Action] {
        &self.choices
    }

    /// Makes a choice; an illegal one changes nothing. If it completes a move, that is returned: play
    /// it, and then [`restart`](PartialMove::restart).
    pub fn choose(&mut self, episode: &Episode, choice: Action) -> Result<Option<Action>> {
        self.check(episode, choice)?;
        Ok(self.choose_unchecked(episode.game(), choice))
    }

    pub(crate) fn choose_unchecked(&mut self, game: &Game, choice: Action) -> Option<Action> {
        let stage = self.chosen.len();
        self.candidates.retain(|&action| game.choice(action, stage) == choice);
        if let [only] = self.candidates[..]
            && game.choice(only, stage + 1).index() >= game.squares()
        {
            self.choices.clear();
            return Some(only);
        }
        self.chosen.push(choice);
        self.list_choices(game);
        None
    }

    /// Says why a choice is illegal, if it is.
    pub fn check(&self, episode: &Episode, choice: Action) -> Result<()> {
        if self.choices.contains(&choice) {
            return Ok(());
        }
        let Some(name) = PartialMove::choice_text(episode, choice) else {
            let last = episode.game().staged_action_count() - 1;
            return Err(Error::Move {
                text: format!("action {}", choice.0),
                reason: format!("staged actions run from 0 to {last}"),
            });
        };
        Err(Error::Move {
            text: format!("action {} ({name})", choice.0),
            reason: self.refusal(episode),
        })
    }

    fn refusal(&self, episode: &Episode) -> String {
        if let Some(ending) = episode.ending() {
            return format!("the game is over: {ending}");
        }
        if self.chosen.is_empty() {
            return format!("no legal move of {} begins so", episode.side_to_move());
        }
        let names = self
            .chosen
            .iter()
            .filter_map(|&choice| PartialMove::choice_text(episode, choice));
        format!("no legal move goes on so after {}", names.collect::<String>())
    }

    /// A choice as a square's name, `stop`, `promote` or `pass`; `None` if it is out of range.
    pub fn choice_text(episode: &Episode, choice: Action) -> Option<String> {
        match choice.index().checked_sub(episode.game().squares()) {
            None => Some(episode.position().cell_name(choice.index())),
            Some(word) => WORDS.get(word).map(|&word| word.to_owned()),
        }
    }
}

/// Sets, or clears if they are set, the [chosen](PartialMove::chosen) cells in the planes that follow the game's own.
pub fn toggle_chosen_planes(chosen: &[Action], planes: &mut [u8]) {
    let squares = planes.len() / CHOSEN_PLANES;
    for (stage, cell) in chosen.iter().take(CHOSEN_PLANES).enumerate() {
        planes[stage * squares + cell.index()] ^= 1;
    }
}

/// As [`toggle_chosen_planes`] for a second board, in which bit `i` of a cell says that it was the `i`th chosen.
pub fn toggle_chosen_board(chosen: &[Action], board: &mut [i16]) {
    for (stage, cell) in chosen.iter().enumerate() {
        board[cell.index()] ^= 1 << stage;
    }
}

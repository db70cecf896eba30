//! One game as a learner sees it, in either action space.

use crate::convert;
use crate::errors::{IllegalActionError, OrRaise};
use funjin_env::inspect::{toggle_chosen_board, toggle_chosen_planes};
use funjin_env::ndarray::{Array3, ArrayD, Axis};
use funjin_env::{Action, Episode, Observation, PartialMove};
use pyo3::prelude::*;

/// An episode, with its move in the making if actions are staged.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub episode: &'a Episode,
    pub partial: Option<&'a PartialMove>,
}

impl<'a> View<'a> {
    pub fn action_count(self) -> usize {
        let game = self.episode.game();
        if self.partial.is_some() {
            game.staged_action_count()
        } else {
            game.action_count()
        }
    }

    pub fn legal_actions(self) -> &'a [Action] {
        self.partial.map_or(self.episode.legal_actions(), PartialMove::choices)
    }

    pub fn planes(self, observation: Observation) -> Array3<u8> {
        let mut planes = self.episode.planes();
        if let Some(partial) = self.partial {
            let (_, ranks, files) = planes.dim();
            let mut extra = Array3::zeros((PartialMove::PLANES.len(), ranks, files));
            let cells = extra.as_slice_mut().expect("a new array is contiguous");
            toggle_chosen_planes(partial.chosen(), cells);
            planes.append(Axis(0), extra.view()).expect("the boards are alike");
        }
        if observation == Observation::Attacks {
            let attacks = self.episode.position().attack_planes();
            planes.append(Axis(0), attacks.view()).expect("the boards are alike");
        }
        planes
    }

    pub fn board(self) -> ArrayD<i16> {
        let board = self.episode.position().board();
        let Some(partial) = self.partial else {
            return board.into_dyn();
        };
        let mut both = Array3::zeros((2, board.nrows(), board.ncols()));
        both.index_axis_mut(Axis(0), 0).assign(&board);
        let cells = both.as_slice_mut().expect("a new array is contiguous");
        toggle_chosen_board(partial.chosen(), &mut cells[board.len()..]);
        both.into_dyn()
    }

    pub fn move_text(self, action: &Bound<PyAny>) -> PyResult<String> {
        let action = convert::action(action)?;
        let count = self.action_count();
        let text = match self.partial {
            Some(_) => PartialMove::choice_text(self.episode, action),
            None if action.index() < count => Some(self.episode.position().move_text(action)),
            None => None,
        };
        text.ok_or_else(|| {
            IllegalActionError::new_err(format!("action {}: actions run from 0 to {}", action.0, count - 1))
        })
    }

    /// The legal action that [`move_text`](View::move_text) spells so.
    pub fn action(self, text: &str) -> PyResult<u32> {
        let Some(partial) = self.partial else {
            return Ok(self.episode.parse_move(text).or_raise()?.0);
        };
        let spelling = text.trim().to_ascii_lowercase();
        for &choice in partial.choices() {
            if PartialMove::choice_text(self.episode, choice).as_ref() == Some(&spelling) {
                return Ok(choice.0);
            }
        }
        Err(IllegalActionError::new_err(format!(
            "`{text}` is no legal choice now; a staged action is one square, `stop`, `promote` or `pass`"
        )))
    }
}

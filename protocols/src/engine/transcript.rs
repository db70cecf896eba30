//! The game as an engine knows it.

use crate::turn::{Failure, Turn};
use funjin_env::{Action, Episode, Position};

pub(super) struct Transcript {
    pub start: Position,
    pub moves: Vec<Action>,
    pub episode: Episode,
}

impl Transcript {
    pub fn new(start: &Position) -> Transcript {
        Transcript {
            start: start.clone(),
            moves: Vec::new(),
            episode: Episode::new(start.clone()),
        }
    }

    pub fn push(&mut self, action: Action) -> Result<(), Failure> {
        self.moves.push(action);
        self.episode.play(action).map_err(|error| Failure::Error(error.into()))
    }

    /// The moves that lead from here to the turn's position, if it is the same game.
    pub fn moves_to(&self, turn: &Turn) -> Option<Vec<Action>> {
        match turn.history {
            Some((start, moves)) if *start == self.start => Some(moves.strip_prefix(&self.moves[..])?.to_vec()),
            Some(_) => None,
            None => self.at_most_one_move_to(turn.episode.position()),
        }
    }

    fn at_most_one_move_to(&self, target: &Position) -> Option<Vec<Action>> {
        if self.episode.position() == target {
            return Some(Vec::new());
        }
        let mut timeline = self.episode.timeline().clone();
        for &action in self.episode.legal_actions() {
            timeline.push(action);
            if timeline.position() == target {
                return Some(vec![action]);
            }
            timeline.pop();
        }
        None
    }
}

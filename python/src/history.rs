//! How an episode came about. Repetition depends on it, so a position's text alone would not do.

use funjin_env::{Action, Position, Timeline};
use std::sync::Arc;

#[derive(Clone)]
pub struct History {
    pub start: Arc<Position>,
    pub moves: Vec<Action>,
}

impl History {
    pub fn new(start: &Position) -> History {
        History {
            start: Arc::new(start.clone()),
            moves: Vec::new(),
        }
    }

    pub fn move_texts(&self) -> Vec<String> {
        let mut timeline = Timeline::new(Position::clone(&self.start));
        let mut texts = Vec::new();
        for &action in &self.moves {
            texts.push(timeline.position().move_text(action));
            timeline.push(action);
        }
        texts
    }
}

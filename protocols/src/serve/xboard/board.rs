//! A game whose moves can be taken back.

use funjin_env::{Action, Episode, Position};

pub(super) struct Board {
    start: Position,
    moves: Vec<Action>,
    episode: Episode,
}

impl Board {
    pub fn new(start: Position) -> Board {
        Board {
            episode: Episode::new(start.clone()),
            start,
            moves: Vec::new(),
        }
    }

    pub fn episode(&self) -> &Episode {
        &self.episode
    }

    pub fn play(&mut self, action: Action) -> funjin_env::Result<()> {
        self.episode.play(action)?;
        self.moves.push(action);
        Ok(())
    }

    /// The board as it was so many plies ago, if it has had that many.
    pub fn before(&self, plies: usize) -> Option<Board> {
        let kept = self.moves.len().checked_sub(plies)?;
        let mut board = Board::new(self.start.clone());
        for &action in &self.moves[..kept] {
            board.play(action).ok()?;
        }
        Some(board)
    }
}

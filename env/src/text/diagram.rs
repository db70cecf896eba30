//! A board, drawn for a terminal.

use super::moves::rank_name;
use crate::{Position, Side, Square};
use unicode_width::UnicodeWidthStr;

/// How pieces are written on a drawn board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Script {
    /// Ids, upper case for Black and lower case for White.
    Letters,
    /// Two kanji, after a `v` for White.
    Kanji,
}

fn pad(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

impl Position {
    /// The board as lines of text, with Black at the bottom.
    pub fn diagram(&self, script: Script) -> String {
        let files = self.game.files();
        let squares = (0..self.game.squares() as u16).map(Square);
        let labels: Vec<String> = squares.map(|square| self.label(square, script)).collect();
        let widest = labels.iter().map(|label| label.width()).max().unwrap_or(0);
        let width = widest.max(2) + 1;

        let mut text = String::new();
        for file in (1..=files).rev() {
            text += &pad(&file.to_string(), width);
        }
        for (row, rank) in labels.chunks(files).enumerate() {
            text += "\n";
            for label in rank {
                text += &pad(label, width);
            }
            text += &format!("  {}", rank_name(row));
        }
        text
    }

    fn label(&self, square: Square, script: Script) -> String {
        let Some(piece) = self.piece_at(square) else {
            return ".".to_owned();
        };
        match script {
            Script::Letters => self.game.piece_text(piece),
            Script::Kanji => {
                let side = if piece.side == Side::White { 'v' } else { ' ' };
                format!("{side}{:.2}", self.game.kinds()[piece.kind].kanji())
            }
        }
    }
}

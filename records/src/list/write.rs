//! Writing lists of moves.

use crate::error::Result;
use crate::label::{GameLabel, RULES_HEADER};
use crate::notation::{usi_move, usi_position};
use crate::record::Record;

impl Record {
    /// The game as a USI `position` command. For Chu the moves are spelled as lishogi does.
    pub fn to_usi(&self) -> Result<String> {
        let moves = self.spell_moves(usi_move)?;
        Ok(format!("position {}", usi_position(&self.start, &moves)))
    }

    /// The text of a file from which the game, its rules and its outcome read back: the line of
    /// [`to_usi`](Record::to_usi), with a header for any game but plain Chu, and one for any outcome.
    ///
    /// ```
    /// use funjin_env::{Game, Side};
    /// use funjin_records::{Outcome, Record};
    ///
    /// let mut record = Record::new(Game::load("dai")?.start());
    /// record.outcome = Some(Outcome::Resigned { winner: Side::White });
    /// assert_eq!(record.to_move_list()?, "Rules: dai\nposition startpos\nResult: White wins (resignation)\n");
    /// # Ok::<(), funjin_records::Error>(())
    /// ```
    pub fn to_move_list(&self) -> Result<String> {
        let mut lines = Vec::new();
        if let Some(rules) = GameLabel::of(self.game())?.to_header() {
            lines.push(format!("{RULES_HEADER}: {rules}"));
        }
        lines.push(self.to_usi()?);
        if let Some(outcome) = self.outcome {
            lines.push(format!("Result: {outcome}"));
        }
        Ok(lines.join("\n") + "\n")
    }
}

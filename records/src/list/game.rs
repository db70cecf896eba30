//! One game of a list, read a word at a time.

use super::word::Word;
use crate::notation::{Spelling, read_move};
use crate::outcome::{Forfeit, Outcome};
use crate::record::Record;
use crate::recorder::Recorder;
use funjin_env::Position;

pub(crate) struct ListedGame {
    recorder: Recorder,
    /// The result that followed its last move.
    stated: Option<Outcome>,
    /// Whether a result or PGN's `*` followed its last move.
    is_terminated: bool,
    is_algebraic: bool,
}

impl ListedGame {
    pub fn new(start: Position) -> ListedGame {
        ListedGame {
            recorder: Recorder::new(Record::new(start)),
            stated: None,
            is_terminated: false,
            is_algebraic: false,
        }
    }

    pub fn plies(&self) -> u32 {
        self.recorder.episode().plies()
    }

    pub fn has_result(&self) -> bool {
        self.stated.is_some()
    }

    pub fn is_terminated(&self) -> bool {
        self.is_terminated
    }

    /// Whether its moves are in XBoard's notation.
    pub fn is_algebraic(&self) -> bool {
        self.is_algebraic
    }

    pub fn read(&mut self, word: &Word) -> Result<(), String> {
        let last_mover = self.recorder.episode().side_to_move().opponent();
        match word {
            Word::FirstNumber | Word::Filler => {}
            Word::Move(text) => self.play(text)?,
            Word::Resigns => self.state(Outcome::Resigned { winner: last_mover }),
            Word::Mate => self.state(Outcome::Mated { winner: last_mover }),
            Word::Result(outcome) => self.state(*outcome),
            Word::Unfinished => self.is_terminated = true,
        }
        Ok(())
    }

    fn play(&mut self, text: &str) -> Result<(), String> {
        if self.plies() == 0 {
            self.is_algebraic = Spelling::of(text) == Some(Spelling::Algebraic);
        }
        self.stated = None;
        self.is_terminated = false;
        self.recorder.play(|episode| read_move(episode, text))
    }

    /// The first statement counts: in `resigns 0-1` it is the fuller.
    pub fn state(&mut self, outcome: Outcome) {
        self.stated.get_or_insert(outcome);
        self.is_terminated = true;
    }

    /// Gives a bare result the reason in the comment before it, such as XBoard's `{White resigns}`.
    pub fn explain_result(&mut self, comment: &str) {
        let Some(Outcome::Stated { winner }) = self.stated else {
            return;
        };
        let comment = comment.to_lowercase();
        let says = |words: &str| comment.contains(words);
        let forfeit = |winner, by| Outcome::Forfeited { winner, by };
        self.stated = Some(match winner {
            None if says("agree") => Outcome::Agreed,
            Some(winner) if says("resign") => Outcome::Resigned { winner },
            Some(winner) if says("on time") => forfeit(winner, Forfeit::Time),
            Some(winner) if says("illegal move") || says("invalid move") => forfeit(winner, Forfeit::IllegalMove),
            Some(winner) if says(" mates") || says("checkmate") => Outcome::Mated { winner },
            _ => Outcome::Stated { winner },
        });
    }

    /// `announced` is the result that a header gave, which counts if none followed the moves.
    pub fn finish(self, announced: Option<Outcome>) -> Record {
        self.recorder.finish(self.stated.or(announced))
    }
}

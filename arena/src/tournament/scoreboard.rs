//! Where the threads of a tournament hand in their games.

use super::folder::Folder;
use super::results::{GameResult, Results, RunningTest, Slot};
use crate::rating::SprtState;
use funjin_records::{Record, Result};

/// What is reported after each game.
#[non_exhaustive]
pub struct Progress<'a> {
    /// The game that has just ended.
    pub record: &'a Record,
    /// The games finished, those from before a resume included.
    pub finished: u64,
    /// The games in all.
    pub total: u64,
    /// Where the test stands, if there is one.
    pub sprt: Option<SprtState>,
}

pub(super) struct Scoreboard<F> {
    pub results: Results,
    pub folder: Option<Folder>,
    pub test: Option<RunningTest>,
    pub total: u64,
    pub on_progress: F,
}

impl<F: FnMut(&Progress)> Scoreboard<F> {
    pub fn is_decided(&self) -> bool {
        self.test.as_ref().is_some_and(RunningTest::is_decided)
    }

    pub fn hand_in(&mut self, slot: Slot, record: &Record) -> Result<()> {
        if let Some(folder) = &mut self.folder {
            folder.save(record)?;
        }
        if let Some(game) = GameResult::of(record) {
            self.results.insert(slot, game);
        }
        if let Some(test) = &mut self.test {
            test.catch_up(&self.results);
        }
        (self.on_progress)(&Progress {
            record,
            finished: self.results.games(),
            total: self.total,
            sprt: self.test.as_ref().map(|test| test.state),
        });
        Ok(())
    }
}

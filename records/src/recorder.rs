//! Building a record from the moves of a file, checking each.

use crate::outcome::Outcome;
use crate::record::Record;
use funjin_env::{Action, Ending, Episode, Position, Side};

/// A record so far, and the episode that its moves lead to.
pub(crate) struct Recorder {
    record: Record,
    episode: Episode,
}

impl Recorder {
    /// `record` has no moves yet.
    pub fn new(record: Record) -> Recorder {
        Recorder {
            episode: record.first_episode(),
            record,
        }
    }

    pub fn episode(&self) -> &Episode {
        &self.episode
    }

    /// The episode in which the next move is to be read.
    ///
    /// No format says that a record is a mating problem. It shows in a move where a game would be over because of
    /// its start: the attacker has no royal, or the defender is bare.
    pub fn before_move(&mut self) -> &Episode {
        if self.episode.ending().is_some() {
            let start = &self.record.start;
            let is_over_by_start = self.record.moves.is_empty() || !has_royal(start, self.episode.side_to_move());
            if is_over_by_start && Side::BOTH.into_iter().any(|side| has_royal(start, side)) {
                self.restart_as_problem();
            }
        }
        &self.episode
    }

    /// Plays the move that `read` finds. A complaint gets the move's number.
    pub fn play(&mut self, read: impl FnOnce(&Episode) -> funjin_env::Result<Action>) -> Result<(), String> {
        let number = self.record.moves.len() + 1;
        self.play_unnumbered(read)
            .map_err(|error| format!("move {number}, {error}"))
    }

    pub fn play_unnumbered(
        &mut self,
        read: impl FnOnce(&Episode) -> funjin_env::Result<Action>,
    ) -> funjin_env::Result<()> {
        let action = read(self.before_move())?;
        self.episode.play(action)?;
        self.record.moves.push(action);
        Ok(())
    }

    /// The record, with the rules' ending if they have ended the game, and otherwise with the file's.
    pub fn finish(mut self, stated: Option<Outcome>) -> Record {
        self.recognise_unsolved_problem(stated);
        let outcome = match (self.episode.ending(), stated) {
            (Some(ending), _) => Some(Outcome::Rules(ending)),
            // The game was ended by other rules than these.
            (None, Some(Outcome::Rules(ending))) if ending != Ending::Truncated => Some(Outcome::Stated {
                winner: ending.winner(),
            }),
            (None, stated) => stated,
        };
        Record { outcome, ..self.record }
    }

    /// As [`finish`](Recorder::finish), but an ending that the moves contradict is an error.
    pub fn finish_strictly(mut self, stated: Option<Outcome>) -> Result<Record, String> {
        self.recognise_unsolved_problem(stated);
        let reached = self.episode.ending().filter(|&ending| ending != Ending::Truncated);
        let outcome = match (stated, reached) {
            (None, _) => reached.map(Outcome::Rules),
            (Some(Outcome::Disputed), _) => stated,
            (Some(stated), Some(reached)) if stated != Outcome::Rules(reached) => {
                return Err(format!(
                    "its ending is \"{stated}\", but the moves lead to \"{reached}\""
                ));
            }
            (Some(Outcome::Rules(ending)), None) if ending != Ending::Truncated => {
                return Err(format!(
                    "its ending is \"{ending}\", but after its moves the game is still on"
                ));
            }
            _ => stated,
        };
        Ok(Record { outcome, ..self.record })
    }

    /// No game is lost before its first ply, so a first position whose mover has no royal is a problem.
    fn recognise_unsolved_problem(&mut self, stated: Option<Outcome>) {
        let start = &self.record.start;
        let mover = start.side_to_move();
        let is_first_position = self.record.moves.is_empty() && start.ply() == 1;
        let is_said_to_be_lost = matches!(stated, Some(Outcome::Rules(Ending::Won { .. } | Ending::Drawn(_))));
        if is_first_position && !is_said_to_be_lost && !has_royal(start, mover) && has_royal(start, mover.opponent()) {
            self.restart_as_problem();
        }
    }

    fn restart_as_problem(&mut self) {
        let problem = Record {
            start: self.record.start.clone().into_problem(),
            ..self.record.clone()
        };
        if let Ok(episode) = problem.replay() {
            self.episode = episode;
            self.record = problem;
        }
    }
}

fn has_royal(position: &Position, side: Side) -> bool {
    let kinds = position.game().kinds();
    let mut pieces = position.pieces();
    pieces.any(|(_, piece)| piece.side == side && kinds[piece.kind].is_royal())
}

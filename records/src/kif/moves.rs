//! Playing the lines of a game's main line.

use super::ending::read_summary;
use super::entry::{Entry, Leg, MoveLine, Part};
use crate::line::{Fault, Line};
use crate::notation::path_text;
use crate::outcome::{Forfeit, Outcome};
use crate::record::Record;
use crate::recorder::Recorder;
use funjin_env::Square;
use funjin_support::excerpt;

pub(super) struct MainLine {
    recorder: Recorder,
    /// Where the last move ended.
    previous: Option<Square>,
    /// A first leg that waits for its second, with the fault if none comes.
    first_leg: Option<(Leg, Fault)>,
    /// An illegal move. It is a fault unless the game then ends by a foul.
    foul: Option<Fault>,
    is_closed: bool,
    outcome: Option<Outcome>,
    note: Option<String>,
}

impl MainLine {
    /// `record` has no moves yet.
    pub fn new(record: Record) -> MainLine {
        MainLine {
            recorder: Recorder::new(record),
            previous: None,
            first_leg: None,
            foul: None,
            is_closed: false,
            outcome: None,
            note: None,
        }
    }

    pub fn read(&mut self, entry: &Entry, line: &Line) -> Result<(), Fault> {
        let mover = self.recorder.episode().side_to_move();
        match entry {
            Entry::Comment => self.read_comment(&line.text),
            Entry::Header(_) => {}
            Entry::Closing(closing) if closing.is_foul() && self.foul.is_some() => self.close_by_foul(),
            Entry::Summary if line.text.contains("反則") && self.foul.is_some() => self.close_by_foul(),
            _ if self.foul.is_some() => return self.check_no_foul(),
            Entry::Closing(closing) => self.close(closing.outcome(mover)),
            Entry::Summary => self.close(self.outcome.or(read_summary(&line.text, mover))),
            Entry::Move(move_line) => self.read_move(move_line, line)?,
            // After the end, people add notes, and the next game may have a title.
            _ if self.is_closed => {}
            _ => return Err(not_a_move(line)),
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<Record, Fault> {
        self.check_no_foul()?;
        if let Some((_, fault)) = self.first_leg {
            return Err(fault);
        }
        Ok(Record {
            note: self.note,
            ..self.recorder.finish(self.outcome)
        })
    }

    fn check_no_foul(&mut self) -> Result<(), Fault> {
        match self.foul.take() {
            Some(fault) => Err(fault),
            None => Ok(()),
        }
    }

    fn close(&mut self, outcome: Option<Outcome>) {
        self.outcome = outcome;
        self.is_closed = true;
    }

    /// A record holds only legal moves, so the foul goes into its note.
    fn close_by_foul(&mut self) {
        self.note = self.foul.take().map(|foul| foul.cause);
        self.close(Some(Outcome::Forfeited {
            winner: self.recorder.episode().side_to_move().opponent(),
            by: Forfeit::IllegalMove,
        }));
    }

    /// KIF has no word for most of our outcomes, so we write the exact one in a comment after the end.
    fn read_comment(&mut self, text: &str) {
        if self.is_closed
            && let Some(exact) = Outcome::from_text(text.trim_start_matches('*').trim())
            && self.outcome.is_none_or(|stated| stated.result() == exact.result())
        {
            self.outcome = Some(exact);
        }
    }

    fn read_move(&mut self, move_line: &MoveLine, line: &Line) -> Result<(), Fault> {
        let leg = match move_line.leg() {
            Some(leg) if line.is_ended || !move_line.is_unclosed() => leg,
            _ => return Err(not_a_move(line)),
        };

        let expected = self.recorder.episode().position().ply();
        let ply = move_line.ply.unwrap_or(expected);
        if self.is_closed {
            return Err(line.fault(format!("this is move {ply}, but the game has been closed")));
        }
        if ply != expected {
            return Err(line.fault(format!("this is move {ply}, but move {expected} is next")));
        }
        let Some(to) = leg.to.or(self.previous) else {
            return Err(line.fault(format!("move {ply} has 仝, but no move comes before it")));
        };

        let game = self.recorder.episode().game();
        let text = match (self.first_leg.take(), move_line.part) {
            (None, Part::Whole) => path_text(game, &[leg.from, to], leg.promotes),
            (None, Part::FirstLeg) => {
                self.first_leg = Some((leg, line.fault(format!("move {ply} has no second leg (二歩目)"))));
                return Ok(());
            }
            (Some((first, _)), Part::SecondLeg) if first.to.is_none_or(|middle| middle == leg.from) => {
                path_text(game, &[first.from, leg.from, to], first.promotes || leg.promotes)
            }
            _ => return Err(line.fault(format!("the legs of move {ply} (一歩目, then 二歩目) do not join up"))),
        };

        if let Err(error) = self.recorder.play_unnumbered(|episode| episode.parse_move(&text)) {
            self.foul = Some(line.fault(format!("move {ply}, {error}")));
        }
        self.previous = Some(to);
        Ok(())
    }
}

fn not_a_move(line: &Line) -> Fault {
    let text = excerpt(line.text.trim_end_matches(char::REPLACEMENT_CHARACTER));
    let expected = format!("expected a move such as `1手目 7八歩兵 （←7九）`, not `{text}`");
    if !line.is_ended {
        line.fault(format!("{expected}; the file ends there, as if it were cut short"))
    } else if line.text.contains(char::REPLACEMENT_CHARACTER) {
        line.fault(format!("{expected}; some of its bytes are damaged"))
    } else {
        line.fault(expected)
    }
}

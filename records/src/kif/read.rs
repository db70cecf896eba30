//! Splitting a KIF into games. lishogi joins the chapters of a study with nothing but blank lines.

use super::board::{EDGE, ORDINARY_SHOGI};
use super::entry::{Entry, MoveLine, Part};
use super::header::Header;
use super::moves::MainLine;
use crate::line::{Fault, Line, Lines, narrowed};
use crate::record::{Located, Record};
use funjin_env::Game;

/// A game's lines are held together, and this bounds their memory.
const MAX_GAME_LINES: usize = 1_000_000;

pub(crate) fn is_kif(text: &str) -> bool {
    // The check spares long lists of moves the work.
    let japanese = text.split(['\n', '\r']).filter(|line| !line.is_ascii());
    japanese.map(narrowed).any(|line| match Entry::of(&line) {
        Entry::Heading => true,
        Entry::Row => line.contains('・'),
        Entry::Move(move_line) => {
            line.contains("手目") || move_line.leg().is_some() || move_line.is_of_ordinary_shogi()
        }
        Entry::Closing(_) => line.contains("手目"),
        _ => false,
    })
}

/// The main lines of a file's games, one at a time. A fault in one does not hide the others.
pub(crate) struct Games {
    lines: Lines,
    assumed: Game,
    section: Section,
}

impl Games {
    pub fn new(text: String, assumed: &Game) -> Games {
        Games {
            lines: Lines::new(text),
            assumed: assumed.clone(),
            section: Section::default(),
        }
    }
}

impl Iterator for Games {
    type Item = Result<Located, Fault>;

    fn next(&mut self) -> Option<Result<Located, Fault>> {
        while let Some(line) = self.lines.find(|line| !line.text.is_empty()) {
            if self.section.lines.len() == MAX_GAME_LINES {
                *self = Games::new(String::new(), &self.assumed);
                return Some(Err(line.fault(format!("this game has over {MAX_GAME_LINES} lines"))));
            }

            let entry = Entry::of(&line.text);
            if self.section.is_ended_by(&entry) {
                let finished = self.section.begin_next();
                self.section.push(entry, line);
                return Some(locate_game(&finished, &self.assumed));
            }
            self.section.push(entry, line);
        }

        let last = std::mem::take(&mut self.section).lines;
        if last.is_empty() {
            return None;
        }
        Some(locate_game(&last, &self.assumed))
    }
}

/// The lines of one game, its variations included.
#[derive(Default)]
struct Section {
    lines: Vec<(Entry, Line)>,
    /// How many of them are surely this game's. The titles and headers after those may be the next one's.
    own_lines: usize,
    has_trailing_headers: bool,
    rows: usize,
    has_heading: bool,
    has_play: bool,
    /// Whether a move numbered 1 would be out of place: play is past it, and no variation has just begun.
    is_past_first_move: bool,
}

impl Section {
    fn is_ended_by(&self, entry: &Entry) -> bool {
        match entry {
            Entry::Heading => self.has_play || self.has_heading && self.has_trailing_headers,
            Entry::Row => {
                let follows_diagram = self.rows == EDGE && !matches!(self.lines.last(), Some((Entry::Row, _)));
                self.has_play || follows_diagram || self.has_heading && self.has_trailing_headers
            }
            Entry::Move(MoveLine { ply: Some(1), part, .. }) if *part != Part::SecondLeg => {
                self.is_past_first_move || self.has_play && self.has_trailing_headers
            }
            _ => false,
        }
    }

    fn push(&mut self, entry: Entry, line: Line) {
        match &entry {
            Entry::Header(_) => self.has_trailing_headers = true,
            Entry::Row => self.rows += 1,
            Entry::Heading => self.has_heading = true,
            Entry::Variation => self.is_past_first_move = false,
            Entry::Move(move_line) => {
                self.has_play = true;
                self.is_past_first_move = move_line.ply != Some(1);
            }
            Entry::Closing(_) | Entry::Summary => {
                self.has_play = true;
                self.is_past_first_move = true;
            }
            Entry::Comment | Entry::WhiteToMove | Entry::Other => {}
        }

        let follows_own_line = self.own_lines == self.lines.len();
        let is_own = match entry {
            Entry::Header(_) | Entry::Other => false,
            Entry::Comment => follows_own_line,
            _ => true,
        };
        self.lines.push((entry, line));
        if is_own {
            self.own_lines = self.lines.len();
            self.has_trailing_headers = false;
        }
    }

    /// Gives this game's lines, and goes on as the next game, with the headers that are that one's.
    fn begin_next(&mut self) -> Vec<(Entry, Line)> {
        let next_lines = self.lines.split_off(self.own_lines);
        let finished = std::mem::take(self).lines;
        for (entry, line) in next_lines {
            self.push(entry, line);
        }
        finished
    }
}

fn locate_game(lines: &[(Entry, Line)], assumed: &Game) -> Result<Located, Fault> {
    let (_, first_line) = &lines[0];
    Ok(Located {
        line: first_line.number,
        record: read_game(lines, assumed)?,
    })
}

fn read_game(lines: &[(Entry, Line)], assumed: &Game) -> Result<Record, Fault> {
    let (_, first_line) = &lines[0];
    let is_play = |entry: &Entry| {
        matches!(
            entry,
            Entry::Move(_) | Entry::Closing(_) | Entry::Summary | Entry::Variation
        )
    };
    let first_play = lines.iter().position(|(entry, _)| is_play(entry));
    let (header_lines, play) = lines.split_at(first_play.unwrap_or(lines.len()));

    let mut first_ply = 1;
    if let Some((Entry::Move(first_move), line)) = play.first() {
        if first_move.is_of_ordinary_shogi() {
            return Err(line.fault(ORDINARY_SHOGI));
        }
        first_ply = first_move.ply.unwrap_or(1);
    }

    let mut header = Header::default();
    for (entry, line) in header_lines {
        header.read(entry, line);
    }
    let mut main_line = MainLine::new(header.into_record(assumed, first_ply, first_line)?);
    for (entry, line) in unread_moves(header_lines).chain(play) {
        if *entry == Entry::Variation {
            break;
        }
        main_line.read(entry, line)?;
    }

    let (_, last_line) = &lines[lines.len() - 1];
    last_line.check_last_character()?;
    main_line.finish()
}

/// Lines below the heading that start with a number and were not understood. They must not pass for titles.
fn unread_moves(header_lines: &[(Entry, Line)]) -> impl Iterator<Item = &(Entry, Line)> {
    let below_heading = header_lines.iter().skip_while(|(entry, _)| *entry != Entry::Heading);
    below_heading.filter(|(entry, line)| {
        let is_files_of_diagram = line.text.starts_with("12 11");
        *entry == Entry::Other && line.text.starts_with(|c: char| c.is_ascii_digit()) && !is_files_of_diagram
    })
}

//! What stands above a game's moves: its players, its rules and its start.

use super::board::{EDGE, check_game};
use super::diagram;
use super::ending::side_named;
use super::entry::Entry;
use crate::label::{RULES_HEADER, game_of_header};
use crate::line::{Fault, Line, narrowed};
use crate::notation::at_ply;
use crate::record::{Participant, Record};
use funjin_env::{Game, Position, Side};
use funjin_support::excerpt;

/// A header of our own, for a start that a diagram cannot hold, such as one with a lion mark.
pub(super) const SFEN_HEADER: &str = "SFEN";
const EVEN_GAMES: [&str; 5] = ["", "平手", "中将棋", "chushogi", "chuushogi"];

/// A handicap that lishogi gives by name alone. White moves first.
struct Handicap {
    name: &'static str,
    /// The squares that differ from the usual start, with the id of the piece on each.
    changes: &'static [(&'static str, &'static str)],
}

const HANDICAPS: [Handicap; 3] = [
    Handicap {
        name: "3枚獅子",
        changes: &[("7k", "+O"), ("6k", "+O"), ("6b", "X")],
    },
    Handicap {
        name: "2枚獅子",
        changes: &[("7k", "+O")],
    },
    Handicap {
        name: "2枚王",
        changes: &[("6l", "+E")],
    },
];

#[derive(Default)]
pub(super) struct Header<'a> {
    players: [Participant; 2],
    rules: Option<&'a Line>,
    sfen: Option<&'a Line>,
    handicap: Option<&'a Line>,
    rows: Vec<&'a Line>,
    white_to_move: bool,
}

impl<'a> Header<'a> {
    pub fn read(&mut self, entry: &Entry, line: &'a Line) {
        match entry {
            Entry::Row => self.rows.push(line),
            Entry::WhiteToMove => self.white_to_move = true,
            Entry::Header(key) if key == RULES_HEADER => self.rules = Some(line),
            Entry::Header(key) if key == SFEN_HEADER => self.sfen = Some(line),
            Entry::Header(key) if key == "手合割" => self.handicap = Some(line),
            Entry::Header(key) => {
                if let Some(side) = side_named(key) {
                    self.players[side.index()] = Participant::named(line.raw_value());
                }
            }
            _ => {}
        }
    }

    /// The game without its moves. A diagram has no ply number, so it takes that of the first move.
    pub fn into_record(self, assumed: &Game, first_ply: u32, first_line: &Line) -> Result<Record, Fault> {
        let mut game = assumed.clone();
        if let Some(line) = self.rules {
            let named = game_of_header(line.raw_value()).map_err(|cause| line.fault(cause))?;
            game = named.unwrap_or(game);
        }
        check_game(&game).map_err(|cause| first_line.fault(cause))?;

        let start = self.start(&game, first_ply)?;
        Ok(Record {
            players: self.players,
            ..Record::new(start)
        })
    }

    fn start(&self, game: &Game, first_ply: u32) -> Result<Position, Fault> {
        if let Some(line) = self.sfen {
            return Position::parse(game, &narrowed(line.raw_value())).map_err(|error| line.fault(error.to_string()));
        }
        if let Some(last_row) = self.rows.last() {
            let position = self.diagram(game, last_row)?;
            return at_ply(&position, first_ply.into()).map_err(|error| last_row.fault(error.to_string()));
        }
        let Some(line) = self.handicap else {
            return Ok(game.start());
        };

        let name = narrowed(line.raw_value());
        if EVEN_GAMES.contains(&name.as_str()) {
            return Ok(game.start());
        }
        let handicap = HANDICAPS.iter().find(|handicap| handicap.name == name);
        let start = handicap.and_then(|handicap| handicap.start(game));
        start.ok_or_else(|| {
            line.fault(format!(
                "the handicap `{}` needs a diagram of the board",
                excerpt(&name)
            ))
        })
    }

    fn diagram(&self, game: &Game, last_row: &Line) -> Result<Position, Fault> {
        let mut pieces = Vec::new();
        for (row, line) in self.rows.iter().enumerate() {
            if row == EDGE {
                return Err(line.fault(format!("the diagram has more than {EDGE} rows")));
            }
            pieces.extend(diagram::read_row(game, row, &line.text[1..]).map_err(|cause| line.fault(cause))?);
        }
        if self.rows.len() < EDGE {
            return Err(last_row.fault(format!("the diagram has {} rows, not {EDGE}", self.rows.len())));
        }

        let side = if self.white_to_move { Side::White } else { Side::Black };
        Position::from_pieces(game, pieces, side).map_err(|error| last_row.fault(error.to_string()))
    }
}

impl Handicap {
    /// `None` if the game lacks Chu's pieces.
    fn start(&self, game: &Game) -> Option<Position> {
        let mut pieces: Vec<_> = game.start().pieces().collect();
        for (name, id) in self.changes {
            let changed = game.parse_square(name)?;
            let (_, piece) = pieces.iter_mut().find(|(square, _)| *square == changed)?;
            piece.kind = game.kind_index(id)?;
        }
        Position::from_pieces(game, pieces, Side::White).ok()
    }
}

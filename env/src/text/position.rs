//! Position text: `BOARD SIDE MARK PLY`.

use super::moves::rank_name;
use crate::definition::{CounterStrike, Notation};
use crate::error::{Error, Result};
use crate::position::Mark;
use crate::{Game, Piece, Position, Side, Square};
use funjin_support::excerpt;
use std::fmt;

/// Far beyond any game, and far enough from overflow to play on from.
const MAX_PLY: u32 = 1_000_000_000;
/// The largest board, filled with the longest ids, takes a quarter of this.
const MAX_TEXT_BYTES: usize = 1 << 16;

impl Position {
    /// Reads position text, or `startpos`. The mark and the ply number may be left out.
    ///
    /// ```
    /// use funjin_env::{Game, Position};
    ///
    /// let text = "k11/12/12/12/12/6g5/12/5N6/12/12/12/11K w - 8";
    /// assert_eq!(Position::parse(&Game::load("chu")?, text)?.to_string(), text);
    /// # Ok::<(), funjin_env::Error>(())
    /// ```
    pub fn parse(game: &Game, text: &str) -> Result<Position> {
        if text.len() > MAX_TEXT_BYTES {
            let cause = format!("its text is over the limit of {MAX_TEXT_BYTES} bytes");
            return Err(Error::Position(cause));
        }
        // Text pasted from a file may begin with its byte-order mark.
        let text = text.trim_start_matches('\u{feff}');
        let words: Vec<&str> = text.split_whitespace().collect();
        let fields = words.strip_prefix(&["sfen"]).unwrap_or(&words);
        if fields == ["startpos"] {
            return Ok(game.start());
        }
        if !(2..=4).contains(&fields.len()) {
            let cause = format!("expected `startpos` or `BOARD SIDE MARK PLY`, not `{}`", excerpt(text));
            return Err(Error::Position(cause));
        }

        let side = read_side(fields[1]).map_err(Error::Position)?;
        let pieces = read_board(game, fields[0]).map_err(Error::Position)?;
        let mut position = Position::from_pieces(game, pieces, side)?;
        if let Some(mark) = fields.get(2) {
            position.mark = read_mark(game, mark).map_err(Error::Position)?;
        }
        if let Some(ply) = fields.get(3) {
            position.ply = read_ply(ply).map_err(Error::Position)?;
        }
        Ok(position)
    }

    fn rank_text(&self, row: usize) -> String {
        let files = self.game.files();
        let squares = (row * files..(row + 1) * files).map(|square| Square(square as u16));
        let rank: Vec<Option<Piece>> = squares.map(|square| self.piece_at(square)).collect();
        let mut cells = Vec::new();
        for run in rank.chunk_by(|a, b| a.is_none() && b.is_none()) {
            cells.push(match run[0] {
                Some(piece) => self.game.piece_text(piece),
                None => run.len().to_string(),
            });
        }
        match self.game.tables.definition.notation {
            Notation::Commas => cells.join(","),
            Notation::Sfen => cells.concat(),
        }
    }

    fn mark_text(&self) -> String {
        let Some(mark) = self.mark else {
            return "-".into();
        };
        let square = self.game.square_name(mark.square);
        if mark.by_lion { square + "!" } else { square }
    }
}

impl Game {
    /// A piece as position text has it: upper case for Black and lower case for White.
    pub fn piece_text(&self, piece: Piece) -> String {
        let id = self.kinds()[piece.kind].id();
        if piece.side == Side::Black {
            id.to_owned()
        } else {
            id.to_ascii_lowercase()
        }
    }
}

fn read_side(text: &str) -> std::result::Result<Side, String> {
    match text {
        "b" => Ok(Side::Black),
        "w" => Ok(Side::White),
        _ => Err(format!("the side to move is `b` or `w`, not `{}`", excerpt(text))),
    }
}

fn read_ply(text: &str) -> std::result::Result<u32, String> {
    match text.parse() {
        Ok(ply @ 1..=MAX_PLY) => Ok(ply),
        _ => Err(format!(
            "the ply is a number from 1 to {MAX_PLY}, not `{}`",
            excerpt(text)
        )),
    }
}

fn read_board(game: &Game, text: &str) -> std::result::Result<Vec<(Square, Piece)>, String> {
    let ranks: Vec<&str> = text.split('/').collect();
    let count = ranks.len();
    if count != game.ranks() {
        return Err(format!(
            "{} has {} ranks, but the board here has {count}",
            game.name(),
            game.ranks()
        ));
    }

    let mut pieces = Vec::new();
    for (row, rank) in ranks.into_iter().enumerate() {
        let name = rank_name(row);
        let cells = match game.tables.definition.notation {
            Notation::Commas => rank.split(',').collect(),
            Notation::Sfen => split_sfen(rank),
        };
        let mut column = 0;
        for cell in cells {
            if cell.starts_with(|c: char| c.is_ascii_digit()) {
                let Ok(empty_squares @ 1..) = cell.parse::<u16>() else {
                    return Err(format!("rank {name}: bad count `{}`", excerpt(cell)));
                };
                column += usize::from(empty_squares);
            } else {
                let Some(piece) = read_piece(game, cell) else {
                    return Err(format!("rank {name}: unknown piece `{}`", excerpt(cell)));
                };
                pieces.push((Square((row * game.files() + column) as u16), piece));
                column += 1;
            }
        }
        if column != game.files() {
            return Err(format!("rank {name} has {column} squares, not {}", game.files()));
        }
    }
    Ok(pieces)
}

/// Splits an SFEN rank into counts and pieces, a piece being a letter with its `+` and `*`.
fn split_sfen(rank: &str) -> Vec<&str> {
    let mut cells = Vec::new();
    let mut start = 0;
    let mut previous = '+';
    for (index, c) in rank.char_indices() {
        let continues_cell = previous == '+' || c == '*' || previous.is_ascii_digit() && c.is_ascii_digit();
        if !continues_cell {
            cells.push(&rank[start..index]);
            start = index;
        }
        previous = c;
    }
    if !rank.is_empty() {
        cells.push(&rank[start..]);
    }
    cells
}

fn read_piece(game: &Game, text: &str) -> Option<Piece> {
    let kind = game.kind_index(text)?;
    let pieces = Side::BOTH.map(|side| Piece { side, kind });
    pieces.into_iter().find(|&piece| game.piece_text(piece) == text)
}

fn read_mark(game: &Game, text: &str) -> std::result::Result<Option<Mark>, String> {
    if text == "-" {
        return Ok(None);
    }
    let rule = game.tables.definition.lions.counter_strike;
    if rule == CounterStrike::Off {
        let name = game.name();
        return Err(format!(
            "{name} has no lion mark, so the third field is `-`, not `{}`",
            excerpt(text)
        ));
    }
    let Some(square) = game.parse_square(text.strip_suffix('!').unwrap_or(text)) else {
        return Err(format!("the lion mark is a square or `-`, not `{}`", excerpt(text)));
    };
    let by_lion = text.ends_with('!');
    if by_lion && rule != CounterStrike::Any {
        return Err(format!("the mark `{text}` needs the rule `counter-strike=any`"));
    }
    Ok(Some(Mark { square, by_lion }))
}

/// Position text.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ranks: Vec<String> = (0..self.game.ranks()).map(|row| self.rank_text(row)).collect();
        let board = ranks.join("/");
        write!(f, "{board} {} {} {}", self.side.letter(), self.mark_text(), self.ply)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}

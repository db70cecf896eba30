//! Position text: `BOARD SIDE MARK PLY`.

use crate::definition::{CounterStrike, Notation};
use crate::error::{Error, Result};
use crate::position::Mark;
use crate::text::moves::rank_name;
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
            return Err(Error::Position(format!(
                "its text is over the limit of {MAX_TEXT_BYTES} bytes"
            )));
        }
        let text = text.trim_start_matches('\u{feff}');
        let mut fields: Vec<&str> = text.split_whitespace().collect();
        if fields.first() == Some(&"sfen") {
            fields.remove(0);
        }
        let (board, side, mark, ply) = match fields[..] {
            ["startpos"] => return Ok(game.start()),
            [board, side] => (board, side, "-", "1"),
            [board, side, mark] => (board, side, mark, "1"),
            [board, side, mark, ply] => (board, side, mark, ply),
            _ => {
                let cause = format!("expected `startpos` or `BOARD SIDE MARK PLY`, not `{}`", excerpt(text));
                return Err(Error::Position(cause));
            }
        };
        let side = Side::BOTH
            .into_iter()
            .find(|known| known.letter() == side)
            .ok_or_else(|| Error::Position(format!("the side to move is `b` or `w`, not `{}`", excerpt(side))))?;
        let mut position = Position::from_pieces(game, read_board(game, board).map_err(Error::Position)?, side)?;
        position.mark = read_mark(game, mark).map_err(Error::Position)?;
        position.ply = ply
            .parse()
            .ok()
            .filter(|ply| (1..=MAX_PLY).contains(ply))
            .ok_or_else(|| {
                Error::Position(format!(
                    "the ply is a number from 1 to {MAX_PLY}, not `{}`",
                    excerpt(ply)
                ))
            })?;
        Ok(position)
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

fn read_board(game: &Game, text: &str) -> std::result::Result<Vec<(Square, Piece)>, String> {
    let ranks: Vec<&str> = text.split('/').collect();
    if ranks.len() != game.ranks() {
        return Err(format!(
            "{} has {} ranks, but the board here has {}",
            game.name(),
            game.ranks(),
            ranks.len()
        ));
    }
    let mut pieces = Vec::new();
    for (row, rank) in ranks.into_iter().enumerate() {
        let name = rank_name(row);
        let cells = match game.0.definition.notation {
            Notation::Commas => rank.split(',').collect(),
            Notation::Sfen => split_sfen(rank),
        };
        let mut column = 0;
        for cell in cells {
            if cell.starts_with(|c: char| c.is_ascii_digit()) {
                let run = cell.parse::<u16>().ok().filter(|&run| run > 0);
                column += usize::from(run.ok_or_else(|| format!("rank {name}: bad count `{}`", excerpt(cell)))?);
                continue;
            }
            let piece =
                read_piece(game, cell).ok_or_else(|| format!("rank {name}: unknown piece `{}`", excerpt(cell)))?;
            pieces.push((Square((row * game.files() + column) as u16), piece));
            column += 1;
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
    let (mut start, mut previous) = (0, '+');
    for (index, c) in rank.char_indices() {
        if !(previous == '+' || c == '*' || previous.is_ascii_digit() && c.is_ascii_digit()) {
            cells.push(&rank[start..index]);
            start = index;
        }
        previous = c;
    }
    cells.extend((!rank.is_empty()).then(|| &rank[start..]));
    cells
}

fn read_piece(game: &Game, text: &str) -> Option<Piece> {
    let kind = game.kind_index(text)?;
    Side::BOTH
        .into_iter()
        .map(|side| Piece { side, kind })
        .find(|&piece| game.piece_text(piece) == text)
}

fn read_mark(game: &Game, text: &str) -> std::result::Result<Option<Mark>, String> {
    let rule = game.0.definition.lions.counter_strike;
    let (square, by_lion) = text.strip_suffix('!').map_or((text, false), |square| (square, true));
    match game.parse_square(square) {
        _ if text == "-" => Ok(None),
        _ if rule == CounterStrike::Off => Err(format!(
            "{} has no lion mark, so the third field is `-`, not `{}`",
            game.name(),
            excerpt(text)
        )),
        Some(_) if by_lion && rule != CounterStrike::Any => {
            Err(format!("the mark `{text}` needs the rule `counter-strike=any`"))
        }
        Some(square) => Ok(Some(Mark { square, by_lion })),
        None => Err(format!("the lion mark is a square or `-`, not `{}`", excerpt(text))),
    }
}

/// Position text.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let game = &self.game;
        let joint = if game.0.definition.notation == Notation::Commas {
            ","
        } else {
            ""
        };
        for row in 0..game.ranks() {
            let squares = row * game.files()..(row + 1) * game.files();
            let rank: Vec<Option<Piece>> = squares.map(|square| self.piece_at(Square(square as u16))).collect();
            for (index, run) in rank.chunk_by(|a, b| a.is_none() && b.is_none()).enumerate() {
                f.write_str(if index > 0 {
                    joint
                } else if row > 0 {
                    "/"
                } else {
                    ""
                })?;
                match run[0] {
                    Some(piece) => f.write_str(&game.piece_text(piece))?,
                    None => write!(f, "{}", run.len())?,
                }
            }
        }
        let mark = self.mark.map_or("-".into(), |mark| {
            game.square_name(mark.square) + if mark.by_lion { "!" } else { "" }
        });
        write!(f, " {} {mark} {}", self.side.letter(), self.ply)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({self})")
    }
}

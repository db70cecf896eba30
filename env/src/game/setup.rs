//! The start position of a game file.

use crate::definition::{Definition, Fault};
use crate::piece::PieceKind;
use crate::position::Mark;
use crate::{Cell, Episode, Game, Piece, Position, Side, Square};
use funjin_support::excerpt;

/// A position without its game, which it would keep alive for ever.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Start {
    /// In the order of position text.
    pieces: Vec<(Square, Piece)>,
    side: Side,
    mark: Option<Mark>,
    ply: u32,
}

impl Start {
    /// Both camps of `setup`; or no pieces, if the file has `start`.
    pub(super) fn of_setup(definition: &Definition, kinds: &[PieceKind]) -> Result<Start, Fault> {
        let camp = match definition.start {
            None => black_camp(definition, kinds)?,
            Some(_) if definition.setup.is_empty() => Vec::new(),
            Some(_) => return Err(Fault::at(&["start"], "give either `setup` or `start`, not both")),
        };
        let last = definition.files * definition.ranks - 1;
        let placed = |side, square: usize, kind| (Square(square as u16), Piece { side, kind });
        let whites = camp
            .iter()
            .rev()
            .map(|&(square, kind)| placed(Side::White, last - square, kind));
        let blacks = camp.iter().map(|&(square, kind)| placed(Side::Black, square, kind));
        Ok(Start {
            pieces: whites.chain(blacks).collect(),
            side: Side::Black,
            mark: None,
            ply: 1,
        })
    }

    /// Reads the text of `start`.
    pub(crate) fn parse(game: &Game, text: &str) -> Result<Start, Fault> {
        let fault = |cause: String| Fault::at(&["start"], format!("`start`: {cause}"));
        let position = Position::parse(game, text).map_err(|error| fault(error.to_string()))?;
        if let Some(side) = Side::BOTH
            .into_iter()
            .find(|side| position.seats[side.index()].tally.royals == 0)
        {
            return Err(fault(format!("{side} has no royal")));
        }
        if let Some(ending) = Episode::new(position.clone()).ending() {
            return Err(fault(format!("the game is over before it begins: {ending}")));
        }
        Ok(Start {
            pieces: position.pieces().collect(),
            side: position.side,
            mark: position.mark,
            ply: position.ply,
        })
    }
}

impl Game {
    /// The position in which a game starts.
    pub fn start(&self) -> Position {
        let start = &self.tables.start;
        let mut position = Position::empty(self);
        for &(square, piece) in &start.pieces {
            let cell = position.seat_square(piece.side, square);
            position.put(piece.side, cell, Cell::own(piece.kind));
        }
        position.side = start.side;
        position.mark = start.mark;
        position.ply = start.ply;
        position
    }
}

/// Each square that `setup` fills, with its kind.
fn black_camp(definition: &Definition, kinds: &[PieceKind]) -> Result<Vec<(usize, usize)>, Fault> {
    let Definition {
        files, ranks, setup, ..
    } = definition;
    let most_ranks = ranks / 2;
    if !(1..=most_ranks).contains(&setup.len()) {
        let cause = format!(
            "`setup` lists Black's camp alone: 1 to {most_ranks} ranks, not {}",
            setup.len()
        );
        return Err(Fault::at(&["setup"], cause));
    }

    let front_row = ranks - setup.len();
    let mut camp = Vec::new();
    for (index, rank) in setup.iter().enumerate() {
        let fault = |cause: String| Fault::at(&["setup", &index.to_string()], cause);
        let ids: Vec<&str> = rank.split_whitespace().collect();
        let length = ids.len();
        if length != *files {
            let cause = format!("this rank of the set-up has {length} squares, but the board has {files} files");
            return Err(fault(cause));
        }
        for (column, id) in ids.into_iter().enumerate() {
            if id != "." {
                let square = (front_row + index) * files + column;
                let kind = find_kind(id, definition, kinds).map_err(fault)?;
                camp.push((square, kind));
            }
        }
    }

    if !camp.iter().any(|&(_, kind)| kinds[kind].royal) {
        let cause = "the set-up has no royal; give a piece in it `royal = true`";
        return Err(Fault::at(&["setup"], cause));
    }
    Ok(camp)
}

fn find_kind(id: &str, definition: &Definition, kinds: &[PieceKind]) -> Result<usize, String> {
    match kinds.iter().position(|kind| kind.id == id) {
        Some(index) => Ok(index),
        None if definition.pieces.contains_key(id) => Err(format!(
            "piece `{id}` is `promoted_only`, so it cannot be in the set-up"
        )),
        None => Err(format!(
            "unknown piece `{}` in the set-up; add it to `[pieces]`",
            excerpt(id)
        )),
    }
}

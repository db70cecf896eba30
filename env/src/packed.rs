//! Positions in few bytes, for replay buffers.

use crate::error::{Error, Result};
use crate::geometry::bits;
use crate::position::Mark;
use crate::{Cell, Position, Side, Square, Timeline};
use serde::{Deserialize, Serialize};

/// A position in two bytes a piece and a bit a square. It does not say which game it is of, and
/// leaves out the ply number.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct PackedPosition {
    /// From the mover's seat: a bit for each occupied square, then the pieces in order.
    words: Box<[u16]>,
    side: Side,
    mark: Option<(u16, bool)>,
}

impl PackedPosition {
    /// The memory that it holds beyond its own size.
    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.words)
    }
}

impl Position {
    /// Packs the position; [`Timeline::unpack`] brings it back.
    pub fn pack(&self) -> PackedPosition {
        let cells = self.cells();
        let occupied = cells.chunks(16).map(|chunk| {
            chunk
                .iter()
                .rev()
                .fold(0, |word, cell| word << 1 | u16::from(!cell.is_empty()))
        });
        let pieces = cells
            .iter()
            .filter(|cell| !cell.is_empty())
            .map(|cell| cell.code() as u16);
        let mut words = Vec::with_capacity(cells.len().div_ceil(16) + pieces.clone().count());
        words.extend(occupied.chain(pieces));
        PackedPosition {
            words: words.into(),
            side: self.side,
            mark: self.mark.map(|mark| (mark.square.0, mark.by_lion)),
        }
    }
}

impl Timeline {
    /// Starts again, with no history, from a packed position of the same game.
    pub fn unpack(&mut self, packed: &PackedPosition) -> Result<()> {
        let position = &mut self.position;
        let (squares, kinds) = (position.game.squares(), position.game.kinds().len());
        let foreign = || Error::Position("it was packed for another game".into());
        let (occupied, pieces) = packed
            .words
            .split_at_checked(squares.div_ceil(16))
            .ok_or_else(foreign)?;
        let cells = || {
            occupied
                .iter()
                .enumerate()
                .flat_map(|(index, &word)| bits(word.into()).map(move |bit| 16 * index + bit))
        };
        let pieces: &[Cell] = bytemuck::cast_slice(pieces);
        let marked = packed.mark.map(|(square, _)| usize::from(square));
        if cells().chain(marked).any(|cell| cell >= squares) || pieces.iter().any(|piece| piece.kind() >= kinds) {
            return Err(foreign());
        }
        position.clear();
        position.side = packed.side;
        position.mark = packed.mark.map(|(square, by_lion)| Mark {
            square: Square(square),
            by_lion,
        });
        cells()
            .zip(pieces)
            .for_each(|(cell, &piece)| position.put(packed.side, cell, piece));
        self.forget_history();
        Ok(())
    }
}

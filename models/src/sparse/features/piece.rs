//! The features of a piece.

use super::threat::THREATS;
use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x16};
use funjin_env::{Cell, Position, Side};

/// The classes of [`nearness`].
pub(in crate::sparse) const NEARNESSES: usize = 7;
/// The classes of [`freedom`].
pub(in crate::sparse) const FREEDOMS: usize = 5;

// Where each field of `PieceFeatures` starts. The classes have four bits each.
const THREAT_SHIFT: u32 = 4;
const FREEDOM_SHIFT: u32 = 8;
const CODE_SHIFT: u32 = 12;
const CLASS_MASK: u32 = 15;
/// Set for White's pieces, from Black's seat.
pub(super) const OWNER_BIT: u32 = 1 << CODE_SHIFT;

/// A piece's rows, packed so that one comparison shows whether it has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(in crate::sparse) struct PieceFeatures(u32);

impl PieceFeatures {
    /// An empty square.
    pub const NONE: PieceFeatures = PieceFeatures(u32::MAX);

    /// With no class yet.
    #[inline(always)]
    pub(super) fn bare(cell: Cell) -> u32 {
        if cell.is_empty() {
            PieceFeatures::NONE.0
        } else {
            (cell.code() as u32) << CODE_SHIFT
        }
    }

    /// Gives [bare](PieceFeatures::bare) pieces their classes. An empty square stays as it is.
    #[inline(always)]
    pub(super) fn classed<S: Simd>(
        bare: u32x16<S>,
        threats: u32x16<S>,
        nearnesses: u32x16<S>,
        freedoms: u32x16<S>,
    ) -> [PieceFeatures; 16] {
        bytemuck::cast((bare | freedoms << FREEDOM_SHIFT | threats << THREAT_SHIFT | nearnesses).to_array())
    }

    /// Its kind and owner, as in [`Cell::code`](funjin_env::Cell::code).
    #[inline(always)]
    pub fn code(self) -> usize {
        (self.0 >> CODE_SHIFT) as usize
    }

    /// As the number of a [`Threat`](super::threat::Threat).
    #[inline(always)]
    pub fn threat(self) -> usize {
        (self.0 >> THREAT_SHIFT & CLASS_MASK) as usize
    }

    #[inline(always)]
    pub fn threat_row(self) -> usize {
        self.code() * THREATS + self.threat()
    }

    #[inline(always)]
    pub fn nearness_row(self) -> usize {
        self.code() * NEARNESSES + (self.0 & CLASS_MASK) as usize
    }

    #[inline(always)]
    pub fn freedom_row(self) -> usize {
        self.code() * FREEDOMS + (self.0 >> FREEDOM_SHIFT & CLASS_MASK) as usize
    }

    /// Each side has its own square vectors.
    #[inline(always)]
    pub fn square_row(self, cell: usize) -> usize {
        2 * cell + (self.code() & 1)
    }
}

/// Turns what is kept from Black's seat to the mover's.
#[derive(Clone, Copy, Default)]
pub(in crate::sparse) struct Seat {
    /// All ones for White.
    mask: usize,
    /// The number of squares for White.
    offset: usize,
}

impl Seat {
    #[inline(always)]
    pub(super) fn of_mover(position: &Position) -> Seat {
        match position.side_to_move() {
            Side::Black => Seat::default(),
            Side::White => Seat {
                mask: usize::MAX,
                offset: position.game().squares(),
            },
        }
    }

    /// A square's cell, or a cell's square.
    #[inline(always)]
    pub fn turn(self, index: usize) -> usize {
        (index ^ self.mask).wrapping_add(self.offset)
    }

    #[inline(always)]
    pub fn piece(self, piece: PieceFeatures) -> PieceFeatures {
        PieceFeatures(piece.0 ^ (self.mask as u32 & OWNER_BIT))
    }
}

/// Groups the king steps to the nearest royals: four distances from an enemy's, two from an own, and neither.
#[inline(always)]
pub(super) fn nearness<S: Simd>(to_own: u8x32<S>, to_enemy: u8x32<S>) -> u8x32<S> {
    const BY_ENEMY: [u8; 16] = [0, 0, 1, 2, 3, 3, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6];
    const BY_OWN: [u8; 16] = [6, 4, 5, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6];
    look_up(BY_ENEMY, to_enemy).min(look_up(BY_OWN, to_own))
}

/// The last entry stands for every greater index too.
#[inline(always)]
fn look_up<S: Simd>(table: [u8; 16], indices: u8x32<S>) -> u8x32<S> {
    u8x32::block_splat(table.simd_into(indices.token())).swizzle_dyn_within_blocks(indices.min(15))
}

/// Groups the number of squares that a piece can slide to.
#[inline(always)]
pub(super) fn freedom<S: Simd>(slides: u32x16<S>) -> u32x16<S> {
    let mut class = u32x16::splat(slides.token(), 0);
    for least in [2, 4, 8, 15] {
        class = slides.simd_ge(least).select(class + 1, class);
    }
    class
}

//! The features of a piece.

use super::threat::{THREATS, Threat};

/// The classes of [`nearness`].
pub(in crate::sparse) const NEARNESSES: usize = 7;
/// The classes of [`freedom`].
pub(in crate::sparse) const FREEDOMS: usize = 5;

// Where each field of `PieceFeatures` starts. The classes have four bits each.
const THREAT_SHIFT: u32 = 4;
const FREEDOM_SHIFT: u32 = 8;
const CODE_SHIFT: u32 = 12;
const CLASS_MASK: u32 = 15;

/// A piece's rows, packed so that one comparison shows whether it has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(in crate::sparse) struct PieceFeatures(u32);

impl PieceFeatures {
    /// An empty square.
    pub const NONE: PieceFeatures = PieceFeatures(u32::MAX);

    #[inline(always)]
    pub(super) fn new(code: usize, threat: Threat, nearness: usize, freedom: usize) -> PieceFeatures {
        let classes = freedom << FREEDOM_SHIFT | (threat as usize) << THREAT_SHIFT | nearness;
        PieceFeatures((code << CODE_SHIFT | classes) as u32)
    }

    /// Its kind and owner, as in [`Cell::code`](funjin_env::Cell::code).
    #[inline(always)]
    pub fn code(self) -> usize {
        (self.0 >> CODE_SHIFT) as usize
    }

    #[inline(always)]
    pub fn threat_row(self) -> usize {
        self.code() * THREATS + (self.0 >> THREAT_SHIFT & CLASS_MASK) as usize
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

/// Groups the king steps to the nearest royals: four distances from an enemy's, two from an own, and neither.
#[inline(always)]
pub(super) fn nearness(to_own: u8, to_enemy: u8) -> usize {
    const BY_ENEMY: [u8; 8] = [0, 0, 1, 2, 3, 3, 6, 6];
    const BY_OWN: [u8; 4] = [6, 4, 5, 6];
    let by_enemy = BY_ENEMY[usize::from(to_enemy.min(7))];
    let by_own = BY_OWN[usize::from(to_own.min(3))];
    by_enemy.min(by_own).into()
}

/// Groups the number of squares that a piece can slide to.
#[inline(always)]
pub(super) fn freedom(slides: u8) -> usize {
    const CLASSES: [u8; 16] = [0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 4];
    CLASSES[usize::from(slides.min(15))].into()
}

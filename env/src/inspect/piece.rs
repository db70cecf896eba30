//! What a piece is, in numbers.

use crate::PieceKind;

/// The traits of a kind of piece.
pub trait InspectKind {
    /// Whether it flies to any square, as an Emperor does.
    fn is_emperor(&self) -> bool;

    /// On how many of the farthest ranks it could never move again.
    fn dead_ranks(&self) -> usize;

    /// Its worth on a scale of 0 to 7, each about 1.7 times the one before. Royals are 7.
    fn tier(&self) -> u8;

    /// How far it slides in each direction, clockwise from forward; 1 is a step.
    fn ranges(&self) -> [u8; 8];

    /// Whether it leaps, captures in passing, hooks, jumps, has an area move, burns, and flies
    /// anywhere, in that order.
    fn powers(&self) -> [bool; 7];

    /// Whether a piece, perhaps of another game, has the same moves and powers however they are spelled, and is
    /// royal if this one is. What either promotes to does not count.
    fn moves_like(&self, other: &PieceKind) -> bool;
}

impl InspectKind for PieceKind {
    #[inline]
    fn is_emperor(&self) -> bool {
        self.movement.emperor
    }

    fn dead_ranks(&self) -> usize {
        self.dead_ranks.into()
    }

    #[inline]
    fn tier(&self) -> u8 {
        self.tier
    }

    #[inline]
    fn ranges(&self) -> [u8; 8] {
        self.movement.ranges
    }

    fn powers(&self) -> [bool; 7] {
        let m = &self.movement;
        let leaps = !m.leaps.is_empty() || m.ski != [0; 8];
        [
            leaps,
            !m.passing.is_empty(),
            m.hook != 0,
            m.jump != 0,
            m.area > 0,
            m.burns,
            m.emperor,
        ]
    }

    fn moves_like(&self, other: &PieceKind) -> bool {
        self.royal == other.royal && self.movement.is_like(&other.movement)
    }
}

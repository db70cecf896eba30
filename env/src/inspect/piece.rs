//! What a piece is, in numbers.

use crate::piece::{PieceKind, xboard_betza};

/// The traits of a kind of piece.
pub trait InspectKind {
    /// Whether it flies to any square, as an Emperor does.
    fn is_emperor(&self) -> bool;

    /// Whether it burns, or will on promoting.
    fn may_burn(&self) -> bool;

    /// Whether it removes the pieces that it passes.
    fn sweeps(&self) -> bool;

    /// On how many of the farthest ranks it could never move again.
    fn dead_ranks(&self) -> usize;

    /// Its worth on a scale of 0 to 7, each about 1.7 times the one before. Royals are 7.
    fn tier(&self) -> u8;

    /// How far it slides in each direction, clockwise from forward; 1 is a step.
    fn ranges(&self) -> [u8; 8];

    /// Whether it leaps, captures in passing, hooks, jumps (or vaults or sweeps), has an area move, burns, and flies
    /// anywhere, in that order.
    fn powers(&self) -> [bool; 7];

    /// Whether a piece, perhaps of another game, has the same moves and powers however they are spelled, and is
    /// royal if this one is. What either promotes to does not count.
    fn moves_like(&self, other: &PieceKind) -> bool;

    /// Its moves in the extended Betza of XBoard's `piece` command. `None` if XBoard has no words for one of its powers.
    fn xboard_betza(&self) -> Option<String>;
}

impl InspectKind for PieceKind {
    #[inline]
    fn is_emperor(&self) -> bool {
        self.movement.emperor
    }

    #[inline]
    fn may_burn(&self) -> bool {
        self.may_burn
    }

    #[inline]
    fn sweeps(&self) -> bool {
        self.movement.lines.sweep != 0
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
        let movement = &self.movement;
        [
            !movement.leaps.is_empty() || !movement.lines.skis.is_empty(),
            movement.patterns().next().is_some(),
            movement.hook != 0,
            movement.jump | movement.lines.vault | movement.lines.sweep != 0,
            movement.area > 0,
            movement.burns,
            movement.emperor,
        ]
    }

    fn moves_like(&self, other: &PieceKind) -> bool {
        self.moves_as(other)
    }

    fn xboard_betza(&self) -> Option<String> {
        xboard_betza(&self.movement)
    }
}

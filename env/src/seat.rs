//! The board from one player's seat.
//!
//! A position keeps two, so that no rule needs to know which side it is serving.

use crate::game::kind::PieceKind;
use crate::geometry::{Geometry, Spot, ascends, bits};
use bytemuck::{Pod, Zeroable};

/// What stands on a square, as one player sees it: nothing, its own piece or an enemy's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Cell(u16);

impl Cell {
    /// No piece.
    pub const EMPTY: Cell = Cell(u16::MAX);

    #[inline(always)]
    pub(crate) fn own(kind: usize) -> Cell {
        Cell((kind as u16) << 1)
    }

    /// The same piece from the other seat.
    #[inline(always)]
    pub(crate) fn turned(self) -> Cell {
        Cell(self.0 ^ 1)
    }

    /// Whether there is no piece.
    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Cell::EMPTY
    }

    /// Whether there is a piece of the viewer's.
    #[inline(always)]
    pub fn is_own(self) -> bool {
        self.0 & 1 == 0
    }

    /// Whether there is a piece of the other side's.
    #[inline(always)]
    pub fn is_enemy(self) -> bool {
        !self.is_own() & !self.is_empty()
    }

    /// The piece's index in [`Game::kinds`](crate::Game::kinds). Out of range if there is none.
    #[inline(always)]
    pub fn kind(self) -> usize {
        usize::from(self.0 >> 1)
    }

    /// Twice the kind, plus one for an enemy. Out of range if there is no piece.
    #[inline(always)]
    pub fn code(self) -> usize {
        self.0.into()
    }
}

/// The columns of one row that each side's pieces stand on.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Row {
    pub own: u64,
    pub enemy: u64,
}

/// The seat's own pieces among 64 squares.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Squad {
    pub all: u64,
    /// Those that threaten something that their slides and steps do not.
    pub special: u64,
    pub royal: u64,
    pub burner: u64,
}

/// Counts of the seat's own pieces.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    pub royals: u32,
    pub emperors: u32,
    /// Pieces that are not dead.
    pub live: u32,
    /// Live pieces that count against a bare king.
    pub army: u32,
    pub worth: u32,
    pub most_moves: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct Seat {
    pub cells: Box<[Cell]>,
    /// The pieces on each line, a bit each, with one more beyond either end. Then the own pieces of each row.
    pub lines: Box<[u64]>,
    pub squads: Box<[Squad]>,
    pub tally: Tally,
}

/// The number of clear bits next to `bit`, in one direction.
#[inline(always)]
pub(crate) fn gap(blockers: u64, bit: u32, direction: usize) -> u32 {
    if ascends(direction) {
        (blockers >> (bit + 1)).trailing_zeros()
    } else {
        (blockers << (64 - bit)).leading_zeros()
    }
}

impl Seat {
    pub fn empty(geometry: &Geometry) -> Seat {
        Seat {
            cells: vec![Cell::EMPTY; geometry.squares()].into(),
            lines: [&geometry.line_ends[..], &vec![0; geometry.ranks]].concat().into(),
            squads: vec![Squad::default(); geometry.squares().div_ceil(64)].into(),
            tally: Tally::default(),
        }
    }

    pub fn clear(&mut self, geometry: &Geometry) {
        self.cells.fill(Cell::EMPTY);
        self.lines.fill(0);
        self.lines[..geometry.line_ends.len()].copy_from_slice(&geometry.line_ends);
        self.squads.fill(Squad::default());
        self.tally = Tally::default();
    }

    /// Copies a seat of the same game without allocating.
    pub fn copy_from(&mut self, other: &Seat) {
        self.cells.copy_from_slice(&other.cells);
        self.lines.copy_from_slice(&other.lines);
        self.squads.copy_from_slice(&other.squads);
        self.tally = other.tally;
    }

    /// Adds or removes one of the seat's own pieces, in everything but `cells`.
    #[inline(always)]
    pub fn toggle_own<const ADD: bool>(&mut self, square: usize, spot: &Spot, kind: &PieceKind) {
        self.toggle_lines(spot);
        self.lines[self.lines.len() - 1 - usize::from(spot.row)] ^= 1 << spot.column;
        let squad = &mut self.squads[square / 64];
        squad.all ^= 1 << (square % 64);
        squad.special ^= u64::from(kind.movement.special | kind.may_burn) << (square % 64);
        squad.royal ^= u64::from(kind.royal) << (square % 64);
        squad.burner ^= u64::from(kind.movement.burns) << (square % 64);
        let change = |count: &mut u32, by: u32| *count = if ADD { *count + by } else { *count - by };
        let live = spot.row >= kind.dead_ranks;
        change(&mut self.tally.royals, kind.royal.into());
        change(&mut self.tally.emperors, kind.movement.emperor.into());
        change(&mut self.tally.live, live.into());
        change(&mut self.tally.army, (live & kind.in_army).into());
        change(&mut self.tally.worth, kind.worth);
        change(&mut self.tally.most_moves, kind.most_moves);
    }

    #[inline(always)]
    pub fn toggle_lines(&mut self, spot: &Spot) {
        for axis in 0..4 {
            self.lines[usize::from(spot.lines[axis])] ^= 1 << spot.bit(axis);
        }
    }

    /// One row of a [`SquareSet`](crate::geometry::SquareSet) for each side's pieces.
    #[inline(always)]
    pub fn row(&self, row: usize, geometry: &Geometry) -> Row {
        let own = self.lines[self.lines.len() - 1 - row];
        Row {
            own,
            enemy: self.lines[geometry.files + row] >> 1 & geometry.row_mask() & !own,
        }
    }

    /// The squares of the own pieces in one of a [`Squad`]'s sets.
    #[inline(always)]
    pub fn squares(&self, set: impl Fn(&Squad) -> u64) -> impl Iterator<Item = usize> {
        let words = self.squads.iter().enumerate();
        words.flat_map(move |(word, squad)| bits(set(squad)).map(move |bit| word * 64 + bit))
    }

    #[inline(always)]
    pub fn royals(&self) -> impl Iterator<Item = usize> {
        self.squares(|squad| squad.royal)
    }
}

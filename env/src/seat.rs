//! The board from one player's seat.
//!
//! A position keeps two, so that no rule needs to know which side it is serving.

use crate::geometry::{Geometry, Spot, ascends, bits};
use crate::piece::PieceKind;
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

impl Row {
    #[inline(always)]
    pub fn occupied(self) -> u64 {
        self.own | self.enemy
    }
}

/// The seat's own pieces among 64 squares.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PieceSets {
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
    /// A bound on the number of moves.
    pub most_moves: u32,
}

#[derive(Debug, Clone)]
pub(crate) struct Seat {
    pub cells: Box<[Cell]>,
    /// The pieces on each line, a bit each, with one more beyond either end. Then the own pieces of each row.
    pub lines: Box<[u64]>,
    /// One for each 64 squares.
    pub sets: Box<[PieceSets]>,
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

/// The squares that the bits of word number `word` of a set stand for.
#[inline(always)]
pub(crate) fn squares_in(word: usize, set: u64) -> impl Iterator<Item = usize> {
    bits(set).map(move |bit| word * 64 + bit)
}

impl Seat {
    pub fn empty(geometry: &Geometry) -> Seat {
        Seat {
            cells: vec![Cell::EMPTY; geometry.squares()].into(),
            lines: [&geometry.line_ends[..], &vec![0; geometry.ranks]].concat().into(),
            sets: vec![PieceSets::default(); geometry.squares().div_ceil(64)].into(),
            tally: Tally::default(),
        }
    }

    pub fn clear(&mut self, geometry: &Geometry) {
        self.cells.fill(Cell::EMPTY);
        self.lines.fill(0);
        self.lines[..geometry.line_ends.len()].copy_from_slice(&geometry.line_ends);
        self.sets.fill(PieceSets::default());
        self.tally = Tally::default();
    }

    /// Copies a seat of the same game without allocating.
    pub fn copy_from(&mut self, other: &Seat) {
        self.cells.copy_from_slice(&other.cells);
        self.lines.copy_from_slice(&other.lines);
        self.sets.copy_from_slice(&other.sets);
        self.tally = other.tally;
    }

    /// Adds or removes one of the seat's own pieces, in everything but `cells`.
    #[inline(always)]
    pub fn toggle_own<const ADD: bool>(&mut self, square: usize, spot: &Spot, kind: &PieceKind) {
        self.toggle_lines(spot);
        self.lines[self.lines.len() - 1 - usize::from(spot.row)] ^= 1 << spot.column;

        let sets = &mut self.sets[square / 64];
        let bit = square % 64;
        sets.all ^= 1 << bit;
        sets.special ^= u64::from(kind.movement.special | kind.may_burn) << bit;
        sets.royal ^= u64::from(kind.royal) << bit;
        sets.burner ^= u64::from(kind.movement.burns) << bit;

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
        let occupied = self.lines[geometry.files + row] >> 1 & geometry.row_mask();
        Row {
            own,
            enemy: occupied & !own,
        }
    }

    /// The squares of the own pieces in one of the [`PieceSets`].
    #[inline(always)]
    pub fn squares(&self, set: impl Fn(&PieceSets) -> u64) -> impl Iterator<Item = usize> {
        let words = self.sets.iter().enumerate();
        words.flat_map(move |(word, sets)| squares_in(word, set(sets)))
    }

    #[inline(always)]
    pub fn royals(&self) -> impl Iterator<Item = usize> {
        self.squares(|sets| sets.royal)
    }
}

//! Both sides' attack maps, kept from one position to the next.
//!
//! A search asks about positions that differ by a few moves. Comparing whole boards a vector at a time finds the few
//! pieces whose attacks have changed, whatever moves led there.

use super::attack_map::{attacking_tier, far_attacks, far_reach, for_each_exposed_royal};
use super::attackers::Attackers;
use crate::geometry::{Geometry, Offset, SquareSet, bits};
use crate::lanes::{ONES, for_each_difference};
use crate::links::{VIEWS_PER_VECTOR, reaches};
use crate::{Cell, Game, PieceKind, Position, Side};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u64x8};

/// Its arrays are padded to a multiple of this many squares.
pub const TRACKED_LANES: usize = 32;

/// A square that holds something else than it did, from Black's seat.
#[derive(Debug, Clone, Copy)]
pub struct Change {
    /// Its number.
    pub square: usize,
    /// What stood there.
    pub old: Cell,
    /// What stands there now.
    pub new: Cell,
}

/// A piece that burns, or that may reach one square in several ways. Its sets are from its own seat.
struct FarPiece {
    side: Side,
    from: usize,
    tier: u8,
    /// Unless one of these changes, or a royal moves, its attacks stay as they are.
    reach: SquareSet,
    attacks: SquareSet,
}

/// What an [`AttackMap`](super::attack_map::AttackMap) of every square holds, for both sides, with every square
/// numbered from Black's seat. What it has seen before never changes a result.
///
/// ```
/// use funjin_env::inspect::AttackTracker;
/// use funjin_env::{Game, Side};
///
/// let chu = Game::load("chu")?;
/// let mut tracker = AttackTracker::new(&chu);
/// tracker.update(&chu.start());
/// assert!(tracker.attackers(Side::Black)[chu.parse_square("7h").unwrap().index()].several());
/// # Ok::<(), funjin_env::Error>(())
/// ```
pub struct AttackTracker {
    cells: Vec<Cell>,
    changes: Vec<Change>,
    /// Each piece's, in Black's directions; 0 on an empty square.
    ranges: Vec<u64>,
    /// The [`reaches`] that the maps have counted.
    reaches: Vec<u64>,
    slide_counts: Vec<u8>,
    maps: [Map; 2],
    far: Vec<FarPiece>,
    /// The royals that each side's Emperors may take.
    exposed: Vec<(Side, usize)>,
}

#[derive(Clone)]
struct Map {
    attackers: Vec<Attackers>,
    /// How many pieces can capture on each square in passing.
    passing: Vec<u8>,
}

impl AttackTracker {
    /// For positions of one game. It starts with an empty board.
    pub fn new(game: &Game) -> AttackTracker {
        let padded = game.squares().next_multiple_of(TRACKED_LANES);
        let map = Map {
            attackers: vec![Attackers::default(); padded],
            passing: vec![0; padded],
        };
        AttackTracker {
            cells: vec![Cell::EMPTY; game.squares()],
            changes: Vec::new(),
            ranges: vec![0; padded],
            reaches: vec![0; padded],
            slide_counts: vec![0; padded],
            maps: [map.clone(), map],
            far: Vec::new(),
            exposed: Vec::new(),
        }
    }

    /// Goes back to an empty board, from which an unrelated position is reached sooner.
    pub fn clear(&mut self) {
        self.cells.fill(Cell::EMPTY);
        self.ranges.fill(0);
        self.reaches.fill(0);
        self.slide_counts.fill(0);
        for map in &mut self.maps {
            map.attackers.fill(Attackers::default());
            map.passing.fill(0);
        }
        self.far.clear();
        self.exposed.clear();
    }

    /// The attackers that a side has on each square.
    #[inline(always)]
    pub fn attackers(&self, side: Side) -> &[Attackers] {
        &self.maps[side.index()].attackers
    }

    /// The number of squares that the piece on each square can slide to.
    #[inline(always)]
    pub fn slide_counts(&self) -> &[u8] {
        &self.slide_counts
    }

    /// How the board of the last update differed from the one before.
    #[inline(always)]
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Brings the maps up to a position.
    pub fn update(&mut self, position: &Position) {
        self.update_on(Level::new(), position);
    }

    pub(super) fn update_on(&mut self, level: Level, position: &Position) {
        dispatch!(level, simd => {
            self.find_changes(simd, position);
            if !self.changes.is_empty() {
                self.replace_pieces(position);
                self.update_slides(simd, position);
                self.update_far_pieces(position);
            }
        });
    }

    #[inline(always)]
    fn find_changes<S: Simd>(&mut self, simd: S, position: &Position) {
        let cells = &position.seats[Side::Black.index()].cells;
        self.changes.clear();
        for_each_difference(
            simd,
            &self.cells,
            cells,
            #[inline(always)]
            |square| {
                self.changes.push(Change {
                    square,
                    old: self.cells[square],
                    new: cells[square],
                });
            },
        );
    }

    /// Takes off all the attacks of the pieces that have gone, and adds those of the new ones that need no view.
    #[inline(always)]
    fn replace_pieces(&mut self, position: &Position) {
        let geometry = &position.game.tables.geometry;
        for index in 0..self.changes.len() {
            let Change { square, old, new } = self.changes[index];
            if !old.is_empty() {
                let piece = Placed::new(position, square, old);
                self.set_reach(geometry, piece, 0);
                self.maps[piece.side.index()].add_leaps(geometry, piece, -1);
                if piece.is_far() {
                    self.remove_far_piece(geometry, piece);
                }
                self.ranges[square] = 0;
            }
            if !new.is_empty() {
                let piece = Placed::new(position, square, new);
                self.maps[piece.side.index()].add_leaps(geometry, piece, 1);
                if piece.is_far() {
                    self.far.push(FarPiece::new(geometry, piece));
                }
                self.ranges[square] = piece.turned(u64::from_le_bytes(piece.kind.movement.ranges));
            }
            self.cells[square] = new;
        }
    }

    #[inline(always)]
    fn update_slides<S: Simd>(&mut self, simd: S, position: &Position) {
        let geometry = &position.game.tables.geometry;
        let mut current = [0; 64];
        for (word, views) in position.views().chunks(64).enumerate() {
            let mut changed = 0;
            for (index, views) in views.as_chunks::<VIEWS_PER_VECTOR>().0.iter().enumerate() {
                let offset = index * VIEWS_PER_VECTOR;
                let first = 64 * word + offset;
                let ranges = u64x8::from_slice(simd, &self.ranges[first..][..VIEWS_PER_VECTOR]);
                let now: u64x8<S> = reaches(u8x64::from_slice(simd, views.as_flattened()), ranges.bitcast()).bitcast();
                let before = u64x8::from_slice(simd, &self.reaches[first..][..VIEWS_PER_VECTOR]);
                now.store_slice(&mut current[offset..][..VIEWS_PER_VECTOR]);
                changed |= now.simd_ne(before).to_bitmask() << offset;
            }
            for index in bits(changed) {
                let square = 64 * word + index;
                self.set_reach(
                    geometry,
                    Placed::new(position, square, self.cells[square]),
                    current[index],
                );
            }
        }
    }

    #[inline(always)]
    fn set_reach(&mut self, geometry: &Geometry, piece: Placed, reach: u64) {
        let halves = |bytes: u64| bytes >> 1 & (ONES * 0x7f);
        let before = std::mem::replace(&mut self.reaches[piece.square], reach);
        // The product gathers the sum of the bytes in the top one.
        self.slide_counts[piece.square] = (halves(reach).wrapping_mul(ONES) >> 56) as u8;
        if !piece.is_far() {
            self.maps[piece.side.index()].move_spans(geometry, piece, halves(before + ONES), halves(reach + ONES));
        }
    }

    fn remove_far_piece(&mut self, geometry: &Geometry, piece: Placed) {
        let from = in_seat(geometry, piece.side, piece.square);
        let index = self
            .far
            .iter()
            .position(|far| far.side == piece.side && far.from == from);
        let mut far = self.far.swap_remove(index.expect("it was added"));
        far.set_attacks(geometry, SquareSet::EMPTY, &mut self.maps[piece.side.index()]);
    }

    #[inline(always)]
    fn update_far_pieces(&mut self, position: &Position) {
        let geometry = &position.game.tables.geometry;
        for (side, royal) in self.exposed.drain(..) {
            self.maps[side.index()].attackers[royal].add(-1, 0);
        }
        if self.far.is_empty() {
            return;
        }

        // A royal stops a jump without being within its reach.
        let is_royal = |cell: Cell| !cell.is_empty() && position.kind_of(cell).royal;
        let has_royal_moved = self
            .changes
            .iter()
            .any(|change| is_royal(change.old) || is_royal(change.new));
        for far in &mut self.far {
            let side = far.side;
            let sight = position.sight(side);
            let map = &mut self.maps[side.index()];
            let is_within_reach = |change: &Change| {
                let spot = &geometry.spots[in_seat(geometry, side, change.square)];
                far.reach.contains(spot)
            };
            let may_see_royal = has_royal_moved && sight.kind_at(far.from).movement.jump != 0;
            if may_see_royal || self.changes.iter().any(is_within_reach) {
                far.reach = far_reach(sight, far.from);
                far.set_attacks(geometry, far_attacks(sight, far.from, &far.reach), map);
                sight.add_sweep_ends(far.from, &mut far.reach);
            }
            for_each_exposed_royal(position, side, far.from, |royal| {
                let royal = in_seat(geometry, side, royal);
                map.attackers[royal].add(1, 0);
                self.exposed.push((side, royal));
            });
        }
    }
}

/// Turns a square from Black's seat to a side's, or back.
#[inline(always)]
fn in_seat(geometry: &Geometry, side: Side, square: usize) -> usize {
    if side == Side::Black {
        square
    } else {
        geometry.turn(square)
    }
}

/// A piece on a square of Black's seat.
#[derive(Clone, Copy)]
struct Placed<'a> {
    square: usize,
    side: Side,
    kind: &'a PieceKind,
}

impl<'a> Placed<'a> {
    #[inline(always)]
    fn new(position: &'a Position, square: usize, cell: Cell) -> Placed<'a> {
        Placed {
            square,
            side: if cell.is_own() { Side::Black } else { Side::White },
            kind: position.kind_of(cell),
        }
    }

    #[inline(always)]
    fn is_far(self) -> bool {
        self.kind.movement.far | self.kind.movement.burns
    }

    /// Turns a byte for each direction from the piece's seat to Black's, or back.
    #[inline(always)]
    fn turned(self, bytes: u64) -> u64 {
        bytes.rotate_left(32 * self.side.index() as u32)
    }

    /// Turns an offset from the piece's seat to Black's.
    #[inline(always)]
    fn offset(self, (rows, columns): Offset) -> Offset {
        let sign = if self.side == Side::Black { 1 } else { -1 };
        (sign * rows, sign * columns)
    }
}

impl Map {
    /// Adds or takes off a piece's captures in passing, and its leaps as if it had no slide.
    #[inline(always)]
    fn add_leaps(&mut self, geometry: &Geometry, piece: Placed, count: i8) {
        let movement = &piece.kind.movement;
        if !movement.special || movement.burns {
            return;
        }
        for group in &movement.passing {
            if let Some(victim) = geometry.shift(piece.square, piece.offset(group.first)) {
                self.passing[victim] = self.passing[victim].wrapping_add_signed(count);
                self.attackers[victim].set_in_passing(self.passing[victim] > 0);
            }
        }
        if !movement.far {
            for leap in &movement.leaps {
                let to = geometry.shift_or_stay(piece.square, piece.offset(leap.offset));
                self.attackers[to].add(i32::from(count) * i32::from(to != piece.square), piece.kind.tier);
            }
        }
    }

    /// Lengthens or shortens a piece's slides.
    #[inline(always)]
    fn move_spans(&mut self, geometry: &Geometry, piece: Placed, before: u64, after: u64) {
        let tier = piece.kind.tier;
        let changed = ((before ^ after) + ONES * 0x7f) & ONES << 7;
        for direction in bits(changed).map(|bit| bit / 8) {
            let old = usize::from((before >> (8 * direction)) as u8);
            let new = usize::from((after >> (8 * direction)) as u8);
            let count = if new > old { 1 } else { -1 };
            let mut square = geometry.walk(piece.square, direction, old.min(new));
            for _ in 0..old.abs_diff(new) {
                square = geometry.walk(square, direction, 1);
                self.attackers[square].add(count, tier);
            }
        }

        // A square that a slide reaches does not count again for a leap.
        if piece.kind.movement.leaps_along_slides {
            let [before, after] = [before, after].map(|spans| piece.turned(spans).to_le_bytes());
            for leap in &piece.kind.movement.leaps {
                if let Some(to) = geometry.shift(piece.square, piece.offset(leap.offset)) {
                    let count = i32::from(leap.is_within(before)) - i32::from(leap.is_within(after));
                    self.attackers[to].add(count, tier);
                }
            }
        }
    }
}

impl FarPiece {
    /// It attacks nothing yet. Its reach is its own square, which has just changed.
    fn new(geometry: &Geometry, piece: Placed) -> FarPiece {
        let from = in_seat(geometry, piece.side, piece.square);
        let mut reach = SquareSet::EMPTY;
        reach.insert(&geometry.spots[from]);
        FarPiece {
            side: piece.side,
            from,
            tier: attacking_tier(piece.kind),
            reach,
            attacks: SquareSet::EMPTY,
        }
    }

    #[inline(always)]
    fn set_attacks(&mut self, geometry: &Geometry, attacks: SquareSet, map: &mut Map) {
        let mut changed = attacks.clone();
        for (row, before) in changed.rows.iter_mut().zip(self.attacks.rows) {
            *row ^= before;
        }
        changed.for_each(geometry, |to| {
            let count = if attacks.contains(&geometry.spots[to]) { 1 } else { -1 };
            map.attackers[in_seat(geometry, self.side, to)].add(count, self.tier);
        });
        self.attacks = attacks;
    }
}

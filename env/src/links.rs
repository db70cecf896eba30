//! What each piece sees in the eight directions, kept up to date move by move.
//!
//! A move changes the view of a few neighbours only, so this is far cheaper than scanning eight
//! lines for every piece of every position.

use crate::geometry::Geometry;
use crate::lanes::ONES;
use crate::seat::{Cell, Seat, gap};

/// In each direction's byte: the length of an unlimited slide, a capture included.
const SLIDE: u8 = 0x3f;
/// What stops it; neither bit for the edge.
const ENEMY: u8 = 0x40;
const FRIEND: u8 = 0x80;

const TOPS: u64 = ONES << 7;

/// One piece's view, a byte a direction, to be worked on all at once.
#[derive(Debug, Clone, Copy)]
pub(crate) struct View(u64);

/// The top bit of each byte in which `a` is at least `b`. Bytes are below 128.
#[inline(always)]
fn at_least(a: u64, b: u64) -> u64 {
    ((a | TOPS) - b) & TOPS
}

#[inline(always)]
fn least(a: u64, b: u64) -> u64 {
    let takes_b = (at_least(a, b) >> 7) * 0xff;
    b & takes_b | a & !takes_b
}

impl View {
    /// How many squares a piece with these ranges can slide to in each direction.
    #[inline(always)]
    pub fn slides(self, ranges: [u8; 8]) -> [u8; 8] {
        least(self.0 & (ONES * u64::from(SLIDE)), u64::from_le_bytes(ranges)).to_le_bytes()
    }

    /// The distance to the nearest piece of either side, or to the last square before the edge.
    #[inline(always)]
    fn distances(self) -> u64 {
        (self.0 & (ONES * u64::from(SLIDE))) + (self.0 >> 7 & ONES)
    }

    /// As [`slides`](View::slides), but a friend that it defends counts too.
    #[inline(always)]
    pub fn spans(self, ranges: [u8; 8]) -> [u8; 8] {
        least(self.distances(), u64::from_le_bytes(ranges)).to_le_bytes()
    }

    /// The directions in which its span is not empty.
    #[inline(always)]
    pub fn spanned(self, ranges: [u8; 8]) -> impl Iterator<Item = usize> {
        tops(at_least(u64::from_le_bytes(self.spans(ranges)), ONES))
    }

    /// The distance to the nearest piece in one direction, if there is one.
    #[inline(always)]
    pub fn nearest(self, direction: usize) -> Option<usize> {
        let byte = (self.0 >> (8 * direction)) as u8;
        (byte > SLIDE).then(|| usize::from((byte & SLIDE) + (byte >> 7)))
    }

    /// The directions in which it reaches a piece of either side.
    #[inline(always)]
    pub fn contacts(self, ranges: [u8; 8]) -> impl Iterator<Item = usize> {
        tops(at_least(u64::from_le_bytes(ranges), self.distances()) & (self.0 | self.0 << 1))
    }

    /// The directions in which a friend stands on the very next square.
    #[inline(always)]
    pub fn adjacent_friends(self) -> impl Iterator<Item = usize> {
        tops(!at_least(self.0 & (ONES * u64::from(SLIDE)), ONES) & self.0)
    }

    /// The directions in which an enemy does.
    #[inline(always)]
    pub fn adjacent_enemies(self) -> impl Iterator<Item = usize> {
        tops(at_least(ONES, self.0 & (ONES * u64::from(SLIDE))) & self.0 << 1)
    }

    /// The directions in which the nearest piece is an enemy, each with its distance.
    #[inline(always)]
    pub fn enemies(self) -> impl Iterator<Item = (usize, u8)> {
        tops(self.0 << 1).map(move |direction| (direction, (self.0 >> (8 * direction)) as u8 & SLIDE))
    }
}

#[inline(always)]
fn tops(bytes: u64) -> impl Iterator<Item = usize> {
    crate::geometry::bits(bytes & TOPS).map(|bit| bit / 8)
}

/// The byte for a piece beyond `clear` empty squares. Both ends of the gap get the same one.
#[inline(always)]
fn link(clear: u8, is_enemy: bool) -> u8 {
    clear + if is_enemy { ENEMY + 1 } else { FRIEND }
}

/// Every piece's view, from Black's seat. Those of empty squares mean nothing.
#[derive(Debug, Clone)]
pub(crate) struct Links(pub Box<[[u8; 8]]>);

impl Links {
    pub fn new(geometry: &Geometry) -> Links {
        Links(vec![[0; 8]; geometry.squares()].into())
    }

    /// The view of the piece on a square of Black's seat or, if `turned`, of White's.
    #[inline(always)]
    pub fn view(&self, square: usize, turned: bool) -> View {
        let square = if turned { self.0.len() - 1 - square } else { square };
        View(u64::from_le_bytes(self.0[square]).rotate_left(32 * u32::from(turned)))
    }

    /// Links in a piece that has just been put on `square`.
    #[inline(always)]
    pub fn insert(&mut self, geometry: &Geometry, black: &Seat, square: usize, cell: Cell) {
        let (spot, links, cells) = (geometry.spots[square], &mut *self.0, &*black.cells);
        let mut own = [0; 8];
        for axis in 0..4 {
            let line = black.lines[usize::from(spot.lines[axis])];
            for direction in [axis, axis + 4] {
                let clear = gap(line, spot.bit(axis), direction) as u8;
                let blocked = clear < spot.room[direction];
                // With no piece that way, the write lands on `square` itself and is overwritten.
                let other = geometry.walk(square, direction, usize::from(blocked) * usize::from(clear + 1));
                let byte = link(clear, cells[other].is_own() != cell.is_own());
                links[other][direction ^ 4] = byte;
                own[direction] = std::hint::select_unpredictable(blocked, byte, clear);
            }
        }
        links[square] = own;
    }

    /// Joins the neighbours of a piece that is leaving `square`.
    #[inline(always)]
    pub fn remove(&mut self, geometry: &Geometry, square: usize) {
        let links = &mut *self.0;
        let word = u64::from_le_bytes(links[square]);
        let (enemy, piece) = (word >> 6 & ONES, (word >> 6 | word >> 7) & ONES);
        let clear = (word & (ONES * u64::from(SLIDE))) - enemy;
        // Turned half a circle, each byte meets that of the opposite direction.
        let opposite = |bytes: u64| bytes.rotate_left(32);
        let (differ, beyond) = ((enemy ^ opposite(enemy)) & opposite(piece), opposite(piece));
        let joined =
            clear + opposite(clear) + ONES + differ * u64::from(ENEMY + 1) + (beyond ^ differ) * u64::from(FRIEND);
        let (joined, distances) = (joined.to_le_bytes(), ((clear + ONES) & (piece * 0xff)).to_le_bytes());
        for direction in 0..8 {
            links[geometry.walk(square, direction, distances[direction].into())][direction ^ 4] = joined[direction];
        }
    }
}

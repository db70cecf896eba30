//! What each piece sees in the eight directions, kept up to date move by move.
//!
//! A move changes the view of a few neighbours only, so this is far cheaper than scanning eight
//! lines for every piece of every position.

use crate::geometry::{Geometry, bits};
use crate::lanes::ONES;
use crate::seat::{Cell, Seat, gap};
use crate::side::Side;
use fearless_simd::prelude::*;
use fearless_simd::u8x64;

/// In each direction's byte: the length of an unlimited slide, a capture included.
const SLIDE: u8 = 0x3f;
/// What stops it; neither bit for the edge.
const ENEMY: u8 = 0x40;
const FRIEND: u8 = 0x80;

const TOPS: u64 = ONES << 7;
const SLIDES: u64 = ONES * SLIDE as u64;

pub(crate) const VIEWS_PER_VECTOR: usize = 8;

/// For some views and their pieces' ranges, the sum of the [slide](View::slides) and the [span](View::spans) in each
/// direction. They differ by one at the most, so it tells both.
#[inline(always)]
pub(crate) fn reaches<S: Simd>(views: u8x64<S>, ranges: u8x64<S>) -> u8x64<S> {
    let slides = views & SLIDE;
    let distances = slides + (views >> 7);
    slides.min(ranges) + distances.min(ranges)
}

/// One piece's view, a byte a direction, to be worked on all at once.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct View(u64);

/// The top bit of each byte in which `a` is at least `b`. Bytes are below 128.
#[inline(always)]
fn at_least(a: u64, b: u64) -> u64 {
    ((a | TOPS) - b) & TOPS
}

/// The lesser of each pair of bytes.
#[inline(always)]
fn least(a: u64, b: u64) -> u64 {
    let takes_b = (at_least(a, b) >> 7) * 0xff;
    b & takes_b | a & !takes_b
}

impl View {
    /// How many squares a piece with these ranges can slide to in each direction.
    #[inline(always)]
    pub fn slides(self, ranges: [u8; 8]) -> [u8; 8] {
        least(self.0 & SLIDES, u64::from_le_bytes(ranges)).to_le_bytes()
    }

    /// The distance to the nearest piece of either side, or to the last square before the edge.
    #[inline(always)]
    fn distances(self) -> u64 {
        (self.0 & SLIDES) + (self.0 >> 7 & ONES)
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
        if byte & (ENEMY | FRIEND) == 0 {
            return None;
        }
        // A slide stops one short of a friend.
        Some(usize::from((byte & SLIDE) + (byte >> 7)))
    }

    /// The directions in which it reaches a piece of either side.
    #[inline(always)]
    pub fn contacts(self, ranges: [u8; 8]) -> impl Iterator<Item = usize> {
        let in_range = at_least(u64::from_le_bytes(ranges), self.distances());
        let meets_piece = self.0 | self.0 << 1;
        tops(in_range & meets_piece)
    }

    /// The directions in which a friend stands on the very next square.
    #[inline(always)]
    pub fn adjacent_friends(self) -> impl Iterator<Item = usize> {
        tops(!at_least(self.0 & SLIDES, ONES) & self.0)
    }

    /// The directions in which an enemy does.
    #[inline(always)]
    pub fn adjacent_enemies(self) -> impl Iterator<Item = usize> {
        tops(at_least(ONES, self.0 & SLIDES) & self.0 << 1)
    }

    /// The directions in which the nearest piece is an enemy, each with its distance.
    #[inline(always)]
    pub fn enemies(self) -> impl Iterator<Item = (usize, u8)> {
        tops(self.0 << 1).map(move |direction| (direction, (self.0 >> (8 * direction)) as u8 & SLIDE))
    }
}

/// The indices of the bytes whose top bit is set.
#[inline(always)]
fn tops(bytes: u64) -> impl Iterator<Item = usize> {
    bits(bytes & TOPS).map(|bit| bit / 8)
}

/// The byte for a piece beyond `clear` empty squares. Both ends of the gap get the same one.
#[inline(always)]
fn link(clear: u8, is_enemy: bool) -> u8 {
    // Arithmetic, since a branch would be mispredicted.
    clear + (FRIEND - u8::from(is_enemy) * (FRIEND - ENEMY - 1))
}

/// A piece that [`Links::build`] has passed on a line. Its bit there is 0 if there is none.
#[derive(Clone, Copy, Default)]
struct Passed {
    square: u16,
    bit: u8,
    is_own: bool,
}

/// Every piece's view, from Black's seat. Those of empty squares mean nothing.
#[derive(Debug, Clone)]
pub(crate) struct Links {
    /// Padded to a multiple of [`VIEWS_PER_VECTOR`].
    pub views: Box<[[u8; 8]]>,
    last_square: usize,
}

impl Links {
    pub fn new(geometry: &Geometry) -> Links {
        Links {
            views: vec![[0; 8]; geometry.squares().next_multiple_of(VIEWS_PER_VECTOR)].into(),
            last_square: geometry.squares() - 1,
        }
    }

    /// The view of the piece on a square of a side's seat, in that seat's directions.
    #[inline(always)]
    pub fn view(&self, side: Side, square: usize) -> View {
        let is_turned = side == Side::White;
        let square = if is_turned { self.last_square - square } else { square };
        View(u64::from_le_bytes(self.views[square]).rotate_left(32 * u32::from(is_turned)))
    }

    /// Links in a piece that has just been put on `square`.
    #[inline(always)]
    pub fn insert(&mut self, geometry: &Geometry, black: &Seat, square: usize) {
        let links = &mut *self.views;
        let cells = &black.cells[..];
        let cell = cells[square];
        let spot = geometry.spots[square];
        let mut own = 0;
        for axis in 0..4 {
            let line = black.lines[usize::from(spot.lines[axis])];
            for direction in [axis, axis + 4] {
                let clear = gap(line, spot.bit(axis), direction) as u8;
                let blocked = clear < spot.room[direction];
                // With no piece that way, the write lands on `square` itself and is overwritten.
                let other = geometry.walk(square, direction, usize::from(blocked) * usize::from(clear + 1));
                let byte = link(clear, cells[other].is_own() != cell.is_own());
                links[other][direction ^ 4] = byte;
                own |= u64::from(std::hint::select_unpredictable(blocked, byte, clear)) << (8 * direction);
            }
        }
        links[square] = own.to_le_bytes();
    }

    /// Links in a piece whose view is known, as when a move is taken back.
    #[inline(always)]
    pub fn restore(&mut self, geometry: &Geometry, square: usize, view: View) {
        let is_piece = (view.0 >> 6 | view.0 >> 7) & ONES;
        // With no piece that way, the write lands on `square` itself and is overwritten.
        let distances = (view.distances() & (is_piece * 0xff)).to_le_bytes();
        let bytes = view.0.to_le_bytes();
        for direction in 0..8 {
            let neighbour = geometry.walk(square, direction, distances[direction].into());
            self.views[neighbour][direction ^ 4] = bytes[direction];
        }
        self.views[square] = bytes;
    }

    /// Links all the pieces of a board, given in the order of their squares from Black's seat.
    #[inline(always)]
    pub fn build(&mut self, geometry: &Geometry, pieces: impl Iterator<Item = (usize, Cell)>) {
        /// On each axis, the direction that leads to earlier squares.
        const BACKWARD: [usize; 4] = [0, 1, 6, 7];
        let mut last_on_line = [Passed::default(); 256];
        for (square, cell) in pieces {
            let spot = &geometry.spots[square];
            let mut own = u64::from_le_bytes(spot.room);
            for (axis, direction) in BACKWARD.into_iter().enumerate() {
                let passed = Passed {
                    square: square as u16,
                    bit: spot.bit(axis) as u8,
                    is_own: cell.is_own(),
                };
                let last = std::mem::replace(&mut last_on_line[usize::from(spot.lines[axis])], passed);
                let is_first = last.bit == 0;
                let byte = link(passed.bit - last.bit - 1, last.is_own != passed.is_own);
                // With no piece that way, the write lands on `square` itself and is overwritten.
                let other = std::hint::select_unpredictable(is_first, square, last.square.into());
                self.views[other][direction ^ 4] = byte;
                let change = std::hint::select_unpredictable(is_first, 0, byte ^ spot.room[direction]);
                own ^= u64::from(change) << (8 * direction);
            }
            self.views[square] = own.to_le_bytes();
        }
    }

    /// Joins the neighbours of a piece that is leaving `square`.
    #[inline(always)]
    pub fn remove(&mut self, geometry: &Geometry, square: usize) {
        let links = &mut *self.views;
        let word = u64::from_le_bytes(links[square]);
        let is_enemy = word >> 6 & ONES;
        let is_piece = (word >> 6 | word >> 7) & ONES;
        let clear = (word & SLIDES) - is_enemy;

        // Turned half a circle, each byte meets that of the opposite direction.
        let opposite = |bytes: u64| bytes.rotate_left(32);
        let will_see_piece = opposite(is_piece);
        let will_see_enemy = (is_enemy ^ opposite(is_enemy)) & will_see_piece;
        let will_see_friend = will_see_piece ^ will_see_enemy;
        let joined_gap = clear + opposite(clear) + ONES;
        let joined = joined_gap + will_see_enemy * u64::from(ENEMY + 1) + will_see_friend * u64::from(FRIEND);

        // With no piece that way, the write lands on `square` itself.
        let distances = ((clear + ONES) & (is_piece * 0xff)).to_le_bytes();
        let joined = joined.to_le_bytes();
        for direction in 0..8 {
            let neighbour = geometry.walk(square, direction, distances[direction].into());
            links[neighbour][direction ^ 4] = joined[direction];
        }
    }
}

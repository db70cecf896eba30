//! What the pieces of one seat can reach, perhaps with some pieces lifted off the board.

use crate::game::kind::PieceKind;
use crate::game::movement::Movement;
use crate::geometry::{DIRECTIONS, Geometry, SquareSet, along_line, directions, king_steps};
use crate::seat::{Cell, Seat, gap};

#[derive(Clone, Copy)]
pub(crate) struct Sight<'a> {
    pub geometry: &'a Geometry,
    pub kinds: &'a [PieceKind],
    pub seat: &'a Seat,
    /// Squares treated as empty.
    pub lifted: &'a [usize],
}

impl<'a> Sight<'a> {
    #[inline(always)]
    pub fn new(geometry: &'a Geometry, kinds: &'a [PieceKind], seat: &'a Seat) -> Sight<'a> {
        Sight {
            geometry,
            kinds,
            seat,
            lifted: &[],
        }
    }

    #[inline(always)]
    pub fn cell(&self, square: usize) -> Cell {
        if self.lifted.contains(&square) {
            Cell::EMPTY
        } else {
            self.seat.cells[square]
        }
    }

    /// The kind of the piece on an occupied square.
    #[inline(always)]
    pub fn kind_at(&self, square: usize) -> &'a PieceKind {
        &self.kinds[self.seat.cells[square].kind()]
    }

    /// The number of empty squares next to `square` in one direction.
    #[inline(always)]
    pub fn clear(&self, square: usize, direction: usize) -> usize {
        let (spot, axis) = (&self.geometry.spots[square], direction & 3);
        let mut blockers = self.seat.lines[usize::from(spot.lines[axis])];
        for other in self.lifted.iter().map(|&other| &self.geometry.spots[other]) {
            blockers &= !(u64::from(other.lines[axis] == spot.lines[axis]) << other.bit(axis));
        }
        gap(blockers, spot.bit(axis), direction) as usize
    }

    /// The length of a slide up to and including the first piece of either side.
    #[inline(always)]
    pub fn span(&self, square: usize, direction: usize) -> usize {
        (self.clear(square, direction) + 1).min(self.geometry.spots[square].room[direction].into())
    }

    /// Whether some own piece could capture an enemy that stood on `target`. Limits on Lions and
    /// Emperors are ignored, as are burns.
    #[inline(always)]
    pub fn attacks(&self, target: usize, royal: bool) -> bool {
        let room = self.geometry.spots[target].room;
        for direction in 0..8 {
            let distance = self.clear(target, direction) + 1;
            if distance <= room[direction].into() {
                let cell = self.seat.cells[self.geometry.walk(target, direction, distance)];
                if cell.is_own() && usize::from(self.kinds[cell.kind()].movement.ranges[direction ^ 4]) >= distance {
                    return true;
                }
            }
        }
        self.seat
            .squares(|squad| squad.special)
            .any(|from| from != target && !self.lifted.contains(&from) && self.reaches_by_power(from, target, royal))
    }

    /// Whether the own piece on `from` could capture an enemy that stood on `target`.
    pub fn reaches(&self, from: usize, target: usize, royal: bool) -> bool {
        let ranges = self.kind_at(from).movement.ranges;
        let slides = |(direction, distance): (usize, u8)| {
            distance <= ranges[direction] && usize::from(distance) <= self.clear(from, direction) + 1
        };
        along_line(self.geometry.offset(from, target)).is_some_and(slides) || self.reaches_by_power(from, target, royal)
    }

    #[inline(always)]
    pub fn reaches_by_power(&self, from: usize, target: usize, royal: bool) -> bool {
        let movement = &self.kind_at(from).movement;
        movement.strikes(self.geometry.offset(from, target))
            || movement.far && self.reaches_far(from, movement, target, royal)
    }

    fn reaches_far(&self, from: usize, movement: &Movement, target: usize, royal: bool) -> bool {
        if movement.emperor || directions(movement.hook).any(|first| self.hooks_to(from, first, target)) {
            return true;
        }
        let offset = self.geometry.offset(from, target);
        let on_lines = movement.ski != [0; 8] || movement.jump != 0 && !royal;
        if !on_lines && king_steps(offset) > movement.area {
            return false;
        }
        let mut targets = SquareSet::EMPTY;
        if let Some((direction, _)) = along_line(offset) {
            self.add_ski(from, direction, movement, &mut targets);
            if movement.jump >> direction & 1 == 1 && !royal {
                let span = self.jump_span(from, direction, movement.rank);
                targets.insert_run(&self.geometry.spots[from], direction, 1, span);
            }
        }
        if king_steps(offset) <= movement.area {
            self.add_area(from, movement.area, &mut targets);
        }
        targets.contains(&self.geometry.spots[target])
    }

    /// Whether a slide in direction `first`, a right angle and a second slide lead to `target`.
    fn hooks_to(&self, from: usize, first: usize, target: usize) -> bool {
        let (rows, columns) = self.geometry.offset(from, target);
        let project = |direction: usize| {
            let (r, c) = DIRECTIONS[direction];
            let (dot, norm) = (rows * r + columns * c, r * r + c * c);
            (dot > 0 && dot % norm == 0).then(|| (dot / norm) as usize)
        };
        let Some(leg) = project(first).filter(|&leg| leg <= self.clear(from, first)) else {
            return false;
        };
        let corner = self.geometry.walk(from, first, leg);
        [(first + 2) % 8, (first + 6) % 8]
            .into_iter()
            .any(|second| project(second).is_some_and(|leg| leg <= self.clear(corner, second) + 1))
    }

    /// How far a general sees over pieces of lower rank, up to and including the one that stops it.
    fn jump_span(&self, from: usize, direction: usize, rank: u8) -> usize {
        let room = usize::from(self.geometry.spots[from].room[direction]);
        let stops = |distance: &usize| {
            let cell = self.cell(self.geometry.walk(from, direction, *distance));
            self.kinds.get(cell.kind()).is_some_and(|kind| kind.stops_jump(rank))
        };
        (1..room).find(stops).unwrap_or(room)
    }

    fn add_ski(&self, from: usize, direction: usize, movement: &Movement, targets: &mut SquareSet) {
        let spot = &self.geometry.spots[from];
        if movement.ski[direction] >= 2 && spot.room[direction] >= 2 {
            let span = 1 + self.span(self.geometry.walk(from, direction, 1), direction);
            targets.insert_run(spot, direction, 2, span.min(movement.ski[direction].into()));
        }
    }

    #[inline(always)]
    fn add_area(&self, from: usize, steps: u8, targets: &mut SquareSet) {
        let (geometry, spot) = (self.geometry, &self.geometry.spots[from]);
        let row = usize::from(spot.row);
        let rows = row.saturating_sub(steps.into())..(row + usize::from(steps) + 1).min(geometry.ranks);
        let mut open = SquareSet::EMPTY;
        for row in rows.clone() {
            let pieces = self.seat.row(row, geometry);
            open.rows[row] = !(pieces.own | pieces.enemy);
        }
        self.lifted
            .iter()
            .for_each(|&square| open.insert(&geometry.spots[square]));
        open.insert(spot);
        let mut reached = SquareSet::EMPTY;
        reached.insert(spot);
        for _ in 0..steps {
            let mut above = 0;
            for row in rows.clone() {
                let here = reached.rows[row] & open.rows[row];
                let below = if row + 1 < rows.end {
                    reached.rows[row + 1] & open.rows[row + 1]
                } else {
                    0
                };
                let band = above | here | below;
                reached.rows[row] = (band | band << 1 | band >> 1) & geometry.row_mask();
                above = here;
            }
        }
        rows.for_each(|row| targets.rows[row] |= reached.rows[row]);
    }

    /// Adds every square on which the piece could end, or would defend a friend, but for an
    /// Emperor's flights. `from` itself may be among them.
    ///
    /// With `COVER`, the empty squares on which a general could capture by jumping count too.
    #[inline(always)]
    pub fn add_targets<const COVER: bool>(&self, from: usize, movement: &Movement, targets: &mut SquareSet) {
        let (geometry, spot) = (self.geometry, &self.geometry.spots[from]);
        for direction in (0..8).filter(|&d| movement.ranges[d] > 0) {
            let span = self.span(from, direction).min(movement.ranges[direction].into());
            targets.insert_run(spot, direction, 1, span);
        }
        for to in movement
            .leaps
            .iter()
            .filter_map(|leap| geometry.shift(from, leap.offset))
        {
            targets.insert(&geometry.spots[to]);
        }
        for first in directions(movement.hook) {
            for corner in (1..self.clear(from, first) + 1).map(|leg| geometry.walk(from, first, leg)) {
                for second in [(first + 2) % 8, (first + 6) % 8] {
                    targets.insert_run(&geometry.spots[corner], second, 1, self.span(corner, second));
                }
            }
        }
        for direction in directions(movement.jump) {
            for distance in 1..self.jump_span(from, direction, movement.rank) + 1 {
                let to = geometry.walk(from, direction, distance);
                if self
                    .kinds
                    .get(self.cell(to).kind())
                    .map_or(COVER, |victim| !victim.royal)
                {
                    targets.insert(&geometry.spots[to]);
                }
            }
        }
        if movement.ski != [0; 8] {
            (0..8).for_each(|direction| self.add_ski(from, direction, movement, targets));
        }
        if movement.area > 0 {
            self.add_area(from, movement.area, targets);
        }
    }

    /// As [`Sight::add_targets`], with an Emperor reaching everything.
    pub fn add_all_targets(&self, from: usize, movement: &Movement, targets: &mut SquareSet) {
        if movement.emperor {
            targets.rows[..self.geometry.ranks].fill(self.geometry.row_mask());
        } else {
            self.add_targets::<true>(from, movement, targets);
        }
    }

    /// Whether the piece on `from` can pass.
    #[inline(always)]
    pub fn can_pass(&self, from: usize) -> bool {
        directions(self.kind_at(from).movement.pass).any(|direction| self.clear(from, direction) > 0)
    }
}

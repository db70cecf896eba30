//! What the pieces of one seat can reach, perhaps with some pieces lifted off the board.

use crate::geometry::{Geometry, SquareSet, along_line, directions, king_steps, right_angles, steps_towards};
use crate::piece::Movement;
use crate::piece::PieceKind;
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
        let spot = &self.geometry.spots[square];
        let axis = direction & 3;
        let mut blockers = self.seat.lines[usize::from(spot.lines[axis])];
        for &lifted in self.lifted {
            let lifted = &self.geometry.spots[lifted];
            let is_on_line = lifted.lines[axis] == spot.lines[axis];
            blockers &= !(u64::from(is_on_line) << lifted.bit(axis));
        }
        gap(blockers, spot.bit(axis), direction) as usize
    }

    /// The length of a slide up to and including the first piece of either side.
    #[inline(always)]
    pub fn span(&self, square: usize, direction: usize) -> usize {
        (self.clear(square, direction) + 1).min(self.geometry.spots[square].room[direction].into())
    }

    /// Whether some own piece could capture an enemy that stood on `target`. Limits on Lions and
    /// Emperors are ignored, as are burns. A `royal` target is safe from jumps and sweeps.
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
            .squares(|sets| sets.special)
            .any(|from| from != target && !self.lifted.contains(&from) && self.reaches_by_power(from, target, royal))
    }

    /// Whether the own piece on `from` could capture an enemy that stood on `target`.
    pub fn reaches(&self, from: usize, target: usize, royal: bool) -> bool {
        if let Some((direction, distance)) = along_line(self.geometry.offset(from, target))
            && distance <= self.kind_at(from).movement.ranges[direction]
            && usize::from(distance) <= self.clear(from, direction) + 1
        {
            return true;
        }
        self.reaches_by_power(from, target, royal)
    }

    /// As [`Sight::reaches`], by any move but a slide or a step.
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
        if !movement.rides.is_empty() && self.rides_to(from, movement, target) {
            return true;
        }
        let offset = self.geometry.offset(from, target);
        let uses_lines = movement.lines.any() || movement.jump != 0 && !royal;
        if !uses_lines && king_steps(offset) > movement.area {
            return false;
        }

        let mut targets = SquareSet::EMPTY;
        if let Some((direction, distance)) = along_line(offset) {
            if self.lines_reach(from, movement, direction, distance.into(), royal) {
                return true;
            }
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
        let offset = self.geometry.offset(from, target);
        let Some(first_leg) = steps_towards(offset, first) else {
            return false;
        };
        if first_leg > self.clear(from, first) {
            return false;
        }
        let corner = self.geometry.walk(from, first, first_leg);
        for second in right_angles(first) {
            if let Some(second_leg) = steps_towards(offset, second)
                && second_leg <= self.clear(corner, second) + 1
            {
                return true;
            }
        }
        false
    }

    #[cold]
    fn rides_to(&self, from: usize, movement: &Movement, target: usize) -> bool {
        let mut targets = SquareSet::EMPTY;
        self.add_rides(from, movement, &mut targets);
        targets.contains(&self.geometry.spots[target])
    }

    #[cold]
    fn add_rides(&self, from: usize, movement: &Movement, targets: &mut SquareSet) {
        for ride in &movement.rides {
            for to in ride.landings().map_while(|offset| self.geometry.shift(from, offset)) {
                targets.insert(&self.geometry.spots[to]);
                if !self.cell(to).is_empty() {
                    break;
                }
            }
        }
    }

    /// How far a general sees over pieces of lower rank, up to and including the one that stops it.
    pub fn jump_span(&self, from: usize, direction: usize, rank: u8) -> usize {
        let room = usize::from(self.geometry.spots[from].room[direction]);
        let stops = |distance: &usize| {
            let cell = self.cell(self.geometry.walk(from, direction, *distance));
            self.kinds.get(cell.kind()).is_some_and(|kind| kind.stops_jump(rank))
        };
        (1..room).find(stops).unwrap_or(room)
    }

    #[inline(always)]
    fn add_area(&self, from: usize, steps: u8, targets: &mut SquareSet) {
        let geometry = self.geometry;
        let spot = &geometry.spots[from];
        let top = usize::from(spot.row).saturating_sub(steps.into());
        let end = (usize::from(spot.row) + usize::from(steps) + 1).min(geometry.ranks);

        let mut open = SquareSet::EMPTY;
        for row in top..end {
            open.rows[row] = !self.seat.row(row, geometry).occupied();
        }
        for &square in self.lifted {
            open.insert(&geometry.spots[square]);
        }
        open.insert(spot);

        // Each step spreads the open squares reached so far to their neighbours.
        let mut reached = SquareSet::EMPTY;
        reached.insert(spot);
        for _ in 0..steps {
            let mut above = 0;
            for row in top..end {
                let here = reached.rows[row] & open.rows[row];
                let below = if row + 1 < end {
                    reached.rows[row + 1] & open.rows[row + 1]
                } else {
                    0
                };
                let band = above | here | below;
                reached.rows[row] = (band | band << 1 | band >> 1) & geometry.row_mask();
                above = here;
            }
        }
        for row in top..end {
            targets.rows[row] |= reached.rows[row];
        }
    }

    #[inline(always)]
    fn add_hooks(&self, from: usize, first: usize, targets: &mut SquareSet) {
        for first_leg in 1..self.clear(from, first) + 1 {
            let corner = self.geometry.walk(from, first, first_leg);
            for second in right_angles(first) {
                targets.insert_run(&self.geometry.spots[corner], second, 1, self.span(corner, second));
            }
        }
    }

    #[inline(always)]
    fn add_jumps<const COVER: bool>(&self, from: usize, direction: usize, rank: u8, targets: &mut SquareSet) {
        for distance in 1..self.jump_span(from, direction, rank) + 1 {
            let to = self.geometry.walk(from, direction, distance);
            let is_target = match self.kinds.get(self.cell(to).kind()) {
                Some(victim) => !victim.royal,
                None => COVER,
            };
            if is_target {
                targets.insert(&self.geometry.spots[to]);
            }
        }
    }

    /// Adds every square on which the piece could end, or would defend a friend, but for an
    /// Emperor's flights. `from` itself may be among them.
    ///
    /// With `COVER`, the empty squares on which a general could capture by jumping count too.
    #[inline(always)]
    pub fn add_targets<const COVER: bool>(&self, from: usize, movement: &Movement, targets: &mut SquareSet) {
        let geometry = self.geometry;
        let spot = &geometry.spots[from];
        for direction in 0..8 {
            if movement.ranges[direction] > 0 {
                let span = self.span(from, direction).min(movement.ranges[direction].into());
                targets.insert_run(spot, direction, 1, span);
            }
        }
        for leap in &movement.leaps {
            if let Some(to) = geometry.shift(from, leap.offset) {
                targets.insert(&geometry.spots[to]);
            }
        }
        for direction in directions(movement.hook) {
            self.add_hooks(from, direction, targets);
        }
        for direction in directions(movement.jump) {
            self.add_jumps::<COVER>(from, direction, movement.rank, targets);
        }
        if movement.lines.any() {
            self.add_lines::<COVER>(from, movement, targets);
        }
        if !movement.rides.is_empty() {
            self.add_rides(from, movement, targets);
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

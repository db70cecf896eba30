//! Skis, vaults, sweeps and trampling: the moves along a line that pass other pieces.

use crate::geometry::{SquareSet, along_line, directions, king_steps};
use crate::move_list::Writer;
use crate::piece::{Movement, Ski, VAULT_HURDLES};
use crate::sight::Sight;
use crate::{Position, Route};

impl Sight<'_> {
    /// Adds the squares on which these moves could end, or would defend a friend. Trampling is a capture in passing,
    /// and so only adds to what a piece `COVER`s.
    pub fn add_lines<const COVER: bool>(&self, from: usize, movement: &Movement, targets: &mut SquareSet) {
        let spot = &self.geometry.spots[from];
        let lines = &movement.lines;
        for ski in &lines.skis {
            targets.insert_run(spot, ski.direction, ski.first.into(), self.ski_span(from, ski));
        }
        for direction in directions(lines.vault) {
            targets.insert_run(spot, direction, 1, self.vault_span(from, direction));
        }
        for direction in directions(lines.sweep) {
            targets.insert_run(spot, direction, 1, self.sweep_span(from, direction, movement.rank));
        }
        if COVER && !movement.tramples.is_empty() {
            for (direction, range) in lines.trample.into_iter().enumerate() {
                targets.insert_run(spot, direction, 1, self.trample_span(from, direction, range));
            }
        }
    }

    /// Whether one of them could capture an enemy that stood so far along a line. Unless it is `royal`, it is of rank 0.
    pub fn lines_reach(
        &self,
        from: usize,
        movement: &Movement,
        direction: usize,
        distance: usize,
        royal: bool,
    ) -> bool {
        let lines = &movement.lines;
        let skis_there = |ski: &Ski| {
            ski.direction == direction && (usize::from(ski.first)..=self.ski_span(from, ski)).contains(&distance)
        };
        lines.skis.iter().any(skis_there)
            || lines.vaults(direction) && distance <= self.vault_span(from, direction)
            || lines.sweeps(direction) && !royal && distance <= self.jump_span(from, direction, movement.rank)
            || distance <= self.trample_span(from, direction, lines.trample[direction])
    }

    /// Adds the pieces that close a sweeper's lines.
    pub fn add_sweep_ends(&self, from: usize, squares: &mut SquareSet) {
        let movement = &self.kind_at(from).movement;
        for direction in directions(movement.lines.sweep) {
            let end = self
                .geometry
                .walk(from, direction, self.jump_span(from, direction, movement.rank));
            squares.insert(&self.geometry.spots[end]);
        }
    }

    /// The distance of the last square that it reaches; 0 if its leap leaves the board.
    fn ski_span(&self, from: usize, ski: &Ski) -> usize {
        if self.geometry.spots[from].room[ski.direction] < ski.first {
            return 0;
        }
        let passed = usize::from(ski.first) - 1;
        let slide = self.span(self.geometry.walk(from, ski.direction, passed), ski.direction);
        (passed + slide).min(ski.last.into())
    }

    fn vault_span(&self, from: usize, direction: usize) -> usize {
        let mut span = 0;
        for _ in 0..=VAULT_HURDLES {
            span += self.span(self.geometry.walk(from, direction, span), direction);
        }
        span
    }

    /// Up to the first piece that is not of a lower rank, and without it.
    fn sweep_span(&self, from: usize, direction: usize, rank: u8) -> usize {
        let span = self.jump_span(from, direction, rank);
        let last = self.cell(self.geometry.walk(from, direction, span));
        let is_closed = span > 0 && self.kinds.get(last.kind()).is_some_and(|kind| kind.stops_jump(rank));
        span - usize::from(is_closed)
    }

    /// Up to and including the first friend.
    fn trample_span(&self, from: usize, direction: usize, range: u8) -> usize {
        let most = usize::from(range.min(self.geometry.spots[from].room[direction]));
        let is_friend = |distance: &usize| self.cell(self.geometry.walk(from, direction, *distance)).is_own();
        (1..most).find(is_friend).unwrap_or(most)
    }
}

impl Position {
    /// Adds the moves in which a piece tramples some enemy on its way.
    pub(super) fn add_tramples(&self, from: usize, movement: &Movement, out: &mut Writer) {
        let actions = &self.game.tables.actions;
        let cells = self.cells();
        for &pattern in &movement.tramples {
            let Some(action) = actions.passing(from, pattern.into()) else {
                continue;
            };
            let route = actions.routes[action.index()];
            if route.via().all(|square| cells[square].is_enemy()) && !cells[route.to()].is_own() {
                out.push_if(self.pieces_between(route).eq(route.via()), action);
            }
        }
    }

    /// The squares, in order, of the pieces of both sides that a move sweeps away before its last square.
    pub(super) fn swept(&self, route: Route) -> impl Iterator<Item = usize> + '_ {
        let lines = &self.kind_of(self.cells()[route.from()]).movement.lines;
        let line = along_line(self.game.tables.geometry.offset(route.from(), route.to()));
        let is_sweep = line.is_some_and(|(direction, _)| lines.sweeps(direction));
        is_sweep.then(|| self.pieces_between(route)).into_iter().flatten()
    }

    /// For a route along one line.
    fn pieces_between(&self, route: Route) -> impl Iterator<Item = usize> + '_ {
        let geometry = &self.game.tables.geometry;
        let offset = geometry.offset(route.from(), route.to());
        let direction = along_line(offset).map_or(0, |(direction, _)| direction);
        let squares =
            (1..king_steps(offset)).map(move |distance| geometry.walk(route.from(), direction, distance.into()));
        squares.filter(|&square| !self.cells()[square].is_empty())
    }

    /// Whether the piece that makes a move has the power to sweep.
    #[inline(always)]
    pub(crate) fn is_sweepers_move(&self, route: Route) -> bool {
        self.game.tables.has_sweepers && self.kind_of(self.cells()[route.from()]).movement.lines.sweep != 0
    }

    pub(super) fn sweeps_enemy(&self, route: Route) -> bool {
        self.swept(route).any(|square| self.cells()[square].is_enemy())
    }
}

//! The action table: a number for every move that any piece could ever make.

use crate::action::{Action, Route};
use crate::geometry::{Geometry, SquareSet};
use crate::piece::{Pattern, PieceKind};
use crate::seat::Seat;
use crate::sight::Sight;

const NO_MOVE: u16 = u16::MAX;

/// Where one origin's actions lie in the table.
#[derive(Debug, Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Origin {
    /// The one-step action of each direction; longer slides follow it.
    pub slides: [u32; 8],
}

impl Origin {
    #[inline(always)]
    pub fn first_action(&self) -> u32 {
        self.slides[0]
    }
}

/// The actions of the plain moves from one origin.
#[derive(Clone, Copy)]
pub(crate) struct PlainMoves<'a> {
    first: u32,
    offsets: &'a [u16],
}

impl PlainMoves<'_> {
    /// It is meaningless unless some piece can make the move.
    #[inline(always)]
    pub fn to(self, destination: usize) -> Action {
        Action(self.first + u32::from(self.offsets[destination]))
    }
}

#[derive(Debug, Default)]
pub(crate) struct ActionTable {
    /// Indexed by action; the pass has a dummy entry.
    pub routes: Vec<Route>,
    pub origins: Vec<Origin>,
    /// Each action's promoting twin, or the pass. Empty if nobody chooses to promote.
    pub twins: Vec<Action>,
    /// The captures in passing that some piece makes, in the order of their actions.
    pub used_patterns: Vec<Pattern>,
    /// By origin and destination: the plain move's distance from the origin's first action.
    plain: Vec<u16>,
    /// By origin and pattern: the action, or the pass where the pattern leaves the board.
    passing: Vec<Action>,
    pattern_count: usize,
}

impl ActionTable {
    /// A move may promote by choice only if it touches a square below `zone_end`.
    pub fn build(geometry: &Geometry, kinds: &[PieceKind], patterns: &[Pattern], zone_end: usize) -> ActionTable {
        let mut is_used = vec![false; patterns.len()];
        let mut longest_slides = [0; 8];
        for kind in kinds {
            for pattern in kind.movement.patterns() {
                is_used[pattern] = true;
            }
            for direction in 0..8 {
                longest_slides[direction] = kind.movement.longest_line(direction).max(longest_slides[direction]);
            }
        }

        let squares = geometry.squares();
        let used = (0..patterns.len()).filter(|&index| is_used[index]);
        let mut table = ActionTable {
            routes: vec![Route::new(0, &[], 0, false)],
            used_patterns: used.map(|index| patterns[index]).collect(),
            plain: vec![NO_MOVE; squares * squares],
            pattern_count: patterns.len(),
            ..ActionTable::default()
        };
        let empty_board = Seat::empty(geometry);
        let sight = Sight::new(geometry, kinds, &empty_board);
        for from in 0..squares {
            table.add_slides(geometry, from, longest_slides);
            table.add_other_plain_moves(&sight, from);
            for (pattern, &is_used) in patterns.iter().zip(&is_used) {
                let action = match place(pattern, from, geometry) {
                    Some(route) if is_used => table.add(route),
                    _ => Action::PASS,
                };
                table.passing.push(action);
            }
            for kind in kinds.iter().filter(|kind| kind.chooses_promotion) {
                table.add_twins(&sight, from, kind, zone_end);
            }
        }
        if !table.twins.is_empty() {
            table.twins.resize(table.routes.len(), Action::PASS);
        }
        table
    }

    fn add(&mut self, route: Route) -> Action {
        self.routes.push(route);
        Action(self.routes.len() as u32 - 1)
    }

    /// Begins an origin.
    fn add_slides(&mut self, geometry: &Geometry, from: usize, ranges: [u8; 8]) {
        self.origins.push(Origin { slides: [0; 8] });
        for direction in 0..8 {
            self.origins[from].slides[direction] = self.routes.len() as u32;
            let length = ranges[direction].min(geometry.spots[from].room[direction]);
            for distance in 1..=length {
                self.add_plain(geometry, from, geometry.walk(from, direction, distance.into()));
            }
        }
    }

    fn add_other_plain_moves(&mut self, sight: &Sight, from: usize) {
        let mut targets = SquareSet::EMPTY;
        for kind in sight.kinds.iter().filter(|kind| kind.movement.special) {
            sight.add_all_targets(from, &kind.movement, &mut targets);
        }
        targets.for_each(sight.geometry, |to| self.add_plain(sight.geometry, from, to));
    }

    /// Numbers a plain move, unless it has a number already.
    fn add_plain(&mut self, geometry: &Geometry, from: usize, to: usize) {
        let entry = from * geometry.squares() + to;
        if to != from && self.plain[entry] == NO_MOVE {
            let action = self.add(Route::new(from, &[], to, false));
            self.plain[entry] = (action.0 - self.origins[from].first_action()) as u16;
        }
    }

    fn add_twins(&mut self, sight: &Sight, from: usize, kind: &PieceKind, zone_end: usize) {
        let mut targets = SquareSet::EMPTY;
        sight.add_all_targets(from, &kind.movement, &mut targets);
        let plain = self.plain_from(from, sight.geometry.squares());
        let mut actions = Vec::new();
        targets.for_each(sight.geometry, |to| {
            if to != from {
                actions.push(plain.to(to));
            }
        });
        actions.extend(self.captures_in_passing(from, kind));

        self.twins.resize(self.routes.len(), Action::PASS);
        for action in actions {
            let route = self.routes[action.index()];
            let touches_zone = from.min(route.to()) < zone_end;
            if touches_zone && self.twins[action.index()] == Action::PASS {
                self.twins[action.index()] = self.add(route.promoting());
            }
        }
    }

    #[inline(always)]
    pub fn plain_from(&self, from: usize, squares: usize) -> PlainMoves<'_> {
        PlainMoves {
            first: self.origins[from].first_action(),
            offsets: &self.plain[from * squares..][..squares],
        }
    }

    /// The action of a pattern, unless it leaves the board.
    #[inline(always)]
    pub fn passing(&self, from: usize, pattern: usize) -> Option<Action> {
        let action = self.passing[from * self.pattern_count + pattern];
        if action == Action::PASS { None } else { Some(action) }
    }

    /// Every capture in passing that a piece could make from a square.
    pub fn captures_in_passing(&self, from: usize, kind: &PieceKind) -> impl Iterator<Item = Action> {
        kind.movement
            .patterns()
            .filter_map(move |pattern| self.passing(from, pattern))
    }

    /// The action with this route, if the table has one.
    pub fn find(&self, route: Route) -> Option<Action> {
        let first = self.origins[route.from()].first_action();
        let offset = self.routes[first as usize..]
            .iter()
            .take_while(|other| other.from() == route.from())
            .position(|&other| other == route)?;
        Some(Action(first + offset as u32))
    }
}

/// A pattern's route from a square, unless it leaves the board.
fn place(pattern: &Pattern, from: usize, geometry: &Geometry) -> Option<Route> {
    let offsets = pattern.via.into_iter().flatten();
    let via: Vec<usize> = offsets
        .map(|offset| geometry.shift(from, offset))
        .collect::<Option<_>>()?;
    let to = geometry.shift(from, pattern.to)?;
    Some(Route::new(from, &via, to, false))
}

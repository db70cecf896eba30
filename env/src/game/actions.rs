//! The action table: a number for every move that any piece could ever make.

use super::Rules;
use super::kind::PieceKind;
use super::movement::{Movement, Pattern};
use crate::geometry::{Geometry, SquareSet};
use crate::seat::Seat;
use crate::sight::Sight;
use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// A move's number in its game's table. It means the same squares, from the mover's seat, in every
/// position.
///
/// 0 is the pass. The rest go by origin, in the order of a plane's cells. Within an origin come the
/// slides by direction (clockwise from forward) and distance, the other plain moves by destination,
/// the captures in passing, and then the promoting twins of all these.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Action(pub u32);

impl Action {
    /// The pass, in every game.
    pub const PASS: Action = Action(0);

    /// Its index in a mask.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

const NO_SQUARE: u16 = 0x7fff;
const PROMOTES: u16 = 0x8000;

/// The squares of an action, numbered as the cells of a plane: from the mover's seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Route {
    from: u16,
    to: u16,
    via: [u16; 2],
}

impl Route {
    pub(crate) fn new(from: usize, via: &[usize], to: usize, promotes: bool) -> Route {
        Route {
            from: from as u16,
            to: to as u16 | if promotes { PROMOTES } else { 0 },
            via: [0, 1].map(|leg| via.get(leg).map_or(NO_SQUARE, |&square| square as u16)),
        }
    }

    /// Where the piece starts.
    #[inline(always)]
    pub fn from(&self) -> usize {
        self.from.into()
    }

    /// Where it ends.
    #[inline(always)]
    pub fn to(&self) -> usize {
        (self.to & !PROMOTES).into()
    }

    /// The squares captured in passing, in the order visited.
    #[inline(always)]
    pub fn via(&self) -> impl Iterator<Item = usize> + use<> {
        self.via
            .into_iter()
            .take_while(|&square| square != NO_SQUARE)
            .map(usize::from)
    }

    /// Whether it captures in passing.
    #[inline(always)]
    pub fn has_via(&self) -> bool {
        self.via[0] != NO_SQUARE
    }

    /// Whether the mover chooses to promote.
    #[inline(always)]
    pub fn promotes(&self) -> bool {
        self.to & PROMOTES != 0
    }
}

/// Where one origin's actions lie in the table.
#[derive(Debug, Clone, Copy)]
#[repr(align(32))]
pub(crate) struct Origin {
    /// The one-step action of each direction; longer slides follow it. The first starts the origin.
    pub slides: [u32; 8],
}

#[derive(Debug, Default)]
pub(crate) struct ActionTable {
    /// Indexed by action; the pass has a dummy entry.
    pub routes: Vec<Route>,
    pub origins: Vec<Origin>,
    /// Each action's promoting twin, or the pass. Empty if nobody chooses to promote.
    pub twins: Vec<Action>,
    /// By origin and destination: the plain move's distance from the origin's first action.
    plain: Vec<u16>,
    /// By origin and pattern: the action, or the pass where the pattern leaves the board.
    passing: Vec<Action>,
    pattern_count: usize,
}

impl ActionTable {
    pub fn build(geometry: &Geometry, kinds: &[PieceKind], patterns: &[Pattern], rules: &Rules) -> ActionTable {
        let squares = geometry.squares();
        let mut table = ActionTable {
            routes: vec![Route::new(0, &[], 0, false)],
            plain: vec![u16::MAX; squares * squares],
            pattern_count: patterns.len(),
            ..ActionTable::default()
        };
        let empty = Seat::empty(geometry);
        let sight = Sight::new(geometry, kinds, &empty);
        let used: Vec<bool> = (0..patterns.len())
            .map(|p| kinds.iter().any(|k| k.movement.patterns().any(|q| q == p)))
            .collect();
        let ranges = std::array::from_fn(|d| kinds.iter().map(|k| k.movement.ranges[d]).max().unwrap_or(0));
        let specials: Vec<&Movement> = kinds.iter().map(|k| &k.movement).filter(|m| m.special).collect();
        for from in 0..squares {
            let mut targets = SquareSet::EMPTY;
            specials
                .iter()
                .for_each(|movement| sight.add_all_targets(from, movement, &mut targets));
            table.add_plain(geometry, from, ranges, &targets);
            for (pattern, &used) in patterns.iter().zip(&used) {
                let route = place(pattern, from, geometry).filter(|_| used);
                let action = route.map_or(Action::PASS, |route| table.add(route));
                table.passing.push(action);
            }
            for kind in kinds.iter().filter(|kind| kind.chooses_promotion) {
                table.add_twins(&sight, from, kind, rules);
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

    fn add_plain(&mut self, geometry: &Geometry, from: usize, ranges: [u8; 8], targets: &SquareSet) {
        let first = self.routes.len();
        let add = |table: &mut ActionTable, to: usize| {
            let entry = from * geometry.squares() + to;
            if to != from && table.plain[entry] == u16::MAX {
                table.plain[entry] = (table.add(Route::new(from, &[], to, false)).index() - first) as u16;
            }
        };
        let slides = std::array::from_fn(|direction| {
            let start = self.routes.len() as u32;
            for distance in 1..=ranges[direction].min(geometry.spots[from].room[direction]) {
                add(self, geometry.walk(from, direction, distance.into()));
            }
            start
        });
        self.origins.push(Origin { slides });
        targets.for_each(geometry, |to| add(self, to));
    }

    fn add_twins(&mut self, sight: &Sight, from: usize, kind: &PieceKind, rules: &Rules) {
        let geometry = sight.geometry;
        let mut targets = SquareSet::EMPTY;
        sight.add_all_targets(from, &kind.movement, &mut targets);
        let mut actions = Vec::new();
        targets.for_each(geometry, |to| {
            if to != from {
                actions.push(self.plain(from, to, geometry.squares()));
            }
        });
        actions.extend(
            kind.movement
                .patterns()
                .filter_map(|pattern| self.passing(from, pattern)),
        );
        self.twins.resize(self.routes.len(), Action::PASS);
        for action in actions {
            let route = self.routes[action.index()];
            if self.twins[action.index()] == Action::PASS && rules.in_zone(from.min(route.to())) {
                self.twins[action.index()] = self.add(Route {
                    to: route.to | PROMOTES,
                    ..route
                });
            }
        }
    }

    /// The plain moves from one origin: its first action, and each destination's distance from it.
    #[inline(always)]
    pub fn plain_row(&self, from: usize, squares: usize) -> (u32, &[u16]) {
        (self.origins[from].slides[0], &self.plain[from * squares..][..squares])
    }

    /// The action of a plain move that some piece can make.
    #[inline(always)]
    pub fn plain(&self, from: usize, to: usize, squares: usize) -> Action {
        let (first, row) = self.plain_row(from, squares);
        Action(first + u32::from(row[to]))
    }

    #[inline(always)]
    pub fn passing(&self, from: usize, pattern: usize) -> Option<Action> {
        Some(self.passing[from * self.pattern_count + pattern]).filter(|&action| action != Action::PASS)
    }

    /// The action with this route, if the table has one.
    pub fn find(&self, route: Route) -> Option<Action> {
        let first = self.origins[route.from()].slides[0] as usize;
        let mut own = self.routes[first..].iter().take_while(|other| other.from == route.from);
        own.position(|&other| other == route)
            .map(|offset| Action((first + offset) as u32))
    }
}

fn place(pattern: &Pattern, from: usize, geometry: &Geometry) -> Option<Route> {
    let via = [Some(pattern.first), pattern.second].into_iter().flatten();
    let via: Option<Vec<usize>> = via.map(|offset| geometry.shift(from, offset)).collect();
    Some(Route::new(from, &via?, geometry.shift(from, pattern.to)?, false))
}

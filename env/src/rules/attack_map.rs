//! Which squares one side attacks, and with what, worked out afresh.

use super::attackers::Attackers;
use crate::geometry::SquareSet;
use crate::piece::PieceKind;
use crate::seat::squares_in;
use crate::sight::Sight;
use crate::{Position, Side};
use fearless_simd::{Level, dispatch};

/// One side's attackers on each square.
///
/// A piece attacks the friends that it defends. A piece that burns counts as the cheapest attacker
/// of all that it could burn. An Emperor counts only against royals that it may take, since
/// otherwise it would mark the whole board. Limits on Lions are ignored.
#[derive(Debug, Clone, Default)]
pub struct AttackMap(Vec<Attackers>);

impl AttackMap {
    /// Maps the attacks on the squares that hold a piece. The empty ones are left unspecified.
    pub fn map_pieces(&mut self, position: &Position, side: Side) {
        dispatch!(Level::new(), _ => fill::<false>(position, side, &mut self.0));
    }

    /// Maps the attacks on every square.
    pub fn map_all(&mut self, position: &Position, side: Side) {
        fill::<true>(position, side, &mut self.0);
    }

    /// The attackers of each square, numbered from the attacking side's own seat.
    #[inline(always)]
    pub fn squares(&self) -> &[Attackers] {
        &self.0
    }
}

/// With `ALL`, the empty squares are mapped too.
#[inline(always)]
fn fill<const ALL: bool>(position: &Position, side: Side, map: &mut Vec<Attackers>) {
    let sight = position.sight(side);
    let geometry = sight.geometry;
    map.clear();
    map.resize(geometry.squares(), Attackers::default());
    let map = &mut map[..];

    for (word, sets) in sight.seat.sets.iter().enumerate() {
        for from in squares_in(word, sets.all) {
            let kind = sight.kind_at(from);
            let movement = &kind.movement;
            if movement.special | movement.burns {
                if !movement.burns {
                    for group in &movement.passing {
                        if let Some(victim) = geometry.shift(from, group.first) {
                            map[victim].set_in_passing(true);
                        }
                    }
                }
                if movement.only_jumps && !movement.burns {
                    position.for_each_jump::<ALL>(side, from, |to| map[to].add(1, kind.tier));
                } else if movement.far | movement.burns {
                    add_far::<ALL>(position, side, from, map);
                    continue;
                }
            }
            add_slides_and_leaps::<ALL>(position, side, from, kind, map);
        }
    }
}

#[inline(always)]
fn add_slides_and_leaps<const ALL: bool>(
    position: &Position,
    side: Side,
    from: usize,
    kind: &PieceKind,
    map: &mut [Attackers],
) {
    let geometry = &position.game.tables.geometry;
    let view = position.view(side, from);
    let ranges = kind.movement.ranges;
    let spans = view.spans(ranges);
    if ALL {
        for direction in view.spanned(ranges) {
            for distance in 1..usize::from(spans[direction]) + 1 {
                map[geometry.walk(from, direction, distance)].add(1, kind.tier);
            }
        }
    } else {
        for direction in view.contacts(ranges) {
            map[geometry.walk(from, direction, spans[direction].into())].add(1, kind.tier);
        }
    }
    for leap in &kind.movement.leaps {
        let to = geometry.shift_or_stay(from, leap.offset);
        map[to].add(i32::from((to != from) & !leap.is_within(spans)), kind.tier);
    }
}

#[inline(always)]
fn add_far<const ALL: bool>(position: &Position, side: Side, from: usize, map: &mut [Attackers]) {
    let sight = position.sight(side);
    let geometry = sight.geometry;
    let kind = sight.kind_at(from);
    for_each_exposed_royal(position, side, from, |royal| map[royal].add(1, 0));

    let mut targets = far_attacks(sight, from, &far_reach(sight, from));
    if !ALL {
        for row in 0..geometry.ranks {
            targets.rows[row] &= sight.seat.row(row, geometry).occupied();
        }
    }
    targets.for_each(geometry, |to| map[to].add(1, attacking_tier(kind)));
}

/// The squares that a piece sees, if it burns or may reach one square in several ways.
#[inline(always)]
pub(super) fn far_reach(sight: Sight, from: usize) -> SquareSet {
    let movement = &sight.kind_at(from).movement;
    let mut reach = SquareSet::EMPTY;
    sight.add_targets::<true>(from, movement, &mut reach);
    for group in &movement.passing {
        if let Some(victim) = sight.geometry.shift(from, group.first) {
            reach.insert(&sight.geometry.spots[victim]);
        }
    }
    reach
}

/// The squares that such a piece attacks, but for an Emperor's flights.
#[inline(always)]
pub(super) fn far_attacks(sight: Sight, from: usize, reach: &SquareSet) -> SquareSet {
    let geometry = sight.geometry;
    let mut targets = reach.clone();
    if sight.kind_at(from).movement.burns {
        for row in 0..geometry.ranks {
            targets.rows[row] &= !sight.seat.row(row, geometry).own;
        }
        targets = targets.grown(geometry);
    }
    targets.remove(&geometry.spots[from]);
    targets
}

#[inline(always)]
pub(super) fn attacking_tier(kind: &PieceKind) -> u8 {
    if kind.movement.burns { 0 } else { kind.tier }
}

/// Visits the enemy royals that the piece on `from` may take, if it is an Emperor.
#[inline(always)]
pub(super) fn for_each_exposed_royal(position: &Position, side: Side, from: usize, mut visit: impl FnMut(usize)) {
    let sight = position.sight(side);
    if !sight.kind_at(from).movement.emperor {
        return;
    }
    for royal in position.seats[side.opponent().index()].royals() {
        let royal = sight.geometry.turn(royal);
        if !position.is_safe_from_emperor(side, from, royal) {
            visit(royal);
        }
    }
}

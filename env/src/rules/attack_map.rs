//! Which squares each side attacks, and with what, as hints for a network.

use crate::geometry::SquareSet;
use crate::piece::PieceKind;
use crate::seat::squares_in;
use crate::{Game, Position, Side};

/// Takes the place of the dearest tier's highest bit, which no count needs.
const IN_PASSING: u32 = 1 << 31;

/// The attackers of one square: a count of four bits for each [tier](crate::inspect::InspectKind::tier).
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Attackers(u32);

impl Attackers {
    /// Whether there is one.
    #[inline(always)]
    pub fn any(self) -> bool {
        self.0 != 0
    }

    /// Whether there are two or more.
    #[inline(always)]
    pub fn several(self) -> bool {
        let counts = self.0 & !IN_PASSING;
        let has_two_bits = counts & counts.wrapping_sub(1) != 0;
        let has_two_of_a_tier = counts & 0xeeee_eeee != 0;
        has_two_bits | has_two_of_a_tier
    }

    /// Whether one can capture here without stopping, as a Lion does, so that defenders are no help.
    #[inline(always)]
    pub fn in_passing(self) -> bool {
        self.0 & IN_PASSING != 0
    }

    /// The tier of the cheapest; 8 if there is none.
    #[inline(always)]
    pub fn cheapest(self) -> u8 {
        (self.0.trailing_zeros() / 4) as u8
    }

    #[inline(always)]
    fn add_if(&mut self, attacks: bool, tier: u8) {
        self.0 = self.0.wrapping_add(u32::from(attacks) << (4 * tier));
    }
}

/// One side's attackers on each square.
///
/// A piece attacks the friends that it defends. A piece that burns counts as the cheapest attacker
/// of all that it could burn. An Emperor counts only against royals that it may take, since
/// otherwise it would mark the whole board. Limits on Lions are ignored.
#[derive(Debug, Clone, Default)]
pub struct AttackMap(Vec<Attackers>);

impl AttackMap {
    /// A map of a game's board with no attacks on it.
    pub fn blank(game: &Game) -> AttackMap {
        AttackMap(vec![Attackers::default(); game.squares()])
    }

    /// Maps the attacks on the squares that hold a piece. The empty ones are left unspecified.
    pub fn map_pieces(&mut self, position: &Position, side: Side) {
        fill::<false>(position, side, &mut self.0);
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

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn fill<const ALL: bool>(position: &Position, side: Side, map: &mut Vec<Attackers>) {
    fill_on_any_cpu::<ALL>(position, side, map);
}

/// With `ALL`, the empty squares are mapped too.
#[inline(always)]
pub(super) fn fill_on_any_cpu<const ALL: bool>(position: &Position, side: Side, map: &mut Vec<Attackers>) {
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
                            map[victim].0 |= IN_PASSING;
                        }
                    }
                }
                if movement.only_jumps && !movement.burns {
                    position.for_each_jump::<ALL>(side, from, |to| map[to].add_if(true, kind.tier));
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
                map[geometry.walk(from, direction, distance)].add_if(true, kind.tier);
            }
        }
    } else {
        for direction in view.contacts(ranges) {
            map[geometry.walk(from, direction, spans[direction].into())].add_if(true, kind.tier);
        }
    }
    for leap in &kind.movement.leaps {
        let to = geometry.shift(from, leap.offset).unwrap_or(from);
        map[to].add_if((to != from) & !leap.is_within(spans), kind.tier);
    }
}

/// Adds all the attacks of a piece that burns, or that may reach one square in several ways.
#[inline(always)]
fn add_far<const ALL: bool>(position: &Position, side: Side, from: usize, map: &mut [Attackers]) {
    let sight = position.sight(side);
    let geometry = sight.geometry;
    let kind = sight.kind_at(from);
    let mut targets = SquareSet::EMPTY;
    sight.add_targets::<true>(from, &kind.movement, &mut targets);
    for group in &kind.movement.passing {
        if let Some(victim) = geometry.shift(from, group.first) {
            targets.insert(&geometry.spots[victim]);
        }
    }

    if kind.movement.emperor {
        for royal in position.seats[side.opponent().index()].royals() {
            let royal = geometry.turn(royal);
            if !position.is_safe_from_emperor(side, from, royal) {
                map[royal].add_if(true, 0);
            }
        }
    }
    if kind.movement.burns {
        for row in 0..geometry.ranks {
            targets.rows[row] &= !sight.seat.row(row, geometry).own;
        }
        targets = targets.grown(geometry);
    }
    if !ALL {
        for row in 0..geometry.ranks {
            targets.rows[row] &= sight.seat.row(row, geometry).occupied();
        }
    }

    let tier = if kind.movement.burns { 0 } else { kind.tier };
    targets.for_each(geometry, |to| map[to].add_if(to != from, tier));
}

//! Quick tests that a royal can be taken. They err towards no.

use crate::geometry::{along_line, king_steps};
use crate::{Action, PieceKind, Position, Route, Side};

/// The cell of a side's only royal, if no rule might spare it or deny the win.
#[inline]
fn vital_royal(position: &Position, defender: Side) -> Option<usize> {
    let own = position.sight(defender);
    if own.seat.tally.royals != 1 || position.game.tables.definition.endings.too_weak_to_win.is_some() {
        return None;
    }
    let royal = own.seat.royals().next()?;
    (!own.kind_at(royal).lion && position.needs_royal(defender)).then_some(royal)
}

#[inline]
pub(super) fn can_surely_take_royal(position: &Position, defender: Side) -> bool {
    Checker::of(position, defender).is_some()
}

/// A plain move that brings a burner next to the royal, and not next to a burner of the defender's.
fn sure_burn(position: &Position, defender: Side, royal: usize) -> Option<Attack> {
    let attacker = position.sight(defender.opponent());
    let geometry = attacker.geometry;
    let holds =
        |cell: usize, test: fn(&PieceKind) -> bool| attacker.cell(cell).is_enemy() && test(attacker.kind_at(cell));
    for from in attacker.seat.squares(|pieces| pieces.burner) {
        let kind = attacker.kind_at(from);
        let movement = &kind.movement;
        let reaches_without_landing = movement.jump != 0 || movement.emperor || !movement.passing.is_empty();
        let is_hard_to_follow = movement.turns_corners() || !movement.lines.are_short_skis();
        let may_change = kind.promoted.is_some() || position.game.tables.has_contagion;
        if reaches_without_landing || is_hard_to_follow || may_change || kind.royal || kind.lion {
            continue;
        }
        for next in geometry.neighbours(geometry.turn(royal)) {
            let is_open = !attacker.cell(next).is_own() && !holds(next, |victim| victim.lion);
            if is_open
                && attacker.reaches(from, next, false)
                && !geometry
                    .neighbours(next)
                    .any(|cell| holds(cell, |guard| guard.movement.burns))
            {
                return Some(Attack::Burn {
                    from: geometry.turn(from),
                    to: geometry.turn(next),
                    area: movement.area,
                });
            }
        }
    }
    None
}

/// How a piece gets at a royal. Cells are the royal's side's.
enum Attack {
    /// With the direction and distance from the royal to the piece.
    Slide(usize, u8),
    Leap,
    Burn {
        from: usize,
        to: usize,
        area: u8,
    },
}

/// A piece that can surely take a side's only royal.
pub(super) struct Checker {
    /// The royal's cell, from its own seat.
    royal: usize,
    attack: Attack,
}

impl Checker {
    #[inline]
    pub fn of(position: &Position, defender: Side) -> Option<Checker> {
        let own = position.sight(defender);
        let royal = vital_royal(position, defender)?;

        // A royal is left out as the checker, since it might be burned as it captures.
        for (direction, distance) in position.view(defender, royal).enemies() {
            let kind = own.kind_at(own.geometry.walk(royal, direction, distance.into()));
            // The two seats face each other, so this direction is also the one in which the enemy moves.
            if kind.movement.ranges[direction] >= distance && !kind.royal {
                let attack = Attack::Slide(direction, distance);
                return Some(Checker { royal, attack });
            }
        }
        let enemy = position.sight(defender.opponent());
        let target = own.geometry.turn(royal);
        let leaps_there = |from: usize| {
            let kind = enemy.kind_at(from);
            kind.movement.strikes(own.geometry.offset(from, target)) && !kind.royal
        };
        let attack = if enemy.seat.squares(|pieces| pieces.special).any(leaps_there) {
            Attack::Leap
        } else if position.game.tables.has_burners {
            sure_burn(position, defender, royal)?
        } else {
            return None;
        };
        Some(Checker { royal, attack })
    }

    /// Whether a move of the defender's might keep the piece from taking its last royal.
    #[inline]
    pub fn may_be_met_by(&self, position: &Position, action: Action) -> bool {
        let Some(route) = position.game.route(action) else {
            return false;
        };
        let kinds = &position.game.tables.kinds;
        let promoted = position.kind_of(position.cells()[route.from()]).promotes_to();
        let may_crown = promoted.is_some_and(|index| kinds[index].royal);
        route.from() == self.royal || may_crown || self.is_blocked_by(position, route) || position.removes_enemy(action)
    }

    #[inline]
    fn is_blocked_by(&self, position: &Position, route: Route) -> bool {
        let geometry = &position.game.tables.geometry;
        let lands_within = |start: usize, (direction, distance): (usize, u8)| {
            let landing = along_line(geometry.offset(start, route.to()));
            landing.is_some_and(|(way, steps)| way == direction && steps < distance)
        };
        match self.attack {
            Attack::Slide(direction, distance) => lands_within(self.royal, (direction, distance)),
            Attack::Leap => false,
            Attack::Burn { from, to, area } => {
                let steps_from = |cell: usize| king_steps(geometry.offset(cell, route.to()));
                let line = along_line(geometry.offset(from, to));
                // Next to its landing square a burner of our own would burn it first.
                steps_from(to) <= 1 || steps_from(from) < area || line.is_some_and(|line| lands_within(from, line))
            }
        }
    }
}

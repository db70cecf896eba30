//! A quick test that a move might give check. It errs towards yes.

use super::surroundings::Surroundings;
use crate::definition::Protectors;
use crate::geometry::{along_line, king_steps};
use crate::rules::threats::royals_in_danger;
use crate::sight::Sight;
use crate::{Action, PieceKind, Position, Route};

/// No move removes two pieces that are more king steps apart than this.
const WIDEST_DOUBLE_CAPTURE: u8 = 4;

pub(super) fn royals_removed(position: &Position, action: Action) -> usize {
    let effects = position.effects(action);
    effects
        .victims()
        .filter(|&(_, cell)| position.kind_of(cell).royal)
        .count()
}

/// An enemy royal that is safe now, so that a check must take it or put it in danger. Cells are the mover's.
pub(super) struct Target<'a> {
    position: &'a Position,
    sight: Sight<'a>,
    royal: usize,
    /// Whether another royal stands too far off for one move to take both.
    is_one_of_two: bool,
    /// In a game with burners, where the other tests let many moves through.
    surroundings: Option<Surroundings>,
    /// The piece whose moves were looked at last, and whether lifting it exposes the royal.
    last_piece: (usize, bool),
}

impl<'a> Target<'a> {
    /// `None` if any move might be a check.
    pub fn of(position: &'a Position) -> Option<Target<'a>> {
        let defender = position.side.opponent();
        let sight = position.sight(position.side);
        let geometry = sight.geometry;
        let royals = || {
            position.seats[defender.index()]
                .royals()
                .map(|cell| geometry.turn(cell))
        };
        let royal = royals().next()?;
        let is_one_of_two = royals().any(|other| king_steps(geometry.offset(royal, other)) > WIDEST_DOUBLE_CAPTURE);
        if !is_one_of_two {
            let any_piece_may_shield = position.game.tables.definition.emperor.protectors == Protectors::All;
            let is_unusual = royals().count() > 1 || (sight.seat.tally.emperors > 0 && any_piece_may_shield);
            if is_unusual || royals_in_danger(position, defender) {
                return None;
            }
        }
        let needs_surroundings = position.game.tables.has_burners && !is_one_of_two;
        Some(Target {
            surroundings: needs_surroundings
                .then(|| Surroundings::of(position, &sight, royal))
                .flatten(),
            position,
            sight,
            royal,
            is_one_of_two,
            last_piece: (usize::MAX, false),
        })
    }

    #[inline]
    pub fn may_be_checked_by(&mut self, action: Action) -> bool {
        let position = self.position;
        let Some(route) = position.game.route(action) else {
            return false;
        };
        if self.is_one_of_two {
            return position.removes_enemy(action) && royals_removed(position, action) > 0;
        }
        let mover = self.sight.kind_at(route.from());
        let is_far_off = |surroundings: &Surroundings| !surroundings.are_changed_by(position, action);
        let is_hard_to_judge = mover.may_burn || route.has_via() || position.route_captures(route);
        if is_hard_to_judge && self.surroundings.as_ref().is_some_and(is_far_off) {
            return false;
        }
        if mover.may_burn || route.has_via() || position.is_sweepers_move(route) || self.may_attack(mover, route) {
            return true;
        }
        let tables = &*position.game.tables;
        if tables.forces_changes
            && let Some(forced) = position.forced_kind(mover, route).map(|index| &tables.kinds[index])
            && (forced.movement.emperor || forced.may_burn || self.may_attack(forced, route))
        {
            return true;
        }
        let captures = position.route_captures(route);
        if (captures || route.promotes())
            && let Some(promoted) = mover.promotes_to().map(|index| &self.sight.kinds[index])
            && (promoted.movement.emperor || self.may_attack(promoted, route))
        {
            return true;
        }
        // A piece that is burned as it captures leaves its victim's square empty too.
        if captures && position.game.tables.has_burners {
            return true;
        }
        // An Emperor takes a royal once its neighbours no longer protect it.
        if self.sight.seat.tally.emperors > 0 && self.steps_to_royal(route.to()) == 1 {
            return true;
        }
        self.discovers(route.from())
    }

    fn steps_to_royal(&self, cell: usize) -> u8 {
        king_steps(self.sight.geometry.offset(cell, self.royal))
    }

    /// Whether a piece of this kind might attack the royal from the end of a route.
    #[inline]
    fn may_attack(&self, kind: &PieceKind, route: Route) -> bool {
        let movement = &kind.movement;
        let offset = self.sight.geometry.offset(route.to(), self.royal);
        if movement.strikes(offset) || movement.turns_corners() || king_steps(offset) <= movement.area {
            return true;
        }
        let Some((direction, distance)) = along_line(offset) else {
            return false;
        };
        if movement.lines.may_check(direction, distance) {
            return true;
        }
        let after = Sight {
            lifted: &[route.from()],
            ..self.sight
        };
        movement.ranges[direction] >= distance && after.clear(route.to(), direction) + 1 >= distance.into()
    }

    /// Whether moving a piece away might open another's way to the royal.
    #[inline]
    fn discovers(&mut self, from: usize) -> bool {
        // A piece's moves come one after another.
        if self.last_piece.0 != from {
            self.last_piece = (from, self.is_screen(from));
        }
        self.last_piece.1
    }

    fn is_screen(&self, cell: usize) -> bool {
        let geometry = self.sight.geometry;
        let after = Sight {
            lifted: &[cell],
            ..self.sight
        };
        let is_in_line = |other: usize| along_line(geometry.offset(other, cell)).is_some();
        if self.sight.seat.tally.emperors == 0 && is_in_line(self.royal) && after.attacks(self.royal, true) {
            return true;
        }
        for from in self
            .sight
            .seat
            .squares(|pieces| pieces.special)
            .filter(|&from| from != cell)
        {
            let kind = after.kind_at(from);
            let is_in_area = king_steps(geometry.offset(from, cell)) <= kind.movement.area;
            let turns_corners = kind.movement.turns_corners() || is_in_area;
            if turns_corners && after.reaches(from, self.royal, true) {
                return true;
            }
            let may_open_a_burn =
                kind.may_burn && (turns_corners || is_in_line(from) || self.steps_to_royal(cell) == 1);
            if may_open_a_burn
                && geometry
                    .neighbours(self.royal)
                    .any(|next| after.reaches(from, next, false))
            {
                return true;
            }
        }
        // To `attacks` an Emperor reaches everything, so with one only the line can be asked.
        self.sight.seat.tally.emperors > 0 && is_in_line(self.royal)
    }
}

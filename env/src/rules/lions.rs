//! The limits on trading Lions.

use crate::definition::CounterStrike;
use crate::geometry::king_steps;
use crate::position::Mark;
use crate::sight::Sight;
use crate::{Action, Position, Route};

impl Position {
    fn is_enemy_lion(&self, square: usize) -> bool {
        let cell = self.seat().cells[square];
        cell.is_enemy() && self.kind_of(cell).lion
    }

    /// Whether a move ends on an enemy Lion that is not next to the mover.
    fn takes_distant_lion(&self, route: Route) -> bool {
        self.is_enemy_lion(route.to()) && king_steps(self.game.0.geometry.offset(route.from(), route.to())) > 1
    }

    /// Whether the first leg takes a piece that earns the right to take a protected Lion.
    fn is_tsukegui(&self, route: Route) -> bool {
        route
            .via()
            .any(|square| !self.kind_of(self.seat().cells[square]).poor_bridge)
    }

    /// Whether a Lion's move takes a distant Lion that is protected.
    pub(crate) fn takes_protected_lion(&self, action: Action) -> bool {
        let Some(route) = self.game.route(action) else {
            return false;
        };
        if !self.takes_distant_lion(route) || self.is_tsukegui(route) {
            return false;
        }
        let turn = |square| self.game.0.geometry.turn(square);
        let protected = |lifted: &[usize]| {
            Sight {
                lifted,
                ..self.sight(self.side.opponent())
            }
            .attacks(turn(route.to()), false)
        };
        // A piece taken on the way may itself protect, or may have blocked a line.
        protected(&[turn(route.from())]) || route.via().any(|via| protected(&[turn(route.from()), turn(via)]))
    }

    /// Whether a move is barred because a Lion has just been taken.
    pub(crate) fn is_counter_strike(&self, action: Action) -> bool {
        let (Some(mark), Some(route)) = (self.mark, self.game.route(action)) else {
            return false;
        };
        let exposed = (!mark.by_lion).then(|| self.seat_square(self.side, mark.square));
        !self.kind_of(self.seat().cells[route.from()]).lion
            && route
                .via()
                .chain([route.to()])
                .any(|square| self.is_enemy_lion(square) && Some(square) != exposed)
    }

    /// The lion mark that a capture leaves.
    pub(super) fn mark_after(&self, route: Route) -> Option<Mark> {
        let square = route
            .via()
            .chain([route.to()])
            .filter(|&square| self.is_enemy_lion(square))
            .last()?;
        let by_lion = self.kind_of(self.seat().cells[route.from()]).lion;
        let sets_mark = match self.game.0.definition.lions.counter_strike {
            CounterStrike::Off => false,
            CounterStrike::NonLion => !by_lion,
            CounterStrike::Any => !(by_lion && self.takes_distant_lion(route) && self.is_tsukegui(route)),
        };
        sets_mark.then(|| Mark {
            square: self.square_of_cell(square),
            by_lion,
        })
    }
}

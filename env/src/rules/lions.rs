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
        self.is_enemy_lion(route.to()) && king_steps(self.game.tables.geometry.offset(route.from(), route.to())) > 1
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
        let turn = |square| self.game.tables.geometry.turn(square);
        let protected = |lifted: &[usize]| {
            let defender = Sight {
                lifted,
                ..self.sight(self.side.opponent())
            };
            defender.attacks(turn(route.to()), false)
        };
        // A piece taken on the way may itself protect, or may have blocked a line.
        protected(&[turn(route.from())]) || route.via().any(|via| protected(&[turn(route.from()), turn(via)]))
    }

    /// Whether a move is barred because a Lion has just been taken.
    pub(crate) fn is_counter_strike(&self, action: Action) -> bool {
        let Some(mark) = self.mark else {
            return false;
        };
        let Some(route) = self.game.route(action) else {
            return false;
        };
        if self.is_lions_move(route) {
            return false;
        }
        // A Kirin that promoted in taking the Lion may be taken.
        let marked = self.seat_square(self.side, mark.square);
        route
            .visited()
            .any(|square| self.is_enemy_lion(square) && (mark.by_lion || square != marked))
    }

    /// The lion mark that a capture leaves.
    pub(super) fn mark_after(&self, route: Route) -> Option<Mark> {
        let taken = route.visited().filter(|&square| self.is_enemy_lion(square)).last()?;
        let by_lion = self.is_lions_move(route);
        let sets_mark = match self.game.tables.definition.lions.counter_strike {
            CounterStrike::Off => false,
            CounterStrike::NonLion => !by_lion,
            CounterStrike::Any => !(by_lion && self.takes_distant_lion(route) && self.is_tsukegui(route)),
        };
        let square = self.square_of_cell(taken);
        sets_mark.then_some(Mark { square, by_lion })
    }

    fn is_lions_move(&self, route: Route) -> bool {
        self.kind_of(self.cells()[route.from()]).lion
    }
}

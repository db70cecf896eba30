//! The part of the board that decides whether a royal can be taken or burned.

use crate::geometry::SquareSet;
use crate::sight::Sight;
use crate::{Action, Position};

/// A move that changes none of these squares leaves a safe royal safe. Cells are the attacker's.
pub(super) struct Surroundings(SquareSet);

impl Surroundings {
    /// `None` if some piece of the game attacks from afar other than along a line.
    pub fn of(position: &Position, attacker: &Sight, royal: usize) -> Option<Surroundings> {
        let reach = position.game.tables.reach_off_lines?;
        let geometry = attacker.geometry;
        let mut squares = SquareSet::EMPTY;
        squares.insert(&geometry.spots[royal]);
        // A burner needs only to come next to the royal.
        for _ in 0..=reach {
            squares = squares.grown(geometry);
        }
        for target in geometry.neighbours(royal).chain([royal]) {
            let spot = &geometry.spots[target];
            for direction in 0..8 {
                // A piece that skis may stand behind the first on the line.
                let length = (attacker.clear(target, direction) + 2).min(spot.room[direction].into());
                squares.insert_run(spot, direction, 1, length);
            }
        }
        Some(Surroundings(squares))
    }

    #[inline]
    pub fn are_changed_by(&self, position: &Position, action: Action) -> bool {
        let Some(route) = position.game.route(action) else {
            return false;
        };
        let holds = |cell: usize| self.0.contains(&position.game.tables.geometry.spots[cell]);
        holds(route.from()) || holds(route.to()) || position.effects(action).victims().any(|(cell, _)| holds(cell))
    }
}

//! Wins in one move, found without generating moves in the many positions that have none.

use crate::geometry::bits;
use crate::{Action, Ending, MoveList, Position, Side};

/// A double capture leaves one of three.
const NEARLY_BARE: u32 = 3;

impl Position {
    /// A move that wins at once by taking the last royal or baring it.
    pub(crate) fn winning_move(&mut self, scratch: &mut MoveList) -> Option<Action> {
        let (side, enemy) = (self.side, self.seats[self.side.opponent().index()].tally);
        let may_bare = self.game.0.definition.endings.bare_king && enemy.live <= NEARLY_BARE && !self.is_problem();
        if !may_bare && !royals_in_danger(self, side.opponent()) {
            return None;
        }
        self.generate(scratch);
        scratch.iter().copied().find(|&action| {
            let promising = self.removes_enemy(action)
                && (may_bare || self.effects(action).victims().any(|(_, cell)| self.kind_of(cell).royal));
            promising && {
                let played = self.make(action);
                let ending = self.material_ending();
                self.unmake(&played);
                matches!(ending, Some(Ending::Won { winner, .. }) if winner == side)
            }
        })
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
pub(crate) fn royals_in_danger(position: &Position, side: Side) -> bool {
    in_danger_on_any_cpu(position, side)
}

#[inline(always)]
pub(super) fn in_danger_on_any_cpu(position: &Position, side: Side) -> bool {
    let attacker = position.sight(side.opponent());
    let geometry = attacker.geometry;
    let may_be_burned = |royal: usize| {
        let mut burners = attacker
            .seat
            .squares(|squad| squad.special)
            .filter(|&from| attacker.kind_at(from).may_burn);
        burners.any(|from| {
            // A piece that is next to the royal already may promote into a burner by igui.
            let stops_on = |next| next == from || !attacker.cell(next).is_own() && attacker.reaches(from, next, false);
            geometry.neighbours(royal).any(stops_on)
        })
    };
    for royal in position.seats[side.index()].royals().map(|royal| geometry.turn(royal)) {
        let attacked = is_attacked(position, side.opponent(), royal);
        if !(attacked || position.game.0.rules.has_burners && may_be_burned(royal)) {
            return false;
        }
    }
    position.needs_royal(side)
}

/// As [`Sight::attacks`](crate::sight::Sight::attacks) for a royal, but an Emperor spares a protected one.
#[inline(always)]
fn is_attacked(position: &Position, side: Side, royal: usize) -> bool {
    let sight = position.sight(side);
    for (direction, distance) in position.view(side, royal).enemies() {
        let from = sight.geometry.walk(royal, direction, distance.into());
        if sight.kind_at(from).movement.ranges[direction ^ 4] >= distance {
            return true;
        }
    }
    for (word, squad) in sight.seat.squads.iter().enumerate() {
        for from in bits(squad.special).map(|bit| word * 64 + bit) {
            let only_flies = sight.kind_at(from).movement.only_flies();
            if if only_flies {
                !position.is_shielded(side, from, royal)
            } else {
                sight.reaches_by_power(from, royal, true)
            } {
                return true;
            }
        }
    }
    false
}

//! Wins in one move, found without generating moves in the many positions that have none.

use crate::seat::squares_in;
use crate::sight::Sight;
use crate::{Action, Ending, MoveList, Position, Side};
use fearless_simd::{Level, dispatch};

/// A double capture leaves one of three.
const NEARLY_BARE: u32 = 3;

impl Position {
    /// A move that wins at once by taking the last royal or baring it.
    pub(crate) fn winning_move(&mut self, scratch: &mut MoveList) -> Option<Action> {
        let enemy = self.side.opponent();
        let is_nearly_bare = self.seats[enemy.index()].tally.live <= NEARLY_BARE;
        let may_bare = self.game.tables.definition.endings.bare_king && is_nearly_bare && !self.is_problem();
        if !may_bare && !royals_in_danger(self, enemy) {
            return None;
        }

        self.generate(scratch);
        for &action in scratch.iter() {
            let might_win = self.removes_enemy(action) && (may_bare || self.removes_royal(action));
            if might_win && self.wins_by(action) {
                return Some(action);
            }
        }
        None
    }

    fn removes_royal(&self, action: Action) -> bool {
        self.effects(action)
            .victims()
            .any(|(_, victim)| self.kind_of(victim).royal)
    }

    fn wins_by(&mut self, action: Action) -> bool {
        let undo = self.make(action);
        let winner = self.material_ending().and_then(Ending::winner);
        self.unmake(&undo);
        winner == Some(self.side)
    }
}

/// Whether every royal of `side` might be captured or burned, if the other side were to move. It errs towards yes.
pub(crate) fn royals_in_danger(position: &Position, side: Side) -> bool {
    dispatch!(Level::new(), _ => in_danger_on_any_cpu(position, side))
}

#[inline(always)]
pub(super) fn in_danger_on_any_cpu(position: &Position, side: Side) -> bool {
    let attacker = position.sight(side.opponent());
    let has_burners = position.game.tables.has_burners;
    for royal in position.seats[side.index()].royals() {
        let royal = attacker.geometry.turn(royal);
        let in_danger = is_attacked(position, side.opponent(), royal) || has_burners && may_be_burned(&attacker, royal);
        if !in_danger {
            return false;
        }
    }
    position.needs_royal(side)
}

/// Whether a piece that burns, or will on promoting, could stop next to a square.
#[inline(always)]
fn may_be_burned(attacker: &Sight, royal: usize) -> bool {
    for (word, sets) in attacker.seat.sets.iter().enumerate() {
        for from in squares_in(word, sets.special) {
            if !attacker.kind_at(from).may_burn {
                continue;
            }
            for next in attacker.geometry.neighbours(royal) {
                // A piece that is next to the royal already may promote into a burner by igui.
                if next == from || !attacker.cell(next).is_own() && attacker.reaches(from, next, false) {
                    return true;
                }
            }
        }
    }
    false
}

/// As [`Sight::attacks`] for a royal, but an Emperor spares a protected one.
#[inline(always)]
fn is_attacked(position: &Position, side: Side, royal: usize) -> bool {
    let sight = position.sight(side);
    for (direction, distance) in position.view(side, royal).enemies() {
        let from = sight.geometry.walk(royal, direction, distance.into());
        if sight.kind_at(from).movement.ranges[direction ^ 4] >= distance {
            return true;
        }
    }
    for (word, sets) in sight.seat.sets.iter().enumerate() {
        for from in squares_in(word, sets.special) {
            let attacks = if sight.kind_at(from).movement.only_flies() {
                !position.is_safe_from_emperor(side, from, royal)
            } else {
                sight.reaches_by_power(from, royal, true)
            };
            if attacks {
                return true;
            }
        }
    }
    false
}

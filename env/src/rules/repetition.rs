//! Who is to blame for a repetition.

use crate::definition::Blame;
use crate::ending::{DrawReason, Ending, WinReason};
use crate::geometry::SquareSet;
use crate::{Action, MoveList, Position};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Pressure {
    Quiet,
    Chase,
    Check,
}

impl Position {
    /// Judges a cycle of moves that leads from this position back to it. The position ends as it began.
    #[cold]
    pub(crate) fn judge_cycle(&mut self, cycle: impl Iterator<Item = Action>, scratch: &mut MoveList) -> Ending {
        let (blame, ply) = (self.game.0.definition.repetition.blame, self.ply);
        let mut least = [Pressure::Check; 2];
        for action in cycle {
            let side = self.side.index();
            if least[side] == Pressure::Quiet {
                self.make(action);
            } else {
                least[side] = least[side].min(self.make_and_grade(action, blame, scratch));
            }
        }
        self.ply = ply;
        // Under `Attack` a check is no worse than any other attack.
        let guilt = least.map(|level| {
            if blame == Blame::Attack {
                level.min(Pressure::Chase)
            } else {
                level
            }
        });
        let Some(loser) = crate::Side::BOTH
            .into_iter()
            .find(|side| guilt[side.index()] > guilt[1 - side.index()])
        else {
            return Ending::Drawn(DrawReason::Repetition);
        };
        let by = match least[loser.index()] {
            Pressure::Check => WinReason::PerpetualCheck,
            _ => WinReason::PerpetualChase,
        };
        Ending::Won {
            winner: loser.opponent(),
            by,
        }
    }

    fn make_and_grade(&mut self, action: Action, blame: Blame, scratch: &mut MoveList) -> Pressure {
        let before = (blame == Blame::CheckOrChase).then(|| self.removable(scratch).0);
        self.make(action);
        let (checks, chases) = self.with_turn_passed(|again| match blame {
            Blame::Nobody => (false, false),
            Blame::Attack => (
                again.in_check(again.side.opponent()),
                again.mover_attacks(action, scratch),
            ),
            Blame::Check | Blame::CheckOrChase => {
                let (after, checks) = again.removable(scratch);
                let is_new = |before: SquareSet| after.rows.iter().zip(before.rows).any(|(now, then)| now & !then != 0);
                (checks, before.is_some_and(is_new))
            }
        });
        match (checks, chases) {
            (true, _) => Pressure::Check,
            (_, true) => Pressure::Chase,
            _ => Pressure::Quiet,
        }
    }

    /// The enemies that one move could remove, and whether one move could remove all their royals.
    fn removable(&self, scratch: &mut MoveList) -> (SquareSet, bool) {
        self.generate(scratch);
        let royals = self.seats[self.side.opponent().index()].tally.royals as usize;
        let (mut squares, mut all_royals) = (SquareSet::EMPTY, false);
        for effects in scratch.iter().map(|&action| self.effects(action)) {
            effects
                .victims()
                .for_each(|(square, _)| squares.insert(&self.game.0.geometry.spots[square]));
            all_royals |= effects.victims().filter(|&(_, cell)| self.kind_of(cell).royal).count() == royals;
        }
        (squares, all_royals && self.needs_royal(self.side.opponent()))
    }

    /// Whether the piece that made `action` now has a capture of one leg. A pass names no piece, so
    /// every piece that could have passed must have one.
    fn mover_attacks(&self, action: Action, scratch: &mut MoveList) -> bool {
        self.generate(scratch);
        let captures = |from: usize| {
            let mut routes = scratch.iter().filter_map(|&action| self.game.route(action));
            routes.any(|route| route.from() == from && !route.has_via() && self.route_captures(route))
        };
        match self.game.route(action) {
            Some(route) => captures(route.to()),
            None => {
                let sight = self.sight(self.side);
                sight
                    .seat
                    .squares(|squad| squad.special)
                    .filter(|&from| sight.can_pass(from))
                    .all(captures)
            }
        }
    }
}

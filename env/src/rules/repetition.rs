//! Who is to blame for a repetition.

use crate::definition::Blame;
use crate::ending::{DrawReason, Ending, WinReason};
use crate::geometry::SquareSet;
use crate::{Action, MoveList, Position, Side};

/// What a move of a cycle threatens, mildest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Threat {
    Quiet,
    Chase,
    Check,
}

/// What the side to move could capture or burn with one move.
struct Targets {
    squares: SquareSet,
    /// Whether one move could remove all the enemy's royals.
    all_royals: bool,
}

impl Position {
    /// Judges a cycle of moves that leads from this position back to it. The position ends as it began.
    #[cold]
    pub(crate) fn judge_cycle(&mut self, cycle: impl Iterator<Item = Action>, scratch: &mut MoveList) -> Ending {
        let blame = self.game.tables.definition.repetition.blame;
        let ply = self.ply;
        let mut mildest = [Threat::Check; 2];
        for action in cycle {
            let side = self.side.index();
            if mildest[side] == Threat::Quiet {
                self.make(action);
            } else {
                mildest[side] = mildest[side].min(self.make_and_grade(action, blame, scratch));
            }
        }
        self.ply = ply;

        // Under `Attack` a check is no worse than any other attack.
        let worst = if blame == Blame::Attack {
            Threat::Chase
        } else {
            Threat::Check
        };
        let [black, white] = mildest.map(|threat| threat.min(worst));
        if black == white {
            return Ending::Drawn(DrawReason::Repetition);
        }
        let loser = if black > white { Side::Black } else { Side::White };
        let by = match mildest[loser.index()] {
            Threat::Check => WinReason::PerpetualCheck,
            _ => WinReason::PerpetualChase,
        };
        Ending::Won {
            winner: loser.opponent(),
            by,
        }
    }

    fn make_and_grade(&mut self, action: Action, blame: Blame, scratch: &mut MoveList) -> Threat {
        let before = (blame == Blame::CheckOrChase).then(|| self.targets(scratch));
        self.make(action);
        self.with_turn_passed(|again| match blame {
            Blame::Nobody => Threat::Quiet,
            Blame::Attack => again.grade_by_attack(action, scratch),
            Blame::Check | Blame::CheckOrChase => again.grade_by_targets(before, scratch),
        })
    }

    /// Chu's rule, for the side to move if it had just played `action`.
    fn grade_by_attack(&self, action: Action, scratch: &mut MoveList) -> Threat {
        if self.in_check(self.side.opponent()) {
            Threat::Check
        } else if self.mover_attacks(action, scratch) {
            Threat::Chase
        } else {
            Threat::Quiet
        }
    }

    /// Tenjiku's rule. Without the targets `before` the move, nothing is a chase.
    fn grade_by_targets(&self, before: Option<Targets>, scratch: &mut MoveList) -> Threat {
        let after = self.targets(scratch);
        if after.all_royals {
            Threat::Check
        } else if before.is_some_and(|before| after.squares.exceeds(&before.squares)) {
            Threat::Chase
        } else {
            Threat::Quiet
        }
    }

    fn targets(&self, scratch: &mut MoveList) -> Targets {
        let enemy = self.side.opponent();
        let royals = self.seats[enemy.index()].tally.royals;
        let mut squares = SquareSet::EMPTY;
        let mut all_royals = false;
        self.generate(scratch);
        for &action in scratch.iter() {
            let mut royals_taken = 0;
            for (square, victim) in self.effects(action).victims() {
                squares.insert(&self.game.tables.geometry.spots[square]);
                royals_taken += u32::from(self.kind_of(victim).royal);
            }
            all_royals |= royals_taken == royals;
        }
        all_royals &= self.needs_royal(enemy);
        Targets { squares, all_royals }
    }

    /// Whether the piece that made `action` now has a capture of one leg. A pass names no piece, so
    /// every piece that could have passed must have one.
    fn mover_attacks(&self, action: Action, scratch: &mut MoveList) -> bool {
        self.generate(scratch);
        let has_capture = |from: usize| {
            let mut routes = scratch.iter().filter_map(|&action| self.game.route(action));
            routes.any(|route| route.from() == from && !route.has_via() && self.route_captures(route))
        };
        if let Some(route) = self.game.route(action) {
            return has_capture(route.to());
        }
        let sight = self.sight(self.side);
        let special_pieces = sight.seat.squares(|sets| sets.special);
        special_pieces.filter(|&from| sight.can_pass(from)).all(has_capture)
    }
}

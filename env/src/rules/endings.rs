//! The endings that need no history.

use crate::definition::RoyalsTested;
use crate::ending::{DrawReason, Ending, WinReason};
use crate::{Position, Side};

impl Position {
    /// Whether a royal of `side` is attacked.
    pub(crate) fn in_check(&self, side: Side) -> bool {
        let attacker = self.sight(side.opponent());
        self.needs_royal(side)
            && self.seats[side.index()]
                .royals()
                .any(|royal| attacker.attacks(attacker.geometry.turn(royal), true))
    }

    /// The endings that come before having no move: lost royals and a bare king.
    #[inline]
    pub(crate) fn material_ending(&self) -> Option<Ending> {
        let endings = &self.game.tables.definition.endings;
        if self.has_lost_royals(self.side) {
            return Some(self.win(self.side.opponent(), WinReason::RoyalsLost));
        }
        if self.has_lost_royals(self.side.opponent()) && endings.royals_tested == RoyalsTested::Both {
            return Some(self.win(self.side, WinReason::RoyalsLost));
        }
        for side in Side::BOTH {
            if endings.bare_king && self.is_lone(side) && self.is_beaten(side) {
                return Some(self.win(side.opponent(), WinReason::BareKing));
            }
        }
        None
    }

    #[inline]
    fn has_lost_royals(&self, side: Side) -> bool {
        self.seats[side.index()].tally.royals == 0 && self.needs_royal(side)
    }

    /// Whether a side has one royal and nothing else that is alive. That ends no problem.
    #[inline]
    fn is_lone(&self, side: Side) -> bool {
        let tally = &self.seats[side.index()].tally;
        tally.live == 1 && tally.royals == 1 && !self.is_problem()
    }

    /// Whether a lone royal faces an army that it cannot hope to cut down.
    #[cold]
    fn is_beaten(&self, side: Side) -> bool {
        let enemy = self.sight(side.opponent());
        let geometry = enemy.geometry;
        let is_in_army = |square: usize| {
            if !enemy.cell(square).is_own() {
                return false;
            }
            let kind = enemy.kind_at(square);
            kind.in_army && geometry.spots[square].row >= kind.dead_ranks
        };
        let mut royals = self.seats[side.index()].royals();
        let touches_army = royals.any(|royal| geometry.neighbours(geometry.turn(royal)).any(is_in_army));

        let tally = &enemy.seat.tally;
        let is_outnumbered = tally.army >= 3 || tally.army == 2 && !touches_army;
        tally.royals > 0 && is_outnumbered && !self.in_check(side.opponent())
    }

    pub(crate) fn no_moves_ending(&self) -> Ending {
        self.win(self.side.opponent(), WinReason::NoMoves)
    }

    /// The draw that comes last of all: nothing is left but two royals.
    #[inline]
    pub(crate) fn lone_royals_ending(&self) -> Option<Ending> {
        let drawn = self.game.tables.definition.endings.lone_royals_draw
            && Side::BOTH.iter().all(|&side| self.is_lone(side))
            && !Side::BOTH.iter().any(|&side| self.in_check(side));
        drawn.then_some(Ending::Drawn(DrawReason::LoneRoyals))
    }

    /// A win, unless the rules ask the winner for more material than it has.
    fn win(&self, winner: Side, by: WinReason) -> Ending {
        let has_rule = self.game.tables.definition.endings.too_weak_to_win.is_some() && !self.is_problem();
        if has_rule && self.is_too_weak_to_win(winner) {
            return Ending::Drawn(DrawReason::TooWeakToWin);
        }
        Ending::Won { winner, by }
    }

    /// Whether a side lacks a royal, or a second piece that counts.
    fn is_too_weak_to_win(&self, side: Side) -> bool {
        let sight = self.sight(side);
        let kinds = sight.seat.squares(|sets| sets.all).map(|square| sight.kind_at(square));
        let strong_pieces = kinds.filter(|kind| kind.royal || !kind.too_weak_to_win).count();
        sight.seat.tally.royals == 0 || strong_pieces < 2
    }
}

//! The endings that need no history.

use crate::definition::RoyalsTested;
use crate::ending::{DrawReason, Ending, WinReason};
use crate::{MoveList, Position, Side};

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
        let endings = &self.game.0.definition.endings;
        if self.has_lost_royals(self.side) {
            return Some(self.win(self.side.opponent(), WinReason::RoyalsLost));
        }
        if self.has_lost_royals(self.side.opponent()) && endings.royals_tested == RoyalsTested::Both {
            return Some(self.win(self.side, WinReason::RoyalsLost));
        }
        let bare = Side::BOTH
            .into_iter()
            .find(|&side| endings.bare_king && self.is_lone(side) && self.is_beaten(side))?;
        Some(self.win(bare.opponent(), WinReason::BareKing))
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
        let in_army = |square: usize| {
            enemy.cell(square).is_own() && {
                let kind = enemy.kind_at(square);
                kind.in_army && enemy.geometry.spots[square].row >= kind.dead_ranks
            }
        };
        let mut royals = self.seats[side.index()].royals();
        let touches_army = royals.any(|royal| enemy.geometry.neighbours(enemy.geometry.turn(royal)).any(in_army));
        let tally = &enemy.seat.tally;
        tally.royals > 0 && (tally.army >= 3 || tally.army == 2 && !touches_army) && !self.in_check(side.opponent())
    }

    pub(crate) fn no_moves_ending(&self) -> Ending {
        self.win(self.side.opponent(), WinReason::NoMoves)
    }

    /// The draw that comes last of all: nothing is left but two royals.
    #[inline]
    pub(crate) fn lone_royals_ending(&self) -> Option<Ending> {
        let drawn = self.game.0.definition.endings.lone_royals_draw
            && Side::BOTH.iter().all(|&side| self.is_lone(side))
            && !Side::BOTH.iter().any(|&side| self.in_check(side));
        drawn.then_some(Ending::Drawn(DrawReason::LoneRoyals))
    }

    /// A win, unless the rules ask the winner for more material than it has.
    fn win(&self, winner: Side, by: WinReason) -> Ending {
        if self.game.0.definition.endings.too_weak_to_win.is_some() && !self.is_problem() {
            let sight = self.sight(winner);
            let pieces = sight
                .seat
                .squares(|squad| squad.all)
                .map(|square| sight.kind_at(square));
            if sight.seat.tally.royals == 0 || pieces.filter(|kind| kind.royal || !kind.too_weak_to_win).count() < 2 {
                return Ending::Drawn(DrawReason::TooWeakToWin);
            }
        }
        Ending::Won { winner, by }
    }

    /// The number of move sequences of length `depth`. Repetition is ignored.
    ///
    /// ```
    /// assert_eq!(funjin_env::Game::load("chu")?.start().perft(2), 1296);
    /// # Ok::<(), funjin_env::Error>(())
    /// ```
    pub fn perft(&self, depth: u8) -> u64 {
        self.clone().count_sequences(&mut vec![MoveList::new(); depth.into()])
    }

    fn count_sequences(&mut self, lists: &mut [MoveList]) -> u64 {
        let Some((moves, deeper)) = lists.split_first_mut() else {
            return 1;
        };
        if self.material_ending().or_else(|| self.lone_royals_ending()).is_some() {
            return 0;
        }
        self.generate(moves);
        if deeper.is_empty() {
            return moves.len() as u64;
        }
        let count = |&action| {
            let played = self.make(action);
            let count = self.count_sequences(deeper);
            self.unmake(&played);
            count
        };
        moves.iter().map(count).sum()
    }
}

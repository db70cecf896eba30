//! The endings, in the order in which the rules test them.

use super::board::{Board, distance};
use super::rules::{Man, Move, Square};
use funjin_env::{DrawReason, Ending, Side, WinReason};
use std::collections::BTreeSet;

const QUIET: u8 = 0;
const CHASE: u8 = 1;
const CHECK: u8 = 2;

impl Board<'_> {
    fn in_check(&self, side: Side) -> bool {
        self.royals(side).any(|royal| self.is_attacked(royal, 99))
    }

    fn alive(&self, side: Side) -> Vec<(Square, Man)> {
        self.men(side)
            .filter(|&(square, man)| !self.is_dead(man, square))
            .collect()
    }

    fn lone_royal(&self, side: Side) -> Option<Square> {
        match self.alive(side)[..] {
            [(square, man)] if self.kind(man).royal => Some(square),
            _ => None,
        }
    }

    fn is_bare(&self, side: Side) -> bool {
        let Some(royal) = self.lone_royal(side) else {
            return false;
        };
        let mut army = self.alive(side.opponent());
        army.retain(|&(_, man)| !self.rules.lists("endings", "outside_army", man));
        self.royals(side.opponent()).count() > 0
            && army.len() >= 2
            && !self.in_check(side.opponent())
            && (army.len() >= 3 || army.iter().all(|&(square, _)| distance(square, royal) > 1))
    }

    fn win(&self, winner: Side, by: WinReason) -> Ending {
        if self.rules.file["endings"].get("too_weak_to_win").is_some() {
            let is_strong = |man| self.kind(man).royal || !self.rules.lists("endings", "too_weak_to_win", man);
            let has_second = |royal| self.men(winner).any(|(square, man)| square != royal && is_strong(man));
            if !self.royals(winner).any(has_second) {
                return Ending::Drawn(DrawReason::TooWeakToWin);
            }
        }
        Ending::Won { winner, by }
    }

    /// Lost royals, then a bare king.
    pub fn material_ending(&self) -> Option<Ending> {
        let other = self.side.opponent();
        if self.royals(self.side).next().is_none() {
            return Some(self.win(other, WinReason::RoyalsLost));
        }
        if self.royals(other).next().is_none() && self.rules.word("endings", "royals_tested") == "both" {
            return Some(self.win(self.side, WinReason::RoyalsLost));
        }
        let bare = Side::BOTH
            .into_iter()
            .find(|&side| self.rules.flag("endings", "bare_king") && self.is_bare(side))?;
        Some(self.win(bare.opponent(), WinReason::BareKing))
    }

    fn repeats(&self, other: &Board) -> bool {
        (self.side, self.mark) == (other.side, other.mark) && self.cells == other.cells
    }

    /// The squares of the enemies that the side to move could remove with one move.
    fn threats(&self) -> BTreeSet<Square> {
        let enemy = self.side.opponent();
        let removed = |next: Self| {
            self.men(enemy)
                .map(|(at, _)| at)
                .filter(move |&at| !next.holds(at, enemy))
        };
        self.moves()
            .iter()
            .flat_map(|chosen| removed(self.after(chosen)))
            .collect()
    }

    fn has_one_leg_capture(&self, from: Square) -> bool {
        let captures = |chosen: &Move| matches!(chosen, Move::Piece { via, to, .. } if via.is_empty() && !self.victims(from, via, *to).is_empty());
        self.moves_of(from, self.at(from).unwrap()).iter().any(captures)
    }

    /// How hard a move presses the other side.
    fn level(&self, chosen: &Move) -> u8 {
        let again = self.after(chosen).after(&Move::Pass);
        let enemy = self.side.opponent();
        let checks = || {
            again
                .moves()
                .iter()
                .any(|next| again.after(next).royals(enemy).next().is_none())
        };
        let mover_attacks = || match chosen {
            Move::Piece { to, .. } => again.has_one_leg_capture(*to),
            Move::Pass => again
                .men(self.side)
                .all(|(at, _)| !again.can_pass(at) || again.has_one_leg_capture(at)),
        };
        match self.rules.word("repetition", "blame") {
            "attack" if again.in_check(enemy) => CHECK,
            "attack" if mover_attacks() => CHASE,
            "check" | "check-or-chase" if checks() => CHECK,
            "check-or-chase" if !again.threats().is_subset(&self.threats()) => CHASE,
            _ => QUIET,
        }
    }
}

/// A game in progress.
pub struct Record<'a> {
    pub board: Board<'a>,
    /// Each position since the last irreversible move, with the move played in it.
    past: Vec<(Board<'a>, Move)>,
}

impl<'a> Record<'a> {
    pub fn new(board: Board<'a>) -> Record<'a> {
        Record {
            board,
            past: Vec::new(),
        }
    }

    pub fn play(&mut self, chosen: &Move) {
        let next = self.board.after(chosen);
        let before = std::mem::replace(&mut self.board, next);
        let count = |board: &Board| board.cells.iter().flatten().count();
        let one_way = |from| {
            before
                .rules
                .lists("repetition", "irreversible", before.at(from).unwrap())
        };
        if count(&self.board) < count(&before)
            || matches!(*chosen, Move::Piece { from, promotes, .. } if promotes || one_way(from))
        {
            self.past.clear();
        } else {
            self.past.push((before, chosen.clone()));
        }
    }

    pub fn occurrences(&self) -> usize {
        1 + self
            .past
            .iter()
            .filter(|(earlier, _)| earlier.repeats(&self.board))
            .count()
    }

    /// The legal moves and the ending. A finished game has no moves.
    pub fn state(&self) -> (Vec<Move>, Option<Ending>) {
        let board = &self.board;
        let rules = board.rules;
        let count = rules.number("repetition", "count");
        let mut moves = board.moves();
        if rules.flag("repetition", "forbidden") {
            let times = |next: Board| 1 + self.past.iter().filter(|(earlier, _)| earlier.repeats(&next)).count();
            moves.retain(|chosen| times(board.after(chosen)) < count);
        }
        let repeated = self.occurrences() >= count && self.past.len() >= rules.number("repetition", "quiet_plies");
        let lone_royals = rules.flag("endings", "lone_royals_draw")
            && Side::BOTH
                .into_iter()
                .all(|side| board.lone_royal(side).is_some() && !board.in_check(side));
        let ending = if let Some(ending) = board.material_ending() {
            ending
        } else if moves.is_empty() {
            board.win(board.side.opponent(), WinReason::NoMoves)
        } else if repeated {
            self.judge_repetition()
        } else if lone_royals {
            Ending::Drawn(DrawReason::LoneRoyals)
        } else {
            return (moves, None);
        };
        (Vec::new(), Some(ending))
    }

    fn judge_repetition(&self) -> Ending {
        let cycle = || {
            self.past
                .iter()
                .skip_while(|(earlier, _)| !earlier.repeats(&self.board))
        };
        let level = |side| {
            let own = cycle().filter(|(board, _)| board.side == side);
            own.map(|(board, chosen)| board.level(chosen)).min().unwrap()
        };
        let [black, white] = Side::BOTH.map(level);
        let both_attack = self.board.rules.word("repetition", "blame") == "attack" && black.min(white) > QUIET;
        if black == white || both_attack {
            return Ending::Drawn(DrawReason::Repetition);
        }
        Ending::Won {
            winner: if black > white { Side::White } else { Side::Black },
            by: if black.max(white) == CHECK {
                WinReason::PerpetualCheck
            } else {
                WinReason::PerpetualChase
            },
        }
    }
}

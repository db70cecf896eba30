//! Making a move: capture, passive burn, promotion, active burn.

use super::board::Board;
use super::rules::{Man, Move, Square};

impl Board<'_> {
    /// The enemies that a move captures, in order.
    pub(super) fn victims(&self, from: Square, via: &[Square], to: Square) -> Vec<Man> {
        let squares = [&self.swept(from, to), via, &[to]].concat();
        let men = squares.into_iter().filter_map(|square| self.at(square));
        men.filter(|man| man.side != self.side).collect()
    }

    /// What the mover must become, other than by `when = "capture"`.
    fn forced_kind(&self, from: Square, via: &[Square], to: Square) -> Option<usize> {
        let rules = self.rules;
        let man = self.at(from).unwrap();
        let promoted = |man: Man| match self.kind(man) {
            kind if kind.promotes => rules.kind_called(&format!("+{}", kind.id), false),
            _ => man.kind,
        };
        let is_contagious = |victim: &Man| rules.lists("promotion", "contagious", *victim);
        let victims = self.victims(from, via, to);
        let is_immune = self.kind(man).royal || rules.lists("promotion", "immune", man);
        if let Some(victim) = victims.iter().copied().rfind(is_contagious).filter(|_| !is_immune) {
            return Some(promoted(victim));
        }
        let is_forced = match rules.word("promotion", "when") {
            "zone-forced" => rules.in_zone(man.side, to),
            "capture-choice" => victims
                .iter()
                .any(|victim| is_contagious(victim) || self.kind(*victim).id.starts_with('+')),
            _ => false,
        };
        is_forced.then(|| promoted(man))
    }

    fn is_burned_on_arrival(&self, via: &[Square], to: Square) -> bool {
        let survivors = self.around(to).into_iter().filter(|square| !via.contains(square));
        survivors
            .filter_map(|square| self.at(square))
            .any(|man| man.side != self.side && self.kind(man).burns)
    }

    /// Whether the mover has the choice.
    pub(super) fn may_promote(&self, from: Square, via: &[Square], to: Square) -> bool {
        let rules = self.rules;
        let man = self.at(from).unwrap();
        if !self.kind(man).promotes || self.forced_kind(from, via, to).is_some() {
            return false;
        }
        let captures = !self.victims(from, via, to).is_empty();
        let starts_inside = rules.in_zone(man.side, from);
        let ends_inside = rules.in_zone(man.side, to);
        let on_last_rank = rules.ranks_ahead(man.side, to) == 0;
        let allowed = match rules.word("promotion", "when") {
            "zone" => starts_inside || ends_inside,
            "zone-entry" => {
                !starts_inside && ends_inside
                    || starts_inside && captures
                    || on_last_rank && rules.lists("promotion", "last_rank", man)
                    || self.kind(man).armed && ends_inside
            }
            "capture-choice" => return captures && !self.is_burned_on_arrival(via, to),
            _ => false,
        };
        let must_wait = || starts_inside && !on_last_rank && rules.lists("promotion", "waits", man);
        allowed && !must_wait() && !self.is_burned_on_arrival(via, to)
    }

    fn kind_after(&self, from: Square, via: &[Square], to: Square, promotes: bool) -> usize {
        let rules = self.rules;
        let man = self.at(from).unwrap();
        if let Some(forced) = self.forced_kind(from, via, to) {
            return forced;
        }
        let captures = !self.victims(from, via, to).is_empty();
        let kind = self.kind(man);
        if promotes || captures && kind.promotes && rules.word("promotion", "when") == "capture" {
            return rules.kind_called(&format!("+{}", kind.id), false);
        }
        let arms = captures && rules.flag("promotion", "armed") && self.may_promote(from, via, to);
        rules.kind_called(&kind.id, (kind.armed || arms) && rules.in_zone(man.side, to))
    }

    fn mark_after(&self, from: Square, via: &[Square], to: Square) -> Option<(Square, bool)> {
        let taken = *via.iter().chain([&to]).rfind(|&&square| self.has_enemy_lion(square))?;
        let by_lion = self.rules.is_lion(self.at(from).unwrap());
        let is_set = match self.rules.word("lions", "counter_strike") {
            "non-lion" => !by_lion,
            "any" => !(by_lion && self.is_tsukegui(from, via, to)),
            _ => false,
        };
        is_set.then_some((taken, by_lion))
    }

    pub fn after(&self, chosen: &Move) -> Self {
        let mut next = Board {
            side: self.side.opponent(),
            mark: None,
            ply: self.ply + 1,
            ..self.clone()
        };
        let Move::Piece {
            from,
            ref via,
            to,
            promotes,
        } = *chosen
        else {
            return next;
        };
        next.mark = self.mark_after(from, via, to);
        for &square in via.iter().chain([&from, &to]).chain(&self.swept(from, to)) {
            next.set(square, None);
        }
        if self.is_burned_on_arrival(via, to) {
            return next;
        }
        let man = Man {
            side: self.side,
            kind: self.kind_after(from, via, to, promotes),
        };
        next.set(to, Some(man));
        if self.kind(man).burns {
            for square in self
                .around(to)
                .into_iter()
                .filter(|&square| self.holds(square, self.side.opponent()))
            {
                next.set(square, None);
            }
        }
        next
    }
}

//! Making a move: capture, passive burn, promotion, active burn.

use super::board::Board;
use super::rules::{Man, Move, Square};

impl Board<'_> {
    pub(super) fn captures(&self, via: &[Square], to: Square) -> bool {
        !via.is_empty() || self.holds(to, self.side.opponent())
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
        if !self.kind(man).promotes {
            return false;
        }
        let starts_inside = rules.in_zone(man.side, from);
        let ends_inside = rules.in_zone(man.side, to);
        let on_last_rank = rules.ranks_ahead(man.side, to) == 0;
        let allowed = match rules.word("promotion", "when") {
            "zone" => starts_inside || ends_inside,
            "zone-entry" => {
                !starts_inside && ends_inside
                    || starts_inside && self.captures(via, to)
                    || on_last_rank && rules.lists("promotion", "last_rank", man)
                    || self.kind(man).armed && ends_inside
            }
            _ => false,
        };
        let must_wait = || starts_inside && !on_last_rank && rules.lists("promotion", "waits", man);
        allowed && !must_wait() && !self.is_burned_on_arrival(via, to)
    }

    fn kind_after(&self, from: Square, via: &[Square], to: Square, promotes: bool) -> usize {
        let rules = self.rules;
        let man = self.at(from).unwrap();
        let captures = self.captures(via, to);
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
        for &square in via.iter().chain([&from, &to]) {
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

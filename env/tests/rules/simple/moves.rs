//! The moves of a position, one power at a time.

use super::betza::Ray;
use super::board::{Board, distance};
use super::rules::{Man, Move, Square};
use funjin_env::Side;

/// The squares captured in passing, and the last square.
type Path = (Vec<Square>, Square);

fn along(from: Square, step: Square, count: i32) -> Square {
    (from.0 + step.0 * count, from.1 + step.1 * count)
}

/// Rays as steps in rows and columns.
fn facing(side: Side, rays: &[Ray]) -> impl Iterator<Item = Ray> {
    let sign = if side == Side::Black { 1 } else { -1 };
    rays.iter()
        .map(move |&((forward, right), range)| ((-forward * sign, right * sign), range))
}

impl Board<'_> {
    /// Up to `range` squares, ending with the first that is not empty.
    fn slide(&self, from: Square, step: Square, range: i32) -> Vec<Square> {
        let is_reached = |&count: &i32| count == 1 || self.is_open(along(from, step, count - 1));
        (1..=range)
            .take_while(is_reached)
            .map(|count| along(from, step, count))
            .collect()
    }

    /// Every way in which a piece can move, but for passes and an Emperor's flights.
    fn paths(&self, from: Square) -> Vec<Path> {
        let man = self.at(from).unwrap();
        let kind = self.kind(man);
        let enemy = man.side.opponent();
        let steps = |rays| facing(man.side, rays).map(|(step, _)| step);
        let mut ends = Vec::new();
        let mut paths: Vec<Path> = Vec::new();
        for (step, range) in facing(man.side, &kind.moves) {
            ends.extend(self.slide(from, step, range));
        }
        for (step, range) in facing(man.side, &kind.ski) {
            ends.extend(self.slide(along(from, step, 1), step, range - 1));
        }
        for (rays, leap) in kind.onward.iter().zip(2..) {
            for (step, range) in facing(man.side, rays) {
                ends.extend(self.slide(along(from, step, leap - 1), step, range + 1));
            }
        }
        let line = |step: Square| (1..40).map(move |count| along(from, step, count));
        for step in steps(&kind.vault) {
            let mut passed = 0;
            for to in line(step) {
                if passed <= 3 {
                    ends.push(to);
                }
                passed += usize::from(self.at(to).is_some());
            }
        }
        for step in steps(&kind.sweep) {
            let is_lower = |other: Man| !self.kind(other).royal && self.kind(other).rank < kind.rank;
            ends.extend(line(step).take_while(|&to| self.at(to).is_none_or(is_lower)));
        }
        for (step, range) in facing(man.side, &kind.trample) {
            let mut via = Vec::new();
            for to in line(step)
                .take(range as usize)
                .take_while(|&to| !self.holds(to, man.side))
            {
                paths.push((via.clone(), to));
                via.extend(self.holds(to, enemy).then_some(to));
            }
        }
        for step in steps(&kind.hook) {
            for corner in self.slide(from, step, 99) {
                ends.push(corner);
                if self.is_open(corner) {
                    ends.extend(self.slide(corner, (step.1, -step.0), 99));
                    ends.extend(self.slide(corner, (-step.1, step.0), 99));
                }
            }
        }
        for step in steps(&kind.jump) {
            ends.extend(self.slide(from, step, 99));
            for (to, other) in (1..99)
                .map(|n| along(from, step, n))
                .filter_map(|to| Some((to, self.at(to)?)))
            {
                if self.kind(other).royal {
                    break;
                }
                ends.push(to);
                if self.kind(other).rank >= kind.rank {
                    break;
                }
            }
        }
        let mut walkers = vec![from];
        for _ in 0..kind.area {
            walkers = walkers.iter().flat_map(|&square| self.around(square)).collect();
            walkers.sort();
            walkers.dedup();
            ends.extend(&walkers);
            walkers.retain(|&square| self.is_open(square));
        }
        for first in steps(&kind.lion).map(|step| along(from, step, 1)) {
            ends.push(first);
            paths.push((vec![first], from));
            for to in steps(&kind.lion).map(|step| along(first, step, 1)) {
                ends.push(to);
                if distance(from, to) == 2 || self.rules.word("lions", "second_step") == "any" {
                    paths.push((vec![first], to));
                }
            }
        }
        for [one, two] in steps(&kind.sting).map(|step| [1, 2].map(|n| along(from, step, n))) {
            ends.extend([one, two]);
            paths.extend([(vec![one], from), (vec![one], two)]);
        }
        for [one, two, three] in steps(&kind.dog).map(|step| [1, 2, 3].map(|n| along(from, step, n))) {
            ends.extend([one, two, three]);
            paths.extend([from, two, three].map(|to| (vec![one], to)));
            paths.extend([(vec![two], one), (vec![two], three), (vec![one, two], three)]);
        }
        paths.extend(steps(&kind.igui).map(|step| (vec![along(from, step, 1)], from)));
        paths.extend(ends.into_iter().filter(|&to| to != from).map(|to| (Vec::new(), to)));
        paths.retain(|(via, to)| {
            via.iter().all(|&square| self.holds(square, enemy))
                && (*to == from || self.is_open(*to) || self.holds(*to, enemy))
        });
        paths
    }

    /// The squares that a move clears without naming them.
    pub(super) fn swept(&self, from: Square, to: Square) -> Vec<Square> {
        let man = self.at(from).unwrap();
        let length = distance(from, to);
        let steps = facing(man.side, &self.kind(man).sweep).filter(|&(step, _)| along(from, step, length) == to);
        steps
            .flat_map(|(step, _)| (1..length).map(move |count| along(from, step, count)))
            .collect()
    }

    pub(super) fn can_pass(&self, from: Square) -> bool {
        let man = self.at(from).unwrap();
        let kind = self.kind(man);
        let mut steps = [&kind.lion, &kind.sting, &kind.dog]
            .into_iter()
            .flat_map(|rays| facing(man.side, rays));
        steps.any(|(step, _)| self.is_open(along(from, step, 1)))
            || kind.area >= 2 && self.around(from).into_iter().any(|square| self.is_open(square))
    }

    /// Whether the piece on `from` could capture the enemy on `target`, other than by flying.
    pub fn strikes(&self, from: Square, target: Square) -> bool {
        self.paths(from)
            .iter()
            .any(|(via, to)| *to == target || via.contains(&target))
    }

    /// Whether the piece on `target` is attacked from a square at most `reach` away.
    pub(super) fn is_attacked(&self, target: Square, reach: i32) -> bool {
        let enemies = || self.men(self.at(target).unwrap().side.opponent());
        let near = || enemies().filter(|&(from, _)| distance(from, target) <= reach);
        near().any(|(_, man)| self.kind(man).emperor) || near().any(|(from, _)| self.strikes(from, target))
    }

    /// The board with one piece put in the place of another.
    fn with_capture(&self, from: Square, to: Square) -> Self {
        let mut board = self.clone();
        board.set(to, self.at(from));
        board.set(from, None);
        board
    }

    pub fn emperor_may_take(&self, from: Square, to: Square) -> bool {
        let reach = if self.rules.word("emperor", "protectors") == "adjacent" {
            1
        } else {
            99
        };
        !self.with_capture(from, to).is_attacked(to, reach)
    }

    pub(super) fn has_enemy_lion(&self, square: Square) -> bool {
        self.at(square)
            .is_some_and(|man| man.side != self.side && self.rules.is_lion(man))
    }

    pub(super) fn is_tsukegui(&self, from: Square, via: &[Square], to: Square) -> bool {
        let is_worthy = |&square: &Square| !self.rules.lists("lions", "poor_bridges", self.at(square).unwrap());
        self.has_enemy_lion(to) && distance(from, to) > 1 && via.iter().any(is_worthy)
    }

    fn breaks_a_lion_rule(&self, from: Square, via: &[Square], to: Square) -> bool {
        if !self.rules.is_lion(self.at(from).unwrap()) {
            let Some((marked, by_lion)) = self.mark else {
                return false;
            };
            return via
                .iter()
                .chain([&to])
                .any(|&at| self.has_enemy_lion(at) && (by_lion || at != marked));
        }
        if !self.has_enemy_lion(to) || distance(from, to) == 1 || self.is_tsukegui(from, via, to) {
            return false;
        }
        let after = self.with_capture(from, to);
        let protected_without = |&bridge: &Square| {
            let mut opened = after.clone();
            opened.set(bridge, None);
            opened.is_attacked(to, 99)
        };
        after.is_attacked(to, 99) || via.iter().any(protected_without)
    }

    /// The moves of one piece, some of them twice.
    pub(super) fn moves_of(&self, from: Square, man: Man) -> Vec<Move> {
        let mut paths = self.paths(from);
        if self.kind(man).emperor {
            let may_land = |&to: &Square| match self.at(to) {
                Some(other) => other.side != man.side && self.emperor_may_take(from, to),
                None => true,
            };
            paths.extend(self.squares().filter(may_land).map(|to| (Vec::new(), to)));
        }
        let mut moves = Vec::from_iter(self.can_pass(from).then_some(Move::Pass));
        for (via, to) in paths
            .into_iter()
            .filter(|(via, to)| !self.breaks_a_lion_rule(from, via, *to))
        {
            let may_promote = self.may_promote(from, &via, to);
            if may_promote {
                moves.push(Move::Piece {
                    from,
                    via: via.clone(),
                    to,
                    promotes: true,
                });
            }
            if !(may_promote && self.rules.flag("promotion", "forced_when_dead") && self.is_dead(man, to)) {
                moves.push(Move::Piece {
                    from,
                    via,
                    to,
                    promotes: false,
                });
            }
        }
        moves
    }

    /// The moves, whether or not the game is over.
    pub fn moves(&self) -> Vec<Move> {
        let mut moves: Vec<Move> = self
            .men(self.side)
            .flat_map(|(from, man)| self.moves_of(from, man))
            .collect();
        moves.sort();
        moves.dedup();
        moves
    }

    /// Whether all that a piece can do is to go further forward than there is board.
    pub(super) fn is_dead(&self, man: Man, square: Square) -> bool {
        let kind = self.kind(man);
        let powers = [
            &kind.lion,
            &kind.sting,
            &kind.dog,
            &kind.igui,
            &kind.hook,
            &kind.jump,
            &kind.ski,
            &kind.onward.concat(),
            &kind.vault,
            &kind.sweep,
            &kind.trample,
        ];
        let is_plain = !kind.royal && !kind.emperor && kind.area == 0 && powers.iter().all(|rays| rays.is_empty());
        let room = self.rules.ranks_ahead(man.side, square);
        is_plain && !kind.moves.is_empty() && kind.moves.iter().all(|&((forward, _), _)| forward > room)
    }
}

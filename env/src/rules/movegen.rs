//! Move generation.

use super::update::EarlierMoves;
use crate::game::Tables;
use crate::geometry::{SquareSet, directions};
use crate::move_list::{MoveList, Writer};
use crate::piece::{Movement, PieceKind};
use crate::seat::{Seat, squares_in};
use crate::{Action, Position, Side};
use fearless_simd::{Level, Simd, dispatch};

impl Position {
    /// Lists the moves of the side to move, whether or not the game is over. The order depends on
    /// the position alone.
    pub(crate) fn generate(&self, moves: &mut MoveList) {
        self.generate_on(Level::new(), None, moves);
    }

    /// The same on some instruction set, and more quickly if an earlier list is of nearly the same board.
    pub(crate) fn generate_on(&self, level: Level, earlier: Option<&EarlierMoves>, moves: &mut MoveList) {
        let most = self.seat().tally.most_moves as usize;
        dispatch!(level, simd => moves.fill(most, #[inline(always)] |out| self.write_moves(simd, earlier, out)));
        if self.mark.is_some() {
            moves.retain(|action| !self.is_counter_strike(action));
        }
    }

    /// Returns how many are the plain sliders'.
    #[inline(always)]
    fn write_moves<S: Simd>(&self, simd: S, earlier: Option<&EarlierMoves>, out: &mut Writer) -> usize {
        let is_updated = match earlier {
            Some(earlier) => self.update_sliders(simd, earlier, out),
            None => false,
        };
        if !is_updated {
            for (word, sets) in self.seat().sets.iter().enumerate() {
                for from in squares_in(word, sets.all & !sets.special) {
                    self.write_slider(simd, from, out);
                }
            }
        }
        let sliders = out.len;
        self.write_special_pieces(simd, out);
        sliders
    }

    /// Writes the moves of a plain slider: a piece that has only slides and steps.
    #[inline(always)]
    pub(super) fn write_slider<S: Simd>(&self, simd: S, from: usize, out: &mut Writer) {
        let tables = &*self.game.tables;
        let kind = self.kind_of(self.cells()[from]);
        let slides = self.view(self.side, from).slides(kind.movement.ranges);
        let advance = usize::from(slides[0].max(slides[1]).max(slides[7]));
        let reaches_zone = from.saturating_sub(advance * tables.geometry.files) < tables.choice_end;

        let start = out.len;
        out.push_runs(simd, &tables.actions.origins[from].slides, slides);
        if kind.chooses_promotion & reaches_zone {
            self.add_promotions(kind, from, start, out);
        }
    }

    /// Writes the moves of the other pieces, and then the pass.
    #[inline(always)]
    fn write_special_pieces<S: Simd>(&self, simd: S, out: &mut Writer) {
        let tables = &*self.game.tables;
        let seat = self.seat();
        let mut can_pass = false;
        for (word, sets) in seat.sets.iter().enumerate() {
            for from in squares_in(word, sets.special) {
                let kind = &tables.kinds[seat.cells[from].kind()];
                let slides = self.view(self.side, from).slides(kind.movement.ranges);
                let start = out.len;
                out.push_runs(simd, &tables.actions.origins[from].slides, slides);
                self.add_special(from, kind, slides, start, out);
                if kind.chooses_promotion {
                    self.add_promotions(kind, from, start, out);
                }
                can_pass = can_pass || self.sight(self.side).can_pass(from);
            }
        }
        out.push_if(can_pass, Action::PASS);
    }

    /// Adds the other moves of a piece whose `slides` have been written from index `start`.
    #[inline(always)]
    fn add_special(&self, from: usize, kind: &PieceKind, slides: [u8; 8], start: usize, out: &mut Writer) {
        let tables = &*self.game.tables;
        let seat = self.seat();
        let movement = &kind.movement;
        let mut may_take_lion = movement.far;
        if movement.only_jumps {
            self.for_each_jump::<false>(self.side, from, |to| {
                let action = tables.actions.plain_from(from, seat.cells.len()).to(to);
                out.push_if(seat.cells[to].is_enemy(), action);
            });
        } else if movement.far {
            // The general path lists the slides again.
            out.len = start;
            self.add_far(from, movement, out);
            if !movement.tramples.is_empty() {
                self.add_tramples(from, movement, out);
            }
        } else {
            let plain = tables.actions.plain_from(from, seat.cells.len());
            for leap in &movement.leaps {
                // A leap off the board lands on the piece itself, which rules it out.
                let to = tables.geometry.shift_or_stay(from, leap.offset);
                let target = seat.cells[to];
                out.push_if(!target.is_own() & !leap.is_within(slides), plain.to(to));
                may_take_lion |= kind.lion && tables.kinds.get(target.kind()).is_some_and(|victim| victim.lion);
            }
        }

        if movement.passes_far || self.view(self.side, from).adjacent_enemies().next().is_some() {
            add_captures_in_passing(tables, seat, from, movement, out);
        }
        if kind.lion && may_take_lion {
            out.retain_since(start, |action| !self.takes_protected_lion(action));
        }
    }

    /// Visits the pieces, of either side, that a general reaches by jumping at least one; with
    /// `COVER`, the empty squares too.
    #[inline(always)]
    pub(super) fn for_each_jump<const COVER: bool>(&self, side: Side, from: usize, mut visit: impl FnMut(usize)) {
        let sight = self.sight(side);
        let geometry = sight.geometry;
        let movement = &sight.kind_at(from).movement;
        for direction in directions(movement.jump) {
            let next_piece = |square| {
                let distance = self.view(side, square).nearest(direction)?;
                Some(geometry.walk(square, direction, distance))
            };
            let mut reached = next_piece(from);
            while let Some(hurdle) = reached
                && !sight.kind_at(hurdle).stops_jump(movement.rank)
            {
                if COVER {
                    for gap in 0..sight.clear(hurdle, direction) {
                        visit(geometry.walk(hurdle, direction, gap + 1));
                    }
                }
                reached = next_piece(hurdle);
                if let Some(to) = reached
                    && !sight.kind_at(to).royal
                {
                    visit(to);
                }
            }
        }
    }

    /// Adds all the plain moves of a piece that may reach one square in several ways.
    #[inline(always)]
    fn add_far(&self, from: usize, movement: &Movement, out: &mut Writer) {
        let tables = &*self.game.tables;
        let seat = self.seat();
        let geometry = &tables.geometry;
        let mut targets = SquareSet::EMPTY;
        self.sight(self.side).add_targets::<false>(from, movement, &mut targets);
        if movement.emperor {
            self.add_emperor_targets(from, &mut targets);
        }
        for row in 0..geometry.ranks {
            targets.rows[row] &= !seat.row(row, geometry).own;
        }

        let plain = tables.actions.plain_from(from, geometry.squares());
        targets.for_each(geometry, |to| out.push_if(true, plain.to(to)));
    }
}

#[inline(always)]
fn add_captures_in_passing(tables: &Tables, seat: &Seat, from: usize, movement: &Movement, out: &mut Writer) {
    for group in &movement.passing {
        let victim = tables.geometry.shift_or_stay(from, group.first);
        if !seat.cells[victim].is_enemy() {
            continue;
        }
        for &pattern in &group.patterns {
            let Some(action) = tables.actions.passing(from, pattern.into()) else {
                continue;
            };
            let route = tables.actions.routes[action.index()];
            let lands = route.to() == from || !seat.cells[route.to()].is_own();
            out.push_if(lands && route.via().all(|square| seat.cells[square].is_enemy()), action);
        }
    }
}

//! Move generation.

use crate::game::Tables;
use crate::game::kind::PieceKind;
use crate::game::movement::Movement;
use crate::geometry::{SquareSet, bits};
use crate::move_list::{MoveList, Writer};
use crate::seat::Seat;
use crate::{Action, Position};

impl Position {
    /// Lists the moves of the side to move, whether or not the game is over. The order depends on
    /// the position alone.
    pub(crate) fn generate(&self, moves: &mut MoveList) {
        generate(self, moves);
        if self.mark.is_some() {
            moves.retain(|action| !self.is_counter_strike(action));
        }
    }

    /// Adds the moves of a piece that has more than slides and steps. `slides` are those written.
    #[inline(always)]
    fn add_special(&self, from: usize, kind: &PieceKind, slides: &[u32; 8], start: usize, out: &mut Writer) {
        let (tables, seat, movement) = (&*self.game.0, self.seat(), &kind.movement);
        let mut takes_lion = false;
        if movement.far {
            out.len = start;
            self.add_far(from, movement, out);
            takes_lion = true;
        } else {
            let (first, row) = tables.actions.plain_row(from, seat.cells.len());
            for leap in &movement.leaps {
                let to = tables.geometry.shift(from, leap.offset).unwrap_or(from);
                let slid_there = slides[usize::from(leap.direction & 7)] >= leap.distance.into();
                out.push_if(!seat.cells[to].is_own() & !slid_there, Action(first + u32::from(row[to])));
                takes_lion |= seat.cells[to].is_enemy();
            }
        }
        add_captures_in_passing(tables, seat, from, movement, out);
        if kind.lion && takes_lion {
            out.retain_since(start, |action| !self.takes_protected_lion(action));
        }
    }

    /// Adds all the plain moves of a piece that may reach one square in several ways.
    #[inline(always)]
    fn add_far(&self, from: usize, movement: &Movement, out: &mut Writer) {
        let (tables, seat) = (&*self.game.0, self.seat());
        let geometry = &tables.geometry;
        let mut targets = SquareSet::EMPTY;
        self.sight(self.side).add_targets::<false>(from, movement, &mut targets);
        if movement.emperor {
            self.add_emperor_targets(from, &mut targets);
        }
        for row in 0..geometry.ranks {
            targets.rows[row] &= !seat.row(row, geometry).own;
        }
        let (first, row) = tables.actions.plain_row(from, geometry.squares());
        targets.for_each(geometry, |to| out.push_if(true, Action(first + u32::from(row[to]))));
    }
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+bmi2+lzcnt+popcnt"))]
fn generate(position: &Position, moves: &mut MoveList) {
    let (tables, seat) = (&*position.game.0, position.seat());
    moves.fill(
        seat.tally.most_moves as usize,
        #[inline(always)]
        |out| {
            let mut can_pass = false;
            for (word, squad) in seat.squads.iter().enumerate() {
                for from in bits(squad.all & !squad.special).map(|bit| word * 64 + bit) {
                    let (kind, start) = (&tables.kinds[seat.cells[from].kind()], out.len);
                    let slides = add_slides(tables, seat, from, kind, out);
                    let advance = slides[0].max(slides[1]).max(slides[7]) as usize;
                    if kind.chooses_promotion
                        & tables.rules.in_zone(from.saturating_sub(advance * tables.geometry.files))
                    {
                        position.add_promotions(kind, start, out);
                    }
                }
            }
            for (word, squad) in seat.squads.iter().enumerate() {
                for from in bits(squad.special).map(|bit| word * 64 + bit) {
                    let (kind, start) = (&tables.kinds[seat.cells[from].kind()], out.len);
                    let slides = add_slides(tables, seat, from, kind, out);
                    position.add_special(from, kind, &slides, start, out);
                    if kind.chooses_promotion {
                        position.add_promotions(kind, start, out);
                    }
                    can_pass = can_pass || position.sight(position.side).can_pass(from);
                }
            }
            out.push_if(can_pass, Action::PASS);
        },
    );
}

/// Adds a piece's slides and steps, and returns how many go in each direction.
#[inline(always)]
fn add_slides(tables: &Tables, seat: &Seat, from: usize, kind: &PieceKind, out: &mut Writer) -> [u32; 8] {
    let mut slides = seat.slide_room(&tables.geometry.spots[from]);
    let first = &tables.actions.origins[from].slides;
    for direction in 0..8 {
        slides[direction] = slides[direction].min(kind.movement.ranges[direction].into());
        out.push_run(first[direction], slides[direction]);
    }
    slides
}

#[inline(always)]
fn add_captures_in_passing(tables: &Tables, seat: &Seat, from: usize, movement: &Movement, out: &mut Writer) {
    for (first, patterns) in &movement.passing {
        if !seat.cells[tables.geometry.shift(from, *first).unwrap_or(from)].is_enemy() {
            continue;
        }
        for action in patterns.iter().filter_map(|&pattern| tables.actions.passing(from, pattern.into())) {
            let route = tables.actions.routes[action.index()];
            let lands = route.to() == from || !seat.cells[route.to()].is_own();
            out.push_if(lands && route.via().all(|square| seat.cells[square].is_enemy()), action);
        }
    }
}

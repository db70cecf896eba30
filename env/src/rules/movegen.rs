//! Move generation.

use crate::game::Tables;
use crate::game::kind::PieceKind;
use crate::game::movement::Movement;
use crate::geometry::{SquareSet, bits, directions};
use crate::move_list::{MoveList, Writer};
use crate::seat::Seat;
use crate::{Action, Position, Side};

impl Position {
    /// Lists the moves of the side to move, whether or not the game is over. The order depends on
    /// the position alone.
    pub(crate) fn generate(&self, moves: &mut MoveList) {
        generate(self, moves);
        if self.mark.is_some() {
            moves.retain(|action| !self.is_counter_strike(action));
        }
    }

    #[inline(always)]
    pub(super) fn write_moves(&self, out: &mut Writer) {
        let (tables, seat) = (&*self.game.0, self.seat());
        let (kinds, origins, cells) = (&tables.kinds[..], &tables.actions.origins[..], &*seat.cells);
        let ramp = std::hint::black_box([0, 1, 2, 3, 4, 5, 6, 7]);
        let mut staged = [(0, [0; 8], None); 64];
        for (word, squad) in seat.squads.iter().enumerate() {
            // Where a piece's moves go is known only late, and many CPUs hold back later reads until
            // it is. So all the reading is done first.
            let mut count = 0;
            for from in bits(squad.all & !squad.special).map(|bit| word * 64 + bit) {
                let kind = &kinds[cells[from].kind()];
                let slides = self.view(self.side, from).slides(kind.movement.ranges);
                let advance = usize::from(slides[0].max(slides[1]).max(slides[7]));
                let near_zone = tables
                    .rules
                    .in_zone(from.saturating_sub(advance * tables.geometry.files));
                staged[count % 64] = (from, slides, (kind.chooses_promotion & near_zone).then_some(kind));
                count += 1;
            }
            for &(from, slides, promoting) in &staged[..count] {
                let start = out.len;
                out.push_runs(origins[from].slides, slides, ramp);
                if let Some(kind) = promoting {
                    self.add_promotions(kind, start, out);
                }
            }
        }
        let mut can_pass = false;
        for (word, squad) in seat.squads.iter().enumerate() {
            for from in bits(squad.special).map(|bit| word * 64 + bit) {
                let (kind, start) = (&kinds[cells[from].kind()], out.len);
                let slides = self.view(self.side, from).slides(kind.movement.ranges);
                out.push_runs(origins[from].slides, slides, ramp);
                self.add_special(from, kind, slides, start, out);
                if kind.chooses_promotion {
                    self.add_promotions(kind, start, out);
                }
                can_pass = can_pass || self.sight(self.side).can_pass(from);
            }
        }
        out.push_if(can_pass, Action::PASS);
    }

    /// Adds the other moves of a piece whose `slides` have been written from index `start`.
    #[inline(always)]
    fn add_special(&self, from: usize, kind: &PieceKind, slides: [u8; 8], start: usize, out: &mut Writer) {
        let (tables, seat, movement) = (&*self.game.0, self.seat(), &kind.movement);
        let mut may_take_lion = movement.far;
        if movement.only_jumps {
            self.for_each_jump::<false>(self.side, from, |to| {
                out.push_if(
                    seat.cells[to].is_enemy(),
                    tables.actions.plain(from, to, seat.cells.len()),
                );
            });
        } else if movement.far {
            out.len = start;
            self.add_far(from, movement, out);
        } else {
            let (first, row) = tables.actions.plain_row(from, seat.cells.len());
            for leap in &movement.leaps {
                let to = tables.geometry.shift(from, leap.offset).unwrap_or(from);
                let slid_there = slides[usize::from(leap.direction & 7)] >= leap.distance;
                out.push_if(
                    !seat.cells[to].is_own() & !slid_there,
                    Action(first + u32::from(row[to])),
                );
                may_take_lion |= kind.lion && tables.kinds.get(seat.cells[to].kind()).is_some_and(|kind| kind.lion);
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
        let (geometry, movement) = (sight.geometry, &sight.kind_at(from).movement);
        for direction in directions(movement.jump) {
            let next = |square| Some(geometry.walk(square, direction, self.view(side, square).nearest(direction)?));
            let mut reached = next(from);
            while let Some(over) = reached.filter(|&over| !sight.kind_at(over).stops_jump(movement.rank)) {
                if COVER {
                    (0..sight.clear(over, direction)).for_each(|gap| visit(geometry.walk(over, direction, gap + 1)));
                }
                reached = next(over);
                reached
                    .into_iter()
                    .filter(|&to| !sight.kind_at(to).royal)
                    .for_each(&mut visit);
            }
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
    moves.fill(
        position.seat().tally.most_moves as usize,
        #[inline(always)]
        |out| position.write_moves(out),
    );
}

#[inline(always)]
fn add_captures_in_passing(tables: &Tables, seat: &Seat, from: usize, movement: &Movement, out: &mut Writer) {
    for (first, patterns) in &movement.passing {
        if !seat.cells[tables.geometry.shift(from, *first).unwrap_or(from)].is_enemy() {
            continue;
        }
        for action in patterns
            .iter()
            .filter_map(|&pattern| tables.actions.passing(from, pattern.into()))
        {
            let route = tables.actions.routes[action.index()];
            let lands = route.to() == from || !seat.cells[route.to()].is_own();
            out.push_if(lands && route.via().all(|square| seat.cells[square].is_enemy()), action);
        }
    }
}

//! What follows from where the royals stand. They move seldom, so it is kept until one does.

use super::piece::{Seat, nearness};
use super::threat::Threat;
use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use funjin_env::inspect::{InspectKind, InspectPosition, TRACKED_LANES};
use funjin_env::{Game, Position, Side};

/// Its arrays are by side, and then by square from Black's seat.
pub(super) struct Royals {
    /// Of each square, or of each cell.
    pub rows: Vec<u8>,
    columns: Vec<u8>,
    /// King steps to the side's nearest royal.
    pub steps: [Vec<u8>; 2],
    /// The class of the side's piece there.
    pub nearness: [Vec<u8>; 2],
    /// What the side's undefended pieces face.
    pub loose: [Threat; 2],
}

impl Royals {
    pub fn new(game: &Game) -> Royals {
        let squares = 0..game.squares().next_multiple_of(TRACKED_LANES);
        let blank = vec![0; squares.end];
        Royals {
            rows: squares.clone().map(|square| (square / game.files()) as u8).collect(),
            columns: squares.map(|square| (square % game.files()) as u8).collect(),
            steps: [blank.clone(), blank.clone()],
            nearness: [blank.clone(), blank],
            loose: [Threat::Loose; 2],
        }
    }

    #[inline(always)]
    pub fn update<S: Simd>(&mut self, simd: S, position: &Position, sees_attacks: bool) {
        let seat = Seat::of_mover(position);
        let mut has_emperor = [false; 2];
        for side in Side::BOTH {
            self.steps[side.index()].fill(u8::MAX);
            for cell in position.royal_cells(side) {
                self.add_royal(simd, side, seat.turn(cell));
                let kind = &position.game().kinds()[position.cells()[cell].kind()];
                has_emperor[side.index()] |= sees_attacks && kind.is_emperor();
            }
        }

        for own in 0..2 {
            self.loose[own] = Threat::when_loose(has_emperor[own], has_emperor[1 - own]);
            let steps = self.steps[own]
                .as_chunks()
                .0
                .iter()
                .zip(self.steps[1 - own].as_chunks().0);
            for (classes, (to_own, to_enemy)) in self.nearness[own].as_chunks_mut().0.iter_mut().zip(steps) {
                nearness(
                    u8x32::load_array_ref(simd, to_own),
                    u8x32::load_array_ref(simd, to_enemy),
                )
                .store_array(classes);
            }
        }
    }

    #[inline(always)]
    fn add_royal<S: Simd>(&mut self, simd: S, side: Side, royal: usize) {
        let places = self.rows.as_chunks().0.iter().zip(self.columns.as_chunks().0);
        for (steps, (rows, columns)) in self.steps[side.index()].as_chunks_mut().0.iter_mut().zip(places) {
            let down = distances(u8x32::load_array_ref(simd, rows), self.rows[royal]);
            let across = distances(u8x32::load_array_ref(simd, columns), self.columns[royal]);
            down.max(across)
                .min(u8x32::load_array_ref(simd, steps))
                .store_array(steps);
        }
    }
}

#[inline(always)]
fn distances<S: Simd>(places: u8x32<S>, other: u8) -> u8x32<S> {
    places.max(other) - places.min(other)
}

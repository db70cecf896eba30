//! Dense inputs about empty squares, which no piece's features show: the pressure on each side's royals, and the
//! ground that it holds.

use super::royals::Royals;
use crate::sparse::lanes::LANES;
use fearless_simd::prelude::*;
use fearless_simd::u8x32;
use funjin_env::Game;
use funjin_env::inspect::{AttackerLanes, Attackers};

/// The inputs about one side.
pub(super) const OF_A_SIDE: usize = 11;
const WORD: usize = 64;

/// What one side has on 64 squares, a bit each.
#[derive(Clone, Copy, Default)]
struct Presence {
    pieces: u64,
    attacked: u64,
    attacked_twice: u64,
    /// The squares at 0, 1 and 2 king steps from its nearest royal.
    rings: [u64; 3],
    /// The third of the board that is nearest to it.
    home: u64,
}

/// Its words go by square from Black's seat.
pub(super) struct Control {
    words: Vec<[Presence; 2]>,
    squares: usize,
}

impl Control {
    pub fn new(game: &Game) -> Control {
        let squares = game.squares();
        let mut words = vec![[Presence::default(); 2]; squares.div_ceil(WORD)];
        for square in 0..game.ranks() / 3 * game.files() {
            for (side, square) in [squares - 1 - square, square].into_iter().enumerate() {
                words[square / WORD][side].home |= 1 << (square % WORD);
            }
        }
        Control { words, squares }
    }

    pub fn clear(&mut self) {
        for presence in self.words.as_flattened_mut() {
            presence.pieces = 0;
        }
    }

    /// Takes each side's piece on a square, or that it has none.
    #[inline(always)]
    pub fn set_occupant(&mut self, square: usize, has_piece: [bool; 2]) {
        let bit = square % WORD;
        for (presence, has_piece) in self.words[square / WORD].iter_mut().zip(has_piece) {
            presence.pieces = presence.pieces & !(1 << bit) | u64::from(has_piece) << bit;
        }
    }

    #[inline(always)]
    pub fn set_royals<S: Simd>(&mut self, simd: S, royals: &Royals) {
        for (side, steps) in royals.steps.iter().enumerate() {
            for (index, (word, steps)) in self.words.iter_mut().zip(steps.chunks(WORD)).enumerate() {
                let on_board = u64::MAX >> WORD.saturating_sub(self.squares - WORD * index);
                for (distance, ring) in word[side].rings.iter_mut().enumerate() {
                    *ring = 0;
                    for (half, steps) in steps.as_chunks().0.iter().enumerate() {
                        let is_in_ring = u8x32::load_array_ref(simd, steps).simd_eq(distance as u8);
                        *ring |= is_in_ring.to_bitmask() << (32 * half);
                    }
                    *ring &= on_board;
                }
            }
        }
    }

    #[inline(always)]
    pub fn set_attacks<S: Simd>(&mut self, simd: S, side: usize, attackers: &[Attackers]) {
        for (word, attackers) in self.words.iter_mut().zip(attackers.chunks(WORD)) {
            let mut attacked = 0;
            let mut attacked_twice = 0;
            for (index, attackers) in attackers.as_chunks().0.iter().enumerate() {
                let attackers = AttackerLanes::load(simd, attackers);
                attacked |= attackers.any().to_bitmask() << (LANES * index);
                attacked_twice |= attackers.several().to_bitmask() << (LANES * index);
            }
            word[side].attacked = attacked;
            word[side].attacked_twice = attacked_twice;
        }
    }

    /// Each is mostly between 0 and 2.
    #[inline(always)]
    pub fn inputs(&self, side: usize) -> [f32; OF_A_SIDE] {
        let mut counts = [0; 10];
        for word in &self.words {
            let own = &word[side];
            let enemy = &word[1 - side];
            let [royals, inner, outer] = own.rings;
            let held = own.attacked & !enemy.attacked;
            let sets = [
                royals,
                royals & enemy.attacked,
                inner & !own.pieces & !enemy.attacked,
                inner & enemy.attacked,
                // The royal itself is one defender.
                inner & enemy.attacked & !own.attacked_twice,
                inner & enemy.attacked_twice,
                outer & enemy.attacked,
                outer & enemy.attacked & !own.attacked,
                held,
                held & enemy.home,
            ];
            for (count, set) in counts.iter_mut().zip(sets) {
                *count += set.count_ones();
            }
        }

        let [
            royals,
            checks,
            flights,
            inner,
            weak,
            stormed,
            outer,
            lost,
            held,
            invaded,
        ] = counts.map(|count| count as f32);
        // With a royal to spare, pressure on the other matters little.
        let danger = if royals > 1.0 { 0.25 } else { 1.0 };
        let squares = self.squares as f32;
        [
            f32::from(royals > 1.0),
            danger * checks,
            danger * flights / 4.0,
            danger * f32::from(flights == 0.0 && inner > 0.0),
            danger * inner / 3.0,
            danger * weak / 2.0,
            danger * stormed / 2.0,
            danger * outer / 6.0,
            danger * lost / 4.0,
            4.0 * held / squares - 1.0,
            12.0 * invaded / squares,
        ]
    }
}

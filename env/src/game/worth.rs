//! Piece values from mobility, so that they serve any game.
//!
//! A piece is worth the squares that it can expect to reach on a partly filled board. The constants
//! give about the usual Chu scale: Gold 1, Rook 2, Free King 4 and Lion 7.
//!
//! Networks are shown these values and tiers, so changing them needs a new checkpoint format.

use super::movement::Movement;
use crate::geometry::{Geometry, MAX_EDGE, Offset, directions};

/// The chance that a square is empty.
const OPEN: f64 = 0.75;
/// Forward moves make the attacks.
const FORWARD_BONUS: f64 = 1.3;
/// A capture in passing or over other pieces needs a victim in just the right place.
const PASSING_MOVE: f64 = 0.15;
const JUMP_CAPTURE: f64 = 0.4;
/// An Emperor reaches every square, but can take little.
const EMPEROR_MOBILITY: f64 = 30.0;
const BURN_FACTOR: f64 = 1.8;
/// Many moves on one piece are worth more than the same spread over several.
const SYNERGY: f64 = 1.15;
const SCALE: f64 = 25.0;
/// What a spare life adds to a royal.
const ROYAL_BONUS: u32 = 400;

pub(super) fn estimate(movement: &Movement, royal: bool, geometry: &Geometry) -> u32 {
    let (files, ranks) = (geometry.files as f64, geometry.ranks as f64);
    // The share of origins from which an offset stays on the board, weighted for direction.
    let value = |(rows, columns): Offset| {
        let fits = (ranks - f64::from(rows.abs())).max(0.0) * (files - f64::from(columns.abs())).max(0.0);
        fits / (files * ranks) * if rows < 0 { FORWARD_BONUS } else { 1.0 }
    };
    let at = |direction: usize, distance: u8| {
        let (rows, columns) = crate::geometry::DIRECTIONS[direction];
        value((rows * distance as i8, columns * distance as i8))
    };
    let slide = |direction: usize, first: u8, last: u8| -> f64 {
        (first..=last)
            .map(|n| at(direction, n) * OPEN.powi(i32::from(n - first)))
            .sum()
    };
    let far = MAX_EDGE as u8;
    let mut mobility = 0.0;
    for direction in 0..8 {
        mobility += slide(direction, 1, movement.ranges[direction]) + slide(direction, 2, movement.ski[direction]);
    }
    for direction in directions(movement.hook) {
        let turns = slide((direction + 2) % 8, 1, far) + slide((direction + 6) % 8, 1, far);
        // Two routes often lead to one square.
        mobility += slide(direction, 1, far) * OPEN * turns * OPEN;
    }
    for direction in directions(movement.jump) {
        mobility += JUMP_CAPTURE * ((1..=far).map(|n| at(direction, n)).sum::<f64>() - slide(direction, 1, far));
    }
    mobility += movement.leaps.iter().map(|leap| value(leap.offset)).sum::<f64>();
    mobility += PASSING_MOVE * movement.patterns().count() as f64;
    mobility += (1..=movement.area)
        .map(|ring| 6.0 * f64::from(ring) * OPEN.powi(ring.into()))
        .sum::<f64>();
    mobility += if movement.emperor { EMPEROR_MOBILITY } else { 0.0 };
    mobility *= if movement.burns { BURN_FACTOR } else { 1.0 };
    (SCALE * mobility.powf(SYNERGY)).round().max(1.0) as u32 + if royal { ROYAL_BONUS } else { 0 }
}

/// Groups values into eight tiers, so that "attacked by something cheaper" is one comparison.
pub(super) fn tier(worth: u32) -> u8 {
    [80, 160, 280, 480, 800, 1300, 2400]
        .iter()
        .filter(|&&least| worth >= least)
        .count() as u8
}

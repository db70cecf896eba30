//! Piece values from mobility, so that they serve any game.
//!
//! A piece is worth the squares that it can expect to reach on a partly filled board. The constants
//! give about the usual Chu scale: Gold 1, Rook 2, Free King 4 and Lion 7.
//!
//! Networks are shown these values and tiers, so changing them needs a new checkpoint format.

use super::lines::{Lines, SKI_LANDINGS, VAULT_HURDLES};
use super::movement::Movement;
use crate::definition::betza::UNLIMITED;
use crate::geometry::{Geometry, Offset, directions, right_angles, step_times};

/// The chance that a square is empty.
const OPEN: f64 = 0.75;
/// Forward moves make the attacks.
const FORWARD_BONUS: f64 = 1.3;
/// A capture in passing or over other pieces needs a victim in just the right place.
const PASSING_MOVE: f64 = 0.15;
const JUMP_CAPTURE: f64 = 0.4;
/// A sweep takes several pieces at once, but friends among them.
const SWEEP_CAPTURE: f64 = 0.7;
/// An Emperor reaches every square, but can take little.
const EMPEROR_MOBILITY: f64 = 30.0;
const BURN_FACTOR: f64 = 1.8;
/// Many moves on one piece are worth more than the same spread over several.
const SYNERGY: f64 = 1.15;
const SCALE: f64 = 25.0;
/// What a spare life adds to a royal.
const ROYAL_BONUS: u32 = 400;
/// The least worth of each tier after the first.
const TIERS: [u32; 7] = [80, 160, 280, 480, 800, 1300, 2400];
pub(super) const ROYAL_TIER: u8 = TIERS.len() as u8;

pub(super) fn estimate(movement: &Movement, royal: bool, geometry: &Geometry) -> u32 {
    let scaled = SCALE * mobility(movement, geometry).powf(SYNERGY);
    let worth = scaled.round().max(1.0) as u32;
    if royal { worth + ROYAL_BONUS } else { worth }
}

fn mobility(movement: &Movement, geometry: &Geometry) -> f64 {
    let slide = |direction, first, last| slide_value(geometry, direction, first, last);
    let skis = movement.lines.ski_ranges(SKI_LANDINGS[0]);
    let mut mobility = long_lines_value(&movement.lines, geometry);
    for direction in 0..8 {
        mobility += slide(direction, 1, movement.ranges[direction]) + slide(direction, 2, skis[direction]);
    }
    for direction in directions(movement.hook) {
        let [right, left] = right_angles(direction).map(|turn| slide(turn, 1, UNLIMITED));
        // Two routes often lead to one square.
        mobility += slide(direction, 1, UNLIMITED) * OPEN * (right + left) * OPEN;
    }
    for direction in directions(movement.jump) {
        mobility += JUMP_CAPTURE * beyond_slide(geometry, direction, UNLIMITED);
    }

    let leaps = movement.leaps.iter().map(|leap| move_value(geometry, leap.offset));
    mobility += leaps.sum::<f64>();
    for ride in &movement.rides {
        for (squares_passed, landing) in (0..).zip(ride.landings()).skip(1) {
            mobility += move_value(geometry, landing) * OPEN.powi(squares_passed);
        }
    }
    mobility += PASSING_MOVE * movement.patterns().count() as f64;

    let rings = (1..=movement.area).map(|ring| 6.0 * f64::from(ring) * OPEN.powi(ring.into()));
    mobility += rings.sum::<f64>();
    if movement.emperor {
        mobility += EMPEROR_MOBILITY;
    }
    if movement.burns {
        mobility *= BURN_FACTOR;
    }
    mobility
}

/// What sweeps, vaults and the longer skis add.
fn long_lines_value(lines: &Lines, geometry: &Geometry) -> f64 {
    let mut value = 0.0;
    for direction in directions(lines.sweep) {
        value += slide_value(geometry, direction, 1, UNLIMITED);
        value += SWEEP_CAPTURE * beyond_slide(geometry, direction, UNLIMITED);
    }
    let usual_vault = ((VAULT_HURDLES + 1) as f64 / (1.0 - OPEN)) as u8;
    for direction in directions(lines.vault) {
        value += JUMP_CAPTURE * beyond_slide(geometry, direction, usual_vault);
    }
    for ski in lines.skis.iter().filter(|ski| ski.first > SKI_LANDINGS[0]) {
        value += JUMP_CAPTURE * slide_value(geometry, ski.direction, ski.first, ski.last);
    }
    value
}

/// The value of a line's first squares if nothing blocks it, less that of a slide.
fn beyond_slide(geometry: &Geometry, direction: usize, range: u8) -> f64 {
    let squares = (1..=range).map(|distance| step_times(direction, distance));
    let open_line: f64 = squares.map(|offset| move_value(geometry, offset)).sum();
    open_line - slide_value(geometry, direction, 1, range)
}

/// The share of origins from which a move stays on the board, weighted for its direction.
fn move_value(geometry: &Geometry, (rows, columns): Offset) -> f64 {
    let fitting_ranks = geometry.ranks.saturating_sub(rows.unsigned_abs().into());
    let fitting_files = geometry.files.saturating_sub(columns.unsigned_abs().into());
    let share = (fitting_ranks * fitting_files) as f64 / geometry.squares() as f64;
    if rows < 0 { share * FORWARD_BONUS } else { share }
}

/// The value of the squares at distances `first..=last`, each behind those before it.
fn slide_value(geometry: &Geometry, direction: usize, first: u8, last: u8) -> f64 {
    let value = |distance: u8| {
        let chance_of_reaching = OPEN.powi(i32::from(distance - first));
        move_value(geometry, step_times(direction, distance)) * chance_of_reaching
    };
    (first..=last).map(value).sum()
}

/// Groups values into eight tiers, so that "attacked by something cheaper" is one comparison.
pub(super) fn tier(worth: u32) -> u8 {
    TIERS.iter().filter(|&&least| worth >= least).count() as u8
}

//! A piece's moves in the extended Betza of XBoard's `piece` command.

use super::lines::SKI_LANDINGS;
use super::movement::Movement;
use crate::definition::SecondStep;
use crate::definition::betza::{Moves, UNLIMITED, spell, terms};
use crate::geometry::directions;

const ORTHOGONALS: u8 = 0x55;
const DIAGONALS: u8 = 0xaa;

/// `None` if XBoard cannot describe one of the powers.
pub(crate) fn xboard_betza(movement: &Movement) -> Option<String> {
    let powers = movement.multi_step;
    // A second leg is named from the first, so a lion's directions must look the same after any turn.
    let is_symmetric = [ORTHOGONALS, DIAGONALS, ORTHOGONALS | DIAGONALS].contains(&powers.lion);
    let has_odd_lion = powers.lion != 0 && !(is_symmetric && movement.second_step == SecondStep::Any);
    let is_beyond_xboard =
        powers.dog != 0 || movement.jump != 0 || movement.area > 0 || movement.burns || movement.emperor;
    if is_beyond_xboard || has_odd_lion || !movement.lines.are_short_skis() {
        return None;
    }

    // `a` parts two legs. Before it, `m` passes an empty square and `c` captures; after it comes the turn.
    let parts = [
        spell(&plain_moves(movement)),
        with_modifier("ca", ranges(powers.lion, 1)),
        with_modifier("mcab", ranges(powers.lion | powers.sting, 1)),
        with_modifier("caf", ranges(powers.sting, 1)),
        with_modifier("cab", ranges(powers.igui, 1)),
        with_modifier("mas", ranges(movement.hook, UNLIMITED)),
        with_modifier("j", movement.lines.ski_ranges(SKI_LANDINGS[0])),
    ];
    Some(parts.concat())
}

fn plain_moves(movement: &Movement) -> Moves {
    let mut moves = Moves {
        ranges: movement.ranges,
        ..Moves::default()
    };
    for leap in &movement.leaps {
        moves.add(leap.offset, 1);
    }
    for ride in &movement.rides {
        moves.add(ride.offset, ride.range);
    }
    moves
}

fn ranges(mask: u8, range: u8) -> [u8; 8] {
    let mut ranges = [0; 8];
    for direction in directions(mask) {
        ranges[direction] = range;
    }
    ranges
}

fn with_modifier(modifier: &str, ranges: [u8; 8]) -> String {
    let terms = terms(&Moves {
        ranges,
        ..Moves::default()
    });
    terms
        .iter()
        .flat_map(|term| [term.prefix, modifier, &term.atom])
        .collect()
}

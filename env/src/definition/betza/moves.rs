//! What Betza can say, whichever dialect says it.

use crate::geometry::{DIRECTIONS, MAX_EDGE, Offset};
use std::collections::BTreeMap;

/// The range of a slide that only a piece or the edge stops.
pub(crate) const UNLIMITED: u8 = MAX_EDGE as u8;

/// The moves that a Betza string describes.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Moves {
    /// How far the piece slides in each direction; 1 is a step.
    pub ranges: [u8; 8],
    /// Each leap, with how many times in a row it may be made.
    pub leaps: BTreeMap<Offset, u8>,
}

impl Moves {
    /// Lets the piece go by `offset` up to `range` times in a row.
    pub fn add(&mut self, offset: Offset, range: u8) {
        let known = match direction_of(offset) {
            Some(direction) => &mut self.ranges[direction],
            None => self.leaps.entry(offset).or_default(),
        };
        *known = range.max(*known);
    }

    /// How many times in a row it may go by `offset`.
    pub fn range(&self, offset: Offset) -> u8 {
        match direction_of(offset) {
            Some(direction) => self.ranges[direction],
            None => self.leaps.get(&offset).copied().unwrap_or(0),
        }
    }
}

fn direction_of(step: Offset) -> Option<usize> {
    DIRECTIONS.iter().position(|&known| known == step)
}

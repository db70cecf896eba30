//! The powers that go along a line, past pieces that would stop a slide.

use crate::definition::betza::UNLIMITED;
use crate::geometry::directions;

/// The squares on which the leap of a ski may land.
pub(crate) const SKI_LANDINGS: [u8; 3] = [2, 3, 4];
/// The most pieces that a vault passes.
pub(crate) const VAULT_HURDLES: usize = 3;

/// A leap along a line, and then a slide if it lands on an empty square.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ski {
    pub direction: usize,
    /// The distances of the landing square, and of the last that it can reach.
    pub first: u8,
    pub last: u8,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Lines {
    /// Directions, one bit each.
    pub sweep: u8,
    pub vault: u8,
    /// How many steps it tramples in each direction.
    pub trample: [u8; 8],
    pub skis: Box<[Ski]>,
}

impl Lines {
    /// From the ranges of `ski`, which count from the piece, and those of each `onward`, which count from its landing.
    pub fn skis(ski: [u8; 8], onward: [[u8; 8]; SKI_LANDINGS.len()]) -> Box<[Ski]> {
        let mut skis = Vec::new();
        for (first, slides) in SKI_LANDINGS.into_iter().zip(onward) {
            for (direction, slide) in slides.into_iter().enumerate() {
                let mut last = if slide > 0 { (first + slide).min(UNLIMITED) } else { 0 };
                if first == SKI_LANDINGS[0] {
                    last = last.max(ski[direction]);
                }
                if last > 0 {
                    skis.push(Ski { direction, first, last });
                }
            }
        }
        skis.into()
    }

    #[inline(always)]
    pub fn any(&self) -> bool {
        !self.skis.is_empty() || self.vault != 0 || self.sweep != 0 || self.trample != [0; 8]
    }

    /// Whether there is none but skis that pass one square.
    pub fn are_short_skis(&self) -> bool {
        let is_short = |ski: &Ski| ski.first == SKI_LANDINGS[0];
        self.skis.iter().all(is_short) && self.vault == 0 && self.sweep == 0 && self.trample == [0; 8]
    }

    /// How far the ski that lands on square `first` reaches in each direction.
    pub fn ski_ranges(&self, first: u8) -> [u8; 8] {
        let mut ranges = [0; 8];
        for ski in self.skis.iter().filter(|ski| ski.first == first) {
            ranges[ski.direction] = ski.last;
        }
        ranges
    }

    #[inline]
    pub fn skis_to(&self, direction: usize, distance: u8) -> bool {
        let reaches = |ski: &Ski| ski.direction == direction && (ski.first..=ski.last).contains(&distance);
        self.skis.iter().any(reaches)
    }

    #[inline(always)]
    pub fn sweeps(&self, direction: usize) -> bool {
        self.sweep >> direction & 1 == 1
    }

    #[inline(always)]
    pub fn vaults(&self, direction: usize) -> bool {
        self.vault >> direction & 1 == 1
    }

    /// Whether one of them might take a royal that far along a line, past other pieces.
    #[inline]
    pub fn may_check(&self, direction: usize, distance: u8) -> bool {
        self.skis_to(direction, distance) || self.vaults(direction) || self.trample[direction] >= distance
    }

    /// The plain slides that they include.
    pub fn slides(&self) -> [u8; 8] {
        let mut ranges = self.trample;
        for direction in directions(self.vault) {
            ranges[direction] = UNLIMITED;
        }
        ranges
    }
}

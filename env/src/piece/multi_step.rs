//! The powers of several steps, which come down to leaps and captures in passing.

use crate::action::MOST_SQUARES;
use crate::definition::SecondStep;
use crate::geometry::{DIRECTIONS, Offset, bits, directions, king_steps, step_times};
use std::collections::BTreeSet;

const HOME: Offset = (0, 0);
const MOST_IN_PASSING: usize = MOST_SQUARES - 2;

/// The shape of a move that captures in passing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pattern {
    pub via: [Option<Offset>; MOST_IN_PASSING],
    pub to: Offset,
}

impl Pattern {
    fn new(via: &[Offset], to: Offset) -> Pattern {
        Pattern {
            via: std::array::from_fn(|leg| via.get(leg).copied()),
            to,
        }
    }

    /// A move that takes one piece on its way.
    fn over(first: Offset, to: Offset) -> Pattern {
        Pattern::new(&[first], to)
    }

    /// Where it captures first.
    pub fn first(self) -> Offset {
        self.via[0].expect("it captures in passing")
    }
}

/// Every move of a piece that tramples so far in each direction, and takes something on its way.
pub(super) fn trample_patterns(ranges: [u8; 8]) -> BTreeSet<Pattern> {
    let mut patterns = BTreeSet::new();
    for (direction, range) in ranges.into_iter().enumerate() {
        for distance in 2..=range {
            for victims in 1..1 << (distance - 1) {
                let via: Vec<Offset> = bits(victims).map(|bit| step_times(direction, bit as u8 + 1)).collect();
                patterns.insert(Pattern::new(&via, step_times(direction, distance)));
            }
        }
    }
    patterns
}

/// The directions of each power, one bit each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct MultiStep {
    pub lion: u8,
    pub sting: u8,
    pub dog: u8,
    pub igui: u8,
}

impl MultiStep {
    /// The directions in which a first step may end on an empty square.
    pub fn first_steps(self) -> u8 {
        self.lion | self.sting | self.dog
    }

    /// Where several steps lead, whatever lies between.
    pub fn leaps(self) -> BTreeSet<Offset> {
        let mut leaps = BTreeSet::new();
        for first in steps(self.lion) {
            for second in steps(self.lion) {
                let to = sum(first, second);
                if to != HOME && !steps(self.lion).any(|step| step == to) {
                    leaps.insert(to);
                }
            }
        }
        leaps.extend(directions(self.sting | self.dog).map(|direction| step_times(direction, 2)));
        leaps.extend(directions(self.dog).map(|direction| step_times(direction, 3)));
        leaps
    }

    pub fn patterns(self, second_step: SecondStep) -> BTreeSet<Pattern> {
        let mut patterns = BTreeSet::new();
        for first in steps(self.first_steps() | self.igui) {
            patterns.insert(Pattern::over(first, HOME));
        }
        for first in steps(self.lion) {
            for second in steps(self.lion) {
                let to = sum(first, second);
                if second_step == SecondStep::Any || king_steps(to) == 2 {
                    patterns.insert(Pattern::over(first, to));
                }
            }
        }
        for step in steps(self.sting | self.dog) {
            patterns.insert(Pattern::over(step, sum(step, step)));
        }
        for direction in directions(self.dog) {
            let [one, two, three] = [1, 2, 3].map(|distance| step_times(direction, distance));
            patterns.insert(Pattern::over(one, three));
            patterns.insert(Pattern::over(two, one));
            patterns.insert(Pattern::over(two, three));
            patterns.insert(Pattern::new(&[one, two], three));
        }
        patterns
    }
}

fn steps(mask: u8) -> impl Iterator<Item = Offset> {
    directions(mask).map(|direction| DIRECTIONS[direction])
}

fn sum(a: Offset, b: Offset) -> Offset {
    (a.0 + b.0, a.1 + b.1)
}

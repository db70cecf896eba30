//! The powers of several steps, which come down to leaps and captures in passing.

use crate::definition::SecondStep;
use crate::geometry::{DIRECTIONS, Offset, directions, king_steps, step_times};
use std::collections::BTreeSet;

const HOME: Offset = (0, 0);

/// The shape of a move that captures in passing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pattern {
    pub first: Offset,
    pub second: Option<Offset>,
    pub to: Offset,
}

impl Pattern {
    /// A move that takes one piece on its way.
    fn over(first: Offset, to: Offset) -> Pattern {
        Pattern {
            first,
            second: None,
            to,
        }
    }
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
            patterns.insert(Pattern {
                first: one,
                second: Some(two),
                to: three,
            });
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

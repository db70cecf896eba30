//! How a piece moves, compiled from its entry in the game file.

use crate::definition::betza::{self, Betza};
use crate::definition::{Fault, PieceEntry, SecondStep};
use crate::geometry::{DIRECTIONS, Offset, along_line, directions, king_steps};
use funjin_support::excerpt;
use std::collections::{BTreeMap, BTreeSet};

const MAX_AREA: u8 = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Leap {
    pub offset: Offset,
    /// A slide of `distance` in `direction` makes the same move. Off the lines no slide is so long.
    pub direction: u8,
    pub distance: u8,
}

/// The shape of a move that captures in passing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pattern {
    pub first: Offset,
    pub second: Option<Offset>,
    pub to: Offset,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Movement {
    pub ranges: [u8; 8],
    /// Whether it has any move but its slides and steps.
    pub special: bool,
    /// Whether it takes the general path: for a hook, jump, ski, area, igui or emperor move.
    pub far: bool,
    /// Whether jumping is all that it does beyond sliding.
    pub only_jumps: bool,
    /// Whether it can capture in passing on a square that is not next to it.
    pub passes_far: bool,
    pub emperor: bool,
    pub burns: bool,
    pub rank: u8,
    pub area: u8,
    /// Directions, one bit each: where an empty neighbour allows a pass.
    pub pass: u8,
    pub hook: u8,
    pub jump: u8,
    pub ski: [u8; 8],
    pub leaps: Vec<Leap>,
    /// Indices into the game's patterns, grouped by the first square captured.
    pub passing: Vec<(Offset, Vec<u16>)>,
    /// The squares within three steps on which it captures whatever lies between; see `near_bit`.
    near: u64,
    /// The directions of its lion, sting, dog and igui moves.
    multi_step: [u8; 4],
}

fn near_bit(offset: Offset) -> u64 {
    if king_steps(offset) > 3 {
        0
    } else {
        1 << ((offset.0 + 3) * 7 + offset.1 + 3)
    }
}

fn times(direction: usize, distance: i8) -> Offset {
    (DIRECTIONS[direction].0 * distance, DIRECTIONS[direction].1 * distance)
}

impl Movement {
    /// Compiles an entry, adding its captures in passing to the game's `patterns`.
    pub fn compile(
        id: &str,
        entry: &PieceEntry,
        second_step: SecondStep,
        patterns: &mut Vec<Pattern>,
    ) -> Result<Movement, Fault> {
        let fault = |key: &str, cause: String| Fault::at(&["pieces", id, key], format!("piece {id}: {cause}"));
        let read = |key: &str, text: &str| {
            betza::parse(text).map_err(|cause| fault(key, format!("bad Betza `{}`: {cause}", excerpt(text))))
        };
        let lines = |key: &str, text: &Option<String>| {
            let Betza { ranges, leaps } = read(key, text.as_deref().unwrap_or(""))?;
            if leaps.is_empty() {
                Ok(ranges)
            } else {
                Err(fault(
                    key,
                    format!("`{key}` takes directions, such as K or fW, not leaps"),
                ))
            }
        };
        let mask = |key: &str, text: &Option<String>| {
            lines(key, text).map(|ranges| (0..8).map(|d| u8::from(ranges[d] > 0) << d).sum::<u8>())
        };
        if entry.area > MAX_AREA {
            return Err(fault("area", format!("`area` is at most {MAX_AREA} steps")));
        }
        let plain = read("moves", &entry.moves)?;
        let (lion, sting) = (mask("lion", &entry.lion)?, mask("sting", &entry.sting)?);
        let (dog, igui) = (mask("dog", &entry.dog)?, mask("igui", &entry.igui)?);
        let mut powers = Powers {
            leaps: plain.leaps.into_iter().collect(),
            shapes: BTreeSet::new(),
        };
        powers.lion(lion, second_step);
        powers.lines(sting, dog, igui);

        let mut movement = Movement {
            ranges: plain.ranges,
            far: igui != 0,
            multi_step: [lion, sting, dog, igui],
            emperor: entry.emperor,
            burns: entry.burns,
            rank: entry.rank,
            area: entry.area,
            pass: lion | sting | dog | if entry.area >= 2 { 0xff } else { 0 },
            hook: mask("hook", &entry.hook)?,
            jump: mask("jump", &entry.jump)?,
            ski: lines("ski", &entry.ski)?,
            ..Movement::default()
        };
        for direction in directions(lion | sting | dog) {
            movement.ranges[direction] = movement.ranges[direction].max(1);
        }
        for direction in directions(movement.hook | movement.jump) {
            movement.ranges[direction] = betza::UNLIMITED;
        }
        movement.add(powers, patterns);
        Ok(movement)
    }

    fn add(&mut self, powers: Powers, patterns: &mut Vec<Pattern>) {
        for offset in powers.leaps {
            let (direction, distance) = along_line(offset).unwrap_or((0, u8::MAX));
            self.leaps.push(Leap {
                offset,
                direction: direction as u8,
                distance,
            });
            self.near |= near_bit(offset);
        }
        let mut groups: BTreeMap<Offset, Vec<u16>> = BTreeMap::new();
        for shape in powers.shapes {
            let index = patterns.iter().position(|&known| known == shape).unwrap_or_else(|| {
                patterns.push(shape);
                patterns.len() - 1
            });
            groups.entry(shape.first).or_default().push(index as u16);
            self.near |= near_bit(shape.first);
        }
        self.passes_far = groups.keys().any(|&first| king_steps(first) > 1);
        self.passing = groups.into_iter().collect();
        let roams = self.emperor || self.area > 0 || self.hook != 0 || self.ski != [0; 8];
        self.only_jumps = self.jump != 0 && !roams && !self.far && self.near == 0;
        self.far |= roams || self.jump != 0;
        self.special = self.far || self.near != 0;
    }

    /// Whether both have the same moves, whichever games they were compiled for.
    pub fn is_like(&self, other: &Movement) -> bool {
        let lines = |m: &Movement| (m.ranges, m.ski, m.hook, m.jump, m.multi_step);
        let powers = |m: &Movement| (m.area, m.rank, m.burns, m.emperor);
        self.leaps == other.leaps && lines(self) == lines(other) && powers(self) == powers(other)
    }

    /// Whether it has no move but an Emperor's flights.
    pub fn only_flies(&self) -> bool {
        self.emperor && (self.ranges, self.ski, self.area, self.near) == ([0; 8], [0; 8], 0, 0)
    }

    /// Whether a leap or a capture in passing takes a piece at this offset.
    #[inline]
    pub fn strikes(&self, offset: Offset) -> bool {
        self.near & near_bit(offset) != 0
    }

    pub fn patterns(&self) -> impl Iterator<Item = usize> + '_ {
        self.passing
            .iter()
            .flat_map(|(_, group)| group)
            .map(|&index| usize::from(index))
    }

    /// On how many of the farthest ranks the piece can never move again.
    pub fn dead_ranks(&self) -> u8 {
        if self.far || !self.passing.is_empty() {
            return 0;
        }
        let steps = (0..8).filter(|&d| self.ranges[d] > 0).map(|d| DIRECTIONS[d]);
        let advances = steps
            .chain(self.leaps.iter().map(|leap| leap.offset))
            .map(|(rows, _)| -rows);
        advances.min().unwrap_or(0).max(0) as u8
    }
}

/// The leaps and captures in passing that the multi-step powers come down to.
struct Powers {
    leaps: BTreeSet<Offset>,
    shapes: BTreeSet<Pattern>,
}

impl Powers {
    fn lion(&mut self, mask: u8, second_step: SecondStep) {
        for first in directions(mask).map(|d| DIRECTIONS[d]) {
            self.shapes.insert(Pattern {
                first,
                second: None,
                to: (0, 0),
            });
            for step in directions(mask).map(|d| DIRECTIONS[d]) {
                let to = (first.0 + step.0, first.1 + step.1);
                let is_step = directions(mask).any(|d| DIRECTIONS[d] == to);
                if to != (0, 0) && !is_step {
                    self.leaps.insert(to);
                }
                if second_step == SecondStep::Any || king_steps(to) == 2 {
                    self.shapes.insert(Pattern {
                        first,
                        second: None,
                        to,
                    });
                }
            }
        }
    }

    fn lines(&mut self, sting: u8, dog: u8, igui: u8) {
        let mut add = |mask: u8, first: i8, second: Option<i8>, to: i8| {
            self.shapes.extend(directions(mask).map(|d| Pattern {
                first: times(d, first),
                second: second.map(|distance| times(d, distance)),
                to: times(d, to),
            }));
        };
        add(igui | sting | dog, 1, None, 0);
        add(sting | dog, 1, None, 2);
        for (first, second, to) in [(1, None, 3), (2, None, 1), (2, None, 3), (1, Some(2), 3)] {
            add(dog, first, second, to);
        }
        self.leaps.extend(directions(sting | dog).map(|d| times(d, 2)));
        self.leaps.extend(directions(dog).map(|d| times(d, 3)));
    }
}

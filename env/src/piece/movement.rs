//! How a piece moves, compiled from its entry in the game file.

use super::multi_step::{MultiStep, Pattern};
use crate::definition::betza::{Dialect, Moves, UNLIMITED};
use crate::definition::{Definition, Fault, SecondStep};
use crate::geometry::{DIRECTIONS, Offset, along_line, directions, king_steps};
use std::collections::BTreeMap;

const MAX_AREA: u8 = 8;
/// No leap or capture in passing goes more king steps than this.
pub(crate) const STRIKING_RANGE: u8 = 3;
const ALL_DIRECTIONS: u8 = 0xff;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Leap {
    pub offset: Offset,
    /// A slide of `distance` in `direction` makes the same move. Off the lines no slide is so long.
    pub direction: u8,
    pub distance: u8,
}

impl Leap {
    fn new(offset: Offset) -> Leap {
        let (direction, distance) = along_line(offset).unwrap_or((0, u8::MAX));
        Leap {
            offset,
            direction: direction as u8,
            distance,
        }
    }

    /// Whether one of these slides, by direction, ends where the leap does.
    #[inline(always)]
    pub fn is_within(self, slides: [u8; 8]) -> bool {
        slides[usize::from(self.direction & 7)] >= self.distance
    }
}

/// A leap that may be repeated over empty squares, as a Nightrider's is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Ride {
    pub offset: Offset,
    /// The most leaps in a row; 2 or more.
    pub range: u8,
}

impl Ride {
    /// Where each leap lands, as far as any board reaches.
    pub fn landings(self) -> impl Iterator<Item = Offset> {
        let (rows, columns) = self.offset;
        let count = self.range.min(UNLIMITED / king_steps(self.offset)) as i8;
        (1..=count).map(move |leaps| (rows * leaps, columns * leaps))
    }
}

/// The captures in passing that begin on one square.
#[derive(Debug, Clone)]
pub(crate) struct PassingGroup {
    pub first: Offset,
    /// Indices into the game's patterns.
    pub patterns: Vec<u16>,
}

#[derive(Debug, Clone, Default)]
#[repr(C)]
pub(crate) struct Movement {
    /// How far it slides in each direction; 1 is a step.
    pub ranges: [u8; 8],
    /// The squares within three steps on which it captures whatever lies between; see `near_bit`.
    near: u64,
    /// Whether it has any move but its slides and steps.
    pub special: bool,
    /// Whether it takes the general path: for a hook, jump, ski, ride, area, igui or emperor move.
    pub far: bool,
    /// Whether jumping is all that it does beyond sliding.
    pub only_jumps: bool,
    /// Whether it can capture in passing on a square that is not next to it.
    pub passes_far: bool,
    /// Whether a slide may end where a leap does.
    pub leaps_along_slides: bool,
    pub emperor: bool,
    pub burns: bool,
    pub rank: u8,
    pub area: u8,
    /// Directions, one bit each: where an empty neighbour allows a pass.
    pub pass: u8,
    pub hook: u8,
    pub jump: u8,
    pub ski: [u8; 8],
    /// The first leap of each ride is among these.
    pub leaps: Vec<Leap>,
    pub rides: Box<[Ride]>,
    pub passing: Vec<PassingGroup>,
    pub multi_step: MultiStep,
    /// The game's rule for a lion.
    pub second_step: SecondStep,
}

/// An offset's bit in the 7 by 7 block around a piece, or none beyond it.
fn near_bit(offset: Offset) -> u64 {
    let (rows, columns) = offset;
    if king_steps(offset) > STRIKING_RANGE {
        return 0;
    }
    1 << ((rows + 3) * 7 + columns + 3)
}

/// Reads the Betza of one piece.
struct BetzaReader<'a> {
    id: &'a str,
    dialect: Dialect,
}

impl BetzaReader<'_> {
    fn moves(&self, key: &str, text: &str) -> Result<Moves, Fault> {
        self.dialect
            .parse(text)
            .map_err(|cause| Fault::in_piece(self.id, key, &cause))
    }

    fn ranges(&self, key: &str, text: &Option<String>) -> Result<[u8; 8], Fault> {
        let moves = self.moves(key, text.as_deref().unwrap_or(""))?;
        if !moves.leaps.is_empty() {
            let cause = format!("`{key}` takes directions, such as K or fW, not leaps");
            return Err(Fault::in_piece(self.id, key, &cause));
        }
        Ok(moves.ranges)
    }

    fn directions(&self, key: &str, text: &Option<String>) -> Result<u8, Fault> {
        let ranges = self.ranges(key, text)?;
        Ok((0..8)
            .map(|direction| u8::from(ranges[direction] > 0) << direction)
            .sum())
    }
}

impl Movement {
    /// Compiles a piece of a definition, adding its captures in passing to the game's `patterns`.
    pub fn compile(id: &str, definition: &Definition, patterns: &mut Vec<Pattern>) -> Result<Movement, Fault> {
        let entry = &definition.pieces[id];
        if entry.area > MAX_AREA {
            return Err(Fault::in_piece(
                id,
                "area",
                &format!("`area` is at most {MAX_AREA} steps"),
            ));
        }

        let read = BetzaReader {
            id,
            dialect: definition.dialect(),
        };
        let plain = read.moves("moves", &entry.moves)?;
        let multi_step = MultiStep {
            lion: read.directions("lion", &entry.lion)?,
            sting: read.directions("sting", &entry.sting)?,
            dog: read.directions("dog", &entry.dog)?,
            igui: read.directions("igui", &entry.igui)?,
        };
        let mut movement = Movement {
            emperor: entry.emperor,
            burns: entry.burns,
            rank: entry.rank,
            area: entry.area,
            pass: if entry.area >= 2 {
                ALL_DIRECTIONS
            } else {
                multi_step.first_steps()
            },
            hook: read.directions("hook", &entry.hook)?,
            jump: read.directions("jump", &entry.jump)?,
            ski: read.ranges("ski", &entry.ski)?,
            multi_step,
            second_step: definition.lions.second_step,
            ..Movement::default()
        };
        movement.set_slides(&plain);
        movement.set_leaps(&plain);
        movement.set_captures_in_passing(patterns);
        movement.choose_path();
        Ok(movement)
    }

    fn set_slides(&mut self, plain: &Moves) {
        self.ranges = plain.ranges;
        for direction in directions(self.multi_step.first_steps()) {
            self.ranges[direction] = self.ranges[direction].max(1);
        }
        for direction in directions(self.hook | self.jump) {
            self.ranges[direction] = UNLIMITED;
        }
    }

    fn set_leaps(&mut self, plain: &Moves) {
        let mut offsets = self.multi_step.leaps();
        offsets.extend(plain.leaps.keys());
        for offset in offsets {
            self.leaps.push(Leap::new(offset));
            self.near |= near_bit(offset);
        }
        let rides = plain.leaps.iter().map(|(&offset, &range)| Ride { offset, range });
        self.rides = rides.filter(|ride| ride.range > 1).collect();
    }

    fn set_captures_in_passing(&mut self, known: &mut Vec<Pattern>) {
        let mut groups: BTreeMap<Offset, Vec<u16>> = BTreeMap::new();
        for pattern in self.multi_step.patterns(self.second_step) {
            let index = known.iter().position(|&other| other == pattern).unwrap_or(known.len());
            if index == known.len() {
                known.push(pattern);
            }
            groups.entry(pattern.first).or_default().push(index as u16);
        }
        for (first, patterns) in groups {
            self.near |= near_bit(first);
            self.passes_far |= king_steps(first) > 1;
            self.passing.push(PassingGroup { first, patterns });
        }
    }

    /// Sets the flags by which move generation picks its quickest way.
    fn choose_path(&mut self) {
        let needs_general_path = self.roams() || !self.rides.is_empty() || self.multi_step.igui != 0;
        self.only_jumps = self.jump != 0 && !needs_general_path && self.near == 0;
        self.far = needs_general_path || self.jump != 0;
        self.special = self.far || self.near != 0;
        self.leaps_along_slides = self.leaps.iter().any(|leap| leap.is_within(self.ranges));
    }

    /// Sends a slider down the general path, which alone tests a slide against the limits on Lions.
    pub fn bind_by_lion_rules(&mut self) {
        self.far |= self.ranges.iter().any(|&range| range > 1);
        self.special |= self.far;
    }

    fn roams(&self) -> bool {
        self.emperor || self.area > 0 || self.hook != 0 || self.skis()
    }

    #[inline(always)]
    pub fn skis(&self) -> bool {
        self.ski != [0; 8]
    }

    /// Whether both have the same moves, whichever games they were compiled for.
    pub fn is_like(&self, other: &Movement) -> bool {
        self.ranges == other.ranges
            && self.leaps == other.leaps
            && self.rides == other.rides
            && self.multi_step == other.multi_step
            && self.ski == other.ski
            && self.hook == other.hook
            && self.jump == other.jump
            && self.rank == other.rank
            && self.area == other.area
            && self.burns == other.burns
            && self.emperor == other.emperor
    }

    /// Whether it has no move but an Emperor's flights.
    pub fn only_flies(&self) -> bool {
        self.emperor && self.ranges == [0; 8] && !self.skis() && self.area == 0 && self.near == 0
    }

    /// Whether a leap or a capture in passing takes a piece at this offset.
    #[inline]
    pub fn strikes(&self, offset: Offset) -> bool {
        self.near & near_bit(offset) != 0
    }

    /// Whether it goes far other than along a line: by a hook or a ride.
    #[inline(always)]
    pub fn turns_corners(&self) -> bool {
        self.hook != 0 || !self.rides.is_empty()
    }

    /// Whether a ride lands at this offset on an open board.
    pub fn rides_to(&self, offset: Offset) -> bool {
        self.rides
            .iter()
            .flat_map(|ride| ride.landings())
            .any(|landing| landing == offset)
    }

    /// Its captures in passing, as indices into the game's patterns.
    pub fn patterns(&self) -> impl Iterator<Item = usize> + '_ {
        self.passing
            .iter()
            .flat_map(|group| &group.patterns)
            .map(|&index| usize::from(index))
    }

    /// On how many of the farthest ranks the piece can never move again.
    pub fn dead_ranks(&self) -> u8 {
        if self.roams() || self.jump != 0 || !self.passing.is_empty() {
            return 0;
        }
        let steps = (0..8)
            .filter(|&direction| self.ranges[direction] > 0)
            .map(|direction| DIRECTIONS[direction]);
        let leaps = self.leaps.iter().map(|leap| leap.offset);
        let least_advance = steps.chain(leaps).map(|(rows, _)| -rows).min();
        least_advance.unwrap_or(0).max(0) as u8
    }
}

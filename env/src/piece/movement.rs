//! How a piece moves, compiled from its entry in the game file.

use super::lines::Lines;
use super::multi_step::{MultiStep, Pattern, trample_patterns};
use crate::action::MOST_SQUARES;
use crate::definition::betza::{Dialect, Moves, UNLIMITED};
use crate::definition::{Definition, Fault, PieceEntry, SecondStep};
use crate::geometry::{DIRECTIONS, Offset, along_line, directions, king_steps};
use std::collections::BTreeMap;

const MAX_AREA: u8 = 8;
const MAX_TRAMPLE: u8 = MOST_SQUARES as u8 - 1;
/// No leap or capture in passing, but for those of [`Lines`], goes more king steps than this.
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
    /// Whether it takes the general path: for one of its `lines`, or a hook, jump, ride, area, igui or emperor move.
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
    pub lines: Lines,
    /// The first leap of each ride is among these.
    pub leaps: Vec<Leap>,
    pub rides: Box<[Ride]>,
    pub passing: Vec<PassingGroup>,
    /// The patterns that it makes only by trampling, and so only if the other squares on the way are empty.
    pub tramples: Box<[u16]>,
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

    fn lines(&self, entry: &PieceEntry) -> Result<Lines, Fault> {
        let trample = self.ranges("trample", &entry.trample)?;
        if trample.iter().any(|&range| range > MAX_TRAMPLE) {
            let cause = format!("`trample` is at most {MAX_TRAMPLE} steps, such as R3 or fB{MAX_TRAMPLE}");
            return Err(Fault::in_piece(self.id, "trample", &cause));
        }
        let onward = [
            self.ranges("onward2", &entry.onward2)?,
            self.ranges("onward3", &entry.onward3)?,
            self.ranges("onward4", &entry.onward4)?,
        ];
        Ok(Lines {
            sweep: self.directions("sweep", &entry.sweep)?,
            vault: self.directions("vault", &entry.vault)?,
            trample,
            skis: Lines::skis(self.ranges("ski", &entry.ski)?, onward),
        })
    }
}

/// The index of a pattern among the game's, to which it is added if it is new.
fn index_of(pattern: Pattern, known: &mut Vec<Pattern>) -> u16 {
    let index = known.iter().position(|&other| other == pattern).unwrap_or(known.len());
    if index == known.len() {
        known.push(pattern);
    }
    index as u16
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
            lines: read.lines(entry)?,
            multi_step,
            second_step: definition.lions.second_step,
            ..Movement::default()
        };
        movement.set_slides(&plain);
        movement.set_leaps(&plain);
        movement.set_captures_in_passing(patterns);
        movement.choose_path();
        movement
            .check_sweep()
            .map_err(|cause| Fault::in_piece(id, "sweep", cause))?;
        Ok(movement)
    }

    /// A move's text does not say that it sweeps, so no other move may pass a piece on the way to the same square.
    fn check_sweep(&self) -> Result<(), &'static str> {
        if self.lines.sweep == 0 {
            return Ok(());
        }
        let others = Lines {
            sweep: 0,
            ..self.lines.clone()
        };
        let has_power = self.emperor || self.area > 0 || self.hook != 0 || self.jump != 0 || others.any();
        let is_on_swept_line = |leap: &Leap| along_line(leap.offset).is_some_and(|(way, _)| self.lines.sweeps(way));
        if has_power || !self.passing.is_empty() || self.leaps.iter().any(is_on_swept_line) {
            Err("a piece that sweeps can have `moves` too, but no other power, and no leap along a line that it sweeps")
        } else if self.rank == 0 {
            Err("`sweep` takes only pieces of a lower `rank`, so give it a `rank` of 1 or more")
        } else {
            Ok(())
        }
    }

    fn set_slides(&mut self, plain: &Moves) {
        let included = self.lines.slides();
        self.ranges = std::array::from_fn(|direction| plain.ranges[direction].max(included[direction]));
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
        let over_anything = self.multi_step.patterns(self.second_step);
        for &pattern in &over_anything {
            groups
                .entry(pattern.first())
                .or_default()
                .push(index_of(pattern, known));
        }
        let trampled = &trample_patterns(self.lines.trample) - &over_anything;
        self.tramples = trampled.into_iter().map(|pattern| index_of(pattern, known)).collect();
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
        self.emperor || self.area > 0 || self.hook != 0 || self.lines.any()
    }

    /// The range of its slide or its sweep.
    pub fn longest_line(&self, direction: usize) -> u8 {
        if self.lines.sweeps(direction) {
            UNLIMITED
        } else {
            self.ranges[direction]
        }
    }

    /// Whether both have the same moves, whichever games they were compiled for.
    pub fn is_like(&self, other: &Movement) -> bool {
        self.ranges == other.ranges
            && self.leaps == other.leaps
            && self.rides == other.rides
            && self.multi_step == other.multi_step
            && self.lines == other.lines
            && self.hook == other.hook
            && self.jump == other.jump
            && self.rank == other.rank
            && self.area == other.area
            && self.burns == other.burns
            && self.emperor == other.emperor
    }

    /// Whether it has no move but an Emperor's flights.
    pub fn only_flies(&self) -> bool {
        self.emperor && self.ranges == [0; 8] && !self.lines.any() && self.area == 0 && self.near == 0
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
            .chain(&self.tramples)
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

//! How a piece moves, drawn as a grid of signs.

use crate::definition::betza::UNLIMITED;
use crate::geometry::{Offset, along_line, directions, king_steps, step_times, steps_towards};
use crate::piece::{Movement, SKI_LANDINGS, Ski};
use crate::{Game, PieceKind};
use serde::Serialize;

/// The longest leap.
const LEAST_RADIUS: u8 = 3;
/// The sign of an unlimited slide on each axis.
const SLIDES: [char; 4] = ['|', '/', '-', '\\'];

const LEGEND: [(char, &str); 14] = [
    ('o', "step, or slide over empty squares"),
    ('|', "slide any distance"),
    ('J', "jump, whatever lies between"),
    ('r', "reach by repeating one jump, over landing squares that are empty"),
    ('!', "move there, or capture there in passing and go on or return"),
    ('x', "capture without moving"),
    ('s', "slide on after a leap, or that skips the first square"),
    ('v', "slide, or vault over up to three pieces"),
    ('*', "sweep: remove every lower-ranked piece on the way, friends too"),
    ('t', "move there, or trample an enemy there and go on"),
    ('a', "reach by king steps over empty squares"),
    ('h', "reach by turning a right angle on an empty square (hook)"),
    ('#', "slide, or jump over lower-ranked pieces to capture"),
    ('E', "fly to any empty square, or capture any unprotected piece"),
];

/// How a kind of piece moves, as a square grid of signs with the piece, `@`, in the middle.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct MoveChart {
    /// The rows, forward first. `.` is out of reach, and `|`, `/`, `-` and `\` are one sign.
    pub rows: Vec<String>,
    /// The signs in use, each with its meaning.
    pub key: Vec<(char, &'static str)>,
    /// Sentences about the powers that no sign shows.
    pub notes: Vec<&'static str>,
}

impl PieceKind {
    /// How it moves on an open board.
    pub fn move_chart(&self) -> MoveChart {
        let movement = &self.movement;
        let radius = radius(movement) as i8;
        let row = |row: i8| (-radius..=radius).map(|column| sign(movement, (row, column))).collect();
        let rows: Vec<String> = (-radius..=radius).map(row).collect();

        let used = rows.concat().replace(SLIDES, "|");
        let key = LEGEND.into_iter().filter(|(sign, _)| used.contains(*sign)).collect();

        let mut notes = Vec::new();
        if movement.pass != 0 {
            notes.push("It can pass, by stepping to an empty square and back.");
        }
        if movement.lines.skis.iter().any(|ski| ski.first > SKI_LANDINGS[0]) {
            notes.push("It can leap along a line to a `J`, and slide on if that is empty.");
        }
        if movement.burns {
            notes.push("It burns every enemy next to where it stops, and any that stops next to it.");
        }
        MoveChart { rows, key, notes }
    }
}

impl Game {
    /// Draws how a kind of piece moves, forward being up, with a key to the signs.
    pub fn move_diagram(&self, kind: &PieceKind) -> String {
        let MoveChart { rows, key, notes } = kind.move_chart();
        let mut text = String::new();
        for row in rows {
            for sign in row.chars() {
                text += &format!("  {sign}");
            }
            text += "\n";
        }
        text += &format!("\n  @  {}", kind.name());
        for (sign, meaning) in key {
            let variants = if sign == '|' { " (also - / \\)" } else { "" };
            text += &format!("\n  {sign}  {meaning}{variants}");
        }
        for note in notes {
            text += &format!("\n  {note}");
        }
        text
    }
}

/// Far enough to show the end of every limited move, and that the others go on.
fn radius(movement: &Movement) -> u8 {
    let mut radius = LEAST_RADIUS.max(movement.area + 1);
    for ski in movement.lines.skis.iter().filter(|ski| ski.first > SKI_LANDINGS[0]) {
        radius = radius.max(ski.first + 1);
    }
    let skis = movement.lines.skis.iter().map(|ski| ski.last);
    for range in movement.ranges.into_iter().chain(skis) {
        if range != UNLIMITED {
            radius = radius.max(range);
        }
    }
    for ride in &movement.rides {
        let leaps_shown = if ride.range == UNLIMITED { 3 } else { ride.range.into() };
        let last = ride.landings().take(leaps_shown).last();
        radius = radius.max(last.map_or(0, king_steps));
    }
    radius
}

fn sign(movement: &Movement, offset: Offset) -> char {
    let is_landing = |ski: &Ski| ski.first > SKI_LANDINGS[0] && step_times(ski.direction, ski.first) == offset;
    let leaps = movement.leaps.iter().any(|leap| leap.offset == offset) || movement.lines.skis.iter().any(is_landing);
    let slide = slide_sign(movement, offset);
    if offset == (0, 0) {
        '@'
    } else if movement.passing.iter().any(|group| group.first == offset) {
        if leaps || slide.is_some() { '!' } else { 'x' }
    } else if leaps {
        'J'
    } else if movement.rides_to(offset) {
        'r'
    } else if let Some(sign) = slide {
        sign
    } else if skis_to(movement, offset) {
        's'
    } else if king_steps(offset) <= movement.area {
        'a'
    } else if directions(movement.hook).any(|first| steps_towards(offset, first).is_some()) {
        'h'
    } else if movement.emperor {
        'E'
    } else {
        '.'
    }
}

fn slide_sign(movement: &Movement, offset: Offset) -> Option<char> {
    let (direction, distance) = along_line(offset)?;
    let range = movement.ranges[direction];
    let lines = &movement.lines;
    if lines.sweeps(direction) {
        Some('*')
    } else if distance > range {
        None
    } else if distance < lines.trample[direction] {
        Some('t')
    } else if lines.vaults(direction) {
        Some('v')
    } else if movement.jump >> direction & 1 == 1 {
        Some('#')
    } else if range == UNLIMITED {
        Some(SLIDES[direction & 3])
    } else {
        Some('o')
    }
}

fn skis_to(movement: &Movement, offset: Offset) -> bool {
    along_line(offset).is_some_and(|(direction, distance)| movement.lines.skis_to(direction, distance))
}

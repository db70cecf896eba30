//! Boards and pieces' moves, drawn for a terminal.

use crate::geometry::{DIRECTIONS, Offset, along_line, directions, king_steps};
use crate::text::moves::rank_name;
use crate::{Game, PieceKind, Position, Side, Square};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

/// How pieces are written on a drawn board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Script {
    /// Ids, upper case for Black and lower case for White.
    Letters,
    /// Two kanji, after a `v` for White.
    Kanji,
}

fn pad(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(text.width())) + text
}

impl Position {
    /// The board as lines of text, with Black at the bottom.
    pub fn diagram(&self, script: Script) -> String {
        let game = &self.game;
        let label = |square: usize| match (self.piece_at(Square(square as u16)), script) {
            (None, _) => ".".to_owned(),
            (Some(piece), Script::Letters) => game.piece_text(piece),
            (Some(piece), Script::Kanji) => {
                let side = if piece.side == Side::White { 'v' } else { ' ' };
                std::iter::once(side)
                    .chain(game.kinds()[piece.kind].kanji().chars().take(2))
                    .collect()
            }
        };
        let labels: Vec<String> = (0..game.squares()).map(label).collect();
        let width = labels.iter().map(|label| label.width()).max().unwrap_or(0).max(2) + 1;
        let mut text: String = (1..=game.files())
            .rev()
            .map(|file| pad(&file.to_string(), width))
            .collect();
        for (row, rank) in labels.chunks(game.files()).enumerate() {
            text += "\n";
            text.extend(rank.iter().map(|label| pad(label, width)));
            text += &format!("  {}", rank_name(row));
        }
        text
    }
}

const LEGEND: [(char, &str); 10] = [
    ('o', "step, or slide over empty squares"),
    ('|', "slide any distance"),
    ('J', "jump, whatever lies between"),
    ('!', "move there, or capture there in passing and go on or return"),
    ('x', "capture without moving"),
    ('s', "slide that skips the first square"),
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
        let limited = movement
            .ranges
            .into_iter()
            .chain(movement.ski)
            .filter(|&range| !is_unlimited(range));
        let radius = limited.chain([3, movement.area + 1]).max().unwrap_or(3) as i8;
        let sign_at = |offset: Offset| if offset == (0, 0) { '@' } else { sign(self, offset) };
        let rows: Vec<String> = (-radius..=radius)
            .map(|row| (-radius..=radius).map(|column| sign_at((row, column))).collect())
            .collect();
        let used = rows.concat().replace(['-', '/', '\\'], "|");
        let notes = [
            (
                movement.pass != 0,
                "It can pass, by stepping to an empty square and back.",
            ),
            (
                movement.burns,
                "It burns every enemy next to where it stops, and any that stops next to it.",
            ),
        ];
        MoveChart {
            key: LEGEND.into_iter().filter(|(sign, _)| used.contains(*sign)).collect(),
            notes: notes
                .into_iter()
                .filter_map(|(applies, note)| applies.then_some(note))
                .collect(),
            rows,
        }
    }
}

impl Game {
    /// Draws how a kind of piece moves, forward being up, with a key to the signs.
    pub fn move_diagram(&self, kind: &PieceKind) -> String {
        let MoveChart { rows, key, notes } = kind.move_chart();
        let mut text = String::new();
        for row in rows {
            text.extend(row.chars().flat_map(|sign| [' ', ' ', sign]).chain(['\n']));
        }
        text += &format!("\n  @  {}", kind.name());
        for (sign, meaning) in key {
            text += &format!(
                "\n  {sign}  {meaning}{}",
                if sign == '|' { " (also - / \\)" } else { "" }
            );
        }
        text.extend(notes.into_iter().flat_map(|note| ["\n  ", note]));
        text
    }
}

fn is_unlimited(range: u8) -> bool {
    range == crate::definition::betza::UNLIMITED
}

fn sign(kind: &PieceKind, offset: Offset) -> char {
    let movement = &kind.movement;
    let in_passing = movement.passing.iter().any(|(first, _)| *first == offset);
    let leaps = movement.leaps.iter().any(|leap| leap.offset == offset);
    let line = along_line(offset);
    let slide = line.filter(|&(direction, distance)| distance <= movement.ranges[direction]);
    let hooks = directions(movement.hook).any(|direction| {
        let (rows, columns) = DIRECTIONS[direction];
        let dot = offset.0 * rows + offset.1 * columns;
        dot > 0 && dot % (rows * rows + columns * columns) == 0
    });
    match slide {
        _ if in_passing && (leaps || slide.is_some()) => '!',
        _ if in_passing => 'x',
        _ if leaps => 'J',
        Some((direction, _)) if movement.jump >> direction & 1 == 1 => '#',
        Some((direction, _)) if is_unlimited(movement.ranges[direction]) => ['|', '/', '-', '\\'][direction & 3],
        Some(_) => 'o',
        None if line.is_some_and(|(direction, distance)| (2..=movement.ski[direction]).contains(&distance)) => 's',
        None if king_steps(offset) <= movement.area => 'a',
        None if hooks => 'h',
        None if movement.emperor => 'E',
        None => '.',
    }
}

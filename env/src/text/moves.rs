//! Square and move text: `7i7h`, `7e7d+`, `7j7i7j`, `pass`.

use crate::action::MOST_SQUARES;
use crate::geometry::{along_line, directions};
use crate::{Action, Game, Position, Route, Square};

/// Longer text is no attempt at a square's name.
const MOST_NAME_BYTES: usize = 5;
const MALFORMED: &str = "a move is two to five squares, such as `7i7h` or `7e7d+`, or `pass`";

/// `a` to `z`, then `aa`, `ab` and so on.
pub(crate) fn rank_name(row: usize) -> String {
    let letter = char::from(b'a' + (row % 26) as u8);
    if row < 26 { letter.into() } else { format!("a{letter}") }
}

impl Game {
    /// A square's file number and rank letter, such as `7i`.
    pub fn square_name(&self, square: Square) -> String {
        let file = self.files() - square.index() % self.files();
        let rank = rank_name(square.index() / self.files());
        format!("{file}{rank}")
    }

    /// The square with this name, if the board has one.
    pub fn parse_square(&self, text: &str) -> Option<Square> {
        let (file, rank) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
        let file: usize = file.parse().ok()?;
        if !(1..=self.files()).contains(&file) {
            return None;
        }
        let row = (0..self.ranks()).find(|&row| rank_name(row) == rank)?;
        Some(Square((row * self.files() + self.files() - file) as u16))
    }
}

impl Position {
    pub(crate) fn cell_name(&self, cell: usize) -> String {
        self.game.square_name(self.square_of_cell(cell))
    }

    /// The canonical text of an action, if the side to move played it here. A number beyond the table, which is no
    /// move, is written `action 123456`.
    pub fn move_text(&self, action: Action) -> String {
        if action == Action::PASS {
            return "pass".into();
        }
        let Some(route) = self.game.route(action) else {
            return format!("action {}", action.0);
        };
        let mut text = self.cell_name(route.from());
        for cell in route.visited() {
            text += &self.cell_name(cell);
        }
        if route.promotes() {
            text.push('+');
        }
        text
    }

    /// A way to make a pass: the square of a piece that can, and an empty one to step to and back.
    pub fn pass_squares(&self) -> Option<(Square, Square)> {
        let sight = self.sight(self.side);
        for from in sight.seat.squares(|sets| sets.special) {
            for direction in directions(sight.kind_at(from).movement.pass) {
                if sight.clear(from, direction) > 0 {
                    let via = sight.geometry.walk(from, direction, 1);
                    return Some((self.square_of_cell(from), self.square_of_cell(via)));
                }
            }
        }
        None
    }

    /// As [`move_text`](Position::move_text), but a pass is out and back, as lishogi writes it.
    pub fn lishogi_move_text(&self, action: Action) -> String {
        if action == Action::PASS
            && let Some((from, via)) = self.pass_squares()
        {
            return [from, via, from].map(|square| self.game.square_name(square)).concat();
        }
        self.move_text(action)
    }

    /// The route that move text spells, or `None` for a pass. It may be illegal.
    pub(crate) fn read_move(&self, text: &str) -> Result<Option<Route>, String> {
        let text = text.trim().to_ascii_lowercase();
        if text == "pass" {
            return Ok(None);
        }
        let promotes = text.ends_with('+');
        let cells = self.read_cells(text.strip_suffix(['+', '=']).unwrap_or(&text))?;
        match cells[..] {
            [from, via, to] if self.steps_over_empty(from, via, to) => {
                let is_pass = to == from && !promotes;
                Ok(if is_pass {
                    None
                } else {
                    Some(Route::new(from, &[], to, promotes))
                })
            }
            [from, ref via @ .., to] => Ok(Some(Route::new(from, via, to, promotes))),
            _ => Err(MALFORMED.into()),
        }
    }

    /// Reads the names of squares, written one after another.
    fn read_cells(&self, mut text: &str) -> Result<Vec<usize>, String> {
        let mut cells = Vec::new();
        while !text.is_empty() {
            let digits = text.bytes().take_while(u8::is_ascii_digit).count();
            let letters = text.bytes().skip(digits).take_while(u8::is_ascii_lowercase).count();
            if digits == 0 || letters == 0 || digits + letters > MOST_NAME_BYTES || cells.len() == MOST_SQUARES {
                return Err(MALFORMED.into());
            }
            let (name, rest) = text.split_at(digits + letters);
            let Some(square) = self.game.parse_square(name) else {
                return Err(format!("the board has no square {name}"));
            };
            cells.push(self.seat_square(self.side, square));
            text = rest;
        }
        Ok(cells)
    }

    /// Whether this is a two-leg move of the piece on `from` whose first leg captures nothing.
    fn steps_over_empty(&self, from: usize, via: usize, to: usize) -> bool {
        let tables = &*self.game.tables;
        let cells = self.cells();
        if !cells[from].is_own() || !cells[via].is_empty() {
            return false;
        }
        let kind = self.kind_of(cells[from]);
        if to == from {
            let step = along_line(tables.geometry.offset(from, via));
            return step.is_some_and(|(direction, distance)| distance == 1 && kind.movement.pass >> direction & 1 == 1);
        }
        let route = Route::new(from, &[via], to, false);
        let mut captures = tables.actions.captures_in_passing(from, kind);
        captures.any(|action| self.game.route(action) == Some(route))
    }
}

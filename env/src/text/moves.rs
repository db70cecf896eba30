//! Square and move text: `7i7h`, `7e7d+`, `7j7i7j`, `pass`.

use crate::geometry::{along_line, directions};
use crate::{Action, Game, Position, Route, Square};

/// `a` to `z`, then `aa`, `ab` and so on.
pub(crate) fn rank_name(row: usize) -> String {
    let letter = char::from(b'a' + (row % 26) as u8);
    if row < 26 { letter.into() } else { format!("a{letter}") }
}

impl Game {
    /// A square's file number and rank letter, such as `7i`.
    pub fn square_name(&self, square: Square) -> String {
        format!(
            "{}{}",
            self.files() - square.index() % self.files(),
            rank_name(square.index() / self.files())
        )
    }

    /// The square with this name, if the board has one.
    pub fn parse_square(&self, text: &str) -> Option<Square> {
        let (file, rank) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
        let file = file
            .parse::<usize>()
            .ok()
            .filter(|file| (1..=self.files()).contains(file))?;
        let row = (0..self.ranks()).find(|&row| rank_name(row) == rank)?;
        Some(Square((row * self.files() + self.files() - file) as u16))
    }
}

impl Position {
    pub(crate) fn cell_name(&self, cell: usize) -> String {
        self.game.square_name(self.square_of_cell(cell))
    }

    /// The canonical text of an action, if the side to move played it here.
    pub fn move_text(&self, action: Action) -> String {
        let Some(route) = self.game.route(action) else {
            return "pass".into();
        };
        let squares = [route.from()].into_iter().chain(route.via()).chain([route.to()]);
        squares.map(|cell| self.cell_name(cell)).collect::<String>() + if route.promotes() { "+" } else { "" }
    }

    /// A way to make a pass: the square of a piece that can, and an empty one to step to and back.
    pub fn pass_squares(&self) -> Option<(Square, Square)> {
        let sight = self.sight(self.side);
        sight.seat.squares(|squad| squad.special).find_map(|from| {
            let direction = directions(sight.kind_at(from).movement.pass).find(|&d| sight.clear(from, d) > 0)?;
            Some((
                self.square_of_cell(from),
                self.square_of_cell(sight.geometry.walk(from, direction, 1)),
            ))
        })
    }

    /// As [`move_text`](Position::move_text), but a pass is out and back, as lishogi writes it.
    pub fn lishogi_move_text(&self, action: Action) -> String {
        match self.pass_squares().filter(|_| action == Action::PASS) {
            Some((from, via)) => [from, via, from].map(|square| self.game.square_name(square)).concat(),
            None => self.move_text(action),
        }
    }

    /// The route that move text spells, or `None` for a pass. It may be illegal.
    pub(crate) fn read_move(&self, text: &str) -> Result<Option<Route>, String> {
        let text = text.trim().to_ascii_lowercase();
        if text == "pass" {
            return Ok(None);
        }
        let promotes = text.ends_with('+');
        let mut rest = text.strip_suffix(['+', '=']).unwrap_or(&text);
        let malformed = || "a move is two to four squares, such as `7i7h` or `7e7d+`, or `pass`".to_owned();
        let mut cells = Vec::new();
        while !rest.is_empty() {
            let after_file = rest.trim_start_matches(|c: char| c.is_ascii_digit());
            let after_rank = after_file.trim_start_matches(|c: char| c.is_ascii_lowercase());
            let name = &rest[..rest.len() - after_rank.len()];
            if after_file.len() == rest.len()
                || after_rank.len() == after_file.len()
                || name.len() > 5
                || cells.len() == 4
            {
                return Err(malformed());
            }
            let square = self
                .game
                .parse_square(name)
                .ok_or_else(|| format!("the board has no square {name}"))?;
            cells.push(self.seat_square(self.side, square));
            rest = after_rank;
        }
        Ok(match cells[..] {
            [from, via, to] if self.steps_over_empty(from, via, to) => {
                (to != from || promotes).then(|| Route::new(from, &[], to, promotes))
            }
            [from, ref via @ .., to] => Some(Route::new(from, via, to, promotes)),
            _ => return Err(malformed()),
        })
    }

    /// Whether this is a two-leg move of the piece on `from` whose first leg captures nothing.
    fn steps_over_empty(&self, from: usize, via: usize, to: usize) -> bool {
        let (tables, cells) = (&*self.game.0, self.cells());
        if !cells[from].is_own() || !cells[via].is_empty() {
            return false;
        }
        let movement = &self.kind_of(cells[from]).movement;
        if to == from {
            let step = along_line(tables.geometry.offset(from, via));
            return step.is_some_and(|(direction, distance)| distance == 1 && movement.pass >> direction & 1 == 1);
        }
        let mut actions = movement
            .patterns()
            .filter_map(|pattern| tables.actions.passing(from, pattern));
        actions.any(|action| tables.actions.routes[action.index()] == Route::new(from, &[via], to, false))
    }
}

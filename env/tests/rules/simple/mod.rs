//! A second engine, as plain as it can be. It reads the text of the game file, looks at the board
//! from Black's side only, and copies the board for every move.

mod betza;
mod endings;
mod moves;
mod play;

use betza::Ray;
use funjin_env::{Game, Side};
use toml::Value;

/// Row from the top, and column from the left.
pub type Square = (i32, i32);

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Man {
    pub side: Side,
    pub kind: usize,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Move {
    Pass,
    Piece {
        from: Square,
        via: Vec<Square>,
        to: Square,
        promotes: bool,
    },
}

pub struct Kind {
    /// With its `+`, but without the `*` of an armed piece.
    id: String,
    pub armed: bool,
    pub royal: bool,
    pub burns: bool,
    pub emperor: bool,
    promotes: bool,
    area: i64,
    rank: i64,
    moves: Vec<Ray>,
    lion: Vec<Ray>,
    sting: Vec<Ray>,
    dog: Vec<Ray>,
    igui: Vec<Ray>,
    hook: Vec<Ray>,
    jump: Vec<Ray>,
    ski: Vec<Ray>,
}

impl Kind {
    fn read(file: &Value, written: &str) -> Kind {
        let id = written.trim_end_matches('*');
        let entry = match id.strip_prefix('+') {
            Some(base) => &file["pieces"][file["pieces"][base]["promotes"].as_str().unwrap()],
            None => &file["pieces"][id],
        };
        let flag = |key| entry.get(key) == Some(&Value::Boolean(true));
        let number = |key| entry.get(key).and_then(Value::as_integer).unwrap_or(0);
        let rays = |key| betza::rays(entry.get(key).and_then(Value::as_str).unwrap_or(""));
        Kind {
            id: id.to_owned(),
            armed: written.ends_with('*'),
            royal: flag("royal"),
            burns: flag("burns"),
            emperor: flag("emperor"),
            promotes: !id.starts_with('+') && entry.get("promotes").is_some(),
            area: number("area"),
            rank: number("rank"),
            moves: rays("moves"),
            lion: rays("lion"),
            sting: rays("sting"),
            dog: rays("dog"),
            igui: rays("igui"),
            hook: rays("hook"),
            jump: rays("jump"),
            ski: rays("ski"),
        }
    }
}

pub struct Rules {
    file: Value,
    pub files: i32,
    pub ranks: i32,
    /// In the order of `Game::kinds`, so that boards are easy to compare.
    pub kinds: Vec<Kind>,
}

impl Rules {
    pub fn read(game: &Game) -> Rules {
        let file: Value = toml::from_str(&game.definition()).unwrap();
        let kinds = game.kinds().iter().map(|kind| Kind::read(&file, kind.id())).collect();
        let size = |key: &str| file[key].as_integer().unwrap() as i32;
        Rules {
            files: size("files"),
            ranks: size("ranks"),
            kinds,
            file,
        }
    }

    pub fn word(&self, section: &str, key: &str) -> &str {
        self.file[section][key].as_str().unwrap()
    }

    fn flag(&self, section: &str, key: &str) -> bool {
        self.file[section][key].as_bool().unwrap()
    }

    fn number(&self, section: &str, key: &str) -> usize {
        self.file[section][key].as_integer().unwrap() as usize
    }

    fn lists(&self, section: &str, key: &str, man: Man) -> bool {
        self.file[section][key]
            .as_array()
            .unwrap()
            .iter()
            .any(|id| id.as_str() == Some(&self.kinds[man.kind].id))
    }

    pub fn is_lion(&self, man: Man) -> bool {
        self.lists("lions", "protected", man)
    }

    fn kind_called(&self, id: &str, armed: bool) -> usize {
        self.kinds
            .iter()
            .position(|kind| kind.id == id && kind.armed == armed)
            .unwrap()
    }

    fn ranks_ahead(&self, side: Side, (row, _): Square) -> i32 {
        if side == Side::Black { row } else { self.ranks - 1 - row }
    }

    pub fn in_zone(&self, side: Side, square: Square) -> bool {
        self.ranks_ahead(side, square) < self.number("promotion", "zone") as i32
    }

    fn square_name(&self, (row, column): Square) -> String {
        let letter = char::from(b'a' + row as u8 % 26);
        format!("{}{}{letter}", self.files - column, if row >= 26 { "a" } else { "" })
    }

    pub fn move_text(&self, chosen: &Move) -> String {
        let Move::Piece {
            from,
            via,
            to,
            promotes,
        } = chosen
        else {
            return "pass".into();
        };
        let squares: String = [from]
            .into_iter()
            .chain(via)
            .chain([to])
            .map(|&at| self.square_name(at))
            .collect();
        squares + if *promotes { "+" } else { "" }
    }

    pub fn empty_board(&self) -> Board<'_> {
        let cells = vec![None; (self.files * self.ranks) as usize];
        Board {
            rules: self,
            cells,
            side: Side::Black,
            mark: None,
            ply: 1,
        }
    }

    pub fn start(&self) -> Board<'_> {
        let mut board = self.empty_board();
        for (rank, row) in self.file["setup"]
            .as_array()
            .unwrap()
            .iter()
            .rev()
            .zip((0..self.ranks).rev())
        {
            for (id, column) in rank
                .as_str()
                .unwrap()
                .split_whitespace()
                .zip(0..)
                .filter(|(id, _)| *id != ".")
            {
                let kind = self.kind_called(id, false);
                board.set(
                    (row, column),
                    Some(Man {
                        side: Side::Black,
                        kind,
                    }),
                );
                board.set(
                    (self.ranks - 1 - row, self.files - 1 - column),
                    Some(Man {
                        side: Side::White,
                        kind,
                    }),
                );
            }
        }
        board
    }
}

#[derive(Clone)]
pub struct Board<'a> {
    pub rules: &'a Rules,
    pub cells: Vec<Option<Man>>,
    pub side: Side,
    /// Where a Lion has just been taken, and whether by a Lion.
    pub mark: Option<(Square, bool)>,
    ply: u32,
}

pub fn distance(a: Square, b: Square) -> i32 {
    (a.0 - b.0).abs().max((a.1 - b.1).abs())
}

impl<'a> Board<'a> {
    fn has(&self, (row, column): Square) -> bool {
        (0..self.rules.ranks).contains(&row) && (0..self.rules.files).contains(&column)
    }

    pub fn at(&self, square: Square) -> Option<Man> {
        self.has(square)
            .then(|| self.cells[(square.0 * self.rules.files + square.1) as usize])?
    }

    pub fn set(&mut self, (row, column): Square, man: Option<Man>) {
        self.cells[(row * self.rules.files + column) as usize] = man;
    }

    pub fn kind(&self, man: Man) -> &'a Kind {
        &self.rules.kinds[man.kind]
    }

    fn is_open(&self, square: Square) -> bool {
        self.has(square) && self.at(square).is_none()
    }

    pub fn holds(&self, square: Square, side: Side) -> bool {
        self.at(square).is_some_and(|man| man.side == side)
    }

    pub fn squares(&self) -> impl Iterator<Item = Square> + use<> {
        let files = self.rules.files;
        (0..self.rules.ranks).flat_map(move |row| (0..files).map(move |column| (row, column)))
    }

    pub fn men(&self, side: Side) -> impl Iterator<Item = (Square, Man)> {
        self.squares()
            .filter_map(move |square| Some((square, self.at(square).filter(|man| man.side == side)?)))
    }

    pub fn royals(&self, side: Side) -> impl Iterator<Item = Square> {
        self.men(side)
            .filter(|&(_, man)| self.kind(man).royal)
            .map(|(square, _)| square)
    }

    pub fn around(&self, centre: Square) -> Vec<Square> {
        let block = (-1..=1).flat_map(|rows| (-1..=1).map(move |columns| (centre.0 + rows, centre.1 + columns)));
        block.filter(|&square| square != centre && self.has(square)).collect()
    }

    /// The board turned half a circle, with the sides swapped.
    pub fn turned(&self) -> Board<'a> {
        let swap = |man: Man| Man {
            side: man.side.opponent(),
            ..man
        };
        let turn = |(row, column): Square| (self.rules.ranks - 1 - row, self.rules.files - 1 - column);
        Board {
            cells: self.cells.iter().rev().map(|cell| cell.map(swap)).collect(),
            side: self.side.opponent(),
            mark: self.mark.map(|(square, by_lion)| (turn(square), by_lion)),
            ..*self
        }
    }

    pub fn text(&self) -> String {
        let joint = if self.rules.file["notation"].as_str() == Some("sfen") {
            ""
        } else {
            ","
        };
        let rank = |cells: &[Option<Man>]| {
            let mut words: Vec<String> = Vec::new();
            for cell in cells {
                let run = words.last().and_then(|word| word.parse::<u32>().ok());
                match (*cell, run) {
                    (Some(man), _) => {
                        let id = self.kind(man).id.clone() + if self.kind(man).armed { "*" } else { "" };
                        words.push(if man.side == Side::Black { id } else { id.to_lowercase() });
                    }
                    (None, Some(run)) => *words.last_mut().unwrap() = (run + 1).to_string(),
                    (None, None) => words.push("1".into()),
                }
            }
            words.join(joint)
        };
        let ranks: Vec<String> = self.cells.chunks(self.rules.files as usize).map(rank).collect();
        let mark = match self.mark {
            Some((square, by_lion)) => self.rules.square_name(square) + if by_lion { "!" } else { "" },
            None => "-".into(),
        };
        format!("{} {} {mark} {}", ranks.join("/"), self.side.letter(), self.ply)
    }
}

pub use endings::Record;

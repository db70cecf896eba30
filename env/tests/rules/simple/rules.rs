//! A game file, read as plain TOML.

use super::betza::{self, Ray};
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
    pub id: String,
    pub armed: bool,
    pub royal: bool,
    pub burns: bool,
    pub emperor: bool,
    pub promotes: bool,
    pub area: i64,
    pub rank: i64,
    pub moves: Vec<Ray>,
    pub lion: Vec<Ray>,
    pub sting: Vec<Ray>,
    pub dog: Vec<Ray>,
    pub igui: Vec<Ray>,
    pub hook: Vec<Ray>,
    pub jump: Vec<Ray>,
    pub ski: Vec<Ray>,
    /// For a leap of 2, 3 and 4.
    pub onward: [Vec<Ray>; 3],
    pub vault: Vec<Ray>,
    pub sweep: Vec<Ray>,
    pub trample: Vec<Ray>,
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
            onward: ["onward2", "onward3", "onward4"].map(rays),
            vault: rays("vault"),
            sweep: rays("sweep"),
            trample: rays("trample"),
        }
    }
}

pub struct Rules {
    pub file: Value,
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

    pub fn flag(&self, section: &str, key: &str) -> bool {
        self.file[section][key].as_bool().unwrap()
    }

    pub fn number(&self, section: &str, key: &str) -> usize {
        self.file[section][key].as_integer().unwrap() as usize
    }

    pub fn lists(&self, section: &str, key: &str, man: Man) -> bool {
        let ids = self.file[section].get(key).and_then(Value::as_array);
        ids.into_iter()
            .flatten()
            .any(|id| id.as_str() == Some(&self.kinds[man.kind].id))
    }

    pub fn is_lion(&self, man: Man) -> bool {
        self.lists("lions", "protected", man)
    }

    pub fn kind_called(&self, id: &str, armed: bool) -> usize {
        self.kinds
            .iter()
            .position(|kind| kind.id == id && kind.armed == armed)
            .unwrap()
    }

    pub fn ranks_ahead(&self, side: Side, (row, _): Square) -> i32 {
        if side == Side::Black { row } else { self.ranks - 1 - row }
    }

    pub fn in_zone(&self, side: Side, square: Square) -> bool {
        self.ranks_ahead(side, square) < self.number("promotion", "zone") as i32
    }

    pub fn square_name(&self, (row, column): Square) -> String {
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
}

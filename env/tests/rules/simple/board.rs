//! The board, and its text.

use super::rules::{Kind, Man, Rules, Square};
use funjin_env::Side;

#[derive(Clone)]
pub struct Board<'a> {
    pub rules: &'a Rules,
    pub cells: Vec<Option<Man>>,
    pub side: Side,
    /// Where a Lion has just been taken, and whether by a Lion.
    pub mark: Option<(Square, bool)>,
    pub ply: u32,
}

pub fn distance(a: Square, b: Square) -> i32 {
    (a.0 - b.0).abs().max((a.1 - b.1).abs())
}

impl<'a> Board<'a> {
    fn has(&self, (row, column): Square) -> bool {
        (0..self.rules.ranks).contains(&row) && (0..self.rules.files).contains(&column)
    }

    pub fn at(&self, square: Square) -> Option<Man> {
        if !self.has(square) {
            return None;
        }
        let (row, column) = square;
        self.cells[(row * self.rules.files + column) as usize]
    }

    pub fn set(&mut self, (row, column): Square, man: Option<Man>) {
        self.cells[(row * self.rules.files + column) as usize] = man;
    }

    pub fn kind(&self, man: Man) -> &'a Kind {
        &self.rules.kinds[man.kind]
    }

    pub fn is_open(&self, square: Square) -> bool {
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

impl Rules {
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
        let setup = self.file["setup"].as_array().unwrap();
        let front_row = self.ranks - setup.len() as i32;
        for (rank, row) in setup.iter().zip(front_row..) {
            for (id, column) in rank.as_str().unwrap().split_whitespace().zip(0..) {
                if id == "." {
                    continue;
                }
                let kind = self.kind_called(id, false);
                let [black, white] = Side::BOTH.map(|side| Some(Man { side, kind }));
                board.set((row, column), black);
                board.set((self.ranks - 1 - row, self.files - 1 - column), white);
            }
        }
        board
    }
}

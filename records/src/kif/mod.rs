//! Chu KIF, as lishogi and Japanese players write it. There is no formal standard.

mod diagram;
mod read;
mod write;

pub(super) use read::{is_kif, read};

use crate::notation::uses_sfen;
use funjin_env::{Game, Square};

const EDGE: usize = 12;
const RANKS: [&str; EDGE] = [
    "一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二",
];
const MOVES_HEADING: &str = "手数----指手---------消費時間--";
/// A header of our own, for a start that a diagram cannot hold, such as one with a lion mark.
const SFEN_HEADER: &str = "SFEN";

fn check_game(game: &Game) -> Result<(), String> {
    match (game.files(), game.ranks()) == (EDGE, EDGE) && uses_sfen(game) {
        true => Ok(()),
        false => Err(format!("KIF is a format for Chu Shogi, not for {game}")),
    }
}

fn square_text(square: Square) -> String {
    format!("{}{}", EDGE - square.index() % EDGE, RANKS[square.index() / EDGE])
}

/// Reads a square from the start of `text`, and gives what follows it.
fn read_square(text: &str) -> Option<(Square, &str)> {
    let (file, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let file = file.parse::<usize>().ok().filter(|file| (1..=EDGE).contains(file))?;
    let (row, rest) = (0..EDGE)
        .rev()
        .find_map(|row| Some((row, rest.strip_prefix(RANKS[row])?)))?;
    Some((Square((row * EDGE + EDGE - file) as u16), rest))
}

//! The board, and the names of its squares.

use crate::line::split_digits;
use crate::notation::uses_sfen;
use funjin_env::{Game, Square};

pub(super) const EDGE: usize = 12;
pub(super) const RANKS: [&str; EDGE] = [
    "一", "二", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二",
];
pub(super) const ORDINARY_SHOGI: &str = "this is a KIF of ordinary 9x9 shogi, not of Chu Shogi";

pub(super) fn check_game(game: &Game) -> Result<(), String> {
    if game.files() != EDGE || game.ranks() != EDGE || !uses_sfen(game) {
        return Err(format!("KIF is a format for Chu Shogi, not for {game}"));
    }
    Ok(())
}

pub(super) fn square_at(row: usize, column: usize) -> Square {
    Square((row * EDGE + column) as u16)
}

pub(super) fn square_text(square: Square) -> String {
    format!("{}{}", EDGE - square.index() % EDGE, RANKS[square.index() / EDGE])
}

/// Reads a square from the start of `text`, and gives what follows it.
pub(super) fn read_square(text: &str) -> Option<(Square, &str)> {
    let (file, rest) = split_digits(text);
    let file: usize = file.parse().ok().filter(|file| (1..=EDGE).contains(file))?;
    // From the last, since 十 also starts 十一 and 十二.
    let row = RANKS.iter().rposition(|rank| rest.starts_with(rank))?;
    Some((square_at(row, EDGE - file), &rest[RANKS[row].len()..]))
}

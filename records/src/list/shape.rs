//! Telling a list's lines apart by their shape: headers, positions, moves and prose.

use super::word::{Word, words};
use crate::notation::Spelling;
use funjin_env::Game;

/// The key and value of a line such as `Event: club night`.
pub(super) fn split_header(text: &str) -> Option<(&str, &str)> {
    let (key, value) = text.split_once(':')?;
    let is_in_comment = key.contains(['#', '{']) || key.contains("//");
    let starts_with_number = key.starts_with(|c: char| c.is_ascii_digit());
    if is_in_comment || starts_with_number || key.starts_with('(') || starts_with_position(key) || starts_with_move(key)
    {
        return None;
    }
    Some((key, value.trim()))
}

/// Whether a header is only a label before moves or a position, such as `Opening: 7i7h`. `key` is in lower case.
///
/// Western notation under any other label is a description: `Opening: P-7h`.
pub(super) fn holds_play(key: &str, value: &str) -> bool {
    let first = value.split_whitespace().next().unwrap_or_default();
    let starts_with_square = first.starts_with(|c: char| c.is_ascii_digit()) && starts_with_move(first);
    let is_players_move = ["black", "white", "sente", "gote"].contains(&key) && starts_with_move(value);
    ["moves", "sfen", "fen"].contains(&key)
        || starts_with_square
        || is_players_move
        || first == "pass"
        || starts_with_position(value)
}

/// The position with which a line begins, if it does, and the rest of the line.
pub(super) fn split_position<'a>(play: &'a str, game: &Game) -> (Option<&'a str>, &'a str) {
    let play = play.strip_prefix("position").unwrap_or(play).trim_start();
    if let Some(moves) = play.strip_prefix("startpos") {
        return (Some("startpos"), moves);
    }

    let first = play.split_whitespace().next().unwrap_or_default();
    let has_games_ranks = first.split('/').count() == game.ranks() && first != "1/2-1/2";
    if !has_games_ranks && !starts_with_position(play) {
        return (None, play);
    }
    let (position, moves) = play.split_once("moves").unwrap_or((play, ""));
    (Some(position), moves)
}

/// Whether a line has an ordinary word before any move. A mistyped move has digits, and is none.
pub(super) fn is_prose(text: &str) -> bool {
    let is_ordinary = |word: Word| matches!(word, Word::Move(text) if !text.contains(|c: char| c.is_ascii_digit()));
    words(text).take_while(|word| !is_move(word)).any(is_ordinary)
}

/// Whether there is a move or a position anywhere in a line.
pub(super) fn mentions_play(text: &str) -> bool {
    words(text).any(|word| is_move(&word)) || text.split_whitespace().any(|word| is_board(word) || word == "startpos")
}

fn starts_with_position(text: &str) -> bool {
    let first = text.split_whitespace().next().unwrap_or_default();
    is_board(first) || ["position", "startpos", "sfen"].contains(&first)
}

fn starts_with_move(text: &str) -> bool {
    words(text).next().is_some_and(|word| is_move(&word))
}

/// A date has fewer slashes, and a path or an address has them first or doubled.
fn is_board(word: &str) -> bool {
    word.matches('/').count() > 3 && !word.starts_with('/') && !word.contains("//")
}

fn is_move(word: &Word) -> bool {
    matches!(word, Word::Move(text) if Spelling::of(text).is_some())
}

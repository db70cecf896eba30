//! Western notation, after Hodges: `P-7h`, `Ln 6ex5g`, `7l-7k`, `Lnx3h-2g`, `Lnx!3h`, `+Ph-4e=`.

use super::abbreviation::kinds_meant;
use super::partial::{PartialPath, squares_of};
use crate::line::{split_digits, split_while};
use funjin_env::{Action, Episode, Game, Position, Square};

const MAX_ABBREVIATION: usize = 4;
const MAX_SQUARES: usize = 5;

/// A move as it is written, whatever the game.
pub(super) struct WesternMove {
    /// The piece's abbreviation; empty if there is none.
    piece: String,
    origin: Option<String>,
    legs: Vec<String>,
    is_igui: bool,
    promotes: bool,
}

impl WesternMove {
    /// `None` if the word has another shape.
    pub fn parse(word: &str) -> Option<WesternMove> {
        let (piece, rest) = split_piece(word)?;
        let lower_case = rest.to_ascii_lowercase();
        // `*` says that a Fire Demon burned something.
        let body = lower_case.trim_end_matches(['+', '=', '*', '#']);
        let promotes = lower_case[body.len()..].contains('+');

        let (body, after_igui_mark) = match body.split_once('!') {
            Some((before, after)) => (before.strip_suffix('x').unwrap_or(before), Some(after)),
            None => (body, None),
        };
        let mut legs = squares(body)?;
        let starts_at_origin =
            body.starts_with(|c: char| c.is_ascii_digit()) && (legs.len() > 1 || after_igui_mark.is_some());
        let origin = if starts_at_origin { Some(legs.remove(0)) } else { None };

        // After a move, the same mark lists what was burned, which the rules know.
        let is_igui = legs.is_empty();
        if is_igui {
            legs = squares(after_igui_mark?)?;
        }
        if legs.is_empty() || piece.is_empty() && origin.is_none() {
            return None;
        }
        Some(WesternMove {
            piece: piece.to_owned(),
            origin,
            legs,
            is_igui,
            promotes,
        })
    }

    pub fn resolve(&self, episode: &Episode) -> Result<Action, String> {
        let legs = self.legs.iter().map(|name| square_named(episode.game(), name));
        let path = PartialPath {
            legs: legs.collect::<Result<_, _>>()?,
            origins: self.origins(episode.position())?,
            is_igui: self.is_igui,
            promotes: self.promotes,
        };
        path.resolve(episode, &self.piece)
    }

    fn origins(&self, position: &Position) -> Result<Vec<Square>, String> {
        let game = position.game();
        let kinds = kinds_meant(game, &self.piece);
        let Some(name) = &self.origin else {
            if kinds.is_empty() {
                return Err(format!("{} has no piece that is called `{}`", game.name(), self.piece));
            }
            return Ok(squares_of(position, &kinds));
        };

        // With an origin, an abbreviation that we do not know does no harm.
        let origin = square_named(game, name)?;
        match position.piece_at(origin) {
            Some(piece) if !kinds.is_empty() && !kinds.contains(&piece.kind) => {
                let found = game.kinds()[piece.kind].name();
                Err(format!("the piece on {name} is a {found}, not `{}`", self.piece))
            }
            _ => Ok(vec![origin]),
        }
    }
}

/// The abbreviation with which a word starts, and the rest. An `x` after it is no part of it.
fn split_piece(word: &str) -> Option<(&str, &str)> {
    let after_plus = word.strip_prefix('+').unwrap_or(word);
    let (letters, _) = split_while(after_plus, |c| c.is_ascii_alphabetic());
    let length = letters.strip_suffix('x').unwrap_or(letters).len();
    if length > MAX_ABBREVIATION {
        return None;
    }
    Some(word.split_at(word.len() - after_plus.len() + length))
}

/// The names of the squares in a text such as `6ex5g-4h`.
fn squares(mut text: &str) -> Option<Vec<String>> {
    let mut names = Vec::new();
    while !text.is_empty() {
        let (file, rest) = split_digits(text.strip_prefix(['-', 'x']).unwrap_or(text));
        // Past `z` the ranks are `aa` to `aj`, so an `x` in second place is always a capture.
        let rank_length = match rest.as_bytes() {
            [b'a', b'a'..=b'j', ..] => 2,
            [b'a'..=b'z', ..] => 1,
            _ => return None,
        };
        if !(1..=2).contains(&file.len()) || names.len() == MAX_SQUARES {
            return None;
        }
        names.push(format!("{file}{}", &rest[..rank_length]));
        text = &rest[rank_length..];
    }
    Some(names)
}

fn square_named(game: &Game, name: &str) -> Result<Square, String> {
    game.parse_square(name)
        .ok_or_else(|| format!("the board has no square {name}"))
}

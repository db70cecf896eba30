//! Algebraic notation, as XBoard writes it in PGN: `h5`, `bxb7`, `Tfg10`, `+Hxf7-f8`, `Db1+`, and also `f4f5`.
//! A `+` after a move is a promotion: XBoard marks no checks in shogi.

use super::partial::{PartialPath, squares_of};
use super::xboard::{XboardView, xboard_letters};
use crate::line::{split_digits, split_while};
use funjin_env::{Action, Episode, Game, Position, Square};

const MAX_SQUARES: usize = 6;

/// A move as it is written, whatever the game.
pub(super) struct SanMove<'a> {
    /// XBoard's letter for the piece; empty for a Pawn, or if the origin is given.
    piece: &'a str,
    /// The origin's file or rank, where two pieces could make the move; otherwise empty.
    hint: &'a str,
    squares: Vec<&'a str>,
    promotes: bool,
}

impl<'a> SanMove<'a> {
    /// `None` if the word has another shape.
    pub fn parse(word: &'a str) -> Option<SanMove<'a>> {
        let after_plus = word.strip_prefix('+').unwrap_or(word);
        let (letters, body) = split_while(after_plus, |c| c.is_ascii_uppercase() || c == '\'' || c == '!');
        if letters.len() > 3 {
            return None;
        }
        let piece = &word[..word.len() - body.len()];

        let (hint, mut rest) = split_hint(body);
        // Pawns are told apart by their files, so this is a mistyped move such as `7i7`.
        if piece.is_empty() && hint.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        let mut squares = Vec::new();
        while !rest.is_empty() {
            if let Some((square, after)) = split_square(rest) {
                squares.push(square);
                rest = after;
            } else {
                rest = rest.strip_prefix(['x', '-', ',', '+', '=', '#'])?;
            }
        }
        if !(1..=MAX_SQUARES).contains(&squares.len()) {
            return None;
        }

        // In `f5g6,g6g7` the second leg names its start again.
        squares.dedup();
        Some(SanMove {
            piece,
            hint,
            squares,
            promotes: body.contains('+'),
        })
    }

    pub fn resolve(&self, episode: &Episode) -> Result<Action, String> {
        let position = episode.position();
        let game = position.game();
        let view = XboardView::default();
        let mut legs = Vec::new();
        for name in &self.squares {
            let square = view.read_square(game, name);
            legs.push(square.ok_or_else(|| format!("the board has no square {name}"))?);
        }

        let piece = if self.piece.is_empty() { "P" } else { self.piece };
        let mut origins = squares_of(position, &kinds_lettered(game, piece));
        origins.retain(|&origin| self.fits_hint(&view.square_name(game, origin)));
        // The first of several squares may also be where a Lion's first leg ends.
        if legs.len() > 1 && self.hint.is_empty() && is_own(position, legs[0]) {
            let origin = legs.remove(0);
            origins.retain(|&square| square == origin);
            if self.piece.is_empty() {
                origins = vec![origin];
            }
        }

        let path = PartialPath {
            origins,
            legs,
            is_igui: false,
            promotes: self.promotes,
        };
        path.resolve(episode, piece)
    }

    fn fits_hint(&self, square_name: &str) -> bool {
        let (file, rank) = square_name.split_at(1);
        ["", file, rank].contains(&self.hint)
    }
}

/// A file or a rank that stands alone at the start, and the rest.
fn split_hint(body: &str) -> (&str, &str) {
    match body.as_bytes() {
        [b'0'..=b'9', ..] => split_digits(body),
        [b'a'..=b'w', b'a'..=b'z', ..] => body.split_at(1),
        _ => ("", body),
    }
}

fn split_square(text: &str) -> Option<(&str, &str)> {
    let (rank, _) = split_digits(text.strip_prefix(|c: char| c.is_ascii_lowercase())?);
    if !(1..=2).contains(&rank.len()) {
        return None;
    }
    Some(text.split_at(1 + rank.len()))
}

/// The kinds that XBoard writes with this letter. In a game for which it has none, ids serve.
fn kinds_lettered(game: &Game, letter: &str) -> Vec<usize> {
    let ids = || game.kinds().iter().map(|kind| kind.id().to_owned()).collect();
    let letters: Vec<String> = xboard_letters(game).unwrap_or_else(ids);
    (0..letters.len()).filter(|&kind| letters[kind] == letter).collect()
}

fn is_own(position: &Position, square: Square) -> bool {
    position
        .piece_at(square)
        .is_some_and(|piece| piece.side == position.side_to_move())
}

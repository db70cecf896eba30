//! The parts of a Betza string, and what its single letters stand for.

use super::moves::UNLIMITED;
use crate::geometry::Offset;
use funjin_support::excerpt;
use std::collections::BTreeSet;

pub(super) const DIRECTION_LETTERS: &str = "fblrsv";

/// Lower-case letters, an atom and perhaps a range: `fsR2`.
pub(super) struct Term<'a> {
    pub prefix: &'a str,
    pub atom: char,
    pub digits: &'a str,
}

impl<'a> Term<'a> {
    /// Takes the first term off `text`.
    pub fn take(text: &mut &'a str) -> Result<Term<'a>, String> {
        let prefix = take_while(text, |c| c.is_ascii_lowercase());
        let Some(atom) = text.chars().next() else {
            return Err(format!("`{}` needs a capital letter after it", excerpt(prefix)));
        };
        *text = &text[atom.len_utf8()..];
        let digits = take_while(text, |c| c.is_ascii_digit());
        Ok(Term { prefix, atom, digits })
    }

    /// The range that the digits give, or else the atom's own.
    pub fn range(&self) -> Result<u8, String> {
        if self.digits.is_empty() {
            return Ok(if self.is_slide() { UNLIMITED } else { 1 });
        }
        match self.digits.parse() {
            Ok(range @ 1..=UNLIMITED) => Ok(range),
            _ => Err(format!(
                "the range of `{}{}` must be 1 to {UNLIMITED}",
                self.atom,
                excerpt(self.digits)
            )),
        }
    }

    pub fn is_slide(&self) -> bool {
        "RBQ".contains(self.atom)
    }
}

fn take_while<'a>(text: &mut &'a str, keep: impl Fn(char) -> bool) -> &'a str {
    let length = text.find(|c| !keep(c)).unwrap_or(text.len());
    let (taken, rest) = text.split_at(length);
    *text = rest;
    taken
}

pub(super) fn unknown_letter(letter: char) -> String {
    format!("`{letter}` is neither a move (W F K R B Q D N A H C Z G) nor a direction (f b l r s v)")
}

/// Every step or leap of an atom.
pub(super) fn offsets(atom: char) -> Result<BTreeSet<Offset>, String> {
    let shapes: &[Offset] = match atom {
        'W' | 'R' => &[(1, 0)],
        'F' | 'B' => &[(1, 1)],
        'K' | 'Q' => &[(1, 0), (1, 1)],
        'D' => &[(2, 0)],
        'N' => &[(2, 1)],
        'A' => &[(2, 2)],
        'H' => &[(3, 0)],
        'C' => &[(3, 1)],
        'Z' => &[(3, 2)],
        'G' => &[(3, 3)],
        _ => return Err(unknown_letter(atom)),
    };
    let symmetries = |&(a, b): &Offset| [(a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)];
    Ok(shapes.iter().flat_map(symmetries).collect())
}

/// Whether a move lies in the half of the board that a letter names. For `v` and `s`, whether it is at least as
/// long that way as across.
pub(super) fn is_towards(letter: u8, (rows, columns): Offset) -> bool {
    match letter {
        b'f' => rows < 0,
        b'b' => rows > 0,
        b'l' => columns < 0,
        b'r' => columns > 0,
        b'v' => rows.abs() >= columns.abs(),
        _ => columns.abs() >= rows.abs(),
    }
}

/// Whether a move goes that way at least as much as it goes across.
pub(super) fn is_mostly_towards(letter: u8, offset: Offset) -> bool {
    is_towards(letter, offset) && is_towards(axis(letter), offset)
}

/// `v` or `s`.
pub(super) fn axis(letter: u8) -> u8 {
    if b"fbv".contains(&letter) { b'v' } else { b's' }
}

/// Whether a letter is one of `f`, `b`, `l` and `r`.
pub(super) fn is_one_way(letter: u8) -> bool {
    b"fblr".contains(&letter)
}

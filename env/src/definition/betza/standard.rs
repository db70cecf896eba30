//! Betza as XBoard and Fairy-Stockfish read it. What those two read differently is refused.

use super::moves::{Moves, UNLIMITED};
use super::term::{DIRECTION_LETTERS, Term, axis, is_mostly_towards, is_one_way, is_towards, offsets};
use crate::geometry::Offset;
use funjin_support::excerpt;
use std::collections::BTreeSet;

const DISPUTED: &str = "XBoard and Fairy-Stockfish do not agree on";

pub(super) fn parse(text: &str) -> Result<Moves, String> {
    let mut moves = Moves::default();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let term = Term::take(&mut rest)?;
        let offsets = selected(term.prefix, term.atom)?;
        let range = take_range(&term, &mut rest)?;
        for offset in offsets {
            moves.add(offset, range);
        }
        rest = rest.trim_start();
    }
    Ok(moves)
}

/// A term's range. A doubled atom, which this takes off `rest`, has no limit; nor has the range 0.
fn take_range(term: &Term, rest: &mut &str) -> Result<u8, String> {
    let atom = term.atom;
    if term.digits == "0" {
        return Ok(UNLIMITED);
    }
    if !term.digits.is_empty() || !rest.starts_with(atom) {
        return term.range();
    }

    *rest = &rest[atom.len_utf8()..];
    if term.is_slide() {
        return Err(format!("`{atom}{atom}` doubles a slide, which has no limit already"));
    }
    if rest.starts_with(|c: char| c.is_ascii_digit()) {
        return Err(format!(
            "`{atom}{atom}` has no limit, so it takes no range; write one `{atom}` before the number"
        ));
    }
    Ok(UNLIMITED)
}

/// The steps or leaps of an atom that its prefix includes.
pub(super) fn selected(prefix: &str, atom: char) -> Result<BTreeSet<Offset>, String> {
    if let Some(letter) = prefix.chars().find(|&c| c != 'h' && !DIRECTION_LETTERS.contains(c)) {
        return Err(unsupported_modifier(letter));
    }
    if "JL".contains(atom) {
        return Err(format!(
            "{DISPUTED} `{atom}`; write `C` for the (3,1) leap or `Z` for the (3,2)"
        ));
    }
    let mut offsets = offsets(atom)?;
    if prefix.is_empty() {
        return Ok(offsets);
    }

    let letters = prefix.as_bytes();
    let (sectors, advice) = match atom {
        'K' | 'Q' => (None, "give the orthogonal and the diagonal moves apart, as in `fWfF`"),
        'W' | 'R' | 'D' | 'H' => (
            orthogonal_sectors(letters),
            "use only `f`, `b`, `l`, `r`, `s` and `v` here",
        ),
        'F' | 'B' | 'A' | 'G' => (
            diagonal_sectors(letters),
            "name a half, such as `f`, or one diagonal, such as `fr`",
        ),
        _ => (
            oblique_sectors(letters),
            "write a term for each part, such as `f`, `fs`, `fh` or `fr`",
        ),
    };
    let sectors = sectors.ok_or_else(|| format!("{DISPUTED} `{}{atom}`; {advice}", excerpt(prefix)))?;
    offsets.retain(|&offset| sectors.iter().any(|sector| sector.contains(offset)));
    Ok(offsets)
}

fn unsupported_modifier(letter: char) -> String {
    let meaning = match letter {
        'm' => "moving without capturing",
        'c' => "capturing without moving otherwise",
        'p' | 'g' => "hopping",
        'n' => "a leap that can be blocked",
        'i' => "a first move",
        'e' => "capturing en passant",
        'a' => "a move of several legs; see the keys `lion`, `sting` and `hook`",
        'j' => "passing over a square; see the key `ski`",
        _ => return format!("`{letter}` is not supported; the directions are f b l r s v h"),
    };
    format!("`{letter}` is not supported: it stands for {meaning}")
}

/// The directions that one or two letters stand for.
#[derive(Clone, Copy)]
enum Sector {
    /// Every move with a part that way.
    Half(u8),
    /// The moves that go mostly that way.
    Narrow(u8),
    /// The moves of a half that go mostly another way: `frN` is the forward leap that is long to the right.
    Within { half: u8, narrow: u8 },
    /// Every second leap around the piece, `hr` or `hl`. Those of `r` bend right after their long leg.
    Chiral(u8),
}

impl Sector {
    fn contains(self, offset: Offset) -> bool {
        match self {
            Sector::Half(letter) => is_towards(letter, offset),
            Sector::Narrow(letter) => is_mostly_towards(letter, offset),
            Sector::Within { half, narrow } => is_towards(half, offset) && is_mostly_towards(narrow, offset),
            Sector::Chiral(hand) => {
                let (rows, columns) = offset;
                let bends_right = is_towards(b'v', offset) == (rows * columns < 0);
                bends_right == (hand == b'r')
            }
        }
    }
}

/// On `W`, `R`, `D` and `H` the letters add up.
fn orthogonal_sectors(letters: &[u8]) -> Option<Vec<Sector>> {
    if letters.contains(&b'h') {
        return None;
    }
    Some(letters.iter().copied().map(Sector::Half).collect())
}

/// On `F`, `B`, `A` and `G` a letter is a half, and two at right angles are one diagonal.
fn diagonal_sectors(mut letters: &[u8]) -> Option<Vec<Sector>> {
    if let [letter @ (b's' | b'v')] = *letters {
        return Some(vec![Sector::Half(letter)]);
    }
    if !letters.iter().copied().all(is_one_way) {
        return None;
    }
    let mut sectors = Vec::new();
    loop {
        let (sector, length) = match *letters {
            [] => return Some(sectors),
            // One program pairs the second letter with the first, and the other with the third.
            [first, second, third, ..] if first == second && axis(second) != axis(third) => return None,
            [half, narrow, ..] if axis(half) != axis(narrow) => (Sector::Within { half, narrow }, 2),
            [letter, ..] => (Sector::Half(letter), 1),
        };
        sectors.push(sector);
        letters = &letters[length..];
    }
}

/// On `N`, `C` and `Z` a letter is the two leaps that go mostly its way, unless the next letter pairs with it.
fn oblique_sectors(mut letters: &[u8]) -> Option<Vec<Sector>> {
    if let [b'h', hand @ (b'l' | b'r')] = *letters {
        return Some(vec![Sector::Chiral(hand)]);
    }
    let mut sectors = Vec::new();
    loop {
        let (sector, length) = match *letters {
            [] => return Some(sectors),
            [b'h', ..] => return None,
            [first, second, ..] if second == b'h' || second == first || axis(second) != axis(first) => {
                (pair(first, second)?, 2)
            }
            [letter, ..] => (Sector::Narrow(letter), 1),
        };
        sectors.push(sector);
        letters = &letters[length..];
    }
}

fn pair(first: u8, second: u8) -> Option<Sector> {
    if !is_one_way(first) {
        return None;
    }
    Some(match second {
        b'h' => Sector::Half(first),
        narrow => Sector::Within { half: first, narrow },
    })
}

//! Writing moves in standard Betza.

use super::moves::{Moves, UNLIMITED};
use super::standard::selected;
use crate::geometry::Offset;
use std::collections::BTreeSet;

/// For each kind of atom, prefixes that together can spell any set of its moves, the widest first.
const ORTHOGONAL: &[&str] = &["", "v", "s", "f", "b", "l", "r"];
const DIAGONAL: &[&str] = &["", "f", "b", "l", "r", "fl", "fr", "bl", "br"];
const OBLIQUE: &[&str] = &[
    "", "fh", "bh", "lh", "rh", "v", "s", "f", "b", "l", "r", "fs", "bs", "lv", "rv", "fl", "fr", "bl", "br", "lf",
    "rf", "lb", "rb",
];
const ATOMS: [(char, &[&str]); 10] = [
    ('K', &[""]),
    ('W', ORTHOGONAL),
    ('F', DIAGONAL),
    ('N', OBLIQUE),
    ('A', DIAGONAL),
    ('D', ORTHOGONAL),
    ('H', ORTHOGONAL),
    ('C', OBLIQUE),
    ('Z', OBLIQUE),
    ('G', DIAGONAL),
];

/// One term of a spelling, in two parts so that a modifier can go between them.
pub(crate) struct SpelledTerm {
    pub prefix: &'static str,
    /// The atom, with its range.
    pub atom: String,
}

pub(crate) fn spell(moves: &Moves) -> String {
    terms(moves).iter().flat_map(|term| [term.prefix, &term.atom]).collect()
}

/// Terms that give each move once. An atom that comes twice has a prefix both times, so it is never doubled.
pub(crate) fn terms(moves: &Moves) -> Vec<SpelledTerm> {
    let mut spelled: BTreeSet<Offset> = BTreeSet::new();
    let mut terms = Vec::new();
    for (atom, prefixes) in ATOMS {
        for &prefix in prefixes {
            let offsets = selected(prefix, atom).expect("the prefixes are standard");
            let ranges: BTreeSet<u8> = offsets.iter().map(|&offset| moves.range(offset)).collect();
            if let [range] = Vec::from_iter(ranges)[..]
                && range > 0
                && spelled.is_disjoint(&offsets)
            {
                let atom = with_range(atom, range);
                terms.push(SpelledTerm { prefix, atom });
                spelled.extend(offsets);
            }
        }
    }
    terms
}

fn with_range(atom: char, range: u8) -> String {
    let slide = match atom {
        'W' => 'R',
        'F' => 'B',
        'K' => 'Q',
        leap => leap,
    };
    match range {
        1 => atom.to_string(),
        // XBoard reads a doubled atom as two single ones.
        UNLIMITED if slide == atom => format!("{atom}0"),
        UNLIMITED => slide.to_string(),
        _ => format!("{slide}{range}"),
    }
}

#[cfg(test)]
mod tests {
    use super::super::standard::parse;
    use super::super::term::offsets;
    use super::*;

    #[test]
    fn every_set_of_an_atoms_moves_is_read_back() {
        for (atom, _) in ATOMS {
            for subset in 0..256 {
                for [inside, outside] in [[1, 0], [UNLIMITED, 0], [2, 1], [UNLIMITED, 12]] {
                    let mut moves = Moves::default();
                    for (index, offset) in offsets(atom).unwrap().into_iter().enumerate() {
                        let range = if subset >> index & 1 == 1 { inside } else { outside };
                        if range > 0 {
                            moves.add(offset, range);
                        }
                    }
                    let text = spell(&moves);
                    assert_eq!(parse(&text), Ok(moves), "{text}");
                }
            }
        }
    }
}

//! Betza as format 1 reads it. Stored games depend on this, so it never changes.

use super::moves::Moves;
use super::term::{DIRECTION_LETTERS, Term, axis, is_mostly_towards, is_one_way, is_towards, offsets, unknown_letter};
use crate::geometry::Offset;

pub(super) fn parse(text: &str) -> Result<Moves, String> {
    let mut moves = Moves::default();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let term = Term::take(&mut rest)?;
        if let Some(letter) = term.prefix.chars().find(|&c| !DIRECTION_LETTERS.contains(c)) {
            return Err(unknown_letter(letter));
        }
        let offsets = offsets(term.atom)?;
        if !term.digits.is_empty() && !"WFKRBQ".contains(term.atom) {
            return Err(format!("the leap `{}` takes no range", term.atom));
        }

        let range = term.range()?;
        for offset in offsets {
            if selects(term.prefix, offset) {
                moves.add(offset, range);
            }
        }
        rest = rest.trim_start();
    }
    Ok(moves)
}

/// Whether direction letters include a move. They add up, except that off the orthogonals certain pairs narrow
/// each other: `frF` is one step, and `ffN` two leaps.
fn selects(prefix: &str, offset: Offset) -> bool {
    let (rows, columns) = offset;
    let is_orthogonal = rows == 0 || columns == 0;
    let mut letters = prefix.as_bytes();
    while let [first, rest @ ..] = letters {
        let mut is_selected = is_towards(*first, offset);
        letters = rest;
        if let [second, rest @ ..] = rest
            && !is_orthogonal
            && is_one_way(*first)
        {
            if second == first {
                is_selected = is_mostly_towards(*first, offset);
                letters = rest;
            } else if axis(*second) != axis(*first) {
                is_selected &= is_towards(*second, offset);
                letters = rest;
            }
        }
        if is_selected {
            return true;
        }
    }
    prefix.is_empty()
}

#[cfg(test)]
mod tests {
    use super::super::moves::UNLIMITED as R;
    use super::*;

    fn leaps(text: &str) -> Vec<Offset> {
        parse(text).unwrap().leaps.into_keys().collect()
    }

    #[test]
    fn ranges_run_clockwise_from_forward() {
        assert_eq!(parse("WfF").unwrap().ranges, [1, 1, 1, 0, 1, 0, 1, 1]);
        assert_eq!(parse("sRfrBvR2flF").unwrap().ranges, [2, R, R, 0, 2, 0, R, 1]);
        assert_eq!(parse("fQ3").unwrap().ranges, [3, 3, 0, 0, 0, 0, 0, 3]);
    }

    #[test]
    fn a_doubled_letter_picks_the_narrow_leaps() {
        assert_eq!(leaps("ffN"), [(-2, -1), (-2, 1)]);
        assert_eq!(leaps("fsN"), [(-1, -2), (-1, 2)]);
        assert_eq!(leaps("fN").len(), 4);
    }

    #[test]
    fn faults_are_named() {
        for (text, cause) in [
            ("Wf", "`f` needs"),
            ("fX", "`X`"),
            ("mW", "`m`"),
            ("N2", "no range"),
            ("R0", "1 to"),
        ] {
            assert!(parse(text).unwrap_err().contains(cause), "{text}");
        }
    }
}

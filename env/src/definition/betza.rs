//! Betza notation: `fR`, `BsRvR2`, `ffN`.

use crate::geometry::{DIRECTIONS, MAX_EDGE, Offset};
use funjin_support::excerpt;

/// The range of a slide that only a piece or the edge stops.
pub(crate) const UNLIMITED: u8 = MAX_EDGE as u8;

/// The moves that a Betza string describes.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Betza {
    /// How far the piece slides in each direction; 1 is a step.
    pub ranges: [u8; 8],
    pub leaps: Vec<Offset>,
}

pub(crate) fn parse(text: &str) -> Result<Betza, String> {
    let mut betza = Betza::default();
    let mut rest = text.trim();
    while !rest.is_empty() {
        let (prefix, tail) = split_while(rest, |c| "fblrsv".contains(c));
        let Some(atom) = tail.chars().next() else {
            return Err(format!("`{}` needs a capital letter after it", excerpt(prefix)));
        };
        let (digits, tail) = split_while(&tail[atom.len_utf8()..], |c| c.is_ascii_digit());
        add_atom(&mut betza, prefix, atom, digits)?;
        rest = tail.trim_start();
    }
    betza.leaps.sort_unstable();
    betza.leaps.dedup();
    Ok(betza)
}

fn split_while(text: &str, keep: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !keep(c)).unwrap_or(text.len()))
}

fn add_atom(betza: &mut Betza, prefix: &str, atom: char, digits: &str) -> Result<(), String> {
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
        _ => {
            return Err(format!(
                "`{atom}` is neither a move (W F K R B Q D N A H C Z G) nor a direction (f b l r s v)"
            ));
        }
    };
    let slides = shapes[0].0 == 1;
    let range = match digits.parse::<u8>() {
        _ if digits.is_empty() && "RBQ".contains(atom) => UNLIMITED,
        _ if digits.is_empty() => 1,
        _ if !slides => return Err(format!("the leap `{atom}` takes no range")),
        Ok(range @ 1..=UNLIMITED) => range,
        _ => {
            return Err(format!(
                "the range of `{atom}{}` must be 1 to {UNLIMITED}",
                excerpt(digits)
            ));
        }
    };
    let chosen: Vec<Offset> = shapes
        .iter()
        .flat_map(|&shape| turns(shape))
        .filter(|&to| selects(prefix, to))
        .collect();
    for offset in chosen {
        match DIRECTIONS.iter().position(|&step| step == offset) {
            Some(direction) => betza.ranges[direction] = betza.ranges[direction].max(range),
            None => betza.leaps.push(offset),
        }
    }
    Ok(())
}

/// Every rotation and reflection of a shape, some of them twice.
fn turns((a, b): Offset) -> [Offset; 8] {
    [(a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)]
}

/// Whether a run of direction letters includes a move. Letters add up, except that off the
/// orthogonals certain pairs narrow each other: `frF` is one step, and `ffN` two leaps.
fn selects(prefix: &str, (rows, columns): Offset) -> bool {
    let has = |letter: u8| match letter {
        b'f' => rows < 0,
        b'b' => rows > 0,
        b'l' => columns < 0,
        b'r' => columns > 0,
        b'v' => rows.abs() >= columns.abs(),
        _ => columns.abs() >= rows.abs(),
    };
    let orthogonal = rows == 0 || columns == 0;
    let mut letters = prefix.as_bytes();
    while !letters.is_empty() {
        let (selected, length) = match *letters {
            [a @ (b'f' | b'b'), b, ..] if !orthogonal && a == b => (has(a) && has(b'v'), 2),
            [a @ (b'l' | b'r'), b, ..] if !orthogonal && a == b => (has(a) && has(b's'), 2),
            [a @ (b'f' | b'b'), b @ (b'l' | b'r' | b's'), ..] | [a @ (b'l' | b'r'), b @ (b'f' | b'b' | b'v'), ..]
                if !orthogonal =>
            {
                (has(a) && has(b), 2)
            }
            _ => (has(letters[0]), 1),
        };
        if selected {
            return true;
        }
        letters = &letters[length..];
    }
    prefix.is_empty()
}

#[cfg(test)]
mod tests {
    use super::*;

    const R: u8 = UNLIMITED;

    #[test]
    fn ranges_run_clockwise_from_forward() {
        assert_eq!(parse("WfF").unwrap().ranges, [1, 1, 1, 0, 1, 0, 1, 1]);
        assert_eq!(parse("sRfrBvR2flF").unwrap().ranges, [2, R, R, 0, 2, 0, R, 1]);
        assert_eq!(parse("fQ3").unwrap().ranges, [3, 3, 0, 0, 0, 0, 0, 3]);
    }

    #[test]
    fn a_doubled_letter_picks_the_narrow_leaps() {
        assert_eq!(parse("ffN").unwrap().leaps, [(-2, -1), (-2, 1)]);
        assert_eq!(parse("fsN").unwrap().leaps, [(-1, -2), (-1, 2)]);
        assert_eq!(parse("fN").unwrap().leaps.len(), 4);
    }

    #[test]
    fn faults_are_named() {
        for (text, cause) in [("Wf", "`f` needs"), ("fX", "`X`"), ("N2", "no range"), ("R0", "1 to")] {
            assert!(parse(text).unwrap_err().contains(cause), "{text}");
        }
    }
}

//! Splitting a line of play into numbers, moves and results.

use crate::line::{split_digits, split_while};
use crate::outcome::Outcome;
use funjin_env::Side;

const NUMBER_MARKS: [char; 3] = ['.', ')', ':'];
/// What stands between the squares of a move in Western notation.
const JOINTS: [&str; 3] = ["-", "x", "x!"];

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Word {
    /// The number 1, with which a game begins.
    FirstNumber,
    /// Another number, an annotation, or anything else that says nothing about the game.
    Filler,
    /// What is nothing else. A move that was written with spaces is one word.
    Move(String),
    /// The side to move gives up.
    Resigns,
    /// The side to move is mated.
    Mate,
    Result(Outcome),
    /// PGN's `*`, which ends a game that has no result.
    Unfinished,
}

pub(crate) fn words(text: &str) -> impl Iterator<Item = Word> {
    let parts = text
        .split(|c: char| c.is_whitespace() || c == ';')
        .flat_map(split_at_commas);
    let tokens = parts.map(with_plain_signs).flat_map(split_number);
    let mut tokens = tokens.filter(|token| !token.is_empty()).peekable();

    std::iter::from_fn(move || {
        let mut text = match word_of(tokens.next()?) {
            Word::Move(text) => text,
            other => return Some(other),
        };
        if let Some(outcome) = tokens.peek().and_then(|verb| outcome_of_phrase(&text, verb)) {
            tokens.next();
            return Some(Word::Result(outcome));
        }
        while let Some(more) = tokens.next_if(|token| continues_move(&text, token)) {
            text += &more;
        }
        Some(Word::Move(text))
    })
}

/// Undoes what word processors do to hyphens and dots.
fn with_plain_signs(text: &str) -> String {
    text.replace(['‐', '‑', '–', '−'], "-")
        .replace('×', "x")
        .replace('…', "...")
}

/// A comma parts moves, except in XBoard's `f5g6,g6g7`, where a leg starts on the square before it.
fn split_at_commas(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (comma, _) in text.match_indices(',') {
        let after = &text[comma + 1..];
        let (rank, _) = split_digits(after.get(1..).unwrap_or_default());
        let starts_with_square = after.starts_with(|c: char| c.is_ascii_lowercase()) && !rank.is_empty();
        if !starts_with_square || !text[..comma].ends_with(&after[..1 + rank.len()]) {
            parts.push(&text[start..comma]);
            start = comma + 1;
        }
    }
    parts.push(&text[start..]);
    parts
}

/// Parts a move from a number before it, as in `12.P-7h`, `12...h5`, `12)` or `12:`. Either may be empty.
fn split_number(mut token: String) -> [String; 2] {
    let (digits, rest) = split_digits(&token);
    let (marks, _) = split_while(rest, |c| NUMBER_MARKS.contains(&c));
    let length = if marks.is_empty() {
        0
    } else {
        digits.len() + marks.len()
    };
    let rest = token.split_off(length);
    [token, rest]
}

fn word_of(token: String) -> Word {
    let (digits, rest) = split_digits(&token);
    if rest.trim_start_matches(NUMBER_MARKS).is_empty() {
        let is_first = digits == "1" && rest.len() <= 1;
        return if is_first { Word::FirstNumber } else { Word::Filler };
    }

    let stated = |winner| Word::Result(Outcome::Stated { winner });
    match token.trim_end_matches(['.', '!', '?']).to_lowercase().as_str() {
        "" | "moves" | "-" => Word::Filler,
        "resign" | "resigns" | "resigned" => Word::Resigns,
        "mate" | "checkmate" => Word::Mate,
        "1-0" => stated(Some(Side::Black)),
        "0-1" => stated(Some(Side::White)),
        "1/2-1/2" | "½-½" | "draw" | "drawn" => stated(None),
        "*" => Word::Unfinished,
        glyph if glyph.starts_with('$') => Word::Filler,
        _ => Word::Move(token),
    }
}

/// Such as `White resigns` or `Sente wins`.
fn outcome_of_phrase(subject: &str, verb: &str) -> Option<Outcome> {
    let is_one_of = |names: [&str; 2]| names.iter().any(|name| subject.eq_ignore_ascii_case(name));
    let side = if is_one_of(["black", "sente"]) {
        Side::Black
    } else if is_one_of(["white", "gote"]) {
        Side::White
    } else {
        return None;
    };
    match verb.trim_end_matches(['.', '!']).to_lowercase().as_str() {
        "resigns" | "resigned" => Some(Outcome::Resigned {
            winner: side.opponent(),
        }),
        "wins" | "won" => Some(Outcome::Stated { winner: Some(side) }),
        _ => None,
    }
}

/// Whether a token is more of a move in Western notation, such as `Ln 6ex5g` or `P - 7h +`.
fn continues_move(before: &str, token: &str) -> bool {
    if JOINTS.contains(&token) || token == "+" || token == "=" {
        return true;
    }

    let (joint, after_joint) = split_while(token, |c| "-x!".contains(c));
    let (file, rank) = split_digits(after_joint);
    let is_square = !file.is_empty() && rank.starts_with(|c: char| c.is_ascii_alphabetic());
    is_square && (JOINTS.contains(&joint) || is_abbreviation(before) || ends_in_joint(before))
}

fn is_abbreviation(text: &str) -> bool {
    let letters = text.strip_prefix('+').unwrap_or(text);
    let is_short_word = letters.len() <= 4 && letters.chars().all(|c| c.is_ascii_alphabetic());
    is_short_word && letters.starts_with(|c: char| c.is_ascii_uppercase()) && !letters.eq_ignore_ascii_case("pass")
}

/// An `x` after a digit is a rank, and `--` is a pass.
fn ends_in_joint(text: &str) -> bool {
    let Some(before_joint) = JOINTS.iter().find_map(|joint| text.strip_suffix(joint)) else {
        return false;
    };
    before_joint.ends_with(|c: char| c.is_ascii_alphabetic())
}

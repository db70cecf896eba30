//! Splitting a line of play into numbers, moves and results.

use crate::line::{split_digits, split_while};
use crate::outcome::Outcome;
use funjin_env::Side;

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

pub(crate) fn words(text: &str) -> Vec<Word> {
    let text = text
        .replace(['‐', '‑', '–', '−'], "-")
        .replace('×', "x")
        .replace('…', "...");
    let mut words = Vec::new();
    for part in text.split(|c: char| c.is_whitespace() || c == ';') {
        for token in split_at_commas(part) {
            let (number, rest) = split_number(token);
            words.extend(number);
            if !rest.is_empty() {
                push_token(&mut words, rest);
            }
        }
    }
    words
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

/// The move number with which a token starts, as in `12.`, `12...`, `12)` or `12:`, and the rest.
fn split_number(token: &str) -> (Option<Word>, &str) {
    let (digits, rest) = split_digits(token);
    let (marks, rest) = split_while(rest, |c| ".):".contains(c));
    if token.is_empty() || marks.is_empty() && !rest.is_empty() {
        return (None, token);
    }
    let is_first = digits == "1" && marks.len() <= 1;
    (Some(if is_first { Word::FirstNumber } else { Word::Filler }), rest)
}

fn push_token(words: &mut Vec<Word>, token: &str) {
    if let Some(Word::Move(before)) = words.last_mut() {
        if let Some(outcome) = outcome_of_phrase(before, token) {
            words.pop();
            words.push(Word::Result(outcome));
            return;
        }
        if continues_move(before, token) {
            before.push_str(token);
            return;
        }
    }
    words.push(word_of(token));
}

fn word_of(token: &str) -> Word {
    let stated = |winner| Word::Result(Outcome::Stated { winner });
    match token.trim_end_matches(['.', '!', '?']).to_lowercase().as_str() {
        "" | "moves" | "-" => Word::Filler,
        "resign" | "resigns" | "resigned" => Word::Resigns,
        "mate" | "checkmate" => Word::Mate,
        "1-0" => stated(Some(Side::Black)),
        "0-1" => stated(Some(Side::White)),
        "1/2-1/2" | "½-½" | "draw" | "drawn" => stated(None),
        "*" => Word::Unfinished,
        glyph if glyph.starts_with('$') || split_digits(glyph).1.is_empty() => Word::Filler,
        _ => Word::Move(token.to_owned()),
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

//! What one line of a KIF is.

use super::board::{RANKS, read_square};
use super::ending::Closing;
use crate::line::{split_digits, split_while};
use funjin_env::Square;

const SIDE_MARKS: [char; 4] = ['▲', '△', '☗', '☖'];
const SAME_SQUARE: [char; 2] = ['仝', '同'];

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Entry {
    /// Also a blank line, or a bookmark.
    Comment,
    /// `key：value`, with its key.
    Header(String),
    /// A row of a diagram.
    Row,
    /// 後手番, after a diagram.
    WhiteToMove,
    /// The line above the moves.
    Heading,
    Move(MoveLine),
    Closing(Closing),
    Summary,
    /// 変化, above another line of play.
    Variation,
    /// A title, or a diagram's border.
    Other,
}

/// A line that is meant as a move.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct MoveLine {
    pub ply: Option<u32>,
    pub part: Part,
    /// What follows those two, without spaces.
    text: String,
}

/// A move of two legs takes two lines.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Whole,
    FirstLeg,
    SecondLeg,
}

pub(super) struct Leg {
    pub from: Square,
    /// `None` for 仝, the square on which the move before ended.
    pub to: Option<Square>,
    pub promotes: bool,
}

impl Entry {
    /// `line` is trimmed and narrowed.
    pub fn of(line: &str) -> Entry {
        let starts = |words: &[&str]| words.iter().any(|word| line.starts_with(word));
        if line.is_empty() || starts(&["*", "#", "&"]) {
            Entry::Comment
        } else if starts(&["|"]) {
            Entry::Row
        } else if starts(&["後手番", "上手番"]) {
            Entry::WhiteToMove
        } else if starts(&["手数-"]) {
            Entry::Heading
        } else if starts(&["まで"]) {
            Entry::Summary
        } else if starts(&["変化"]) {
            Entry::Variation
        } else if let Some(play) = Entry::of_play(line) {
            play
        } else if let Some((key, _)) = line.split_once(':')
            && !is_before_clock(key)
        {
            Entry::Header(key.trim().to_owned())
        } else {
            Entry::Other
        }
    }

    fn of_play(line: &str) -> Option<Entry> {
        let (ply, rest) = split_ply(line);
        let rest: String = rest.split_whitespace().collect();
        let is_numbered_as_move = ply.is_some() && rest.starts_with("手目");
        let rest = rest.trim_start_matches("手目").trim_start_matches(['.', '。']);

        if let Some((closing, after)) = Closing::split(rest.trim_start_matches(SIDE_MARKS))
            && (ply.is_some() || after.is_empty() || after.starts_with('('))
        {
            return Some(Entry::Closing(closing));
        }

        let (part, text) = split_part(rest);
        let text = text.trim_start_matches(SIDE_MARKS);
        // A damaged move must not pass for a title or a header.
        let before_colon = text.split(':').next().unwrap_or(text);
        let starts_as_move = text.starts_with(SAME_SQUARE) || starts_with_square(text);
        let is_move = is_numbered_as_move
            || before_colon.contains('←')
            || starts_as_move && (ply.is_some() || before_colon.contains('('));
        if !is_move {
            return None;
        }
        Some(Entry::Move(MoveLine {
            ply,
            part,
            text: text.to_owned(),
        }))
    }
}

/// Whether the text before a colon is a numbered line up to the minutes of its clock, such as `12 ... ( 0`.
fn is_before_clock(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit()) && text.contains('(')
}

/// The ply number with which a line starts, and the rest. A line may also start with a square's file.
fn split_ply(line: &str) -> (Option<u32>, &str) {
    let (digits, rest) = split_digits(line);
    if starts_with_square(line) && split_part(rest).0 == Part::Whole {
        return (None, line);
    }
    match digits.parse() {
        Ok(ply) => (Some(ply), rest),
        Err(_) => (None, line),
    }
}

fn split_part(text: &str) -> (Part, &str) {
    if let Some(rest) = text.strip_prefix("一歩目") {
        (Part::FirstLeg, rest)
    } else if let Some(rest) = text.strip_prefix("二歩目") {
        (Part::SecondLeg, rest)
    } else {
        (Part::Whole, text)
    }
}

/// On a board of any size.
fn starts_with_square(text: &str) -> bool {
    let (file, rest) = split_digits(text);
    !file.is_empty() && RANKS.iter().any(|rank| rest.starts_with(rank))
}

impl MoveLine {
    /// Whether it is spelled as in ordinary shogi: `7六歩(77)`, or a drop.
    pub fn is_of_ordinary_shogi(&self) -> bool {
        let (name, rest) = split_while(&self.text, |c| c != '(');
        name.ends_with('打') || matches!(rest.as_bytes(), [b'(', b'1'..=b'9', b'1'..=b'9', b')', ..])
    }

    /// Whether it stops within brackets, where `7十` may be what is left of `7十二`.
    pub fn is_unclosed(&self) -> bool {
        self.text.rfind('(') > self.text.rfind(')')
    }

    /// The piece's name says how it moves now, not what it is, so only its square is relied on.
    pub fn leg(&self) -> Option<Leg> {
        let (to, rest) = match read_square(&self.text) {
            Some((square, rest)) => (Some(square), rest),
            None => (None, self.text.strip_prefix(SAME_SQUARE)?),
        };

        for (offset, mark) in rest.match_indices(['←', '(']) {
            if let Some((from, _)) = read_square(&rest[offset + mark.len()..]) {
                let name = &rest[..offset];
                // A name may itself start with 成.
                let promotes = name.chars().skip(1).any(|c| c == '成' || c == '+') && !name.contains("不成");
                return Some(Leg { from, to, promotes });
            }
        }
        None
    }
}

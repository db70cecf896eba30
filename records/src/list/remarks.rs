//! Leaving out comments and variations, which may run over several lines.

use crate::line::Fault;

/// What is open at the end of the lines so far.
#[derive(Default)]
pub(super) struct Remarks {
    /// Whether `;` starts a comment, as in PGN. Elsewhere it parts moves.
    pub semicolon_comments: bool,
    in_comment: bool,
    variation_depth: usize,
    /// The line on which the outermost bracket opened.
    opened_at: usize,
    /// The comment in braces that no play has followed. XBoard gives the reason for a result there.
    last_comment: String,
}

impl Remarks {
    pub fn is_open(&self) -> bool {
        self.in_comment || self.variation_depth > 0
    }

    pub fn take_last_comment(&mut self) -> String {
        std::mem::take(&mut self.last_comment)
    }

    /// The part of a line that is in the main line of play.
    pub fn strip(&mut self, text: &str, line: usize) -> String {
        let mut play = String::new();
        for (index, c) in text.char_indices() {
            if !self.is_open() {
                self.opened_at = line;
            }
            match c {
                '}' if self.in_comment => {
                    self.in_comment = false;
                    play.push(' ');
                }
                _ if self.in_comment => self.last_comment.push(c),
                '{' => {
                    self.in_comment = true;
                    self.last_comment.clear();
                }
                _ if self.ends_line(&text[..index], &text[index..]) => break,
                '(' => self.variation_depth += 1,
                ')' if self.variation_depth > 0 => {
                    self.variation_depth -= 1;
                    play.push(' ');
                }
                _ if self.variation_depth > 0 => {}
                _ => play.push(c),
            }
        }
        if self.in_comment {
            self.last_comment.push(' ');
        }
        play.trim().to_owned()
    }

    fn ends_line(&self, before: &str, rest: &str) -> bool {
        if rest.starts_with('#') {
            return !is_algebraic_move_end(before);
        }
        rest.starts_with("//") || self.semicolon_comments && rest.starts_with(';')
    }

    /// At the end of the file, an open bracket has hidden whatever followed it.
    pub fn check_closed(&self) -> Result<(), Fault> {
        if !self.is_open() {
            return Ok(());
        }
        let bracket = if self.variation_depth > 0 { '(' } else { '{' };
        Err(Fault {
            line: self.opened_at,
            cause: format!("this `{bracket}` is never closed; the file may be cut short"),
        })
    }
}

/// After such as `Qh5` or `Qh9+`, a `#` is mate.
fn is_algebraic_move_end(text: &str) -> bool {
    let text = text.strip_suffix(['+', '=']).unwrap_or(text);
    let before_rank = text.trim_end_matches(|c: char| c.is_ascii_digit());
    before_rank.len() < text.len() && before_rank.ends_with(|c: char| c.is_ascii_lowercase())
}

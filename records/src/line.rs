//! The lines of a text record, and faults that name one.

/// A line without its end.
#[derive(Debug, Clone)]
pub(crate) struct Line {
    /// From 1.
    pub number: usize,
    /// As it was written, for names, which keep their full-width letters.
    pub raw: String,
    /// Trimmed, with full-width letters, digits and signs as ASCII.
    pub text: String,
    /// Only a file's last line can lack its end, and then it may have been cut.
    pub is_ended: bool,
}

impl Line {
    pub fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault {
            line: self.number,
            cause: cause.into(),
        }
    }

    /// A file that ends within a character has surely been cut, even if the line is only a comment.
    pub fn check_last_character(&self) -> Result<(), Fault> {
        if !self.is_ended && self.text.ends_with(char::REPLACEMENT_CHARACTER) {
            return Err(self.fault("the file ends within a character; it is cut short"));
        }
        Ok(())
    }

    /// What follows the key of a `key: value` header, as it was written.
    pub fn raw_value(&self) -> &str {
        self.raw.split_once([':', '：']).map_or("", |(_, value)| value.trim())
    }
}

/// What is wrong at a line.
#[derive(Debug)]
pub(crate) struct Fault {
    pub line: usize,
    pub cause: String,
}

/// The lines of a text, which may end in LF, CR LF or CR.
pub(crate) struct Lines {
    text: String,
    offset: usize,
    count: usize,
}

impl Lines {
    pub fn new(text: String) -> Lines {
        Lines {
            text,
            offset: 0,
            count: 0,
        }
    }
}

impl Iterator for Lines {
    type Item = Line;

    fn next(&mut self) -> Option<Line> {
        let rest = &self.text[self.offset..];
        if rest.is_empty() {
            return None;
        }

        let (raw, after) = rest.split_at(rest.find(['\n', '\r']).unwrap_or(rest.len()));
        let end_length = if after.starts_with("\r\n") {
            2
        } else {
            after.len().min(1)
        };
        self.offset += raw.len() + end_length;
        self.count += 1;
        Some(Line {
            number: self.count,
            raw: raw.to_owned(),
            text: narrowed(raw),
            is_ended: end_length > 0,
        })
    }
}

/// Trims a line, writes full-width letters, digits and signs as ASCII, and drops the marks that have no width.
pub(crate) fn narrowed(line: &str) -> String {
    const FULL_WIDTH_OFFSET: u32 = '！' as u32 - '!' as u32;
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(u32::from(c) - FULL_WIDTH_OFFSET),
        '\u{feff}' | '\u{200b}' | '\u{1a}' => None,
        _ => Some(c),
    };
    let narrow_line: String = line.chars().filter_map(narrow).collect();
    narrow_line.trim().to_owned()
}

/// The longest start of `text` whose characters all pass, and the rest.
pub(crate) fn split_while(text: &str, passes: impl Fn(char) -> bool) -> (&str, &str) {
    text.split_at(text.find(|c| !passes(c)).unwrap_or(text.len()))
}

/// The digits with which `text` starts, and the rest.
pub(crate) fn split_digits(text: &str) -> (&str, &str) {
    split_while(text, |c| c.is_ascii_digit())
}

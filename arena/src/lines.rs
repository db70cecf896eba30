//! Lines from a file or another program, which may hold anything.

use std::io::{self, BufRead, ErrorKind};

/// A `position` command for 100,000 plies of Tai is shorter.
const MAX_COMMAND_BYTES: usize = 1 << 20;

/// Trimmed lines, with any line ends. One that is too long is an error of the kind `InvalidData` as soon
/// as that is clear, and reading on skips the rest of it. Any other error is the last item.
pub(crate) struct Lines<R> {
    input: Option<R>,
    most_bytes: usize,
    /// Whether the last line ended in CR. Looking ahead for its LF could block.
    after_return: bool,
    skipping: bool,
}

/// Commands, one a line, of up to 1 MB each.
pub fn command_lines(input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    Lines::new(input, MAX_COMMAND_BYTES)
}

impl<R: BufRead> Lines<R> {
    pub fn new(input: R, most_bytes: usize) -> Lines<R> {
        Lines {
            input: Some(input),
            most_bytes,
            after_return: false,
            skipping: false,
        }
    }
}

impl<R: BufRead> Iterator for Lines<R> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<io::Result<String>> {
        let mut line = Vec::new();
        loop {
            let input = self.input.as_mut()?;
            let bytes = match input.fill_buf() {
                Ok([]) => {
                    self.input = None;
                    return (!line.is_empty()).then(|| Ok(text_of(&line)));
                }
                Ok(bytes) => bytes,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => {
                    self.input = None;
                    return Some(Err(error));
                }
            };
            if std::mem::take(&mut self.after_return) && bytes[0] == b'\n' {
                input.consume(1);
                continue;
            }
            let end = bytes.iter().position(|&byte| is_line_end(byte));
            let length = end.unwrap_or(bytes.len());
            if !self.skipping {
                if line.len() + length > self.most_bytes {
                    self.skipping = true;
                    let cause = format!("the line is longer than {} MB", self.most_bytes >> 20);
                    return Some(Err(io::Error::new(ErrorKind::InvalidData, cause)));
                }
                line.extend_from_slice(&bytes[..length]);
            }
            self.after_return = end.is_some_and(|end| bytes[end] == b'\r');
            input.consume(length + usize::from(end.is_some()));
            if end.is_some() && !std::mem::take(&mut self.skipping) {
                return Some(Ok(text_of(&line)));
            }
        }
    }
}

pub(crate) fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

/// A line as text, whatever its encoding, without a byte-order mark or the spaces around it.
pub(crate) fn text_of(line: &[u8]) -> String {
    String::from_utf8_lossy(line)
        .trim_start_matches('\u{feff}')
        .trim()
        .to_owned()
}

/// A line's first word, and the rest.
pub(crate) fn command_of(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace)
        .map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_the_same_wherever_the_input_is_cut() {
        for capacity in 1..20 {
            let input = io::BufReader::with_capacity(capacity, &b"a\r\n\r\nb\rfar too long\r\n c \n\nd"[..]);
            let lines: Vec<String> = Lines::new(input, 4).map(|line| line.unwrap_or("!".into())).collect();
            assert_eq!(lines, ["a", "", "b", "!", "c", "", "d"]);
        }
    }
}

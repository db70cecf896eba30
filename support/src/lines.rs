//! Lines from a file or another program, which may hold anything.

use crate::text::decode_lossy;
use std::io::{self, BufRead, ErrorKind};

/// A `position` command for 100,000 plies of Tai is shorter.
const MAX_COMMAND_BYTES: usize = 1 << 20;

/// Trimmed lines, with any line ends. One that is too long is an error of the kind `InvalidData` as soon
/// as that is clear, and reading on skips the rest of it. Any other error is the last item.
pub struct Lines<R> {
    /// `None` once it has ended or failed.
    input: Option<R>,
    max_bytes: usize,
    /// Whether the last line ended in CR. Looking ahead for its LF could block.
    after_return: bool,
    skipping: bool,
}

/// Commands, one a line, of up to 1 MB each.
pub fn command_lines(input: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    Lines::new(input, MAX_COMMAND_BYTES)
}

impl<R: BufRead> Lines<R> {
    /// Lines of up to `max_bytes` each.
    pub fn new(input: R, max_bytes: usize) -> Lines<R> {
        Lines {
            input: Some(input),
            max_bytes,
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
                    return (!line.is_empty()).then(|| Ok(line_text(&line)));
                }
                Ok(bytes) => bytes,
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Err(error) => {
                    self.input = None;
                    return Some(Err(error));
                }
            };
            let after_return = std::mem::take(&mut self.after_return);
            if after_return && bytes[0] == b'\n' {
                input.consume(1);
                continue;
            }
            let end = bytes.iter().position(|&byte| is_line_end(byte));
            let length = end.unwrap_or(bytes.len());
            if !self.skipping {
                if line.len() + length > self.max_bytes {
                    self.skipping = true;
                    let cause = format!("the line is longer than {} MB", self.max_bytes >> 20);
                    return Some(Err(io::Error::new(ErrorKind::InvalidData, cause)));
                }
                line.extend_from_slice(&bytes[..length]);
            }
            let Some(end) = end else {
                input.consume(length);
                continue;
            };
            self.after_return = bytes[end] == b'\r';
            input.consume(end + 1);
            if !self.skipping {
                return Some(Ok(line_text(&line)));
            }
            self.skipping = false;
        }
    }
}

/// Whether a byte is LF or CR.
pub fn is_line_end(byte: u8) -> bool {
    byte == b'\n' || byte == b'\r'
}

fn line_text(line: &[u8]) -> String {
    decode_lossy(line).trim().to_owned()
}

/// A line's first word, and the rest.
pub fn command_of(line: &str) -> (&str, &str) {
    match line.split_once(char::is_whitespace) {
        Some((word, rest)) => (word, rest.trim()),
        None => (line, ""),
    }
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

//! Lines from another program, which may send anything.

use std::io::{BufRead, Read};

/// A `position` command for 100,000 plies of Tai is shorter. The rest of a longer line is dropped.
const MAX_LINE_BYTES: u64 = 1 << 20;

/// Trimmed lines, whatever their encoding, until the input ends or fails.
pub(crate) fn lines(mut input: impl BufRead) -> impl Iterator<Item = String> {
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        input.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut bytes).ok().filter(|&length| length > 0)?;
        if bytes.len() as u64 == MAX_LINE_BYTES && !bytes.ends_with(b"\n") {
            input.skip_until(b'\n').ok()?;
        }
        Some(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned())
    })
}

/// A line's first word, and the rest.
pub(crate) fn command_of(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace).map_or((line, ""), |(word, rest)| (word, rest.trim()))
}

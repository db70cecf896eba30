//! Turning bytes into text. Every reader comes through [`decode`].

use encoding_rs::{Encoding, UTF_8};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

/// Why a file gave no text.
#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    /// The system refused.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is longer than this many bytes.
    #[error("it is over the limit of {0} bytes")]
    TooLarge(u64),
    /// Some bytes mean nothing in its encoding.
    #[error("it is not UTF-8 text; save it as UTF-8")]
    NotText,
}

/// Text, with U+FFFD in place of any bytes that meant nothing.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Decoded {
    /// The text, without a byte-order mark.
    pub text: String,
    /// Whether any bytes were replaced.
    pub is_damaged: bool,
}

/// Decodes in the encoding that a byte-order mark names, or else in the format's own.
///
/// ```
/// use funjin_support::text::decode;
///
/// assert_eq!(decode(b"\xff\xfeK\0", encoding_rs::UTF_8).text, "K");
/// assert!(decode(b"K\xff", encoding_rs::UTF_8).is_damaged);
/// ```
pub fn decode(bytes: &[u8], encoding: &'static Encoding) -> Decoded {
    let (text, _, is_damaged) = encoding.decode(bytes);
    Decoded {
        text: text.into_owned(),
        is_damaged,
    }
}

/// UTF-8 from a source in which a stray byte must not stop the reading, such as another program.
pub fn decode_lossy(bytes: &[u8]) -> String {
    decode(bytes, UTF_8).text
}

/// All of an input, unless it has over `limit` bytes.
pub fn read_bytes(input: impl Read, limit: u64) -> Result<Vec<u8>, ReadError> {
    let mut bytes = Vec::new();
    input.take(limit.saturating_add(1)).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit {
        return Err(ReadError::TooLarge(limit));
    }
    Ok(bytes)
}

/// A text file of at most `limit` bytes, in UTF-8 or what its byte-order mark says.
pub fn read_text(path: &Path, limit: u64) -> Result<String, ReadError> {
    let bytes = read_bytes(File::open(path)?, limit)?;
    let decoded = decode(&bytes, UTF_8);
    if decoded.is_damaged {
        return Err(ReadError::NotText);
    }
    Ok(decoded.text)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(bytes: &[u8], limit: u64) -> Result<String, ReadError> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(file.path(), bytes).unwrap();
        read_text(file.path(), limit)
    }

    #[test]
    fn a_mark_names_the_encoding() {
        for bytes in [
            "王".as_bytes(),
            "\u{feff}王".as_bytes(),
            b"\xff\xfe\x8b\x73",
            b"\xfe\xff\x73\x8b",
        ] {
            assert_eq!(read(bytes, 8).unwrap(), "王");
        }
    }

    #[test]
    fn other_encodings_and_long_files_are_refused() {
        assert!(matches!(read(b"\x89\xa4", 8), Err(ReadError::NotText)));
        assert!(matches!(read(b"123456789", 8), Err(ReadError::TooLarge(8))));
    }
}

//! Telling what a file is when it is no record that we read.

use crate::line::narrowed;

const SIGNATURES: [(&[u8], &str); 12] = [
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF8", "a GIF image"),
    (b"%PDF-", "a PDF document"),
    (b"{\\rtf", "an RTF document; save it as plain text"),
    (b"\xd0\xcf\x11\xe0", "an Office document; save it as plain text"),
    (
        b"PK\x03\x04",
        "a ZIP archive or an Office document; unpack it, or save it as plain text",
    ),
    (b"\x1f\x8b", "a gzip file; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "a Zstandard file; unpack it first"),
    (b"\xfd7zXZ", "an xz file; unpack it first"),
    (b"7z\xbc\xaf", "a 7-Zip archive; unpack it first"),
    (b"\x93NUMPY", "a NumPy array"),
];
const SAMPLED_CHARACTERS: usize = 512;
const SAMPLED_LINES: usize = 50;

/// What a file is, if its first bytes show a binary format.
pub(crate) fn binary_format(start: &[u8]) -> Option<&'static str> {
    // A safetensors file has the length of its header in eight bytes, and then the header in JSON.
    if start.get(4..10) == Some(b"\0\0\0\0{\"") {
        return Some("a checkpoint, or other tensors in the safetensors format");
    }
    let (_, format) = SIGNATURES.iter().find(|(signature, _)| start.starts_with(signature))?;
    Some(format)
}

/// The first line, from 1, on which decoded bytes have a control character that no text has.
pub(crate) fn binary_line(text: &str) -> Option<usize> {
    let mut sample = text.char_indices().take(SAMPLED_CHARACTERS);
    let (index, _) = sample.find(|&(_, character)| character < '\t')?;
    Some(text[..index].matches('\n').count() + 1)
}

/// What a text is, for when no game could be read from it.
pub(crate) fn text_format(text: &str) -> Option<&'static str> {
    let written = text.split(['\n', '\r']).map(narrowed).filter(|line| !line.is_empty());
    let lines: Vec<String> = written.take(SAMPLED_LINES).collect();
    let (first, others) = lines.split_first()?;

    if first.starts_with('<') {
        return Some("a web page or other markup");
    }
    if lines.iter().any(|line| is_csa_move(line)) {
        return Some("a CSA record of ordinary 9x9 shogi");
    }
    if lines.iter().any(|line| line.starts_with(['▲', '△', '☗', '☖'])) {
        return Some("a KI2 record, whose moves do not say where they start; save it as KIF");
    }
    // The first row of a table may name its columns.
    let rows = if others.is_empty() { &lines[..] } else { others };
    if rows.iter().all(|row| is_row_of_numbers(row)) {
        return Some("a table of numbers");
    }
    None
}

/// Such as `+7776FU`.
fn is_csa_move(line: &str) -> bool {
    let Some([b'+' | b'-', squares @ .., first, second]) = line.as_bytes().get(..7) else {
        return false;
    };
    squares.iter().all(u8::is_ascii_digit) && first.is_ascii_uppercase() && second.is_ascii_uppercase()
}

fn is_row_of_numbers(row: &str) -> bool {
    let mut cells = row.split([',', ';', '\t', ' ', '"']).filter(|cell| !cell.is_empty());
    cells.all(|cell| cell.parse::<f64>().is_ok())
}

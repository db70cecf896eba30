//! Reading games from a file in any format that we know.

use crate::error::{Error, Result};
use crate::jsonl::{self, RecordReader};
use crate::line::Fault;
use crate::list::{self, Layout};
use crate::opening::Opening;
use crate::record::{Located, Record};
use crate::{foreign, kif};
use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, SHIFT_JIS, UTF_8};
use funjin_env::Game;
use funjin_support::text::{self, ReadError};
use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

/// For a file that is read all at once: some ten million moves.
const MAX_BYTES: u64 = 64 << 20;
const MAX_OPENINGS: usize = 100_000;
/// Detection is slow.
const DETECTED_BYTES: usize = 64 << 10;

type Records = Box<dyn Iterator<Item = Result<Located>> + Send>;

/// Reads funjin's own records, Chu KIF, XBoard's PGN and FEN, or lists of moves and positions, and checks every
/// move. `game` serves for files that do not name theirs. The path `-` is standard input.
pub fn read_records(path: &Path, game: &Game) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
    read_records_from(path, open(path)?, game)
}

/// As [`read_records`], but a record of any other game is an error, which names its line.
pub fn read_records_of(path: &Path, game: &Game) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
    let records = read(path, open(path)?, game, Layout::Games)?;
    let path = path.to_owned();
    let game = game.clone();
    Ok(records.map(move |located| {
        let Located { line, record } = located?;
        if *record.game() != game {
            let cause = format!("this record is of {}, not of {game}", record.game());
            return Err(Error::at_line(&path, line, cause));
        }
        Ok(record)
    }))
}

/// As [`read_records`], from any input. `name` stands for it in messages.
///
/// ```
/// use funjin_env::Game;
/// use funjin_records::read_records_from;
///
/// let list = "7i7h\n6d6f".as_bytes();
/// let mut records = read_records_from("list".as_ref(), list, &Game::load("chu")?)?;
/// let error = records.next().unwrap().unwrap_err();
/// assert!(error.to_string().starts_with("list, line 2: move 2, 6d6f"));
/// # Ok::<(), funjin_records::Error>(())
/// ```
pub fn read_records_from<R: Read + Send + 'static>(
    name: &Path,
    input: R,
    game: &Game,
) -> Result<impl Iterator<Item = Result<Record>> + use<R>> {
    let records = read(name, Box::new(input), game, Layout::Games)?;
    Ok(records.map(|located| Ok(located?.record)))
}

/// Reads openings, leaving out any that reaches the position of an earlier one. In a list of moves
/// each line is an opening: a position, moves from the usual start, or `POSITION moves ...`.
pub fn read_openings(path: &Path, game: &Game) -> Result<Vec<Opening>> {
    let refuse = |cause: String| Err(Error::in_file(path, cause));
    let mut openings = Vec::new();
    let mut reached = HashSet::new();

    for (located, number) in read(path, open(path)?, game, Layout::GameALine)?.zip(1..) {
        let mut record = located?.record;
        // A game that was cut off at its ply cap can be played on.
        record.max_plies = None;
        if record.game() != game {
            return refuse(format!("opening {number} is of {}, not of {game}", record.game()));
        }
        if record.start.is_problem() {
            return refuse(format!("opening {number} is already over: it is a mating problem"));
        }
        let episode = record.replay()?;
        if let Some(ending) = episode.ending() {
            return refuse(format!("opening {number} is already over: {ending}"));
        }

        if reached.insert(episode.position().key()) {
            openings.push(Opening::new(record.start, record.moves));
        }
        if openings.len() > MAX_OPENINGS {
            return refuse(format!("it holds over {MAX_OPENINGS} openings"));
        }
    }

    if openings.is_empty() {
        return refuse("it holds no opening".into());
    }
    Ok(openings)
}

fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    if path == Path::new("-") {
        return Ok(Box::new(std::io::stdin()));
    }
    let file = File::open(path).map_err(|error| Error::in_file(path, error))?;
    Ok(Box::new(file))
}

fn read(path: &Path, input: Box<dyn Read + Send>, game: &Game, layout: Layout) -> Result<Records> {
    let mut input = BufReader::new(input);
    let start = input.fill_buf().map_err(|error| Error::in_file(path, error))?;
    if let Some(format) = foreign::binary_format(start) {
        return Err(Error::in_file(path, format!("this is not a text record, but {format}")));
    }
    // JSON Lines may be of any size, so in its usual encoding it is not read all at once.
    let is_utf_8 = Encoding::for_bom(start).is_none_or(|(marked, _)| marked == UTF_8);
    if is_utf_8 && jsonl::is_json(&text::decode_lossy(start)) {
        return Ok(Box::new(RecordReader::over(path, input).assuming(game).located()));
    }

    let text = read_text(input).map_err(|cause| Error::in_file(path, cause))?;
    if jsonl::is_json(&text) {
        return Ok(Box::new(
            RecordReader::over(path, Cursor::new(text)).assuming(game).located(),
        ));
    }
    if kif::is_kif(&text) {
        return Ok(in_file(path, kif::Games::new(text, game)));
    }

    let other_format = foreign::text_format(&text);
    let mut games = list::Games::new(text, game, layout).peekable();
    match other_format {
        Some(format) if !matches!(games.peek(), Some(Ok(_))) => Err(Error::in_file(
            path,
            format!("this is not a record that funjin reads, but {format}"),
        )),
        _ => Ok(in_file(path, games)),
    }
}

fn in_file(path: &Path, games: impl Iterator<Item = std::result::Result<Located, Fault>> + Send + 'static) -> Records {
    let path = path.to_owned();
    Box::new(games.map(move |game| game.map_err(|fault| Error::at_line(&path, fault.line, fault.cause))))
}

fn read_text(input: impl Read) -> std::result::Result<String, String> {
    let bytes = match text::read_bytes(input, MAX_BYTES) {
        Ok(bytes) => bytes,
        Err(ReadError::TooLarge(limit)) => {
            return Err(format!(
                "it is larger than {} MB, and not JSON Lines in UTF-8",
                limit >> 20
            ));
        }
        Err(error) => return Err(error.to_string()),
    };

    // Damaged bytes do no harm in a comment, and anywhere else the reader names their line.
    let text = text::decode(&bytes, unmarked_encoding(&bytes)).text;
    if let Some(line) = foreign::binary_line(&text) {
        return Err(format!(
            "this is not a text record, but binary data, or UTF-16 without a byte-order mark (see line {line})"
        ));
    }
    Ok(text)
}

/// Records are UTF-8, but KIF began in Shift-JIS, and nothing in such a file says so.
fn unmarked_encoding(bytes: &[u8]) -> &'static Encoding {
    // One line decides, so that a damaged byte further on cannot turn the whole file into nonsense.
    let mut lines = bytes.split(|&byte| byte == b'\n' || byte == b'\r');
    let line = lines.find(|line| !line.is_ascii()).unwrap_or_default();
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    // The input is not declared ended, so that a character cut in half does not rule out its encoding.
    detector.feed(&line[..line.len().min(DETECTED_BYTES)], false);
    let is_shift_jis = detector.guess(Some(b"jp"), Utf8Detection::Allow) == SHIFT_JIS;
    if is_shift_jis { SHIFT_JIS } else { UTF_8 }
}

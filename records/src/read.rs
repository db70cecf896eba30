//! Reading games from a file in any format and encoding that we know.

use crate::Opening;
use crate::error::{Error, Result};
use crate::file::is_comment;
use crate::{Record, RecordReader, kif, move_list};
use funjin_env::Game;
use std::collections::HashSet;
use std::fs::File;
use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

/// For a file that is read all at once: some ten million moves.
const MAX_BYTES: u64 = 64 << 20;
const MAX_OPENINGS: usize = 100_000;

type Records = Box<dyn Iterator<Item = Result<Record>>>;

/// Reads funjin's own records, Chu KIF, or lists of USI or canonical moves, and checks every move.
/// `game` serves for files that do not name theirs. The path `-` is standard input.
pub fn read_records(path: &Path, game: &Game) -> Result<impl Iterator<Item = Result<Record>> + use<>> {
    read(path, open(path)?, game, false)
}

/// As [`read_records`], from any input. `name` stands for it in messages.
pub fn read_records_from<R: Read + Send + 'static>(
    name: &Path,
    input: R,
    game: &Game,
) -> Result<impl Iterator<Item = Result<Record>> + use<R>> {
    read(name, Box::new(input), game, false)
}

/// Reads openings, leaving out any that reaches the position of an earlier one. In a list of moves
/// each line is an opening: a position, moves from the usual start, or `POSITION moves ...`.
pub fn read_openings(path: &Path, game: &Game) -> Result<Vec<Opening>> {
    let (mut openings, mut seen) = (Vec::new(), HashSet::new());
    for (record, number) in read(path, open(path)?, game, true)?.zip(1..) {
        let record = record?;
        let episode = record.replay()?;
        if record.game() != game {
            return Err(Error::in_file(
                path,
                format!("opening {number} is of {}, not of {game}", record.game()),
            ));
        }
        if let Some(ending) = episode.ending() {
            return Err(Error::in_file(
                path,
                format!("opening {number} is already over: {ending}"),
            ));
        }
        if seen.insert(episode.position().key()) {
            openings.push(Opening::new(record.start, record.moves));
        }
        if openings.len() > MAX_OPENINGS {
            return Err(Error::in_file(path, format!("it holds over {MAX_OPENINGS} openings")));
        }
    }
    if openings.is_empty() {
        Err(Error::in_file(path, "it holds no opening"))
    } else {
        Ok(openings)
    }
}

fn open(path: &Path) -> Result<Box<dyn Read + Send>> {
    Ok(match path == Path::new("-") {
        true => Box::new(std::io::stdin()),
        false => Box::new(File::open(path).map_err(|error| Error::in_file(path, error))?),
    })
}

fn read(path: &Path, input: Box<dyn Read + Send>, game: &Game, game_a_line: bool) -> Result<Records> {
    let unreadable = |error| Error::in_file(path, error);
    let mut input = BufReader::new(input);
    // JSON Lines may be of any size, so in its usual encoding it is not read all at once.
    if is_json(&String::from_utf8_lossy(input.fill_buf().map_err(unreadable)?)) {
        return Ok(Box::new(RecordReader::over(path, input).assuming(game)));
    }
    let mut bytes = Vec::new();
    if input.take(MAX_BYTES + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64 > MAX_BYTES {
        return Err(Error::in_file(
            path,
            format!("it is larger than {} MB, and not JSON Lines in UTF-8", MAX_BYTES >> 20),
        ));
    }
    let text = decode(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    if is_json(&text) {
        return Ok(Box::new(RecordReader::over(path, Cursor::new(text)).assuming(game)));
    }
    let path = path.to_owned();
    let located = move |(line, cause)| Error::at_line(&path, line, cause);
    Ok(match kif::is_kif(&text) {
        true => Box::new(std::iter::once(Ok(kif::read(&text, game).map_err(located)?))),
        false => Box::new(move_list::read(text, game.clone(), game_a_line).map(move |read| read.map_err(&located))),
    })
}

/// Whether the first line that is no comment opens a JSON object, or an array of them.
fn is_json(text: &str) -> bool {
    let lines = text
        .trim_start_matches('\u{feff}')
        .split(['\n', '\r'])
        .filter(|line| !is_comment(line.trim_start()));
    let start: String = lines
        .flat_map(str::chars)
        .filter(|c| !c.is_whitespace())
        .take(3)
        .collect();
    start.trim_start_matches('[').starts_with("{\"")
}

/// Whatever a byte-order mark says; else UTF-8 if it is valid, else Shift-JIS, which KIF began in.
fn decode(bytes: &[u8]) -> String {
    let encoding = if std::str::from_utf8(bytes).is_ok() {
        encoding_rs::UTF_8
    } else {
        encoding_rs::SHIFT_JIS
    };
    encoding.decode(bytes).0.into_owned()
}

/// Full-width letters, digits and signs as ASCII, without the marks that have no width.
pub(crate) fn narrowed(line: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from_u32(u32::from(c) - 0xfee0),
        '\u{feff}' | '\u{200b}' | '\u{1a}' => None,
        _ => Some(c),
    };
    line.chars().filter_map(narrow).collect::<String>().trim().to_owned()
}

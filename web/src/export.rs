//! Writing a game for download, in a format that can hold it.

use crate::error::{Error, Result};
use funjin_arena::{Record, read_records_from};
use funjin_env::Game;
use std::io::Cursor;
use std::path::Path;

const FORMATS: [&str; 3] = ["kif", "usi", "jsonl"];

/// The formats in which a record can be saved. `assumed` is the game of a file that names none.
pub(crate) fn formats_for(record: &Record, assumed: &Game) -> Vec<&'static str> {
    let can_hold = |format: &&str| export(record, format, assumed).is_ok();
    FORMATS.into_iter().filter(can_hold).collect()
}

/// The text of a file that reads back as the same game, with the same rules and winner.
pub(crate) fn export(record: &Record, format: &str, assumed: &Game) -> Result<String> {
    let spellings = match format {
        "jsonl" => return Ok(record.to_json()? + "\n"),
        // The bare command is what other programs read. A list has it between lines for the rules and the result.
        "usi" => vec![record.to_usi()? + "\n", record.to_move_list()?],
        "kif" => vec![record.to_kif()?],
        _ => return Err(Error::Input("`format` must be jsonl, kif or usi".into())),
    };
    let holds_it = |text: &String| read_back(text, assumed).is_some_and(|copy| is_same_game(record, &copy));
    spellings.into_iter().find(holds_it).ok_or_else(|| {
        let format = format.to_uppercase();
        Error::Input(format!(
            "{format} cannot hold this game's rules or its result, as JSONL does"
        ))
    })
}

fn read_back(text: &str, assumed: &Game) -> Option<Record> {
    let mut records = read_records_from(Path::new(""), Cursor::new(text.to_owned()), assumed).ok()?;
    records.next()?.ok()
}

fn is_same_game(record: &Record, copy: &Record) -> bool {
    let winner = |record: &Record| record.outcome?.winner();
    copy.game() == record.game()
        && copy.start == record.start
        && copy.moves == record.moves
        && winner(copy) == winner(record)
}

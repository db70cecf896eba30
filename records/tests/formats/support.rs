//! Reading records from text, and saving text as people do.

use funjin_env::{Episode, Game, Position};
use funjin_records::{Outcome, Record, Result, read_records_from};
use funjin_search::{Budget, Control, Purpose, RandomSearcher, Searcher};
use std::io::Cursor;

/// They have a Lion's leap, igui and a pass.
pub const MOVES: &str = "7i7h 6c7e 7h7g 7e7f 10i10h 7f7g7f 3l4k pass";

/// A rule set's name, then any named options: `chu pawn-waits`.
pub fn game(words: &str) -> Game {
    let words: Vec<&str> = words.split(' ').collect();
    Game::load_with_rules(words[0], &words[1..]).unwrap()
}

pub fn try_read(bytes: impl AsRef<[u8]>, game: &Game) -> Result<Vec<Record>> {
    read_records_from("file".as_ref(), Cursor::new(bytes.as_ref().to_vec()), game)?.collect()
}

#[track_caller]
pub fn read_all(text: impl AsRef<[u8]>) -> Vec<Record> {
    try_read(text, &game("chu")).unwrap()
}

/// The only game of a file.
#[track_caller]
pub fn read(text: impl AsRef<[u8]>) -> Record {
    let [record] = read_all(text).try_into().unwrap();
    record
}

pub fn moves(record: &Record) -> String {
    record.move_texts().unwrap().join(" ")
}

#[track_caller]
pub fn moves_of_each(text: &str) -> Vec<String> {
    read_all(text).iter().map(moves).collect()
}

pub fn ending(record: &Record) -> String {
    record.outcome.as_ref().map_or("none".into(), Outcome::to_string)
}

pub fn names(record: &Record) -> [&str; 2] {
    record.players.each_ref().map(|player| player.name.as_str())
}

pub fn final_position(record: &Record) -> String {
    record.replay().unwrap().position().to_string()
}

#[track_caller]
pub fn assert_refused(text: impl AsRef<[u8]>, expected: &str) {
    let message = try_read(text, &game("chu")).expect_err(expected).to_string();
    assert!(message.contains(expected), "`{message}` lacks `{expected}`");
}

pub fn random_game(start: Position, most_plies: u32, seed: u64) -> Record {
    let mut record = Record::new(start.clone());
    let mut episode = Episode::new(start);
    let mut searcher = RandomSearcher::new(seed);
    let mut control = Control::new(Budget::default(), Purpose::Analyze { lines: 1 });
    while episode.ending().is_none() && episode.plies() < most_plies {
        let action = searcher.search(&episode, &mut control).unwrap().best_move();
        episode.play(action).unwrap();
        record.push(action, None);
    }
    record.outcome = episode.ending().map(Outcome::Rules);
    record
}

pub fn utf_16(text: &str) -> Vec<u8> {
    let marked = format!("\u{feff}{text}");
    marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
}

fn full_width(text: &str) -> String {
    let widen = |c: char| match c {
        '0'..='9' => char::from_u32(u32::from(c) + 0xfee0).unwrap(),
        _ => c,
    };
    text.chars().map(widen).collect()
}

/// One game as people and their programs save it, with the name of each way.
pub fn as_people_save_it(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let is_kif = text.contains("手目");
    let header = if is_kif {
        "#KIF version=2.0\n中将棋の棋譜\n開始日時：2020/01/02 10:00:00\n手合割：\n先手：山田\n"
    } else {
        "Event: club\n[Black \"A\"]\n"
    };
    let dressed = format!("{header}{}", text.replace('\n', "\n*3手目 が良い\n\n"));
    let windows = full_width(&dressed).replace('\n', "\r\n");
    let respaced = if is_kif {
        text.replace("手目", " 手目").replace('仝', "同　")
    } else {
        text.replace(' ', "\n")
    };
    vec![
        ("clean", text.into()),
        ("byte-order mark", format!("\u{feff}{text}").into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("no last line end", text.trim_end().into()),
        ("blank lines", format!("\n \n{}", text.replace('\n', " \n\n\t")).into()),
        ("headers and comments", dressed.into()),
        ("full-width", full_width(text).replace(' ', "\u{3000}").into()),
        ("other spacing", respaced.into()),
        ("Shift-JIS", encoding_rs::SHIFT_JIS.encode(&windows).0.into_owned()),
        ("UTF-16", utf_16(&windows)),
    ]
}

/// Checks that a game reads the same however it was saved, and gives it.
#[track_caller]
pub fn read_however_saved(text: &str, game: &Game) -> Record {
    let clean = try_read(text, game).unwrap().remove(0);
    for (way, bytes) in as_people_save_it(text) {
        let records = try_read(bytes, game).unwrap_or_else(|error| panic!("{way}: {error}"));
        let [record] = &records[..] else {
            panic!("{way}: {} games", records.len());
        };
        assert_eq!(record.start, clean.start, "{way}");
        assert_eq!(record.moves, clean.moves, "{way}");
        assert_eq!(record.outcome, clean.outcome, "{way}");
    }
    clean
}

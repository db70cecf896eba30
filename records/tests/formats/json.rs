//! JSON Lines.

use crate::support::*;
use funjin_records::{RecordReader, RecordWriter};
use serde_json::json;
use std::fs;

fn line(more: &str) -> String {
    format!(r#"{{"format":1,"game":"chu","start":"startpos","moves":["7i7h"]{more}}}"#)
}

#[test]
fn lines_read_the_same_however_they_were_saved() {
    let line = |game: &str| json!({"format": 1, "game": game, "start": " startpos ", "moves": []});
    let plain = json!({"game": "CHU", "moves": ""});
    let text = format!("# mine\n// too\n{}\n\n  {} \n{plain}", line("Chu"), line("Dai Dai"));

    let marked = ["\n", "\r\n", "\r"].map(|end| format!("\u{feff}{}", text.replace('\n', end)).into_bytes());
    for bytes in marked.into_iter().chain([utf_16(&text.replace('\n', "\r\n"))]) {
        let records = read_all(bytes);
        let games: Vec<&str> = records.iter().map(|record| record.game().name()).collect();
        assert_eq!(games, ["chu", "daidai", "chu"]);
    }
}

#[test]
fn a_fault_is_reported_with_its_line_and_number() {
    let target = |score, policy| {
        line(&format!(
            r#","targets":[{{"value":{{"score":{score},"draw":0}},"policy":{policy}}}]"#
        ))
    };
    for (text, complaint) in [
        (
            format!("\n{}", line("").replace("7i7h", "7i7f")),
            "line 2: move 1, 7i7f",
        ),
        (line("").replace(":1,", ":2,"), "it has format 2"),
        (line(r#","ending":{"result":"b","reason":"royals-lost"}"#), "still on"),
        (line(r#","black":{"seconds":1e308}"#), "`seconds` must be 0 to"),
        (target(5, "[]"), "the target of move 1"),
        (target(0, r#"[["7i7h",-3]]"#), "the target of move 1"),
        (line("").replace("chu", "sho.toml"), "no built-in game"),
        (format!("[\n{}\n]", line("")), "line 1: expected JSON Lines"),
    ] {
        assert_refused(text, complaint);
    }
}

#[test]
fn a_file_cut_anywhere_within_a_game_names_its_line() {
    let whole = line(r#","note":"王手""#);
    for length in 1..whole.len() {
        let file = [format!("{whole}\n{whole}\n").as_bytes(), &whole.as_bytes()[..length]].concat();
        assert_refused(&file, "line 3: ");
        assert_refused(&file, "cut short");
    }
}

#[test]
fn resuming_removes_a_part_and_ends_an_open_line() {
    let whole = read(line("")).to_json().unwrap();
    for tail in ["", "\n", "\n{\"format\":1,", "\n\0\0\0"] {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, format!("{whole}{tail}")).unwrap();
        let mut writer = RecordWriter::resume(file.path(), |_| Ok(())).unwrap();
        writer.write(&read(&whole)).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), format!("{whole}\n{whole}\n"));
    }
}

/// Format 1 as the first release wrote it. Every later release must read this.
#[test]
fn a_stored_record_of_format_1_still_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/0.1/record.jsonl");
    let record = RecordReader::open(path.as_ref()).unwrap().next().unwrap().unwrap();
    assert_eq!(record.to_json().unwrap(), fs::read_to_string(path).unwrap().trim_end());
    assert_eq!(record.targets[1].as_ref().unwrap().policy.len(), 2);
}

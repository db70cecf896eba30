//! Published games and problems. They are not part of this repository: `FUNJIN_RECORDS` names their folder.

use crate::support::*;
use serde_json::Value;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

fn collection() -> Option<PathBuf> {
    let folder = std::env::var_os("FUNJIN_RECORDS");
    if folder.is_none() {
        // The test harness would hide `eprintln!`.
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        let notice = format!("SKIPPED {test}: set FUNJIN_RECORDS to a folder of records\n");
        std::io::stderr().write_all(notice.as_bytes()).unwrap();
    }
    folder.map(PathBuf::from)
}

fn json_lines(path: &Path) -> Vec<Value> {
    let text = fs::read_to_string(path).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn games_replay_to_their_stated_final_positions() {
    let Some(folder) = collection() else { return };
    let sources = fs::read_to_string(folder.join("SOURCES.md")).unwrap();
    let mut checked = 0;
    for path in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
        let game = match path.extension().and_then(|extension| extension.to_str()) {
            Some("kif" | "usi") => game("chu"),
            Some("moves") => game("dai"),
            _ => continue,
        };
        // The first position that SOURCES.md gives after the file's name.
        let (_, after) = sources
            .split_once(&format!("{}.", path.file_stem().unwrap().display()))
            .unwrap();
        let stated = after
            .split(['`', '\n'])
            .find(|part| part.matches('/').count() >= 11)
            .unwrap();

        let record = read_however_saved(&fs::read_to_string(&path).unwrap(), &game);
        assert_eq!(final_position(&record), stated.trim());
        checked += 1;
    }
    assert_eq!(checked, 11);
}

#[test]
fn tenjiku_games_in_western_notation_reach_their_final_positions() {
    let Some(folder) = collection() else { return };
    let folder = folder.join("werner-tenjiku");
    let finals = json_lines(&folder.join("finals.jsonl"));
    let tenjiku = game("tenjiku-standard");
    for stated in &finals {
        let text = fs::read_to_string(folder.join(stated["file"].as_str().unwrap())).unwrap();
        assert_eq!(final_position(&read_however_saved(&text, &tenjiku)), stated["final"]);
    }
    assert_eq!(finals.len(), 12);
}

#[test]
fn problems_and_openings_replay_from_json() {
    let Some(folder) = collection() else { return };
    for (name, count) in [("tenjiku.jsonl", 4), ("historic-problems.jsonl", 112)] {
        let path = folder.join(name);
        let stated: Vec<Value> = json_lines(&path).iter().map(|line| line["final"].clone()).collect();
        let reached: Vec<String> = read_all(fs::read(&path).unwrap()).iter().map(final_position).collect();
        assert_eq!(stated, reached);
        assert_eq!(stated.len(), count);
    }
}

#[test]
fn problems_replay_as_published_and_from_kif() {
    let Some(folder) = collection() else { return };
    let chu = game("chu");
    for line in json_lines(&folder.join("historic-problems.jsonl")) {
        for start in ["start", "published"] {
            let list = format!(
                "{} moves {}",
                line[start].as_str().unwrap(),
                line["usi"].as_str().unwrap()
            );
            let problem = try_read(list, &chu).unwrap().remove(0);
            assert_eq!(problem.moves.len(), line["plies"]);
            assert_eq!(read_however_saved(&problem.to_kif().unwrap(), &chu), problem);
        }
    }
}

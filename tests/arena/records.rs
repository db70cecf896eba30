//! `funjin replay`, and the formats of records.

use crate::support::{SHO, Scratch, json_lines, skip};
use funjin_arena::{Opening, Player, Record, RecordReader, RecordWriter, Referee, read_records};
use funjin_env::{Action, Game};
use serde_json::{Value, json};
use std::fs;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

const KIF: &str = "1手目 ▲7八歩兵 （←7九）\n2手目 △7五獅子 （←6三）\n3手目 ▲7七歩兵 （←7八）\n4手目 △7六獅子 （←7五）\n\
                   5手目 ▲10八歩兵 （←10九）\n6手目一歩目 △7七獅子 （←7六）\n6手目二歩目 △7六獅子（居食い） （←7七）\n\
                   7手目 ▲4十一銅将 （←3十二）\n8手目一歩目 △6六獅子 （←7六）\n8手目二歩目 △7六獅子(じっと) （←6六）\n";
const MOVES: [&str; 8] = ["7i7h", "6c7e", "7h7g", "7e7f", "10i10h", "7f7g7f", "3l4k", "pass"];

fn full_width(text: &str) -> String {
    text.chars()
        .map(|c| {
            if c.is_ascii_digit() {
                char::from_u32(u32::from(c) + 0xfee0).unwrap()
            } else {
                c
            }
        })
        .collect()
}

/// One game as people and their programs save it.
fn as_people_save_it(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let is_kif = text.contains("手目");
    let header = if is_kif {
        "#KIF version=2.0\n中将棋の棋譜\n開始日時：2020/01/02 10:00:00\n手合割：\n先手：山田\n"
    } else {
        "Event: club\n[Black \"A\"]\n"
    };
    let dressed = format!("{header}{}", text.replace('\n', "\n*3手目 が良い\n\n"));
    let windows = full_width(&dressed).replace('\n', "\r\n");
    vec![
        ("clean", text.into()),
        ("byte-order mark", format!("\u{feff}{text}").into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("blank lines", format!("\n \n{}", text.replace('\n', " \n\n\t")).into()),
        ("headers and comments", dressed.into()),
        ("full-width", full_width(text).replace(' ', "\u{3000}").into()),
        (
            "other spacing",
            if is_kif {
                text.replace("手目", " 手目").replace('仝', "同　")
            } else {
                text.replace(' ', "\n")
            }
            .into(),
        ),
        ("Shift-JIS", encoding_rs::SHIFT_JIS.encode(&windows).0.into_owned()),
        (
            "UTF-16",
            format!("\u{feff}{windows}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect(),
        ),
    ]
}

fn assert_replays_however_saved(text: &str, game: &str, key: &str, expected: Value) {
    let scratch = Scratch::new();
    for (way, bytes) in as_people_save_it(text) {
        scratch.write("棋譜 1", bytes);
        assert_eq!(
            scratch.json(&format!("replay 棋譜~1 --game {game}"))[key],
            expected,
            "{way}"
        );
    }
}

#[test]
fn files_read_the_same_however_they_were_saved() {
    let scratch = Scratch::new();
    let record = json!({"format": 1, "game": "chu", "start": "startpos", "moves": MOVES});
    let labelled = format!(
        "Date: 2020/01/02\nSite: https://example.org/a/b/c/d\nOpening: 7i7h\nMoves: {}",
        MOVES[1..].join(" ")
    );
    for text in [format!("\u{feff}# mine\r\n\r\n{record}\r\n"), labelled] {
        scratch.write("game", text);
        assert_eq!(scratch.json("replay game")["moves"], json!(MOVES));
    }
    assert_replays_however_saved(KIF, "chu", "moves", json!(MOVES));
    assert_replays_however_saved(&(MOVES.join(" ") + "\n"), "chu", "moves", json!(MOVES));
    assert_replays_however_saved(
        "1. 7i7h, 6c7e\n2.7h7g 7e7f\n10i10h 7f7g7f 3l4k 7f6f7f\n",
        "chu",
        "moves",
        json!(MOVES),
    );
}

#[test]
fn json_lines_read_the_same_however_they_were_saved() {
    let scratch = Scratch::new();
    let line = |game: &str| json!({"format": 1, "game": game, "start": " startpos ", "moves": []});
    let text = format!(
        "# mine\n// too\n{}\n\n  {} \n{}",
        line("Chu"),
        line("Dai Dai"),
        json!({"game": "CHU", "moves": ""})
    );
    let saved = ["\n", "\r\n", "\r"].map(|end| format!("\u{feff}{}", text.replace('\n', end)));
    let wide: Vec<u8> = saved[1].encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in saved.map(String::into_bytes).into_iter().chain([wide]) {
        scratch.write("games", bytes);
        let read = json_lines(&scratch.ok("replay games --to jsonl"));
        assert_eq!(
            read.iter().map(|line| &line["game"]).collect::<Vec<_>>(),
            ["chu", "daidai", "chu"]
        );
    }
    scratch.refuses("rate games", "save it as UTF-8");
}

#[test]
fn a_fault_is_reported_with_its_line_and_number() {
    let scratch = Scratch::new();
    let record = |more: &str| format!(r#"{{"format":1,"game":"chu","start":"startpos","moves":["7i7h"]{more}}}"#);
    for (text, complaint) in [
        (
            format!("*note\n{}", KIF.replace("4十一銅将", "4七銅将")),
            "line 9: move 7, 3l4g",
        ),
        (
            KIF.replace("3手目 ▲7七歩兵 （←7八）\n", ""),
            "line 3: this is move 4, but move 3 is next",
        ),
        (KIF.replace("（←10九）", "（←13九）"), "line 5: expected a move"),
        (
            KIF.replace("（居食い） （←7七）", "（←8七）"),
            "line 7: the legs of move 6",
        ),
        (
            KIF.lines().take(6).collect::<Vec<_>>().join("\n"),
            "line 6: move 6 has no second leg",
        ),
        (format!("手合割：三枚獅子\n{KIF}"), "needs a diagram"),
        (
            format!("| ・ ・v玉|一\n{KIF}"),
            "line 1: this row of the diagram has 3 squares",
        ),
        (
            format!("|{}|\n", "・".repeat(12)).repeat(13),
            "line 13: the diagram has more than 12 rows",
        ),
        ("7i7h\n\n6d6e 7h7f".into(), "line 3: move 3, 7h7f"),
        (
            format!("\n{}", record("").replace("7i7h", "7i7f")),
            "line 2: move 1, 7i7f",
        ),
        (record("").replace(":1,", ":2,"), "format 2"),
        (record(r#","ending":{"result":"b","reason":"royals-lost"}"#), "still on"),
        (record(r#","black":{"seconds":1e308}"#), "`seconds` must be 0 to"),
        (
            record(r#","targets":[{"value":{"score":5,"draw":0},"policy":[]}]"#),
            "the target of move 1",
        ),
        (
            record(r#","targets":[{"value":{"score":0,"draw":0},"policy":[["7i7h",-3]]}]"#),
            "the target of move 1",
        ),
        (record("").replace("chu", "sho.toml"), "no built-in game"),
        (record("")[..30].into(), "line 1: not in funjin's format"),
        (format!("[\n{}\n]", record("")), "line 1: expected JSON Lines"),
        ("\n# nothing\n".into(), "no game"),
    ] {
        scratch.write("game", text);
        scratch.refuses("replay game", complaint);
    }
    scratch.write("game", KIF);
    scratch.refuses("replay game --game dai", "KIF is a format for Chu");
    scratch.refuses("replay game --number 2", "no game 2");
}

#[test]
fn a_resignation_survives_kif() {
    let (scratch, ending) = (Scratch::new(), json!({"result": "w", "reason": "resignation"}));
    let record = json!({"format": 1, "game": "chu", "start": "startpos", "moves": MOVES, "ending": ending});
    scratch.write("game.kif", scratch.talk("replay - --to kif", &record.to_string()).0);
    assert_eq!(scratch.json("replay game.kif")["ending"], ending);
}

fn play(player: &str, opening: &Opening, max_plies: u32, seed: u64) -> Record {
    let (player, mut referee) = (
        Player::parse(player, opening.start.game(), 0).unwrap(),
        Referee::default(),
    );
    (referee.max_plies, referee.keep_targets) = (Some(max_plies), true);
    referee
        .play([&player; 2], opening, seed, &AtomicBool::new(false))
        .unwrap()
        .unwrap()
}

#[test]
fn random_games_round_trip_through_kif_and_usi_from_any_position() {
    let (scratch, game) = (Scratch::new(), Game::load("chu").unwrap());
    let (mut start, mut passes) = (game.start(), 0);
    for seed in 0..60 {
        let record = play("random", &Opening::new(start, Vec::new()), 75, seed);
        for text in [record.to_kif().unwrap(), record.to_usi().unwrap()] {
            scratch.write("game", &text);
            let read = read_records(&scratch.path("game"), &game)
                .unwrap()
                .next()
                .unwrap()
                .unwrap();
            assert_eq!(
                (read.start.to_string(), &read.moves),
                (record.start.to_string(), &record.moves),
                "{text}"
            );
        }
        passes += record.moves.iter().filter(|&&action| action == Action::PASS).count();
        let end = record.replay().unwrap();
        start = if end.plies() == 75 && end.ending().unwrap().winner().is_none() && seed % 10 < 9 {
            end.position().clone()
        } else {
            game.start()
        };
    }
    assert!(passes > 0);
}

#[test]
fn our_records_keep_targets_and_explain_their_own_game() {
    let scratch = Scratch::new();
    let impostor = Game::from_definition(&SHO.replace(r#"name = "sho""#, r#"name = "chu""#)).unwrap();
    let games = [
        Game::load_with_rules("chu", &["promotion=armed"]).unwrap(),
        impostor,
        Game::load("tenjiku").unwrap(),
    ];
    let mut records = games.map(|game| {
        play(
            "untrained,sims=8,kind=gumbel",
            &Opening::new(game.start(), Vec::new()),
            6,
            1,
        )
    });
    let mut writer = RecordWriter::append(&scratch.path("games.jsonl")).unwrap();
    for record in &mut records {
        assert!(record.targets.len() == 6 && record.targets.iter().all(Option::is_some));
        record.players.iter_mut().for_each(|player| player.seconds = 0.25);
        writer.write(record).unwrap();
    }
    let read: Vec<Record> = RecordReader::open(&scratch.path("games.jsonl"))
        .unwrap()
        .map(Result::unwrap)
        .collect();
    assert_eq!(read, records);
    let lines = json_lines(&scratch.read("games.jsonl"));
    assert_eq!(
        lines
            .iter()
            .map(|line| line["definition"].is_string())
            .collect::<Vec<_>>(),
        [false, true, false]
    );
    assert_eq!(
        json_lines(&scratch.ok("replay games.jsonl --json"))[2]["ending"]["reason"],
        "ply-cap"
    );
    scratch.refuses("replay games.jsonl --game chu --to usi", "game 3 is of tenjiku");
}

/// Format 1 as the first release wrote it. Every later release must read this.
#[test]
fn a_stored_record_of_format_1_still_opens() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/0.1/record.jsonl");
    let record = RecordReader::open(path.as_ref()).unwrap().next().unwrap().unwrap();
    assert_eq!(record.to_json().unwrap(), fs::read_to_string(path).unwrap().trim_end());
    assert_eq!(record.targets[1].as_ref().unwrap().policy.len(), 2);
}

/// The folder of published games and problems, which is not part of this repository.
fn collection() -> Option<PathBuf> {
    let folder = std::env::var_os("FUNJIN_RECORDS").map(PathBuf::from);
    if folder.is_none() {
        skip("set FUNJIN_RECORDS to a folder of records");
    }
    folder
}

#[test]
fn collected_games_replay_to_their_stated_final_positions() {
    let Some(folder) = collection() else { return };
    let (sources, mut checked) = (fs::read_to_string(folder.join("SOURCES.md")).unwrap(), 0);
    for path in fs::read_dir(&folder).unwrap().map(|entry| entry.unwrap().path()) {
        let game = match path.extension().and_then(|extension| extension.to_str()) {
            Some("kif" | "usi") => "chu",
            Some("moves") => "dai",
            _ => continue,
        };
        // The first position that SOURCES.md gives after the file's name.
        let after = sources
            .split_once(&format!("{}.", path.file_stem().unwrap().display()))
            .unwrap()
            .1;
        let stated = after
            .split(['`', '\n'])
            .find(|part| part.matches('/').count() >= 11)
            .unwrap()
            .trim();
        assert_replays_however_saved(&fs::read_to_string(&path).unwrap(), game, "position", json!(stated));
        checked += 1;
    }
    assert_eq!(checked, 11);
}

#[test]
fn collected_problems_and_openings_replay_in_every_format() {
    let (Some(folder), scratch) = (collection(), Scratch::new()) else {
        return;
    };
    for (name, count) in [("tenjiku.jsonl", 4), ("historic-problems.jsonl", 112)] {
        scratch.write(name, fs::read(folder.join(name)).unwrap());
        let stated: Vec<Value> = json_lines(&scratch.read(name))
            .iter()
            .map(|line| line["final"].clone())
            .collect();
        let reached = json_lines(&scratch.ok(&format!("replay {name} --json")));
        assert_eq!(
            reached.iter().map(|line| line["position"].clone()).collect::<Vec<_>>(),
            stated
        );
        assert_eq!(stated.len(), count);
    }
    let chu = Game::load("chu").unwrap();
    for problem in read_records(&scratch.path("historic-problems.jsonl"), &chu)
        .unwrap()
        .map(Result::unwrap)
    {
        for (way, bytes) in as_people_save_it(&problem.to_kif().unwrap()) {
            scratch.write("problem.kif", bytes);
            let read = read_records(&scratch.path("problem.kif"), &chu)
                .unwrap()
                .next()
                .unwrap()
                .unwrap();
            assert_eq!((&read.start, &read.moves), (&problem.start, &problem.moves), "{way}");
        }
    }
}

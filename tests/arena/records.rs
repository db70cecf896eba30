//! `funjin replay`. The formats themselves are tested in `records/`.

use crate::support::{SHO, Scratch, json_lines};
use funjin_arena::{Opening, Player, Record, RecordReader, RecordWriter, Referee};
use funjin_env::Game;
use serde_json::json;
use std::sync::atomic::AtomicBool;

const KIF: &str = "1手目 ▲7八歩兵 （←7九）\n2手目 △7五獅子 （←6三）\n3手目 ▲7七歩兵 （←7八）\n4手目 △7六獅子 （←7五）\n\
                   5手目 ▲10八歩兵 （←10九）\n6手目一歩目 △7七獅子 （←7六）\n6手目二歩目 △7六獅子（居食い） （←7七）\n\
                   7手目 ▲4十一銅将 （←3十二）\n8手目一歩目 △6六獅子 （←7六）\n8手目二歩目 △7六獅子(じっと) （←6六）\n";
const MOVES: [&str; 8] = ["7i7h", "6c7e", "7h7g", "7e7f", "10i10h", "7f7g7f", "3l4k", "pass"];

#[test]
fn a_fault_is_reported_with_its_line_and_number() {
    let scratch = Scratch::new();
    for (text, complaint) in [
        (KIF.replace("4十一銅将", "4七銅将"), "game, line 8: move 7, 3l4g"),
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
    let scratch = Scratch::new();
    let ending = json!({"result": "w", "reason": "resignation"});
    let record = json!({"format": 1, "game": "chu", "start": "startpos", "moves": MOVES, "ending": ending});
    scratch.write("game.kif", scratch.talk("replay - --to kif", &record.to_string()).0);
    assert_eq!(scratch.json("replay game.kif")["ending"], ending);
}

fn play(player: &str, opening: &Opening, max_plies: u32, seed: u64) -> Record {
    let player = Player::parse(player, opening.start.game(), 0).unwrap();
    let mut referee = Referee::default();
    referee.max_plies = Some(max_plies);
    referee.keep_targets = true;
    referee
        .play([&player; 2], opening, seed, &AtomicBool::new(false))
        .unwrap()
        .unwrap()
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

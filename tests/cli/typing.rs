//! Names, positions and paths as people type them, and settings as they save them.

use crate::{Scratch, TINY};
use serde_json::Value;
use std::fs;

#[test]
fn a_games_name_may_be_spelled_loosely() {
    let scratch = Scratch::new();
    for (typed, name) in [
        ("Chu", "chu"),
        ("__chu__shogi__", "chu"),
        ("dai-dai", "daidai"),
        ("Dai__Dai", "daidai"),
        ("Maka-Dai-Dai", "maka"),
        ("Tai_Standard", "tai-standard"),
    ] {
        assert_eq!(scratch.json(&format!("export spec --game {typed}"))["name"], name);
    }
    scratch.ok(&format!("train Dai__Dai --generations 1 {TINY} --set selfplay.plies=2"));
    assert!(scratch.path("runs/daidai/checkpoints/000001.safetensors").exists());
}

#[test]
fn a_position_needs_no_move_number_and_a_request_any_line_end() {
    let board = "k11/12/12/12/12/6g5/12/5N6/12/12/12/11K";
    let input = format!("\u{feff}{board} w - 1\r\n\r\n  sfen  {board}\tw -  \r{board} w\n \n{board} w - moves");
    let ran = Scratch::new().run_with("moves --json", &input);
    let positions = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap()["position"].take());
    assert_eq!(positions.collect::<Vec<_>>(), vec![format!("{board} w - 1"); 4]);
}

#[test]
fn files_from_windows_work_under_paths_with_spaces_commas_and_kanji() {
    let scratch = Scratch::new();
    let folder = "将棋,__a=b";
    let path = |name: &str| scratch.path(&format!("{}/{name}", folder.replace("__", " ")));
    let save =
        |name: &str, text: &str| fs::write(path(name), format!("\u{feff}{}", text.replace('\n', " \r\n\r\n"))).unwrap();
    fs::create_dir(path("")).unwrap();
    save("小 将棋.toml", &fs::read_to_string(scratch.path("sho.toml")).unwrap());
    save("設定, 1.toml", "game = '小 将棋.toml'\n  seed = 7\n");
    save("定跡, 1.txt", "5g5f 5c5d\n  7g7f\n");
    scratch.ok(&format!(
        "train {folder}/設定,__1.toml --out {folder}/run --generations 1 {TINY}"
    ));
    assert!(
        fs::read_to_string(path("run/config.toml"))
            .unwrap()
            .contains("seed = 7")
    );
    scratch.ok(&format!(
        "tournament --game {folder}/小__将棋.toml {folder}/run,sims=2 random --games 4 --max-plies 4 \
         --openings {folder}/定跡,__1.txt --out {folder}/t --threads 1"
    ));
    assert_eq!(
        scratch.json(&format!("replay {folder}/t/games.jsonl --number 3"))["moves"][0],
        "7g7f"
    );
    assert_eq!(scratch.json(&format!("rate {folder}/t"))["players"][0]["games"], 4);
}

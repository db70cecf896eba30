//! A reader that goes away, as `head` does, is no error.

use crate::{Scratch, TINY};
use std::io::Write;

#[test]
fn no_command_minds_closed_pipes() {
    let scratch = Scratch::new();
    std::fs::write(scratch.path("game"), "7i7h 6d6e").unwrap();
    scratch.write(
        "small.toml",
        "game = 'sho.toml'\nmax_plies = 9\n[selfplay]\ngames = 2\nplies = 8",
    );
    let training = format!("train sho.toml --generations 1 {TINY}");
    let mut calls = vec![
        ("--help", ""),
        ("--version", ""),
        ("completions bash", ""),
        ("games", ""),
        ("show --svg", ""),
        ("moves --json", "startpos\n"),
        ("perft --depth 1", ""),
        ("usi --player material", "usi\ngo infinite\n"),
        ("xboard --player material", "protover 2\nanalyze\n"),
        ("serve --port 0", ""),
        ("replay game --to kif", ""),
        ("analyze game --player material,depth=1", ""),
        ("solve --position startpos", ""),
        ("selfplay --player random --games 1 --max-plies 9 --out games.jsonl", ""),
        (
            "tournament random random --games 3 --max-plies 9 --out t --csv table.csv",
            "",
        ),
        ("rate t", ""),
        ("export spec", ""),
        ("export dataset t --out data", ""),
        ("bench env --seconds 0.01 --envs 1 --game sho.toml", ""),
        (&training, ""),
        (
            "compare small.toml small.toml --seeds 2 --cpu-minutes 0.0001 --games 2 --search sims=2",
            "",
        ),
    ];
    if cfg!(target_os = "linux") {
        calls.push(("selfplay --player random --games 1 --max-plies 9 --out /dev/stdout", ""));
        calls.push(("rate t --csv /dev/stdout", ""));
    }
    for command in funjin_cli::command().get_subcommands() {
        assert!(
            calls.iter().any(|(line, _)| line.starts_with(command.get_name())),
            "{}",
            command.get_name()
        );
    }
    for (line, input) in calls {
        let (reader, mut closed) = std::io::pipe().unwrap();
        drop(reader);
        // A child of another test holds a copy of the reader from its fork to its exec.
        while closed.write(b" ").is_ok() {
            std::thread::sleep(std::time::Duration::from_millis(1));
        }
        let mut child = scratch
            .command(line)
            .stdout(closed.try_clone().unwrap())
            .stderr(closed)
            .spawn()
            .unwrap();
        // The input stays open, so that only the closed pipe can end a conversation.
        let mut open_input = child.stdin.take().unwrap();
        open_input.write_all(input.as_bytes()).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(0), "{line}");
    }
    for written in [
        "games.jsonl",
        "table.csv",
        "t/report.html",
        "data/manifest.json",
        "runs/sho/checkpoints",
    ] {
        assert!(scratch.path(written).exists(), "{written}");
    }
}

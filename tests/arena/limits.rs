//! Input beyond the stated limits is refused by name, and within little memory.

use crate::support::{Scratch, assert_fails, limit};
use funjin_arena::read_records_from;
use funjin_env::{Episode, Game};
use serde_json::json;
use std::io::{Cursor, Write};
use std::process::{Child, Output};

const MEMORY_BYTES: u64 = 1 << 30;

fn spawn_capped(scratch: &Scratch, arguments: &str) -> Child {
    let mut command = scratch.command(&format!("{arguments} --threads 1"));
    // Other systems do not enforce this limit, and may refuse it.
    if cfg!(target_os = "linux") {
        limit(&mut command, libc::RLIMIT_AS as _, MEMORY_BYTES);
    }
    command.spawn().unwrap()
}

/// Runs a command whose standard input is `start`, and then `filler` for as long as it is read.
fn fed_for_ever(scratch: &Scratch, arguments: &str, start: &str, filler: &str) -> Output {
    let mut child = spawn_capped(scratch, arguments);
    let mut input = child.stdin.take().unwrap();
    let filler = filler.repeat(1 << 14);
    std::thread::scope(|scope| {
        scope.spawn(move || {
            drop(input.write_all(start.as_bytes()));
            while input.write_all(filler.as_bytes()).is_ok() {}
        });
        child.wait_with_output().unwrap()
    })
}

#[track_caller]
fn refuses_capped(scratch: &Scratch, arguments: &str, expected: &str) {
    let output = spawn_capped(scratch, arguments).wait_with_output().unwrap();
    assert_fails(&output, 2, expected, arguments);
}

#[test]
fn endless_standard_input_is_refused() {
    let scratch = Scratch::new();
    for (arguments, start, filler, expected) in [
        (
            "moves --json",
            "startpos\nstartpos moves",
            " 7i7h",
            "line 2: the line is longer than 1 MB",
        ),
        (
            "usi --player random",
            "usi\nposition startpos moves",
            " 7i7h",
            "the line is longer than 1 MB",
        ),
        (
            "usi --player material",
            "go infinite\n",
            "\0",
            "the line is longer than 1 MB",
        ),
        (
            "xboard --player material",
            "analyze\n",
            "\0",
            "the line is longer than 1 MB",
        ),
        ("replay -", "", "startpos\n", "larger than 64 MB"),
        (
            "replay -",
            r#"{"note":""#,
            "x",
            "line 1: the line is longer than 256 MB",
        ),
    ] {
        let output = fed_for_ever(&scratch, arguments, start, filler);
        assert_fails(&output, 2, expected, arguments);
    }
}

#[test]
fn an_endless_file_is_refused_wherever_a_file_is_taken() {
    let scratch = Scratch::new();
    scratch.write("endless.toml", "extends = '/dev/zero'");
    for (arguments, expected) in [
        ("show --game /dev/zero", "limit of 1048576 bytes"),
        ("show --game endless.toml", "limit of 1048576 bytes"),
        ("analyze /dev/zero", "larger than 64 MB"),
        ("tournament random random --openings /dev/zero", "larger than 64 MB"),
        ("tournament random /dev/zero", "checkpoint /dev/zero"),
        ("rate /dev/zero", "no finished game"),
        ("serve /dev/zero", "neither a file nor a folder"),
    ] {
        refuses_capped(&scratch, arguments, expected);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let scratch = Scratch::new();
    let definition = format!(
        "x = {}1{}",
        format!("{{{} = ", ["a"; 70].join(".")).repeat(70),
        "}".repeat(70)
    );
    let record = json!({"format": 1, "game": "x", "definition": definition, "start": "startpos", "moves": []});
    scratch.write("deep.toml", definition);
    scratch.write("definition.jsonl", record.to_string());
    scratch.write("deep.jsonl", format!(r#"{{"format":1,"x":{}}}"#, "[".repeat(1_000_000)));
    refuses_capped(&scratch, "show --game deep.toml", "nested over 16 deep");
    refuses_capped(&scratch, "replay definition.jsonl", "nested over 16 deep");
    refuses_capped(&scratch, "replay deep.jsonl", "recursion limit");
}

#[test]
fn numbers_beyond_their_limits_are_refused() {
    let scratch = Scratch::new();
    scratch.write("wide.toml", "extends = 'chu'\nfiles = 4000000000");
    let game = |number: u32| {
        let black = json!({"name": "host"});
        let white = json!({"name": number.to_string()});
        json!({"format": 1, "game": "chu", "start": "startpos", "moves": [], "black": black, "white": white})
    };
    scratch.write(
        "crowd.jsonl",
        (0..500).map(|number| format!("{}\n", game(number))).collect::<String>(),
    );
    for (arguments, expected) in [
        ("show --game wide.toml", "`files` must be 1 to 36"),
        ("bench env --envs 2000000", "environments, not 2000000"),
        ("analyze --player untrained,sims=1000000001", "from 1 to 1000000000"),
        (
            "analyze --player untrained,tree_mb=32769",
            "`tree_mb` must be 1 to 32768",
        ),
        (
            &format!("analyze --player material{}", ",".repeat(9000)),
            "longer than 8192 bytes",
        ),
        (
            "selfplay --player random --games 1 --out x --opening-plies 101",
            "0..=100",
        ),
        ("rate crowd.jsonl", "over 500 players"),
    ] {
        refuses_capped(&scratch, arguments, expected);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_batch_that_the_memory_cannot_hold_is_refused() {
    // Sho's arrays would fit, but not its games.
    for arguments in [
        "bench env --game tai --envs 20000",
        "bench env --game sho.toml --envs 40000",
    ] {
        refuses_capped(&Scratch::new(), arguments, "cannot get");
    }
}

/// Adds a line to `book` for each way to go on from `line` for so many plies.
fn list_lines(episode: &Episode, line: &str, plies: u32, book: &mut String) {
    for &action in episode.legal_actions() {
        let longer = format!("{line} {}", episode.position().move_text(action));
        if plies == 1 {
            *book += &(longer + "\n");
        } else {
            let mut next = episode.clone();
            next.play(action).unwrap();
            list_lines(&next, &longer, plies - 1, book);
        }
    }
}

#[test]
fn a_file_holds_up_to_a_hundred_thousand_openings() {
    let mut book = String::new();
    list_lines(&Episode::new(Game::load("dai").unwrap().start()), "", 3, &mut book);
    let scratch = Scratch::new();
    scratch.write("book", book);
    scratch.refuses(
        "tournament --game dai random random --openings book",
        "over 100000 openings",
    );
}

#[test]
fn a_list_of_moves_is_read_a_game_at_a_time() {
    let text = "startpos moves 7i7h\n6d6e\nstartpos moves 7i7f\nstartpos\n";
    let mut games = read_records_from("list".as_ref(), Cursor::new(text), &Game::load("chu").unwrap()).unwrap();
    assert_eq!(games.next().unwrap().unwrap().moves.len(), 2);
    assert!(
        games
            .next()
            .unwrap()
            .unwrap_err()
            .to_string()
            .contains("line 3: move 1")
    );
    assert!(games.next().is_none());

    let scratch = Scratch::new();
    scratch.write("list", text);
    scratch.refuses("replay list --number 3", "line 3: move 1");
}

#[test]
fn an_engine_flooded_with_commands_answers_them_all() {
    let commands = "go infinite\n".to_owned() + &"position startpos\ngo nodes 2\n".repeat(300);
    let (answers, _) = Scratch::new().talk("usi --player untrained", &commands);
    assert_eq!(answers.matches("bestmove").count(), 301);
}

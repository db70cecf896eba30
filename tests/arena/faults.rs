//! Writes that fail: a kill, a full disk or a read-only folder gives a clear error or a clean resume.
//!
//! A limit on the size of files stands in for the first two. A write beyond it kills the process or,
//! if that signal is ignored, fails as on a full disk.

use crate::support::{FUNJIN, Scratch, assert_fails, json_lines, limit, set_disposition};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, Output};

const TOURNAMENT: &str = "tournament random,name=a random,name=b --games 4 --max-plies 6 --opening-plies 1 --out t";
const SELFPLAY: &str = "selfplay --game sho.toml --player random --games 4 --max-plies 30 --out t/games.jsonl";
const NOBODY: u32 = 65534;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Fault {
    Kill,
    FullDisk,
}

fn with_fault(mut command: Command, fault: Fault, most_bytes: u64) -> Output {
    limit(&mut command, libc::RLIMIT_FSIZE as _, most_bytes);
    limit(&mut command, libc::RLIMIT_CORE as _, 0);
    let disposition = match fault {
        Fault::Kill => libc::SIG_DFL,
        Fault::FullDisk => libc::SIG_IGN,
    };
    set_disposition(&mut command, libc::SIGXFSZ, disposition);
    command.output().unwrap()
}

/// Runs a command that the fault must stop, and gives its message.
#[track_caller]
fn strike(scratch: &Scratch, arguments: &str, fault: Fault, most_bytes: u64) -> String {
    let output = with_fault(scratch.command(&format!("{arguments} --threads 1")), fault, most_bytes);
    match fault {
        Fault::Kill => assert_eq!(
            output.status.signal(),
            Some(libc::SIGXFSZ),
            "{arguments}, {most_bytes} bytes"
        ),
        Fault::FullDisk => assert_fails(&output, 1, "cannot write t/", arguments),
    }
    String::from_utf8(output.stderr).unwrap()
}

/// The files of the folder `t`, but for its lock. A fault may have cut one within a character.
fn files(scratch: &Scratch) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    for entry in fs::read_dir(scratch.path("t")).unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let text = scratch.read_so_far(&format!("t/{name}"));
        files.insert(name, text);
    }
    files.remove(".lock");
    files
}

fn untimed_games(scratch: &Scratch) -> Vec<Value> {
    let mut games = scratch.games("t");
    for game in &mut games {
        game["black"]["seconds"].take();
        game["white"]["seconds"].take();
    }
    games
}

/// Sizes that stop the games' file at its start, within each game, about its first line's end, and within any kanji.
fn sizes_within(games: &str) -> Vec<u64> {
    let first_line_end = games.find('\n').unwrap();
    let mut sizes = vec![0, 1];
    sizes.extend(games.find(|c: char| !c.is_ascii()).map(|kanji| kanji + 1));
    sizes.extend((1..8).map(|eighth| games.len() * eighth / 8));
    sizes.extend(first_line_end - 2..first_line_end + 3);
    sizes.into_iter().map(|size| size as u64).collect()
}

fn assert_whole(name: &str, text: &str, fault: Fault) {
    let is_whole = match name.rsplit('.').next().unwrap() {
        "json" => serde_json::from_str::<Value>(text).is_ok(),
        "csv" => text.lines().count() == 3 && text.ends_with('\n'),
        "html" => text.ends_with("</html>\n"),
        // The one file that grows in place. Only a kill may leave its last line open.
        "jsonl" => fault == Fault::Kill || text.is_empty() || text.ends_with('\n') && !json_lines(text).is_empty(),
        _ => fault == Fault::Kill && name.starts_with('.'),
    };
    assert!(is_whole, "{name} after {fault:?}");
}

#[test]
fn a_tournament_resumes_to_the_same_games_whichever_write_failed() {
    let whole = Scratch::new();
    whole.ok(&format!("{TOURNAMENT} --threads 1"));
    let expected = files(&whole);
    let mut struck = BTreeSet::new();
    for fault in [Fault::Kill, Fault::FullDisk] {
        // The standings are shorter than the games, so they are struck first only if those are all there.
        let late = [(0, true), (500, true), (100_000, false)];
        let early = sizes_within(&expected["games.jsonl"])
            .into_iter()
            .map(|size| (size, false));
        for (size, has_games) in early.chain(late) {
            let scratch = Scratch::new();
            if has_games {
                scratch.ok(&format!("{TOURNAMENT} --threads 1"));
            }
            let message = strike(&scratch, TOURNAMENT, fault, size);
            let is_named = |name: &&str| message.contains(&format!("t/{name}:"));
            struck.extend(expected.keys().map(String::as_str).filter(is_named));
            for (name, text) in files(&scratch) {
                assert_whole(&name, &text, fault);
            }

            scratch.ok(&format!("{TOURNAMENT} --threads 1"));
            assert!(files(&scratch).keys().eq(expected.keys()), "{fault:?} at {size} bytes");
            assert_eq!(
                untimed_games(&scratch),
                untimed_games(&whole),
                "{fault:?} at {size} bytes"
            );
        }
    }
    assert_eq!(
        struck,
        ["tournament.json", "games.jsonl", "standings.json", "report.html"].into()
    );
}

#[test]
fn a_table_that_cannot_be_written_leaves_the_old_one() {
    let scratch = Scratch::new();
    scratch.ok(TOURNAMENT);
    let table = scratch.read("t/standings.csv");
    for fault in [Fault::Kill, Fault::FullDisk] {
        strike(&scratch, "rate t --csv t/standings.csv", fault, 100);
        assert_eq!(scratch.read("t/standings.csv"), table);
    }
}

#[test]
fn resuming_removes_only_a_game_that_was_cut_short() {
    let scratch = Scratch::new();
    scratch.ok(TOURNAMENT);
    let games = scratch.read("t/games.jsonl");
    let by_returns = games.replace('\n', "\r");
    for (saved, mended) in [
        (games.clone() + "\0\0\0", games.clone()),
        (games.clone() + "# mine", games.clone() + "# mine\n"),
        (by_returns.clone() + &games[..50], by_returns),
    ] {
        scratch.write("t/games.jsonl", saved);
        assert_eq!(scratch.json("rate t")["players"][0]["games"], 4);
        scratch.ok(TOURNAMENT);
        assert_eq!(scratch.read("t/games.jsonl"), mended);
    }
    let cut = "{\"format\":1,\"note\":\"獅".as_bytes();
    fs::write(
        scratch.path("t/games.jsonl"),
        [games.as_bytes(), &cut[..cut.len() - 1]].concat(),
    )
    .unwrap();
    assert_eq!(scratch.json("rate t")["players"][0]["games"], 4);
    scratch.ok(TOURNAMENT);
    assert_eq!(scratch.read("t/games.jsonl"), games);
}

#[test]
fn selfplay_names_its_file_only_when_whole_and_resumes_to_the_same_games() {
    let whole = Scratch::new();
    let summary = whole.json(SELFPLAY);
    for fault in [Fault::Kill, Fault::FullDisk] {
        for size in sizes_within(&whole.read("t/games.jsonl")) {
            let scratch = Scratch::new();
            strike(&scratch, SELFPLAY, fault, size);
            let (name, partial) = files(&scratch).pop_first().unwrap();
            assert!(name.ends_with(".partial"), "{name}");
            assert_eq!(scratch.json(SELFPLAY), summary);
            assert_eq!(files(&scratch).len(), 1);
            assert_eq!(untimed_games(&scratch), untimed_games(&whole));
            let kept = partial.rfind('\n').unwrap_or(0);
            assert!(scratch.read("t/games.jsonl").starts_with(&partial[..kept]));
        }
    }
}

#[test]
fn selfplay_takes_over_no_games_of_another_seed_or_of_a_live_process() {
    let scratch = Scratch::new();
    strike(&scratch, SELFPLAY, Fault::FullDisk, 5000);
    let (name, partial) = files(&scratch).pop_first().unwrap();
    let held = File::open(scratch.path(&format!("t/{name}"))).unwrap();
    held.lock().unwrap();
    scratch.refuses(SELFPLAY, "in use");

    let other_seed = format!("{SELFPLAY} --seed 1");
    let fresh = Scratch::new();
    scratch.ok(&other_seed);
    fresh.ok(&other_seed);
    assert_eq!(untimed_games(&scratch), untimed_games(&fresh));
    assert!(!partial.is_empty() && files(&scratch)[&name] == partial);
}

#[test]
fn a_full_disk_under_standard_output_is_an_error() {
    let scratch = Scratch::new();
    scratch.write("game", "7i7h 6d6e");
    for arguments in [
        "replay game --to kif",
        "replay game --to jsonl",
        "analyze game --player material,depth=1 --json",
    ] {
        let mut command = scratch.command(arguments);
        command.stdout(File::create(scratch.path("output")).unwrap());
        assert_fails(
            &with_fault(command, Fault::FullDisk, 50),
            1,
            "cannot write standard output",
            arguments,
        );
    }
}

#[test]
fn a_read_only_folder_is_named_and_left_alone() {
    let scratch = Scratch::new();
    scratch.ok(TOURNAMENT);
    let before = files(&scratch);
    let set_mode = |name: &str, mode| fs::set_permissions(scratch.path(name), Permissions::from_mode(mode)).unwrap();
    for name in before.keys() {
        set_mode(&format!("t/{name}"), 0o444);
    }
    set_mode("t", 0o555);

    // Root may write anywhere, and another user may not reach the build folder.
    let copied = Command::new("cp").arg(FUNJIN).arg(scratch.path("funjin")).status();
    assert!(copied.unwrap().success());
    set_mode("", 0o755);
    set_mode("funjin", 0o755);

    let more_games = TOURNAMENT.replace("--games 4", "--games 6");
    let selfplay = "selfplay --player random --games 1 --out t/new.jsonl";
    for arguments in [
        &more_games,
        &format!("{TOURNAMENT}/new"),
        selfplay,
        "rate t --csv t/new.csv",
    ] {
        let mut command = Command::new(scratch.path("funjin"));
        command.args(arguments.split(' ')).current_dir(scratch.path(""));
        // SAFETY: it only reads the process's user.
        if unsafe { libc::geteuid() } == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        let output = command.output().unwrap();
        assert_fails(&output, 1, "cannot write t/", arguments);
        assert_fails(&output, 1, "Permission denied", arguments);
        assert!(files(&scratch) == before);
    }
    set_mode("t", 0o755);
}

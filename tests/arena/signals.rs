//! What a terminal or a scheduler does to funjin neither loses a result nor falsifies one.

use crate::scripted::{is_running, script};
use crate::support::{Scratch, set_disposition, signal, wait_until};
use libc::{SIGCONT, SIGHUP, SIGINT, SIGKILL, SIGSTOP, SIGTERM};
use std::process::Child;
use std::thread::sleep;
use std::time::Duration;

/// The first time that it is asked, the engine waits for a file called `answer`. In any case it then resigns.
const SLOW_AT_FIRST: &str = "[ -e thinking ] || { echo $$ > thinking; until [ -e answer ]; do sleep 0.05; done; }
                             echo $$ >> answered; echo bestmove resign";

fn start_game(scratch: &Scratch, reply: &str, keys: &str) -> Child {
    scratch.write("engine.sh", script(reply));
    scratch.spawn(&format!("tournament usi:sh~engine.sh{keys} random --games 1 --out t"))
}

/// The engine's process, once it has been asked for a move.
fn thinking_engine(scratch: &Scratch) -> u32 {
    wait_until(|| scratch.read_so_far("thinking").ends_with('\n'));
    scratch.read("thinking").trim().parse().unwrap()
}

fn suspend(process: &Child, time: Duration) {
    // Ctrl-Z has the same effect, but only on a process that belongs to a terminal.
    signal(process.id(), SIGSTOP);
    sleep(time);
    signal(process.id(), SIGCONT);
}

/// The reason for the ending of the one game, once the tournament has run to its end.
fn reason(scratch: &Scratch, mut tournament: Child) -> String {
    let status = tournament.wait().unwrap();
    assert!(status.success(), "{status}");
    let games = scratch.games("t");
    assert_eq!(games.len(), 1);
    games[0]["ending"]["reason"].as_str().unwrap().to_owned()
}

#[test]
fn stopping_the_tournament_ends_a_hung_engine_and_is_no_forfeit() {
    let mut stops = vec![SIGINT, SIGTERM, SIGHUP];
    if cfg!(target_os = "linux") {
        stops.push(SIGKILL);
    }
    for stop in stops {
        let scratch = Scratch::new();
        let mut tournament = start_game(&scratch, "kill $!; echo $$ > thinking; exec sleep 600", "");
        let engine = thinking_engine(&scratch);

        signal(tournament.id(), stop);
        assert_eq!(tournament.wait().unwrap().code(), (stop != SIGKILL).then_some(130));
        wait_until(|| !is_running(&engine.to_string()));
        assert_eq!(scratch.read("t/games.jsonl"), "");
    }
}

#[test]
fn a_signal_that_reaches_the_engine_first_is_no_forfeit() {
    for on_signal in ["", "trap 'exit 0' TERM;", "trap 'exit 1' TERM;"] {
        let scratch = Scratch::new();
        let reply = format!("{on_signal} echo $$ > thinking; wait");
        let mut tournament = start_game(&scratch, &reply, "");

        signal(thinking_engine(&scratch), SIGTERM);
        sleep(Duration::from_millis(100));
        signal(tournament.id(), SIGTERM);
        assert_eq!(tournament.wait().unwrap().code(), Some(130));
        assert_eq!(scratch.read("t/games.jsonl"), "", "{on_signal}");
    }
}

#[test]
fn a_game_is_played_again_if_only_its_engine_is_told_to_end() {
    let scratch = Scratch::new();
    let tournament = start_game(&scratch, SLOW_AT_FIRST, "");
    signal(thinking_engine(&scratch), SIGTERM);
    assert_eq!(reason(&scratch, tournament), "resignation");
}

#[test]
fn an_engine_that_ends_itself_every_time_forfeits() {
    let scratch = Scratch::new();
    let tournament = start_game(&scratch, "kill -TERM $$", "");
    assert_eq!(reason(&scratch, tournament), "crash");
}

#[test]
fn a_timed_game_is_played_again_after_a_suspension() {
    let scratch = Scratch::new();
    let tournament = start_game(&scratch, SLOW_AT_FIRST, ",clock=3");
    let first_engine = thinking_engine(&scratch);

    suspend(&tournament, Duration::from_secs(4));
    scratch.write("answer", "");
    assert_eq!(reason(&scratch, tournament), "resignation");
    assert_ne!(
        scratch.read("answered").lines().last(),
        Some(first_engine.to_string().as_str())
    );
}

#[test]
fn a_suspension_counts_against_no_timeout_and_no_player() {
    let scratch = Scratch::new();
    let tournament = start_game(&scratch, SLOW_AT_FIRST, ",timeout=3");
    thinking_engine(&scratch);

    suspend(&tournament, Duration::from_secs(4));
    scratch.write("answer", "");
    assert_eq!(reason(&scratch, tournament), "resignation");
    assert!(scratch.games("t")[0]["black"]["seconds"].as_f64().unwrap() < 3.0);
}

#[test]
fn our_own_player_does_not_lose_on_time_to_a_suspension() {
    let scratch = Scratch::new();
    let tournament = scratch.spawn("tournament material,clock=3 random --games 1 --max-plies 44 --out t");
    wait_until(|| scratch.path("t/tournament.json").exists());
    sleep(Duration::from_millis(300));

    suspend(&tournament, Duration::from_secs(4));
    assert_ne!(reason(&scratch, tournament), "time");
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let small_run = "--set selfplay.games=2 --set selfplay.plies=8 --set evaluation.every=0";
    for (arguments, growing_file) in [
        (
            "tournament random random --games 100000 --max-plies 9 --out t".to_owned(),
            "t/games.jsonl",
        ),
        (
            format!("train sho.toml --minutes 5 {small_run} --out t"),
            "t/metrics.jsonl",
        ),
    ] {
        let scratch = Scratch::new();
        let mut command = scratch.command(&format!("{arguments} --threads 1"));
        set_disposition(&mut command, SIGHUP, libc::SIG_IGN);
        set_disposition(&mut command, SIGINT, libc::SIG_IGN);
        let child = command.spawn().unwrap();
        let lines = || scratch.read_so_far(growing_file).lines().count();
        wait_until(|| lines() > 0);

        signal(child.id(), SIGHUP);
        signal(child.id(), SIGINT);
        let before = lines();
        wait_until(|| lines() > before + 3);

        signal(child.id(), SIGTERM);
        assert_eq!(
            child.wait_with_output().unwrap().status.code(),
            Some(130),
            "{arguments}"
        );
    }
}

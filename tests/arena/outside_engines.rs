//! Engines that misbehave, played by shell scripts.

use crate::support::{Scratch, signal, wait_until};
use serde_json::{Value, json};
use std::process::Command;

/// An engine for either protocol that answers `go` with `reply`. It starts a child of its own, and
/// logs both process ids and all that it hears.
fn script(reply: &str) -> String {
    format!(
        r#"sleep 600 >/dev/null 2>&1 &
echo $$ $! >> pids
while read -r line; do
  echo "$line" >> heard
  case "$line" in
    usi) echo "id name scripted"; echo usiok ;;
    isready) echo readyok ;;
    protover*) echo 'feature ping=1 setboard=1 usermove=1 done=1' ;;
    ping*) echo "pong ${{line#ping }}" ;;
    quit) exit ;;
    go*) {reply} ;;
  esac
done"#
    )
}

fn is_running(process: &str) -> bool {
    let status = std::fs::read_to_string(format!("/proc/{process}/stat"));
    status.map_or_else(
        |_| {
            Command::new("sh")
                .args(["-c", &format!("kill -0 {process} 2>/dev/null")])
                .status()
                .unwrap()
                .success()
        },
        |status| !status.contains(") Z "),
    )
}

/// One game in which the engine moves first. Gives the pairing and the game's record.
fn play(scratch: &Scratch, protocol: &str, reply: &str, keys: &str, start: &str) -> (Value, Value) {
    scratch.write("engine.sh", script(reply));
    scratch.write("book", start);
    let report = scratch.json(&format!(
        "tournament {protocol}:sh~engine.sh{keys} random --games 1 --openings book --out t"
    ));
    wait_until(|| !scratch.read("pids").split_whitespace().any(is_running));
    (report["pairings"][0].clone(), scratch.games("t").remove(0))
}

#[test]
fn a_failing_engine_forfeits_and_leaves_no_process() {
    for (protocol, word, illegal) in [("usi", "bestmove", "7i7f"), ("xboard", "move", "f4f7")] {
        for (reply, keys, reason, note) in [
            ("echo out of memory >&2; exit 3", "", "crash", "out of memory"),
            ("sleep 600", ",timeout=1", "hang", "within 1.0s"),
            ("yes info", ",timeout=1", "hang", "within 1.0s"),
            ("sleep 600", ",clock=0.2", "time", "within"),
            (
                &format!(r"printf '\377\376\n{word} \377??\n'"),
                "",
                "garbage",
                "not a move",
            ),
            (&format!("echo {word}"), "", "garbage", "not a move"),
            (&format!("echo {word} {illegal}"), "", "illegal-move", "move 1, 7i7f"),
        ] {
            let (pairing, game) = play(&Scratch::new(), protocol, reply, keys, "startpos");
            assert_eq!(
                game["ending"],
                json!({"result": "w", "reason": reason}),
                "{protocol}: {reply}"
            );
            assert!(game["note"].as_str().unwrap().contains(note), "{}", game["note"]);
            assert_eq!(json!([pairing["losses"], pairing["forfeited"]]), json!([1, 1]));
        }
    }
}

#[test]
fn resigning_is_a_loss_but_no_forfeit() {
    for (protocol, reply) in [
        ("usi", "echo bestmove resign"),
        ("xboard", "echo resign"),
        ("xboard", "echo '0-1 {mated}'"),
    ] {
        let (pairing, game) = play(&Scratch::new(), protocol, reply, "", "startpos");
        assert_eq!(
            json!([game["ending"]["reason"], pairing["losses"], pairing["forfeited"]]),
            json!(["resignation", 1, 0])
        );
    }
}

#[test]
fn a_difference_in_rules_is_not_our_win() {
    let protected_lion = "k11/12/12/12/6g5/6n5/12/6N5/12/12/12/11K b - 1";
    let left_dead = "k10g/5P6/12/12/12/12/12/12/12/12/12/G10K b - 1 moves 7b7a 1a1b";
    for (protocol, reply, start) in [
        ("usi", "echo bestmove 6h6f", protected_lion),
        ("xboard", "echo move g5g7", protected_lion),
        ("xboard", "echo move f12f11", left_dead),
        ("xboard", "echo 'Illegal move: f4f5'", "7i7h 6d6e"),
        ("xboard", "echo '1-0 {I say so}'", "startpos"),
    ] {
        let (pairing, game) = play(&Scratch::new(), protocol, reply, "", start);
        assert_eq!(
            game["ending"],
            json!({"result": "truncated", "reason": "rules-differ"}),
            "{reply}"
        );
        assert_eq!(
            json!([pairing["losses"], pairing["disputed"], pairing["forfeited"]]),
            json!([0, 1, 0])
        );
    }
}

#[test]
fn limits_and_options_reach_the_engine() {
    let usi = [
        "setoption name Skill Level value 3",
        "position startpos moves 7i7h 6d6e",
        "go btime 0 wtime 0 byoyomi 250 depth 4",
    ];
    let xboard = [
        "option Skill Level=3",
        "usermove f4f5\nusermove g9g8",
        "sd 4\nst 1",
        "time 25\n",
    ];
    for (protocol, expected) in [("usi", &usi[..]), ("xboard", &xboard[..])] {
        let scratch = Scratch::new();
        play(
            &scratch,
            protocol,
            "exit",
            ",depth=4,ms=250,option.Skill~Level=3",
            "7i7h 6d6e",
        );
        expected
            .iter()
            .for_each(|line| assert!(scratch.read("heard").contains(line), "{line}"));
    }
}

#[test]
fn an_engine_that_cannot_start_is_bad_input() {
    let scratch = Scratch::new();
    scratch.refuses("tournament usi:./nothing random --out t", "cannot start `./nothing`");
    scratch.refuses("tournament xboard:false random --out t", "it ended");
    scratch.refuses("tournament usi: random --out t", "the command is empty");
    scratch.refuses(
        "tournament xboard:'FUNJIN'~xboard~--game~dai random --out t",
        "does not play `chu`",
    );
    assert!(!scratch.path("t").exists());
}

#[test]
fn stopping_the_tournament_ends_a_hung_engine_and_is_no_forfeit() {
    for stop in [libc::SIGINT]
        .into_iter()
        .chain(cfg!(target_os = "linux").then_some(libc::SIGKILL))
    {
        let scratch = Scratch::new();
        scratch.write("engine.sh", script("kill $!; echo $$ > thinking; exec sleep 600"));
        let mut child = scratch
            .command("tournament usi:sh~engine.sh random --games 1 --out t")
            .spawn()
            .unwrap();
        wait_until(|| std::fs::read_to_string(scratch.path("thinking")).is_ok_and(|id| id.ends_with('\n')));
        signal(child.id(), stop);
        child.wait().unwrap();
        wait_until(|| !is_running(scratch.read("thinking").trim()));
        assert_eq!(scratch.read("t/games.jsonl"), "");
    }
}

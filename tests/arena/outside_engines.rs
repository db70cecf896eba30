//! What the referee tells outside engines, and what it makes of their answers.

use crate::scripted::{is_running, script};
use crate::support::{MATE_IN_ONE, Scratch, fields, wait_until};
use serde_json::{Value, json};

/// One game in which the engine moves first. Gives the pairing and the game's record.
fn play(scratch: &Scratch, protocol: &str, reply: &str, keys: &str, start: &str) -> (Value, Value) {
    scratch.write("engine.sh", script(reply));
    scratch.write("book", start);
    let pairing = scratch.pairing(&format!(
        "{protocol}:sh~engine.sh{keys} random --games 1 --openings book --out t"
    ));
    wait_until(|| !scratch.read("pids").split_whitespace().any(is_running));
    (pairing, scratch.games("t").remove(0))
}

#[test]
fn a_failing_engine_forfeits_and_leaves_no_process() {
    for (protocol, word, illegal) in [("usi", "bestmove", "7i7f"), ("xboard", "move", "f4f7")] {
        for (reply, keys, reason, note) in [
            ("echo out of memory >&2; exit 3", "", "crash", "out of memory"),
            ("kill -KILL $$", "", "crash", "SIGKILL"),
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
            assert_eq!(fields(&pairing, ["losses", "forfeited"]), json!([1, 1]));
        }
    }
}

#[test]
fn resigning_is_a_loss_but_no_forfeit() {
    for (protocol, reply) in [
        ("usi", "echo bestmove resign"),
        ("usi", "echo 'bestmove (none)'"),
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
        assert_eq!(fields(&pairing, ["losses", "disputed", "forfeited"]), json!([0, 1, 0]));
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
        for line in expected {
            assert!(scratch.read("heard").contains(line), "{line}");
        }
    }
}

#[test]
fn options_are_set_in_the_order_given_and_that_changes_no_id() {
    let usi = "setoption name Z value 1\nsetoption name A value 2\nsetoption name USI_Variant value chu\nisready";
    let xboard = "option Z=1\noption A=2\nnew\nvariant chu";
    // The ids are those that 0.1.0 gave.
    for (protocol, expected, id) in [("usi", usi, "63f83fc8352a857e"), ("xboard", xboard, "934ad37c376f195d")] {
        let scratch = Scratch::new();
        let keys = ",variant=chu,option.Z=1,option.A=2";
        let (_, game) = play(
            &scratch,
            protocol,
            "echo resign; echo bestmove resign",
            keys,
            "startpos",
        );
        assert!(scratch.read("heard").contains(expected), "{}", scratch.read("heard"));
        assert_eq!(game["black"]["id"], id);
    }
}

#[test]
fn the_referee_takes_the_last_royal_for_an_engine() {
    for protocol in ["usi", "xboard"] {
        let (_, game) = play(&Scratch::new(), protocol, "exit", "", MATE_IN_ONE);
        assert_eq!(game["moves"], json!(["12l12a"]));
        assert_eq!(game["ending"], json!({"result": "b", "reason": "royals-lost"}));
    }
}

#[test]
fn only_a_usi_engine_may_spend_a_moves_increment() {
    let scratch = Scratch::new();
    let reply = "[ -e moved ] && echo bestmove resign || { touch moved; sleep 1; echo bestmove 7i7h; }";
    let (_, game) = play(&scratch, "usi", reply, ",clock=0.1+60", "startpos");
    assert_eq!(game["ending"]["reason"], "resignation");

    let heard = scratch.read("heard");
    let requests: Vec<&str> = heard
        .lines()
        .filter_map(|line| line.strip_prefix("go btime "))
        .collect();
    assert_eq!(requests[0], "100 wtime 100 binc 60000 winc 60000");
    let time_left: u32 = requests[1].split(' ').next().unwrap().parse().unwrap();
    assert!((30_000..60_000).contains(&time_left), "{time_left}");

    let (_, game) = play(&Scratch::new(), "xboard", "sleep 600", ",clock=0.1+60", "startpos");
    assert_eq!(game["ending"]["reason"], "time");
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

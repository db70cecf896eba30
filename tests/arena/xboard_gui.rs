//! `funjin xboard` in the real XBoard, from Debian's packages `xboard` and `xvfb`.

use crate::support::{FUNJIN, Scratch, installed};
use std::process::Command;

/// A game whose pieces have ids of two letters, for which XBoard needs others.
const LONG_IDS: &str = r#"
format = 2
name = "stable"
files = 7
ranks = 10
setup = ["PW PW PW PW PW PW PW", "PH . LN KI HK . PH"]
promotion = { when = "zone", zone = 2 }

[pieces]
KI = { name = "King", moves = "K", royal = true }
PW = { name = "Pawn", moves = "fW", promotes = "PH" }
PH = { name = "Nightrider", moves = "NN", promotes = "LN" }
HK = { name = "Hook Mover", hook = "R" }
LN = { name = "Lion", lion = "K" }
"#;

fn answers(arguments: &str, commands: &str) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.write("stable.toml", LONG_IDS);
    let (output, _) = scratch.talk(&format!("xboard --player random {arguments}"), commands);
    output.lines().map(str::to_owned).collect()
}

#[test]
fn a_game_that_xboard_does_not_know_is_described() {
    assert_eq!(answers("--game chu", "new\nvariant chu\n"), [""; 0]);

    let sho = answers("--game sho.toml", "new\nvariant sho\n");
    let board = "lnsgkgsnl/1r2e2b1/ppppppppp/9/9/9/PPPPPPPPP/1B2E2R1/LNSGKGSNL";
    assert!(sho[0].starts_with("setup (PNBR.SE..G"), "{}", sho[0]);
    assert!(sho[0].ends_with(&format!("k) 9x9+0_chu {board} w - 0 1")), "{}", sho[0]);
    for line in ["piece P& fW", "piece +P& WfF", "piece N& fN"] {
        assert!(sho.iter().any(|answer| answer == line), "{line}");
    }
}

#[test]
fn the_board_that_was_described_can_be_set_again() {
    for (game, name) in [("dai", "dai"), ("stable.toml", "stable")] {
        let arguments = format!("--game {game}");
        let setup = answers(&arguments, &format!("variant {name}\n")).remove(0);
        let (_, position) = setup.split_once("_chu ").unwrap();
        assert_eq!(
            answers(&arguments, &format!("setboard {position}\ngo\n")),
            answers(&arguments, "go\n")
        );
    }
}

#[test]
fn a_game_that_xboard_cannot_show_says_why_and_is_still_played() {
    for (game, cause) in [
        ("tenjiku", "no words for the moves of the"),
        ("tai", "larger than 16x16"),
    ] {
        let answers = answers(&format!("--game {game}"), &format!("new\nvariant {game}\ngo\n"));
        assert!(
            answers[0].starts_with("tellusererror") && answers[0].contains(cause),
            "{answers:?}"
        );
        assert!(answers[1].starts_with("move "), "{answers:?}");
    }
}

#[test]
fn xboard_referees_whole_games_by_the_description() {
    let (Some(xboard), Some(xvfb_run)) = (installed("xboard"), installed("xvfb-run")) else {
        return;
    };
    for (game, name) in [
        ("chu", "chu"),
        ("dai", "dai"),
        ("sho.toml", "sho"),
        ("stable.toml", "stable"),
    ] {
        let scratch = Scratch::new();
        scratch.write("stable.toml", LONG_IDS);
        std::os::unix::fs::symlink(FUNJIN, scratch.path("funjin")).unwrap();
        let engine = |depth| format!("./funjin xboard --game {game} --player material,depth={depth}");
        // XBoard tests each move against the `piece` commands, and forfeits an engine for one that does not fit.
        let options = "-noGUI -xexit -mg 1 -tc 30 -adjudicateDrawMoves 80 -sgf game.pgn -saveSettingsOnExit false";

        let mut command = Command::new("timeout");
        command.arg("120").arg(&xvfb_run).arg("--auto-servernum").arg(&xboard);
        command
            .args(["-variant", name, "-fcp", &engine(2), "-scp", &engine(2)])
            .args(options.split(' '));
        let output = command
            .current_dir(scratch.path(""))
            .env("HOME", scratch.path(""))
            .output()
            .unwrap();

        let record = scratch.read_so_far("game.pgn");
        assert!(
            record.contains(" 10. ") || record.contains("\n10. "),
            "{name}: {record} {output:?}"
        );
        assert!(!record.contains("Forfeit") && !record.contains("False"), "{record}");
    }
}

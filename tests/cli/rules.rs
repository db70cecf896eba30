//! `games`, `show`, `moves`, `perft` and `bench`.

use crate::{Scratch, TINY};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

#[test]
fn games_lists_all_eleven_with_their_sizes() {
    let games = Scratch::new().json("games");
    let games = games.as_array().unwrap();
    assert_eq!(games.len(), 11);
    let tai = games.iter().find(|game| game["name"] == "tai").unwrap();
    assert_eq!(
        [&tai["files"], &tai["ranks"], &tai["actions"], &tai["planes"]],
        [25, 25, 412_369, 257]
    );
}

#[test]
fn moves_answers_each_line_and_goes_on_after_an_error() {
    let input = "\u{feff}startpos\r\n\nstartpos moves 7i7h 6d6e 6c6a\nk11/12/12/12/12/12/12/12/12/12/12/11K b - 9\n";
    let ran = Scratch::new().run_with("moves --game Chu --json", input);
    let answers: Vec<Value> = ran
        .stdout
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    assert_eq!(ran.status, Some(2));
    assert_eq!(answers.len(), 3);
    assert_eq!(answers[0]["moves"].as_object().unwrap().len(), 36);
    assert!(answers[0]["moves"]["7i7h"].as_str().unwrap().ends_with(" w - 2"));
    assert!(answers[1]["error"].as_str().unwrap().starts_with("move 3, 6c6a: "));
    assert_eq!(answers[2]["ending"], json!({"result": "draw", "reason": "lone-royals"}));
    assert!(ran.stderr.contains("line 3"));
}

#[test]
fn a_position_without_a_king_is_lost() {
    let ran = Scratch::new().run_with("moves", "k11/12/12/12/12/12/12/12/12/12/12/1R10 b\n");
    assert_eq!(ran.stdout, "White wins (royals-lost)\n");
}

#[test]
fn betza_that_format_2_reads_otherwise_is_warned_of_once_on_standard_error() {
    let scratch = Scratch::new();
    let knight = "extends = 'sho.toml'\npieces.N.moves = 'fN'";
    std::fs::write(scratch.path("old.toml"), knight).unwrap();
    std::fs::write(scratch.path("new.toml"), format!("format = 2\n{knight}")).unwrap();
    for command in [
        "moves --game FILE",
        "show --game FILE",
        "export spec --game FILE",
        "tournament random random --games 2 --max-plies 2 --game FILE",
        "bench selfplay --seconds 0.01 --width 16 --sims 2 --game FILE",
        &format!("train FILE --generations 1 {TINY} --set selfplay.plies=2"),
    ] {
        for (file, warnings) in [("old.toml", 1), ("new.toml", 0)] {
            let ran = scratch.run(&format!("{} --json", command.replace("FILE", file)));
            assert_eq!(ran.status, Some(0), "{command}: {}", ran.stderr);
            let warning = "old.toml, line 2: piece N: format 1 reads `fN` as standard Betza's `fhN`";
            assert_eq!(
                ran.stderr.matches(warning).count(),
                warnings,
                "{command}: {}",
                ran.stderr
            );
            assert!(!ran.stdout.contains("Betza"));
        }
    }
}

#[test]
fn perft_ends_with_the_count_alone() {
    let scratch = Scratch::new();
    for (arguments, count) in [
        ("--depth 3", "48315"),
        ("--depth 0", "1"),
        ("--game dai-dai --depth 2 --divide", "3346"),
    ] {
        assert_eq!(scratch.ok(&format!("perft {arguments}")).lines().last(), Some(count));
    }
}

#[test]
fn boards_line_up_in_letters_and_in_kanji() {
    let scratch = Scratch::new();
    for (game, ranks) in [("chu", 12), ("tai", 25), ("sho.toml", 9)] {
        for script in ["", "--kanji"] {
            let text = scratch.ok(&format!("show --game {game} {script}"));
            let header = text.lines().next().unwrap().width();
            assert!(
                text.lines().skip(1).take(ranks).all(|rank| rank.width() == header + 3),
                "{text}"
            );
        }
    }
}

#[test]
fn a_piece_is_drawn_with_what_it_becomes() {
    let text = Scratch::new().ok("show --game tenjiku --piece wb");
    assert!(
        text.contains("  -  -  -  @  -  -  -") && text.contains("promotes to +WB  Fire Demon"),
        "{text}"
    );
}

#[test]
fn benchmarks_give_their_figures_and_stages_that_sum_to_one() {
    let scratch = Scratch::new();
    for (what, figure) in [
        ("env", "steps_per_cpu_second"),
        ("selfplay --width 16", "simulations_per_cpu_second"),
    ] {
        let report = scratch.json(&format!("bench {what} --game sho.toml --seconds 0.1 --threads 2"));
        assert!(report[figure].as_f64().unwrap() > 0.0);
        let shares = report["stages"].as_object().unwrap().values();
        let stages: f64 = shares.map(|share| share.as_f64().unwrap()).sum();
        assert!((stages - 1.0).abs() < 1e-9);
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let scratch = Scratch::new();
    let mut child = scratch.command("show --game tai --pieces").spawn().unwrap();
    drop(child.stdout.take());
    let ran = crate::Ran::from(child.wait_with_output().unwrap());
    assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
}

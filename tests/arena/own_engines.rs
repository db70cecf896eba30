//! `funjin usi`, `funjin xboard` and `funjin analyze`.

use crate::support::{MATE_IN_ONE, Scratch, fields, json_lines};
use funjin_env::{Action, Episode, Game};
use serde_json::json;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout};

/// Black's Lion can take the Prince and then the King, and nothing else wins at once.
const LION_TAKES_TWO: &str = "p10r/12/12/12/12/6k5/6+e5/6N5/12/12/12/11K b - 1";

/// A running engine.
struct Conversation {
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Conversation {
    fn start(scratch: &Scratch, arguments: &str) -> Conversation {
        let mut child = scratch.spawn(arguments);
        let answers = BufReader::new(child.stdout.take().unwrap()).lines();
        Conversation { child, answers }
    }

    /// Sends commands, and gives the answers up to the first that starts with `last`.
    fn ask(&mut self, commands: &str, last: &str) -> Vec<String> {
        writeln!(self.child.stdin.as_mut().unwrap(), "{commands}").unwrap();
        let mut answers: Vec<String> = Vec::new();
        while !answers.last().is_some_and(|line| line.starts_with(last)) {
            answers.push(self.answers.next().expect("the engine ended").unwrap());
        }
        answers
    }

    fn best_move(&mut self, commands: &str) -> String {
        let answer = self.ask(commands, "bestmove ").pop().unwrap();
        answer["bestmove ".len()..].to_owned()
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        drop(self.child.kill());
        drop(self.child.wait());
    }
}

/// The number after a word in the last `info` line.
fn last_number(output: &str, word: &str) -> u64 {
    let (_, after) = output.rsplit_once(&format!(" {word} ")).unwrap();
    after.split(' ').next().unwrap().parse().unwrap()
}

fn starting<'a>(output: &'a str, word: &str) -> Vec<&'a str> {
    output.lines().filter_map(|line| line.strip_prefix(word)).collect()
}

#[test]
fn our_engines_play_whole_games_under_our_referee() {
    let scratch = Scratch::new();
    for protocol in ["usi", "xboard"] {
        for (game, limit) in [("chu", ""), ("dai", ",depth=1"), ("sho.toml", ",clock=60+0.1,depth=1")] {
            let engine = format!("{protocol}:'FUNJIN'~{protocol}~--game~{game}~--player~'material,depth=1'{limit}");
            let pairing = scratch.pairing(&format!("--game {game} {engine} random --games 2"));
            assert_eq!(
                fields(&pairing, ["wins", "forfeited", "disputed"]),
                json!([2, 0, 0]),
                "{engine}"
            );
        }
    }
}

#[test]
fn usi_works_without_an_agent_and_stays_calm_out_of_order() {
    let commands = format!(
        "stop\nponderhit\ngo depth 1\n\u{fffd}nonsense\nsetoption name Threads value many\nsetoption\nusi\r\n\
         position startpos moves 7i7f\ngo\nposition sfen {MATE_IN_ONE}\ngo btime -5 wtime x\n\
         position sfen {MATE_IN_ONE} moves 12l12a\ngo\nisready\n"
    );
    let output = Scratch::new().talk("usi", &commands).0;
    let moves = starting(&output, "bestmove ");
    let start = Episode::new(Game::load("chu").unwrap().start());
    assert!(start.parse_move(moves[0]).is_ok());
    assert_eq!(moves[1..], ["resign", "12l12a", "resign"]);
    for expected in [
        "usiok",
        "readyok",
        "Threads must be 1 to",
        "move 1, 7i7f",
        "score mate 1",
        "the game is over",
    ] {
        assert!(output.contains(expected), "{expected} in {output}");
    }
}

#[test]
fn usi_reads_and_writes_a_pass_as_lishogi_does() {
    let commands = "setoption name MultiPV value 500\nposition startpos moves 7j6h 6c7e 6h6g6h 7e7f7e\ngo depth 1\n";
    let output = Scratch::new().talk("usi --player material", commands).0;
    let moves: Vec<&str> = output
        .lines()
        .filter_map(|line| Some(line.split_once(" pv ")?.1))
        .collect();
    let episode = Episode::parse(&Game::load("chu").unwrap(), "startpos moves 7j6h 6c7e pass pass").unwrap();
    assert_eq!(moves.len(), episode.legal_actions().len());
    assert!(!moves.contains(&"pass"));
    assert!(moves.iter().any(|text| episode.parse_move(text) == Ok(Action::PASS)));
}

#[test]
fn usi_holds_an_open_ended_answer_until_it_is_asked_for() {
    let scratch = Scratch::new();
    for player in ["material", "untrained,kind=gumbel"] {
        let mut engine = Conversation::start(&scratch, &format!("usi --player {player}"));
        let answers = engine.ask(&format!("position sfen {MATE_IN_ONE}\ngo infinite"), "info depth");
        let answers = [answers, engine.ask("isready", "readyok")].concat();
        assert!(!answers.iter().any(|line| line.starts_with("bestmove")));
        assert_eq!(engine.best_move("stop"), "12l12a");

        let options = "setoption name Threads value 2\nsetoption name USI_Hash value 8";
        engine.ask(
            &format!("{options}\nposition startpos\ngo movetime 9999999\nisready"),
            "readyok",
        );
        assert_ne!(engine.best_move("stop"), "resign");

        engine.ask("go ponder nodes 20\nisready", "readyok");
        assert_ne!(engine.best_move("ponderhit"), "resign");
    }
}

#[test]
fn usi_takes_its_own_limit_or_the_guis_and_resigns_when_allowed() {
    let scratch = Scratch::new();
    let commands = "go\nusinewgame\nsetoption name MultiPV value 3\ngo nodes 77\n";
    let (output, _) = scratch.talk("usi --player untrained,sims=33", commands);
    assert!(
        output.contains("multipv 1") && output.contains(" nodes 33 "),
        "{output}"
    );
    assert!(output.matches(" nodes 77 ").count() >= 3, "{output}");

    let commands =
        "position sfen 1k1qqq6/12/12/12/12/12/12/12/12/12/9G2/11K b\ngo\nsetoption name ResignBelow value 5\ngo\n";
    let output = scratch.talk("usi --player material,depth=1", commands).0;
    let moves = starting(&output, "bestmove ");
    assert_ne!(moves[0], "resign");
    assert_eq!(moves[1..], ["resign"]);
}

#[test]
fn usi_keeps_the_players_own_time_under_a_limit_on_depth() {
    let scratch = Scratch::new();
    for (player, depth) in [("untrained,ms=50", 3), ("material,ms=50", 60)] {
        let (output, _) = scratch.talk(&format!("usi --player {player}"), &format!("go depth {depth}\n"));
        assert_eq!(starting(&output, "bestmove ").len(), 1);
    }
}

#[test]
fn usi_answers_where_every_line_ends_in_a_repetition() {
    let position = "position sfen k11/12/p5R5/12/11g/12/12/12/12/12/12/1R9K b - 1 moves 6c6a 12a12b 6a6b 12b12a 6b6a";
    let scratch = Scratch::new();
    for player in ["pretrained", "material"] {
        let mut engine = Conversation::start(&scratch, &format!("usi --player {player}"));
        assert_eq!(engine.best_move(&format!("{position}\ngo movetime 100")), "12a12b");
        engine.ask("go infinite\nisready", "readyok");
        assert_eq!(engine.best_move("stop"), "12a12b");
    }
}

#[test]
fn usi_can_stop_within_the_first_ply() {
    let search = |limit: &str| {
        let commands = format!("setoption name MultiPV value 500\ngo {limit}\n");
        Scratch::new().talk("usi --game tenjiku --player material", &commands).0
    };
    let output = search("movetime 1");
    assert!(
        2 * last_number(&output, "nodes") < last_number(&search("depth 1"), "nodes"),
        "{output}"
    );
    assert_ne!(starting(&output, "bestmove "), ["resign"]);
}

#[test]
fn usi_keeps_its_time_with_more_threads_than_cores() {
    let commands = "setoption name Threads value 256\ngo movetime 100\n";
    let (output, _) = Scratch::new().talk("usi --game tai", commands);
    // Far above the limit, for a busy machine, and far below what 256 trees take.
    assert!(last_number(&output, "time") < 2000, "{output}");
}

#[test]
fn usi_ends_a_search_whose_hash_is_full() {
    let nodes_with = |megabytes: u32| {
        let commands = format!("setoption name USI_Hash value {megabytes}\ngo nodes 1000000000\n");
        let (output, _) = Scratch::new().talk("usi", &commands);
        last_number(&output, "nodes")
    };
    assert!(2 * nodes_with(1) < nodes_with(4));
}

#[test]
fn usi_spends_the_increment_of_an_empty_clock() {
    let (output, _) = Scratch::new().talk("usi --player untrained", "go btime 0 wtime 0 binc 300 winc 300\n");
    assert!(last_number(&output, "time") >= 270, "{output}");
}

#[test]
fn usi_gives_no_move_while_another_game_is_chosen() {
    let scratch = Scratch::new();
    let mut engine = Conversation::start(&scratch, "usi --player random");
    let choose = |variant: &str| format!("setoption name USI_Variant value {variant}\nposition startpos\ngo");

    let answers = engine.ask(&choose("dai"), "bestmove");
    assert_eq!(
        answers[0],
        "info string error: this engine was started to play chu, not `dai`"
    );
    assert_eq!(answers.last().unwrap(), "bestmove resign");
    assert_eq!(engine.best_move("usinewgame\nposition startpos\ngo"), "resign");
    for variant in ["chu", "chushogi", "Chu shogi"] {
        assert_ne!(engine.best_move(&choose(variant)), "resign", "{variant}");
    }
}

#[test]
fn xboard_plays_two_leg_moves_and_stays_calm_out_of_order() {
    let scratch = Scratch::new();
    let mut engine = Conversation::start(&scratch, "xboard --player material,depth=1");
    assert!(engine.ask("xboard\nprotover 2", "feature done=1")[0].contains("variants=\"chu\""));
    let answers = engine.ask(
        "undo\n?\nlevel x\nfly\nforce\nusermove f4f7\nusermove zz\nsetboard 8/8 w\ngo\nping 1",
        "pong 1",
    );
    let first_words: Vec<&str> = answers.iter().filter_map(|line| line.split(' ').next()).collect();
    assert_eq!(
        first_words.join(" "),
        "Error Error Error Illegal Illegal tellusererror Error pong"
    );

    let board = LION_TAKES_TWO.split(' ').next().unwrap();
    let answers = engine.ask(&format!("setboard {board} w - 0 1\ngo\nping 2"), "pong 2");
    assert_eq!(answers, ["move g5g6,", "move g6g7", "1-0 {royals-lost}", "pong 2"]);
    assert_eq!(
        engine.ask(
            "force\nundo\nusermove g5g6,g6g5\nusermove l12l11\nusermove @@@@\nping 3",
            "pong 3"
        ),
        ["pong 3"]
    );
    assert!(engine.ask("new\nvariant chu\nlevel 40 5 0\nusermove f4f5\nping 4", "pong 4")[0].starts_with("move "));
    assert_eq!(engine.ask("force\nanalyze", "2 ").pop().unwrap().split(' ').count(), 6);
    let answers = engine.ask("exit\nping 5", "pong 5");
    assert!(!answers.iter().any(|line| line.starts_with("move")));
}

#[test]
fn analyze_gives_lines_for_a_position_and_for_each_move_of_a_record() {
    let scratch = Scratch::new();
    let position = MATE_IN_ONE.replace(' ', "~");
    for player in ["material", "untrained"] {
        let best = &scratch.json(&format!("analyze --position {position} --player {player}"))["lines"][0];
        assert_eq!(fields(best, ["move", "mate"]), json!(["12l12a", 1]));
    }
    scratch.write("game", "7i7h 6d6e 7j6h");
    let plies = json_lines(&scratch.ok("analyze game --player untrained,sims=50 --lines 2 --json"));
    let played: Vec<_> = plies.iter().map(|ply| &ply["played"]).collect();
    assert_eq!(played, ["7i7h", "6d6e", "7j6h"]);
    let chances: f64 = ["win", "draw", "loss"]
        .iter()
        .map(|key| plies[1]["lines"][1][key].as_f64().unwrap())
        .sum();
    assert!((chances - 1.0).abs() < 1e-4);
    scratch.refuses(
        "analyze --player material --position startpos~moves~7i7f",
        "move 1, 7i7f",
    );
}

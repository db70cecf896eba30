//! `funjin tournament`: its players, openings and results.

use crate::support::{SHO, SHO_MATCH, Scratch, fields};
use funjin_arena::{Openings, Player};
use funjin_env::{Episode, Game};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::fs;

#[test]
fn a_match_counts_for_the_player_named_first_and_writes_nothing() {
    let scratch = Scratch::new();
    let report = scratch.json("tournament --game chu random material,depth=1,name=baseline --games 10");
    let pairing = &report["pairings"][0];
    assert_eq!(
        fields(pairing, ["a", "b", "losses", "score"]),
        json!(["random", "baseline", 10, 0.0])
    );
    assert!(pairing["score_high"].as_f64().unwrap() < 0.5);

    let random = &report["players"][0];
    let [low, elo, high] = ["elo_low", "elo", "elo_high"].map(|key| random[key].as_f64().unwrap());
    assert!(low < elo && elo < high && high < 0.0 && random["bounded"] == false);
    assert!(report["time"][1]["seconds"].as_f64().unwrap() > 0.0);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn threads_change_no_result_and_the_seed_does() {
    let scratch = Scratch::new();
    let players = "untrained,sims=8 random material,depth=1";
    let play = |more: &str| scratch.results(&format!("{SHO_MATCH} {players} --games 6 {more}"));
    assert_eq!(play("--threads 1 --out one"), play("--threads 5 --out five"));
    assert_eq!(scratch.sorted_games("one"), scratch.sorted_games("five"));
    play("--seed 1 --out other");
    assert_ne!(scratch.sorted_games("one"), scratch.sorted_games("other"));
}

#[test]
fn every_pairing_plays_the_same_openings_from_both_sides() {
    let scratch = Scratch::new();
    scratch.ok("tournament random,name=a random,name=b random,name=c --games 8 --max-plies 12 --out t");
    let games = scratch.games("t");
    let opening = |game: &Value| json!(game["moves"].as_array().unwrap()[..4]).to_string();
    let seatings: BTreeSet<String> = games
        .iter()
        .map(|game| format!("{}{}{}", game["black"]["name"], game["white"]["name"], opening(game)))
        .collect();
    let openings: BTreeSet<String> = games.iter().map(opening).collect();
    assert_eq!(games.len(), 24);
    assert_eq!(seatings.len(), 24);
    assert_eq!(openings.len(), 4);
    for game in &games {
        assert_eq!(game["moves"].as_array().unwrap().len(), 12);
        assert_eq!(game["ending"]["reason"], "ply-cap");
    }
}

#[test]
fn generated_openings_are_distinct_and_none_hangs_a_royal() {
    for game in Game::names().map(|name| Game::load(name).unwrap()) {
        let mut openings = Openings::generate(&game, 4, 7);
        let mut seen = BTreeSet::new();
        for index in 0..3 {
            let mut episode = Episode::new(game.start());
            for &action in &openings.get(index).unwrap().moves {
                episode.play(action).unwrap();
            }
            assert_eq!(episode.plies(), 4);
            assert!(seen.insert(episode.position().key()), "{game}");
            let winning_move = episode.timeline().clone().winning_move(&mut Default::default());
            assert_eq!(winning_move, None, "{game}");
        }
    }
}

#[test]
fn openings_come_from_a_file_and_duplicate_games_are_reported() {
    let scratch = Scratch::new();
    scratch.write("book", "\u{feff}# two openings\r\n7i7h 6d6e\r\n\r\nstartpos moves 7i7h 6d6e\r\nk10p/12/12/12/12/12/12/12/12/12/12/R10K b -\r\n");
    let arguments = "tournament untrained,sims=2,temperature=0 untrained,sims=3,temperature=0 --openings book --games 8 --max-plies 10";
    let (report, warnings) = scratch.talk(&format!("{arguments} --json"), "");
    let pairing = &serde_json::from_str::<Value>(&report).unwrap()["pairings"][0];
    assert_eq!(
        fields(pairing, ["wins", "losses", "truncated", "duplicates"]),
        json!([2, 2, 4, 4])
    );
    assert!(warnings.contains("2 distinct openings for 4 pairs") && warnings.contains("4 games are duplicates"));
    scratch.write("book", "7i7h\n7i7h 7h7g\n");
    scratch.refuses(arguments, "book, line 2: move 2, 7h7g");
}

#[test]
fn adjudication_needs_a_clear_lead_and_is_counted_apart() {
    let scratch = Scratch::new();
    scratch.write(
        "book",
        "k1g9/12/12/12/12/12/12/12/12/12/12/8QR1K b\nk1g9/12/12/12/12/12/12/12/12/12/12/9G1K b\n",
    );
    let counts = |more: &str| {
        let pairing = scratch.pairing(&format!(
            "material,depth=1 material --openings book --games 4 --max-plies 1{more}"
        ));
        fields(&pairing, ["wins", "losses", "truncated", "adjudicated"])
    };
    assert_eq!(counts(""), json!([0, 0, 4, 0]));
    assert_eq!(counts(" --adjudicate material"), json!([1, 1, 2, 2]));
}

#[test]
fn a_network_is_the_same_player_however_it_was_made() {
    let game = Game::from_definition(SHO).unwrap();
    let [usual, thorough] =
        ["untrained", "untrained,stop_early=false"].map(|spec| Player::parse(spec, &game, 0).unwrap());
    let (agent, search) = usual.network().unwrap();
    let made = Player::from_agent("made", agent.clone(), search.clone()).unwrap();
    assert_eq!(
        [made.id(), made.stopping_early(false).id()],
        [usual.id(), thorough.id()]
    );
    assert_ne!(usual.id(), thorough.id());
}

#[test]
fn an_sprt_stops_early_at_the_same_pair_on_any_threads() {
    let scratch = Scratch::new();
    let play = |players: &str, threads: u32| {
        scratch.results(&format!("{SHO_MATCH} {players} --sprt 0,100 --threads {threads}"))
    };
    let report = play("material,depth=1 random", 1);
    assert!(report["sprt"]["verdict"] == "H1" && report["players"][0]["games"].as_u64().unwrap() < 60);
    assert_eq!(report, play("material,depth=1 random", 6));
    assert_eq!(play("random material,depth=1", 2)["sprt"]["verdict"], "H0");
}

#[test]
fn time_limits_replace_the_default_limit() {
    let scratch = Scratch::new();
    let report = scratch.json("tournament material,ms=20 untrained,clock=2+0 --games 1 --max-plies 8");
    for time in report["time"].as_array().unwrap() {
        assert!(
            time["moves"] == 2 && time["ms_per_move"].as_f64().unwrap() >= 20.0,
            "{time}"
        );
    }
}

#[test]
fn a_misspelled_player_is_refused_with_the_fix() {
    let scratch = Scratch::new();
    scratch.write("junk", "not a checkpoint");
    for (player, complaint) in [
        ("materal", "did you mean `material`"),
        ("material,dept=2", "did you mean `depth`"),
        ("material,2", "expected KEY=VALUE"),
        ("material,depth=0", "from 1 to 64"),
        ("material,depth=1,depth=2", "given twice"),
        ("material,clock=soon", "60+0.5"),
        ("random,sims=3", "unknown key `sims`"),
        ("untrained,kind=gumbel,ms=5", "kind=puct"),
        ("untrained,kind=best", "`kind`"),
        ("untrained,temperature=nan", "`temperature` must be"),
        ("runs/none,sims=3", "no such file"),
        ("junk", "checkpoint junk"),
    ] {
        scratch.refuses(&format!("tournament random {player}"), complaint);
    }
    scratch.refuses(&format!("{SHO_MATCH} random pretrained"), "funjin train");
    scratch.refuses(
        "tournament random random --out junk",
        "it is a file; --out takes a folder",
    );
    scratch.write("book", "7i7h 6d6e");
    scratch.refuses(
        "tournament random random --openings book --max-plies 2",
        "fills the ply cap; raise --max-plies",
    );
    scratch.refuses("tournament random", "2 to 500 players");
    scratch.refuses("tournament random random --anchor nobody", "`random#2`");
    scratch.refuses("tournament random random random --sprt 0,5", "two players");
}

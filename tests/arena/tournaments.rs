//! `funjin tournament` and `funjin rate`.

use crate::support::{Scratch, signal, wait_until};
use funjin_arena::{Openings, Player};
use funjin_env::{Episode, Game};
use funjin_models::{Agent, ModelConfig, checkpoint_path};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::fs;

const SHO_MATCH: &str = "tournament --game sho.toml";

/// The games without their timings, in a fixed order.
fn courses(scratch: &Scratch, folder: &str) -> Vec<String> {
    let course =
        |game: &Value| json!([game["black"]["id"], game["white"]["id"], game["round"], game["moves"]]).to_string();
    let mut courses: Vec<String> = scratch.games(folder).iter().map(course).collect();
    courses.sort();
    courses
}

fn results(mut report: Value) -> Value {
    report["time"].take();
    report
}

#[test]
fn a_match_counts_for_the_player_named_first_and_writes_nothing() {
    let scratch = Scratch::new();
    let report = scratch.json("tournament --game chu random material,depth=1,name=baseline --games 10");
    let (pairing, random) = (&report["pairings"][0], &report["players"][0]);
    assert_eq!(
        json!([pairing["a"], pairing["b"], pairing["losses"], pairing["score"]]),
        json!(["random", "baseline", 10, 0.0])
    );
    assert!(pairing["score_high"].as_f64().unwrap() < 0.5);
    let [low, elo, high] = ["elo_low", "elo", "elo_high"].map(|key| random[key].as_f64().unwrap());
    assert!(low < elo && elo < high && high < 0.0 && random["bounded"] == false);
    assert!(report["time"][1]["seconds"].as_f64().unwrap() > 0.0);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn threads_change_no_result_and_the_seed_does() {
    let scratch = Scratch::new();
    let play = |more: &str| {
        results(scratch.json(&format!(
            "{SHO_MATCH} untrained,sims=8 random material,depth=1 --games 6 {more}"
        )))
    };
    assert_eq!(play("--threads 1 --out one"), play("--threads 5 --out five"));
    assert_eq!(courses(&scratch, "one"), courses(&scratch, "five"));
    play("--seed 1 --out other");
    assert_ne!(courses(&scratch, "one"), courses(&scratch, "other"));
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
    assert_eq!(
        (
            games.len(),
            seatings.len(),
            games.iter().map(opening).collect::<BTreeSet<_>>().len()
        ),
        (24, 24, 4)
    );
    assert!(
        games
            .iter()
            .all(|game| game["moves"].as_array().unwrap().len() == 12 && game["ending"]["reason"] == "ply-cap")
    );
}

#[test]
fn generated_openings_are_distinct_and_none_hangs_a_royal() {
    for game in Game::names().map(|name| Game::load(name).unwrap()) {
        let (mut openings, mut seen) = (Openings::generate(&game, 4, 7), BTreeSet::new());
        for index in 0..3 {
            let mut episode = Episode::new(game.start());
            openings
                .get(index)
                .unwrap()
                .moves
                .iter()
                .for_each(|&action| episode.play(action).unwrap());
            assert!(episode.plies() == 4 && seen.insert(episode.position().key()), "{game}");
            assert_eq!(
                episode.timeline().clone().winning_move(&mut Default::default()),
                None,
                "{game}"
            );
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
        json!([
            pairing["wins"],
            pairing["losses"],
            pairing["truncated"],
            pairing["duplicates"]
        ]),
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
        let report = scratch.json(&format!(
            "tournament material,depth=1 material --openings book --games 4 --max-plies 1{more}"
        ));
        json!(["wins", "losses", "truncated", "adjudicated"].map(|key| &report["pairings"][0][key]))
    };
    assert_eq!(counts(""), json!([0, 0, 4, 0]));
    assert_eq!(counts(" --adjudicate material"), json!([1, 1, 2, 2]));
}

#[test]
fn a_killed_or_interrupted_tournament_resumes_to_the_same_games() {
    let scratch = Scratch::new();
    let arguments =
        |out: &str| format!("{SHO_MATCH} material,depth=2 material,depth=1 --games 60 --threads 2 --out {out}");
    let whole = results(scratch.json(&arguments("whole")));
    let saved = || fs::read_to_string(scratch.path("broken/games.jsonl")).unwrap_or_default();
    for (stop, status) in [(libc::SIGKILL, None), (libc::SIGINT, Some(130))] {
        let (before, child) = (
            saved().lines().count(),
            scratch.command(&arguments("broken")).spawn().unwrap(),
        );
        wait_until(|| saved().lines().count() > before + 1);
        signal(child.id(), stop);
        assert_eq!(child.wait_with_output().unwrap().status.code(), status);
    }
    let kept = saved();
    scratch.write("broken/games.jsonl", kept.clone() + &kept[..100]);
    assert_eq!(results(scratch.json(&arguments("broken"))), whole);
    assert!(saved().starts_with(&kept));
    assert_eq!(courses(&scratch, "broken"), courses(&scratch, "whole"));
}

#[test]
fn adding_players_or_games_plays_only_what_is_missing() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{SHO_MATCH} material,depth=1 random --games 3 --out grown"));
    let first = scratch.read("grown/games.jsonl");
    scratch.write("grown/games.jsonl", first.trim_end());
    for out in ["grown", "whole"] {
        scratch.ok(&format!(
            "{SHO_MATCH} untrained,sims=4 random,name=renamed material,depth=1 --games 6 --out {out}"
        ));
    }
    assert!(scratch.read("grown/games.jsonl").starts_with(&first));
    assert_eq!(courses(&scratch, "grown"), courses(&scratch, "whole"));
}

#[test]
fn a_folder_with_other_conditions_is_refused_and_left_alone() {
    let scratch = Scratch::new();
    let usual = "tournament random random --games 2 --out t";
    scratch.ok(&format!("{usual} --max-plies 20"));
    let games = scratch.read("t/games.jsonl");
    scratch.refuses(usual, "--max-plies 20, not 1000");
    let changes = [
        ("--seed 4", "--seed 0, not 4"),
        ("--game dai", "of chu, not of dai"),
        ("--adjudicate material", "without --adjudicate"),
        ("--opening-plies 2", "other openings"),
        ("--rule pawn-waits", "pawn-waits"),
    ];
    for (change, complaint) in changes {
        scratch.refuses(&format!("{usual} --max-plies 20 {change}"), complaint);
    }
    let lock = funjin_support::files::lock_folder(&scratch.path("t")).unwrap();
    scratch.refuses(usual, "in use");
    drop(lock);
    assert_eq!(scratch.read("t/games.jsonl"), games);
}

#[test]
fn a_folder_from_a_newer_version_is_refused_and_left_alone() {
    let (usual, newer) = (
        "tournament random random --games 2 --max-plies 9 --out t",
        r#"{"format": 2}"#,
    );
    for name in ["t/tournament.json", "t/standings.json"] {
        let (scratch, complaint) = (
            Scratch::new(),
            format!("{name}: its format version is 2, but this funjin reads up to 1"),
        );
        scratch.ok(usual);
        scratch.write(name, newer);
        scratch.refuses(usual, &complaint);
        scratch.refuses("rate t", &complaint);
        assert!(
            funjin_web::report(&scratch.path("t"))
                .unwrap_err()
                .to_string()
                .contains(&complaint)
        );
        scratch.write("t/games.jsonl", "");
        scratch.refuses(usual, &complaint);
        assert_eq!(scratch.read(name), newer);
    }
}

#[test]
fn a_network_is_the_same_player_however_it_was_made() {
    let game = Game::from_definition(crate::support::SHO).unwrap();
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
        results(scratch.json(&format!("{SHO_MATCH} {players} --sprt 0,100 --threads {threads}")))
    };
    let report = play("material,depth=1 random", 1);
    assert!(report["sprt"]["verdict"] == "H1" && report["players"][0]["games"].as_u64().unwrap() < 60);
    assert_eq!(report, play("material,depth=1 random", 6));
    assert_eq!(play("random material,depth=1", 2)["sprt"]["verdict"], "H0");
}

/// A run folder of untrained networks, under a name that is awkward to spell.
fn fake_run(scratch: &Scratch) -> &'static str {
    let (run, game) = (
        scratch.path("中 将棋,lr=2"),
        Game::from_definition(crate::support::SHO).unwrap(),
    );
    fs::create_dir_all(run.join("checkpoints")).unwrap();
    let mut metrics = String::new();
    for generation in 1..=5 {
        Agent::untrained(&game, &ModelConfig::default(), generation.into())
            .unwrap()
            .save(&checkpoint_path(&run, generation))
            .unwrap();
        metrics += &format!(
            "{}\n",
            json!({"generation": generation, "total_cpu_seconds": 1.5 * f64::from(generation)})
        );
    }
    fs::write(run.join("metrics.jsonl"), metrics).unwrap();
    "中~将棋,lr=2"
}

#[test]
fn a_runs_checkpoints_are_rated_against_their_compute() {
    let scratch = Scratch::new();
    let arguments = format!(
        "{SHO_MATCH} random --gauntlet --checkpoints {},count=3,sims=4,name=run --games 2",
        fake_run(&scratch)
    );
    let report = scratch.json(&arguments);
    let players = report["players"]
        .as_array()
        .unwrap()
        .iter()
        .map(|player| json!([player["name"], player["total_cpu_seconds"]]));
    assert_eq!(
        players.collect::<Value>(),
        json!([["random", null], ["run@5", 7.5], ["run@3", 4.5], ["run@1", 1.5]])
    );
    assert_eq!(report["pairings"].as_array().unwrap().len(), 3);
    assert!(scratch.ok(&arguments).contains("CPU seconds"));
}

#[test]
fn rate_knows_a_player_by_its_weights_and_settings() {
    let scratch = Scratch::new();
    let run = fake_run(&scratch);
    fs::copy(
        checkpoint_path(&scratch.path(&run.replace('~', " ")), 5),
        scratch.path("copy.safetensors"),
    )
    .unwrap();
    scratch.ok(&format!("{SHO_MATCH} {run},sims=4,name=net random --games 4 --out a"));
    scratch.ok(&format!(
        "{SHO_MATCH} copy.safetensors,simulations=4 material,depth=1 --games 4 --out b"
    ));
    scratch.ok(&format!(
        "{SHO_MATCH} copy.safetensors,sims=4,exploration=2,name=net material --games 2 --out c"
    ));
    let report = scratch.json("rate a b a --anchor random");
    let players = report["players"]
        .as_array()
        .unwrap()
        .iter()
        .map(|player| json!([player["name"], player["games"], player["anchor"]]));
    let expected = [
        json!(["net", 8, "random"]),
        json!(["random", 4, "random"]),
        json!(["material,depth=1", 4, "random"]),
    ];
    assert_eq!(
        players.map(|player| player.to_string()).collect::<BTreeSet<_>>(),
        expected.map(|player| player.to_string()).into()
    );
    let (table, warnings) = scratch.talk("rate a b c", "");
    assert!(
        table.contains("net#2") && warnings.contains("2 groups of players never met"),
        "{table}{warnings}"
    );
    scratch.ok("tournament random random --games 2 --max-plies 9 --out chu");
    scratch.refuses("rate a chu", "games of chu");
    scratch.refuses("rate nowhere", "nowhere");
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
    scratch.refuses("tournament random", "2 to 500 players");
    scratch.refuses("tournament random random --anchor nobody", "`random#2`");
    scratch.refuses("tournament random random random --sprt 0,5", "two players");
}

//! A tournament's folder: resuming it, growing it, and reading it midway.

use crate::scripted::script;
use crate::support::{SHO_MATCH, Scratch, fields, signal, wait_until};
use funjin_arena::Snapshot;
use serde_json::{Value, json};

#[test]
fn a_killed_or_interrupted_tournament_resumes_to_the_same_games() {
    let scratch = Scratch::new();
    let arguments =
        |out: &str| format!("{SHO_MATCH} material,depth=2 material,depth=1 --games 60 --threads 2 --out {out}");
    let whole = scratch.results(&arguments("whole"));
    let saved = || scratch.read_so_far("broken/games.jsonl");
    for (stop, status) in [(libc::SIGKILL, None), (libc::SIGINT, Some(130))] {
        let before = saved().lines().count();
        let child = scratch.spawn(&arguments("broken"));
        wait_until(|| saved().lines().count() > before + 1);
        signal(child.id(), stop);
        assert_eq!(child.wait_with_output().unwrap().status.code(), status);
    }
    let kept = saved();
    scratch.write("broken/games.jsonl", kept.clone() + &kept[..100]);
    assert_eq!(scratch.results(&arguments("broken")), whole);
    assert!(saved().starts_with(&kept));
    assert_eq!(scratch.sorted_games("broken"), scratch.sorted_games("whole"));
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
    assert_eq!(scratch.sorted_games("grown"), scratch.sorted_games("whole"));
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
    let usual = "tournament random random --games 2 --max-plies 9 --out t";
    let newer = r#"{"format": 2}"#;
    for name in ["t/tournament.json", "t/standings.json"] {
        let scratch = Scratch::new();
        let complaint = format!("{name}: it has format 2, but this funjin reads up to 1");
        scratch.ok(usual);
        scratch.write(name, newer);
        scratch.refuses(usual, &complaint);
        scratch.refuses("rate t", &complaint);
        let error = funjin_web::report(&scratch.path("t")).unwrap_err();
        assert!(error.to_string().contains(&complaint));
        scratch.write("t/games.jsonl", "");
        scratch.refuses(usual, &complaint);
        assert_eq!(scratch.read(name), newer);
    }
}

#[test]
fn a_resume_warns_of_an_engines_replaced_files_and_a_version_tells_them_apart() {
    let scratch = Scratch::new();
    scratch.write("engine.sh", script("echo bestmove resign"));
    std::fs::create_dir(scratch.path("eval")).unwrap();
    let files = ["first.bin", "second.bin", "eval/nn.bin"];
    let engine = "usi:sh~engine.sh~--net=first.bin~.,option.EvalFile=second.bin,option.EvalDir=eval";
    let resume = |keys: &str| {
        scratch
            .talk(&format!("tournament {engine}{keys} random --games 2 --out t"), "")
            .1
    };
    for file in files {
        scratch.write(file, "old");
    }
    resume("");

    for (file, named) in files.into_iter().zip(["`first.bin`", "`second.bin`", "`eval`"]) {
        scratch.write(file, "new");
        for _ in 0..2 {
            assert!(
                resume("").contains(&format!("warning: {named} changed after")),
                "{file}"
            );
        }
        scratch.write(file, "old");
        assert!(!resume("").contains("changed"), "{file}");
    }

    scratch.write("first.bin", "new");
    let notes = resume(",version=2");
    assert!(
        notes.contains("2 saved games are outside") && !notes.contains("changed"),
        "{notes}"
    );
    assert_eq!(scratch.json("rate t")["players"].as_array().unwrap().len(), 3);
    assert!(resume("").contains("`first.bin` changed"));
}

fn snapshot(scratch: &Scratch) -> Value {
    Snapshot::read(&scratch.path("t")).unwrap().to_json()
}

fn progress(scratch: &Scratch) -> Value {
    fields(
        &snapshot(scratch),
        ["finished_games", "total_games", "other_games", "unfinished"],
    )
}

#[test]
fn a_folder_gives_its_standings_at_any_point_on_its_own_anchor() {
    let scratch = Scratch::new();
    let players = "material,depth=1 random,name=zero untrained,sims=2 --anchor zero";
    let report = scratch.json(&format!("{SHO_MATCH} {players} --games 4 --threads 1 --out t"));
    assert_eq!(progress(&scratch), json!([12, 12, 0, false]));
    assert_eq!(snapshot(&scratch)["players"], report["players"]);

    let games = scratch.read("t/games.jsonl");
    std::fs::remove_file(scratch.path("t/standings.json")).unwrap();
    for finished in [0, 5] {
        let whole_lines: String = games.split_inclusive('\n').take(finished).collect();
        scratch.write("t/games.jsonl", whole_lines + &games[..40]);
        assert_eq!(progress(&scratch), json!([finished, 12, 0, true]));
        assert_eq!(
            fields(&snapshot(&scratch)["players"][1], ["name", "elo"]),
            json!(["zero", 0.0])
        );
    }
    assert_eq!(snapshot(&scratch)["players"][0]["anchor"], "zero");

    scratch.ok(&format!("{SHO_MATCH} material,depth=1 random --games 2 --out t"));
    assert_eq!(progress(&scratch), json!([2, 2, 3, false]));
}

#[test]
fn a_decided_test_is_finished() {
    let scratch = Scratch::new();
    let report = scratch.json(&format!("{SHO_MATCH} material,depth=1 random --sprt 0,100 --out t"));
    let snapshot = snapshot(&scratch);
    assert_eq!(
        fields(&snapshot, ["sprt", "pairings"]),
        fields(&report, ["sprt", "pairings"])
    );
    assert_eq!(snapshot["unfinished"], false);
}

#[test]
fn a_folder_of_the_first_release_has_standings_but_no_total() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/0.1/tournament");
    let saved: Value = serde_json::from_slice(&std::fs::read(folder.join("standings.json")).unwrap()).unwrap();
    let snapshot = Snapshot::read(&folder).unwrap();
    assert_eq!(snapshot.to_json()["players"], saved["players"]);
    assert_eq!(snapshot.finished_games, 2);
    assert_eq!(snapshot.total_games, None);
}

//! What a release stored must open whole in every later one. Never edit or remake a file in `tests/fixtures`;
//! when a format changes, add a folder for the new release.

use crate::Scratch;
use funjin_models::Agent;
use funjin_search::Evaluator;
use serde_json::{Value, json};

/// A scratch folder with a copy of the first release's files.
fn first_release() -> Scratch {
    let scratch = Scratch::new();
    for (path, bytes) in scratch.files(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/0.1")) {
        let path = scratch.path(path.to_str().unwrap());
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    scratch
}

fn read_json(scratch: &Scratch, name: &str) -> Value {
    serde_json::from_slice(&std::fs::read(scratch.path(name)).unwrap()).unwrap()
}

#[test]
fn checkpoints_give_the_outputs_that_they_gave() {
    let scratch = first_release();
    for (name, expected) in read_json(&scratch, "outputs.json").as_object().unwrap() {
        let agent = Agent::load(&scratch.path(name)).unwrap();
        let episode = funjin_env::Episode::parse(agent.game(), expected["position"].as_str().unwrap()).unwrap();
        let mut actions = episode.legal_actions().to_vec();
        actions.sort();
        let (timeline, mut logits) = (episode.timeline(), vec![0.0; actions.len()]);
        let value = agent.evaluator().value_and_policy(timeline, &actions, &mut logits);
        assert_eq!(json!(actions), expected["actions"], "{name}");
        let stored = expected["logits"]
            .as_array()
            .unwrap()
            .iter()
            .chain([&expected["value"]]);
        for (now, then) in logits.into_iter().chain([value.score]).zip(stored) {
            assert!(
                (f64::from(now) - then.as_f64().unwrap()).abs() < 1e-3,
                "{name}: {now}, not {then}"
            );
        }
    }
}

#[test]
fn a_run_resumes_with_all_that_it_had() {
    let scratch = first_release();
    let ran = scratch.run("train run/config.toml --generations 3");
    assert!(ran.status == Some(0) && !ran.stderr.contains("note:"), "{}", ran.stderr);
    let metrics = scratch.json_lines("run/metrics.jsonl");
    assert_eq!(
        (
            metrics.len(),
            &metrics[2]["total_samples"],
            &metrics[2]["replay_samples"]
        ),
        (3, &json!(96), &json!(32))
    );
    assert_eq!(
        scratch.json("train config.toml --generations 1 --out new")["metrics"]["plies"],
        32
    );
}

#[test]
fn games_records_and_tournaments_open() {
    let scratch = first_release();
    assert_eq!(
        scratch.ok("perft --game game.toml --depth 3").lines().last(),
        Some("4284")
    );
    for file in ["run/games/000002.jsonl", "tournament/games.jsonl"] {
        let replayed = scratch.ok(&format!("replay {file} --json"));
        let (stored, replayed) = (
            scratch.json_lines(file),
            replayed.lines().map(|line| line.parse::<Value>().unwrap()),
        );
        let parts = |game: &Value| [game["moves"].clone(), game["ending"].clone()];
        assert_eq!(
            Vec::from_iter(replayed.map(|game| parts(&game))),
            Vec::from_iter(stored.iter().map(parts))
        );
    }
    assert_eq!(
        scratch.json("rate tournament")["pairings"],
        read_json(&scratch, "tournament/standings.json")["pairings"]
    );
    // The players keep their ids, so their two games count towards the four.
    let before = scratch.json_lines("tournament/games.jsonl");
    scratch.ok("tournament --game game.toml sparse.safetensors,sims=4 material,depth=1 --games 4 --out tournament");
    let after = scratch.json_lines("tournament/games.jsonl");
    assert_eq!((after.len(), &after[..2]), (4, &before[..]));
}

#[test]
fn a_dataset_is_written_as_it_was() {
    let scratch = first_release();
    scratch.ok("export dataset tournament --out again");
    let [then, now] = ["dataset", "again"].map(|folder| read_json(&scratch, &format!("{folder}/manifest.json")));
    for key in ["format", "encoding_version", "positions", "shards", "endings", "spec"] {
        assert_eq!(then[key], now[key], "{key}");
    }
    assert!(
        then["arrays"]
            .as_object()
            .unwrap()
            .keys()
            .all(|name| now["arrays"][name].is_string())
    );
}

#[test]
fn a_file_from_a_newer_version_is_refused_by_name() {
    let resume = "train run/config.toml --generations 3";
    let cases: [(&str, &[u8], &[u8], &str); 10] = [
        ("game.toml", b"format = 1", b"format = 9", "show --game game.toml"),
        ("config.toml", b"format = 1", b"format = 9", "train config.toml"),
        (
            "sparse.safetensors",
            br#"\"format\":1"#,
            br#"\"format\":9"#,
            "export onnx sparse.safetensors --out x",
        ),
        (
            "sparse.safetensors",
            br#"\"encoding\":1"#,
            br#"\"encoding\":9"#,
            "export onnx sparse.safetensors --out x",
        ),
        ("run/resume/000002.state", b"funjinrs\x01", b"funjinrs\x09", resume),
        ("run/resume/000002.samples", b"funjinrs\x01", b"funjinrs\x09", resume),
        (
            "run/metrics.jsonl",
            br#"1,"generation":2"#,
            br#"9,"generation":2"#,
            resume,
        ),
        (
            "run/games/000002.jsonl",
            br#""format":1"#,
            br#""format":9"#,
            "replay run/games/000002.jsonl",
        ),
        (
            "tournament/tournament.json",
            br#""format": 1"#,
            br#""format": 9"#,
            "rate tournament",
        ),
        (
            "tournament/standings.json",
            br#""format": 1"#,
            br#""format": 9"#,
            "rate tournament",
        ),
    ];
    for (file, old, new, line) in cases {
        let scratch = first_release();
        let mut bytes = std::fs::read(scratch.path(file)).unwrap();
        let at = bytes.windows(old.len()).position(|window| window == old).expect(file);
        bytes[at..][..new.len()].copy_from_slice(new);
        std::fs::write(scratch.path(file), &bytes).unwrap();
        let ran = scratch.run(line);
        let names_both = ran.stderr.contains(file) && ran.stderr.contains(" 9") && ran.stderr.contains("funjin");
        assert!(ran.status == Some(2) && names_both, "{file}: {}", ran.stderr);
        assert!(std::fs::read(scratch.path(file)).unwrap() == bytes);
    }
}

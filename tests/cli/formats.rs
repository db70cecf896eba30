//! What a release stored must open whole in every later one. Never edit or remake a file in `tests/fixtures`;
//! when a format changes, add a folder for the new release.

use crate::support::{Scratch, replaced};
use funjin_env::Episode;
use funjin_models::Agent;
use funjin_search::{Evaluator, SearchConfig};
use funjin_train::{Overrides, Setup};
use serde_json::{Value, json};

const RELEASES: [&str; 2] = ["0.1", "0.2"];

/// A scratch folder with a copy of a release's files.
fn files_of(release: &str) -> Scratch {
    let scratch = Scratch::new();
    for (path, bytes) in scratch.files(&format!("{}/tests/fixtures/{release}", env!("CARGO_MANIFEST_DIR"))) {
        let path = scratch.path(path.to_str().unwrap());
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    scratch
}

fn read_json(scratch: &Scratch, name: &str) -> Value {
    serde_json::from_slice(&scratch.read(name)).unwrap()
}

fn assert_outputs(agent: &Agent, expected: &Value) {
    let episode = Episode::parse(agent.game(), expected["position"].as_str().unwrap()).unwrap();
    let mut actions = episode.legal_actions().to_vec();
    actions.sort();
    assert_eq!(json!(actions), expected["actions"]);

    let mut logits = vec![0.0; actions.len()];
    let value = agent
        .evaluator()
        .value_and_policy(episode.timeline(), &actions, &mut logits);
    let assert_close = |now: f32, then: &Value| {
        assert!(
            (f64::from(now) - then.as_f64().unwrap()).abs() < 1e-3,
            "{now}, not {then}"
        );
    };
    assert_close(value.score, &expected["value"]);
    for (index, logit) in logits.into_iter().enumerate() {
        assert_close(logit, &expected["logits"][index]);
    }
}

/// Each release's checkpoints hold the same networks.
#[test]
fn checkpoints_give_the_outputs_that_they_gave() {
    let outputs = read_json(&files_of("0.1"), "outputs.json");
    for scratch in RELEASES.map(files_of) {
        for (name, expected) in outputs.as_object().unwrap() {
            assert_outputs(&Agent::load(&scratch.path(name)).unwrap(), expected);
        }
    }
}

#[test]
fn a_checkpoint_in_half_precision_gives_nearly_the_same_outputs() {
    let scratch = files_of("0.1");
    let line = "export half sparse.safetensors --out half.safetensors";
    scratch.ok(line);
    scratch.refused(line, "exists already");

    let expected = &read_json(&scratch, "outputs.json")["sparse.safetensors"];
    for folder in [scratch, files_of("0.2")] {
        assert_outputs(&Agent::load(&folder.path("half.safetensors")).unwrap(), expected);
    }
}

#[test]
fn a_run_resumes_with_all_that_it_had() {
    for scratch in RELEASES.map(files_of) {
        // The second time, the oldest run has files of two versions.
        for generations in [3, 4] {
            let notes = scratch.notes(&format!("train run/config.toml --generations {generations}"));
            assert!(!notes.contains("note:"), "{notes}");
        }
        let metrics = scratch.json_lines("run/metrics.jsonl");
        assert_eq!(metrics.len(), 4);
        assert_eq!(metrics[2]["total_samples"], 96);
        assert_eq!(metrics[2]["replay_samples"], 32);
    }
}

#[test]
fn a_run_keeps_its_settings_and_gets_no_newer_technique() {
    let scratch = files_of("0.1");
    let search = |folder: &str| {
        let config = scratch.path(folder).join("config.toml");
        let setup = Setup::resolve(config.to_str().unwrap(), None, &Overrides::default()).unwrap();
        setup.config.search
    };
    // What a player's id holds: the settings of 0.1.0, and any later one that is on.
    let keys_in_use = |search: &SearchConfig| search.identity().parse::<Value>().unwrap().as_object().unwrap().len();

    let before = search("run");
    scratch.ok("train run/config.toml --generations 3");
    assert_eq!(search("run"), before);
    assert_eq!(keys_in_use(&before), keys_in_use(&SearchConfig::default()));
}

#[test]
fn a_config_begins_a_run() {
    let report = files_of("0.1").json("train config.toml --generations 1 --out new");
    assert_eq!(report["metrics"]["plies"], 32);
}

#[test]
fn games_records_and_tournaments_open() {
    let scratch = files_of("0.1");
    assert_eq!(
        scratch.ok("perft --game game.toml --depth 3").lines().last(),
        Some("4284")
    );
    for file in ["run/games/000002.jsonl", "tournament/games.jsonl"] {
        let replayed = scratch.ok(&format!("replay {file} --json"));
        let replayed = replayed.lines().map(|line| line.parse::<Value>().unwrap());
        let stored = scratch.json_lines(file);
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
    let resume = "tournament --game game.toml sparse.safetensors,sims=4 material,depth=1 --games 4 --out tournament";
    scratch.notes_that(resume, "goes on without the mate solver");
    let after = scratch.json_lines("tournament/games.jsonl");
    assert_eq!(after.len(), 4);
    assert_eq!(after[..2], before);
}

#[test]
fn a_dataset_is_written_as_it_was() {
    let scratch = files_of("0.1");
    scratch.ok("export dataset tournament --out again");
    let [then, now] = ["dataset", "again"].map(|folder| read_json(&scratch, &format!("{folder}/manifest.json")));
    for key in ["format", "encoding_version", "positions", "shards", "endings", "spec"] {
        assert_eq!(then[key], now[key], "{key}");
    }
    for name in then["arrays"].as_object().unwrap().keys() {
        assert!(now["arrays"][name].is_string(), "{name}");
    }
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
        let scratch = files_of("0.1");
        let bytes = replaced(&scratch.read(file), old, new);
        scratch.write(file, &bytes);
        let ran = scratch.run(line);
        let names_both = ran.stderr.contains(file) && ran.stderr.contains(" 9") && ran.stderr.contains("funjin");
        assert!(ran.status == Some(2) && names_both, "{file}: {}", ran.stderr);
        assert!(scratch.read(file) == bytes);
    }
}

#[test]
fn self_play_that_the_first_release_left_goes_on_with_its_player() {
    let scratch = Scratch::new();
    let line = "selfplay --games 3 --max-plies 12 --player";
    let first_agent = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/pins-0.1/chu.safetensors");
    scratch.write("first.safetensors", std::fs::read(first_agent).unwrap());
    let settings = json!(SearchConfig::for_first_matches(&funjin_env::Game::load("chu").unwrap()));
    let keys = settings.as_object().unwrap().iter().filter(|(_, value)| value.is_f64());
    let first_search: String = keys
        .map(|(key, value)| format!("{key}={value},"))
        .chain(["mate_nodes=0".into()])
        .collect();
    scratch.ok(&format!(
        "{line} first.safetensors,sims=4,{first_search},name=pretrained --out whole.jsonl"
    ));
    let whole = scratch.read_text("whole.jsonl");
    scratch.write(
        "games.jsonl.0123abcd.partial",
        whole.split_inclusive('\n').next().unwrap(),
    );

    scratch.notes_that(
        &format!("{line} pretrained,sims=4,name=pretrained --out games.jsonl"),
        "1 of 3 games",
    );
    let untimed = |name| {
        Vec::from_iter(
            scratch
                .json_lines(name)
                .iter()
                .map(|game| json!([game["black"]["id"], game["moves"]])),
        )
    };
    assert_eq!(untimed("games.jsonl"), untimed("whole.jsonl"));
}

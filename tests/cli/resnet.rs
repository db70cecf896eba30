//! The resnet through the command line, on the CPU.

use crate::support::{Scratch, TINY, TINY_RESNET};
use funjin_models::{ModelConfig, ModelKind};
use funjin_train::{Overrides, Setup};

#[test]
fn it_trains_and_plays_every_game() {
    let scratch = Scratch::new();
    for game in funjin_env::Game::names() {
        let metrics = &scratch.json(&format!("train {game} --generations 1 {TINY_RESNET}"))["metrics"];
        assert_eq!(metrics["plies"], 20);
        // Five games in groups of two leave one place in six empty.
        assert!(
            (0.5..0.9).contains(&metrics["batch_fill"].as_f64().unwrap()),
            "{metrics}"
        );
        assert!(metrics["timings"]["waiting_seconds"].as_f64().unwrap() > 0.0);
        scratch.ok(&format!(
            "selfplay --game {game} --player runs/{game},sims=4 --games 1 --max-plies 6 --out {game}.jsonl"
        ));
        assert!(scratch.json_lines(&format!("{game}.jsonl"))[0]["targets"].is_array());
    }
}

#[test]
fn threads_and_resuming_change_nothing() {
    let scratch = Scratch::new();
    scratch.ok(&format!(
        "train chu --out whole --generations 3 --threads 1 {TINY_RESNET}"
    ));
    scratch.ok(&format!(
        "train chu --out broken --generations 1 --threads 2 {TINY_RESNET}"
    ));
    scratch.ok("train chu --out broken --generations 3 --threads 3");
    scratch.assert_same_run("whole", "broken");
    scratch.refused(
        "train chu --out whole --set model.kind=sparse",
        "`model.kind` is \"resnet\"",
    );
    scratch.refused("train chu --out whole --set model.blocks=2", "`model.blocks` is 1");
}

#[test]
fn a_run_keeps_the_settings_that_its_config_file_leaves_open() {
    let scratch = Scratch::new();
    scratch.write("mine.toml", "game = \"chu\"\nmodel.kind = \"resnet\"");
    scratch.ok(&format!("train mine.toml --generations 1 --seed 5 {TINY_RESNET}"));
    let file = scratch.path("mine.toml");
    let setup = Setup::resolve(
        file.to_str().unwrap(),
        Some(&scratch.path("runs/mine")),
        &Overrides::default(),
    )
    .unwrap();
    assert_eq!(setup.config.model, ModelConfig::resnet(1, 16));
    assert_eq!(setup.config.seed, 5);
    assert_eq!(setup.config.selfplay.games, 5);
}

#[test]
fn the_kind_alone_gives_cpu_sizes_and_the_gpu_presets_replace_them_all() {
    let mut overrides = Overrides::default();
    overrides.sets.push("model.kind=resnet".into());
    let (_, tai) = Setup::preset("tai", &overrides).unwrap();
    assert_eq!(tai.model, ModelConfig::resnet(2, 32));
    assert_eq!(tai.max_plies, 1500);
    assert!((512..=1024).contains(&(tai.selfplay.games * tai.selfplay.plies)));

    let path = |name: &str| format!("{}/configs/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let keys = |name: &str| {
        let text = std::fs::read_to_string(path(name)).unwrap();
        let settings = text.lines().filter(|line| !line.starts_with('#'));
        let assignments = settings.filter_map(|line| line.split_once(" = "));
        Vec::from_iter(assignments.map(|(key, _)| key.to_owned()))
    };
    for name in ["chu-gpu", "tai-gpu"] {
        let config = Setup::resolve(&path(name), Some("nowhere".as_ref()), &Overrides::default())
            .unwrap()
            .config;
        assert!(config.model.kind == ModelKind::Resnet && config.selfplay.games >= 2 * config.selfplay.group);
        assert!(keys("resnet-cpu").iter().all(|key| keys(name).contains(key)), "{name}");
    }
}

#[test]
fn what_cannot_be_done_is_refused_with_a_remedy() {
    let scratch = Scratch::new();
    scratch.refused("train chu --device tpu", "gpu:N");
    scratch.refused("train chu --ray local", "pip install");
    scratch.refused("train chu --set model.blocks=4", "needs `model.kind=resnet`");
    scratch.refused("train chu --set model.kind=resnet --set model.blocks=41", "1 to 40");
    scratch.refused("train chu --set model.kind=resnet --set model.width=1024", "up to 512");
    scratch.refused(
        "train chu --set model.kind=resnet --set model.aims=false",
        "need `model.kind=sparse`",
    );
    if cfg!(not(any(feature = "_vulkan-untuned", feature = "cuda"))) {
        scratch.refused("train chu --device gpu", "--features vulkan");
    }
    assert!(!scratch.path("runs").exists());
    scratch.ok(&format!("train sho.toml --generations 1 {TINY}"));
    scratch.refused("export onnx runs/sho --out sho.onnx", "model.kind=resnet");
    for player in ["pretrained", "untrained"] {
        scratch.refused(&format!("export onnx {player} --out net.onnx"), "sparse network");
    }
    scratch.refused("export onnx runs/sho --out sho.toml", "exists already");
}

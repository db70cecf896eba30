//! `--device` and the benchmarks of a resnet, as far as they go without a GPU.

use crate::support::{Scratch, TINY, TINY_RESNET};
use funjin_arena::{MatchConfig, Player, in_crowd, play_match};
use funjin_models::{Agent, Device};
use funjin_train::{Cluster, Error};
use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

#[test]
fn every_command_in_which_a_network_plays_takes_a_device() {
    let scratch = Scratch::new();
    let lines = [
        "tournament untrained,sims=2 random --games 2 --max-plies 4",
        "selfplay --player untrained,sims=2 --games 1 --max-plies 4 --out games.jsonl",
        "analyze --player untrained,sims=2",
        "usi",
        "xboard",
        "bench env --seconds 0.01 --envs 2",
        "bench selfplay --seconds 0.01",
        "bench network --seconds 0.01",
    ];
    for line in lines {
        scratch.refused(&format!("{line} --device tpu"), "gpu:N");
        if cfg!(not(any(feature = "_vulkan-untuned", feature = "cuda"))) {
            scratch.refused(&format!("{line} --device gpu:1/f32"), "--features vulkan");
        }
        scratch.ok(&format!("{line} --device CPU"));
    }
}

#[test]
fn the_benchmarks_report_a_resnets_pace() {
    let scratch = Scratch::new();
    let network = scratch.json("bench network --game sho.toml --seconds 0.1 --batch 4");
    let selfplay = scratch.json("bench selfplay --game sho.toml --seconds 0.1 --stand-in 1 --batch 256 --sims 2");
    assert_eq!(
        (&network["device"], &network["batch"]),
        (&"the CPU".into(), &4.0.into())
    );
    for figure in [
        &network["evaluations_per_second"],
        &network["samples_per_second"],
        &selfplay["plies"],
    ] {
        assert!(figure.as_f64().unwrap() > 0.0);
    }
    for share in ["batch_fill", "device_idle_share"] {
        assert!((0.0..=1.0).contains(&selfplay[share].as_f64().unwrap()), "{selfplay}");
    }
    scratch.refused("bench network --batch 0", "--batch");
    scratch.ok(&format!("train chu --generations 1 {TINY}"));
    scratch.refused("bench network --checkpoint runs/chu", "needs a resnet");
}

#[test]
fn on_a_gpu_a_player_fills_batches_and_many_games_are_played_at_once() {
    let scratch = Scratch::new();
    scratch.ok(&format!("train chu --generations 1 {TINY_RESNET}"));
    let game = funjin_env::Game::load("chu").unwrap();
    let device = Device::stand_in(Duration::from_micros(100));
    let moved = |spec: &str| Player::parse(spec, &game, 0).unwrap().on(&device).unwrap();
    let resnet = |keys: &str| moved(&format!("{},{keys}", scratch.path("runs/chu").display()));
    let leaves = |player: Player| player.network().unwrap().1.leaves;
    assert_eq!(
        [resnet("sims=9"), resnet("leaves=1"), moved("untrained")].map(leaves),
        [255, 1, 1]
    );

    let games_at_once = |player: Player| in_crowd(&[player, moved("random")], rayon::current_num_threads);
    assert!(games_at_once(resnet("sims=9")) >= 16);
    assert_eq!(
        [resnet("ms=9"), moved("untrained")].map(games_at_once),
        [rayon::current_num_threads(); 2]
    );

    let mut config = MatchConfig::default();
    config.games = 20;
    config.referee.max_plies = Some(10);
    let tally = play_match(
        &resnet("sims=40"),
        &resnet("sims=9"),
        &config,
        &AtomicBool::new(false),
        |_| (),
    );
    assert_eq!(tally.unwrap().truncated, 20);
}

#[test]
fn a_resnet_that_begins_from_stored_games_is_shown_the_attack_planes() {
    let scratch = Scratch::new();
    scratch.ok("selfplay --player pretrained,sims=8 --games 2 --max-plies 20 --out games.jsonl");
    let runs = [
        ("pupil", "--records games.jsonl", true),
        ("pupil", "", true),
        ("onward", "--init pupil", true),
        ("plain", "--records games.jsonl --set model.attack_planes=false", false),
        ("self-taught", "", false),
        ("shown", "--init self-taught --set model.attack_planes=true", true),
    ];
    for (run, flags, is_shown) in runs {
        scratch.ok(&format!("train chu --out {run} {flags} --generations 1 {TINY_RESNET}"));
        assert_eq!(
            Agent::load(&scratch.path(run)).unwrap().config().attack_planes,
            is_shown,
            "{run}"
        );
    }
    scratch.refused("train chu --set model.attack_planes=true", "needs `model.kind=resnet`");
}

#[test]
fn a_workers_device_reaches_the_cluster_with_its_number() {
    static ASKED: Mutex<Vec<String>> = Mutex::new(Vec::new());
    fn join(_: &str, device: &str, _: usize) -> funjin_train::Result<Box<dyn Cluster>> {
        ASKED.lock().unwrap().push(device.to_owned());
        Err(Error::Machine("there is no cluster".into()))
    }
    let scratch = Scratch::new();
    let folder = scratch.path("run");
    for (device, status) in [("GPU:2/f32", 1), ("gpu", 1), ("gpu:two", 2)] {
        let line = format!("funjin train chu --set model.kind=resnet --ray local --worker-device {device} --out");
        let words = line.split(' ').chain(folder.to_str());
        assert_eq!(funjin_cli::run_with_ray(words, Some(join)), status);
    }
    assert_eq!(*ASKED.lock().unwrap(), ["gpu:2/f32", "gpu"]);
}

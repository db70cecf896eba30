//! Training and playing through Vulkan. `scripts/check-vulkan` runs these, with a software driver and no other.

use crate::support::{Ran, Scratch, TINY, TINY_RESNET};

fn without_any_driver(scratch: &Scratch, line: &str) -> Ran {
    let mut command = scratch.command(line);
    command.env("VK_DRIVER_FILES", scratch.path("none.json"));
    Ran::from(command.output().unwrap())
}

#[test]
fn a_run_trains_resumes_and_moves_between_devices() {
    let scratch = Scratch::new();
    scratch.ok(&format!("train sho.toml --out cpu --generations 1 {TINY_RESNET}"));
    for generations in [1, 2] {
        scratch.notes_that(
            &format!("train sho.toml --device gpu:software --generations {generations} {TINY_RESNET}"),
            "llvmpipe",
        );
    }
    let ran = without_any_driver(&scratch, "train sho.toml --generations 3");
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    let matches = "--set evaluation.every=4 --set evaluation.games=2 --set evaluation.simulations=1 \
                   --set evaluation.max_plies=8";
    let report = scratch.json(&format!(
        "train sho.toml --device gpu:software --generations 4 {matches}"
    ));
    assert!(
        report["generation"] == 4 && report["evaluation"]["material"].is_object(),
        "{report}"
    );

    let first_loss = |run: &str| {
        scratch.json_lines(&format!("{run}/metrics.jsonl"))[0]["value_loss"]
            .as_f64()
            .unwrap()
    };
    assert!((first_loss("cpu") - first_loss("runs/sho")).abs() < 1e-3);
}

#[test]
fn a_resnet_plays_and_analyses_on_it() {
    let scratch = Scratch::new();
    scratch.ok(&format!("train sho.toml --generations 1 {TINY_RESNET}"));
    let lines = [
        "tournament runs/sho,sims=12 random --games 4 --max-plies 6",
        "selfplay --game sho.toml --player runs/sho,sims=12 --games 3 --max-plies 6 --out games.jsonl",
        "analyze --player runs/sho,sims=60",
        "usi --player runs/sho",
    ];
    for line in lines {
        scratch.notes_that(&format!("{line} --device gpu:software"), "resnets run on llvmpipe");
    }
    scratch.notes_that("analyze --player material --device gpu:software", "is not used");

    let report = scratch
        .json("bench network --game sho.toml --checkpoint runs/sho --device gpu:software --seconds 0.1 --no-learning");
    assert!(
        report["precision"] == "f16" && report["value_error"].as_f64().unwrap() < 0.01,
        "{report}"
    );
}

#[test]
fn a_software_adapter_is_used_only_when_asked_for_and_gets_the_cpus_sizes() {
    let scratch = Scratch::new();
    scratch.refused("train chu --device gpu", "--device gpu:software runs on it");
    for device in ["gpu:1", "gpu:software"] {
        let ran = without_any_driver(&scratch, &format!("train chu --device {device}"));
        assert!(
            ran.status == Some(2) && ran.stderr.contains("ICD file") && ran.stderr.contains("use --device cpu"),
            "{}",
            ran.stderr
        );
    }
    scratch.ok("train chu --out software --device gpu:software --generations 0");
    scratch.ok("train chu --out cpu --set model.kind=resnet --generations 0");
    let [software, cpu] = ["software", "cpu"].map(|run| std::fs::read(scratch.path(run).join("config.toml")).unwrap());
    assert!(software == cpu);

    scratch.notes_that(
        &format!("train sho.toml --device gpu:software --set model.kind=sparse --generations 1 {TINY}"),
        "is not used",
    );
}

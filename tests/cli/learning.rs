//! That training makes a stronger player. The run is seeded and counted in generations, never timed.

use crate::support::Scratch;
use funjin_models::Agent;
use funjin_search::Calibration;

#[test]
fn a_few_generations_of_sho_beat_the_untrained_network() {
    let scratch = Scratch::new();
    scratch.ok("train sho.toml --generations 12 --set evaluation.every=0");
    let result = scratch.json("tournament --game sho.toml runs/sho,sims=32 untrained,sims=32 --games 60");
    assert!(
        result["pairings"][0]["score_low"].as_f64().unwrap() > 0.6,
        "{}",
        result["pairings"]
    );
}

#[test]
fn a_small_resnet_does_so_too() {
    let scratch = Scratch::new();
    let network = "--set model.kind=resnet --set model.width=16 --set model.blocks=1";
    scratch.ok(&format!(
        "train sho.toml --generations 10 {network} --set evaluation.every=0"
    ));
    let result = scratch.json("tournament --game sho.toml runs/sho,sims=16 untrained,sims=16 --games 40");
    assert!(
        result["pairings"][0]["score_low"].as_f64().unwrap() > 0.5,
        "{}",
        result["pairings"]
    );
}

#[test]
fn a_run_fits_its_chances_to_its_results() {
    let scratch = Scratch::new();
    let calibration = |generations: u32, max_plies: u32| {
        let settings = format!("--max-plies {max_plies} --set evaluation.every=0 --set selfplay.endgame_share=0");
        scratch.ok(&format!(
            "train sho.toml --generations {generations} {settings} --out {max_plies}"
        ));
        Agent::load(&scratch.path(&max_plies.to_string()))
            .unwrap()
            .calibration()
    };
    // A game that is cut off has no result to count.
    assert_eq!(calibration(1, 2), None);
    let [early, later] = [4, 7].map(|generations| calibration(generations, 300).unwrap());
    assert_ne!(early, later);
    assert_ne!(later, Calibration::TYPICAL);
}

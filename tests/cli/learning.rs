//! That training makes a stronger player. The run is seeded and counted in generations, never timed.

use crate::support::Scratch;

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

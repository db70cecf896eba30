//! What the tests of both networks share.

use crate::checkpoint::Contents;
use crate::{Agent, Device, ModelConfig, Sample};
use funjin_env::{Episode, Game};
use funjin_search::{Evaluator, Value};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Fresh weights with noise on top, so that no table is all zeros.
pub fn noisy_agent(game: &Game, config: ModelConfig) -> Agent {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut weights = Agent::untrained(game, &config, 1).unwrap().weights().clone();
    let values = weights.0.values_mut().flat_map(|matrix| &mut matrix.values);
    values.for_each(|value| *value += rng.random_range(-0.02..0.02));
    let contents = Contents {
        game: game.clone(),
        config,
        weights,
        generation: 0,
        inherited: 0,
    };
    Agent::new(contents, &Device::default()).unwrap()
}

/// Every `stride`th position of a random game.
pub fn episodes(game: &Game, count: usize, stride: usize) -> Vec<Episode> {
    let (mut rng, mut episode) = (Xoshiro256PlusPlus::seed_from_u64(3), Episode::new(game.start()));
    let next = || {
        episode
            .play(*episode.legal_actions().choose(&mut rng).unwrap())
            .unwrap();
        if episode.ending().is_some() {
            episode.restart(&game.start());
        }
        episode.clone()
    };
    std::iter::repeat_with(next).step_by(stride).take(count).collect()
}

/// Targets on two moves, leaving a share for all the others.
pub fn sample(episode: &Episode) -> Sample {
    let legal = episode.legal_actions();
    Sample::new(
        episode.timeline(),
        Value { score: 0.4, draw: 0.2 },
        &[(legal[0], 0.5), (legal[legal.len() - 1], 0.3)],
    )
}

pub fn outputs(evaluator: &mut impl Evaluator, episode: &Episode) -> (Value, Vec<f32>) {
    let mut logits = vec![0.0; episode.legal_actions().len()];
    evaluator.policy(episode.timeline(), episode.legal_actions(), &mut logits);
    (evaluator.value(episode.timeline()), logits)
}

#[track_caller]
pub fn assert_close(ours: &[f32], theirs: &[f32], tolerance: f32) {
    assert_eq!(ours.len(), theirs.len());
    let worst = ours
        .iter()
        .zip(theirs)
        .map(|(a, b)| (a - b).abs())
        .max_by(f32::total_cmp)
        .unwrap();
    assert!(worst <= tolerance, "off by {worst}, over {tolerance}");
}

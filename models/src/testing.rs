//! What the tests of both networks share.

use crate::checkpoint::{Checkpoint, Metadata};
use crate::{Agent, Device, ModelConfig, Sample};
use funjin_env::{Episode, Game};
use funjin_search::{Evaluator, Value};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Fresh weights with noise on top, so that no table is all zeros.
pub fn noisy_agent(game: &Game, config: ModelConfig) -> Agent {
    let fresh = Agent::untrained(game, &config, 1).unwrap();
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(2);
    let mut weights = fresh.weights().clone();
    for value in weights.0.values_mut().flat_map(|matrix| &mut matrix.values) {
        *value += rng.random_range(-0.02..0.02);
    }
    let checkpoint = Checkpoint {
        architecture: fresh.architecture().clone(),
        weights,
        metadata: Metadata::new(0, 0),
    };
    Agent::new(checkpoint, &Device::default()).unwrap()
}

/// Every `stride`th position of a random game.
pub fn episodes(game: &Game, count: usize, stride: usize) -> Vec<Episode> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(3);
    let mut episode = Episode::new(game.start());
    let next = || {
        let action = *episode.legal_actions().choose(&mut rng).unwrap();
        episode.play(action).unwrap();
        if episode.ending().is_some() {
            episode.restart(&game.start());
        }
        episode.clone()
    };
    std::iter::repeat_with(next).step_by(stride).take(count).collect()
}

/// Targets of 0.5 on the first move and 0.3 on the last, leaving 0.2 for all the others.
pub fn sample(episode: &Episode) -> Sample {
    let legal = episode.legal_actions();
    let policy = [(legal[0], 0.5), (legal[legal.len() - 1], 0.3)];
    Sample::new(episode.timeline(), Value { score: 0.4, draw: 0.2 }, &policy)
}

pub fn outputs(evaluator: &mut impl Evaluator, episode: &Episode) -> (Value, Vec<f32>) {
    let mut logits = vec![0.0; episode.legal_actions().len()];
    evaluator.policy(episode.timeline(), episode.legal_actions(), &mut logits);
    (evaluator.value(episode.timeline()), logits)
}

pub fn largest_magnitude(values: &[f32]) -> f32 {
    values.iter().map(|value| value.abs()).max_by(f32::total_cmp).unwrap()
}

#[track_caller]
pub fn assert_close(ours: &[f32], theirs: &[f32], tolerance: f32) {
    assert_eq!(ours.len(), theirs.len());
    let errors: Vec<f32> = ours.iter().zip(theirs).map(|(a, b)| a - b).collect();
    let worst = largest_magnitude(&errors);
    assert!(worst <= tolerance, "off by {worst}, over {tolerance}");
}

//! Growing a network without changing what it says.

use crate::agent::Agent;
use crate::checkpoint::Checkpoint;
use crate::config::ModelConfig;
use crate::network::Network;
use crate::parameters::{Inputs, Spec, initial_weights};
use crate::weights::Matrix;
use funjin_support::{Error, Result};

impl ModelConfig {
    /// Whether a network of this shape can be [widened](Agent::widened) to another: one of the same kind that is as
    /// wide or wider, and may also be shown `control` or the attack planes.
    pub fn widens_to(&self, wider: &ModelConfig) -> bool {
        let grown = ModelConfig {
            width: self.width.max(wider.width),
            control: self.control || wider.control,
            attack_planes: self.attack_planes || wider.attack_planes,
            ..self.clone()
        };
        grown == *wider
    }
}

impl Agent {
    /// A larger network with the same outputs. The new units are drawn from `seed`, and the old ones do not listen to
    /// them until training says so.
    pub fn widened(&self, config: &ModelConfig, seed: u64) -> Result<Agent> {
        if !self.config().widens_to(config) {
            let cause = "a network can grow only in `model.width`, `model.control` and `model.attack_planes`";
            return Err(Error::Mismatch(cause.into()));
        }
        let mut architecture = self.architecture().clone();
        architecture.config = config.clone();

        let specs = Network::new(&architecture, self.device())?.specs();
        // With the seed that drew the old units, the new ones would repeat some of their first weights.
        let mut weights = initial_weights(&specs, !seed);
        for spec in &specs {
            let fresh = weights.0.get_mut(&spec.name).expect("each spec has its weights");
            match self.weights().0.get(&spec.name) {
                Some(old) => embed(spec, old, fresh),
                None => fresh.values.fill(0.0),
            }
        }

        let checkpoint = Checkpoint {
            architecture,
            weights,
            metadata: self.metadata().clone(),
        };
        Agent::new(checkpoint, self.device())?
            .for_game(self.game())
            .map(|(agent, _)| agent)
    }
}

/// Copies the old weights to the start of each run of columns, and cuts every link from a new input to an old output.
fn embed(spec: &Spec, old: &Matrix, new: &mut Matrix) {
    let old_length = old.shape[1] / spec.runs;
    let mut old_runs = old.values.chunks(old_length);
    for run in new.values.chunks_mut(spec.shape[1] / spec.runs) {
        let (kept, added) = run.split_at_mut(old_length);
        match old_runs.next() {
            Some(old_run) => {
                kept.copy_from_slice(old_run);
                if spec.inputs == Inputs::Columns {
                    added.fill(0.0);
                }
            }
            None if spec.inputs == Inputs::Rows => kept.fill(0.0),
            None => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::{Agent, Learner, ModelConfig, Sample, StepSettings};
    use funjin_env::{Episode, Game};
    use funjin_search::{Evaluator, Value};

    fn episode(game: &Game) -> Episode {
        let mut episode = Episode::new(game.start());
        for ply in 0..41 {
            let legal = episode.legal_actions();
            episode.play(legal[7 * ply % legal.len()]).unwrap();
        }
        episode
    }

    fn outputs(agent: &Agent) -> Vec<f32> {
        let episode = episode(agent.game());
        let legal = episode.legal_actions();
        let mut outputs = vec![0.0; legal.len()];
        let value = agent
            .evaluator()
            .value_and_policy(episode.timeline(), legal, &mut outputs);
        outputs.extend([value.score, value.draw]);
        outputs
    }

    fn pairs() -> [(Agent, ModelConfig); 2] {
        let chu = Game::load("chu").unwrap();
        let sparse = Agent::pretrained(&chu).unwrap();
        let wider = ModelConfig {
            width: sparse.config().width + 48,
            control: true,
            ..sparse.config().clone()
        };
        let resnet = Agent::untrained(&chu, &ModelConfig::resnet(2, 16), 3).unwrap();
        let with_attacks = ModelConfig {
            attack_planes: true,
            ..ModelConfig::resnet(2, 48)
        };
        [(sparse, wider), (resnet, with_attacks)]
    }

    #[test]
    fn a_wider_network_says_the_same() {
        for (narrow, config) in pairs() {
            let wide = narrow.widened(&config, 1).unwrap();
            assert_eq!((wide.config(), wide.calibration()), (&config, narrow.calibration()));
            for (before, after) in outputs(&narrow).into_iter().zip(outputs(&wide)) {
                assert!((before - after).abs() < 1e-4, "{before} {after}");
            }
        }
    }

    #[test]
    fn the_new_units_come_to_be_heard() {
        for (narrow, config) in pairs() {
            let wide = narrow.widened(&config, 1).unwrap();
            let mut learner = Learner::new(&wide).unwrap();
            let won = Sample::new(episode(wide.game()).timeline(), Value::WIN, &[]);
            learner.step(&[&won], &StepSettings::default()).unwrap();

            let silent = |agent: &Agent| {
                let shortcut = agent
                    .weights()
                    .0
                    .iter()
                    .find(|(name, _)| name.ends_with("shortcut") || *name == "shortcut.weight");
                shortcut
                    .unwrap()
                    .1
                    .values
                    .iter()
                    .filter(|&&weight| weight == 0.0)
                    .count()
            };
            assert!(3 * silent(&learner.agent(1).unwrap()) < silent(&wide));
        }
    }

    #[test]
    fn no_other_change_of_shape_is_a_widening() {
        let resnet = ModelConfig::resnet(2, 32);
        for other in [
            ModelConfig::resnet(2, 16),
            ModelConfig::resnet(3, 32),
            ModelConfig::default(),
        ] {
            assert!(!resnet.widens_to(&other));
        }
    }
}

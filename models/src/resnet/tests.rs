use super::inputs::{Inputs, places};
use super::layout::Layout;
use super::net::unpack;
use crate::architecture::Architecture;
use crate::testing::{assert_close, episodes, largest_magnitude, noisy_agent, outputs, sample};
use crate::weights::floats;
use crate::{Agent, Device, Learner, Losses, ModelConfig, Sample, StepSettings};
use funjin_env::{Action, Episode, Game};
use funjin_search::Value;
use std::collections::HashSet;

fn agent(name: &str) -> Agent {
    noisy_agent(&Game::load(name).unwrap(), ModelConfig::resnet(2, 16))
}

/// Each position's chances and then its logits, end to end.
pub(super) fn evaluate_together(agent: &Agent, episodes: &[Episode]) -> Vec<f32> {
    let mut batch = agent.batch().unwrap();
    for episode in episodes {
        batch.push(episode.timeline(), episode.legal_actions());
    }
    batch.evaluate();
    batch
        .answers()
        .flat_map(|(value, logits)| [&value.chances(), logits].concat())
        .collect()
}

#[test]
fn no_two_actions_look_alike_to_the_policy() {
    for game in Game::names().map(|name| Game::load(name).unwrap()) {
        // One with a third capture in passing is never legal beside the one that lacks it.
        let has_third = |action: &Action| game.route(*action).is_some_and(|route| route.via().count() == 3);
        let all = (0..game.action_count() as u32).map(Action);
        let actions: Vec<_> = all.filter(|action| !has_third(action)).collect();
        let looks: HashSet<_> = actions.iter().map(|&action| places(&game, action)).collect();
        assert_eq!(looks.len(), actions.len(), "{game}");
    }
}

#[test]
fn the_state_that_is_sent_is_that_of_the_planes() {
    let game = Game::load("chu").unwrap();
    let mut episode = Episode::parse(&game, "kg10/12/12/12/12/6n5/6G5/12/12/12/12/N9GK b").unwrap();
    let shuffle = ["11a11b", "2l2k", "11b11a", "2k2l"];
    let mut seen = HashSet::new();
    for text in ["6g6f"].iter().chain(shuffle.iter().cycle().take(10)) {
        episode.play_text(text).unwrap();
        let planes: Vec<bool> = episode.planes().iter().map(|&cell| cell == 1).collect();
        let state = &planes[2 * game.kinds().len() * game.squares()..planes.len() - game.squares()];
        let sent = episode.position().state_planes(episode.timeline().occurrences());
        assert!(sent.eq(state.iter().copied()), "{text}");
        seen.insert(state.to_vec());
    }
    assert_eq!(seen.len(), 7, "a mark, and three counts for either side");
}

#[test]
fn the_flags_hold_every_plane_but_the_pieces_and_progress() {
    let game = Game::load("tenjiku").unwrap();
    let mut config = ModelConfig::resnet(1, 16);
    config.attack_planes = true;
    let layout = Layout::new(&Architecture::new(&game, &config), &Device::default());
    for episode in episodes(&game, 3, 7) {
        let position = episode.position();
        let mut inputs = Inputs::default();
        inputs.push(&layout, position, 2, &[]);
        let shape = inputs.tight_shape();
        let mut expected: Vec<f32> = position.state_planes(2).map(f32::from).collect();
        expected.extend(position.attack_planes().into_iter().map(f32::from));
        assert_eq!(floats(unpack(&inputs.pad(&game, shape).flags, &layout)), expected);
    }
}

#[test]
fn a_position_gets_the_same_answer_alone_and_in_a_batch() {
    for name in ["chu", "tenjiku", "tai-standard"] {
        let agent = agent(name);
        let episodes = episodes(agent.game(), 4, 37);
        let alone = |episode| {
            let (value, logits) = outputs(&mut agent.evaluator(), episode);
            [&value.chances(), &logits[..]].concat()
        };
        let one_by_one: Vec<f32> = episodes.iter().flat_map(alone).collect();
        assert_close(&evaluate_together(&agent, &episodes), &one_by_one, 1e-4);
    }
}

#[test]
fn the_losses_are_the_cross_entropies_of_what_search_sees() {
    let agent = agent("chu");
    let episodes = episodes(agent.game(), 11, 23);
    let mut samples: Vec<Sample> = episodes.iter().map(sample).collect();
    samples[0].policy = [].into();

    let mut expected = Losses::default();
    for (episode, sample) in episodes.iter().zip(&samples) {
        let (value, logits) = outputs(&mut agent.evaluator(), episode);
        for (target, chance) in sample.value.chances().into_iter().zip(value.chances()) {
            expected.value -= target * chance.ln() / 11.0;
        }
        if sample.policy.is_empty() {
            continue;
        }
        let total: f32 = logits.iter().map(|logit| logit.exp()).sum();
        let chances: Vec<f32> = logits.iter().map(|logit| logit.exp() / total).collect();
        let first = chances[0];
        let last = chances[chances.len() - 1];
        expected.policy -= (0.5 * first.ln() + 0.3 * last.ln() + 0.2 * (1.0 - first - last).ln()) / 10.0;
        expected.entropy -= chances.iter().map(|chance| chance * chance.ln()).sum::<f32>() / 10.0;
    }

    let mut learner = Learner::new(&agent).unwrap();
    let gradients = learner.gradients(&Vec::from_iter(&samples), 1.0).unwrap();
    let parts = |losses: Losses| [losses.value, losses.policy, losses.entropy];
    assert_close(&parts(gradients.losses), &parts(expected), 1e-3);
    for gradient in gradients.tensors {
        assert!(largest_magnitude(&floats(gradient)) > 0.0);
    }
}

#[test]
fn steps_fit_a_few_positions() {
    let agent = agent("chu");
    let episodes = episodes(agent.game(), 2, 41);
    let targets = [(Value::WIN, 3), (Value::LOSS, 7)];
    let sample = |(episode, (value, best)): (&Episode, (Value, usize))| {
        Sample::new(episode.timeline(), value, &[(episode.legal_actions()[best], 1.0)])
    };
    let samples: Vec<Sample> = episodes.iter().zip(targets).map(sample).collect();
    let mut learner = Learner::new(&agent).unwrap();
    for _ in 0..80 {
        learner
            .step(&Vec::from_iter(&samples), &StepSettings::default())
            .unwrap();
    }
    let trained = Agent::from_bytes(&learner.agent(1).unwrap().to_bytes()).unwrap();
    for (episode, (target, best)) in episodes.iter().zip(targets) {
        let (value, logits) = outputs(&mut trained.evaluator(), episode);
        assert!(value.score * target.score > 0.8, "{value:?}");
        assert!(logits.iter().all(|&logit| logit <= logits[best]));
    }
}

#[test]
fn a_resnet_crosses_to_a_game_with_other_planes() {
    let chu = agent("chu");
    let tenjiku = Game::load("tenjiku").unwrap();
    let (crossed, _) = chu.transferred(&tenjiku, 5).unwrap();
    assert_eq!(
        crossed.weights().0["blocks.1.first.weight"],
        chu.weights().0["blocks.1.first.weight"]
    );
    let outputs = evaluate_together(&crossed, &episodes(&tenjiku, 2, 9));
    assert!(outputs.iter().all(|number| number.is_finite()));
}

//! A GPU's pass against the CPU's.

use super::inputs::Shape;
use super::tests::evaluate_together;
use crate::testing::{assert_close, episodes, largest_magnitude, noisy_agent, outputs, sample};
use crate::weights::floats;
use crate::{Agent, Device, Learner, ModelConfig, Sample, StepSettings};
use funjin_env::Game;
use std::collections::HashSet;

fn agent(attack_planes: bool) -> Agent {
    let config = ModelConfig {
        attack_planes,
        ..ModelConfig::resnet(2, 16)
    };
    noisy_agent(&Game::load("chu").unwrap(), config)
}

fn assert_agrees_with_the_cpu(cpu: Agent, device: &Device) {
    let episodes = episodes(cpu.game(), 4, 37);
    let agents = [cpu.clone(), cpu.on(device).unwrap()];
    assert!(!agents[1].device().is_cpu());
    let [before, before_on_device] = agents.each_ref().map(|agent| evaluate_together(agent, &episodes));
    if device.has_half_precision() {
        assert_close(&before, &before_on_device, 0.01);
        assert_ne!(before, before_on_device);
    } else {
        assert_close(&before, &before_on_device, 1e-4);
    }

    let samples: Vec<Sample> = episodes.iter().map(sample).collect();
    let batch = Vec::from_iter(&samples);
    let mut learners = agents.map(|agent| Learner::new(&agent).unwrap());
    let [on_cpu, on_device] = learners
        .each_mut()
        .map(|learner| learner.gradients(&batch, 1.0).unwrap().tensors);
    for (ours, theirs) in on_cpu.into_iter().map(floats).zip(on_device.into_iter().map(floats)) {
        assert_close(&ours, &theirs, 1e-4 * largest_magnitude(&ours));
    }

    let [after, after_on_device] = learners.map(|mut learner| {
        let losses = [(); 2].map(|()| learner.step(&batch, &StepSettings::default()).unwrap());
        let trained = learner.agent(1).unwrap();
        let player = if device.has_half_precision() {
            &Device::default()
        } else {
            trained.device()
        };
        let mut numbers = evaluate_together(&trained.on(player).unwrap(), &episodes);
        numbers.extend(losses.iter().flat_map(|losses| [losses.value, losses.policy]));
        numbers
    });
    assert!(before.iter().zip(&after).any(|(old, new)| (old - new).abs() > 0.05));
    assert_close(&after, &after_on_device, 1e-3);
}

#[test]
fn a_gpus_pass_evaluates_and_steps_as_the_cpus_does() {
    for attack_planes in [false, true] {
        assert_agrees_with_the_cpu(agent(attack_planes), &Device::imitation(false));
    }
}

#[test]
fn half_precision_changes_little() {
    assert_agrees_with_the_cpu(agent(true), &Device::imitation(true));
}

/// `scripts/check-vulkan` runs this. `FUNJIN_DEVICE` names another device than the software one.
#[cfg(any(feature = "_vulkan-untuned", feature = "cuda"))]
#[test]
fn a_graphics_driver_evaluates_and_steps_as_the_cpu_does() {
    let name = std::env::var("FUNJIN_DEVICE").unwrap_or("gpu:software".into());
    assert_agrees_with_the_cpu(agent(true), &Device::open(&format!("{name}/f32")).unwrap());
    assert_agrees_with_the_cpu(agent(true), &Device::open(&name).unwrap());
}

#[test]
fn evaluators_that_share_batches_each_get_their_own_answers() {
    let device = Device::imitation(false);
    let networks = [false, true].map(|attack_planes| (agent(attack_planes), agent(attack_planes).on(&device).unwrap()));
    let episodes = episodes(networks[0].0.game(), 24, 11);
    std::thread::scope(|scope| {
        for (episode, (cpu, on_device)) in episodes.iter().zip(networks.iter().cycle()) {
            scope.spawn(move || {
                let [expected, found] = [cpu, on_device].map(|agent| {
                    let (value, logits) = outputs(&mut agent.evaluator(), episode);
                    [&value.chances(), &logits[..]].concat()
                });
                assert_close(&expected, &found, 1e-4);
            });
        }
    });
}

#[test]
fn a_gpu_sees_few_shapes() {
    let mut shapes = HashSet::new();
    for positions in 1..=1024 {
        for moves in [1, 36, 128, 200] {
            let padded = Shape { positions, moves }.for_gpu();
            assert!(padded.positions >= positions && padded.moves >= moves);
            shapes.insert((padded.positions, padded.moves));
        }
    }
    assert_eq!(shapes.len(), 8);
}

#[test]
fn a_panic_is_a_gpus_failure() {
    let error = Device::imitation(false).guard(|| panic!("out of memory")).unwrap_err();
    assert!(!error.is_bad_input() && error.to_string().ends_with("failed"));
}

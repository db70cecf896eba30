use super::files::{State, decode, decode_samples, encode_samples};
use super::v1;
use crate::envelope::seal;
use funjin_env::{Game, Timeline};
use funjin_models::{Agent, Learner};
use serde::{Deserialize, Serialize};

const OLD_STATE: &[u8] = include_bytes!("../../../tests/fixtures/0.1/run/resume/000002.state");
const OLD_SAMPLES: &[u8] = include_bytes!("../../../tests/fixtures/0.1/run/resume/000002.samples");
const OLD_CHECKPOINT: &[u8] = include_bytes!("../../../tests/fixtures/0.1/run/checkpoints/000002.safetensors");

#[test]
fn a_state_of_version_1_is_read_whole_and_written_as_version_2() {
    let encoded = State::decode(OLD_STATE).unwrap().encode();
    assert!(encoded.starts_with(b"funjinrs\x02"));
    let state = State::decode(&encoded).unwrap();
    assert!(state.encode() == encoded);

    assert_eq!(state.generation, 2);
    assert_eq!(state.slots.len(), 4);
    assert_eq!(state.totals.samples, 64);
    assert_eq!(Agent::from_bytes(&state.player.unwrap()).unwrap().generation(), 1);

    let saved = Agent::from_bytes(OLD_CHECKPOINT).unwrap();
    let learner = Learner::resume(saved.game(), saved.config(), saved.device(), state.learner).unwrap();
    assert_eq!(learner.agent(2).unwrap().fingerprint(), saved.fingerprint());
}

#[test]
fn samples_of_version_1_are_positions_of_their_game_with_legal_targets() {
    let samples = decode_samples(OLD_SAMPLES).unwrap();
    assert_eq!(samples.len(), 32);
    assert_eq!(decode_samples(&encode_samples(&samples)).unwrap(), samples);

    let game = Game::from_definition(&State::decode(OLD_STATE).unwrap().game).unwrap();
    let mut timeline = Timeline::new(game.start());
    let mut legal = funjin_env::MoveList::new();
    for sample in &samples {
        timeline.unpack(&sample.position).unwrap();
        timeline.legal_actions(&mut legal);
        assert!(!sample.policy.is_empty());
        assert!(sample.policy.iter().all(|(action, _)| legal.contains(action)));
    }
}

/// A state as some later release might have it, with a new field among the old.
#[derive(Serialize, Deserialize)]
struct GrownState {
    #[serde(default)]
    resignations: u32,
    #[serde(flatten)]
    old: State,
}

#[test]
fn a_field_can_be_added_to_a_state() {
    let version_2 = State::decode(OLD_STATE).unwrap().encode();
    for file in [OLD_STATE, &version_2] {
        let mut grown = decode::<v1::State, GrownState>(file).unwrap();
        assert_eq!(grown.resignations, 0);
        assert!(grown.old.encode() == version_2);

        grown.resignations = 3;
        assert!(State::decode(&seal(&grown)).unwrap().encode() == version_2);
    }
}

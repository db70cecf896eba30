use super::contents::Checkpoint;
use super::file::{Precision, join, read_header};
use super::header::sign;
use crate::{Agent, Device, ModelConfig};
use funjin_env::Game;
use serde_json::{Value, json};

const VERSION_1: &[u8] = include_bytes!("../../../tests/fixtures/0.1/sparse.safetensors");

fn agent() -> Agent {
    Agent::untrained(&Game::load("chu").unwrap(), &ModelConfig::resnet(1, 16), 0).unwrap()
}

fn header_of(agent: &Agent) -> Value {
    read_header(&agent.to_bytes()).unwrap()
}

fn refusal(header: &Value, agent: &Agent) -> String {
    let bytes = join(header, agent.weights(), Precision::Full);
    Agent::from_bytes(&bytes).unwrap_err().to_string()
}

#[test]
fn version_1_is_saved_again_as_version_2_with_its_inputs_and_its_fingerprint() {
    assert_eq!(read_header(VERSION_1).unwrap()["format"], 1);
    let old = Agent::from_bytes(VERSION_1).unwrap();

    let header = header_of(&old);
    assert_eq!(header["format"], 2);
    assert_eq!(header["inputs"], json!({"features": 1, "worths": 1}));

    let new = Agent::from_bytes(&old.to_bytes()).unwrap();
    assert_eq!(new.fingerprint(), old.fingerprint());
    assert_eq!(new.config(), old.config());
    assert_eq!(new.age(), old.age());
}

#[test]
fn version_1_is_held_to_its_own_checksum() {
    let mut header = read_header(VERSION_1).unwrap();
    header["inherited"] = json!(7);
    assert!(refusal(&header, &Agent::from_bytes(VERSION_1).unwrap()).contains("checksum"));
}

#[test]
fn a_field_from_a_later_release_is_checked_and_passed_over() {
    let agent = agent();
    let mut header = header_of(&agent);
    header["rating"] = json!({"elo": 0.1_f32, "games": 40});
    assert!(refusal(&header, &agent).contains("checksum"));

    sign(&mut header, agent.weights());
    let read = Agent::from_bytes(&join(&header, agent.weights(), Precision::Full)).unwrap();
    assert_eq!(read.fingerprint(), agent.fingerprint());
}

#[test]
fn inputs_from_a_later_release_are_refused_by_name() {
    let agent = agent();
    for key in ["features", "worths"] {
        let mut header = header_of(&agent);
        header["inputs"][key] = json!(9);
        assert!(refusal(&header, &agent).contains(&format!("it has {key} 9")));
    }
}

#[test]
fn a_header_that_is_no_object_is_refused() {
    for header in [json!([1]), json!(null), json!({}), json!({"format": 1})] {
        assert!(refusal(&header, &agent()).contains("damaged"));
    }
}

#[test]
fn half_precision_keeps_eleven_bits_of_each_weight() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("half.safetensors");
    let agent = agent();
    agent.save_half(&path).unwrap();
    let half = Agent::load(&path).unwrap();

    for (name, matrix) in &agent.weights().0 {
        for (weight, rounded) in matrix.values.iter().zip(&half.weights().0[name].values) {
            assert!((weight - rounded).abs() <= weight.abs() / 2048.0 + 3e-8, "{name}");
        }
    }
    let weights: usize = agent.weights().0.values().map(|matrix| matrix.values.len()).sum();
    let saved = agent.to_bytes().len() - std::fs::read(&path).unwrap().len();
    assert!(saved >= 2 * weights);
}

#[test]
fn a_weight_beyond_half_precision_is_refused() {
    let agent = agent();
    let mut checkpoint = Checkpoint {
        architecture: agent.architecture().clone(),
        weights: agent.weights().clone(),
        metadata: agent.metadata().clone(),
    };
    checkpoint.weights.0.values_mut().next().unwrap().values[0] = 70_000.0;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("half.safetensors");

    let refusal = Agent::new(checkpoint, &Device::default()).unwrap().save_half(&path);
    assert!(refusal.unwrap_err().to_string().contains("beyond the range"));
    assert!(!path.exists());
}

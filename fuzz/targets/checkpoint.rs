//! Checkpoints. Random bytes would never pass for one, so the input edits a real one: each three bytes
//! are a place in its header and the byte to put there. What is left over chooses the resnet, or cuts the
//! file short.
#![no_main]

use funjin_env::{Game, Timeline};
use funjin_models::{Agent, ModelConfig};
use funjin_search::Evaluator;
use std::sync::LazyLock;
use tempfile::TempDir;

const GAME: &str = "files = 2\nranks = 3\nsetup = ['K .']\npieces.K = { moves = 'K', royal = true }";

static SCRATCH: LazyLock<TempDir> = LazyLock::new(|| tempfile::tempdir().unwrap());
/// A checkpoint of each network.
static ORIGINALS: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let game = Game::from_definition(GAME).unwrap();
    let mut sparse = ModelConfig::default();
    sparse.width = 16;
    [sparse, ModelConfig::resnet(1, 16)].map(|model| Agent::untrained(&game, &model, 0).unwrap().to_bytes())
});

libfuzzer_sys::fuzz_target!(init: { LazyLock::force(&ORIGINALS); }, |input: &[u8]| {
    let mut bytes = ORIGINALS[input.len() % 3 % 2].clone();
    let header = 8 + u64::from_le_bytes(*bytes.first_chunk().unwrap()) as usize;
    let (edits, rest) = input.as_chunks();
    for &[low, high, byte] in edits {
        bytes[usize::from(u16::from_le_bytes([low, high])) % header] = byte;
    }
    if let [low, high] = *rest {
        bytes.truncate(u16::from_le_bytes([low, high]).into());
    }

    let path = SCRATCH.path().join("edited");
    std::fs::write(&path, bytes).unwrap();
    if let Ok(agent) = Agent::load(&path) {
        agent.evaluator().value(&Timeline::new(agent.game().start()));
    }
});

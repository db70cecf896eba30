//! Checkpoints. Random bytes would never pass for one, so the input edits a real one: each three bytes
//! are a place in its header and the byte to put there. What is left over chooses the resnet, or cuts the
//! file short.
#![no_main]

use funjin_env::{Game, Timeline};
use funjin_models::{Agent, ModelConfig};
use funjin_search::Evaluator;
use std::sync::LazyLock;
use tempfile::TempDir;

/// A scratch folder, and a checkpoint of each network.
static ORIGINALS: LazyLock<(TempDir, [Vec<u8>; 2])> = LazyLock::new(|| {
    let game = Game::from_definition("files = 2\nranks = 3\nsetup = ['K .']\npieces.K = { moves = 'K', royal = true }");
    let (game, mut sparse) = (game.unwrap(), ModelConfig::default());
    sparse.width = 16;
    let files =
        [sparse, ModelConfig::resnet(1, 16)].map(|model| Agent::untrained(&game, &model, 0).unwrap().to_bytes());
    (tempfile::tempdir().unwrap(), files)
});

libfuzzer_sys::fuzz_target!(init: { LazyLock::force(&ORIGINALS); }, |input: &[u8]| {
    let (path, mut bytes) = (ORIGINALS.0.path().join("edited"), ORIGINALS.1[input.len() % 3 % 2].clone());
    let header = 8 + u64::from_le_bytes(*bytes.first_chunk().unwrap()) as usize;
    let (edits, rest) = input.as_chunks();
    for &[low, high, byte] in edits {
        bytes[usize::from(u16::from_le_bytes([low, high])) % header] = byte;
    }
    if let [low, high] = *rest {
        bytes.truncate(u16::from_le_bytes([low, high]).into());
    }
    std::fs::write(&path, bytes).unwrap();
    if let Ok(agent) = Agent::load(&path) {
        agent.evaluator().value(&Timeline::new(agent.game().start()));
    }
});

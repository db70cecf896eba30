//! Checkpoints. Random bytes would never pass for one, so the input edits a real one: each three bytes
//! are a place in its header and the byte to put there. What is left over cuts the file short.
#![no_main]

use funjin_env::Game;
use funjin_models::{Agent, ModelConfig};
use std::sync::LazyLock;
use tempfile::TempDir;

static ORIGINAL: LazyLock<(TempDir, Vec<u8>)> = LazyLock::new(|| {
    let game = Game::from_definition("files = 2\nranks = 3\nsetup = ['K .']\npieces.K = { moves = 'K', royal = true }");
    let (folder, mut config) = (tempfile::tempdir().unwrap(), ModelConfig::default());
    config.width = 16;
    let path = folder.path().join("original");
    Agent::untrained(&game.unwrap(), &config, 0).unwrap().save(&path).unwrap();
    (folder, std::fs::read(path).unwrap())
});

libfuzzer_sys::fuzz_target!(init: { LazyLock::force(&ORIGINAL); }, |input: &[u8]| {
    let (path, mut bytes) = (ORIGINAL.0.path().join("edited"), ORIGINAL.1.clone());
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
        drop(agent.evaluator());
    }
});

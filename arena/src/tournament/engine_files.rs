//! Noticing that an outside engine's program or weights were replaced. Its id cannot, as it knows only their names.

use funjin_protocols::EngineSpec;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Of each path no more is read. Beyond it, only names and sizes count.
const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 1000;
/// Deep enough for the checkpoints in a run folder.
const MAX_DEPTH: u32 = 2;

/// A hash of the contents of each file or folder, by its name in the player's spelling.
pub(super) type FileHashes = BTreeMap<String, String>;

/// Hashes the program, and whatever its arguments and options name. What the tournament or the engine itself writes
/// is left out: a folder that holds the tournament's, and an option for a log.
pub(super) fn hash_files(engine: &EngineSpec, tournament_folder: &Path) -> FileHashes {
    let mut hashes = FileHashes::new();
    if let Some(program) = engine.program() {
        hashes.insert(engine.words[0].clone(), hash_path(&program));
    }

    let options = engine.options.iter().filter(|(name, _)| !is_for_a_log(name));
    let arguments = engine.words.iter().skip(1).chain(options.map(|(_, value)| value));
    // An argument may be a path, or hold one, as in `--net=a.bin` and `runs/chu,sims=800`.
    let candidates = arguments.flat_map(|argument| argument.split(['=', ',']).chain([argument.as_str()]));
    for name in candidates {
        let path = Path::new(name);
        let is_input = path.is_file() || path.is_dir() && !holds(path, tournament_folder);
        if is_input && !hashes.contains_key(name) {
            hashes.insert(name.to_owned(), hash_path(path));
        }
    }
    hashes
}

/// The names whose contents are not what they were.
pub(super) fn changed_files<'a>(before: &'a FileHashes, now: &FileHashes) -> Vec<&'a str> {
    let changed = before.iter().filter(|&(name, hash)| now.get(name) != Some(hash));
    changed.map(|(name, _)| name.as_str()).collect()
}

fn is_for_a_log(option: &str) -> bool {
    option.to_ascii_lowercase().contains("log")
}

fn holds(outer: &Path, inner: &Path) -> bool {
    match (outer.canonicalize(), inner.canonicalize()) {
        (Ok(outer), Ok(inner)) => inner.starts_with(outer),
        _ => false,
    }
}

fn hash_path(path: &Path) -> String {
    let mut files = Vec::new();
    list_files(path, MAX_DEPTH, &mut files);

    let mut hasher = Sha256::new();
    let mut bytes_left = MAX_BYTES;
    for file in files {
        let name = file.strip_prefix(path).unwrap_or(&file);
        hasher.update(name.as_os_str().as_encoded_bytes());
        // A file that cannot be read is known by its name alone.
        bytes_left -= hash_file(&file, bytes_left, &mut hasher).unwrap_or(0);
    }
    format!("{:.16x}", hasher.finalize())
}

/// Gives the number of bytes read.
fn hash_file(path: &Path, max_bytes: u64, hasher: &mut Sha256) -> io::Result<u64> {
    let file = File::open(path)?;
    hasher.update(file.metadata()?.len().to_le_bytes());
    io::copy(&mut file.take(max_bytes), hasher)
}

/// Adds the regular files at or below `path`, in the order of their names.
fn list_files(path: &Path, depth: u32, files: &mut Vec<PathBuf>) {
    if files.len() >= MAX_FILES {
        return;
    }
    if path.is_file() {
        files.push(path.to_owned());
    } else if depth > 0
        && let Ok(entries) = fs::read_dir(path)
    {
        let mut children: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        children.sort();
        for child in children {
            list_files(&child, depth - 1, files);
        }
    }
}

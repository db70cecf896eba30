//! The files on show. Every path that a request names is resolved here, and nowhere else.
//!
//! A file's **name** is the last part of the path that the user gave, then the way down from there,
//! such as `runs/chu/metrics.jsonl`.

use crate::error::{Error, Result};
use funjin_support::text::{decode_lossy, read_bytes};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Starts the id of a game or a player that comes from a file.
pub(crate) const FILE_PREFIX: &str = "file:";
/// The most entries read from one folder, or visited in one scan.
pub(crate) const MAX_ENTRIES: usize = 50_000;
const MAX_TEXT_BYTES: u64 = 256 << 20;
const SKIPPED_FOLDERS: [&str; 3] = ["node_modules", "target", "__pycache__"];

/// A file's real path, with what tells whether it has changed.
#[derive(Clone, PartialEq)]
pub(crate) struct FileVersion {
    pub path: PathBuf,
    pub modified: Option<SystemTime>,
    length: u64,
}

/// One of a run's checkpoints.
pub(crate) struct Checkpoint {
    pub generation: u32,
    pub name: String,
}

/// A path that the user gave.
struct Root {
    name: String,
    path: PathBuf,
}

pub(crate) struct Files {
    roots: Vec<Root>,
}

impl Files {
    pub fn new(paths: &[PathBuf]) -> Result<Files> {
        let mut files = Files { roots: Vec::new() };
        for path in paths {
            files.add_root(path)?;
        }
        Ok(files)
    }

    fn add_root(&mut self, given: &Path) -> Result<()> {
        let path = given
            .canonicalize()
            .map_err(|cause| Error::in_file(given.display(), cause))?;
        if !path.is_dir() && !path.is_file() {
            return Err(Error::in_file(given.display(), "it is neither a file nor a folder"));
        }
        if self.roots.iter().any(|root| root.path == path) {
            return Ok(());
        }

        let last_part = given.file_name().or(path.file_name()).unwrap_or("root".as_ref());
        let name = self.free_name(&last_part.to_string_lossy());
        self.roots.push(Root { name, path });
        Ok(())
    }

    /// `wanted`, or `(2) wanted` and so on if another root has that name.
    fn free_name(&self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        let mut number = 1;
        while self.root(&name).is_some() {
            number += 1;
            name = format!("({number}) {wanted}");
        }
        name
    }

    fn root(&self, name: &str) -> Option<&Root> {
        self.roots.iter().find(|root| root.name == name)
    }

    pub fn root_names(&self) -> impl Iterator<Item = &str> {
        self.roots.iter().map(|root| root.name.as_str())
    }

    /// The real path of a name, if that lies beneath a root, wherever links lead.
    pub fn resolve(&self, name: &str) -> Result<PathBuf> {
        let Some(path) = self.spell_out(name) else {
            return Err(Error::NotFound(format!("`{name}` is not among the paths on show")));
        };
        match path.canonicalize() {
            Ok(real) if self.roots.iter().any(|root| real.starts_with(&root.path)) => Ok(real),
            // One message for both, so that a link cannot be used to learn what exists elsewhere.
            _ => Err(Error::NotFound(format!(
                "`{name}` is gone, as a run's older games and checkpoints soon are, or is a link that leads elsewhere"
            ))),
        }
    }

    /// The path that a name stands for, with no link followed yet.
    fn spell_out(&self, name: &str) -> Option<PathBuf> {
        let mut parts = name.split('/');
        let mut path = self.root(parts.next()?)?.path.clone();
        for part in parts {
            if ["", ".", ".."].contains(&part) {
                return None;
            }
            path.push(part);
        }
        Some(path)
    }

    /// A plain file: opening a pipe or a device could block for ever.
    pub fn file(&self, name: &str) -> Result<FileVersion> {
        let path = self.resolve(name)?;
        match path.metadata() {
            Ok(metadata) if metadata.is_file() => Ok(FileVersion {
                path,
                modified: metadata.modified().ok(),
                length: metadata.len(),
            }),
            _ => Err(Error::in_file(name, "it is not a file")),
        }
    }

    /// A file's text. It may be growing, so a character cut in two is no error.
    pub fn text(&self, name: &str) -> Result<String> {
        let file = File::open(self.file(name)?.path).map_err(|cause| Error::in_file(name, cause))?;
        let bytes = read_bytes(file, MAX_TEXT_BYTES).map_err(|cause| Error::in_file(name, cause))?;
        Ok(decode_lossy(&bytes))
    }

    pub fn is_folder(&self, name: &str) -> bool {
        self.resolve(name).is_ok_and(|path| path.is_dir())
    }

    /// The names of what a folder holds, sorted, without hidden files.
    pub fn children(&self, folder: &str) -> Vec<String> {
        let Ok(Ok(entries)) = self.resolve(folder).map(fs::read_dir) else {
            return Vec::new();
        };
        let mut names = Vec::new();
        for entry in entries.flatten().take(MAX_ENTRIES) {
            if let Some(child) = entry.file_name().to_str()
                && !child.starts_with('.')
                && !SKIPPED_FOLDERS.contains(&child)
            {
                names.push(format!("{folder}/{child}"));
            }
        }
        names.sort();
        names
    }

    /// A run's checkpoints, oldest first.
    pub fn checkpoints(&self, run: &str) -> Vec<Checkpoint> {
        let folder = format!("{run}/checkpoints");
        let Ok(run_path) = self.resolve(run) else {
            return Vec::new();
        };
        if !self.is_folder(&folder) {
            return Vec::new();
        }

        let mut checkpoints = Vec::new();
        for (generation, path) in funjin_models::checkpoints(&run_path).unwrap_or_default() {
            let file_name = path.file_name().unwrap_or_default();
            let name = format!("{folder}/{}", file_name.display());
            checkpoints.push(Checkpoint { generation, name });
        }
        checkpoints
    }
}

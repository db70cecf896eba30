//! The files on show. Every path that a request names is resolved here, and nowhere else.
//!
//! A file's **name** is the last part of the path that the user gave, then the way down from there,
//! such as `runs/chu/metrics.jsonl`.

use crate::{Error, Result};
use funjin_arena::layout::{CONDITIONS_FILE, GAMES_FILE};
use serde::Serialize;
use std::collections::{HashSet, VecDeque};
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// Starts the id of a game or a player that comes from a file.
pub(crate) const FILE_PREFIX: &str = "file:";
const MOST_DEPTH: usize = 5;
const MOST_VISITS: usize = 50_000;
const MOST_TEXT_BYTES: u64 = 256 << 20;
const SKIPPED_FOLDERS: [&str; 3] = ["node_modules", "target", "__pycache__"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Run,
    Tournament,
    Checkpoint,
    Records,
    GameFile,
}

/// Something worth showing.
#[derive(Serialize)]
pub(crate) struct Item {
    #[serde(rename = "path")]
    pub name: String,
    pub kind: Kind,
}

/// A file's real path, with what tells whether it has changed.
#[derive(Clone, PartialEq)]
pub(crate) struct Stamp {
    pub path: PathBuf,
    pub modified: Option<SystemTime>,
    length: u64,
}

pub(crate) struct Files {
    /// The name and the real path of each that the user gave.
    roots: Vec<(String, PathBuf)>,
}

impl Files {
    pub fn new(paths: &[PathBuf]) -> Result<Files> {
        let mut roots: Vec<(String, PathBuf)> = Vec::new();
        for given in paths {
            let path = given
                .canonicalize()
                .map_err(|cause| Error::in_file(given.display(), cause))?;
            if !path.is_dir() && !path.is_file() {
                return Err(Error::in_file(given.display(), "it is neither a file nor a folder"));
            }
            if roots.iter().all(|root| root.1 != path) {
                let plain = given
                    .file_name()
                    .or(path.file_name())
                    .map_or("root".into(), |name| name.to_string_lossy());
                let mut names = (1..).map(|n| {
                    if n == 1 {
                        plain.to_string()
                    } else {
                        format!("({n}) {plain}")
                    }
                });
                let free = names.find(|name| roots.iter().all(|root| root.0 != *name));
                roots.extend(free.map(|name| (name, path.clone())));
            }
        }
        Ok(Files { roots })
    }

    pub fn root_names(&self) -> impl Iterator<Item = &str> {
        self.roots.iter().map(|root| root.0.as_str())
    }

    /// The real path of a name, if that lies beneath a root, wherever links lead.
    pub fn resolve(&self, name: &str) -> Result<PathBuf> {
        let find = || {
            let mut parts = name.split('/');
            let root = parts
                .next()
                .and_then(|first| self.roots.iter().find(|root| root.0 == first))?;
            let descend = |path: PathBuf, part: &str| (!["", ".", ".."].contains(&part)).then(|| path.join(part));
            let path = parts.try_fold(root.1.clone(), descend)?.canonicalize().ok()?;
            self.roots.iter().any(|root| path.starts_with(&root.1)).then_some(path)
        };
        find().ok_or_else(|| Error::NotFound(format!("`{name}` is not among the paths given to `funjin serve`")))
    }

    /// A plain file: opening a pipe or a device could block for ever.
    pub fn file(&self, name: &str) -> Result<Stamp> {
        let path = self.resolve(name)?;
        let found = path.metadata().ok().filter(fs::Metadata::is_file);
        let found = found.ok_or_else(|| Error::in_file(name, "it is not a file"))?;
        Ok(Stamp {
            path,
            modified: found.modified().ok(),
            length: found.len(),
        })
    }

    pub fn text(&self, name: &str) -> Result<String> {
        let (file, mut bytes) = (fs::File::open(self.file(name)?.path), Vec::new());
        let read = file.and_then(|file| file.take(MOST_TEXT_BYTES).read_to_end(&mut bytes));
        read.map_err(|cause| Error::in_file(name, cause))?;
        Ok(String::from_utf8_lossy(&bytes)
            .trim_start_matches('\u{feff}')
            .to_owned())
    }

    /// The names of what a folder holds, sorted, without hidden files.
    pub fn children(&self, name: &str) -> Vec<String> {
        let entries = self
            .resolve(name)
            .ok()
            .and_then(|path| fs::read_dir(path).ok())
            .into_iter()
            .flatten()
            .flatten();
        let shown = entries
            .take(MOST_VISITS)
            .filter_map(|entry| entry.file_name().into_string().ok());
        let shown = shown.filter(|child| !child.starts_with('.') && !SKIPPED_FOLDERS.contains(&child.as_str()));
        let mut names: Vec<String> = shown.map(|child| format!("{name}/{child}")).collect();
        names.sort();
        names
    }

    /// The names of a run's checkpoints, oldest first, each with its generation.
    pub fn checkpoints(&self, run: &str) -> Vec<(u32, String)> {
        let folder = self
            .resolve(&format!("{run}/checkpoints"))
            .and_then(|_| self.resolve(run));
        let found = folder
            .ok()
            .and_then(|folder| funjin_models::checkpoints(&folder).ok())
            .unwrap_or_default();
        let named = |(generation, path): (u32, PathBuf)| {
            Some((generation, format!("{run}/checkpoints/{}", path.file_name()?.to_str()?)))
        };
        found.into_iter().filter_map(named).collect()
    }

    /// Looks for things to show, nearest first. It does so afresh, since runs and tournaments grow.
    pub fn scan(&self) -> Vec<Item> {
        let mut queue: VecDeque<(String, usize)> = self.roots.iter().map(|root| (root.0.clone(), 0)).collect();
        let (mut items, mut seen) = (Vec::new(), HashSet::new());
        while let Some((name, depth)) = queue.pop_front() {
            let Some(path) = self.resolve(&name).ok().filter(|path| seen.insert(path.clone())) else {
                continue;
            };
            let kind = kind_of(&path, depth == 0);
            // A run may hold tournaments, but its own games and checkpoints are shown with it.
            if depth < MOST_DEPTH && path.is_dir() && seen.len() + queue.len() < MOST_VISITS {
                let is_listed = |child: &String| {
                    let is_own = child.ends_with("/games") || child.ends_with("/checkpoints");
                    kind.is_none() || !is_own && self.resolve(child).is_ok_and(|path| path.is_dir())
                };
                queue.extend(
                    self.children(&name)
                        .into_iter()
                        .filter(is_listed)
                        .map(|child| (child, depth + 1)),
                );
            }
            items.extend(kind.map(|kind| Item { name, kind }));
        }
        items
    }
}

fn kind_of(path: &Path, is_root: bool) -> Option<Kind> {
    if path.is_dir() {
        let is_tournament = path.join(GAMES_FILE).is_file() && path.join(CONDITIONS_FILE).is_file();
        return is_tournament
            .then_some(Kind::Tournament)
            .or(path.join("checkpoints").is_dir().then_some(Kind::Run));
    }
    match path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_ascii_lowercase()
        .as_str()
    {
        "safetensors" => Some(Kind::Checkpoint),
        "jsonl" | "kif" | "kifu" | "usi" | "moves" => Some(Kind::Records),
        // A game file may extend any other file, so only one that the user named is loaded.
        "toml" => is_root.then_some(Kind::GameFile),
        _ => is_root.then_some(Kind::Records),
    }
}

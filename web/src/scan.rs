//! Finding the runs, tournaments, checkpoints, records and game files beneath the paths on show.

use crate::files::{Files, MAX_ENTRIES};
use funjin_arena::layout::CONDITIONS_FILE;
use funjin_support::text::read_text;
use serde::Serialize;
use std::collections::{HashSet, VecDeque};
use std::path::Path;

const MAX_DEPTH: usize = 5;
const MAX_GAME_FILE_BYTES: u64 = 1 << 20;
/// What tells a game file from other TOML, even when it does not parse.
const GAME_FILE_SECTIONS: [&str; 7] = [
    "[pieces",
    "[promotion",
    "[lions",
    "[emperor",
    "[endings",
    "[repetition",
    "[options.",
];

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

impl Item {
    /// Whether the user named it, and not a folder above it.
    pub fn is_root(&self) -> bool {
        depth(&self.name) == 0
    }
}

/// Looks for things to show, nearest first. It does so afresh, since runs and tournaments grow.
pub(crate) fn scan(files: &Files) -> Vec<Item> {
    let mut queue: VecDeque<String> = files.root_names().map(str::to_owned).collect();
    let mut seen = HashSet::new();
    let mut items = Vec::new();
    while let Some(name) = queue.pop_front() {
        let Ok(path) = files.resolve(&name) else {
            continue;
        };
        if !seen.insert(path.clone()) {
            continue;
        }

        let kind = if path.is_dir() {
            kind_of_folder(&path)
        } else {
            kind_of_file(&path, depth(&name))
        };
        let has_room = depth(&name) < MAX_DEPTH && seen.len() + queue.len() < MAX_ENTRIES;
        if has_room && path.is_dir() {
            queue.extend(children_to_visit(files, &name, kind));
        }
        if let Some(kind) = kind {
            items.push(Item { name, kind });
        }
    }
    items
}

fn depth(name: &str) -> usize {
    name.matches('/').count()
}

fn children_to_visit(files: &Files, folder: &str, kind: Option<Kind>) -> Vec<String> {
    let mut children = files.children(folder);
    // A run may hold tournaments, but its own files, games and checkpoints are shown with it.
    if kind.is_some() {
        children.retain(|child| !child.ends_with("/games") && !child.ends_with("/checkpoints"));
        children.retain(|child| files.is_folder(child));
    }
    children
}

fn kind_of_folder(path: &Path) -> Option<Kind> {
    if path.join(CONDITIONS_FILE).is_file() {
        Some(Kind::Tournament)
    } else if path.join("checkpoints").is_dir() {
        Some(Kind::Run)
    } else {
        None
    }
}

fn kind_of_file(path: &Path, depth: usize) -> Option<Kind> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    match extension.to_str().unwrap_or_default() {
        "safetensors" => Some(Kind::Checkpoint),
        "jsonl" | "kif" | "kifu" | "pgn" | "usi" | "moves" => Some(Kind::Records),
        "toml" if depth == 0 || looks_like_a_game_file(path) => Some(Kind::GameFile),
        _ if depth == 0 => Some(Kind::Records),
        _ => None,
    }
}

fn looks_like_a_game_file(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let text = read_text(path, MAX_GAME_FILE_BYTES).unwrap_or_default();
    let opens_a_section = |line: &str| GAME_FILE_SECTIONS.iter().any(|section| line.starts_with(section));
    text.lines().map(str::trim_start).any(opens_a_section)
}

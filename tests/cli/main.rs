//! End-to-end tests: the real binary, in scratch folders.

mod agents;
#[cfg(target_os = "linux")]
mod faults;
mod formats;
#[cfg(feature = "_vulkan-untuned")]
mod gpu;
mod help;
mod learning;
mod pipes;
mod refusals;
mod resnet;
mod rules;
mod training;
mod typing;

use serde_json::Value;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use tempfile::TempDir;

const SHO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/sho.toml");
/// Settings for a run whose generations take moments.
const TINY: &str = "--set selfplay.games=6 --set selfplay.plies=24 --set learner.batch=300 --set search.simulations=8 \
                    --set max_plies=60 --set evaluation.every=3 --set evaluation.games=2 --set evaluation.max_plies=20";

/// The same for a resnet.
const TINY_RESNET: &str = "--set model.kind=resnet --set model.width=16 --set model.blocks=1 --set selfplay.games=5 \
                           --set selfplay.group=2 --set selfplay.plies=4 --set learner.batch=20 \
                           --set learner.reuse=2 --set search.simulations=4 --set evaluation.every=0";

struct Scratch(TempDir);

struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Scratch {
    fn new() -> Scratch {
        let scratch = Scratch(tempfile::tempdir().unwrap());
        std::fs::copy(SHO, scratch.path("sho.toml")).unwrap();
        scratch
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_funjin"));
        // An underscore pair stands for a space within one argument.
        command
            .args(line.split_whitespace().map(|word| word.replace("__", " ")))
            .current_dir(self.0.path());
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    fn run(&self, line: &str) -> Ran {
        self.run_with(line, "")
    }

    fn run_with(&self, line: &str, input: &str) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Ran::from(child.wait_with_output().unwrap())
    }

    /// The standard output of a command that must succeed.
    fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(0), "{line}: {}", ran.stderr);
        ran.stdout
    }

    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// Checks that a command is refused as bad input, in words that name the cause.
    fn refused(&self, line: &str, words: &str) {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(2), "{line}: {}", ran.stderr);
        assert!(
            ran.stderr.contains(words),
            "{line}: expected `{words}` in {}",
            ran.stderr
        );
    }

    fn json_lines(&self, name: &str) -> Vec<Value> {
        let text = std::fs::read_to_string(self.path(name)).unwrap();
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Every file below a folder, with its bytes.
    fn files(&self, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        fn walk(root: &Path, folder: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
            for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                match path.is_dir() {
                    true => walk(root, &path, files),
                    false => drop(files.insert(path.strip_prefix(root).unwrap().into(), std::fs::read(&path).unwrap())),
                }
            }
        }
        let mut files = BTreeMap::new();
        walk(&self.path(name), &self.path(name), &mut files);
        files
    }
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

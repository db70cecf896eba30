//! Running the binary, and looking at what it leaves.

use serde_json::Value;
use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;
use tempfile::TempDir;

const SHO: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/sho.toml");
/// Settings for a run whose generations take moments.
pub const TINY: &str = "--set selfplay.games=6 --set selfplay.plies=24 --set learner.batch=300 --set search.simulations=8 \
                    --set max_plies=60 --set evaluation.every=3 --set evaluation.games=2 --set evaluation.max_plies=20";

/// The same for a resnet.
pub const TINY_RESNET: &str = "--set model.kind=resnet --set model.width=16 --set model.blocks=1 --set selfplay.games=5 \
                           --set selfplay.group=2 --set selfplay.plies=4 --set learner.batch=20 \
                           --set learner.reuse=2 --set search.simulations=4 --set evaluation.every=0";

pub struct Scratch(TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Scratch {
        let scratch = Scratch(tempfile::tempdir().unwrap());
        std::fs::copy(SHO, scratch.path("sho.toml")).unwrap();
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, line: &str) -> Command {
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

    pub fn run(&self, line: &str) -> Ran {
        self.run_with(line, "")
    }

    pub fn run_with(&self, line: &str, input: &str) -> Ran {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        Ran::from(child.wait_with_output().unwrap())
    }

    /// The standard output of a command that must succeed.
    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(0), "{line}: {}", ran.stderr);
        ran.stdout
    }

    /// The standard error of a command that must succeed.
    pub fn notes(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(0), "{line}: {}", ran.stderr);
        ran.stderr
    }

    /// Checks that a command succeeds, with these words on standard error.
    pub fn notes_that(&self, line: &str, words: &str) {
        let notes = self.notes(line);
        assert!(notes.contains(words), "{line}: expected `{words}` in {notes}");
    }

    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// Checks that a command is refused as bad input, in words that name the cause.
    pub fn refused(&self, line: &str, words: &str) {
        let ran = self.run(line);
        assert_eq!(ran.status, Some(2), "{line}: {}", ran.stderr);
        assert!(
            ran.stderr.contains(words),
            "{line}: expected `{words}` in {}",
            ran.stderr
        );
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn read_text(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    /// Returns once a file exists, or the process has ended.
    pub fn wait_for(&self, child: &mut Child, file: &str) {
        while !self.path(file).exists() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    /// Checks that two runs differ only in what depends on the clock.
    pub fn assert_same_run(&self, one: &str, other: &str) {
        for folder in ["checkpoints", "games"] {
            let [ours, theirs] = [one, other].map(|run| self.files(&format!("{run}/{folder}")));
            assert!(ours == theirs, "{folder} differ");
        }
        assert_eq!(self.untimed_metrics(one), self.untimed_metrics(other));
    }

    fn untimed_metrics(&self, run: &str) -> Vec<Value> {
        let mut lines = self.json_lines(&format!("{run}/metrics.jsonl"));
        for line in &mut lines {
            let fields = line.as_object_mut().unwrap();
            fields.remove("timings");
            fields.remove("total_cpu_seconds");
        }
        lines
    }

    pub fn json_lines(&self, name: &str) -> Vec<Value> {
        let text = self.read_text(name);
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Every file below a folder, with its bytes.
    pub fn files(&self, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        fn walk(root: &Path, folder: &Path, files: &mut BTreeMap<PathBuf, Vec<u8>>) {
            for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                if path.is_dir() {
                    walk(root, &path, files);
                } else {
                    files.insert(path.strip_prefix(root).unwrap().into(), std::fs::read(&path).unwrap());
                }
            }
        }
        let mut files = BTreeMap::new();
        walk(&self.path(name), &self.path(name), &mut files);
        files
    }
}

/// The bytes with the first `old` in them replaced.
pub fn replaced(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let at = bytes.windows(old.len()).position(|window| window == old).unwrap();
    [&bytes[..at], new, &bytes[at + old.len()..]].concat()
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

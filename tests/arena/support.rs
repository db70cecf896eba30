//! Running the real binary in a scratch folder.

use serde_json::Value;
use std::fs;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

pub const FUNJIN: &str = env!("CARGO_BIN_EXE_funjin");
pub const SHO: &str = include_str!("../../examples/sho.toml");
/// Black's promoted Gold, a Rook, on 12l can take the King on 12a.
pub const MATE_IN_ONE: &str = "k10p/12/12/12/12/12/12/12/12/12/12/+G10K b - 1";

/// A folder that holds `sho.toml`, a small game that plays quickly.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Scratch {
        let scratch = Scratch(tempfile::tempdir().unwrap());
        scratch.write("sho.toml", SHO);
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Arguments are split at spaces; `~` stands for a space within one.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(FUNJIN);
        command.current_dir(self.0.path()).args(
            arguments
                .split(' ')
                .map(|word| word.replace('~', " ").replace("FUNJIN", FUNJIN)),
        );
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    pub fn run(&self, arguments: &str, input: &str) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        drop(child.stdin.take().unwrap().write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    }

    /// Standard output and standard error of a command that must succeed.
    pub fn talk(&self, arguments: &str, input: &str) -> (String, String) {
        let output = self.run(arguments, input);
        let (stdout, stderr) = (
            String::from_utf8(output.stdout).unwrap(),
            String::from_utf8(output.stderr).unwrap(),
        );
        assert!(output.status.success(), "funjin {arguments}: {stderr}");
        (stdout, stderr)
    }

    pub fn ok(&self, arguments: &str) -> String {
        self.talk(arguments, "").0
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    pub fn games(&self, folder: &str) -> Vec<Value> {
        json_lines(&self.read(&format!("{folder}/games.jsonl")))
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, expected: &str) {
        assert_fails(&self.run(arguments, ""), 2, expected, arguments);
    }
}

#[track_caller]
pub fn assert_fails(output: &Output, status: i32, expected: &str, arguments: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(status) && message.contains(expected),
        "funjin {arguments}: {}: {message}",
        output.status
    );
}

/// Sets one of the `RLIMIT_` limits on a command's process.
pub fn limit(command: &mut Command, resource: i32, most: u64) {
    let set = move || {
        let limit = libc::rlimit {
            rlim_cur: most as _,
            rlim_max: most as _,
        };
        // SAFETY: the pointer is to a live value.
        if unsafe { libc::setrlimit(resource as _, &limit) } == 0 {
            Ok(())
        } else {
            Err(std::io::Error::last_os_error())
        }
    };
    // SAFETY: between fork and exec the closure makes one system call, and allocates nothing.
    unsafe { command.pre_exec(set) };
}

pub fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Waits for something that must happen; the limit only turns a hang into a failure.
#[track_caller]
pub fn wait_until(mut happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !happened() {
        assert!(started.elapsed() < Duration::from_secs(60), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn signal(process: u32, signal: i32) {
    // SAFETY: `kill` touches no memory, and the process is a child that has not been reaped.
    assert_eq!(unsafe { libc::kill(process as i32, signal) }, 0);
}

/// Says that a test is skipped, where the test harness does not hide it.
pub fn skip(reason: &str) {
    drop(writeln!(
        std::io::stderr(),
        "SKIPPED {}: {reason}",
        std::thread::current().name().unwrap_or_default()
    ));
}

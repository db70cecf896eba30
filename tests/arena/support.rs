//! Running the real binary in a scratch folder.

use serde_json::{Value, json};
use std::fs;
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

pub const FUNJIN: &str = env!("CARGO_BIN_EXE_funjin");
pub const SHO: &str = include_str!("../../examples/sho.toml");
pub const SHO_MATCH: &str = "tournament --game sho.toml";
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

    /// The text of a file that another process may not have made yet.
    pub fn read_so_far(&self, name: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.path(name)).unwrap_or_default()).into_owned()
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Arguments are split at spaces; `~` stands for a space within one.
    pub fn command(&self, arguments: &str) -> Command {
        let words = arguments
            .split(' ')
            .map(|word| word.replace('~', " ").replace("FUNJIN", FUNJIN));
        let mut command = Command::new(FUNJIN);
        command.current_dir(self.0.path()).args(words);
        command.stdin(Stdio::piped());
        command.stdout(Stdio::piped());
        command.stderr(Stdio::piped());
        // The tests may themselves run under `nohup` or in the background, and an ignored signal is inherited.
        for signal in [libc::SIGHUP, libc::SIGINT, libc::SIGTERM] {
            set_disposition(&mut command, signal, libc::SIG_DFL);
        }
        command
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub fn run(&self, arguments: &str, input: &str) -> Output {
        let mut child = self.spawn(arguments);
        drop(child.stdin.take().unwrap().write_all(input.as_bytes()));
        child.wait_with_output().unwrap()
    }

    /// Standard output and standard error of a command that must succeed.
    pub fn talk(&self, arguments: &str, input: &str) -> (String, String) {
        let output = self.run(arguments, input);
        let stdout = String::from_utf8(output.stdout).unwrap();
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "funjin {arguments}: {stderr}");
        (stdout, stderr)
    }

    pub fn ok(&self, arguments: &str) -> String {
        self.talk(arguments, "").0
    }

    pub fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --json"))).unwrap()
    }

    /// The first pairing of a tournament with these arguments.
    pub fn pairing(&self, arguments: &str) -> Value {
        self.json(&format!("tournament {arguments}"))["pairings"][0].take()
    }

    pub fn games(&self, folder: &str) -> Vec<Value> {
        json_lines(&self.read(&format!("{folder}/games.jsonl")))
    }

    /// A folder's games without their timings, in a fixed order.
    pub fn sorted_games(&self, folder: &str) -> Vec<String> {
        let untimed = |game: &Value| json!([game["black"]["id"], game["white"]["id"], game["round"], game["moves"]]);
        let mut games: Vec<String> = self
            .games(folder)
            .iter()
            .map(|game| untimed(game).to_string())
            .collect();
        games.sort();
        games
    }

    /// What `--json` gives, without the timings.
    pub fn results(&self, arguments: &str) -> Value {
        let mut report = self.json(arguments);
        report["time"].take();
        report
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

/// Has a command's process start with a signal ignored (`SIG_IGN`), or not (`SIG_DFL`).
pub fn set_disposition(command: &mut Command, signal: i32, disposition: libc::sighandler_t) {
    // SAFETY: between fork and exec the closure makes one system call, and allocates nothing.
    unsafe {
        command.pre_exec(move || {
            libc::signal(signal, disposition);
            Ok(())
        })
    };
}

/// The values of some keys of an object, as a list.
pub fn fields<const N: usize>(object: &Value, keys: [&str; N]) -> Value {
    keys.into_iter().map(|key| object[key].clone()).collect()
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
    // SAFETY: `kill` touches no memory.
    assert_eq!(unsafe { libc::kill(process as i32, signal) }, 0);
}

/// The path of a program from one of Debian's packages. Without it a test is skipped, but in CI it fails.
pub fn installed(program: &str) -> Option<PathBuf> {
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let folders = std::env::split_paths(&search_path).chain([PathBuf::from("/usr/games")]);
    let found = folders.map(|folder| folder.join(program)).find(|path| path.is_file());
    if found.is_none() {
        assert_ne!(std::env::var("CI").as_deref(), Ok("true"), "CI must install {program}");
        skip(&format!("{program} is not installed"));
    }
    found
}

/// The folder of published games and problems, which is not part of this repository.
pub fn collection() -> Option<PathBuf> {
    let folder = std::env::var_os("FUNJIN_RECORDS").map(PathBuf::from);
    if folder.is_none() {
        skip("set FUNJIN_RECORDS to a folder of records");
    }
    folder
}

/// Says that a test is skipped, where the test harness does not hide it.
pub fn skip(reason: &str) {
    let thread = std::thread::current();
    let test = thread.name().unwrap_or_default();
    drop(writeln!(std::io::stderr(), "SKIPPED {test}: {reason}"));
}

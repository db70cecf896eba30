//! An engine's process: it can neither block us nor outlive us.

use crate::Failure;
use funjin_records::Forfeit;
use funjin_support::excerpt;
use funjin_support::lines::command_lines;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// Debian installs engines here, and leaves it off some users' paths.
const GAME_FOLDERS: [&str; 2] = ["/usr/games", "/usr/local/games"];
const STOP_POLL: Duration = Duration::from_millis(20);
const TIME_TO_QUIT: Duration = Duration::from_millis(200);
/// An engine that floods us is made to wait once this many lines are unread.
const UNREAD_LINES: usize = 256;

/// How long to wait for an answer, and what ends the wait early.
#[derive(Clone, Copy)]
pub(super) struct Patience<'a> {
    since: Instant,
    limit: Duration,
    stop: &'a AtomicBool,
}

impl Patience<'_> {
    pub fn new(limit: Duration, stop: &AtomicBool) -> Patience<'_> {
        Patience {
            since: Instant::now(),
            limit,
            stop,
        }
    }

    pub fn waited(&self) -> Duration {
        self.since.elapsed()
    }
}

pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
    last_complaint: Arc<Mutex<String>>,
    killed: bool,
}

impl Process {
    /// Starts a program, given with its arguments.
    pub fn spawn(words: &[String]) -> io::Result<Process> {
        let (name, arguments) = words.split_first().ok_or(io::ErrorKind::NotFound)?;
        let installed = GAME_FOLDERS
            .iter()
            .map(|folder| Path::new(folder).join(name))
            .find(|path| path.is_file());
        match (Process::spawn_program(Path::new(name), arguments), installed) {
            (Err(error), Some(path)) if error.kind() == io::ErrorKind::NotFound => {
                Process::spawn_program(&path, arguments)
            }
            (result, _) => result,
        }
    }

    fn spawn_program(program: &Path, arguments: &[String]) -> io::Result<Process> {
        let mut command = Command::new(program);
        command
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        isolate(&mut command);
        let ((input, commands), (born, birth)) = (mpsc::channel::<String>(), mpsc::channel());
        // Linux ties the child's life to the thread that started it, so that is the one that feeds
        // it, which lasts as long as this `Process`.
        thread::Builder::new().spawn(move || {
            let mut child = command.spawn();
            let mut stdin = child.as_mut().ok().and_then(|child| child.stdin.take());
            drop(born.send(child));
            for line in commands {
                stdin.take_if(|stdin| stdin.write_all(line.as_bytes()).is_err());
            }
        })?;
        let mut child: Child = birth.recv().map_err(io::Error::other)??;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("both were piped");
        let ((heard, output), complaint) = (mpsc::sync_channel(UNREAD_LINES), Arc::<Mutex<String>>::default());
        let process = Process {
            child,
            input,
            output,
            last_complaint: complaint.clone(),
            killed: false,
        };
        thread::Builder::new().spawn(move || lines(stdout).try_for_each(|line| heard.send(line)))?;
        thread::Builder::new().spawn(move || {
            for line in lines(stderr).filter(|line| !line.is_empty()) {
                drop(complaint.lock().map(|mut last| *last = line));
            }
        })?;
        Ok(process)
    }

    /// Sends a line. If the engine is gone, the next [`receive`](Process::receive) says so.
    pub fn send(&self, line: impl std::fmt::Display) {
        drop(self.input.send(format!("{line}\n")));
    }

    /// The next line, while waiting for `awaited`.
    pub fn receive(&mut self, awaited: &str, patience: Patience) -> Result<String, Failure> {
        while !patience.stop.load(Ordering::Relaxed) {
            let Some(left) = patience.limit.checked_sub(patience.waited()) else {
                return Err(Failure::Forfeit(
                    Forfeit::Hang,
                    format!("no {awaited} within {:.1?}", patience.limit),
                ));
            };
            match self.output.recv_timeout(left.min(STOP_POLL)) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Failure::Forfeit(
                        Forfeit::Crash,
                        format!("no {awaited}: {}", self.obituary()),
                    ));
                }
            }
        }
        Err(Failure::Stopped)
    }

    fn obituary(&mut self) -> String {
        // Its output closes a moment before its exit status and last words are to be had.
        thread::sleep(STOP_POLL);
        self.kill();
        let status = self
            .child
            .wait()
            .map_or_else(|error| error.to_string(), |status| status.to_string());
        match self
            .last_complaint
            .lock()
            .map(|last| last.chars().take(300).collect::<String>())
        {
            Ok(words) if !words.is_empty() => format!("it ended ({status}), saying `{}`", excerpt(&words)),
            _ => format!("it ended ({status})"),
        }
    }

    /// Kills the engine and whatever it started.
    fn kill(&mut self) {
        if std::mem::replace(&mut self.killed, true) {
            return;
        }
        #[cfg(unix)]
        // SAFETY: `killpg` touches no memory. The child is not yet reaped, so the group is still its own.
        unsafe {
            libc::killpg(self.child.id() as libc::pid_t, libc::SIGKILL);
        }
        drop(self.child.kill());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("quit");
        let deadline = Instant::now() + TIME_TO_QUIT;
        while deadline
            .checked_duration_since(Instant::now())
            .is_some_and(|left| self.output.recv_timeout(left).is_ok())
        {}
        self.kill();
        drop(self.child.wait());
    }
}

/// A line that is too long is passed over, like any other stray one.
fn lines(output: impl Read) -> impl Iterator<Item = String> {
    command_lines(BufReader::new(output)).filter_map(Result::ok)
}

/// Gives the engine a process group of its own, so that Ctrl-C does not reach it and pass for a
/// crash, and has Linux kill it if we are killed.
fn isolate(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    #[cfg(target_os = "linux")]
    // SAFETY: between fork and exec the closure makes one system call, and allocates nothing.
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
    }
}

//! An engine's process: it can neither block us nor outlive us.

use super::deadline::Deadline;
use super::spec::EngineSpec;
use crate::turn::Failure;
use funjin_records::Forfeit;
use funjin_support::excerpt;
use funjin_support::lines::command_lines;
use std::ffi::OsStr;
use std::fmt::Display;
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const POLL_PERIOD: Duration = Duration::from_millis(20);
const TIME_TO_QUIT: Duration = Duration::from_millis(200);
/// An engine that floods us is made to wait once this many lines are unread.
const MAX_UNREAD_LINES: usize = 256;

pub(super) struct Process {
    child: Child,
    input: Sender<String>,
    output: Receiver<String>,
    last_error_line: Arc<Mutex<String>>,
    is_killed: bool,
}

impl Process {
    pub fn spawn(spec: &EngineSpec) -> io::Result<Process> {
        let (name, arguments) = spec.words.split_first().ok_or(ErrorKind::NotFound)?;
        match (Process::spawn_program(name.as_ref(), arguments), spec.program()) {
            (Err(error), Some(installed)) if error.kind() == ErrorKind::NotFound => {
                Process::spawn_program(installed.as_ref(), arguments)
            }
            (result, _) => result,
        }
    }

    fn spawn_program(program: &OsStr, arguments: &[String]) -> io::Result<Process> {
        let mut command = Command::new(program);
        command.args(arguments);
        command.stdin(Stdio::piped());
        command.stdout(Stdio::piped());
        command.stderr(Stdio::piped());
        isolate(&mut command);

        let (mut child, input) = spawn_with_writer(command)?;
        let stdout = child.stdout.take().expect("it was piped");
        let stderr = child.stderr.take().expect("it was piped");
        let (output_sender, output) = mpsc::sync_channel(MAX_UNREAD_LINES);
        let last_error_line = Arc::new(Mutex::new(String::new()));
        // Made before the threads, so that the child is killed if one of them cannot start.
        let process = Process {
            child,
            input,
            output,
            last_error_line: last_error_line.clone(),
            is_killed: false,
        };

        thread::Builder::new().spawn(move || lines(stdout).try_for_each(|line| output_sender.send(line)))?;
        thread::Builder::new().spawn(move || {
            for line in lines(stderr).filter(|line| !line.is_empty()) {
                *last_error_line.lock().unwrap_or_else(PoisonError::into_inner) = line;
            }
        })?;
        Ok(process)
    }

    /// Sends a line. If the engine is gone, the next [`receive`](Process::receive) says so.
    pub fn send(&self, line: impl Display) {
        drop(self.input.send(format!("{line}\n")));
    }

    /// The next line. `awaited` is what a failure says did not come.
    pub fn receive(&mut self, awaited: &str, deadline: &Deadline) -> Result<String, Failure> {
        while !deadline.is_cancelled() {
            let Some(time_left) = deadline.time_left() else {
                let cause = format!("no {awaited} within {:.1?}", deadline.limit);
                return Err(Failure::Forfeit(Forfeit::Hang, cause));
            };
            match self.output.recv_timeout(time_left.min(POLL_PERIOD)) {
                Ok(line) => return Ok(line),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(self.explain_exit(awaited)),
            }
        }
        Err(Failure::Stopped)
    }

    fn explain_exit(&mut self, awaited: &str) -> Failure {
        // Its output closes a moment before its exit status and last words are to be had.
        thread::sleep(POLL_PERIOD);
        self.kill();
        let status = self.child.wait();

        let mut cause = match &status {
            Ok(status) => format!("no {awaited}: it ended ({status})"),
            Err(error) => format!("no {awaited}: it ended ({error})"),
        };
        let last_words = self.last_error_line.lock().unwrap_or_else(PoisonError::into_inner);
        if !last_words.is_empty() {
            cause += &format!(", saying `{}`", excerpt(&last_words));
        }

        if status.is_ok_and(was_told_to_end) {
            Failure::Terminated(cause)
        } else {
            Failure::Forfeit(Forfeit::Crash, cause)
        }
    }

    /// Kills the engine and whatever it started.
    fn kill(&mut self) {
        if self.is_killed {
            return;
        }
        self.is_killed = true;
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
        while let Some(time_left) = deadline.checked_duration_since(Instant::now()) {
            if self.output.recv_timeout(time_left).is_err() {
                break;
            }
        }
        self.kill();
        drop(self.child.wait());
    }
}

/// Starts a child, and a thread that writes to it what is sent down the channel.
///
/// Linux ties the child's life to the thread that started it, so the writer does that: it lasts as long as the sender.
fn spawn_with_writer(mut command: Command) -> io::Result<(Child, Sender<String>)> {
    let (input, input_lines) = mpsc::channel::<String>();
    let (child_sender, child_receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || {
        let mut child = command.spawn();
        let stdin = child.as_mut().ok().and_then(|child| child.stdin.take());
        drop(child_sender.send(child));

        let Some(mut stdin) = stdin else { return };
        for line in input_lines {
            // The reader of its output reports an engine that has gone.
            drop(stdin.write_all(line.as_bytes()));
        }
    })?;
    let child = child_receiver.recv().map_err(io::Error::other)??;
    Ok((child, input))
}

/// A line that is too long is passed over, like any other stray one.
fn lines(output: impl Read) -> impl Iterator<Item = String> {
    command_lines(BufReader::new(output)).filter_map(Result::ok)
}

/// Whether a terminal, a scheduler or a user ended it. A script that wraps an engine reports signal N as status 128 + N.
#[cfg(unix)]
fn was_told_to_end(status: ExitStatus) -> bool {
    use std::os::unix::process::ExitStatusExt;

    let signal = status.signal().or(status.code().map(|code| code - 128));
    matches!(signal, Some(libc::SIGHUP | libc::SIGINT | libc::SIGTERM))
}

#[cfg(not(unix))]
fn was_told_to_end(_: ExitStatus) -> bool {
    false
}

/// Gives the engine a process group of its own, so that Ctrl-C does not reach it, and has Linux kill it if we are killed.
#[cfg(unix)]
fn isolate(command: &mut Command) {
    use std::os::unix::process::CommandExt;

    command.process_group(0);
    #[cfg(target_os = "linux")]
    // SAFETY: between fork and exec the closure makes one system call, and allocates nothing.
    unsafe {
        command.pre_exec(|| {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong);
            Ok(())
        });
    }
}

#[cfg(not(unix))]
fn isolate(_: &mut Command) {}

//! A GUI's commands, and our answers.

use funjin_support::lines::command_lines;
use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, SyncSender, TryRecvError};

/// A search looks no further ahead than this many commands, so that endless input cannot fill the memory.
const MAX_DEFERRED: usize = 256;
const MAX_UNREAD: usize = 64;

/// What a search finds when it looks at the input.
pub(super) enum Input {
    Command(String),
    /// No command has come yet.
    Waiting,
    /// No command will come, or none that this search may look at.
    Ended,
}

/// A search looks ahead at the commands without taking them: they are still there to be obeyed in order afterwards.
pub(super) struct Console<W> {
    input: Receiver<io::Result<String>>,
    /// The commands that have been read, but not yet taken.
    deferred: VecDeque<String>,
    /// How many of those the current search has looked at.
    seen: usize,
    output: W,
    /// The first failure to read or write. After it, nothing more is read.
    failure: Option<io::Error>,
}

impl<W: Write> Console<W> {
    pub fn new(input: impl Read + Send + 'static, output: W) -> Console<W> {
        let (sender, receiver) = mpsc::sync_channel(MAX_UNREAD);
        std::thread::spawn(move || forward_lines(input, sender));
        Console {
            input: receiver,
            deferred: VecDeque::new(),
            seen: 0,
            output,
            failure: None,
        }
    }

    pub fn say(&mut self, line: impl Display) {
        if let Err(error) = writeln!(self.output, "{line}").and_then(|()| self.output.flush()) {
            self.fail("cannot answer", error);
        }
    }

    /// Waits for the next command in order, and takes it. `None` at the end of the input.
    pub fn next_command(&mut self) -> Option<String> {
        self.seen = 0;
        if self.deferred.is_empty() {
            self.wait_for_command();
        }
        self.deferred.pop_front()
    }

    /// The next command that this search has not looked at, without waiting.
    pub fn look_ahead(&mut self) -> Input {
        if self.seen == self.deferred.len() && self.may_read() {
            match self.input.try_recv() {
                Ok(line) => self.defer(line),
                Err(TryRecvError::Empty) => return Input::Waiting,
                Err(TryRecvError::Disconnected) => {}
            }
        }
        let Some(command) = self.deferred.get(self.seen) else {
            return Input::Ended;
        };
        self.seen += 1;
        Input::Command(command.clone())
    }

    /// Takes the command that [`look_ahead`](Console::look_ahead) has just given, as it has been obeyed.
    pub fn take_last_seen(&mut self) {
        self.seen -= 1;
        self.deferred.remove(self.seen);
    }

    /// Waits until one more command has been read, or the input has ended.
    pub fn wait_for_command(&mut self) {
        if self.may_read()
            && let Ok(line) = self.input.recv()
        {
            self.defer(line);
        }
    }

    pub fn has_deferred(&self) -> bool {
        !self.deferred.is_empty()
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn close(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    fn may_read(&self) -> bool {
        self.failure.is_none() && self.deferred.len() < MAX_DEFERRED
    }

    fn defer(&mut self, line: io::Result<String>) {
        match line {
            Ok(command) => self.deferred.push_back(command),
            Err(error) => self.fail("cannot read a command", error),
        }
    }

    fn fail(&mut self, what: &str, error: io::Error) {
        if self.failure.is_none() {
            self.failure = Some(io::Error::new(error.kind(), format!("{what}: {error}")));
        }
    }
}

/// Sends on each line that is not blank, up to the first error.
fn forward_lines(input: impl Read, sender: SyncSender<io::Result<String>>) {
    for line in command_lines(BufReader::new(input)) {
        if line.as_ref().is_ok_and(String::is_empty) {
            continue;
        }
        let is_last = line.is_err();
        if sender.send(line).is_err() || is_last {
            break;
        }
    }
}

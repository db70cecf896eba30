//! The two ends of the talk with a GUI.

use funjin_support::lines::command_lines;
use std::collections::VecDeque;
use std::fmt::Display;
use std::io::{self, BufReader, Read, Write};
use std::sync::mpsc::{self, Receiver, TryRecvError};

/// A search looks no further ahead than this many commands, so that endless input cannot fill the memory.
const MOST_DEFERRED: usize = 256;
const MOST_UNREAD: usize = 64;

pub(super) struct Console<W> {
    input: Receiver<io::Result<String>>,
    /// Commands that arrived during a search, and wait for its end.
    pub deferred: VecDeque<String>,
    output: W,
    /// The first failure to read or write. After it, nothing more is read.
    pub failure: Option<io::Error>,
}

impl<W: Write> Console<W> {
    pub fn new(input: impl Read + Send + 'static, output: W) -> Console<W> {
        let (heard, received) = mpsc::sync_channel(MOST_UNREAD);
        std::thread::spawn(move || {
            for line in command_lines(BufReader::new(input)).filter(|line| !line.as_ref().is_ok_and(String::is_empty)) {
                let is_last = line.is_err();
                if heard.send(line).is_err() || is_last {
                    break;
                }
            }
        });
        Console {
            input: received,
            deferred: VecDeque::new(),
            output,
            failure: None,
        }
    }

    pub fn say(&mut self, line: impl Display) {
        if let Err(error) = writeln!(self.output, "{line}").and_then(|()| self.output.flush()) {
            self.fail("cannot answer", error);
        }
    }

    fn fail(&mut self, what: &str, error: io::Error) {
        self.failure
            .get_or_insert_with(|| io::Error::new(error.kind(), format!("{what}: {error}")));
    }

    fn accept(&mut self, line: io::Result<String>) -> Option<String> {
        line.map_err(|error| self.fail("cannot read a command", error)).ok()
    }

    /// Waits for a command that has not been seen yet; `None` at the end of the input.
    pub fn wait(&mut self) -> Option<String> {
        let line = self.failure.is_none().then(|| self.input.recv().ok())??;
        self.accept(line)
    }

    /// Waits for the next command in order.
    pub fn next(&mut self) -> Option<String> {
        self.deferred.pop_front().or_else(|| self.wait())
    }

    /// A command that has not been seen yet, without waiting. With too many deferred, the input seems to end.
    pub fn poll(&mut self) -> Result<String, TryRecvError> {
        if self.failure.is_some() || self.deferred.len() >= MOST_DEFERRED {
            return Err(TryRecvError::Disconnected);
        }
        let line = self.input.try_recv()?;
        self.accept(line).ok_or(TryRecvError::Disconnected)
    }

    /// Has a search look again at the commands that waited for the one before it.
    pub fn take_deferred(&mut self) -> VecDeque<String> {
        std::mem::take(&mut self.deferred)
    }

    pub fn close(self) -> io::Result<()> {
        self.failure.map_or(Ok(()), Err)
    }
}

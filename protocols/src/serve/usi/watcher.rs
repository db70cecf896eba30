//! Minding a USI GUI's commands during a search.

use crate::serve::console::{Console, Input};
use crate::serve::time::TIME_TO_FINISH;
use funjin_support::lines::command_of;
use std::io::Write;
use std::time::Instant;

pub(super) struct Watcher {
    /// Whether only a command can end the search.
    is_open_ended: bool,
    /// Whether it stops looking ahead at a `go` or a `quit`, so that neither they nor what follows can end the search.
    heeds_own_stop_only: bool,
    is_done_looking: bool,
    stop_at: Option<Instant>,
    is_ponder_hit: bool,
}

impl Watcher {
    /// For a search that its budget will end.
    pub fn limited() -> Watcher {
        Watcher {
            is_open_ended: false,
            heeds_own_stop_only: false,
            is_done_looking: false,
            stop_at: None,
            is_ponder_hit: false,
        }
    }

    /// For a search that its budget will end, unless a `stop` comes before the next `go`.
    pub fn until_own_stop() -> Watcher {
        Watcher {
            heeds_own_stop_only: true,
            ..Watcher::limited()
        }
    }

    /// For `go infinite` and `go ponder`.
    pub fn open_ended() -> Watcher {
        Watcher {
            is_open_ended: true,
            ..Watcher::limited()
        }
    }

    /// Whether the search was ended by `ponderhit`.
    pub fn is_ponder_hit(&self) -> bool {
        self.is_ponder_hit
    }

    /// Looks at the commands that have come, and says whether the search is still wanted.
    pub fn go_on(&mut self, console: &mut Console<impl Write>) -> bool {
        while self.stop_at.is_none_or(|stop_at| Instant::now() < stop_at) {
            if self.is_done_looking {
                return true;
            }
            match console.look_ahead() {
                Input::Command(line) => self.notice(command_of(&line).0, console),
                Input::Waiting => return true,
                Input::Ended => return !self.is_open_ended && !console.has_failed(),
            }
        }
        false
    }

    fn notice(&mut self, command: &str, console: &mut Console<impl Write>) {
        match command {
            "isready" => {
                console.take_last_seen();
                console.say("readyok");
            }
            // A `stop` is left in the queue: it does nothing alone, but also ends any `go` that waits before it.
            "stop" | "gameover" => self.stop_at = Some(Instant::now()),
            "ponderhit" | "go" | "quit" if self.is_open_ended => {
                self.stop_at = Some(Instant::now());
                self.is_ponder_hit = command == "ponderhit";
            }
            "go" | "quit" if self.heeds_own_stop_only => self.is_done_looking = true,
            "quit" => {
                self.stop_at.get_or_insert(Instant::now() + TIME_TO_FINISH);
            }
            _ => {}
        }
    }
}

//! What the two protocols have in common, as a referee sees them.

use super::deadline::Deadline;
use crate::clock::Clock;
use crate::turn::Failure;
use funjin_env::{Action, Episode, Position};
use funjin_records::Forfeit;
use funjin_support::excerpt;

/// What an engine says about itself.
#[derive(Default)]
pub(super) struct Greeting {
    pub name: String,
    pub options: Vec<String>,
}

impl Greeting {
    pub fn has_option(&self, name: &str) -> bool {
        self.options.iter().any(|option| option == name)
    }
}

/// One game's exchange with a running engine.
pub(super) trait Session: Send {
    fn greeting(&self) -> &Greeting;

    /// Tells the engine of a move that it did not choose.
    fn send_move(&mut self, position: &Position, action: Action);

    /// Waits until the engine has taken in the moves so far.
    fn synchronize(&mut self, deadline: &Deadline) -> Result<(), Failure>;

    /// Asks for a move, with the mover's clock first. The answer is move text of ours, but may be illegal.
    fn request_move(
        &mut self,
        episode: &Episode,
        clocks: [Option<Clock>; 2],
        deadline: &Deadline,
    ) -> Result<String, Failure>;
}

pub(super) fn not_a_move(answer: &str) -> Failure {
    let cause = format!("its answer `{}` is not a move", excerpt(answer));
    Failure::Forfeit(Forfeit::Garbage, cause)
}

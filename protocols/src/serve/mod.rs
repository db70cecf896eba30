//! Our players as engines, for GUIs and other referees.
//!
//! Commands are handled in order on one thread. While it searches, it looks at those that arrive,
//! acts on the urgent ones, and leaves the rest for afterwards.

mod backend;
mod console;
mod profile;
mod time;
mod usi;
mod xboard;

pub use profile::EngineProfile;
pub use usi::serve_usi;
pub use xboard::serve_xboard;

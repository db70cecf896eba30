//! Outside engines as players, with our rules as referee.

mod deadline;
mod dispute;
mod driver;
mod process;
mod session;
mod spec;
mod transcript;
mod usi;
mod xboard;

pub use driver::Engine;
pub use spec::{EngineSpec, Protocol};

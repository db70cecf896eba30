//! The engine's side of the XBoard protocol, version 2.

mod board;
mod server;
mod setup;
mod time_control;

pub use server::serve_xboard;

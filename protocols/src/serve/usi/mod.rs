//! The engine's side of USI.

mod go;
mod server;
mod watcher;

pub use server::serve_usi;

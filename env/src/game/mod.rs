//! A game: a definition, checked and compiled into tables.

mod action_table;
mod handle;
mod setup;
mod tables;

pub use handle::Game;
pub(crate) use setup::Start;
pub(crate) use tables::Tables;

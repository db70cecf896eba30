//! Chu KIF, as lishogi and Japanese players write it. There is no formal standard.

mod board;
mod diagram;
mod ending;
mod entry;
mod header;
mod moves;
mod read;
mod write;

pub(crate) use read::{Games, is_kif};

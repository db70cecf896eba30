//! Lists of moves in any notation, with the headers and comments that people and PGN put around them.

mod game;
mod headers;
mod read;
mod remarks;
mod shape;
mod word;
mod write;

pub(crate) use game::ListedGame;
pub(crate) use read::{Games, Layout};
pub(crate) use word::words;

//! The run folder: its files, and the order in which they are safe to write.
//!
//! A generation counts once its resume state has its final name. Whatever was written for a later
//! one is simply made again, byte for byte, so a crash at any point loses that generation alone.

mod files;
mod recovery;

pub(crate) use files::Folder;
pub(crate) use recovery::Saved;

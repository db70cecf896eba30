//! Positions as planes of zeros and ones, from the mover's seat.

mod arrays;
mod attacks;
mod layout;
mod writer;

pub use layout::{ENCODING_VERSION, Owner, Plane};
pub(crate) use writer::{StatePlanes, edit_piece_planes};

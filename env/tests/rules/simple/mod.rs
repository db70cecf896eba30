//! A second engine, as plain as it can be. It reads the text of the game file, looks at the board
//! from Black's side only, and copies the board for every move.

mod betza;
mod board;
mod endings;
mod moves;
mod play;
mod rules;

pub use board::Board;
pub use endings::Record;
pub use rules::{Man, Move, Rules, Square};

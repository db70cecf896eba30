//! Rules, notation and a batched learning environment for the large shogi games.
//!
//! A [`Game`] is a rule set, built in or read from a file. A [`Position`] is a board and whose turn
//! it is. An [`Episode`] is a game in progress, and a [`BatchEnv`] steps many at once. A move is an
//! [`Action`]: a number in a table that is fixed for the game.
//!
//! ```
//! use funjin_env::{Episode, Game};
//!
//! let game = Game::load("tenjiku")?;
//! let mut episode = Episode::new(game.start());
//! assert_eq!(episode.legal_actions().len(), 72);
//! episode.play_text("7l7k")?;
//! assert_eq!(episode.planes().shape(), game.plane_shape());
//! # Ok::<(), funjin_env::Error>(())
//! ```

// A loop over directions indexes several arrays of eight, and reads best by number.
#![allow(clippy::needless_range_loop)]

mod action;
mod batch;
mod definition;
mod ending;
mod episode;
mod error;
mod game;
mod geometry;
mod history;
pub mod inspect;
mod lanes;
mod links;
mod load;
mod move_list;
mod packed;
mod piece;
mod planes;
mod position;
mod prefetch;
mod rules;
mod seat;
mod side;
mod sight;
mod spec;
mod staged;
mod text;
mod timeline;

pub use action::{Action, Route};
pub use batch::{AutoReset, BatchConfig, BatchEnv, Observation, Snapshot};
pub use ending::{DrawReason, Ending, WinReason};
pub use episode::Episode;
pub use error::{Error, Result, Warning};
pub use game::Game;
pub use move_list::MoveList;
pub use ndarray;
pub use packed::PackedPosition;
pub use piece::PieceKind;
pub use planes::{ENCODING_VERSION, Owner, Plane};
pub use position::{Piece, Position, Square};
pub use rules::play::Effects;
pub use seat::Cell;
pub use side::Side;
pub use spec::Spec;
pub use staged::PartialMove;
pub use text::{MoveChart, Script};
pub use timeline::Timeline;

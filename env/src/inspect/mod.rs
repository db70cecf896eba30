//! What networks and searches read from the engine: attack maps, lines of sight, and the traits of pieces.
//!
//! Cells are numbered from one side's seat, as in [`Position::cells`](crate::Position::cells). This module follows
//! the engine's inner workings for the sake of speed, so unlike the rest of the crate it may change in any release.
//!
//! ```
//! use funjin_env::inspect::InspectPosition;
//! use funjin_env::{Game, Position, Side};
//!
//! let position = Position::parse(&Game::load("chu")?, "k10p/12/12/12/12/12/12/12/12/12/12/R10K b - 1")?;
//! assert!(position.royals_in_danger(Side::White));
//! assert!(position.royal_cells(Side::White).eq([0]));
//! # Ok::<(), funjin_env::Error>(())
//! ```

mod checks;
mod mirror;
mod piece;
mod position;
mod repetition;

pub use crate::geometry::DIRECTIONS;
pub use crate::rules::attack_map::AttackMap;
pub use crate::rules::attack_tracker::{AttackTracker, Change, TRACKED_LANES};
pub use crate::rules::attackers::{AttackerLanes, Attackers};
pub use crate::staged::{toggle_chosen_board, toggle_chosen_planes};
pub use checks::Checks;
pub use mirror::Mirror;
pub use piece::InspectKind;
pub use position::InspectPosition;
pub use repetition::InspectTimeline;

//! USI and XBoard, at both ends: any [`Searcher`](funjin_search::Searcher) as an engine, and outside engines as
//! players. Programs use these through `funjin-arena`; this crate's own names may change in any release.

mod clock;
mod engine;
mod serve;
mod stopwatch;
mod turn;

pub use clock::{Clock, IncrementTiming, InvalidClock, TIME_MARGIN};
pub use engine::{Engine, EngineSpec, Protocol};
pub use serve::{EngineProfile, serve_usi, serve_xboard};
pub use stopwatch::Stopwatch;
pub use turn::{Failure, Limits, Turn};

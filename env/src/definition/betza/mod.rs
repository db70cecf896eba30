//! Betza notation: `fR`, `BsRvR2`, `fN`.

mod dialect;
mod legacy;
mod moves;
mod spell;
mod standard;
mod term;

pub(crate) use dialect::{Dialect, respell};
pub(crate) use moves::{Moves, UNLIMITED};
pub(crate) use spell::{spell, terms};

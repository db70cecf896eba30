//! Positions, squares and moves as text.

mod chart;
mod diagram;
mod moves;
mod position;
mod refusal;
mod svg;

pub use chart::MoveChart;
pub use diagram::Script;

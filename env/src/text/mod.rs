//! Positions, squares and moves as text.

pub(crate) mod diagram;
mod moves;
mod position;
mod refusal;
mod svg;

//! The output of `tournament` and `rate`: tables, JSON and CSV.

mod cells;
mod output;
mod spreadsheet;
mod tables;

pub use output::{save_in, show};

//! Reading and writing each format of records, through the library alone.

mod collection;
mod json;
mod kif;
mod lists;
mod pgn;
mod problems;
mod refusals;
mod round_trips;
mod support;
mod western;

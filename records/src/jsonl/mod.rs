//! JSON Lines: a game on each line.

mod own;
mod plain;
mod reader;
mod writer;

pub use reader::RecordReader;
pub(crate) use reader::is_json;
pub use writer::RecordWriter;

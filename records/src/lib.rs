//! Game records, and the formats in which they are read and written. It links no network.

mod error;
mod file;
mod json;
mod kif;
mod label;
mod move_list;
pub mod notation;
mod opening;
mod outcome;
mod plain_json;
mod read;
mod record;
mod tournament_error;

pub use error::{Error, Result};
pub use file::{RecordReader, RecordWriter};
pub use label::GameLabel;
pub use opening::Opening;
pub use outcome::{Forfeit, Outcome};
pub use read::{read_openings, read_records, read_records_from};
pub use record::{Participant, Record, Target};
pub use tournament_error::{Mismatch, TournamentError};

//! Game records, and the formats in which they are read and written. It links no network.
//!
//! [`read_records`] tells the format from a file's contents and checks every move. A [`Record`] writes itself as
//! JSON, KIF or a list of moves.
//!
//! ```
//! use funjin_env::Game;
//! use funjin_records::read_records_from;
//!
//! let western = "1. P-7h Ln-7e 2. Resigns".as_bytes();
//! let mut records = read_records_from("game.txt".as_ref(), western, &Game::load("chu")?)?;
//! let record = records.next().unwrap()?;
//! assert_eq!(record.to_usi()?, "position startpos moves 7i7h 6c7e");
//! assert!(record.to_kif()?.contains("3手目   投了"));
//! # Ok::<(), funjin_records::Error>(())
//! ```

mod error;
mod foreign;
mod jsonl;
mod kif;
mod label;
mod line;
mod list;
pub mod notation;
mod opening;
mod outcome;
mod read;
mod record;
mod recorder;
mod tournament_error;

pub use error::{Error, Result};
pub use jsonl::{RecordReader, RecordWriter};
pub use label::GameLabel;
pub use opening::Opening;
pub use outcome::{Forfeit, Outcome};
pub use read::{read_openings, read_records, read_records_from, read_records_of};
pub use record::{Participant, Record, Target};
pub use tournament_error::{Mismatch, TournamentError};

//! A local web viewer for the large shogi games.
//!
//! A [`Viewer`] serves a page on which to play, replay games and read results. The page knows no rules:
//! it asks the server. [`report`] packs a tournament into one file that needs no server.
//!
//! ```
//! use std::io::{Read, Write};
//!
//! let url = funjin_web::Viewer::new(&[], 0)?.listen(([127, 0, 0, 1], 0).into())?;
//! let host = url.trim_start_matches("http://").trim_end_matches('/');
//! let mut connection = std::net::TcpStream::connect(host)?;
//! write!(connection, "GET / HTTP/1.0\r\nHost: {host}\r\n\r\n")?;
//!
//! let mut answer = String::new();
//! connection.read_to_string(&mut answer)?;
//! assert!(answer.contains("<title>funjin</title>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assets;
mod bundle;
mod cache;
mod catalogue;
mod describe;
mod error;
mod export;
mod files;
mod guard;
mod index;
mod new_game;
mod opinion;
mod piece_notes;
mod players;
mod report;
mod request;
mod review;
mod routes;
mod run;
mod scan;
mod searches;
mod server;
mod source;
mod tournament;

pub use error::{Error, Result};
pub use report::report;
pub use server::Viewer;

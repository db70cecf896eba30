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
//! let (mut connection, mut answer) = (std::net::TcpStream::connect(host)?, String::new());
//! write!(connection, "GET / HTTP/1.0\r\nHost: {host}\r\n\r\n")?;
//! connection.read_to_string(&mut answer)?;
//! assert!(answer.contains("<title>funjin</title>"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assets;
mod catalogue;
mod describe;
mod error;
mod files;
mod guard;
mod index;
mod memo;
mod players;
mod records;
mod report;
mod results;
mod routes;
mod server;
mod thinking;

pub use error::{Error, Result};
pub use report::report;
pub use server::Viewer;

//! Printing that reports a closed pipe as an error, where `println!` would panic.

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use std::io;
use std::path::Path;

/// Writes a line to standard output, and evaluates to an `io::Result`.
macro_rules! say {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        writeln!(std::io::stdout(), $($argument)*).map_err($crate::output::name_stdout)
    }};
}

/// Writes a line to standard error, if anybody is listening.
macro_rules! note {
    ($($argument:tt)*) => {{
        use std::io::Write as _;
        drop(writeln!(std::io::stderr(), $($argument)*))
    }};
}

/// Says where a write failed, and keeps the error's kind.
pub fn name_stdout(error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write standard output: {error}"))
}

/// Writes a value to standard output as one line of JSON.
pub fn say_json(value: &impl Serialize) -> anyhow::Result<()> {
    say!("{}", serde_json::to_string(value)?)?;
    Ok(())
}

/// Whether a path is such as /dev/stdout, which must be written to and not replaced.
pub fn is_device_or_link(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|found| !found.is_file())
}

/// A bar on standard error with the time left. It is hidden unless that is a terminal.
pub fn progress_bar(length: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:28} {percent:>3}%  {eta} left  {wide_msg}");
    ProgressBar::new(length).with_style(style.expect("the template is valid"))
}

//! The files in a tournament's folder, and its version.

use funjin_support::version::Version;

/// The version of the folder, which each of the [`VERSIONED_FILES`] states.
pub(super) const FORMAT: Version = Version::format(1);

/// Every game, as a record with a version of its own.
pub const GAMES_FILE: &str = "games.jsonl";
/// What all the games share, and the schedule.
pub const CONDITIONS_FILE: &str = "tournament.json";
/// The latest [results](crate::Standings::to_json).
pub const STANDINGS_FILE: &str = "standings.json";
/// The same as a cross-table.
pub const TABLE_FILE: &str = "standings.csv";
/// The same with every game, as one page.
pub const REPORT_FILE: &str = "report.html";
/// The files that have a `format`.
pub const VERSIONED_FILES: [&str; 2] = [CONDITIONS_FILE, STANDINGS_FILE];

/// Refuses the text of one of the [`VERSIONED_FILES`] if a newer version wrote it.
pub fn check_format(text: &str) -> Result<(), String> {
    FORMAT.admit_json(text).map_err(|error| error.to_string())
}

//! Printing and saving standings.

use super::spreadsheet::to_csv;
use super::tables::to_tables;
use crate::args::Global;
use crate::output::{is_device_or_link, say_json};
use funjin_arena::Standings;
use funjin_arena::layout::{REPORT_FILE, STANDINGS_FILE, TABLE_FILE};
use funjin_support::files::write_atomically;
use std::collections::BTreeMap;
use std::path::Path;

pub fn show(standings: &Standings, global: &Global, csv: Option<&Path>) -> anyhow::Result<()> {
    warn(standings);
    let shown = if global.json {
        say_json(&standings.to_json(&[]))
    } else {
        say!("{}", to_tables(standings)).map_err(Into::into)
    };
    // Whichever output fails, the other still holds the results.
    if let Some(path) = csv {
        write_csv(standings, path)?;
    }
    shown
}

/// Writes the standings beside their games, as JSON, as a table and as a page.
pub fn save_in(standings: &Standings, folder: &Path) -> anyhow::Result<()> {
    let json = format!("{:#}\n", standings.to_json(&[]));
    write_atomically(&folder.join(STANDINGS_FILE), json.as_bytes())?;
    write_atomically(&folder.join(TABLE_FILE), &to_csv(standings)?)?;
    write_atomically(&folder.join(REPORT_FILE), funjin_web::report(folder)?.as_bytes())?;
    Ok(())
}

fn write_csv(standings: &Standings, path: &Path) -> anyhow::Result<()> {
    let csv = to_csv(standings)?;
    if is_device_or_link(path) {
        std::fs::write(path, csv).map_err(funjin_models::Error::writing(path))?;
    } else {
        write_atomically(path, &csv)?;
    }
    Ok(())
}

fn warn(standings: &Standings) {
    let mut names_by_anchor: BTreeMap<usize, Vec<&str>> = BTreeMap::new();
    for player in standings.players.iter().filter(|player| player.games > 0) {
        names_by_anchor.entry(player.anchor).or_default().push(&player.name);
    }
    if names_by_anchor.len() > 1 {
        note!(
            "warning: {} groups of players never met, so each has a scale of its own:",
            names_by_anchor.len()
        );
        for names in names_by_anchor.values() {
            note!("  {}", names.join(" | "));
        }
    }

    let duplicates: u32 = standings.pairings.iter().map(|pairing| pairing.tally.duplicates).sum();
    if duplicates > 0 {
        note!("warning: {duplicates} games are duplicates, so the intervals are too narrow; use more openings");
    }
    if !standings.converged {
        note!("warning: the fit of the ratings did not converge, so they may be far off; the scores are exact");
    }
}

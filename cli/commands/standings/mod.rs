//! The output of `tournament` and `rate`: tables, JSON and CSV.

mod tables;

use crate::args::Global;
use crate::output::{is_device_or_link, say_json};
use funjin_arena::layout::{REPORT_FILE, STANDINGS_FILE, TABLE_FILE};
use funjin_arena::{Compute, Standings};
use funjin_support::files::write_atomically;
use serde_json::Value;
use std::collections::BTreeSet;
use std::path::Path;

pub struct Report {
    pub standings: Standings,
    /// For each player that is a run's checkpoint, what it cost.
    pub compute: Vec<Option<Compute>>,
}

impl Report {
    pub fn show(&self, global: &Global, csv: Option<&Path>) -> anyhow::Result<()> {
        self.warn();
        // Whichever output fails, the other still holds the results.
        let shown = if global.json {
            say_json(&self.json())
        } else {
            say!("{}", self.tables()).map_err(Into::into)
        };
        if let Some(path) = csv {
            match is_device_or_link(path) {
                true => std::fs::write(path, self.csv()?).map_err(funjin_models::Error::writing(path))?,
                false => write_atomically(path, &self.csv()?)?,
            }
        }
        shown
    }

    pub fn save_in(&self, folder: &Path) -> anyhow::Result<()> {
        write_atomically(&folder.join(STANDINGS_FILE), format!("{:#}\n", self.json()).as_bytes())?;
        write_atomically(&folder.join(TABLE_FILE), &self.csv()?)?;
        Ok(write_atomically(
            &folder.join(REPORT_FILE),
            funjin_web::report(folder)?.as_bytes(),
        )?)
    }

    fn warn(&self) {
        let Standings { players, pairings, .. } = &self.standings;
        let anchors: BTreeSet<usize> = players
            .iter()
            .filter(|p| p.games > 0)
            .map(|player| player.anchor)
            .collect();
        if anchors.len() > 1 {
            note!(
                "warning: {} groups of players never met, so each has a scale of its own:",
                anchors.len()
            );
            for anchor in anchors {
                let group = players
                    .iter()
                    .filter(|player| player.anchor == anchor)
                    .map(|player| player.name.as_str());
                note!("  {}", group.collect::<Vec<_>>().join(" | "));
            }
        }
        let duplicates: u32 = pairings.iter().map(|pairing| pairing.tally.duplicates).sum();
        if duplicates > 0 {
            note!("warning: {duplicates} games are duplicates, so the intervals are too narrow; use more openings");
        }
    }

    /// One player's points and games against another, if they met.
    fn against(&self, player: usize, other: usize) -> Option<(f64, u32)> {
        let sought = (player.min(other), player.max(other));
        let index = self
            .standings
            .pairings
            .binary_search_by_key(&sought, |pairing| (pairing.a, pairing.b))
            .ok()?;
        let tally = &self.standings.pairings[index].tally;
        let points = if player < other {
            tally.points()
        } else {
            f64::from(tally.games()) - tally.points()
        };
        (tally.games() > 0).then_some((points, tally.games()))
    }

    fn json(&self) -> Value {
        self.standings.to_json(&self.compute)
    }

    fn csv(&self) -> anyhow::Result<Vec<u8>> {
        let players = &self.standings.players;
        let mut table = csv::Writer::from_writer(Vec::new());
        let columns = "name elo elo_low elo_high anchor games points ms_per_move \
                       generation total_cpu_seconds total_simulations total_samples";
        let opponents = players
            .iter()
            .map(|player| as_text(&format!("score against {}", player.name)));
        table.write_record(columns.split(' ').map(str::to_owned).chain(opponents))?;
        for (index, (player, compute)) in players.iter().zip(&self.compute).enumerate() {
            let mut row = vec![as_text(&player.name)];
            row.extend([player.elo.value, player.elo.low, player.elo.high].map(|elo| format!("{elo:.1}")));
            row.extend([
                as_text(&players[player.anchor].name),
                player.games.to_string(),
                player.points.to_string(),
            ]);
            row.push(format!("{:.3}", player.ms_per_move()));
            row.extend(compute.as_ref().map(compute_cells).unwrap_or_default());
            let scores = (0..players.len()).map(|other| self.against(index, other));
            row.extend(scores.map(|met| cell(met.map(|(points, games)| format!("{:.4}", points / f64::from(games))))));
            table.write_record(row)?;
        }
        Ok(table.into_inner()?)
    }
}

fn cell(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn compute_cells(compute: &Compute) -> [String; 4] {
    let seconds = compute.total_cpu_seconds.map(|seconds| format!("{seconds:.1}"));
    [
        compute.generation.to_string(),
        cell(seconds),
        cell(compute.total_simulations),
        cell(compute.total_samples),
    ]
}

/// Keeps a name on one line, and a spreadsheet from reading it as a formula.
fn as_text(name: &str) -> String {
    let name = name.replace(char::is_control, " ");
    if name
        .trim_start()
        .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
    {
        format!("'{name}")
    } else {
        name
    }
}

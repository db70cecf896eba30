//! The cross-table as CSV.

use super::cells::{compute_cells, head_to_head};
use funjin_arena::Standings;

const COLUMNS: [&str; 12] = [
    "name",
    "elo",
    "elo_low",
    "elo_high",
    "anchor",
    "games",
    "points",
    "ms_per_move",
    "generation",
    "total_cpu_seconds",
    "total_simulations",
    "total_samples",
];
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub fn to_csv(standings: &Standings) -> anyhow::Result<Vec<u8>> {
    let mut header = COLUMNS.map(str::to_owned).to_vec();
    for opponent in &standings.players {
        header.push(as_text(&format!("score against {}", opponent.name)));
    }

    let mut table = csv::Writer::from_writer(Vec::new());
    table.write_record(header)?;
    for index in 0..standings.players.len() {
        table.write_record(row(standings, index))?;
    }
    Ok(table.into_inner()?)
}

fn row(standings: &Standings, index: usize) -> Vec<String> {
    let player = &standings.players[index];
    let mut row = vec![
        as_text(&player.name),
        format!("{:.1}", player.elo.value),
        format!("{:.1}", player.elo.low),
        format!("{:.1}", player.elo.high),
        as_text(&standings.players[player.anchor].name),
        player.games.to_string(),
        player.points.to_string(),
        format!("{:.3}", player.ms_per_move()),
    ];
    row.extend(player.compute.as_ref().map(compute_cells).unwrap_or_default());
    for other in 0..standings.players.len() {
        row.push(match head_to_head(standings, index, other) {
            Some(result) => format!("{:.4}", result.points / f64::from(result.games)),
            None => String::new(),
        });
    }
    row
}

/// Keeps a name on one line, and a spreadsheet from reading it as a formula.
fn as_text(name: &str) -> String {
    let name = name.replace(char::is_control, " ");
    if name.trim_start().starts_with(FORMULA_STARTS) {
        format!("'{name}")
    } else {
        name
    }
}

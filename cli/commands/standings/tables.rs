//! Standings as text for the terminal.

use super::cells::{compute_cells, head_to_head};
use funjin_arena::{SprtState, Standing, Standings, Tally, Verdict};
use std::ops::RangeInclusive;
use unicode_width::UnicodeWidthStr;

/// With two players the cross-table adds nothing, and with more than twelve it does not fit; the CSV always has it.
const CROSS_TABLE_PLAYERS: RangeInclusive<usize> = 3..=12;
const SWEEP_FOOTNOTE: &str = "* only scores of 100% link it to the anchor. They cannot measure a gap: \
                              the true one may be any amount wider";

type Row = Vec<String>;
type Count = fn(&Tally) -> u32;

const USUAL_COUNTS: [(&str, Count); 4] = [
    ("wins", |tally| tally.wins),
    ("draws", |tally| tally.draws),
    ("losses", |tally| tally.losses),
    ("truncated", |tally| tally.truncated),
];
/// Each is shown only if some pairing has any.
const RARE_COUNTS: [(&str, Count); 4] = [
    ("adjudicated", |tally| tally.adjudicated),
    ("forfeited", |tally| tally.forfeited),
    ("disputed", |tally| tally.disputed),
    ("duplicates", |tally| tally.duplicates),
];

pub fn to_tables(standings: &Standings) -> String {
    let mut parts = vec![rating_table(standings), pairing_table(standings)];
    if standings.players.iter().any(|player| player.compute.is_some()) {
        parts.push(compute_table(standings));
    }
    if let Some(test) = standings.sprt {
        parts.push(test_line(test));
    }
    parts.join("\n\n")
}

fn rating_table(standings: &Standings) -> String {
    let players = &standings.players;
    let ranking = ranking(players);
    let opponents = if CROSS_TABLE_PLAYERS.contains(&players.len()) {
        &ranking[..]
    } else {
        &[]
    };

    let mut header = row_of(["#", "player", "Elo", "95% interval", "games", "score", "ms/move"]);
    header.extend((1..=opponents.len()).map(|place| format!("#{place}")));
    let mut rows = vec![header];
    for (&index, place) in ranking.iter().zip(1..) {
        let player = &players[index];
        let mut row = vec![place.to_string(), player.name.clone()];
        row.extend(rating_cells(player, index));
        row.push(player.games.to_string());
        row.push(percent(player.points / f64::from(player.games.max(1))));
        row.push(format!("{:.1}", player.ms_per_move()));
        for &other in opponents {
            row.push(match head_to_head(standings, index, other) {
                Some(result) => format!("{}/{}", result.points, result.games),
                None => "-".into(),
            });
        }
        rows.push(row);
    }

    let table = aligned(&rows, 2);
    if players.iter().all(|player| player.bounded) {
        table
    } else {
        format!("{table}\n{SWEEP_FOOTNOTE}")
    }
}

/// The players' indices, scale by scale, and on each from the strongest down.
fn ranking(players: &[Standing]) -> Vec<usize> {
    let mut ranking: Vec<usize> = (0..players.len()).collect();
    ranking.sort_by(|&a, &b| {
        let by_scale = players[a].anchor.cmp(&players[b].anchor);
        by_scale.then(players[b].elo.value.total_cmp(&players[a].elo.value))
    });
    ranking
}

fn pairing_table(standings: &Standings) -> String {
    let mut counts = USUAL_COUNTS.to_vec();
    for (title, count) in RARE_COUNTS {
        if standings.pairings.iter().any(|pairing| count(&pairing.tally) > 0) {
            counts.push((title, count));
        }
    }

    let mut header = row_of(["player", "against", "score", "95% interval"]);
    header.extend(counts.iter().map(|(title, _)| title.to_string()));
    let mut rows = vec![header];
    for pairing in &standings.pairings {
        let score = pairing.tally.score();
        let mut row = vec![
            standings.players[pairing.a].name.clone(),
            standings.players[pairing.b].name.clone(),
            percent(score.value),
            format!("{} to {}", percent(score.low), percent(score.high)),
        ];
        row.extend(counts.iter().map(|(_, count)| count(&pairing.tally).to_string()));
        rows.push(row);
    }
    aligned(&rows, 2)
}

fn compute_table(standings: &Standings) -> String {
    let header = [
        "checkpoint",
        "generation",
        "CPU seconds",
        "simulations",
        "samples",
        "Elo",
        "95% interval",
    ];
    let mut rows = vec![row_of(header)];
    for (index, player) in standings.players.iter().enumerate().rev() {
        if let Some(compute) = &player.compute {
            let mut row = vec![player.name.clone()];
            row.extend(compute_cells(compute));
            row.extend(rating_cells(player, index));
            rows.push(row);
        }
    }
    aligned(&rows, 1)
}

/// The Elo, and its interval.
fn rating_cells(player: &Standing, index: usize) -> [String; 2] {
    if player.games == 0 {
        return ["-".into(), "no games".into()];
    }
    if player.anchor == index {
        return ["0".into(), "anchor".into()];
    }
    let signed = |elo: f64| format!("{:+}", elo.round() as i64);
    let mark = if player.bounded { "" } else { "* " };
    let interval = format!("{mark}{} to {}", signed(player.elo.low), signed(player.elo.high));
    [signed(player.elo.value), interval]
}

fn test_line(state: SprtState) -> String {
    let [elo0, elo1] = state.test.hypotheses();
    let verdict = match state.verdict {
        Some(Verdict::H1) => format!("H1 accepted: the first player is {elo1:+} Elo rather than {elo0:+}"),
        Some(Verdict::H0) => format!("H0 accepted: the first player is {elo0:+} Elo rather than {elo1:+}"),
        None => "undecided; more games are needed".into(),
    };
    format!(
        "SPRT: LLR {:.2} ({:.2}, {:.2}), {verdict}",
        state.llr, state.lower, state.upper
    )
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn row_of<const N: usize>(titles: [&str; N]) -> Row {
    titles.map(str::to_owned).to_vec()
}

/// Lines up columns by their width on screen: the first `text_columns` to the left, the rest to the right.
fn aligned(rows: &[Row], text_columns: usize) -> String {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(widest).collect();

    let mut lines = Vec::new();
    for row in rows {
        let mut cells = Vec::new();
        for (column, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[column] - cell.width());
            let cell = cell.replace(char::is_control, " ");
            cells.push(if column < text_columns {
                cell + &padding
            } else {
                padding + &cell
            });
        }
        lines.push(cells.join("  "));
    }
    lines.join("\n")
}

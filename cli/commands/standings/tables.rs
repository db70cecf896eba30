//! Standings as text for the terminal.

use super::{Report, compute_cells};
use funjin_arena::{Estimate, Pairing, SprtState, Standing, Tally, Verdict};
use unicode_width::UnicodeWidthStr;

/// With more players than this the cross-table's columns do not fit; the CSV has them all.
const MOST_COLUMNS: usize = 12;

impl Report {
    pub(super) fn tables(&self) -> String {
        let mut parts = vec![self.cross_table(), self.pairing_table()];
        if self.compute.iter().any(Option::is_some) {
            parts.push(self.compute_table());
        }
        parts.extend(self.standings.sprt.map(test_line));
        parts.join("\n\n")
    }

    fn cross_table(&self) -> String {
        let players = &self.standings.players;
        let mut order: Vec<usize> = (0..players.len()).collect();
        order.sort_by(|&a, &b| {
            let (a, b) = (&players[a], &players[b]);
            a.anchor.cmp(&b.anchor).then(b.elo.value.total_cmp(&a.elo.value))
        });
        let opponents = if (3..=MOST_COLUMNS).contains(&order.len()) {
            &order[..]
        } else {
            &[]
        };
        let mut rows = vec![words("#|player|Elo|95% interval|games|score|ms/move")];
        rows[0].extend((1..=opponents.len()).map(|place| format!("#{place}")));
        for (&index, place) in order.iter().zip(1..) {
            let player = &players[index];
            let mut row = vec![place.to_string(), player.name.clone()];
            row.extend(rating_cells(player, index));
            row.extend([
                player.games.to_string(),
                percent(player.points / f64::from(player.games.max(1))),
            ]);
            row.push(format!("{:.1}", player.ms_per_move()));
            let results = opponents.iter().map(|&other| self.against(index, other));
            row.extend(results.map(|met| met.map_or("-".into(), |(points, games)| format!("{points}/{games}"))));
            rows.push(row);
        }
        let unbounded = players.iter().any(|player| !player.bounded);
        let footnote = "\n* only results of 100% link it to the anchor, so the true gap may be any amount wider";
        aligned(&rows, 2) + if unbounded { footnote } else { "" }
    }

    fn pairing_table(&self) -> String {
        type Count = fn(&Tally) -> u32;
        let (players, pairings) = (&self.standings.players, &self.standings.pairings);
        let mut counts: Vec<(&str, Count)> = vec![
            ("wins", |t| t.wins),
            ("draws", |t| t.draws),
            ("losses", |t| t.losses),
            ("truncated", |t| t.truncated),
        ];
        let rare: [(&str, Count); 4] = [
            ("adjudicated", |t| t.adjudicated),
            ("forfeited", |t| t.forfeited),
            ("disputed", |t| t.disputed),
            ("duplicates", |t| t.duplicates),
        ];
        counts.extend(
            rare.into_iter()
                .filter(|(_, count)| pairings.iter().any(|pairing| count(&pairing.tally) > 0)),
        );
        let mut rows = vec![words("player|against|score|95% interval")];
        rows[0].extend(counts.iter().map(|(title, _)| title.to_string()));
        for Pairing { a, b, tally, .. } in pairings {
            let Estimate { value, low, high, .. } = tally.score();
            let mut row = vec![players[*a].name.clone(), players[*b].name.clone()];
            row.extend([percent(value), format!("{} to {}", percent(low), percent(high))]);
            row.extend(counts.iter().map(|(_, count)| count(tally).to_string()));
            rows.push(row);
        }
        aligned(&rows, 2)
    }

    fn compute_table(&self) -> String {
        let mut rows = vec![words(
            "checkpoint|generation|CPU seconds|simulations|samples|Elo|95% interval",
        )];
        for (index, (player, compute)) in self.standings.players.iter().zip(&self.compute).enumerate().rev() {
            let Some(compute) = compute else { continue };
            let cells = [player.name.clone()].into_iter().chain(compute_cells(compute));
            rows.push(cells.chain(rating_cells(player, index)).collect());
        }
        aligned(&rows, 1)
    }
}

fn rating_cells(player: &Standing, index: usize) -> [String; 2] {
    let [elo, low, high] = [player.elo.value, player.elo.low, player.elo.high].map(|elo| elo.round() as i64);
    match player.games {
        0 => ["-".into(), "no games".into()],
        _ if player.anchor == index => ["0".into(), "anchor".into()],
        _ => [
            format!("{elo:+}"),
            format!("{}{low:+} to {high:+}", if player.bounded { "" } else { "* " }),
        ],
    }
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

fn words(titles: &str) -> Vec<String> {
    titles.split('|').map(str::to_owned).collect()
}

/// Lines up columns by their width on screen: the first `left` to the left, the rest to the right.
fn aligned(rows: &[Vec<String>], left: usize) -> String {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..rows[0].len()).map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let (padding, cell) = (
                " ".repeat(width.saturating_sub(cell.width())),
                cell.replace(char::is_control, " "),
            );
            if column < left {
                cell + &padding
            } else {
                padding + &cell
            }
        });
        cells.collect::<Vec<_>>().join("  ")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

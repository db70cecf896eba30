//! What the terminal's tables and the spreadsheet both show.

use funjin_arena::{Compute, Standings};

/// One player's result against another.
pub struct HeadToHead {
    pub points: f64,
    pub games: u32,
}

/// `None` if they have played no game.
pub fn head_to_head(standings: &Standings, player: usize, other: usize) -> Option<HeadToHead> {
    let sought = (player.min(other), player.max(other));
    let index = standings
        .pairings
        .binary_search_by_key(&sought, |pairing| (pairing.a, pairing.b));
    let pairing = &standings.pairings[index.ok()?];
    if pairing.tally.games() == 0 {
        return None;
    }
    Some(HeadToHead {
        points: pairing.points_of(player),
        games: pairing.tally.games(),
    })
}

/// The generation, CPU seconds, simulations and samples. What is unknown is empty.
pub fn compute_cells(compute: &Compute) -> [String; 4] {
    [
        Some(compute.generation.to_string()),
        compute.total_cpu_seconds.map(|seconds| format!("{seconds:.1}")),
        compute.total_simulations.map(|count| count.to_string()),
        compute.total_samples.map(|count| count.to_string()),
    ]
    .map(Option::unwrap_or_default)
}

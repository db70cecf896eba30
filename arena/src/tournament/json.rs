//! Standings as JSON.

use super::layout::FORMAT;
use super::standings::{Pairing, Standing, Standings};
use crate::player::Compute;
use serde_json::{Value, json};

impl Standings {
    /// What `funjin tournament --json` prints. `compute` gives, by index, what a player cost in place of its
    /// own [`compute`](Standing::compute); it may be empty.
    pub fn to_json(&self, compute: &[Option<Compute>]) -> Value {
        let mut players = Vec::new();
        for (index, player) in self.players.iter().enumerate() {
            let given = compute.get(index).copied().flatten();
            players.push(merged(self.rating_json(player), json!(given.or(player.compute))));
        }
        json!({
            "format": FORMAT.newest,
            "players": players,
            "pairings": self.pairings.iter().map(|pairing| self.pairing_json(pairing)).collect::<Value>(),
            "sprt": self.sprt,
            "converged": self.converged,
            // Timings stand apart, so that the rest is the same on every run.
            "time": self.players.iter().map(time_json).collect::<Value>(),
        })
    }

    fn rating_json(&self, player: &Standing) -> Value {
        json!({
            "name": player.name,
            "id": player.id,
            "elo": player.elo.value,
            "elo_low": player.elo.low,
            "elo_high": player.elo.high,
            "anchor": self.players[player.anchor].name,
            "bounded": player.bounded,
            "games": player.games,
            "points": player.points,
        })
    }

    fn pairing_json(&self, pairing: &Pairing) -> Value {
        let score = pairing.tally.score();
        let summary = json!({
            "a": self.players[pairing.a].name,
            "b": self.players[pairing.b].name,
            "score": score.value,
            "score_low": score.low,
            "score_high": score.high,
        });
        merged(summary, json!(pairing.tally))
    }
}

fn time_json(player: &Standing) -> Value {
    json!({
        "name": player.name,
        "moves": player.moves,
        "seconds": player.seconds,
        "ms_per_move": player.ms_per_move(),
    })
}

fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}

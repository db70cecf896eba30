//! Standings as JSON.

use super::layout::FORMAT;
use crate::{Compute, Standing, Standings};
use serde_json::{Value, json};

impl Standings {
    /// What `funjin tournament --json` prints. `compute` gives, for each player that is a run's
    /// checkpoint, what it cost; it may be empty.
    pub fn to_json(&self, compute: &[Option<Compute>]) -> Value {
        let Standings {
            players,
            pairings,
            sprt,
        } = self;
        let rated = players.iter().enumerate().map(|(index, player)| {
            let Standing {
                name,
                id,
                elo,
                bounded,
                games,
                points,
                ..
            } = player;
            let rating = json!({
                "name": name, "id": id, "elo": elo.value, "elo_low": elo.low, "elo_high": elo.high,
                "anchor": players[player.anchor].name, "bounded": bounded, "games": games, "points": points,
            });
            merged(rating, json!(compute.get(index)))
        });
        let scored = pairings.iter().map(|pairing| {
            let (a, b, score) = (
                &players[pairing.a].name,
                &players[pairing.b].name,
                pairing.tally.score(),
            );
            let score = json!({"a": a, "b": b, "score": score.value, "score_low": score.low, "score_high": score.high});
            merged(score, json!(pairing.tally))
        });
        // Timings stand apart, so that the rest is the same on every run.
        let time = players.iter().map(|player| {
            json!({"name": player.name, "moves": player.moves, "seconds": player.seconds, "ms_per_move": player.ms_per_move()})
        });
        json!({
            "format": FORMAT.newest,
            "players": rated.collect::<Value>(),
            "pairings": scored.collect::<Value>(),
            "sprt": sprt,
            "time": time.collect::<Value>(),
        })
    }
}

fn merged(mut object: Value, more: Value) -> Value {
    if let (Value::Object(fields), Value::Object(more)) = (&mut object, more) {
        fields.extend(more);
    }
    object
}

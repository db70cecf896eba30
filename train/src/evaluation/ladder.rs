//! One scale of Elo for a whole run.

use super::matches::Standings;
use super::opponents::{Opponents, PREVIOUS};
use funjin_arena::Estimate;
use funjin_models::Agent;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;

/// What a run keeps from one evaluation to the next.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Ladder {
    /// The checkpoint that is to play as [`PREVIOUS`]. The run may have pruned its file.
    #[serde(with = "serde_bytes")]
    previous: Option<Vec<u8>>,
    /// The run's rating at its last evaluation, if it has had one.
    last: Option<Estimate>,
    /// Each fixed opponent's, from when it was first met.
    opponents: BTreeMap<String, Estimate>,
}

impl Ladder {
    /// For a run that has lost its state: it goes on from the last rating in its metrics.
    pub fn after(metrics: &[Value]) -> Ladder {
        let rating = |line: &Value| {
            let parts = json!({"value": line["elo"], "low": line["elo_low"], "high": line["elo_high"]});
            serde_json::from_value(parts).ok()
        };
        Ladder {
            last: metrics.iter().rev().find_map(rating),
            ..Ladder::default()
        }
    }

    /// Gives the next evaluation a network to play as [`PREVIOUS`], if it needs one and has none.
    pub fn prepare(&mut self, opponents: &Opponents, newest: &Agent) {
        if !opponents.include_previous() {
            self.previous = None;
        } else if self.previous.is_none() {
            self.previous = Some(newest.to_bytes());
        }
    }

    pub fn previous(&self) -> Option<&[u8]> {
        self.previous.as_deref()
    }

    /// The rating of a network with these results: through [`PREVIOUS`], or else through the first opponent that is
    /// on the scale. The scale begins with that one at 0.
    pub fn rate(&self, opponents: &Opponents, standings: &Standings) -> Option<Estimate> {
        let lead_over = |name: &str| standings.get(name)?.elo;
        if let Some(lead) = lead_over(PREVIOUS) {
            return Some(self.last.map_or(lead, |last| last.plus(lead)));
        }
        let through = |name| Some(self.opponents.get(name)?.plus(lead_over(name)?));
        let chained = opponents.names().find_map(through);
        // With none but new opponents, nothing shows that the network has changed.
        chained.or(self.last).or_else(|| opponents.names().find_map(lead_over))
    }

    /// Takes an evaluation of `agent`, and returns its rating.
    pub fn climb(&mut self, agent: &Agent, opponents: &Opponents, standings: &Standings) -> Option<Estimate> {
        let rating = self.rate(opponents, standings)?;
        let is_first_without_chain = self.last.is_none() && !standings.contains_key(PREVIOUS);
        for (index, name) in opponents.names().enumerate().filter(|&(_, name)| name != PREVIOUS) {
            let Some(lead) = standings[name].elo else { continue };
            let is_anchor = is_first_without_chain && index == 0;
            let theirs = if is_anchor { Estimate::ZERO } else { rating.minus(lead) };
            self.opponents.entry(name.to_owned()).or_insert(theirs);
        }
        self.last = Some(rating);
        self.previous = opponents.include_previous().then(|| agent.to_bytes());
        Some(rating)
    }
}

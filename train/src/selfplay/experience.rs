//! What self-play makes.

use funjin_models::Sample;
use funjin_search::Outcomes;
use serde::{Deserialize, Serialize};

/// What some slots made in one generation, in their order.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Experience {
    pub samples: Vec<Sample>,
    pub simulations: u64,
    pub games: Vec<FinishedGame>,
    /// How those games ended, by the scores that their searches gave.
    pub outcomes: Outcomes,
    /// The sample games that ended, as lines of JSON.
    pub records: String,
    /// The batches that went to the network.
    pub batches: u64,
    /// The positions in them.
    pub batched: u64,
    /// How long tree work stood still for them, summed over threads.
    pub waiting_seconds: f64,
    /// If a cluster played it.
    #[serde(skip)]
    pub traffic: Option<Traffic>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct FinishedGame {
    pub reason: String,
    pub is_decisive: bool,
    pub plies: u32,
}

/// What a generation cost a cluster.
#[derive(Default)]
pub(crate) struct Traffic {
    pub tasks: u32,
    /// With the shared part counted once.
    pub bytes_sent: u64,
    pub bytes_received: u64,
    pub cpu_seconds: f64,
}

impl FromIterator<Experience> for Experience {
    fn from_iter<I: IntoIterator<Item = Experience>>(parts: I) -> Experience {
        let mut all = Experience::default();
        for part in parts {
            all.samples.extend(part.samples);
            all.simulations += part.simulations;
            all.games.extend(part.games);
            all.outcomes.merge(&part.outcomes);
            all.records += &part.records;
            all.batches += part.batches;
            all.batched += part.batched;
            all.waiting_seconds += part.waiting_seconds;
        }
        all
    }
}

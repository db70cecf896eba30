//! What a checkpoint cost, as its run's metrics tell.

use funjin_support::lines::command_lines;
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;

const METRICS_FILE: &str = "metrics.jsonl";

/// What a run had spent when it saved a checkpoint. A total is `None` if its metrics do not say.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Compute {
    /// The checkpoint's generation.
    pub generation: u32,
    /// CPU seconds, over all threads and resumes.
    pub total_cpu_seconds: Option<f64>,
    /// Simulations of self-play.
    pub total_simulations: Option<u64>,
    /// Samples that the learner saw.
    pub total_samples: Option<u64>,
}

/// A run's totals, by generation.
#[derive(Default)]
pub(super) struct Metrics(HashMap<u32, Compute>);

impl Metrics {
    /// Passes over what cannot be read, since the run may be writing its last line.
    pub fn read(run: &Path) -> Metrics {
        let Ok(file) = File::open(run.join(METRICS_FILE)) else {
            return Metrics::default();
        };
        let mut by_generation = HashMap::new();
        for line in command_lines(BufReader::new(file)).flatten() {
            if let Ok(compute) = serde_json::from_str::<Compute>(&line) {
                by_generation.insert(compute.generation, compute);
            }
        }
        Metrics(by_generation)
    }

    pub fn compute_at(&self, generation: u32) -> Compute {
        match self.0.get(&generation) {
            Some(compute) => *compute,
            None if generation == 0 => Compute {
                generation,
                total_cpu_seconds: Some(0.0),
                total_simulations: Some(0),
                total_samples: Some(0),
            },
            None => Compute {
                generation,
                ..Compute::default()
            },
        }
    }
}

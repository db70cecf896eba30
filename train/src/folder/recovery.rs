//! Finding the point from which a run can go on.
//!
//! A folder that was copied while its run was live may lack any file that the run removed meanwhile. So
//! the choices are, in order: a state with all its samples; a state with those that are left; a checkpoint.

use super::{CHECKPOINTS, CONFIG_FILE, Folder, METRICS_FILE, SEGMENTS, STATES, Series};
use crate::metrics::{self, Totals};
use crate::replay::{Replay, Segment};
use crate::state::{self, State, Unreadable};
use crate::{Error, Result};
use funjin_models::{Agent, Learner};
use funjin_support::check_toml_nesting;
use rand::SeedableRng;
use serde::de::DeserializeOwned;
use std::fs;

impl Folder {
    /// Reads a sealed file. If it is missing or damaged, `faults` is told how.
    fn read<T: DeserializeOwned>(
        &self,
        series: Series,
        generation: u32,
        faults: &mut Vec<String>,
    ) -> Result<Option<T>> {
        let path = self.file(series, generation);
        let bytes = fs::read(&path).map_err(|error| Unreadable::Damaged(error.to_string()));
        match bytes.and_then(|bytes| state::unseal(&bytes)) {
            Ok(value) => return Ok(Some(value)),
            Err(Unreadable::Damaged(cause)) => faults.push(format!("{}: {cause}", path.display())),
            Err(Unreadable::Newer(cause)) => return Err(Error::Folder { path, cause }),
        }
        Ok(None)
    }

    /// A state, with those of its samples that can be read.
    fn read_state(&self, generation: u32, faults: &mut Vec<String>) -> Result<Option<(State, Replay)>> {
        let Some(state) = self.read::<State>(STATES, generation, faults)? else {
            return Ok(None);
        };
        let mut replay = Replay::default();
        for &generation in &state.replay {
            replay.segments.extend(
                self.read(SEGMENTS, generation, faults)?
                    .map(|all| Segment::new(generation, all)),
            );
        }
        Ok(Some((state, replay)))
    }

    /// The best point to go on from, or `None` if the run has not begun. It changes nothing.
    pub fn load(&self, notes: &mut Vec<String>) -> Result<Option<(State, Replay)>> {
        self.check_metrics_format()?;
        let (mut states, mut faults) = (self.generations(STATES), Vec::new());
        // Going back removes later checkpoints. A crash and a damaged state together call for two at most; an older
        // state is left over from an earlier copy.
        let newest_checkpoint = self.generations(CHECKPOINTS).pop();
        let newest = states
            .last()
            .map(|state| state.saturating_add(1))
            .max(newest_checkpoint)
            .unwrap_or(0);
        states.retain(|&state| newest - state <= 2);
        for &generation in states.iter().rev() {
            let found = self.read_state(generation, &mut faults)?;
            if found
                .as_ref()
                .is_some_and(|(state, replay)| state.replay.len() == replay.segments.len())
            {
                notes.extend(
                    faults
                        .first()
                        .map(|cause| format!("{cause}; going back to generation {generation}")),
                );
                return Ok(found);
            }
        }
        for &generation in states.iter().rev() {
            if let Some((state, replay)) = self.read_state(generation, &mut Vec::new())? {
                let (left, all, cause) = (replay.segments.len(), state.replay.len(), faults.swap_remove(0));
                notes.push(format!(
                    "{cause}; going on from generation {generation} with {left} of its {all} files of samples"
                ));
                return Ok(Some((state, replay)));
            }
        }
        if let Some(cause) = faults.first() {
            let cause =
                format!("cannot resume ({cause}); delete its `resume` folder to go on from the newest checkpoint");
            return Err(Error::Folder {
                path: self.path.clone(),
                cause,
            });
        }
        let Some(generation) = newest_checkpoint else {
            return Ok(None);
        };
        notes.push(format!(
            "there is no recent resume state; going on from checkpoint {generation} with a new optimiser and no samples"
        ));
        Ok(Some((self.state_of_checkpoint(generation)?, Replay::default())))
    }

    fn check_metrics_format(&self) -> Result<()> {
        match self.last_metrics(u32::MAX)["format"]
            .as_u64()
            .filter(|&format| format > metrics::FORMAT.into())
        {
            Some(format) => Err(Error::Folder {
                path: self.path.join(METRICS_FILE),
                cause: format!(
                    "its format is {format}, but this funjin reads up to {}; upgrade funjin",
                    metrics::FORMAT
                ),
            }),
            None => Ok(()),
        }
    }

    fn last_metrics(&self, generation: u32) -> serde_json::Value {
        self.metrics_up_to(generation)
            .lines()
            .last()
            .and_then(|line| line.parse().ok())
            .unwrap_or_default()
    }

    fn state_of_checkpoint(&self, generation: u32) -> Result<State> {
        let agent = Agent::load(&self.file(CHECKPOINTS, generation))?;
        let text = fs::read_to_string(self.path.join(CONFIG_FILE)).unwrap_or_default();
        let mut config: toml::Table = check_toml_nesting(&text)
            .ok()
            .and_then(|()| text.parse().ok())
            .unwrap_or_default();
        config.insert(
            "model".into(),
            toml::Value::try_from(agent.config()).expect("it is plain data"),
        );
        Ok(State {
            generation,
            config: config.to_string(),
            game: agent.game().definition(),
            learner: Learner::new(&agent)?.state(),
            player: None,
            slots: Vec::new(),
            rng: SeedableRng::seed_from_u64(generation.into()),
            replay: Vec::new(),
            totals: Totals::after(&self.last_metrics(generation)),
        })
    }
}

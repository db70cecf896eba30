//! Finding the point from which a run can go on.
//!
//! A folder that was copied while its run was live may lack any file that the run removed meanwhile. So
//! the choices are, in order: a state with all its samples; a state with those that are left; a checkpoint.

use super::files::Folder;
use crate::config::read_table;
use crate::envelope::Unreadable;
use crate::error::{Error, Result};
use crate::evaluation::Ladder;
use crate::layout::{CHECKPOINTS, CONFIG_FILE, METRICS_FILE, SAMPLES, STATES};
use crate::metrics::{self, Totals};
use crate::replay::{Replay, Segment};
use crate::resume::{State, decode_samples};
use funjin_models::{Agent, Learner};
use funjin_search::Outcomes;
use rand::SeedableRng;
use std::fs;
use std::path::PathBuf;

/// Going back removes later checkpoints. A crash and a damaged state together call for this many generations at
/// most; an older state is left over from an earlier copy.
const MAX_STEP_BACK: u32 = 2;

/// A state, with those of its samples that could be read.
pub(crate) struct Saved {
    pub state: State,
    pub replay: Replay,
}

impl Saved {
    fn is_whole(&self) -> bool {
        self.replay.segments.len() == self.state.replay.len()
    }
}

impl Folder {
    /// The best point to go on from, or `None` if the run has not begun. It changes nothing.
    pub fn load(&self, notes: &mut Vec<String>) -> Result<Option<Saved>> {
        self.check_metrics_format()?;
        let states = self.recent_states();

        let mut faults = Vec::new();
        for &generation in &states {
            if let Some(saved) = self.read_saved(generation, &mut faults)?
                && saved.is_whole()
            {
                if let Some(fault) = faults.first() {
                    notes.push(format!("{fault}; going back to generation {generation}"));
                }
                return Ok(Some(saved));
            }
        }
        let Some(fault) = faults.first() else {
            return self.load_checkpoint(notes);
        };

        // They are read again so that only one replay buffer is in memory at a time.
        for &generation in &states {
            if let Some(saved) = self.read_saved(generation, &mut Vec::new())? {
                let left = saved.replay.segments.len();
                let all = saved.state.replay.len();
                notes.push(format!(
                    "{fault}; going on from generation {generation} with {left} of its {all} files of samples"
                ));
                return Ok(Some(saved));
            }
        }
        Err(Error::Folder {
            path: self.path.clone(),
            cause: format!("cannot resume ({fault}); delete its `resume` folder to go on from the newest checkpoint"),
        })
    }

    /// The generations whose states may be used, newest first.
    fn recent_states(&self) -> Vec<u32> {
        let mut states = self.generations(STATES);
        let after_last_state = states.last().map_or(0, |state| state.saturating_add(1));
        let last_checkpoint = self.generations(CHECKPOINTS).pop().unwrap_or(0);
        let newest = after_last_state.max(last_checkpoint);
        states.retain(|&state| newest - state <= MAX_STEP_BACK);
        states.reverse();
        states
    }

    /// `faults` is told of each file that is missing or damaged.
    fn read_saved(&self, generation: u32, faults: &mut Vec<String>) -> Result<Option<Saved>> {
        let Some(state) = read_file(self.file(STATES, generation), State::decode, faults)? else {
            return Ok(None);
        };
        let mut replay = Replay::default();
        for &generation in &state.replay {
            if let Some(samples) = read_file(self.file(SAMPLES, generation), decode_samples, faults)? {
                replay.segments.push_back(Segment::new(generation, samples));
            }
        }
        Ok(Some(Saved { state, replay }))
    }

    /// Makes up a state for the newest checkpoint, if there is one.
    fn load_checkpoint(&self, notes: &mut Vec<String>) -> Result<Option<Saved>> {
        let Some(generation) = self.generations(CHECKPOINTS).pop() else {
            return Ok(None);
        };
        notes.push(format!(
            "there is no recent resume state; going on from checkpoint {generation} with a new optimiser and no samples"
        ));
        let agent = Agent::load(&self.file(CHECKPOINTS, generation))?;
        let mut config = read_table(&self.path.join(CONFIG_FILE)).unwrap_or_default();
        let model = toml::Value::try_from(agent.config()).expect("it is plain data");
        config.insert("model".into(), model);

        let state = State {
            generation,
            config: config.to_string(),
            game: agent.game().definition(),
            learner: Learner::new(&agent)?.state(),
            player: None,
            slots: Vec::new(),
            rng: SeedableRng::seed_from_u64(generation.into()),
            replay: Vec::new(),
            outcomes: Outcomes::default(),
            ladder: Ladder::after(&self.metrics(generation)),
            totals: Totals::after(&self.last_metrics(generation).parse().unwrap_or_default()),
        };
        let replay = Replay::default();
        Ok(Some(Saved { state, replay }))
    }

    fn check_metrics_format(&self) -> Result<()> {
        let line = self.last_metrics(u32::MAX);
        metrics::FORMAT.admit_json(&line).map_err(|cause| Error::Folder {
            path: self.path.join(METRICS_FILE),
            cause: cause.to_string(),
        })
    }

    /// The last line of metrics up to a generation; empty if there is none.
    fn last_metrics(&self, generation: u32) -> String {
        let lines = self.metrics_up_to(generation);
        lines.lines().last().unwrap_or_default().to_owned()
    }
}

/// `None` if the file is missing or damaged, and `faults` is told how.
fn read_file<T>(
    path: PathBuf,
    decode: fn(&[u8]) -> std::result::Result<T, Unreadable>,
    faults: &mut Vec<String>,
) -> Result<Option<T>> {
    let fault = match fs::read(&path).map(|bytes| decode(&bytes)) {
        Ok(Ok(value)) => return Ok(Some(value)),
        // Falling back to an older file would throw the later release's work away.
        Ok(Err(Unreadable::TooNew(cause))) => {
            let cause = cause.to_string();
            return Err(Error::Folder { path, cause });
        }
        Ok(Err(damage)) => damage.to_string(),
        Err(error) => error.to_string(),
    };
    faults.push(format!("{}: {fault}", path.display()));
    Ok(None)
}

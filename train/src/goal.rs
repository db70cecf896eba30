//! Training until a goal is met.

use crate::error::{Error, Result};
use crate::metrics::Metrics;
use crate::run::Run;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

/// When to stop training. The run's matches count towards no time.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Goal {
    /// In the whole run.
    Generations(u32),
    /// Of wall-clock time from now. No generation but the first starts that would end late.
    Minutes(f64),
    /// In the whole run, over all threads. The generation that reaches them is the last.
    CpuMinutes(f64),
}

impl Goal {
    /// Refuses a time that is not a number above 0.
    pub fn validate(self) -> Result<()> {
        match self {
            Goal::Minutes(minutes) | Goal::CpuMinutes(minutes) if !(minutes > 0.0 && minutes.is_finite()) => {
                Err(Error::Config(format!("the minutes must be more than 0, not {minutes}")))
            }
            _ => Ok(()),
        }
    }

    /// Whether a run has nothing to do.
    pub fn is_met_by(self, run: &Run) -> bool {
        match self {
            Goal::Generations(total) => run.generation() >= total,
            Goal::Minutes(_) => false,
            Goal::CpuMinutes(minutes) => run.cpu_seconds() >= 60.0 * minutes,
        }
    }
}

/// A run on its way to a [`Goal`].
///
/// ```
/// use funjin_train::{Goal, Overrides, Run, Setup};
/// use std::sync::atomic::AtomicBool;
///
/// let folder = tempfile::tempdir()?;
/// let mut overrides = Overrides::default();
/// overrides.sets = vec!["selfplay.games=2".into(), "selfplay.plies=8".into()];
/// let mut run = Run::open(&Setup::resolve("chu", Some(folder.path()), &overrides)?, None)?;
/// let mut training = run.train(Goal::Generations(2))?;
/// while let Some(metrics) = training.advance(&AtomicBool::new(false), &|_| ())? {
///     assert_eq!(metrics.plies, 16);
/// }
/// assert_eq!(run.generation(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Training<'a> {
    run: &'a mut Run,
    goal: Goal,
    began: Instant,
    /// The generations since then, with their CPU time and the wall-clock time of their matches.
    made: u32,
    cpu_seconds: f64,
    match_seconds: f64,
}

impl Run {
    /// Sets out for a goal.
    pub fn train(&mut self, goal: Goal) -> Result<Training<'_>> {
        goal.validate()?;
        Ok(Training {
            run: self,
            goal,
            began: Instant::now(),
            made: 0,
            cpu_seconds: 0.0,
            match_seconds: 0.0,
        })
    }
}

impl Training<'_> {
    /// As [`Run::advance`], but it also gives `None` at the goal, and tells `progress` the share of the way there.
    pub fn advance(&mut self, stop: &AtomicBool, progress: &(dyn Fn(f64) + Sync)) -> Result<Option<Metrics>> {
        let share = self.share();
        let step = self.share_of_a_generation();
        let would_end_late = matches!(self.goal, Goal::Minutes(_)) && self.made > 0 && share + step > 1.0;
        if would_end_late || self.goal.is_met_by(self.run) {
            return Ok(None);
        }
        let metrics = self
            .run
            .advance(stop, &|part| progress((share + part * step).min(1.0)))?;
        if let Some(Metrics { timings, .. }) = &metrics {
            self.made += 1;
            self.cpu_seconds += timings.cpu_seconds + timings.remote_cpu_seconds;
            self.match_seconds += timings.evaluation_seconds;
        }
        Ok(metrics)
    }

    /// The wall-clock time that is left, at the pace so far.
    pub fn time_left(&self) -> Duration {
        let left_to_done = 1.0 / self.share().max(f64::MIN_POSITIVE) - 1.0;
        self.began.elapsed().mul_f64(left_to_done.clamp(0.0, 1e9))
    }

    fn share(&self) -> f64 {
        match self.goal {
            Goal::Generations(total) => {
                let left = total.saturating_sub(self.run.generation());
                f64::from(self.made) / f64::from(self.made + left).max(1.0)
            }
            Goal::Minutes(minutes) => (self.began.elapsed().as_secs_f64() - self.match_seconds) / (60.0 * minutes),
            Goal::CpuMinutes(minutes) => {
                let left = (60.0 * minutes - self.run.cpu_seconds()).max(f64::MIN_POSITIVE);
                self.cpu_seconds / (self.cpu_seconds + left)
            }
        }
    }

    fn share_of_a_generation(&self) -> f64 {
        match self.goal {
            Goal::Generations(total) if self.made == 0 => {
                1.0 / f64::from(total.saturating_sub(self.run.generation()).max(1))
            }
            _ => self.share() / f64::from(self.made.max(1)),
        }
    }
}

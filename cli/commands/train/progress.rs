//! Training until a goal, with a bar or a line for each generation.

use super::report::{describe_generation, describe_standing};
use crate::output::progress_bar;
use funjin_train::{Metrics, Run};
use indicatif::{HumanDuration, ProgressBar};
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

const BAR_LENGTH: f64 = 1000.0;

/// When to stop.
#[derive(Clone, Copy)]
pub enum Goal {
    Seconds(f64),
    /// In the whole run.
    Generations(u32),
}

impl Goal {
    /// Whether a run that has just been opened has nothing to do.
    pub fn is_met_by(self, run: &Run) -> bool {
        matches!(self, Goal::Generations(total) if run.generation() >= total)
    }
}

/// How far this command has come. Its methods take the generations that it has made.
struct Pace {
    goal: Goal,
    began: Instant,
    first_generation: u32,
}

impl Pace {
    fn share(&self, made: f64) -> f64 {
        match self.goal {
            Goal::Seconds(seconds) => self.began.elapsed().as_secs_f64() / seconds,
            Goal::Generations(total) => made / f64::from(total.saturating_sub(self.first_generation)),
        }
    }

    fn has_room_for_another(&self, made: u32) -> bool {
        match self.goal {
            Goal::Generations(total) => self.first_generation + made < total,
            Goal::Seconds(_) if made == 0 => true,
            // No generation starts that would, at the pace so far, end late.
            Goal::Seconds(_) => self.share(made.into()) * f64::from(made + 1) / f64::from(made) <= 1.0,
        }
    }

    fn time_left(&self, made: u32) -> Duration {
        let left_to_done = 1.0 / self.share(made.into()) - 1.0;
        self.began.elapsed().mul_f64(left_to_done.clamp(0.0, 1e9))
    }
}

/// Runs generations until the goal or Ctrl-C, and returns the last one's metrics.
pub fn train(run: &mut Run, goal: Goal, began: Instant, stop: &AtomicBool) -> anyhow::Result<Option<Metrics>> {
    let pace = Pace {
        goal,
        began,
        first_generation: run.generation(),
    };
    let bar = progress_bar(BAR_LENGTH as u64);
    let mut made = 0;
    let mut last = None;
    while pace.has_room_for_another(made) {
        let move_bar = |part: f64| bar.set_position((BAR_LENGTH * pace.share(f64::from(made) + part)) as u64);
        let Some(metrics) = run.advance(stop, &move_bar)? else {
            break;
        };
        made += 1;
        show(&metrics, pace.time_left(made), &bar);
        last = Some(metrics);
    }
    bar.finish_and_clear();
    Ok(last)
}

fn show(metrics: &Metrics, time_left: Duration, bar: &ProgressBar) {
    let summary = describe_generation(metrics);
    if bar.is_hidden() {
        note!("{summary}, {} left", HumanDuration(time_left));
    } else {
        bar.set_message(summary);
    }
    bar.suspend(|| {
        for (opponent, standing) in &metrics.evaluation {
            let result = describe_standing(opponent, standing);
            note!("generation {} against {result}", metrics.generation);
        }
        for warning in &metrics.warnings {
            note!("warning: {warning}");
        }
    });
}

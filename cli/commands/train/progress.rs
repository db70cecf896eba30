//! Training until a goal, with a bar or a line for each generation.

use super::report::{describe_generation, describe_rating, describe_standing};
use crate::output::progress_bar;
use funjin_train::{Goal, Metrics, Run};
use indicatif::{HumanDuration, ProgressBar};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

const BAR_LENGTH: f64 = 1000.0;

/// Runs generations until the goal or Ctrl-C, and returns the last one's metrics.
pub fn train(run: &mut Run, goal: Goal, stop: &AtomicBool) -> anyhow::Result<Option<Metrics>> {
    let mut training = run.train(goal)?;
    let bar = progress_bar(BAR_LENGTH as u64);
    let move_bar = |share: f64| bar.set_position((BAR_LENGTH * share) as u64);
    let mut last = None;
    while let Some(metrics) = training.advance(stop, &move_bar)? {
        show(&metrics, training.time_left(), &bar);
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
        let generation = metrics.generation;
        for (opponent, standing) in &metrics.evaluation {
            note!(
                "generation {generation} against {}",
                describe_standing(opponent, standing)
            );
        }
        if let (Some(elo), Some(low), Some(high)) = (metrics.elo, metrics.elo_low, metrics.elo_high) {
            note!("generation {generation} has {}", describe_rating([elo, low, high]));
        }
        for warning in &metrics.warnings {
            note!("warning: {warning}");
        }
    });
}

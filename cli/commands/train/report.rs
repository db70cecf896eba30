//! What `funjin train` says of a generation, and of the whole run.

use crate::output::say_json;
use funjin_models::checkpoint_path;
use funjin_train::{Metrics, Run, Setup, Standing};
use serde_json::json;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

/// `is_finished` if the run is not going to train, and so keeps the settings that it had.
pub fn opening(run: &Run, setup: &Setup, is_finished: bool, threads: usize) {
    let game = &setup.game;
    let folder = setup.folder.display();
    let place = if setup.device.is_cpu() {
        format!("{threads} threads")
    } else {
        setup.device.to_string()
    };
    match run.generation() {
        0 => note!("Training {game} in {folder} on {place}."),
        generation => note!("Resuming {game} in {folder} after generation {generation}, on {place}."),
    }
    if let Some(warning) = run.lock_warning() {
        note!("warning: {warning}");
    }

    let mut notes = run.notes();
    if is_finished && run.generation() > 0 && !run.changes().is_empty() {
        note!("note: there is nothing to train, so the new settings are not saved");
        notes = &notes[..notes.len() - run.changes().len()];
    }
    for text in notes {
        note!("note: {text}");
    }
    for (key, least) in run.bottlenecks(threads).into_iter().filter(|_| !is_finished) {
        note!("hint: some of the {threads} threads will be idle; to use them all, raise `{key}` to {least} or more");
    }
}

pub fn describe_generation(metrics: &Metrics) -> String {
    let Metrics {
        generation,
        decisive_games,
        games,
        value_loss,
        policy_loss,
        timings,
        ..
    } = metrics;
    let speed = match timings.simulations_per_second {
        _ if metrics.simulations == 0 => "from stored games".to_owned(),
        speed @ ..1e4 => format!("{speed:.0} simulations/s"),
        speed => format!("{:.0}k simulations/s", speed / 1000.0),
    };
    let waiting = timings.waiting_seconds;
    let batches = match metrics.batch_fill {
        Some(fill) => format!(", batches {:.0}% full, {waiting:.1} s waiting", 100.0 * fill),
        None => String::new(),
    };
    format!(
        "generation {generation}: {decisive_games} of {games} games decisive, loss {value_loss:.3} value \
         {policy_loss:.3} policy, {speed}{batches}"
    )
}

pub fn describe_standing(opponent: &str, standing: &Standing) -> String {
    let Standing { tally, score, elo, .. } = standing;
    let elo = match elo {
        Some(_) if tally.is_sweep() => ", too one-sided to give an Elo".to_owned(),
        Some(elo) => format!(", Elo {:+.0}", elo.value),
        None => String::new(),
    };
    format!(
        "{opponent:<10} {:>3.0}% ({:.0}-{:.0}%){elo}: {} won, {} drawn, {} lost, {} truncated; {} adjudicated",
        100.0 * score.value,
        100.0 * score.low,
        100.0 * score.high,
        tally.wins,
        tally.draws,
        tally.losses,
        tally.truncated,
        tally.adjudicated
    )
}

pub fn describe_rating([elo, low, high]: [f64; 3]) -> String {
    format!("Elo {elo:+.0} ({low:+.0} to {high:+.0}) on the run's scale")
}

/// How the newest network fared in its matches, if it played any.
#[derive(Default)]
pub struct Verdict {
    standings: BTreeMap<String, Standing>,
    /// With the ends of its interval.
    rating: Option<[f64; 3]>,
}

impl Verdict {
    /// From the last generation's own matches, or else from new ones.
    pub fn after(last: &Metrics, run: &Run, stop: &AtomicBool) -> anyhow::Result<Verdict> {
        if let (Some(elo), Some(low), Some(high)) = (last.elo, last.elo_low, last.elo_high) {
            return Ok(Verdict {
                standings: last.evaluation.clone(),
                rating: Some([elo, low, high]),
            });
        }
        let standings = run.evaluate(stop)?.unwrap_or_default();
        let rating = run.rating(&standings).map(|elo| [elo.value, elo.low, elo.high]);
        Ok(Verdict { standings, rating })
    }
}

pub fn closing_json(run: &Run, setup: &Setup, last: Option<&Metrics>, verdict: &Verdict) -> anyhow::Result<()> {
    let generation = run.generation();
    let path = checkpoint_path(&setup.folder, generation);
    let [elo, low, high] = [0, 1, 2].map(|part| verdict.rating.map(|rating| rating[part]));
    say_json(&json!({
        "generation": generation,
        "run": run.agent().run(),
        "checkpoint": (generation > 0).then(|| path.to_string_lossy()),
        "evaluation": verdict.standings,
        "elo": elo,
        "elo_low": low,
        "elo_high": high,
        "metrics": last,
    }))
}

pub fn closing(run: &Run, setup: &Setup, last: Option<&Metrics>, verdict: &Verdict) -> anyhow::Result<()> {
    let generation = run.generation();
    let minutes = run.cpu_seconds() / 60.0;
    let Some(last) = last else {
        say!(
            "The run has its {generation} generations already, of {minutes:.1} CPU-minutes; \
             ask for more with --generations, --minutes or --cpu-minutes."
        )?;
        return Ok(());
    };
    say!(
        "Trained to generation {generation}: {} games, {} positions, {minutes:.1} CPU-minutes.",
        last.total_games,
        last.total_samples
    )?;
    if let Some(rating) = verdict.rating {
        let simulations = setup.config.evaluation.simulations;
        say!(
            "{}. At {simulations} simulations a move, with 95% intervals:",
            describe_rating(rating)
        )?;
    }
    for (opponent, standing) in verdict.standings.iter().rev() {
        say!("  against {}", describe_standing(opponent, standing))?;
    }
    say!(
        "The newest checkpoint is {}",
        checkpoint_path(&setup.folder, generation).display()
    )?;
    Ok(())
}

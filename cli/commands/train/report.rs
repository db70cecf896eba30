//! What `funjin train` says of a generation, and of the whole run.

use crate::output::say_json;
use funjin_models::checkpoint_path;
use funjin_train::{Metrics, Setup, Standing};
use serde_json::json;
use std::collections::BTreeMap;

pub fn summary(metrics: &Metrics) -> String {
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
        speed @ ..1e4 => format!("{speed:.0}"),
        speed => format!("{:.0}k", speed / 1000.0),
    };
    let batches = metrics.batch_fill.map_or(String::new(), |fill| {
        format!(
            ", batches {:.0}% full, {:.1} s waiting",
            100.0 * fill,
            timings.waiting_seconds
        )
    });
    format!(
        "generation {generation}: {decisive_games} of {games} games decisive, loss {value_loss:.3} value \
         {policy_loss:.3} policy, {speed} simulations/s{batches}"
    )
}

pub fn describe(opponent: &str, standing: &Standing) -> String {
    let Standing { tally, score, elo, .. } = standing;
    let elo = match elo {
        Some(elo) if tally.is_sweep() && score.value > 0.5 => format!(", Elo over {:+.0}", elo.low),
        Some(elo) if tally.is_sweep() => format!(", Elo under {:+.0}", elo.high),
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

pub fn report(
    setup: &Setup,
    generation: u32,
    last: Option<&Metrics>,
    standings: BTreeMap<String, Standing>,
    json: bool,
) -> anyhow::Result<()> {
    let checkpoint = (generation > 0).then(|| checkpoint_path(&setup.folder, generation).display().to_string());
    if json {
        return say_json(
            &json!({"generation": generation, "checkpoint": checkpoint, "evaluation": standings, "metrics": last}),
        );
    }
    let (Some(last), Some(checkpoint)) = (last, checkpoint) else {
        return Ok(say!(
            "The run has its {generation} generations already; ask for more with --generations or --minutes."
        )?);
    };
    let minutes = last.total_cpu_seconds / 60.0;
    say!(
        "Trained to generation {generation}: {} games, {} positions, {minutes:.1} CPU-minutes.",
        last.total_games,
        last.total_samples
    )?;
    if !standings.is_empty() {
        let simulations = setup.config.evaluation.simulations;
        say!("At {simulations} simulations a move, with 95% intervals (material searches to depth 1):")?;
    }
    for (opponent, standing) in standings.iter().rev() {
        say!("  against {}", describe(opponent, standing))?;
    }
    Ok(say!("The newest checkpoint is {checkpoint}")?)
}

//! `funjin bench`

mod env;
mod selfplay;

use crate::args::{GameArgs, Global, PlyCap};
use crate::exit::BadInput;
use crate::output::say_json;
use cpu_time::ProcessTime;
use serde_json::{Map, Value};
use std::time::{Duration, Instant};

/// The split by stage takes this share of `--seconds` again, after the figures proper.
const STAGE_SHARE: f64 = 0.2;

#[derive(clap::Subcommand)]
#[command(
    after_help = "Examples:\n  funjin bench env --game tai --threads 1\n  funjin bench selfplay --game chu --json"
)]
pub enum Bench {
    /// Time random steps of a batch, with planes and dense masks
    #[command(after_help = "Example:\n  funjin bench env --game tai --threads 1")]
    Env(env::Env),
    /// Time self-play with the preset's search and an untrained network
    #[command(after_help = "Example:\n  funjin bench selfplay --game chu --width 128")]
    Selfplay(selfplay::SelfPlay),
}

#[derive(clap::Args)]
struct Common {
    #[command(flatten)]
    game: GameArgs,
    /// How long to measure for
    #[arg(long, value_name = "S", default_value_t = 5.0)]
    seconds: f64,
    #[command(flatten)]
    cap: PlyCap,
}

impl Common {
    fn duration(&self) -> Result<Duration, BadInput> {
        let fits = self.seconds > 0.0 && self.seconds <= 86_400.0;
        fits.then(|| Duration::from_secs_f64(self.seconds))
            .ok_or(BadInput("--seconds must be over 0, and at most a day".into()))
    }
}

/// Runs some work, and gives its result with the CPU and wall-clock seconds that it took.
fn timed<T>(work: impl FnOnce() -> T) -> (T, f64, f64) {
    let (cpu, wall) = (ProcessTime::now(), Instant::now());
    let result = work();
    (result, cpu.elapsed().as_secs_f64(), wall.elapsed().as_secs_f64())
}

/// What a benchmark found.
struct Report {
    game: String,
    figures: Vec<(&'static str, f64)>,
    /// The time that each stage takes, in any one unit.
    stages: Vec<(&'static str, f64)>,
}

impl Bench {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let Report { game, figures, stages } = match self {
            Bench::Env(bench) => bench.run(global)?,
            Bench::Selfplay(bench) => bench.run(global)?,
        };
        let total: f64 = stages.iter().map(|stage| stage.1.max(0.0)).sum();
        let shares = stages.into_iter().map(|(name, time)| (name, time.max(0.0) / total));
        if global.json {
            let field = |(name, value): (&str, f64)| (name.to_owned(), Value::from(value));
            let mut report: Map<_, _> = figures.into_iter().map(field).collect();
            report.insert("game".into(), game.into());
            report.insert("threads".into(), global.threads().into());
            report.insert("stages".into(), shares.map(field).collect::<Map<_, _>>().into());
            return say_json(&report);
        }
        say!("{game}, threads: {}", global.threads())?;
        figures
            .iter()
            .try_for_each(|(name, value)| say!("  {:<32}{value:>12.0}", name.replace('_', " ")))?;
        say!("time by stage")?;
        Ok(shares
            .into_iter()
            .try_for_each(|(name, share)| say!("  {:<32}{:>11.0}%", name.replace('_', " "), 100.0 * share))?)
    }
}

//! `funjin bench`

mod env;
mod measure;
mod report;
mod selfplay;
mod stopwatch;

use crate::args::Global;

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

impl Bench {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let report = match self {
            Bench::Env(bench) => bench.run(global)?,
            Bench::Selfplay(bench) => bench.run(global)?,
        };
        report.print(global)
    }
}

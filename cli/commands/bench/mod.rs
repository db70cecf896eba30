//! `funjin bench`

mod batched;
mod env;
mod measure;
mod network;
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
    /// Time the preset resnet, playing and learning, and hold its outputs against the CPU's
    #[command(after_help = "Example:\n  funjin bench network --game chu --device gpu --batch 256")]
    Network(network::Network),
}

impl Bench {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let report = match &self {
            Bench::Env(bench) => bench.common.device.with(|_| bench.run(global))?,
            Bench::Selfplay(bench) => bench.common.device.with(|device| bench.run(device, global))?,
            Bench::Network(bench) => bench.common.device.with(|device| bench.run(device, global))?,
        };
        report.print(global)
    }
}

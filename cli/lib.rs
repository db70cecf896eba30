//! The `funjin` command line: arguments and output only. It is a library so that Python can call it.
//!
//! ```
//! assert_eq!(funjin_cli::run(["funjin", "perft", "--game", "chu", "--depth", "1"]), 0);
//! ```

#[macro_use]
mod output;
mod advice;
mod args;
mod commands;
mod exit;
mod interrupt;

use args::Global;
use clap::Parser;
use std::ffi::OsString;

/// Self-play training for the large shogi games: Chu, Dai, Tenjiku, Dai Dai and Tai.
#[derive(Parser)]
#[command(name = "funjin", version)]
#[command(after_help = "Examples:\n  \
                        funjin train chu --minutes 10\n  \
                        funjin tournament --game chu runs/chu pretrained --games 20\n  \
                        funjin serve runs")]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
    #[command(flatten)]
    global: Global,
}

/// The tree of commands and their arguments.
#[doc(hidden)]
pub fn command() -> clap::Command {
    <Cli as clap::CommandFactory>::command()
}

/// Writes a tournament's tables and report into its folder, for the Python package.
#[doc(hidden)]
pub use commands::standings::save_in as save_standings;

/// For the Python package, whose advice names the command too.
#[doc(hidden)]
pub use advice::train_command;

/// Runs a command line, program name first, and returns its exit status.
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    run_with_ray(arguments, None)
}

/// Joins a Ray cluster, given its address or `local`, the workers' device, and the cores of a local one.
#[doc(hidden)]
pub type JoinRay = fn(&str, &str, usize) -> funjin_train::Result<Box<dyn funjin_train::Cluster>>;

/// As [`run`], for the Python package, which can reach Ray.
#[doc(hidden)]
pub fn run_with_ray(arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>, join: Option<JoinRay>) -> u8 {
    let Cli { command, mut global } = match Cli::try_parse_from(arguments) {
        Ok(cli) => cli,
        Err(error) => {
            let _ = error.print();
            return error.exit_code() as u8;
        }
    };
    global.join_ray = join;
    exit::status(run_in_pool(command, &global))
}

fn run_in_pool(command: commands::Command, global: &Global) -> anyhow::Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(global.threads()).build()?;
    pool.install(|| command.run(global))
}

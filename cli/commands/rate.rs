//! `funjin rate`

use super::standings;
use crate::args::Global;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "A player is known by its weights and search settings, whatever its name or path.\n\n\
                        Example:\n  funjin rate ladder hachu-match --anchor material,depth=1"
)]
pub struct Rate {
    /// Tournament folders, or files of games
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The player at Elo 0 [default: the one with the most games]
    #[arg(long, value_name = "NAME")]
    anchor: Option<String>,
    /// Also write the cross-table to this file
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
}

impl Rate {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let standings = funjin_arena::rate(&self.folders, self.anchor.as_deref())?;
        standings::show(&standings, global, self.csv.as_deref())
    }
}

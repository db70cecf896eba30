//! `funjin xboard`

use super::thinker::ThinkerArgs;
use crate::args::{GameArgs, Global};
use funjin_arena::{Analyst, serve_xboard};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  xboard -variant chu -fcp 'funjin xboard --player runs/chu'")]
pub struct Xboard {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    thinker: ThinkerArgs,
}

impl Xboard {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let player = self.thinker.load(&self.game.load()?, global)?;
        Ok(serve_xboard(
            Analyst::new(&player, 1, global.seed())?,
            std::io::stdin(),
            std::io::stdout(),
        )?)
    }
}

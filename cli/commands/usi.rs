//! `funjin usi`

use super::thinker::ThinkerArgs;
use crate::args::{GameArgs, Global};
use funjin_arena::{Analyst, serve_usi};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
                        printf 'usi\\nposition startpos moves 7i7h\\ngo\\n' | funjin usi --player material,depth=3")]
pub struct Usi {
    #[command(flatten)]
    game: GameArgs,
    #[command(flatten)]
    thinker: ThinkerArgs,
}

impl Usi {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let player = self.thinker.load(&self.game.load()?, global)?;
        Ok(serve_usi(
            Analyst::new(&player, 1, global.seed())?,
            std::io::stdin(),
            std::io::stdout(),
        )?)
    }
}

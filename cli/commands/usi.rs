//! `funjin usi`

use super::player_args::{PlayerArg, PlayersGame};
use crate::args::Global;
use funjin_arena::{Analyst, serve_usi};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
                        printf 'usi\\nposition startpos moves 7i7h\\ngo\\n' | funjin usi --player material,depth=3")]
pub struct Usi {
    #[command(flatten)]
    game: PlayersGame,
    #[command(flatten)]
    player: PlayerArg,
}

impl Usi {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let game = self.game.load(self.player.spec())?;
        self.player.device.with(|device| {
            let player = self.player.load(&game, device, global)?;
            let analyst = Analyst::new(&player, 1, global.seed())?;
            Ok(serve_usi(analyst, std::io::stdin(), std::io::stdout())?)
        })
    }
}

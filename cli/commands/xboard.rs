//! `funjin xboard`

use super::player_args::{PlayerArg, PlayersGame};
use crate::args::Global;
use funjin_arena::{Analyst, serve_xboard};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  xboard -variant chu -fcp 'funjin xboard --player runs/chu'")]
pub struct Xboard {
    #[command(flatten)]
    game: PlayersGame,
    #[command(flatten)]
    player: PlayerArg,
}

impl Xboard {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let game = self.game.load(self.player.spec())?;
        self.player.device.with(|device| {
            let player = self.player.load(&game, device, global)?;
            let analyst = Analyst::new(&player, 1, global.seed())?;
            Ok(serve_xboard(analyst, std::io::stdin(), std::io::stdout())?)
        })
    }
}

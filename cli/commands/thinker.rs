//! The `--player` of `usi`, `xboard` and `analyze`.

use crate::args::Global;
use funjin_arena::Player;
use funjin_env::Game;

#[derive(clap::Args)]
pub struct ThinkerArgs {
    /// Who thinks: `material,depth=3`, or a checkpoint or run folder such as `runs/chu,sims=800`
    /// [default: pretrained, or material if no agent is shipped for the game]
    #[arg(long)]
    player: Option<String>,
}

impl ThinkerArgs {
    pub fn load(&self, game: &Game, global: &Global) -> funjin_arena::Result<Player> {
        let parse = |spec| Player::parse(spec, game, global.seed());
        let player = match &self.player {
            Some(spec) => parse(spec)?,
            None => parse("pretrained").or_else(|error| {
                note!("warning: {error}. Using `material` instead.");
                parse("material")
            })?,
        };
        if let Some(warning) = player.warning() {
            note!("warning: {warning}");
        }
        Ok(player)
    }
}

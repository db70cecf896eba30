//! `funjin games`

use crate::args::Global;
use crate::output::say_json;
use funjin_env::Game;
use serde_json::json;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  funjin games --json")]
pub struct Games {}

impl Games {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let games = Game::names().map(Game::load).collect::<Result<Vec<_>, _>>()?;
        if global.json {
            let describe = |game: &Game| {
                json!({
                    "name": game.name(),
                    "title": game.title(),
                    "files": game.files(),
                    "ranks": game.ranks(),
                    "start": game.start().to_string(),
                    "actions": game.action_count(),
                    "planes": game.plane_shape()[0],
                    "max_plies": game.max_plies(),
                    "rules": game.options().map(|(name, _)| name).collect::<Vec<_>>(),
                })
            };
            return say_json(&games.iter().map(describe).collect::<Vec<_>>());
        }
        say!(
            "{:<18}{:>7}{:>8}{:>8}{:>9}",
            "name",
            "board",
            "pieces",
            "planes",
            "actions"
        )?;
        for game in &games {
            let (board, pieces) = (
                format!("{}x{}", game.files(), game.ranks()),
                game.start().pieces().count(),
            );
            say!(
                "{:<18}{board:>7}{pieces:>8}{:>8}{:>9}",
                game.name(),
                game.plane_shape()[0],
                game.action_count()
            )?;
        }
        Ok(say!(
            "\n`funjin show --game NAME --pieces` lists a game's pieces and named options."
        )?)
    }
}

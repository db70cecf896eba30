//! `funjin games`

use crate::args::Global;
use crate::output::say_json;
use funjin_env::Game;
use serde_json::{Value, json};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  funjin games --json")]
pub struct Games {}

impl Games {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let games = Game::names().map(Game::load).collect::<Result<Vec<_>, _>>()?;
        if global.json {
            let descriptions: Vec<Value> = games.iter().map(describe).collect();
            return say_json(&descriptions);
        }

        say!("name                board  pieces  planes  actions")?;
        for game in &games {
            let name = game.name();
            let board = format!("{}x{}", game.files(), game.ranks());
            let pieces = game.start().pieces().count();
            let [planes, ..] = game.plane_shape();
            let actions = game.action_count();
            say!("{name:<18}{board:>7}{pieces:>8}{planes:>8}{actions:>9}")?;
        }
        say!("\n`funjin show --game NAME --pieces` lists a game's pieces and named options.")?;
        Ok(())
    }
}

fn describe(game: &Game) -> Value {
    let rules: Vec<String> = game.options().map(|(name, _)| name).collect();
    json!({
        "name": game.name(),
        "title": game.title(),
        "files": game.files(),
        "ranks": game.ranks(),
        "start": game.start().to_string(),
        "actions": game.action_count(),
        "planes": game.plane_shape()[0],
        "max_plies": game.max_plies(),
        "rules": rules,
    })
}

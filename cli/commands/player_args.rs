//! The arguments of commands that take players.

use crate::advice::advice;
use crate::args::{DeviceArg, Global, load_game, move_player};
use funjin_arena::Player;
use funjin_env::Game;
use funjin_models::Device;

const USUAL_GAME: &str = "chu";

/// The game of a command whose players may bring their own.
#[derive(clap::Args)]
pub struct PlayersGame {
    /// A rule set's name (see `funjin games`) or the path of a game file [default: the first checkpoint's game, or chu]
    #[arg(long)]
    game: Option<String>,
    /// Set a named option of the game; repeatable
    #[arg(long = "rule", value_name = "KEY[=VALUE]")]
    rules: Vec<String>,
}

impl PlayersGame {
    pub fn load<'a>(&self, players: impl IntoIterator<Item = &'a String>) -> funjin_env::Result<Game> {
        game_of_players(self.game.as_deref(), &self.rules, players)
    }
}

/// The game that is named, or else that of the first player who is a checkpoint or a run folder.
pub fn game_of_players<'a>(
    named: Option<&str>,
    rules: &[String],
    players: impl IntoIterator<Item = &'a String>,
) -> funjin_env::Result<Game> {
    if let Some(name) = named {
        return load_game(name, rules);
    }
    let usual = Game::load(USUAL_GAME)?;
    let trained = players.into_iter().find_map(|spec| Player::trained_game(spec));
    // A network that can play plain Chu does so, whatever options it learned under. Saved tournaments count on that.
    match trained.filter(|trained| !trained.same_encoding(&usual)) {
        Some(trained) if rules.is_empty() => Ok(trained),
        Some(trained) => trained.with_rules(rules),
        None => Game::load_with_rules(USUAL_GAME, rules),
    }
}

/// The `--player` of `usi`, `xboard` and `analyze`.
#[derive(clap::Args)]
pub struct PlayerArg {
    /// Who thinks: `material,depth=3`, or a checkpoint or run folder such as `runs/chu,sims=800`
    /// [default: pretrained, or material if no agent is shipped for the game]
    #[arg(long)]
    player: Option<String>,
    #[command(flatten)]
    pub device: DeviceArg,
}

impl PlayerArg {
    /// The spelling, if one was given.
    pub fn spec(&self) -> Option<&String> {
        self.player.as_ref()
    }

    pub fn load(&self, game: &Game, device: &Device, global: &Global) -> funjin_arena::Result<Player> {
        let player = match &self.player {
            Some(spec) => Player::parse(spec, game, global.seed())?,
            None => default_player(game, global.seed())?,
        };
        if let Some(warning) = player.warning() {
            note!("warning: {warning}");
        }
        move_player(player, device)
    }
}

fn default_player(game: &Game, seed: u64) -> funjin_arena::Result<Player> {
    let error = match Player::parse("pretrained", game, seed) {
        Ok(player) => return Ok(player),
        Err(error) => anyhow::Error::from(error),
    };
    match advice(&error) {
        Some(advice) => note!("warning: {error}; {advice}. Using `material` instead."),
        None => note!("warning: {error}. Using `material` instead."),
    }
    Player::parse("material", game, seed)
}

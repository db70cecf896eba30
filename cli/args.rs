//! The arguments that several commands share.

use clap::{Args, value_parser};
use funjin_arena::Player;
use funjin_env::Game;
use funjin_models::Device;

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub struct Global {
    /// Print JSON, and nothing else, on standard output
    #[arg(long, global = true)]
    pub json: bool,
    /// Fix every random choice [default: 0]
    #[arg(long, global = true, value_name = "N")]
    pub seed: Option<u64>,
    /// Threads to use; only searches limited by time depend on it [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    #[arg(skip)]
    pub join_ray: Option<crate::JoinRay>,
}

impl Global {
    pub fn seed(&self) -> u64 {
        self.seed.unwrap_or(0)
    }

    /// Commands run inside a rayon pool of this size.
    pub fn threads(&self) -> usize {
        match self.threads {
            Some(threads) => threads.into(),
            None => std::thread::available_parallelism().map_or(1, usize::from),
        }
    }
}

#[derive(Args)]
pub struct GameArgs {
    /// A rule set's name (see `funjin games`) or the path of a game file
    #[arg(long, default_value = "chu")]
    pub game: String,
    /// Set a named option of the game; repeatable
    #[arg(long = "rule", value_name = "KEY[=VALUE]")]
    pub rules: Vec<String>,
}

impl GameArgs {
    pub fn load(&self) -> funjin_env::Result<Game> {
        load_game(&self.game, &self.rules)
    }
}

/// Loads a game that the user named, and prints the warnings about its files.
pub fn load_game(name_or_path: &str, rules: &[String]) -> funjin_env::Result<Game> {
    let game = Game::load_with_rules(name_or_path, rules)?;
    warn_about(&game);
    Ok(game)
}

/// Prints the warnings about a game's files.
pub fn warn_about(game: &Game) {
    for warning in game.warnings() {
        note!("warning: {warning}");
    }
}

#[derive(Args)]
pub struct PlyCap {
    /// Truncate a game after this many plies [default: the game's own cap]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub max_plies: Option<u32>,
}

impl PlyCap {
    pub fn for_game(&self, game: &Game) -> u32 {
        self.max_plies.unwrap_or(game.max_plies())
    }
}

#[derive(Args)]
pub struct DeviceArg {
    /// Where a resnet runs: cpu, gpu, gpu:N or gpu:software. `/f32` after a GPU's name turns half precision off
    #[arg(long, default_value = "cpu")]
    device: String,
}

impl DeviceArg {
    /// Opens the device, and runs a command's work with it.
    pub fn with<T>(&self, work: impl FnOnce(&Device) -> anyhow::Result<T>) -> anyhow::Result<T> {
        let device = Device::open(&self.device)?;
        device.guard(|| work(&device))?
    }
}

/// Moves the players' resnets to a device, and says so if there are none.
pub fn move_players(players: Vec<Player>, device: &Device) -> funjin_arena::Result<Vec<Player>> {
    let moved: funjin_arena::Result<Vec<Player>> = players.into_iter().map(|player| player.on(device)).collect();
    let players = moved?;
    if players.iter().any(Player::uses_gpu) {
        note!("resnets run on {device}");
    } else if !device.is_cpu() {
        note!("note: no player has a resnet, so {device} is not used");
    }
    Ok(players)
}

pub fn move_player(player: Player, device: &Device) -> funjin_arena::Result<Player> {
    Ok(move_players(vec![player], device)?.remove(0))
}

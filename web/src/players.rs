//! Who can play. A request picks a player by id and a strength by level; it never spells a player, since
//! a spelling can name a program to start.

use crate::cache::Cache;
use crate::catalogue::Catalogue;
use crate::error::{Error, Result};
use crate::files::{FILE_PREFIX, FileVersion, Files};
use crate::scan::{Item, Kind, scan};
use funjin_arena::Player;
use funjin_env::Game;
use funjin_models::Agent;
use funjin_search::SearchConfig;
use serde::Serialize;

/// The first of these that can play a game is its default opponent.
const BUILT_IN: [&str; 4] = ["pretrained", "material", "untrained", "random"];
const MAX_TREE_MB: u32 = 256;
const CACHED_PLAYERS: usize = 6;

/// How hard a network or `material` searches.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Level {
    sims: u32,
    depth: u32,
}

impl Level {
    pub const ALL: [Level; 4] = [
        Level::new(32, 1),
        Level::new(800, 2),
        Level::new(8000, 3),
        Level::new(100_000, 6),
    ];

    const fn new(sims: u32, depth: u32) -> Level {
        Level { sims, depth }
    }
}

/// A player as a menu lists it.
#[derive(Serialize)]
pub(crate) struct PlayerEntry {
    id: String,
    name: String,
    /// The run whose checkpoint it is.
    run: Option<String>,
    is_network: bool,
}

impl PlayerEntry {
    fn built_in(id: &str) -> PlayerEntry {
        PlayerEntry {
            id: id.to_owned(),
            name: id.to_owned(),
            run: None,
            is_network: ["pretrained", "untrained"].contains(&id),
        }
    }

    fn checkpoint(file: &str) -> PlayerEntry {
        PlayerEntry {
            id: format!("{FILE_PREFIX}{file}"),
            name: file.to_owned(),
            run: None,
            is_network: true,
        }
    }
}

#[derive(PartialEq)]
struct PlayerKey {
    id: String,
    file: Option<FileVersion>,
    game: Game,
}

pub(crate) struct Players {
    seed: u64,
    loaded: Cache<PlayerKey, Player>,
}

impl Players {
    pub fn new(seed: u64) -> Players {
        Players {
            seed,
            loaded: Cache::new(CACHED_PLAYERS),
        }
    }

    /// The players of a game, the default first.
    pub fn list(&self, files: &Files, catalogue: &Catalogue, game: &Game) -> Vec<PlayerEntry> {
        let mut players = Vec::new();
        for id in BUILT_IN {
            if id != "pretrained" || self.load_cached(files, id, game).is_ok() {
                players.push(PlayerEntry::built_in(id));
            }
        }
        for item in scan(files) {
            if matches!(item.kind, Kind::Run | Kind::Checkpoint)
                && let Ok(Some(trained_on)) = catalogue.game_of(files, &item)
                && trained_on.same_encoding(game)
            {
                players.extend(checkpoints_of(files, &item));
            }
        }
        players
    }

    pub fn load(&self, files: &Files, id: &str, game: &Game, level: Level) -> Result<Player> {
        if id == "material" {
            let spelling = format!("material,depth={},name=material", level.depth);
            return Ok(Player::parse(&spelling, game, self.seed)?);
        }
        let player = self.load_cached(files, id, game)?;
        let Some((agent, search)) = player.network() else {
            return Ok(player);
        };

        let mut search = search.clone();
        search.simulations = level.sims;
        search.tree_mb = MAX_TREE_MB;
        Ok(Player::from_agent(id, agent.clone(), search)?)
    }

    /// A player at its own default strength.
    fn load_cached(&self, files: &Files, id: &str, game: &Game) -> Result<Player> {
        let file = match id.strip_prefix(FILE_PREFIX) {
            Some(name) => Some(files.file(name)?),
            None if BUILT_IN.contains(&id) => None,
            None => {
                let choices = BUILT_IN.join(", ");
                let cause = format!("`player` must be {choices}, or a checkpoint on show");
                return Err(Error::Input(cause));
            }
        };
        let key = PlayerKey {
            id: id.to_owned(),
            file: file.clone(),
            game: game.clone(),
        };
        self.loaded.get(key, || match file {
            Some(file) => {
                let (agent, _) = Agent::load(&file.path)?.for_game(game)?;
                Ok(Player::from_agent(id, agent, SearchConfig::for_matches(game))?)
            }
            None => Ok(Player::parse(id, game, self.seed)?),
        })
    }
}

/// A lone checkpoint, or those of a run, newest first.
fn checkpoints_of(files: &Files, item: &Item) -> Vec<PlayerEntry> {
    if item.kind == Kind::Checkpoint {
        return vec![PlayerEntry::checkpoint(&item.name)];
    }
    let mut entries = Vec::new();
    for checkpoint in files.checkpoints(&item.name).into_iter().rev() {
        entries.push(PlayerEntry {
            name: format!("{}@{}", item.name, checkpoint.generation),
            run: Some(item.name.clone()),
            ..PlayerEntry::checkpoint(&checkpoint.name)
        });
    }
    entries
}

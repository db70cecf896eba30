//! Who can play. A request picks a player by id and an effort by level; it never spells a player, since
//! a spelling can name a program to start.

use crate::catalogue::Catalogue;
use crate::files::{FILE_PREFIX, Files, Kind, Stamp};
use crate::memo::Memo;
use crate::{Error, Result};
use funjin_arena::Player;
use funjin_env::Game;
use funjin_models::Agent;
use funjin_search::SearchConfig;
use serde::Serialize;
use serde_json::{Value, json};

/// The first of these that can play a game is its default opponent.
const BUILT_IN: [&str; 4] = ["pretrained", "material", "untrained", "random"];
const MOST_TREE_MB: u32 = 256;

/// How hard a network or `material` searches.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Level {
    sims: u32,
    depth: u32,
}

impl Level {
    pub const ALL: [Level; 4] = [
        Level { sims: 32, depth: 1 },
        Level { sims: 800, depth: 2 },
        Level { sims: 8000, depth: 3 },
        Level {
            sims: 100_000,
            depth: 6,
        },
    ];
}

pub(crate) struct Players {
    seed: u64,
    loaded: Memo<(String, Option<Stamp>, Game), Player>,
}

impl Players {
    pub fn new(seed: u64) -> Players {
        Players {
            seed,
            loaded: Memo::new(6),
        }
    }

    /// The players of a game, the default first, and the levels.
    pub fn list(&self, files: &Files, catalogue: &Catalogue, game: &Game) -> Value {
        let can_play = |id: &&str| *id != "pretrained" || self.unlimited(files, id, game).is_ok();
        let built_in = BUILT_IN.into_iter().filter(can_play);
        let mut players: Vec<Value> = built_in
            .map(|id| json!({"id": id, "name": id, "is_network": id.ends_with("trained")}))
            .collect();
        for item in files
            .scan()
            .iter()
            .filter(|item| matches!(item.kind, Kind::Run | Kind::Checkpoint))
        {
            if !catalogue
                .game_of(files, item)
                .is_ok_and(|own| own.is_some_and(|own| own.same_encoding(game)))
            {
                continue;
            }
            let entry = |file: &str, name: &str, run: Option<&str>| json!({"id": format!("{FILE_PREFIX}{file}"), "name": name, "run": run, "is_network": true});
            players.extend((item.kind == Kind::Checkpoint).then(|| entry(&item.name, &item.name, None)));
            for (generation, file) in files.checkpoints(&item.name).into_iter().rev() {
                players.push(entry(&file, &format!("{}@{generation}", item.name), Some(&item.name)));
            }
        }
        json!({"players": players, "levels": Level::ALL})
    }

    pub fn load(&self, files: &Files, id: &str, game: &Game, level: Level) -> Result<Player> {
        if id == "material" {
            return Ok(Player::parse(
                &format!("material,depth={},name=material", level.depth),
                game,
                self.seed,
            )?);
        }
        let player = self.unlimited(files, id, game)?;
        let Some((agent, search)) = player.network() else {
            return Ok(player);
        };
        let mut search = search.clone();
        (search.simulations, search.tree_mb) = (level.sims, MOST_TREE_MB);
        Ok(Player::from_agent(id, agent.clone(), search)?)
    }

    fn unlimited(&self, files: &Files, id: &str, game: &Game) -> Result<Player> {
        let file = id.strip_prefix(FILE_PREFIX).map(|name| files.file(name)).transpose()?;
        self.loaded
            .get((id.to_owned(), file.clone(), game.clone()), || match file {
                Some(file) => {
                    let (agent, _) = Agent::load(&file.path)?.for_game(game)?;
                    Ok(Player::from_agent(id, agent, SearchConfig::for_matches(game))?)
                }
                None if BUILT_IN.contains(&id) => Ok(Player::parse(id, game, self.seed)?),
                None => Err(Error::Input(format!(
                    "`player` must be {}, or a checkpoint on show",
                    BUILT_IN.join(", ")
                ))),
            })
    }
}

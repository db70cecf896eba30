//! The games that can be played: the built-in ones, and those of game files, runs and checkpoints.

use crate::files::{FILE_PREFIX, Files, Item, Kind, Stamp};
use crate::memo::Memo;
use crate::{Error, Result, describe};
use funjin_arena::Record;
use funjin_env::Game;
use funjin_models::Agent;
use serde_json::{Value, json};

pub(crate) struct Catalogue {
    built_in: Memo<&'static str, Game>,
    from_files: Memo<Stamp, Game>,
}

impl Catalogue {
    /// Refuses a faulty game file or checkpoint, if the user named it.
    pub fn new(files: &Files) -> Result<Catalogue> {
        let catalogue = Catalogue {
            built_in: Memo::new(usize::MAX),
            from_files: Memo::new(256),
        };
        for item in files
            .scan()
            .iter()
            .filter(|item| item.kind != Kind::Run && !item.name.contains('/'))
        {
            catalogue.game_of(files, item)?;
        }
        Ok(catalogue)
    }

    fn built_in(&self, name: &'static str) -> Result<Game> {
        self.built_in.get(name, || Ok(Game::load(name)?))
    }

    /// The game that a game file defines, or on which a run or a checkpoint was trained.
    pub fn game_of(&self, files: &Files, item: &Item) -> Result<Option<Game>> {
        let definition = format!("{}/game.toml", item.name);
        let stamp = match item.kind {
            Kind::Run => match (files.file(&definition), files.checkpoints(&item.name).pop()) {
                (Err(_), Some((_, name))) => {
                    return self.game_of(
                        files,
                        &Item {
                            name,
                            kind: Kind::Checkpoint,
                        },
                    );
                }
                (stamp, _) => stamp?,
            },
            Kind::Checkpoint | Kind::GameFile => files.file(&item.name)?,
            Kind::Tournament | Kind::Records => return Ok(None),
        };
        let load = || {
            let game = match item.kind {
                Kind::Run => Game::from_definition(&files.text(&definition)?)?,
                Kind::Checkpoint => Agent::load(&stamp.path)?.game().clone(),
                _ => Game::load(&stamp.path.to_string_lossy())?,
            };
            // Many checkpoints then share one copy of the tables, which for Tai are large.
            let twin = Game::names()
                .find(|&name| name == game.name())
                .and_then(|name| self.built_in(name).ok());
            Ok(twin.filter(|twin| *twin == game).unwrap_or(game))
        };
        self.from_files.get(stamp.clone(), load).map(Some)
    }

    /// A game by its built-in name, or by the name of the file that it comes from.
    pub fn game(&self, files: &Files, id: &str) -> Result<Game> {
        if let Some(name) = Game::names().find(|&name| name == id) {
            return self.built_in(name);
        }
        let item = id
            .strip_prefix(FILE_PREFIX)
            .and_then(|name| files.scan().into_iter().find(|item| item.name == name));
        let game = item.map(|item| self.game_of(files, &item)).transpose()?.flatten();
        game.ok_or_else(|| Error::NotFound(format!("there is no game `{id}` here")))
    }

    /// The games, and the files with the id of the game that each belongs to.
    pub fn to_json(&self, files: &Files) -> Result<Value> {
        let built_in = Game::names().map(|name| Ok((name.to_owned(), self.built_in(name)?)));
        let mut games: Vec<(String, Game)> = built_in.collect::<Result<_>>()?;
        let mut items = Vec::new();
        for item in files.scan() {
            let mut shown = json!(item);
            match self.game_of(files, &item) {
                Ok(None) => {}
                Err(fault) => shown["fault"] = fault.to_string().into(),
                Ok(Some(game)) => {
                    let fits = |known: &Game| {
                        *known == game
                            || item.kind != Kind::GameFile && known.name() == game.name() && known.same_encoding(&game)
                    };
                    let id = games.iter().find(|known| fits(&known.1)).map(|known| known.0.clone());
                    shown["game"] = json!(id.unwrap_or_else(|| {
                        games.push((format!("{FILE_PREFIX}{}", item.name), game));
                        games[games.len() - 1].0.clone()
                    }));
                }
            }
            items.push(shown);
        }
        let summary = |(id, game): &(String, Game)| {
            Ok(json!({
                "id": id, "title": game.title(), "files": game.files(), "ranks": game.ranks(),
                "board": describe::board(&game.start()), "record": describe::heading(&Record::new(game.start()))?,
                "options": game.options().collect::<Vec<_>>(),
            }))
        };
        Ok(json!({"games": games.iter().map(summary).collect::<Result<Vec<_>>>()?, "items": items}))
    }
}

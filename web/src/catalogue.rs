//! The games that can be played: the built-in ones, and those of game files, runs and checkpoints.

use crate::cache::Cache;
use crate::describe;
use crate::error::{Error, Result};
use crate::files::{FILE_PREFIX, FileVersion, Files};
use crate::scan::{Item, Kind, scan};
use funjin_arena::Record;
use funjin_env::Game;
use funjin_models::Agent;
use serde_json::{Value, json};

const CACHED_FILES: usize = 256;

/// A game, and the id by which a request names it.
pub(crate) struct Offer {
    pub id: String,
    pub game: Game,
}

/// The games on offer, and every file on show with its game or its fault.
pub(crate) struct Library {
    pub offers: Vec<Offer>,
    items: Vec<Value>,
}

pub(crate) struct Catalogue {
    built_in: Cache<&'static str, Game>,
    from_files: Cache<FileVersion, Game>,
}

impl Catalogue {
    /// Refuses a faulty game file or checkpoint, if the user named it.
    pub fn new(files: &Files) -> Result<Catalogue> {
        let catalogue = Catalogue {
            built_in: Cache::new(usize::MAX),
            from_files: Cache::new(CACHED_FILES),
        };
        for item in scan(files) {
            if item.is_root() && item.kind != Kind::Run {
                catalogue.game_of(files, &item)?;
            }
        }
        Ok(catalogue)
    }

    /// A game by its built-in name, or by the name of the file that it comes from.
    pub fn game(&self, files: &Files, id: &str) -> Result<Game> {
        if let Some(name) = Game::names().find(|&name| name == id) {
            return self.built_in(name);
        }
        if let Some(name) = id.strip_prefix(FILE_PREFIX)
            && let Some(item) = scan(files).into_iter().find(|item| item.name == name)
            && let Some(game) = self.game_of(files, &item)?
        {
            return Ok(game);
        }
        Err(Error::NotFound(format!("there is no game `{id}` here")))
    }

    /// The game that a game file defines, or on which a run or a checkpoint was trained.
    pub fn game_of(&self, files: &Files, item: &Item) -> Result<Option<Game>> {
        let game = match item.kind {
            Kind::Run => self.game_of_run(files, &item.name)?,
            Kind::Checkpoint => self.game_of_checkpoint(files, &item.name)?,
            Kind::GameFile => self.cached(files, &item.name, |file| load_game_file(files, item, file))?,
            Kind::Tournament | Kind::Records => return Ok(None),
        };
        Ok(Some(game))
    }

    pub fn library(&self, files: &Files) -> Result<Library> {
        let mut offers = Vec::new();
        for name in Game::names() {
            offers.push(Offer {
                id: name.to_owned(),
                game: self.built_in(name)?,
            });
        }

        let mut items = Vec::new();
        for item in scan(files) {
            let mut shown = json!(item);
            match self.game_of(files, &item) {
                Ok(Some(game)) => shown["game"] = find_or_offer(&mut offers, &item, game).into(),
                Ok(None) => {}
                Err(fault) => shown["fault"] = fault.to_string().into(),
            }
            items.push(shown);
        }
        Ok(Library { offers, items })
    }

    fn built_in(&self, name: &'static str) -> Result<Game> {
        self.built_in.get(name, || Ok(Game::load(name)?))
    }

    fn game_of_run(&self, files: &Files, run: &str) -> Result<Game> {
        let definition = format!("{run}/game.toml");
        if files.file(&definition).is_err()
            && let Some(newest) = files.checkpoints(run).pop()
        {
            return self.game_of_checkpoint(files, &newest.name);
        }
        self.cached(files, &definition, |_| {
            Ok(Game::from_definition(&files.text(&definition)?)?)
        })
    }

    fn game_of_checkpoint(&self, files: &Files, name: &str) -> Result<Game> {
        self.cached(files, name, |file| Ok(Agent::load(&file.path)?.game().clone()))
    }

    fn cached(&self, files: &Files, name: &str, load: impl FnOnce(&FileVersion) -> Result<Game>) -> Result<Game> {
        let file = files.file(name)?;
        self.from_files.get(file.clone(), || Ok(self.shared(load(&file)?)))
    }

    /// The equal built-in game, if there is one. Many checkpoints then share its tables, which for Tai are large.
    fn shared(&self, game: Game) -> Game {
        if let Some(name) = Game::names().find(|&name| name == game.name())
            && let Ok(built_in) = self.built_in(name)
            && built_in == game
        {
            return built_in;
        }
        game
    }
}

impl Library {
    pub fn to_json(&self) -> Result<Value> {
        let games: Vec<Value> = self.offers.iter().map(Offer::to_json).collect::<Result<_>>()?;
        Ok(json!({"games": games, "items": self.items}))
    }
}

impl Offer {
    fn to_json(&self) -> Result<Value> {
        let game = &self.game;
        Ok(json!({
            "id": self.id,
            "title": game.title(),
            "files": game.files(),
            "ranks": game.ranks(),
            "board": describe::board(&game.start()),
            "record": describe::heading(&Record::new(game.start()))?,
            "options": game.options().collect::<Vec<_>>(),
        }))
    }
}

/// A game file may extend any other file, which is allowed only to one that the user named.
fn load_game_file(files: &Files, item: &Item, file: &FileVersion) -> Result<Game> {
    if !item.is_root() {
        match Game::from_definition(&files.text(&item.name)?) {
            Err(funjin_env::Error::GameFile { line, cause, .. }) => {
                return Err(Error::in_file(format!("{}, line {line}", item.name), cause));
            }
            other => other?,
        };
    }
    Ok(Game::load(&file.path.to_string_lossy())?)
}

/// The id of an item's game, which is added to the offers if none of them will do.
fn find_or_offer(offers: &mut Vec<Offer>, item: &Item, game: Game) -> String {
    let will_do = |known: &Game| match item.kind {
        Kind::GameFile => known.definition() == game.definition(),
        _ => known.name() == game.name() && known.same_encoding(&game),
    };
    if let Some(offer) = offers.iter().find(|offer| will_do(&offer.game)) {
        return offer.id.clone();
    }
    let id = format!("{FILE_PREFIX}{}", item.name);
    offers.push(Offer { id: id.clone(), game });
    id
}

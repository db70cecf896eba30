//! The routes below `/api/`. The server keeps no games: a request about one carries its record.

use crate::cache::Cache;
use crate::catalogue::Catalogue;
use crate::error::{Error, Result};
use crate::files::{FileVersion, Files};
use crate::index::Index;
use crate::new_game::NewGame;
use crate::players::{Level, Players};
use crate::request::ApiRequest;
use crate::review::Reviews;
use crate::searches::Searches;
use crate::source::{Source, WHOLE};
use crate::{describe, export, opinion, run, tournament};
use funjin_arena::{Player, Record};
use funjin_env::Game;
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Arc;

const MAX_FILE_BYTES: u64 = 32 << 20;
/// Room for some 80,000 plies.
const MAX_RECORD_BYTES: u64 = 1 << 20;
const MAX_LINES: usize = 5;
const CACHED_FILES: usize = 8;
/// The game of a file that names none, unless the request does.
const USUAL_GAME: &str = "chu";
/// So many of a file's games are tried, to learn which rules it is of.
const SAMPLE_GAMES: usize = 20;

#[derive(PartialEq)]
struct IndexKey {
    file: FileVersion,
    assumed: Game,
}

pub(crate) struct Api {
    seed: u64,
    files: Files,
    catalogue: Catalogue,
    players: Players,
    searches: Searches,
    reviews: Reviews,
    indexes: Cache<IndexKey, Arc<Index>>,
    standings: Cache<Vec<FileVersion>, Value>,
}

impl Api {
    pub fn new(paths: &[PathBuf], seed: u64) -> Result<Api> {
        let files = Files::new(paths)?;
        Ok(Api {
            seed,
            catalogue: Catalogue::new(&files)?,
            files,
            players: Players::new(seed),
            searches: Searches::default(),
            reviews: Reviews::new(seed),
            indexes: Cache::new(CACHED_FILES),
            standings: Cache::new(CACHED_FILES),
        })
    }

    /// The longest body that a route takes.
    pub fn max_body_bytes(route: &str) -> u64 {
        match route {
            "games" | "game" | "readable-as" => MAX_FILE_BYTES,
            _ => MAX_RECORD_BYTES,
        }
    }

    pub fn answer(&self, request: &ApiRequest) -> Result<Value> {
        let method = if request.body.is_some() { "POST" } else { "GET" };
        match (method, request.route) {
            ("GET", "library") => self.catalogue.library(&self.files)?.to_json(),
            ("GET", "run") => run::describe(&self.files, request.text("path")?),
            ("GET", "tournament") => self.tournament(request),
            (_, "games") => Ok(json!(*self.index(&self.source(request)?)?)),
            (_, "game") => self.game(request),
            (_, "readable-as") => self.readable_as(request),
            ("POST", "start") => self.start(request),
            ("POST", "moves") => Ok(describe::choices(&self.record(request)?.replay()?)),
            ("POST", "move") => self.canonical_move(request),
            ("POST", "players") => self.list_players(request),
            ("POST", "think") => self.think(request),
            ("POST", "review") => self.review(request),
            ("POST", "export") => self.export(request),
            (_, route) => Err(Error::NotFound(format!("no {method} /api/{route} here"))),
        }
    }

    fn tournament(&self, request: &ApiRequest) -> Result<Value> {
        let folder = request.text("path")?;
        self.standings.get(tournament::file_versions(&self.files, folder), || {
            tournament::check_formats(&self.files, folder)?;
            let index = self.index(&self.source(request)?)?;
            tournament::standings(&self.files, folder, &index)
        })
    }

    /// One game of a file, with its rules.
    fn game(&self, request: &ApiRequest) -> Result<Value> {
        let number = request.number("number", Index::MAX_GAMES)?;
        let source = self.source(request)?;
        let record = self.index(&source)?.read(&source, number)?;
        Ok(json!({
            "rules": describe::rules(record.game()),
            "replay": describe::replay(&record)?,
            "formats": export::formats_for(&record, &self.usual_game()?),
        }))
    }

    /// For a file that fails as the game assumed, the ids of the games as which it can be read.
    fn readable_as(&self, request: &ApiRequest) -> Result<Value> {
        let source = self.source(request)?;
        if begins_well(&source) {
            return Ok(json!([]));
        }
        let mut offers = self.catalogue.library(&self.files)?.offers;
        offers.retain(|offer| begins_well(&source.assuming(&offer.game)));
        Ok(offers.into_iter().map(|offer| offer.id).collect())
    }

    /// The record with which a new game begins.
    fn start(&self, request: &ApiRequest) -> Result<Value> {
        let new_game = NewGame::parse(request.body.as_deref().unwrap_or_default())?;
        describe::record(&new_game.record(self.requested_game(request)?)?)
    }

    /// The canonical text of a move that was typed.
    fn canonical_move(&self, request: &ApiRequest) -> Result<Value> {
        let episode = self.record(request)?.replay()?;
        let action = episode.parse_move(request.text("text")?)?;
        Ok(json!({"move": episode.position().move_text(action)}))
    }

    fn list_players(&self, request: &ApiRequest) -> Result<Value> {
        let record = self.record(request)?;
        let players = self.players.list(&self.files, &self.catalogue, record.game());
        Ok(json!({"players": players, "levels": Level::ALL}))
    }

    /// With one line, the move that the player makes after a record's last; with more, its best moves.
    fn think(&self, request: &ApiRequest) -> Result<Value> {
        let record = self.record(request)?;
        let lines = request.number("lines", MAX_LINES)?;
        let player = self.player(request, record.game())?;
        let episode = record.replay()?;

        let permit = self.searches.permit();
        let opinion = match lines {
            1 => opinion::choose(&player, &episode, self.seed, &permit)?,
            _ => opinion::advise(&player, &episode, lines, self.seed, &permit)?,
        };
        Ok(json!(opinion))
    }

    fn review(&self, request: &ApiRequest) -> Result<Value> {
        let record = self.record(request)?;
        let player = self.player(request, record.game())?;
        self.reviews.advance(&player, &record, &self.searches.permit())
    }

    fn export(&self, request: &ApiRequest) -> Result<Value> {
        let record = self.record(request)?;
        let text = export::export(&record, request.text("format")?, &self.usual_game()?)?;
        Ok(json!({"text": text}))
    }

    fn usual_game(&self) -> Result<Game> {
        self.catalogue.game(&self.files, USUAL_GAME)
    }

    fn requested_game(&self, request: &ApiRequest) -> Result<Game> {
        let id = request.optional("game").unwrap_or(USUAL_GAME);
        self.catalogue.game(&self.files, id)
    }

    fn player(&self, request: &ApiRequest, game: &Game) -> Result<Player> {
        let level = Level::ALL[request.number("level", Level::ALL.len())? - 1];
        self.players.load(&self.files, request.text("player")?, game, level)
    }

    /// The games in the request's body, or else in the file or tournament at `path`.
    fn source(&self, request: &ApiRequest) -> Result<Source> {
        let assumed = self.requested_game(request)?;
        let Some(bytes) = &request.body else {
            return Source::on_disk(&self.files, request.text("path")?, assumed);
        };
        let name = request.optional("name").unwrap_or("the record");
        Ok(Source::in_memory(name, bytes.clone(), assumed))
    }

    fn index(&self, source: &Source) -> Result<Arc<Index>> {
        let build = || Ok(Arc::new(Index::build(source)?));
        let Some(file) = source.file() else {
            return build();
        };
        let key = IndexKey {
            file: file.clone(),
            assumed: source.assumed.clone(),
        };
        self.indexes.get(key, build)
    }

    fn record(&self, request: &ApiRequest) -> Result<Record> {
        self.source(request)?.nth(1)
    }
}

/// Whether a file's first games can be read.
fn begins_well(source: &Source) -> bool {
    match source.records(WHOLE) {
        Ok(records) => records.take(SAMPLE_GAMES).all(|record| record.is_ok()),
        Err(_) => false,
    }
}

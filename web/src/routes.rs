//! The routes below `/api/`. The server keeps no games: a request about one carries its record.

use crate::catalogue::Catalogue;
use crate::files::{Files, Stamp};
use crate::index::Index;
use crate::memo::Memo;
use crate::players::{Level, Players};
use crate::records::Source;
use crate::thinking::Thinker;
use crate::{Error, Result, describe, results};
use funjin_arena::Record;
use funjin_env::Game;
use serde_json::{Value, json};
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

const MOST_FILE_BYTES: u64 = 32 << 20;
/// Room for some 80,000 plies.
const MOST_RECORD_BYTES: u64 = 1 << 20;
const MOST_LINES: usize = 5;

/// A request. One without a body is a GET.
pub(crate) struct Call<'a> {
    pub route: &'a str,
    pub query: HashMap<String, String>,
    pub body: Option<Arc<[u8]>>,
}

impl Call<'_> {
    fn text(&self, key: &str) -> Result<&str> {
        self.query
            .get(key)
            .map(String::as_str)
            .ok_or_else(|| Error::Input(format!("`{key}` is missing")))
    }

    /// A number in a range, by default its least.
    fn number(&self, key: &str, range: RangeInclusive<usize>) -> Result<usize> {
        let number = self
            .query
            .get(key)
            .map_or(Some(*range.start()), |text| text.parse().ok());
        let refuse = || Error::Input(format!("`{key}` must be {} to {}", range.start(), range.end()));
        number.filter(|number| range.contains(number)).ok_or_else(refuse)
    }
}

pub(crate) struct Api {
    files: Files,
    catalogue: Catalogue,
    players: Players,
    thinker: Thinker,
    indexes: Memo<(Stamp, Game), Arc<Index>>,
    standings: Memo<Vec<Stamp>, Value>,
}

impl Api {
    pub fn new(paths: &[PathBuf], seed: u64) -> Result<Api> {
        let files = Files::new(paths)?;
        Ok(Api {
            catalogue: Catalogue::new(&files)?,
            files,
            players: Players::new(seed),
            thinker: Thinker::new(seed),
            indexes: Memo::new(8),
            standings: Memo::new(8),
        })
    }

    /// The longest body that a route takes.
    pub fn most_bytes(route: &str) -> u64 {
        if matches!(route, "games" | "game") {
            MOST_FILE_BYTES
        } else {
            MOST_RECORD_BYTES
        }
    }

    pub fn answer(&self, call: &Call) -> Result<Value> {
        let Api {
            files,
            catalogue,
            players,
            thinker,
            ..
        } = self;
        match (call.route, call.body.is_some()) {
            ("library", false) => catalogue.to_json(files),
            ("run", false) => results::run(files, call.text("path")?),
            ("tournament", false) => {
                let path = call.text("path")?;
                self.standings.get(results::tournament_stamps(files, path)?, || {
                    results::check_formats(files, path)?;
                    results::tournament(files, path, &*self.index(&self.source(call)?)?)
                })
            }
            ("games", _) => Ok(self.index(&self.source(call)?)?.to_json()),
            ("game", _) => {
                let source = self.source(call)?;
                let record = self
                    .index(&source)?
                    .read(&source, call.number("number", 1..=Index::MOST_GAMES)?)?;
                Ok(json!({"rules": describe::rules(record.game()), "replay": describe::replay(&record)?}))
            }
            ("moves", true) => Ok(describe::choices(&self.record(call)?.replay()?)),
            ("players", true) => Ok(players.list(files, catalogue, self.record(call)?.game())),
            ("think", true) => {
                let (record, lines) = (self.record(call)?, call.number("lines", 1..=MOST_LINES)?);
                let level = Level::ALL[call.number("level", 1..=Level::ALL.len())? - 1];
                thinker.opinion(
                    &players.load(files, call.text("player")?, record.game(), level)?,
                    &record,
                    lines,
                )
            }
            ("chances", true) => {
                let record = self.record(call)?;
                thinker.chances(
                    &players.load(files, call.text("player")?, record.game(), Level::ALL[0])?,
                    &record,
                )
            }
            ("export", true) => Ok(json!({"text": export(&self.record(call)?, call.text("format")?)?})),
            (route, is_post) => Err(Error::NotFound(format!(
                "no {} /api/{route} here",
                if is_post { "POST" } else { "GET" }
            ))),
        }
    }

    /// The games in the request's body, or else in the file or tournament at `path`.
    fn source(&self, call: &Call) -> Result<Source> {
        let assumed = self.catalogue.game(&self.files, call.text("game").unwrap_or("chu"))?;
        match &call.body {
            Some(bytes) => Ok(Source::in_memory(
                call.text("name").unwrap_or("the record"),
                bytes.clone(),
                assumed,
            )),
            None => Source::on_disk(&self.files, call.text("path")?, assumed),
        }
    }

    fn index(&self, source: &Source) -> Result<Arc<Index>> {
        let build = || Index::build(source).map(Arc::new);
        source
            .identity()
            .map_or_else(build, |identity| self.indexes.get(identity, build))
    }

    fn record(&self, call: &Call) -> Result<Record> {
        self.source(call)?.nth(1)
    }
}

fn export(record: &Record, format: &str) -> Result<String> {
    match format {
        "jsonl" => Ok(record.to_json()? + "\n"),
        "usi" => Ok(record.to_usi()? + "\n"),
        "kif" => Ok(record.to_kif()?),
        _ => Err(Error::Input("`format` must be jsonl, kif or usi".into())),
    }
}

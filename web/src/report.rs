//! A tournament as one HTML file: the viewer's own modules and styles, and its games, all inline.

use crate::error::Result;
use crate::files::Files;
use crate::index::Index;
use crate::source::{Source, WHOLE};
use crate::{bundle, describe, tournament};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use funjin_arena::layout::GAMES_FILE;
use funjin_env::Game;
use serde::Serialize;
use serde_json::{Value, json};
use std::io::Write;
use std::path::Path;

const LICENCES: [&str; 2] = ["vendor/uplot/LICENSE.txt", "vendor/kanji/LICENSE.txt"];
/// The page unpacks only the chunk that holds the game it is asked for.
const GAMES_PER_CHUNK: usize = 50;
/// Some ten million plies. Later games are listed, but cannot be opened.
const MAX_PACKED_BYTES: usize = 48 << 20;

/// The report of a tournament's folder, from its `standings.json` and `games.jsonl`. It has the ratings,
/// the cross-table and the games, and needs neither a server nor a network.
///
/// ```
/// let error = funjin_web::report("no-such-folder".as_ref()).unwrap_err();
/// assert!(error.is_bad_input() && error.to_string().starts_with("no-such-folder: "));
/// ```
pub fn report(folder: &Path) -> Result<String> {
    let data = gather_data(folder)?;
    let import_map = json!({"imports": bundle::modules("report.js")});
    let page = bundle::text("report.html")
        .replace("{{licences}}", &LICENCES.map(bundle::text).join("\n"))
        .replace("{{icon}}", &bundle::inlined("icon.svg"))
        .replace("{{styles}}", &bundle::styles())
        .replace("{{modules}}", &import_map.to_string());
    // The data goes in last, and without a `<`, so that no name in it can pass for a slot or for markup.
    Ok(page.replace("{{data}}", &data.to_string().replace('<', "\\u003c")))
}

/// What `page/report.js` reads.
fn gather_data(folder: &Path) -> Result<Value> {
    // The games are named too, as they may be a link to a larger disk.
    let files = Files::new(&[folder.to_owned(), folder.join(GAMES_FILE)])?;
    let name = files.root_names().next().unwrap_or_default();
    tournament::check_formats(&files, name)?;

    let source = Source::on_disk(&files, name, Game::load("chu")?)?;
    let index = Index::build(&source)?;
    let rules = match index.count() {
        0 => Value::Null,
        _ => describe::rules(index.read(&source, 1)?.game()),
    };
    let mut standings = tournament::saved_standings(&files, name)?;
    if let Ok(snapshot) = tournament::snapshot(&files, name) {
        standings["total_games"] = snapshot.total_games.into();
    }
    Ok(json!({
        "name": name,
        "standings": standings,
        "rules": rules,
        "games": pack(&index),
        "games_per_chunk": GAMES_PER_CHUNK,
        "chunks": pack_games(&source, index.count())?,
    }))
}

fn pack_games(source: &Source, count: usize) -> Result<Vec<String>> {
    let mut chunks = Vec::new();
    if count == 0 {
        return Ok(chunks);
    }

    let mut records = source.records(WHOLE)?.take(count).peekable();
    let mut packed_bytes = 0;
    while records.peek().is_some() && packed_bytes < MAX_PACKED_BYTES {
        let mut replays = Vec::new();
        for record in records.by_ref().take(GAMES_PER_CHUNK) {
            replays.push(describe::replay(&record?)?);
        }
        let chunk = pack(&replays);
        packed_bytes += chunk.len();
        chunks.push(chunk);
    }
    Ok(chunks)
}

/// JSON, in gzip, in base64.
fn pack(value: &impl Serialize) -> String {
    let text = json!(value).to_string();
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).expect("memory takes any bytes");
    BASE64_STANDARD.encode(encoder.finish().expect("memory takes any bytes"))
}

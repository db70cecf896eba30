//! A tournament as one HTML file: the viewer's own modules and styles, and its games, all inline.

use crate::files::Files;
use crate::index::Index;
use crate::records::Source;
use crate::{Result, assets, describe, results};
use base64::prelude::{BASE64_STANDARD, Engine};
use flate2::Compression;
use flate2::write::GzEncoder;
use funjin_arena::layout::GAMES_FILE;
use funjin_env::Game;
use serde_json::{Map, Value, json};
use std::io::Write;
use std::path::Path;

const ENTRY: &str = "report.js";
/// The page unpacks only the parcel that holds the game it is asked for.
const GAMES_PER_PARCEL: usize = 50;
/// Some ten million plies. Later games are listed, but cannot be opened.
const MOST_PACKED_BYTES: usize = 48 << 20;

/// The report of a tournament's folder, from its `standings.json` and `games.jsonl`. It has the ratings,
/// the cross-table and the games, and needs neither a server nor a network.
pub fn report(folder: &Path) -> Result<String> {
    // The games are named too, as they may be a link to a larger disk.
    let files = Files::new(&[folder.to_owned(), folder.join(GAMES_FILE)])?;
    let name = files.root_names().next().unwrap_or_default();
    results::check_formats(&files, name)?;
    let source = Source::on_disk(&files, name, Game::load("chu")?)?;
    let index = Index::build(&source)?;
    let (mut rules, mut parcels, mut packed_bytes) = (None, Vec::new(), 0);
    let mut records = source.records()?.take(index.count()).peekable();
    while records.peek().is_some() && packed_bytes < MOST_PACKED_BYTES {
        let mut parcel = Vec::new();
        for record in records.by_ref().take(GAMES_PER_PARCEL) {
            let record = record?;
            rules.get_or_insert_with(|| describe::rules(record.game()));
            parcel.push(describe::replay(&record)?);
        }
        let packed = pack(&parcel.into());
        packed_bytes += packed.len();
        parcels.push(packed);
    }
    let data = json!({
        "name": name, "standings": results::saved_standings(&files, name)?, "rules": rules,
        "games": pack(&index.to_json()), "games_per_parcel": GAMES_PER_PARCEL, "parcels": parcels,
    });
    let mut modules = Map::new();
    gather(ENTRY, &mut modules);
    let styles = quoted_after(text("style/all.css"), "@import ").map(|path| text(&join("style/all.css", path)));
    let font = data_url("font/woff2", bytes("vendor/kanji/kanji.woff2"));
    let page = text("report.html")
        .replace(
            "{{licences}}",
            &["vendor/uplot/LICENSE.txt", "vendor/kanji/LICENSE.txt"]
                .map(text)
                .join("\n"),
        )
        .replace("{{icon}}", &data_url("image/svg+xml", bytes("icon.svg")))
        .replace(
            "{{styles}}",
            &styles.collect::<String>().replace("../vendor/kanji/kanji.woff2", &font),
        )
        .replace("{{modules}}", &json!({"imports": modules}).to_string());
    // The data goes in last, and without a `<`, so that no name in it can pass for a slot or for markup.
    Ok(page.replace("{{data}}", &data.to_string().replace('<', "\\u003c")))
}

fn bytes(path: &str) -> &'static [u8] {
    assets::find(path).expect("the page names only its own files").1
}

fn text(path: &str) -> &'static str {
    std::str::from_utf8(bytes(path)).expect("the page is UTF-8")
}

fn data_url(content_type: &str, bytes: &[u8]) -> String {
    format!("data:{content_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

fn pack(value: &Value) -> String {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    let packed = encoder
        .write_all(value.to_string().as_bytes())
        .and_then(|()| encoder.finish());
    BASE64_STANDARD.encode(packed.expect("memory takes any bytes"))
}

/// Adds a module and all that it imports to an import map. A module in a `data:` URL has no folder, so
/// its relative imports become names in the map.
fn gather(path: &str, modules: &mut Map<String, Value>) {
    modules.insert(path.to_owned(), Value::Null);
    let mut code = text(path).to_owned();
    for relative in quoted_after(text(path), " from ") {
        let target = join(path, relative);
        code = code.replace(&format!(" from \"{relative}\""), &format!(" from \"{target}\""));
        if !modules.contains_key(&target) {
            gather(&target, modules);
        }
    }
    modules.insert(path.to_owned(), data_url("text/javascript", code.as_bytes()).into());
}

/// The relative paths that stand in quotes after `keyword` at the end of a statement.
fn quoted_after<'a>(code: &'a str, keyword: &'a str) -> impl Iterator<Item = &'a str> {
    let path = move |line: &'a str| {
        line.trim_end()
            .rsplit_once(keyword)?
            .1
            .strip_prefix('"')?
            .strip_suffix("\";")
    };
    code.lines().filter_map(path).filter(|path| path.starts_with('.'))
}

/// The path that `relative` stands for in the file `base`.
fn join(base: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = base.split('/').collect();
    for part in [".."].into_iter().chain(relative.split('/')) {
        match part {
            "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}

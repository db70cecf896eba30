//! The page's modules and styles, made fit to stand inside one HTML file.

use crate::assets::{self, Asset};
use base64::prelude::{BASE64_STANDARD, Engine};
use std::collections::BTreeMap;

const STYLE_SHEET: &str = "style/all.css";
const FONT: &str = "vendor/kanji/kanji.woff2";

fn asset(path: &str) -> Asset {
    assets::find(path).expect("the page names only its own files")
}

pub(crate) fn text(path: &str) -> &'static str {
    std::str::from_utf8(asset(path).bytes).expect("the page is UTF-8")
}

/// One of the page's files as a `data:` URL.
pub(crate) fn inlined(path: &str) -> String {
    let Asset { content_type, bytes } = asset(path);
    data_url(content_type, bytes)
}

fn data_url(content_type: &str, bytes: &[u8]) -> String {
    format!("data:{content_type};base64,{}", BASE64_STANDARD.encode(bytes))
}

/// Every style sheet, with the font inside.
pub(crate) fn styles() -> String {
    let mut styles = String::new();
    for relative in paths_after("@import ", text(STYLE_SHEET)) {
        styles += text(&join(STYLE_SHEET, relative));
    }
    styles.replace(&format!("../{FONT}"), &inlined(FONT))
}

/// A module and all that it imports, as `data:` URLs by their paths. Such a module has no folder, so its
/// relative imports become those paths, for an import map to resolve.
pub(crate) fn modules(entry: &str) -> BTreeMap<String, String> {
    let mut modules = BTreeMap::new();
    let mut waiting = vec![entry.to_owned()];
    while let Some(path) = waiting.pop() {
        if modules.contains_key(&path) {
            continue;
        }
        let mut code = text(&path).to_owned();
        for relative in paths_after(" from ", text(&path)) {
            let target = join(&path, relative);
            code = code.replace(&format!(" from \"{relative}\""), &format!(" from \"{target}\""));
            waiting.push(target);
        }
        modules.insert(path, data_url("text/javascript", code.as_bytes()));
    }
    modules
}

/// The relative paths that stand in quotes after `keyword` at the end of a statement.
fn paths_after<'a>(keyword: &str, code: &'a str) -> Vec<&'a str> {
    let mut paths = Vec::new();
    for line in code.lines() {
        if let Some(statement) = line.trim_end().strip_suffix("\";")
            && let Some((before, path)) = statement.rsplit_once('"')
            && before.ends_with(keyword)
            && path.starts_with('.')
        {
            paths.push(path);
        }
    }
    paths
}

/// The path that `relative` stands for in the file `base`.
fn join(base: &str, relative: &str) -> String {
    let mut parts: Vec<&str> = base.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        if part == ".." {
            parts.pop();
        } else if part != "." {
            parts.push(part);
        }
    }
    parts.join("/")
}

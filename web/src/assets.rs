//! The page's files, embedded in the binary.

use include_dir::{Dir, include_dir};

static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/page");

const CONTENT_TYPES: [(&str, &str); 6] = [
    (".html", "text/html; charset=utf-8"),
    (".js", "text/javascript; charset=utf-8"),
    (".css", "text/css; charset=utf-8"),
    (".txt", "text/plain; charset=utf-8"),
    (".svg", "image/svg+xml"),
    (".woff2", "font/woff2"),
];

/// A file's content type and bytes, by its path below `page/`.
pub(crate) fn find(path: &str) -> Option<(&'static str, &'static [u8])> {
    let (_, content_type) = CONTENT_TYPES.into_iter().find(|(ending, _)| path.ends_with(ending))?;
    Some((content_type, PAGE.get_file(path)?.contents()))
}

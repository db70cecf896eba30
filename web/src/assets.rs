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

/// One of the page's files.
pub(crate) struct Asset {
    pub content_type: &'static str,
    pub bytes: &'static [u8],
}

/// A file by its path below `page/`.
pub(crate) fn find(path: &str) -> Option<Asset> {
    let (_, content_type) = CONTENT_TYPES.into_iter().find(|(ending, _)| path.ends_with(ending))?;
    let bytes = PAGE.get_file(path)?.contents();
    Some(Asset { content_type, bytes })
}

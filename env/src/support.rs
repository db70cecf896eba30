//! Small functions that all of funjin's crates use in reading and writing text.

const EXCERPT_CHARACTERS: usize = 60;

/// The candidate most like `word`, if any is close enough to be what was meant.
///
/// ```
/// assert_eq!(funjin_env::nearest("tenjku", ["tai", "tenjiku"]), Some("tenjiku"));
/// ```
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(word, candidate), candidate))
        .filter(|(likeness, _)| *likeness > 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// Input as it is quoted in a message: on one line, and cut short, since it may be a whole file.
pub fn excerpt(text: &str) -> String {
    let mut characters = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = characters.by_ref().take(EXCERPT_CHARACTERS).collect();
    start + if characters.next().is_some() { "..." } else { "" }
}

/// For serde's `skip_serializing_if`.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

//! Users' words, as messages quote and correct them.

const EXCERPT_CHARACTERS: usize = 60;
const LEAST_LIKENESS: f64 = 0.75;

/// The candidate most like `word`, if any is close enough to be what was meant.
///
/// ```
/// assert_eq!(funjin_support::nearest("tenjku", ["tai", "tenjiku"]), Some("tenjiku"));
/// ```
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    candidates
        .into_iter()
        .map(|candidate| (strsim::jaro_winkler(word, candidate), candidate))
        .filter(|(likeness, _)| *likeness > LEAST_LIKENESS)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, candidate)| candidate)
}

/// Input as it is quoted in a message: on one line, and cut short, since it may be a whole file.
///
/// ```
/// assert_eq!(funjin_support::excerpt(" 7i7h\n6d6e "), "7i7h 6d6e");
/// ```
pub fn excerpt(text: &str) -> String {
    let mut characters = text.trim().chars().map(|c| if c.is_control() { ' ' } else { c });
    let mut start: String = characters.by_ref().take(EXCERPT_CHARACTERS).collect();
    if characters.next().is_some() {
        start.push_str("...");
    }
    start
}

//! The pieces that an abbreviation in Western notation may stand for. Authors differ, so there is no one table.

use funjin_env::{Game, PieceKind};

/// Those that are neither a game's ids nor the initials of a name.
const CUSTOMARY: [(&str, &str); 7] = [
    ("Ln", "Lion"),
    ("Kr", "Kirin"),
    ("Ky", "Kirin"),
    ("Ph", "Phoenix"),
    ("Q", "Free King"),
    ("Kt", "Knight"),
    ("CP", "Prince"),
];

/// The indices of the kinds that `abbreviation` may mean; none if it is unknown.
///
/// With `+` it is the promoted form of a piece. Without, it is also any promoted piece that moves as that one.
pub(super) fn kinds_meant(game: &Game, abbreviation: &str) -> Vec<usize> {
    let kinds = game.kinds();
    let names = names_meant(game, abbreviation.trim_start_matches('+'));
    let named = (0..kinds.len()).filter(|&kind| names.contains(&kinds[kind].name()));
    if abbreviation.starts_with('+') {
        named.filter_map(|kind| kinds[kind].promotes_to()).collect()
    } else {
        named.collect()
    }
}

/// The names that fit by the most exact test that any passes.
fn names_meant<'a>(game: &'a Game, letters: &str) -> Vec<&'a str> {
    for fits in [is_id, is_customary, is_initials, is_contraction] {
        let fitting = game.kinds().iter().filter(|kind| fits(letters, kind));
        let names: Vec<&str> = fitting.map(PieceKind::name).collect();
        if !names.is_empty() {
            return names;
        }
    }
    Vec::new()
}

fn is_id(letters: &str, kind: &PieceKind) -> bool {
    kind.id().eq_ignore_ascii_case(letters)
}

fn is_customary(letters: &str, kind: &PieceKind) -> bool {
    let mut customary = CUSTOMARY.iter();
    customary.any(|(short, name)| short.eq_ignore_ascii_case(letters) && *name == kind.name())
}

/// Such as `GB` for Go-between.
fn is_initials(letters: &str, kind: &PieceKind) -> bool {
    let words = kind.name().split([' ', '-']);
    let initials: String = words.filter_map(|word| word.chars().next()).collect();
    initials.eq_ignore_ascii_case(letters)
}

/// Such as `FiD` for Fire Demon: the name's first letter, and some others in order.
fn is_contraction(letters: &str, kind: &PieceKind) -> bool {
    let name = kind.name().to_ascii_lowercase();
    let letters = letters.to_ascii_lowercase();
    let mut rest_of_name = name.chars();
    let mut rest_of_letters = letters.chars();
    rest_of_name.next() == rest_of_letters.next() && rest_of_letters.all(|letter| rest_of_name.any(|c| c == letter))
}

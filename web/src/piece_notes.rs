//! What a piece's card says in words: the powers and limits that a diagram cannot show, and when it promotes.
//! The sentences follow from the game file, so they are true of any game and any named option.

use funjin_env::{Game, PieceKind};
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// The keys of a game file that the notes speak of. `docs/game-files.md` describes them.
#[derive(Default, Deserialize)]
#[serde(default)]
struct GameFile {
    promotion: Promotion,
    lions: Lions,
    emperor: Emperor,
    pieces: BTreeMap<String, Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Promotion {
    when: String,
    last_rank: Vec<String>,
    waits: Vec<String>,
    armed: bool,
    forced_when_dead: bool,
    contagious: Vec<String>,
    immune: Vec<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Lions {
    second_step: String,
    protected: Vec<String>,
    poor_bridges: Vec<String>,
    counter_strike: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Emperor {
    protectors: String,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    promotes: Option<String>,
    lion: Option<String>,
    sting: Option<String>,
    dog: Option<String>,
    igui: Option<String>,
    hook: Option<String>,
    jump: Option<String>,
    ski: Option<String>,
    vault: Option<String>,
    sweep: Option<String>,
    trample: Option<String>,
    rank: u8,
    area: u8,
    emperor: bool,
}

pub(crate) struct PieceNotes<'a> {
    game: &'a Game,
    file: GameFile,
}

impl PieceNotes<'_> {
    pub fn new(game: &Game) -> PieceNotes<'_> {
        let file = toml::from_str(&game.definition()).expect("a game's definition is a game file");
        PieceNotes { game, file }
    }

    /// A sentence for each power of a kind, and for each limit on it.
    pub fn powers(&self, kind: &PieceKind) -> Vec<String> {
        let entry = self.entry(kind);
        let mut notes = Vec::new();
        if entry.lion.is_some() {
            notes.push(self.lion_note());
        }
        if entry.sting.is_some() {
            notes.push("It can take two steps along one line, capturing on either, or capture and step back.".into());
        }
        if entry.dog.is_some() {
            notes.push(
                "It can go up to three squares along one line, over any pieces, capturing those that it chooses. \
                 After a capture on the first or second it may step back one."
                    .into(),
            );
        }
        if entry.igui.is_some() {
            notes.push("It can capture a neighbour without moving.".into());
        }
        if entry.hook.is_some() {
            notes.push("As it slides it may turn one right angle, on an empty square.".into());
        }
        if entry.jump.is_some() {
            notes.push(self.jump_note(entry.rank));
        }
        if entry.ski.is_some() {
            notes.push("Its marked slides pass over the first square, whatever stands there.".into());
        }
        if entry.vault.is_some() {
            notes.push("On its marked lines it may pass over up to three pieces, which stay where they are.".into());
        }
        if entry.sweep.is_some() {
            notes.push(self.sweep_note(entry.rank));
        }
        if entry.trample.is_some() {
            notes.push("On its marked squares it may capture and go on along the line. A friend stops it.".into());
        }
        if entry.area > 1 {
            let steps = entry.area;
            notes.push(format!(
                "It may instead take up to {steps} king steps over empty squares, capturing only on the last."
            ));
        }
        if entry.emperor {
            notes.push(self.emperor_note());
        }
        notes.extend(kind.move_chart().notes.into_iter().map(str::to_owned));
        if lists(&self.file.lions.protected, kind) {
            notes.extend(self.trading_notes());
        }
        if lists(&self.file.promotion.contagious, kind) {
            notes.push(self.contagion_note(kind));
        }
        if kind.is_royal() {
            notes.push("It is royal: a side loses with its last royal.".into());
        }
        notes
    }

    /// When a kind promotes and to what, or what it was before.
    pub fn promotion(&self, kind: &PieceKind) -> String {
        let Some(promoted) = kind.promotes_to() else {
            return match kind.id().strip_prefix('+') {
                Some(id) => format!("A promoted {}.", self.name_of(id)),
                None => "It does not promote.".into(),
            };
        };
        let name = self.game.kinds()[promoted].name();
        let rules = &self.file.promotion;
        if rules.when == "capture" {
            return format!("It must promote to {name} when it captures.");
        }
        if rules.when == "capture-choice" {
            let victim = if rules.contagious.is_empty() {
                "promoted"
            } else {
                "promoted or contagious"
            };
            return format!(
                "It promotes to {name}, if you choose, when it captures. It must, if a victim is {victim}."
            );
        }

        let zone = match self.game.promotion_zone() {
            1 => "the last rank".into(),
            ranks => format!("the far {ranks} ranks"),
        };
        if rules.when == "zone-forced" {
            return format!("It must promote to {name} when it ends a move in {zone}.");
        }
        let occasion = if lists(&rules.waits, kind) {
            format!("on entering {zone}, and after that only on the last rank")
        } else if rules.when == "zone" {
            format!("on a move that starts or ends in {zone}")
        } else if lists(&rules.last_rank, kind) {
            format!("on entering {zone}, on a capture from there, or on reaching the last rank")
        } else {
            format!("on entering {zone}, or on a capture from there")
        };
        let mut sentences = vec![format!("It promotes to {name}, if you choose, {occasion}.")];
        if rules.armed {
            sentences.push("If it captures there and declines, it may promote on any later move there.".into());
        }
        if rules.forced_when_dead {
            sentences.push("It may not decline where it could never move again.".into());
        }
        sentences.join(" ")
    }

    fn lion_note(&self) -> String {
        let onward = match self.file.lions.second_step.as_str() {
            "outward" => "goes home or on to a square two from home",
            _ => "may stop, go home or go on",
        };
        format!("It takes up to two steps in a turn. After a capture on the first it {onward}.")
    }

    fn jump_note(&self, rank: u8) -> String {
        format!(
            "To capture it may jump over any number of pieces, but not over or onto a royal, nor over any {}.",
            self.of_rank_or_more(rank)
        )
    }

    fn sweep_note(&self, rank: u8) -> String {
        format!(
            "On its marked lines it removes every piece that it passes, friends too. It stops short of a royal, and of any {}.",
            self.of_rank_or_more(rank)
        )
    }

    /// The names of such kinds, royals apart.
    fn of_rank_or_more(&self, rank: u8) -> String {
        let stops = |kind: &&PieceKind| !kind.is_royal() && self.entry(kind).rank >= rank;
        let names: BTreeSet<&str> = self.game.kinds().iter().filter(stops).map(PieceKind::name).collect();
        either(names)
    }

    fn contagion_note(&self, kind: &PieceKind) -> String {
        let name = kind
            .promotes_to()
            .map_or(kind, |index| &self.game.kinds()[index])
            .name();
        let immune = self.file.promotion.immune.iter().map(|id| self.name_of(id));
        let spared = either(["royal"].into_iter().chain(immune));
        format!("It is contagious: whatever captures it becomes a {name}, unless that is a {spared}.")
    }

    fn emperor_note(&self) -> String {
        match self.file.emperor.protectors.as_str() {
            "adjacent" => "It cannot capture a piece that a neighbour protects.".into(),
            _ => "It cannot capture a protected piece, and another Emperor protects them all.".into(),
        }
    }

    /// The limits on trading Lions.
    fn trading_notes(&self) -> Vec<String> {
        let lions = &self.file.lions;
        let mut bridge = "another piece".to_owned();
        if !lions.poor_bridges.is_empty() {
            let names = lions.poor_bridges.iter().map(|id| self.name_of(id));
            bridge = format!("something other than a {}", either(names));
        }

        let mut notes = vec![format!(
            "It may take a protected Lion only from next to it, or after first capturing {bridge}."
        )];
        match lions.counter_strike.as_str() {
            "non-lion" => notes.push("When a non-Lion takes a Lion, no non-Lion may take one in reply.".into()),
            "any" => {
                notes.push("When a Lion is taken, other than in that way, no non-Lion may take one in reply.".into())
            }
            _ => {}
        }
        notes
    }

    /// The entry by which a kind moves: for `+P`, the one that `P` promotes to.
    fn entry(&self, kind: &PieceKind) -> &Entry {
        let pieces = &self.file.pieces;
        let own = &pieces[kind.id().trim_matches(['+', '*'])];
        match &own.promotes {
            Some(promoted) if kind.id().starts_with('+') => &pieces[promoted],
            _ => own,
        }
    }

    fn name_of<'a>(&'a self, id: &'a str) -> &'a str {
        match self.game.kind_index(id) {
            Some(index) => self.game.kinds()[index].name(),
            None => id,
        }
    }
}

/// Whether a game file's list of ids has a kind, armed or not.
fn lists(ids: &[String], kind: &PieceKind) -> bool {
    ids.iter().any(|id| id == kind.id().trim_end_matches('*'))
}

/// Such as `Pawn, Lance or Go-between`.
fn either<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.into_iter().collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => names.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn card(game: &str, rules: &[&str], id: &str) -> String {
        let game = Game::load_with_rules(game, rules).unwrap();
        let kind = &game.kinds()[game.kind_index(id).unwrap()];
        let notes = PieceNotes::new(&game);
        format!("{} {}", notes.promotion(kind), notes.powers(kind).join(" "))
    }

    #[test]
    fn a_card_tells_each_power_and_limit() {
        let cases = [
            ("chu", "N", "something other than a Pawn or Go-between"),
            ("chu", "+O", "no non-Lion may take one in reply"),
            ("chu", "+H", "two steps along one line"),
            ("chu", "+E", "A promoted Drunk Elephant. It is royal"),
            ("chu", "L", "or on reaching the last rank"),
            ("tenjiku", "VG", "nor over any Great General or Vice General."),
            ("tenjiku", "FD", "up to 3 king steps"),
            ("tenjiku", "+CS", "pass over the first square"),
            ("daidai-standard", "LD", "up to three squares along one line"),
            (
                "daidai-standard",
                "LD",
                "must promote to Great Elephant when it captures",
            ),
            ("daidai-standard", "HM", "turn one right angle"),
            ("tai", "LN", "a square two from home"),
            ("tai", "E", "that a neighbour protects"),
            (
                "maka",
                "DV",
                "becomes a Teaching King, unless that is a royal or Drunk Elephant",
            ),
            ("maka", "S", "It must, if a victim is promoted or contagious"),
            (
                "taikyoku",
                "VG",
                "friends too. It stops short of a royal, and of any Great General or Vice General.",
            ),
            ("taikyoku", "FRE", "capture and go on along the line"),
            ("taikyoku", "GBD", "up to three pieces"),
            (
                "taikyoku",
                "P",
                "must promote to Gold General when it ends a move in the far 11 ranks",
            ),
        ];
        for (game, id, words) in cases {
            let card = card(game, &[], id);
            assert!(card.contains(words), "{game} {id}: {card}");
        }
    }

    #[test]
    fn a_card_follows_the_game_and_its_options() {
        assert!(!card("dai", &[], "LN").contains("protected"));
        assert!(card("chu", &["pawn-waits"], "P").contains("after that only on the last rank"));
        assert!(!card("chu", &["lance-last-rank=off"], "L").contains("last rank"));
        assert!(card("chu", &["promotion=armed"], "P*").contains("on any later move"));
    }
}

//! A game's encoding, described for programs that do not link this crate.

use crate::staged::WORDS;
use crate::{ENCODING_VERSION, Game, PartialMove, Plane};
use serde::Serialize;

const FORMAT: u32 = 1;

const CELLS: &str = "A cell is row * files + column, from the mover's seat. With Black to move, rows and columns run \
    as in position text; with White, both are reversed.";
const NUMBERING: &str = "0 is the pass. The rest go by origin cell. Within an origin come the slides by direction \
    (clockwise from forward) and distance, the other plain moves by destination, the captures in passing, and then \
    the promoting twins of all these. An action means the same cells in every position.";
const STAGED_NUMBERING: &str = "A choice is a cell, or one of the words, which are numbered on from the cells. A move \
    is its origin, each cell captured in passing and its destination, then `stop` or `promote` if another legal move \
    begins with the same cells.";

/// What a game's planes, pieces and actions are. It is for serialising: see [`Game::spec`].
#[derive(Debug, Clone, Serialize)]
pub struct Spec {
    format: u32,
    encoding_version: u32,
    name: String,
    title: String,
    rules: Vec<String>,
    files: usize,
    ranks: usize,
    max_plies: u32,
    start: String,
    cells: &'static str,
    plane_shape: [usize; 3],
    planes: Vec<Plane>,
    pieces: Vec<PieceSpec>,
    actions: ActionSpec,
    staged_actions: StagedSpec,
}

#[derive(Debug, Clone, Serialize)]
struct PieceSpec {
    id: String,
    name: String,
    kanji: String,
    moves: String,
    worth: u32,
    royal: bool,
    promotes_to: Option<String>,
}

#[derive(Debug, Clone, Serialize)]
struct ActionSpec {
    count: usize,
    numbering: &'static str,
    /// The first action of each origin cell.
    first_by_origin: Vec<u32>,
}

#[derive(Debug, Clone, Serialize)]
struct StagedSpec {
    count: usize,
    numbering: &'static str,
    words: [&'static str; WORDS.len()],
    extra_planes: [&'static str; PartialMove::PLANES.len()],
}

impl Game {
    /// Its planes, pieces and actions, described for programs in other languages.
    pub fn spec(&self) -> Spec {
        let pieces = self.kinds().iter().map(|kind| PieceSpec {
            id: kind.id().into(),
            name: kind.name().into(),
            kanji: kind.kanji().into(),
            moves: kind.notation(),
            worth: kind.worth(),
            royal: kind.is_royal(),
            promotes_to: kind.promotes_to().map(|index| self.kinds()[index].id().into()),
        });
        Spec {
            format: FORMAT,
            encoding_version: ENCODING_VERSION,
            name: self.name().into(),
            title: self.title().into(),
            rules: self.rules_in_force().to_vec(),
            files: self.files(),
            ranks: self.ranks(),
            max_plies: self.max_plies(),
            start: self.start().to_string(),
            cells: CELLS,
            plane_shape: self.plane_shape(),
            planes: self.planes(),
            pieces: pieces.collect(),
            actions: ActionSpec {
                count: self.action_count(),
                numbering: NUMBERING,
                first_by_origin: self
                    .tables
                    .actions
                    .origins
                    .iter()
                    .map(|origin| origin.first_action())
                    .collect(),
            },
            staged_actions: StagedSpec {
                count: self.staged_action_count(),
                numbering: STAGED_NUMBERING,
                words: WORDS,
                extra_planes: PartialMove::PLANES,
            },
        }
    }
}

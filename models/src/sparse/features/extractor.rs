//! Working out the features of a position's pieces.

use super::aims::Aims;
use super::piece::{PieceFeatures, freedom, nearness};
use super::summary::{self, GLOBALS, Gains};
use super::threat::Threat;
use crate::architecture::Architecture;
use crate::config::ModelConfig;
use crate::inputs::{FeatureSet, WorthScale};
use funjin_env::inspect::{AttackMap, InspectKind, InspectPosition};
use funjin_env::{PieceKind, Position, Side};

// The indices of arrays by owner.
pub(super) const MOVER: usize = 0;
pub(super) const OPPONENT: usize = 1;

/// A piece with fewer slides than this on an open board is not told how many it has.
const FEW_SLIDES: u32 = 8;

/// Which features are going to be asked for.
#[derive(Clone, Copy)]
pub(in crate::sparse) enum Need {
    Pieces,
    /// Those of moves too, which need the attacks on empty squares.
    Moves,
}

/// King steps from each cell to the nearest royal of one side.
#[derive(Default)]
pub(super) struct RoyalDistances {
    royals: Vec<usize>,
    pub steps: Vec<u8>,
}

impl RoyalDistances {
    /// It does nothing unless a royal has moved. `rows` and `columns` are those of each cell.
    #[inline(always)]
    fn update(&mut self, position: &Position, side: Side, rows: &[u8], columns: &[u8]) {
        if !self.steps.is_empty() && position.royal_cells(side).eq(self.royals.iter().copied()) {
            return;
        }
        self.royals.clear();
        self.royals.extend(position.royal_cells(side));
        self.steps.clear();
        self.steps.resize(rows.len(), u8::MAX);
        for &royal in &self.royals {
            let royal_row = rows[royal];
            let royal_column = columns[royal];
            for ((steps, row), column) in self.steps.iter_mut().zip(rows).zip(columns) {
                let distance = row.abs_diff(royal_row).max(column.abs_diff(royal_column));
                *steps = distance.min(*steps);
            }
        }
    }
}

/// Works features out, keeping its memory from one position to the next.
pub(in crate::sparse) struct Extractor {
    pub(super) config: ModelConfig,
    /// Of each cell.
    pub(super) rows: Vec<u8>,
    columns: Vec<u8>,
    /// By owner, each from that owner's seat.
    pub(super) attacks: [AttackMap; 2],
    /// By owner, what an undefended piece faces.
    pub(super) loose: [Threat; 2],
    /// By side to move and then by owner, since royals move seldom but the seat changes at every ply.
    pub(super) distances: [[RoyalDistances; 2]; 2],
    pub(super) aims: Aims,
    /// For each kind, the ranges that count towards its freedom.
    ranges: Vec<[u8; 8]>,
    /// The worth of both armies.
    starting_material: f32,
}

impl Extractor {
    pub fn new(architecture: &Architecture) -> Extractor {
        let Architecture { game, config, inputs } = architecture;
        let FeatureSet::V1 = inputs.features;
        let WorthScale::V1 = inputs.worths;

        let counted_ranges = |kind: &PieceKind| {
            let slides: u32 = kind.ranges().into_iter().map(u32::from).sum();
            if config.mobility && slides >= FEW_SLIDES {
                kind.ranges()
            } else {
                [0; 8]
            }
        };
        let start = game.start();
        Extractor {
            config: config.clone(),
            rows: (0..game.squares()).map(|cell| (cell / game.files()) as u8).collect(),
            columns: (0..game.squares()).map(|cell| (cell % game.files()) as u8).collect(),
            attacks: [AttackMap::blank(game), AttackMap::blank(game)],
            loose: [Threat::Loose; 2],
            distances: Default::default(),
            aims: Aims::new(game),
            ranges: game.kinds().iter().map(counted_ranges).collect(),
            starting_material: start.material(Side::Black) as f32 + start.material(Side::White) as f32,
        }
    }

    /// Maps a position's attacks and royals, for [`pieces`](Self::pieces) and [`moves`](Self::moves).
    #[inline(always)]
    pub fn prepare(&mut self, position: &Position, need: Need) {
        let mover = position.side_to_move();
        let kinds = position.game().kinds();
        let is_emperor = |cell: usize| self.config.attacks && kinds[position.cells()[cell].kind()].is_emperor();
        let has_emperor = position.royal_cells(mover).any(is_emperor);
        let faces_emperor = position.royal_cells(mover.opponent()).any(is_emperor);
        self.loose[MOVER] = Threat::when_loose(has_emperor, faces_emperor);
        self.loose[OPPONENT] = Threat::when_loose(faces_emperor, has_emperor);

        for (owner, side) in [mover, mover.opponent()].into_iter().enumerate() {
            if self.config.attacks {
                match need {
                    Need::Pieces => self.attacks[owner].map_pieces(position, side),
                    Need::Moves => self.attacks[owner].map_all(position, side),
                }
            }
            self.distances[mover.index()][owner].update(position, side, &self.rows, &self.columns);
        }
    }

    /// Visits every piece with its cell, from the mover's seat, and returns the dense inputs.
    #[inline(always)]
    pub fn pieces(
        &self,
        position: &Position,
        occurrences: u32,
        mut visit: impl FnMut(usize, PieceFeatures),
    ) -> [f32; GLOBALS] {
        let mover = position.side_to_move();
        let kinds = position.game().kinds();
        // A cell from one seat is `last - cell` from the other.
        let last = self.rows.len() - 1;
        let mut risks = [Gains::default(); 2];
        for (owner, side) in [mover, mover.opponent()].into_iter().enumerate() {
            let own_attacks = self.attacks[owner].squares();
            let enemy_attacks = self.attacks[1 - owner].squares();
            let distances = &self.distances[mover.index()];
            let to_own = &distances[owner].steps[..];
            let to_enemy = &distances[1 - owner].steps[..];
            position.for_each_piece(
                side,
                #[inline(always)]
                |kind, own_cell| {
                    let attackers = enemy_attacks[last - own_cell];
                    let defenders = own_attacks[own_cell];
                    let mut threat = if defenders.any() {
                        Threat::Defended
                    } else {
                        self.loose[owner]
                    };
                    if attackers.any() {
                        threat = Threat::to_piece(attackers, defenders, kinds[kind].tier());
                    }
                    if threat.is_real() {
                        risks[owner].add(threat.gain(&kinds[kind]));
                    }

                    let cell = if owner == MOVER { own_cell } else { last - own_cell };
                    let freedom = freedom(position.slide_count(side, own_cell, self.ranges[kind]));
                    let nearness = nearness(to_own[cell], to_enemy[cell]);
                    visit(cell, PieceFeatures::new(2 * kind + owner, threat, nearness, freedom));
                },
            );
        }
        if self.config.summary {
            summary::full(position, occurrences, risks, self.starting_material)
        } else {
            summary::plain(position, occurrences)
        }
    }
}

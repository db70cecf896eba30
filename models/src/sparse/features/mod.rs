//! What the network is told about a position and its moves: which table rows to use.

mod aims;
mod moves;
mod summary;
mod threat;

pub(super) use moves::{MoveRows, MoveSink, TACTICS};
pub(super) use summary::GLOBALS;
pub(super) use threat::THREATS;

use crate::ModelConfig;
use aims::Aims;
use funjin_env::inspect::{AttackMap, InspectKind, InspectPosition};
use funjin_env::{Game, Position, Side};
use summary::Gains;
use threat::Threat;

/// Four distances from an enemy royal, two from an own royal, and neither.
pub(super) const NEARNESSES: usize = 7;
/// The classes of [`freedom`].
pub(super) const FREEDOMS: usize = 5;
/// A piece with fewer slides than this on an open board is not told how many it has.
const FEW_SLIDES: u32 = 8;

/// A piece's rows, packed so that one comparison shows whether it has changed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct PieceFeatures(u32);

impl PieceFeatures {
    pub const NONE: PieceFeatures = PieceFeatures(u32::MAX);

    #[inline(always)]
    pub fn code(self) -> usize {
        (self.0 >> 12) as usize
    }

    #[inline(always)]
    pub fn threat_row(self) -> usize {
        self.code() * THREATS + (self.0 >> 4 & 15) as usize
    }

    #[inline(always)]
    pub fn nearness_row(self) -> usize {
        self.code() * NEARNESSES + (self.0 & 15) as usize
    }

    #[inline(always)]
    pub fn freedom_row(self) -> usize {
        self.code() * FREEDOMS + (self.0 >> 8 & 15) as usize
    }

    /// Each side has its own square vectors.
    #[inline(always)]
    pub fn square_row(self, cell: usize) -> usize {
        2 * cell + (self.code() & 1)
    }
}

#[inline(always)]
fn nearness(to_own: u8, to_enemy: u8) -> usize {
    const BY_ENEMY: [u8; 8] = [0, 0, 1, 2, 3, 3, 6, 6];
    const BY_OWN: [u8; 4] = [6, 4, 5, 6];
    BY_ENEMY[usize::from(to_enemy.min(7))]
        .min(BY_OWN[usize::from(to_own.min(3))])
        .into()
}

/// Groups the number of squares that a piece can slide to.
#[inline(always)]
fn freedom(slides: u8) -> usize {
    const CLASSES: [u8; 16] = [0, 0, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 4];
    CLASSES[usize::from(slides.min(15))].into()
}

/// King steps from each cell to the nearest royal of one side.
#[derive(Default)]
struct RoyalDistances {
    royals: Vec<usize>,
    steps: Vec<u8>,
}

/// Works features out, keeping its memory from one position to the next.
pub(super) struct Extractor {
    rows: Vec<u8>,
    columns: Vec<u8>,
    /// The mover's, then the opponent's.
    attacks: [AttackMap; 2],
    /// In the same order, what an undefended piece faces.
    loose: [Threat; 2],
    /// By side to move, since royals move seldom but the seat changes at every ply.
    distances: [[RoyalDistances; 2]; 2],
    aims: Aims,
    config: ModelConfig,
    /// For each kind, the ranges that count towards its freedom.
    ranges: Vec<[u8; 8]>,
    /// The worth of both armies at the start.
    material: f32,
}

impl Extractor {
    pub fn new(game: &Game, config: &ModelConfig) -> Extractor {
        let counts =
            |ranges: &[u8; 8]| config.mobility && ranges.iter().copied().map(u32::from).sum::<u32>() >= FEW_SLIDES;
        Extractor {
            rows: (0..game.squares()).map(|cell| (cell / game.files()) as u8).collect(),
            columns: (0..game.squares()).map(|cell| (cell % game.files()) as u8).collect(),
            attacks: [(); 2].map(|()| AttackMap::blank(game)),
            distances: Default::default(),
            loose: [Threat::Loose; 2],
            aims: Aims::new(game),
            config: config.clone(),
            ranges: game
                .kinds()
                .iter()
                .map(|kind| Some(kind.ranges()).filter(counts).unwrap_or_default())
                .collect(),
            material: Side::BOTH.map(|side| game.start().material(side) as f32).iter().sum(),
        }
    }

    /// Looks at a position: enough for [`pieces`](Self::pieces), and with `for_moves` for
    /// [`moves`](Self::moves) too.
    #[inline(always)]
    pub fn survey(&mut self, position: &Position, for_moves: bool) {
        let (mover, kinds) = (position.side_to_move(), position.game().kinds());
        let is_emperor = |cell: usize| self.config.attacks && kinds[position.cells()[cell].kind()].is_emperor();
        let [own, enemy] = [mover, mover.opponent()].map(|side| position.royal_cells(side).any(is_emperor));
        self.loose = [Threat::when_loose(own, enemy), Threat::when_loose(enemy, own)];
        for (owner, side) in [mover, mover.opponent()].into_iter().enumerate() {
            match for_moves {
                _ if !self.config.attacks => {}
                true => self.attacks[owner].map_all(position, side),
                false => self.attacks[owner].map_pieces(position, side),
            }
            let RoyalDistances { royals, steps } = &mut self.distances[mover.index()][owner];
            if steps.is_empty() || !position.royal_cells(side).eq(royals.iter().copied()) {
                royals.clear();
                royals.extend(position.royal_cells(side));
                steps.clear();
                steps.resize(self.rows.len(), u8::MAX);
                for (row, column) in royals.iter().map(|&royal| (self.rows[royal], self.columns[royal])) {
                    for ((steps, r), c) in steps.iter_mut().zip(&self.rows).zip(&self.columns) {
                        *steps = (*steps).min(r.abs_diff(row).max(c.abs_diff(column)));
                    }
                }
            }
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
        let (mover, kinds, last) = (position.side_to_move(), position.game().kinds(), self.rows.len() - 1);
        let mut risks = [Gains::default(); 2];
        for (owner, side) in [mover, mover.opponent()].into_iter().enumerate() {
            let (own, enemy) = (self.attacks[owner].squares(), self.attacks[1 - owner].squares());
            let distances = &self.distances[mover.index()];
            let (to_own, to_enemy) = (&distances[owner].steps[..], &distances[1 - owner].steps[..]);
            position.for_each_piece(
                side,
                #[inline(always)]
                |kind, square| {
                    let cell = if owner == 0 { square } else { last - square };
                    let (attackers, defenders) = (enemy[last - square], own[square]);
                    let mut threat = if defenders.any() {
                        Threat::Defended
                    } else {
                        self.loose[owner]
                    };
                    if attackers.any() {
                        threat = Threat::of(attackers, defenders.any(), defenders.several(), kinds[kind].tier());
                    }
                    if threat.is_real() {
                        risks[owner].add(threat.gain(&kinds[kind]));
                    }
                    let freedom = freedom(position.slide_count(side, square, self.ranges[kind]));
                    let classes = freedom << 8 | (threat as usize) << 4 | nearness(to_own[cell], to_enemy[cell]);
                    visit(cell, PieceFeatures(((2 * kind + owner) << 12 | classes) as u32));
                },
            );
        }
        match self.config.summary {
            true => summary::full(position, occurrences, risks, self.material),
            false => summary::plain(position, occurrences),
        }
    }
}

#[cfg(test)]
mod tests;

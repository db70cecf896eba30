//! What a piece would attack or defend from the square that it moves to.
//!
//! Lines are drawn outwards from the few pieces that matter, so that a move costs one look-up.

use funjin_env::inspect::{DIRECTIONS, InspectKind, InspectPosition};
use funjin_env::{Game, PieceKind, Position, Side};

// Each direction has one byte of a `u64`, so that all eight are worked on together.
const ONES: u64 = u64::from_le_bytes([1; 8]);
const TOPS: u64 = ONES << 7;

// A target's byte: its tier, and these.
/// The top bit of a tier.
const DEAR: u8 = 4;
/// With this, the tier is above any attacker's.
pub(super) const LOOSE: u8 = 8;
pub(super) const ROYAL: u8 = 16;
/// An own piece in danger.
pub(super) const NEEDY: u8 = 32;
const TIER_AND_LOOSE: u64 = ONES * 15;

/// What a move takes aim at.
pub(super) struct Aim {
    pub checks: bool,
    pub defends: bool,
    /// Among loose or dearer enemies: 0 for none, 1 for a cheap one, 2 for a dear one, 3 for several.
    pub attacks: usize,
}

/// For each cell and direction, from the mover's seat: the target in clear sight, and its distance.
pub(super) struct Aims {
    steps: [isize; 8],
    targets: Vec<[u8; 8]>,
    distances: Vec<[u8; 8]>,
    /// Room for the cell and the byte of every piece, before its lines are drawn.
    pub pending: Vec<(u16, u8)>,
}

/// The top bit of each byte in which `a` is at least `b`. Bytes are below 128.
#[inline(always)]
fn at_least(a: u64, b: u64) -> u64 {
    ((a | TOPS) - b) & TOPS
}

#[inline(always)]
fn any_has(bytes: u64, flag: u8) -> bool {
    bytes & (ONES * u64::from(flag)) != 0
}

impl Aims {
    pub fn new(game: &Game) -> Aims {
        let step = |(rows, columns): (i8, i8)| isize::from(rows) * game.files() as isize + isize::from(columns);
        Aims {
            steps: DIRECTIONS.map(step),
            targets: vec![[0; 8]; game.squares()],
            distances: vec![[0; 8]; game.squares()],
            pending: vec![(0, 0); game.squares()],
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.targets.fill([0; 8]);
    }

    /// Draws the lines to the piece on a cell of the mover's seat.
    #[inline(always)]
    pub fn add(&mut self, position: &Position, mover: Side, cell: usize, target: u8) {
        for (direction, length) in position.horizon(mover, cell).into_iter().enumerate() {
            let opposite = direction ^ 4;
            let mut from = cell;
            for distance in 1..length + 1 {
                from = from.wrapping_add_signed(self.steps[direction]);
                self.targets[from][opposite] = target;
                self.distances[from][opposite] = distance;
            }
        }
    }

    #[inline(always)]
    pub fn at(&self, cell: usize, kind: &PieceKind) -> Aim {
        let ranges = u64::from_le_bytes(kind.ranges());
        let distances = u64::from_le_bytes(self.distances[cell]);
        let in_range = (at_least(ranges, distances) >> 7) * 0xff;
        let targets = u64::from_le_bytes(self.targets[cell]) & in_range;

        // The top bit of each direction in which a loose or dearer enemy stands.
        let victims = at_least(targets & TIER_AND_LOOSE, ONES * u64::from(kind.tier() + 1));
        let has_several = victims & victims.wrapping_sub(1) != 0;
        // The shift brings each top bit to the place of `DEAR`.
        let has_dear = any_has(targets & victims >> 5, DEAR);
        let single_class = usize::from(victims != 0) + usize::from(has_dear);
        Aim {
            checks: any_has(targets, ROYAL),
            defends: any_has(targets, NEEDY),
            attacks: if has_several { 3 } else { single_class },
        }
    }
}

//! What a piece would attack or defend from the square that it moves to.
//!
//! Lines are drawn outwards from the few pieces that matter, so that a move costs one look-up.

use funjin_env::inspect::{DIRECTIONS, InspectKind, InspectPosition};
use funjin_env::{Game, PieceKind, Position, Side};

const ONES: u64 = u64::from_le_bytes([1; 8]);
const TOPS: u64 = ONES << 7;

// A target's byte: its tier, and these.
const DEAR: u8 = 4;
pub(super) const LOOSE: u8 = 8;
pub(super) const ROYAL: u8 = 16;
/// An own piece in danger.
pub(super) const NEEDY: u8 = 32;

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
}

/// The top bit of each byte in which `a` is at least `b`. Bytes are below 128.
#[inline(always)]
fn at_least(a: u64, b: u64) -> u64 {
    ((a | TOPS) - b) & TOPS
}

impl Aims {
    pub fn new(game: &Game) -> Aims {
        Aims {
            steps: DIRECTIONS.map(|(rows, columns)| isize::from(rows) * game.files() as isize + isize::from(columns)),
            targets: vec![[0; 8]; game.squares()],
            distances: vec![[0; 8]; game.squares()],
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
            let mut from = cell;
            for distance in 1..length + 1 {
                from = from.wrapping_add_signed(self.steps[direction]);
                (self.targets[from][direction ^ 4], self.distances[from][direction ^ 4]) = (target, distance);
            }
        }
    }

    #[inline(always)]
    pub fn at(&self, cell: usize, kind: &PieceKind) -> Aim {
        let reached = at_least(
            u64::from_le_bytes(kind.ranges()),
            u64::from_le_bytes(self.distances[cell]),
        );
        let seen = u64::from_le_bytes(self.targets[cell]) & ((reached >> 7) * 0xff);
        let any = |among: u64, flag: u8| among & (ONES * u64::from(flag)) != 0;
        let prizes = at_least(seen & (ONES * 15), ONES * u64::from(kind.tier() + 1));
        let one = usize::from(prizes != 0) + usize::from(any(seen & prizes >> 5, DEAR));
        Aim {
            checks: any(seen, ROYAL),
            defends: any(seen, NEEDY),
            attacks: if prizes & prizes.wrapping_sub(1) != 0 { 3 } else { one },
        }
    }
}

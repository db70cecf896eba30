//! Moves as numbers, and the squares that they stand for.

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// A move's number in its game's table. It means the same squares, from the mover's seat, in every
/// position.
///
/// 0 is the pass. The rest go by origin, in the order of a plane's cells. Within an origin come the
/// slides by direction (clockwise from forward) and distance, the other plain moves by destination,
/// the captures in passing, and then the promoting twins of all these.
///
/// ```
/// use funjin_env::{Action, Episode, Game};
///
/// let chu = Game::load("chu")?;
/// let action = Episode::new(chu.start()).parse_move("7i7h")?;
/// let route = chu.route(action).unwrap();
/// assert_eq!(route.from() - route.to(), chu.files());
/// assert_eq!(chu.route(Action::PASS), None);
/// # Ok::<(), funjin_env::Error>(())
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable, Serialize, Deserialize)]
#[repr(transparent)]
pub struct Action(pub u32);

impl Action {
    /// The pass, in every game.
    pub const PASS: Action = Action(0);

    /// Its index in a mask.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The squares of the longest move: an origin, three captures in passing and a destination.
pub(crate) const MOST_SQUARES: usize = 5;

const SQUARE_BITS: u32 = 12;
const SQUARE: u64 = (1 << SQUARE_BITS) - 1;
const PROMOTES: u64 = 1 << (2 * SQUARE_BITS);
const VIA_SHIFT: u32 = 2 * SQUARE_BITS + 1;

/// The squares of an action, numbered as the cells of a plane: from the mover's seat.
// From the lowest bit: the origin, the destination, whether it promotes, and one more than each square captured in passing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Route(u64);

impl Route {
    pub(crate) fn new(from: usize, via: &[usize], to: usize, promotes: bool) -> Route {
        let mut legs = 0;
        for &square in via.iter().rev() {
            legs = legs << SQUARE_BITS | (square as u64 + 1);
        }
        let plain = Route(from as u64 | (to as u64) << SQUARE_BITS | legs << VIA_SHIFT);
        if promotes { plain.promoting() } else { plain }
    }

    /// The same squares, with the choice to promote.
    pub(crate) fn promoting(self) -> Route {
        Route(self.0 | PROMOTES)
    }

    /// Where the piece starts.
    #[inline(always)]
    pub fn from(&self) -> usize {
        (self.0 & SQUARE) as usize
    }

    /// Where it ends.
    #[inline(always)]
    pub fn to(&self) -> usize {
        (self.0 >> SQUARE_BITS & SQUARE) as usize
    }

    /// The squares captured in passing, in the order visited. Those that a sweep clears are not among them.
    #[inline(always)]
    pub fn via(&self) -> impl Iterator<Item = usize> + use<> {
        let mut legs = self.0 >> VIA_SHIFT;
        std::iter::from_fn(move || {
            let square = (legs & SQUARE).checked_sub(1)?;
            legs >>= SQUARE_BITS;
            Some(square as usize)
        })
    }

    /// The squares after the origin, on each of which it may capture.
    #[inline(always)]
    pub(crate) fn visited(&self) -> impl Iterator<Item = usize> + use<> {
        self.via().chain([self.to()])
    }

    /// Whether it captures in passing.
    #[inline(always)]
    pub fn has_via(&self) -> bool {
        self.0 >> VIA_SHIFT != 0
    }

    /// Whether the mover chooses to promote.
    #[inline(always)]
    pub fn promotes(&self) -> bool {
        self.0 & PROMOTES != 0
    }
}

impl std::fmt::Debug for Route {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Route")
            .field("from", &self.from())
            .field("via", &Vec::from_iter(self.via()))
            .field("to", &self.to())
            .field("promotes", &self.promotes())
            .finish()
    }
}

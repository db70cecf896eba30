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

/// The squares of the longest move: an origin, two captures in passing and a destination.
pub(crate) const MOST_SQUARES: usize = 4;

const NO_SQUARE: u16 = 0x7fff;
const PROMOTES: u16 = 0x8000;

/// The squares of an action, numbered as the cells of a plane: from the mover's seat.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Route {
    from: u16,
    to: u16,
    via: [u16; 2],
}

impl Route {
    pub(crate) fn new(from: usize, via: &[usize], to: usize, promotes: bool) -> Route {
        let plain = Route {
            from: from as u16,
            to: to as u16,
            via: [0, 1].map(|leg| via.get(leg).map_or(NO_SQUARE, |&square| square as u16)),
        };
        if promotes { plain.promoting() } else { plain }
    }

    /// The same squares, with the choice to promote.
    pub(crate) fn promoting(self) -> Route {
        Route {
            to: self.to | PROMOTES,
            ..self
        }
    }

    /// Where the piece starts.
    #[inline(always)]
    pub fn from(&self) -> usize {
        self.from.into()
    }

    /// Where it ends.
    #[inline(always)]
    pub fn to(&self) -> usize {
        (self.to & !PROMOTES).into()
    }

    /// The squares captured in passing, in the order visited.
    #[inline(always)]
    pub fn via(&self) -> impl Iterator<Item = usize> + use<> {
        self.via
            .into_iter()
            .take_while(|&square| square != NO_SQUARE)
            .map(usize::from)
    }

    /// The squares after the origin, on each of which it may capture.
    #[inline(always)]
    pub(crate) fn visited(&self) -> impl Iterator<Item = usize> + use<> {
        self.via().chain([self.to()])
    }

    /// Whether it captures in passing.
    #[inline(always)]
    pub fn has_via(&self) -> bool {
        self.via[0] != NO_SQUARE
    }

    /// Whether the mover chooses to promote.
    #[inline(always)]
    pub fn promotes(&self) -> bool {
        self.to & PROMOTES != 0
    }
}

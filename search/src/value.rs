//! What a position is worth.

use funjin_env::{Ending, Position, Side};
use serde::{Deserialize, Serialize};

/// A lead of this many times the square root of all material on the board is worth a score of a half.
/// The root makes a piece count for more as the board empties.
const CLEAR_LEAD: f32 = 15.0;

/// The prospects of the side to move.
///
/// ```
/// let value = funjin_search::Value { score: 0.5, draw: 0.25 };
/// assert_eq!(value.chances(), [0.625, 0.25, 0.125]);
/// assert_eq!(value.flipped().chances(), [0.125, 0.25, 0.625]);
/// ```
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Value {
    /// The chance of winning less the chance of losing: -1 to 1.
    pub score: f32,
    /// The chance of a draw.
    pub draw: f32,
}

impl Value {
    /// A certain win.
    pub const WIN: Value = Value { score: 1.0, draw: 0.0 };
    /// A certain draw.
    pub const DRAW: Value = Value { score: 0.0, draw: 1.0 };
    /// A certain loss.
    pub const LOSS: Value = Value { score: -1.0, draw: 0.0 };

    /// What an ending is to one side; `None` for a truncation, which is no result.
    pub fn of_ending(ending: Ending, side: Side) -> Option<Value> {
        match ending {
            Ending::Won { .. } => Some(Value {
                score: ending.reward(side),
                draw: 0.0,
            }),
            Ending::Drawn(_) => Some(Value::DRAW),
            Ending::Truncated => None,
        }
    }

    /// The prospects of a side that leads by this much [worth](funjin_env::PieceKind::worth), by material alone.
    pub fn of_lead(lead: f32, position: &Position) -> Value {
        let material = position.material(Side::Black) as f32 + position.material(Side::White) as f32;
        // Unlike tanh this never quite flattens, so a side that is far ahead still has a reason to go on.
        let score = lead / (lead.abs() + CLEAR_LEAD * (material + 1.0).sqrt());
        Value { score, draw: 0.0 }
    }

    /// The chances of a win, a draw and a loss.
    pub fn chances(self) -> [f32; 3] {
        let decisive = 1.0 - self.draw;
        let win = (decisive + self.score) / 2.0;
        let loss = (decisive - self.score) / 2.0;
        [win, self.draw, loss].map(|chance| chance.clamp(0.0, 1.0))
    }

    /// The same prospects as the other side sees them.
    #[inline]
    pub fn flipped(self) -> Value {
        Value {
            score: -self.score,
            draw: self.draw,
        }
    }

    /// Moves a share `weight` of the way to `other`.
    pub fn blend(self, other: Value, weight: f32) -> Value {
        Value {
            score: self.score + weight * (other.score - self.score),
            draw: self.draw + weight * (other.draw - self.draw),
        }
    }

    /// The nearest value that is in range. Unlike `clamp`, `max` and `min` also turn a NaN into a number.
    #[allow(clippy::manual_clamp)]
    #[inline]
    pub(crate) fn in_range(self) -> Value {
        Value {
            score: self.score.max(-1.0).min(1.0),
            draw: self.draw.max(0.0).min(1.0),
        }
    }
}

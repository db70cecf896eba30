//! How a game ends.

use crate::Side;
use serde::{Deserialize, Serialize};
use std::fmt;

/// Why the rules give a side the game.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WinReason {
    /// The loser has no royal left.
    RoyalsLost,
    /// The loser has nothing left but one royal.
    BareKing,
    /// The loser had no legal move.
    NoMoves,
    /// The loser gave check on every move of a repetition.
    PerpetualCheck,
    /// The loser attacked something on every move of a repetition.
    PerpetualChase,
}

/// Why the rules call a game drawn.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawReason {
    /// A position was repeated, and neither side is to blame.
    Repetition,
    /// Each side has one royal and nothing else.
    LoneRoyals,
    /// The side that would have won lacks the material that the rules ask of a winner.
    TooWeakToWin,
}

/// How an episode ended. In JSON it is `{"result": "b", "reason": "royals-lost"}`.
///
/// ```
/// use funjin_env::{Ending, Side};
///
/// let ending = Ending::from_words("w", "bare-king").unwrap();
/// assert_eq!(ending.reward(Side::Black), -1.0);
/// assert_eq!(ending.to_string(), "White wins (bare-king)");
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Spelled", try_from = "Spelled")]
pub enum Ending {
    /// One side won.
    Won {
        /// That side.
        winner: Side,
        /// How.
        by: WinReason,
    },
    /// Neither side won.
    Drawn(DrawReason),
    /// Stopped at the ply cap; the true result is unknown.
    Truncated,
}

impl Ending {
    /// The winner, if there is one.
    pub fn winner(self) -> Option<Side> {
        match self {
            Ending::Won { winner, .. } => Some(winner),
            _ => None,
        }
    }

    /// 1 if `side` won, -1 if it lost, and otherwise 0.
    pub fn reward(self, side: Side) -> f32 {
        match self.winner() {
            Some(winner) if winner == side => 1.0,
            Some(_) => -1.0,
            None => 0.0,
        }
    }

    /// `"b"`, `"w"`, `"draw"` or `"truncated"`.
    pub fn result(self) -> &'static str {
        match self {
            Ending::Won { winner, .. } => winner.letter(),
            Ending::Drawn(_) => "draw",
            Ending::Truncated => "truncated",
        }
    }

    /// The cause, in kebab-case.
    pub fn reason(self) -> &'static str {
        match self {
            Ending::Won { by, .. } => match by {
                WinReason::RoyalsLost => "royals-lost",
                WinReason::BareKing => "bare-king",
                WinReason::NoMoves => "no-moves",
                WinReason::PerpetualCheck => "perpetual-check",
                WinReason::PerpetualChase => "perpetual-chase",
            },
            Ending::Drawn(by) => match by {
                DrawReason::Repetition => "repetition",
                DrawReason::LoneRoyals => "lone-royals",
                DrawReason::TooWeakToWin => "too-weak-to-win",
            },
            Ending::Truncated => "ply-cap",
        }
    }

    /// The ending with this [result](Ending::result) and [reason](Ending::reason).
    pub fn from_words(result: &str, reason: &str) -> Option<Ending> {
        use {DrawReason::*, WinReason::*};
        let mut endings = vec![Ending::Truncated];
        endings.extend([Repetition, LoneRoyals, TooWeakToWin].map(Ending::Drawn));
        for by in [RoyalsLost, BareKing, NoMoves, PerpetualCheck, PerpetualChase] {
            endings.extend(Side::BOTH.map(|winner| Ending::Won { winner, by }));
        }
        endings
            .into_iter()
            .find(|ending| ending.result() == result && ending.reason() == reason)
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Ending::Won { winner, .. } => write!(f, "{winner} wins ({})", self.reason()),
            _ => write!(f, "{} ({})", self.result(), self.reason()),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Spelled {
    result: String,
    reason: String,
}

impl From<Ending> for Spelled {
    fn from(ending: Ending) -> Spelled {
        Spelled {
            result: ending.result().into(),
            reason: ending.reason().into(),
        }
    }
}

impl TryFrom<Spelled> for Ending {
    type Error = String;

    fn try_from(Spelled { result, reason }: Spelled) -> Result<Ending, String> {
        Ending::from_words(&result, &reason).ok_or_else(|| format!("unknown ending `{result}` by `{reason}`"))
    }
}

//! How a game between players ends: by the rules, or by the referee's decision.

use funjin_env::{Ending, Side};
use serde::{Deserialize, Serialize};
use std::fmt;

/// Why a player forfeits a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Forfeit {
    /// Its process ended.
    Crash,
    /// It stopped answering.
    Hang,
    /// Its answer was no move at all.
    Garbage,
    /// It made an illegal move, or refused a legal one.
    IllegalMove,
    /// Its clock ran out.
    Time,
}

/// How a game ended. In JSON it is `{"result": "b", "reason": "resignation"}`, as an [`Ending`] is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "Spelled", try_from = "Spelled")]
#[non_exhaustive]
pub enum Outcome {
    /// By the rules, or at the ply cap.
    Rules(Ending),
    /// At the ply cap, this side had clearly more material.
    Adjudicated(Side),
    /// One side gave up.
    Resigned {
        /// The other side.
        winner: Side,
    },
    /// One side failed to play.
    Forfeited {
        /// The other side.
        winner: Side,
        /// How it failed.
        by: Forfeit,
    },
    /// The players agreed on a draw.
    Agreed,
    /// An outside engine follows other rules at this point, so the true result is unknown.
    Disputed,
}

impl Outcome {
    /// The winner, if there is one.
    pub fn winner(self) -> Option<Side> {
        match self {
            Outcome::Rules(ending) => ending.winner(),
            Outcome::Adjudicated(winner) | Outcome::Resigned { winner } | Outcome::Forfeited { winner, .. } => {
                Some(winner)
            }
            Outcome::Agreed | Outcome::Disputed => None,
        }
    }

    /// `"b"`, `"w"`, `"draw"` or `"truncated"`.
    pub fn result(self) -> &'static str {
        match (self, self.winner()) {
            (_, Some(winner)) => winner.letter(),
            (Outcome::Rules(ending), _) => ending.result(),
            (Outcome::Agreed, _) => "draw",
            _ => "truncated",
        }
    }

    /// The cause, in kebab-case.
    pub fn reason(self) -> &'static str {
        match self {
            Outcome::Rules(ending) => ending.reason(),
            Outcome::Adjudicated(_) => "adjudication",
            Outcome::Resigned { .. } => "resignation",
            Outcome::Forfeited { by: Forfeit::Crash, .. } => "crash",
            Outcome::Forfeited { by: Forfeit::Hang, .. } => "hang",
            Outcome::Forfeited {
                by: Forfeit::Garbage, ..
            } => "garbage",
            Outcome::Forfeited {
                by: Forfeit::IllegalMove,
                ..
            } => "illegal-move",
            Outcome::Forfeited { by: Forfeit::Time, .. } => "time",
            Outcome::Agreed => "agreement",
            Outcome::Disputed => "rules-differ",
        }
    }
}

impl From<Ending> for Outcome {
    fn from(ending: Ending) -> Outcome {
        Outcome::Rules(ending)
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.winner() {
            Some(winner) => write!(f, "{winner} wins ({})", self.reason()),
            None => write!(f, "{} ({})", self.result(), self.reason()),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Spelled {
    result: String,
    reason: String,
}

impl From<Outcome> for Spelled {
    fn from(outcome: Outcome) -> Spelled {
        Spelled {
            result: outcome.result().into(),
            reason: outcome.reason().into(),
        }
    }
}

impl TryFrom<Spelled> for Outcome {
    type Error = String;

    fn try_from(Spelled { result, reason }: Spelled) -> Result<Outcome, String> {
        use Forfeit::*;
        let wins = Side::BOTH.into_iter().flat_map(|winner| {
            let forfeits = [Crash, Hang, Garbage, IllegalMove, Time].map(|by| Outcome::Forfeited { winner, by });
            forfeits
                .into_iter()
                .chain([Outcome::Adjudicated(winner), Outcome::Resigned { winner }])
        });
        wins.chain([Outcome::Agreed, Outcome::Disputed])
            .chain(Ending::from_words(&result, &reason).map(Outcome::Rules))
            .find(|outcome| (outcome.result(), outcome.reason()) == (&result, &reason))
            .ok_or_else(|| format!("unknown ending `{result}` by `{reason}`"))
    }
}

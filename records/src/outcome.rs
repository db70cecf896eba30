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
    /// It did not come to play.
    Absence,
}

impl Forfeit {
    const ALL: [Forfeit; 6] = [
        Forfeit::Crash,
        Forfeit::Hang,
        Forfeit::Garbage,
        Forfeit::IllegalMove,
        Forfeit::Time,
        Forfeit::Absence,
    ];

    fn reason(self) -> &'static str {
        match self {
            Forfeit::Crash => "crash",
            Forfeit::Hang => "hang",
            Forfeit::Garbage => "garbage",
            Forfeit::IllegalMove => "illegal-move",
            Forfeit::Time => "time",
            Forfeit::Absence => "absence",
        }
    }
}

/// How a game ended. In JSON it is `{"result": "b", "reason": "resignation"}`, as an [`Ending`] is.
///
/// ```
/// use funjin_env::Side;
/// use funjin_records::Outcome;
///
/// let outcome = Outcome::Resigned { winner: Side::White };
/// assert_eq!(outcome.result(), "w");
/// assert_eq!(outcome.to_string(), "White wins (resignation)");
/// ```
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
    /// A record stops at a mate, before the royal is captured.
    Mated {
        /// The side that gave it.
        winner: Side,
    },
    /// A record gives this result, for no reason that the rules or the other outcomes have.
    Stated {
        /// `None` for a draw.
        winner: Option<Side>,
    },
}

impl Outcome {
    /// The winner, if there is one.
    pub fn winner(self) -> Option<Side> {
        match self {
            Outcome::Rules(ending) => ending.winner(),
            Outcome::Adjudicated(winner)
            | Outcome::Resigned { winner }
            | Outcome::Forfeited { winner, .. }
            | Outcome::Mated { winner } => Some(winner),
            Outcome::Stated { winner } => winner,
            Outcome::Agreed | Outcome::Disputed => None,
        }
    }

    /// `"b"`, `"w"`, `"draw"` or `"truncated"`.
    pub fn result(self) -> &'static str {
        match (self, self.winner()) {
            (_, Some(winner)) => winner.letter(),
            (Outcome::Rules(ending), _) => ending.result(),
            (Outcome::Agreed | Outcome::Stated { .. }, _) => "draw",
            _ => "truncated",
        }
    }

    /// The cause, in kebab-case.
    pub fn reason(self) -> &'static str {
        match self {
            Outcome::Rules(ending) => ending.reason(),
            Outcome::Adjudicated(_) => "adjudication",
            Outcome::Resigned { .. } => "resignation",
            Outcome::Forfeited { by, .. } => by.reason(),
            Outcome::Mated { .. } => "mate",
            Outcome::Stated { .. } => "as-recorded",
            Outcome::Agreed => "agreement",
            Outcome::Disputed => "rules-differ",
        }
    }

    /// The outcome that is displayed so.
    pub(crate) fn from_text(text: &str) -> Option<Outcome> {
        let (result, reason) = text.strip_suffix(')')?.split_once(" (")?;
        let winner = Side::BOTH.into_iter().find(|side| result == format!("{side} wins"));
        Outcome::from_words(winner.map_or(result, |side| side.letter()), reason)
    }

    fn from_words(result: &str, reason: &str) -> Option<Outcome> {
        if let Some(ending) = Ending::from_words(result, reason) {
            return Some(Outcome::Rules(ending));
        }

        let mut others = vec![Outcome::Agreed, Outcome::Disputed, Outcome::Stated { winner: None }];
        for winner in Side::BOTH {
            others.extend([
                Outcome::Adjudicated(winner),
                Outcome::Resigned { winner },
                Outcome::Mated { winner },
                Outcome::Stated { winner: Some(winner) },
            ]);
            others.extend(Forfeit::ALL.map(|by| Outcome::Forfeited { winner, by }));
        }
        others
            .into_iter()
            .find(|outcome| outcome.result() == result && outcome.reason() == reason)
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
        Outcome::from_words(&result, &reason).ok_or_else(|| format!("unknown ending `{result}` by `{reason}`"))
    }
}

//! What a review says of a move.

use funjin_env::Action;
use funjin_search::{Analysis, Variation};

/// How bad a move was.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[non_exhaustive]
pub enum Mark {
    /// It cost 0.05 or more.
    #[serde(rename = "?!")]
    Inaccuracy,
    /// It cost 0.10 or more.
    #[serde(rename = "?")]
    Mistake,
    /// It cost 0.15 or more, or allowed a proven loss when another move did not.
    #[serde(rename = "??")]
    Blunder,
}

impl Mark {
    pub(super) fn of_cost(cost: f32) -> Option<Mark> {
        match cost {
            0.15.. => Some(Mark::Blunder),
            0.10.. => Some(Mark::Mistake),
            0.05.. => Some(Mark::Inaccuracy),
            _ => None,
        }
    }

    /// `?!`, `?` or `??`.
    pub fn symbol(self) -> &'static str {
        match self {
            Mark::Inaccuracy => "?!",
            Mark::Mistake => "?",
            Mark::Blunder => "??",
        }
    }
}

/// One move of a game, in the light of the rest.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Its index in the record's moves.
    pub index: usize,
    /// The move.
    pub played: Action,
    /// The position before it. The lines are revised by what came later, so the first is worth `chance`.
    pub analysis: Analysis,
    /// The mover's expected score before the move, from 0 to 1.
    pub chance: f32,
    /// How much of that the move gave away.
    pub cost: f32,
    /// How bad that is.
    pub mark: Option<Mark>,
}

impl ReviewedMove {
    /// What should have been played instead of a marked move.
    pub fn better(&self) -> Option<&Variation> {
        self.mark.and(self.analysis.lines.first())
    }

    /// Whether the game turned here: the move is a mistake or a blunder.
    pub fn is_turning_point(&self) -> bool {
        self.mark >= Some(Mark::Mistake)
    }
}

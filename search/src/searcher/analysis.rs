//! What a searcher makes of a position: its best moves, with their prospects and lines.

use crate::calibration::Calibration;
use crate::proof::Proof;
use crate::report::Line;
use crate::value::Value;
use funjin_env::{Action, Ending, Episode, Position, Side};
use std::time::Duration;

/// The lead of a certain win.
pub(super) const MAX_LEAD: i32 = 3000;

/// A move, with the play expected to follow it.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Variation {
    /// The move, then the best replies. It is never empty.
    pub moves: Vec<Action>,
    /// The mover's chances after the move, if a network gives them. See [`Calibration`].
    pub value: Option<Value>,
    /// The mover's lead: for `material` in piece worth, and for a network the Elo difference that
    /// would give the same expected score.
    pub lead: i32,
    /// The move's result, if it is proven.
    pub proof: Option<Proof>,
    /// A network's simulations through the move.
    pub visits: u32,
}

impl Variation {
    /// A move about which nothing more is known.
    pub fn of_move(action: Action) -> Variation {
        Variation {
            moves: vec![action],
            value: None,
            lead: 0,
            proof: None,
            visits: 0,
        }
    }

    /// A move that ends the game.
    pub fn ending_with(action: Action, ending: Ending, mover: Side) -> Variation {
        let proof = Proof::of_ending(ending, mover.opponent()).before();
        Variation {
            value: Some(proof.value()),
            lead: elo(proof.value()),
            proof: Some(proof),
            ..Variation::of_move(action)
        }
    }

    /// A tree's line, with its value made a chance.
    pub(super) fn of_line(line: Line, calibration: Option<Calibration>) -> Variation {
        let value = match calibration {
            Some(calibration) if line.proof.is_none() => calibration.apply(line.value),
            _ => line.value,
        };
        Variation {
            moves: line.actions,
            value: Some(value),
            lead: elo(value),
            proof: line.proof,
            visits: line.visits,
        }
    }

    /// The line of the move that led to this one's position, for the side that made it.
    pub fn preceded_by(&self, action: Action) -> Variation {
        Variation {
            moves: [&[action], &self.moves[..]].concat(),
            value: self.value.map(Value::flipped),
            lead: -self.lead,
            proof: self.proof.map(Proof::before),
            visits: 0,
        }
    }

    /// The mover's expected score from 0 to 1, a draw being a half. Without a network or a proof, it is a rough
    /// guess from the lead in material.
    pub fn chance(&self, position: &Position) -> f32 {
        let value = match (self.proof, self.value) {
            (Some(proof), _) => proof.value(),
            (None, Some(value)) => value,
            (None, None) => Value::of_lead(self.lead as f32, position),
        };
        (1.0 + value.score) / 2.0
    }

    /// The canonical text of the moves, when played from `episode`.
    pub fn move_texts(&self, episode: &Episode) -> Vec<String> {
        self.spell(episode, Position::move_text)
    }

    /// The moves in any notation, as far as they are legal when played from `episode`.
    pub fn spell(&self, episode: &Episode, notation: impl Fn(&Position, Action) -> String) -> Vec<String> {
        let mut episode = episode.clone();
        let mut texts = Vec::new();
        for &action in &self.moves {
            let text = notation(episode.position(), action);
            if episode.play(action).is_err() {
                break;
            }
            texts.push(text);
        }
        texts
    }

    /// The plies to a proven win, or negated to a proven loss.
    pub fn plies_to_mate(&self) -> Option<i32> {
        match self.proof? {
            Proof::Win(plies) => Some(plies.into()),
            Proof::Loss(plies) => Some(-i32::from(plies)),
            Proof::Draw => None,
        }
    }
}

/// The Elo difference that would give the same expected score.
fn elo(value: Value) -> i32 {
    let odds = (1.0 + value.score) / (1.0 - value.score);
    let elo = (400.0 * odds.log10()).round() as i32;
    elo.clamp(-MAX_LEAD, MAX_LEAD)
}

/// The state of a search.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Analysis {
    /// The move that the player would choose, then the next best. It is never empty.
    pub lines: Vec<Variation>,
    /// The depth searched; for a network, the length of the first line.
    pub depth: u32,
    /// The positions visited; for a network, its simulations.
    pub nodes: u64,
    /// The time taken.
    pub elapsed: Duration,
    /// Once a network has finished, its [improved policy](crate::SearchResult::policy). Otherwise empty.
    pub policy: Vec<(Action, f32)>,
    /// Once a network has finished, the first line's value on the network's own scale, which is what it learns from.
    pub target: Option<Value>,
}

impl Analysis {
    /// An analysis as deep as the first of its lines. `None` if there is no line.
    pub fn new(lines: Vec<Variation>, nodes: u64, elapsed: Duration) -> Option<Analysis> {
        let depth = lines.first()?.moves.len() as u32;
        Some(Analysis {
            lines,
            depth,
            nodes,
            elapsed,
            policy: Vec::new(),
            target: None,
        })
    }

    /// The move to play.
    pub fn best_move(&self) -> Action {
        self.lines[0].moves[0]
    }
}

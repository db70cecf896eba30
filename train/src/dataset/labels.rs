//! What a dataset says of each position of a recorded game.

use crate::targets::{Evidence, TdLambda};
use funjin_arena::{Outcome, Record, Target};
use funjin_env::{Action, Ending, Side};
use funjin_search::Value;

/// The kinds of ending. The `ending` array holds indices into this list.
pub(super) const ENDINGS: [&str; 6] = ["won", "drawn", "adjudicated", "forfeited", "truncated", "unfinished"];

fn ending_name(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Rules(Ending::Won { .. }) | Outcome::Resigned { .. }) => "won",
        Some(Outcome::Mated { .. } | Outcome::Stated { winner: Some(_) }) => "won",
        Some(Outcome::Rules(Ending::Drawn(_)) | Outcome::Agreed | Outcome::Stated { winner: None }) => "drawn",
        Some(Outcome::Adjudicated(_)) => "adjudicated",
        Some(Outcome::Forfeited { .. }) => "forfeited",
        Some(Outcome::Rules(Ending::Truncated)) => "truncated",
        _ => "unfinished",
    }
}

pub(super) fn ending_code(outcome: Option<Outcome>) -> u8 {
    let index = ENDINGS.iter().position(|&name| name == ending_name(outcome));
    index.expect("every name is listed") as u8
}

pub(super) fn outcome_for(outcome: Option<Outcome>, side: Side) -> i8 {
    match outcome.and_then(Outcome::winner) {
        Some(winner) if winner == side => 1,
        Some(_) => -1,
        None => 0,
    }
}

pub(crate) fn target_at(record: &Record, ply: usize) -> Option<&Target> {
    record.targets.get(ply)?.as_ref()
}

/// The mover's value target before each move.
pub(super) fn value_targets(record: &Record, lambda: f64) -> Vec<Value> {
    let evidence_at = |ply| match target_at(record, ply) {
        Some(target) => Evidence::Estimated {
            value: target.value,
            material: Value::default(),
        },
        None => Evidence::Unsearched,
    };
    let evidence: Vec<Evidence> = (0..record.moves.len()).map(evidence_at).collect();
    TdLambda::plain(lambda).targets(&evidence, result_for_last_mover(record))
}

/// `None` for a forfeit or a truncation, which say nothing of the position.
pub(crate) fn result_for_last_mover(record: &Record) -> Option<Value> {
    if let Outcome::Forfeited { .. } | Outcome::Disputed | Outcome::Rules(Ending::Truncated) = record.outcome? {
        return None;
    }
    let mut last_mover = record.start.side_to_move();
    if record.moves.len().is_multiple_of(2) {
        last_mover = last_mover.opponent();
    }
    Some(match outcome_for(record.outcome, last_mover) {
        1 => Value::WIN,
        -1 => Value::LOSS,
        _ => Value::DRAW,
    })
}

/// The search's policy, or else the move played.
pub(crate) fn listed_policy(target: Option<&Target>, played: Action) -> Vec<(Action, f32)> {
    match target {
        Some(target) if target.policy.iter().any(|&(_, share)| share > 0.0) => target.policy.clone(),
        _ => vec![(played, 1.0)],
    }
}

/// A probability for each of the sorted `legal` actions. A record lists only the moves that its
/// search tried, so the rest share evenly what is left.
pub(super) fn policy(target: Option<&Target>, played: Action, legal: &[Action]) -> Vec<f32> {
    let mut shares = vec![None; legal.len()];
    for (action, share) in listed_policy(target, played) {
        if let Ok(index) = legal.binary_search(&action) {
            shares[index] = Some(share);
        }
    }

    let listed_share: f32 = shares.iter().flatten().sum();
    let unlisted = shares.iter().filter(|share| share.is_none()).count();
    let left = if unlisted == 0 {
        0.0
    } else {
        (1.0 - listed_share).max(0.0)
    };
    let probability = |share: Option<f32>| share.unwrap_or(left / unlisted as f32) / (listed_share + left);
    shares.into_iter().map(probability).collect()
}

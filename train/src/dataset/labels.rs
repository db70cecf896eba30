//! What a dataset says of each position of a recorded game.

use funjin_arena::{Outcome, Record, Target};
use funjin_env::{Action, Ending, Side};

/// The kinds of ending. The `ending` array holds indices into this list.
pub(super) const ENDINGS: [&str; 6] = ["won", "drawn", "adjudicated", "forfeited", "truncated", "unfinished"];

fn ending_name(outcome: Option<Outcome>) -> &'static str {
    match outcome {
        Some(Outcome::Rules(Ending::Won { .. }) | Outcome::Resigned { .. }) => "won",
        Some(Outcome::Rules(Ending::Drawn(_)) | Outcome::Agreed) => "drawn",
        Some(Outcome::Adjudicated(_)) => "adjudicated",
        Some(Outcome::Forfeited { .. }) => "forfeited",
        Some(Outcome::Rules(Ending::Truncated)) => "truncated",
        _ => "unfinished",
    }
}

pub(super) fn ending_code(outcome: Option<Outcome>) -> u8 {
    ENDINGS
        .iter()
        .position(|&name| name == ending_name(outcome))
        .expect("every name is listed") as u8
}

pub(super) fn outcome_for(record: &Record, side: Side) -> i8 {
    record
        .outcome
        .and_then(Outcome::winner)
        .map_or(0, |winner| if winner == side { 1 } else { -1 })
}

pub(super) fn target_at(record: &Record, ply: usize) -> Option<&Target> {
    record.targets.get(ply)?.as_ref()
}

/// The mover's value target before each move: TD(lambda) over the search values, ending in the
/// result. A forfeit or a truncation says nothing of the position, so there the last search stands in.
pub(super) fn value_targets(record: &Record, lambda: f32) -> Vec<f32> {
    let (first, plies) = (record.start.side_to_move(), record.moves.len());
    let last_mover = if plies % 2 == 1 { first } else { first.opponent() };
    let has_result = record.outcome.is_some_and(|outcome| {
        !matches!(
            outcome,
            Outcome::Forfeited { .. } | Outcome::Disputed | Outcome::Rules(Ending::Truncated)
        )
    });
    let mut future = has_result.then(|| f32::from(outcome_for(record, last_mover)));
    let mut values = vec![0.0; plies];
    for ply in (0..plies).rev() {
        let searched = target_at(record, ply).map(|target| target.value.score);
        let value = match (searched, future) {
            (Some(searched), Some(future)) if ply + 1 < plies => Some(searched + lambda * (future - searched)),
            _ => future.or(searched),
        };
        values[ply] = value.unwrap_or(0.0);
        future = value.map(|value| -value);
    }
    values
}

/// A probability for each of the sorted `legal` actions. A record lists only the moves that its
/// search tried, so the rest share evenly what is left.
pub(super) fn policy(target: Option<&Target>, played: Action, legal: &[Action]) -> Vec<f32> {
    let played = [(played, 1.0)];
    let listed = target
        .map(|target| &target.policy[..])
        .filter(|listed| listed.iter().any(|entry| entry.1 > 0.0));
    let mut shares = vec![None; legal.len()];
    for &(action, share) in listed.unwrap_or(&played) {
        if let Ok(index) = legal.binary_search(&action) {
            shares[index] = Some(share);
        }
    }
    let (sum, unlisted) = (
        shares.iter().flatten().sum::<f32>(),
        shares.iter().filter(|share| share.is_none()).count(),
    );
    let left = if unlisted == 0 { 0.0 } else { (1.0 - sum).max(0.0) };
    shares
        .into_iter()
        .map(|share| share.unwrap_or(left / unlisted as f32) / (sum + left))
        .collect()
}

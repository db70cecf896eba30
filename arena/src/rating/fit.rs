//! One Elo scale for many players.

use super::estimate::Estimate;
use super::matrix::reachability;
use super::model::{Edge, Meeting, Model};
use super::scale::{ELO_PER_LOGIT, Z};
use funjin_env::ndarray::Array2;

/// A player's place on the scale.
pub(crate) struct Rating {
    pub elo: Estimate,
    /// The player at 0 on its scale. Players with different anchors never met, even through others.
    pub anchor: usize,
    /// False when only sweeps link it to the anchor, so that its distance has no real bound.
    pub is_bounded: bool,
}

pub(crate) struct Fit {
    pub ratings: Vec<Rating>,
    pub has_converged: bool,
}

/// Rates every player. `anchor` is at 0, and so is the first of any group that never met its group.
pub(crate) fn fit(players: usize, meetings: &[Meeting], anchor: usize) -> Fit {
    let meetings: Vec<Meeting> = meetings
        .iter()
        .copied()
        .filter(|meeting| meeting.tally.games() > 0)
        .collect();
    let anchors = anchor_of_each(players, &meetings, anchor);
    let scored_against = who_scored_against_whom(players, &meetings);
    let are_comparable = |a: usize, b: usize| scored_against[[a, b]] && scored_against[[b, a]];

    let edges = meetings.iter().map(|&meeting| Edge {
        meeting,
        is_separating: !are_comparable(meeting.a, meeting.b),
    });
    let model = Model {
        players,
        edges: edges.collect(),
        anchors: (0..players).filter(|&player| anchors[player] == player).collect(),
    };
    let solution = model.maximise();
    let variances = model.variances(&solution.strengths);

    let rating = |player: usize| {
        let anchor = anchors[player];
        let value = solution.strengths[player] * ELO_PER_LOGIT;
        let margin = Z * variances[player].sqrt() * ELO_PER_LOGIT;
        Rating {
            elo: head_to_head(&meetings, player, anchor).unwrap_or(Estimate::around(value, margin)),
            anchor,
            is_bounded: are_comparable(player, anchor),
        }
    };
    Fit {
        ratings: (0..players).map(rating).collect(),
        has_converged: solution.has_converged,
    }
}

fn anchor_of_each(players: usize, meetings: &[Meeting], chosen: usize) -> Vec<usize> {
    let links = meetings.iter().flat_map(|&Meeting { a, b, .. }| [(a, b), (b, a)]);
    let are_linked = reachability(players, links);
    let anchor_of = |player: usize| {
        let mut candidates = std::iter::once(chosen).chain(0..player);
        candidates.find(|&other| are_linked[[player, other]]).unwrap_or(player)
    };
    (0..players).map(anchor_of).collect()
}

/// Whether one player took points from another, directly or through others.
fn who_scored_against_whom(players: usize, meetings: &[Meeting]) -> Array2<bool> {
    let mut links = Vec::new();
    for &Meeting { a, b, tally } in meetings {
        if tally.losses < tally.games() {
            links.push((a, b));
        }
        if tally.wins < tally.games() {
            links.push((b, a));
        }
    }
    reachability(players, links)
}

/// For a player that met nobody but its anchor, the match's own interval, which is better at
/// lopsided scores and agrees with the score's.
fn head_to_head(meetings: &[Meeting], player: usize, anchor: usize) -> Option<Estimate> {
    let own: Vec<&Meeting> = meetings
        .iter()
        .filter(|meeting| meeting.a == player || meeting.b == player)
        .collect();
    match own[..] {
        [only] if only.a == player && only.b == anchor => only.tally.elo(),
        [only] if only.b == player && only.a == anchor => only.tally.elo().map(Estimate::negated),
        _ => None,
    }
}

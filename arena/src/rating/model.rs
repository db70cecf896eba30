//! The Bradley-Terry model: a player who is stronger by some logits expects the logistic of that as its score.

use super::matrix::inverse;
use super::scale::logistic;
use super::tally::{DOUBT, Spread, Tally};
use funjin_env::ndarray::{Array1, Array2};

const MAX_STEPS: usize = 2000;
/// The fit ends when no strength would move by this many logits.
const TOLERANCE: f64 = 1e-9;
/// A fit that rounding keeps from its tolerance has still converged if it is this near, a fiftieth of an Elo point.
const NEAR_ENOUGH: f64 = 1e-4;
/// Firth's correction moves with the strengths, so whole steps can circle.
const STEP_SHARE: f64 = 0.5;
/// A wider gap counts as this one, which keeps every meeting's weight above zero.
const MAX_GAP: f64 = 25.0;

/// The games between two players, by their numbers, counted for `a`.
#[derive(Clone, Copy)]
pub(crate) struct Meeting<'a> {
    pub a: usize,
    pub b: usize,
    pub tally: &'a Tally,
}

pub(super) struct Edge<'a> {
    pub meeting: Meeting<'a>,
    /// Whether it is a sweep that would push the likeliest ratings to infinity.
    pub is_separating: bool,
}

impl Edge<'_> {
    /// How far its first player's entry is above its second's.
    fn gap(&self, values: &Array1<f64>) -> f64 {
        values[self.meeting.a] - values[self.meeting.b]
    }

    fn expected_score(&self, strengths: &Array1<f64>) -> f64 {
        logistic(self.gap(strengths).clamp(-MAX_GAP, MAX_GAP))
    }

    /// The Fisher information that its games give about the gap.
    fn information(&self, strengths: &Array1<f64>) -> f64 {
        let score = self.expected_score(strengths);
        f64::from(self.meeting.tally.games()) * score * (1.0 - score)
    }

    /// The share, 0 to 1, that it has in fixing the gap between its players.
    fn leverage(&self, strengths: &Array1<f64>, covariance: &Array2<f64>) -> f64 {
        let Meeting { a, b, .. } = self.meeting;
        self.information(strengths) * (covariance[[a, a]] + covariance[[b, b]] - 2.0 * covariance[[a, b]])
    }
}

pub(super) struct Model<'a> {
    pub players: usize,
    pub edges: Vec<Edge<'a>>,
    /// The players held at 0, one in each group that is linked by games.
    pub anchors: Vec<usize>,
}

pub(super) struct Solution {
    /// In logits.
    pub strengths: Array1<f64>,
    pub has_converged: bool,
}

impl Model<'_> {
    /// The likeliest strengths, by Newton's method.
    pub fn maximise(&self) -> Solution {
        let mut strengths = Array1::zeros(self.players);
        let mut longest_change = f64::INFINITY;
        for _ in 0..MAX_STEPS {
            let covariance = self.covariance(&strengths);
            let step = covariance.dot(&self.gradient(&strengths, &covariance));
            let share = STEP_SHARE / self.overreach(&strengths, &step);
            strengths.scaled_add(share, &step);

            longest_change = step.fold(0.0, |longest: f64, change| longest.max(change.abs()));
            if longest_change < TOLERANCE {
                break;
            }
        }
        Solution {
            has_converged: longest_change < NEAR_ENOUGH && strengths.iter().all(|strength| strength.is_finite()),
            strengths,
        }
    }

    /// The slope of the log-likelihood. Separating sweeps get Firth's correction, a drawn game weighted by their
    /// leverage: unlike a fixed prior for each pairing, it does not squeeze a long scale.
    fn gradient(&self, strengths: &Array1<f64>, covariance: &Array2<f64>) -> Array1<f64> {
        let mut gradient = Array1::zeros(self.players);
        for edge in &self.edges {
            let Meeting { a, b, tally } = edge.meeting;
            let drawn = if edge.is_separating {
                edge.leverage(strengths, covariance)
            } else {
                0.0
            };
            let games = f64::from(tally.games()) + drawn;
            let surplus = tally.points() + drawn / 2.0 - games * edge.expected_score(strengths);
            gradient[a] += surplus;
            gradient[b] -= surplus;
        }
        gradient
    }

    /// By what factor a step is longer than can be trusted, or 1. Newton's model of a meeting holds while its gap changes
    /// by a logit, or by a part of itself if it is wide. The ends of a long ladder may so move far in one step.
    fn overreach(&self, strengths: &Array1<f64>, step: &Array1<f64>) -> f64 {
        let mut factor: f64 = 1.0;
        for edge in &self.edges {
            let trusted = (edge.gap(strengths).abs() / 4.0).max(1.0);
            factor = factor.max(edge.gap(step).abs() / trusted);
        }
        factor
    }

    /// The sandwich estimate, with a pair of games as one sample. A meeting with few pairs borrows
    /// its dispersion from the others.
    pub fn variances(&self, strengths: &Array1<f64>) -> Array1<f64> {
        let covariance = self.covariance(strengths);
        let spread_of = |edge: &Edge, fitted: f64| edge.meeting.tally.spread(edge.expected_score(strengths), fitted);
        let spreads: Vec<Spread> = self
            .edges
            .iter()
            .map(|edge| spread_of(edge, edge.leverage(strengths, &covariance)))
            .collect();
        let all_seen: f64 = spreads.iter().map(|spread| spread.seen).sum();
        let all_possible: f64 = spreads.iter().map(|spread| spread.possible).sum();

        let scatter = self.laplacian(self.edges.iter().zip(&spreads).map(|(edge, spread)| {
            let elsewhere = (all_seen - spread.seen + DOUBT) / (all_possible - spread.possible + DOUBT);
            let dispersion = (spread.seen + DOUBT * elsewhere) / (spread.possible + DOUBT);
            dispersion * spread_of(edge, 0.0).possible
        }));
        let sandwich = covariance.dot(&scatter).dot(&covariance);
        sandwich.diag().mapv(|variance| variance.max(0.0))
    }

    /// The inverse of the Fisher information, with zeros for the anchors.
    fn covariance(&self, strengths: &Array1<f64>) -> Array2<f64> {
        let mut information = self.laplacian(self.edges.iter().map(|edge| edge.information(strengths)));
        self.isolate_anchors(&mut information, 1.0);
        let mut covariance = inverse(information);
        self.isolate_anchors(&mut covariance, 0.0);
        covariance
    }

    /// Sums a weight for each edge into the graph's Laplacian.
    fn laplacian(&self, weights: impl Iterator<Item = f64>) -> Array2<f64> {
        let mut matrix = Array2::zeros((self.players, self.players));
        for (edge, weight) in self.edges.iter().zip(weights) {
            let Meeting { a, b, .. } = edge.meeting;
            matrix[[a, a]] += weight;
            matrix[[b, b]] += weight;
            matrix[[a, b]] -= weight;
            matrix[[b, a]] -= weight;
        }
        matrix
    }

    fn isolate_anchors(&self, matrix: &mut Array2<f64>, diagonal: f64) {
        for &anchor in &self.anchors {
            matrix.row_mut(anchor).fill(0.0);
            matrix.column_mut(anchor).fill(0.0);
            matrix[[anchor, anchor]] = diagonal;
        }
    }
}

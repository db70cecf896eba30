//! One Elo scale for many players, by maximum likelihood in the Bradley-Terry model.

use super::matrix::{closure, inverse};
use super::tally::DOUBT;
use super::{ELO_PER_LOGIT, Estimate, Tally, Z, logistic};
use funjin_env::ndarray::{Array1, Array2};

const MOST_STEPS: usize = 500;
const TOLERANCE: f64 = 1e-9;

/// The games between two players, by their numbers, counted for `a`.
pub(crate) struct Meeting<'a> {
    pub a: usize,
    pub b: usize,
    pub tally: &'a Tally,
}

/// A player's place on the scale.
pub(crate) struct Fitted {
    pub elo: Estimate,
    /// The player at 0 on its scale. Players with different anchors never met, even through others.
    pub anchor: usize,
    /// False when only sweeps link it to the anchor, so that its distance has no real bound.
    pub bounded: bool,
}

/// Rates every player. `anchor` is at 0, and so is the first of any group that never met its group.
pub(crate) fn fit(players: usize, meetings: &[Meeting], anchor: usize) -> Vec<Fitted> {
    let meetings: Vec<&Meeting> = meetings.iter().filter(|meeting| meeting.tally.games() > 0).collect();
    let met = closure(players, meetings.iter().flat_map(|m| [(m.a, m.b), (m.b, m.a)]));
    let anchors: Vec<usize> = (0..players)
        .map(|player| {
            [anchor]
                .into_iter()
                .chain(0..player)
                .find(|&other| met[[player, other]])
                .unwrap_or(player)
        })
        .collect();
    let took_points = meetings.iter().flat_map(|m| {
        [
            (m.tally.losses < m.tally.games()).then_some((m.a, m.b)),
            (m.tally.wins < m.tally.games()).then_some((m.b, m.a)),
        ]
    });
    let scored = closure(players, took_points.flatten());
    let comparable = |a: usize, b: usize| scored[[a, b]] && scored[[b, a]];
    let model = Model {
        separated: meetings
            .iter()
            .map(|meeting| !comparable(meeting.a, meeting.b))
            .collect(),
        is_anchor: anchors
            .iter()
            .enumerate()
            .map(|(player, &anchor)| player == anchor)
            .collect(),
        meetings,
    };
    let strengths = model.maximise();
    let variances = model.variances(&strengths);
    let place = |player: usize| {
        let anchor = anchors[player];
        let elo = Estimate::around(
            strengths[player] * ELO_PER_LOGIT,
            Z * variances[player].sqrt() * ELO_PER_LOGIT,
        );
        Fitted {
            elo: model.head_to_head(player, anchor).unwrap_or(elo),
            anchor,
            bounded: comparable(player, anchor),
        }
    };
    (0..players).map(place).collect()
}

struct Model<'a> {
    meetings: Vec<&'a Meeting<'a>>,
    /// The sweeps that would push the likeliest ratings to infinity.
    separated: Vec<bool>,
    is_anchor: Vec<bool>,
}

/// A meeting as the current strengths see it.
struct Expectation {
    score: f64,
    /// The share, 0 to 1, that this meeting has in fixing the gap between its players.
    leverage: f64,
}

impl Model<'_> {
    /// Sums a weight for each meeting into the graph's Laplacian.
    fn laplacian(&self, weights: impl Iterator<Item = f64>) -> Array2<f64> {
        let mut matrix = Array2::zeros((self.is_anchor.len(), self.is_anchor.len()));
        for (&&Meeting { a, b, .. }, weight) in self.meetings.iter().zip(weights) {
            for (cell, sign) in [((a, a), 1.0), ((b, b), 1.0), ((a, b), -1.0), ((b, a), -1.0)] {
                matrix[cell] += sign * weight;
            }
        }
        matrix
    }

    /// The inverse of the Fisher information, with zeros for the anchors, and each meeting's part in it.
    fn expect(&self, strengths: &Array1<f64>) -> (Array2<f64>, Vec<Expectation>) {
        let score = |m: &Meeting| logistic((strengths[m.a] - strengths[m.b]).clamp(-25.0, 25.0));
        let weight = |m: &Meeting| f64::from(m.tally.games()) * score(m) * (1.0 - score(m));
        let pin = |mut matrix: Array2<f64>, diagonal: f64| {
            for anchor in (0..self.is_anchor.len()).filter(|&player| self.is_anchor[player]) {
                matrix.row_mut(anchor).fill(0.0);
                matrix.column_mut(anchor).fill(0.0);
                matrix[[anchor, anchor]] = diagonal;
            }
            matrix
        };
        let inverse = pin(
            inverse(pin(self.laplacian(self.meetings.iter().map(|m| weight(m))), 1.0)),
            0.0,
        );
        let expectation = |m: &&Meeting| Expectation {
            score: score(m),
            leverage: weight(m) * (inverse[[m.a, m.a]] + inverse[[m.b, m.b]] - 2.0 * inverse[[m.a, m.b]]),
        };
        let expectations = self.meetings.iter().map(expectation).collect();
        (inverse, expectations)
    }

    /// Newton's method, in logits. Separating sweeps get Firth's correction, a drawn game weighted by
    /// their leverage: unlike a fixed prior for each pairing, it does not squeeze a long scale.
    fn maximise(&self) -> Array1<f64> {
        let mut strengths = Array1::zeros(self.is_anchor.len());
        for _ in 0..MOST_STEPS {
            let (inverse, expectations) = self.expect(&strengths);
            let mut gradient = Array1::zeros(strengths.len());
            for ((meeting, expected), &separated) in self.meetings.iter().zip(expectations).zip(&self.separated) {
                let drawn = if separated { expected.leverage } else { 0.0 };
                let games = f64::from(meeting.tally.games()) + drawn;
                let surplus = meeting.tally.points() + drawn / 2.0 - games * expected.score;
                gradient[meeting.a] += surplus;
                gradient[meeting.b] -= surplus;
            }
            let step: Array1<f64> = inverse.dot(&gradient);
            let longest = step.fold(0.0, |longest: f64, change| longest.max(change.abs()));
            // Half steps, since the correction moves with the strengths and whole ones can circle.
            strengths.scaled_add(0.5 / longest.max(1.0), &step);
            if longest < TOLERANCE {
                break;
            }
        }
        strengths
    }

    /// The sandwich estimate, with a pair of games as one sample. A meeting with few pairs borrows
    /// its dispersion from the others.
    fn variances(&self, strengths: &Array1<f64>) -> Array1<f64> {
        let (inverse, expectations) = self.expect(strengths);
        let meetings = || self.meetings.iter().zip(&expectations);
        let spreads: Vec<(f64, f64)> = meetings().map(|(m, e)| m.tally.spread(e.score, e.leverage)).collect();
        let (all_seen, all_most) = spreads
            .iter()
            .fold((0.0, 0.0), |sum, spread| (sum.0 + spread.0, sum.1 + spread.1));
        let scatter = self.laplacian(meetings().zip(&spreads).map(|((meeting, expected), (seen, most))| {
            let elsewhere = (all_seen - seen + DOUBT) / (all_most - most + DOUBT);
            let dispersion = (seen + DOUBT * elsewhere) / (most + DOUBT);
            dispersion * meeting.tally.spread(expected.score, 0.0).1
        }));
        inverse
            .dot(&scatter)
            .dot(&inverse)
            .diag()
            .mapv(|variance| variance.max(0.0))
    }

    /// For a player that met nobody but its anchor, the match's own interval, which is better at
    /// lopsided scores and agrees with the score's.
    fn head_to_head(&self, player: usize, anchor: usize) -> Option<Estimate> {
        let own: Vec<&&Meeting> = self
            .meetings
            .iter()
            .filter(|m| m.a == player || m.b == player)
            .collect();
        let [only] = own[..] else { return None };
        let elo = only
            .tally
            .elo()
            .filter(|_| player != anchor && (only.a == anchor || only.b == anchor))?;
        Some(if only.a == player {
            elo
        } else {
            Estimate {
                value: 0.0 - elo.value,
                low: -elo.high,
                high: -elo.low,
            }
        })
    }
}

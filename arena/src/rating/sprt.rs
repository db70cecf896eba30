//! The sequential probability ratio test over pairs of games.

use super::{ELO_PER_LOGIT, logistic};
use serde::Serialize;
use std::str::FromStr;

/// Stands in for the count of a kind of pair that has not come up, but could.
const UNSEEN: f64 = 1e-3;

/// A test of whether the first player is `elo0` or `elo1` stronger than the second, in logistic Elo.
/// Written `ELO0,ELO1` or `ELO0,ELO1,ALPHA,BETA`; both error rates default to 0.05.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Sprt {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
}

/// What a finished test concludes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Verdict {
    /// The difference is `elo0` rather than `elo1`.
    H0,
    /// The difference is `elo1` rather than `elo0`.
    H1,
}

/// Where a test stands.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SprtState {
    /// The test.
    #[serde(flatten)]
    pub test: Sprt,
    /// The log-likelihood ratio of H1 to H0.
    pub llr: f64,
    /// The ratio at which H0 is accepted.
    pub lower: f64,
    /// The ratio at which H1 is accepted.
    pub upper: f64,
    /// `None` while neither is reached.
    pub verdict: Option<Verdict>,
}

impl Sprt {
    /// The Elo differences of H0 and H1.
    pub fn hypotheses(&self) -> [f64; 2] {
        [self.elo0, self.elo1]
    }

    /// Weighs the [pairs](super::Tally::pairs) so far.
    pub(crate) fn weigh(self, pairs: [u32; 5]) -> SprtState {
        let [h0, h1] = self
            .hypotheses()
            .map(|elo| best_log_likelihood(pairs, logistic(elo / ELO_PER_LOGIT)));
        let llr = if pairs == [0; 5] { 0.0 } else { h1 - h0 };
        let (lower, upper) = (
            (self.beta / (1.0 - self.alpha)).ln(),
            ((1.0 - self.beta) / self.alpha).ln(),
        );
        let verdict = (llr >= upper)
            .then_some(Verdict::H1)
            .or((llr <= lower).then_some(Verdict::H0));
        SprtState {
            test: self,
            llr,
            lower,
            upper,
            verdict,
        }
    }
}

/// The log-likelihood, up to a constant, of the likeliest distribution of pairs with this mean
/// score. It gives each kind its observed share over `1 + λ (score - mean)`, for the one λ that makes
/// the shares sum to 1.
fn best_log_likelihood(pairs: [u32; 5], mean: f64) -> f64 {
    let kinds = || {
        pairs
            .into_iter()
            .zip(0..)
            .map(|(count, kind)| (f64::from(count).max(UNSEEN), f64::from(kind) / 4.0 - mean))
    };
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..40 {
        let lambda = (low + high) / 2.0;
        let excess: f64 = kinds().map(|(count, gap)| count * gap / (1.0 + lambda * gap)).sum();
        *(if excess > 0.0 { &mut low } else { &mut high }) = lambda;
    }
    -kinds()
        .map(|(count, gap)| count * ((low + high) / 2.0 * gap).ln_1p())
        .sum::<f64>()
}

impl FromStr for Sprt {
    type Err = String;

    fn from_str(text: &str) -> Result<Sprt, String> {
        let numbers: Result<Vec<f64>, _> = text.split(',').map(|part| part.trim().parse()).collect();
        let (elo0, elo1, alpha, beta) = match numbers.as_deref() {
            Ok(&[elo0, elo1]) => (elo0, elo1, 0.05, 0.05),
            Ok(&[elo0, elo1, alpha, beta]) => (elo0, elo1, alpha, beta),
            _ => return Err("expected ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as `0,20`".into()),
        };
        if !(-1000.0 <= elo0 && elo0 < elo1 && elo1 <= 1000.0) {
            return Err("ELO0 must be below ELO1, and both within -1000 to 1000".into());
        }
        if ![alpha, beta].iter().all(|&rate| rate > 0.0 && rate < 0.5) {
            return Err("ALPHA and BETA must lie between 0 and 0.5".into());
        }
        Ok(Sprt {
            elo0,
            elo1,
            alpha,
            beta,
        })
    }
}

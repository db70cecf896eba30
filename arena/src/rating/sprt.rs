//! The sequential probability ratio test over pairs of games, or single ones.

use super::scale::score_of_elo;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

/// Stands in for the count of a kind of pair that has not come up, but could.
const UNSEEN: f64 = 1e-3;
const BISECTIONS: u32 = 40;
const DEFAULT_ERROR_RATE: f64 = 0.05;

/// A test of whether the first player is `elo0` or `elo1` stronger than the second, in logistic Elo.
/// Written `ELO0,ELO1` or `ELO0,ELO1,ALPHA,BETA`; both error rates default to 0.05.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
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

    /// Weighs the samples so far, counted by their half points as [pairs](super::Tally::pairs) are.
    pub(crate) fn weigh(self, samples: &[u32]) -> SprtState {
        let log_likelihood = |elo| best_log_likelihood(samples, score_of_elo(elo));
        let llr = if samples.iter().all(|&count| count == 0) {
            0.0
        } else {
            log_likelihood(self.elo1) - log_likelihood(self.elo0)
        };
        let lower = (self.beta / (1.0 - self.alpha)).ln();
        let upper = ((1.0 - self.beta) / self.alpha).ln();
        let verdict = if llr >= upper {
            Some(Verdict::H1)
        } else if llr <= lower {
            Some(Verdict::H0)
        } else {
            None
        };
        SprtState {
            test: self,
            llr,
            lower,
            upper,
            verdict,
        }
    }
}

/// The log-likelihood, up to a constant, of the likeliest distribution of samples with this mean
/// score. It gives each kind its observed share over `1 + λ (score - mean)`, for the one λ that makes
/// the shares sum to 1.
fn best_log_likelihood(samples: &[u32], mean: f64) -> f64 {
    let most_half_points = (samples.len() - 1) as f64;
    let kind = |(half_points, &count): (usize, &u32)| {
        let gap = half_points as f64 / most_half_points - mean;
        (f64::from(count).max(UNSEEN), gap)
    };
    let kinds = || samples.iter().enumerate().map(kind);

    let mut low = -1.0 / (1.0 - mean);
    let mut high = 1.0 / mean;
    for _ in 0..BISECTIONS {
        let lambda = (low + high) / 2.0;
        let excess: f64 = kinds().map(|(count, gap)| count * gap / (1.0 + lambda * gap)).sum();
        if excess > 0.0 {
            low = lambda;
        } else {
            high = lambda;
        }
    }

    let lambda = (low + high) / 2.0;
    -kinds().map(|(count, gap)| count * (lambda * gap).ln_1p()).sum::<f64>()
}

impl FromStr for Sprt {
    type Err = String;

    fn from_str(text: &str) -> Result<Sprt, String> {
        let numbers: Result<Vec<f64>, _> = text.split(',').map(|part| part.trim().parse()).collect();
        let [elo0, elo1, alpha, beta] = match numbers.as_deref() {
            Ok(&[elo0, elo1]) => [elo0, elo1, DEFAULT_ERROR_RATE, DEFAULT_ERROR_RATE],
            Ok(&[elo0, elo1, alpha, beta]) => [elo0, elo1, alpha, beta],
            _ => return Err("expected ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as `0,20`".into()),
        };
        Sprt::try_from(Unchecked {
            elo0,
            elo1,
            alpha,
            beta,
        })
    }
}

/// A test's numbers as a user or a file gives them.
#[derive(Deserialize)]
struct Unchecked {
    elo0: f64,
    elo1: f64,
    alpha: f64,
    beta: f64,
}

impl TryFrom<Unchecked> for Sprt {
    type Error = String;

    fn try_from(
        Unchecked {
            elo0,
            elo1,
            alpha,
            beta,
        }: Unchecked,
    ) -> Result<Sprt, String> {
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

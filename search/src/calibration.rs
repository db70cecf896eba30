//! From a network's values to chances.
//!
//! A network learns values that are discounted and blended with material. That teaches it well, but a score of 0.6
//! may then win nearly every game. A curve that is fitted to real results says what each score is worth.

use crate::value::Value;
use serde::{Deserialize, Serialize};

/// Scores are counted in this many bins by their size.
const BINS: usize = 50;
/// A fit moves each parameter by whole steps of this size, so that it is the same on any machine.
const STEP: f32 = 0.01;

/// A rising curve from a network's score to the chances of a win, a draw and a loss.
///
/// ```
/// use funjin_search::{Calibration, Value};
///
/// let chances = Calibration::TYPICAL.apply(Value { score: 0.6, draw: 0.16 }).chances();
/// assert!(chances[0] > 0.9 && chances[1] < 0.05);
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "[f32; 4]", into = "[f32; 4]")]
pub struct Calibration {
    /// The log-odds of a win against a loss are `slope * atanh(score) ^ power`.
    slope: f32,
    power: f32,
    /// The chance of a draw in an even position, and in one that looks decided.
    even_draws: f32,
    decided_draws: f32,
}

impl Calibration {
    /// No estimate is shown as surer than this; only a proof is.
    pub const SUREST: f32 = 0.999;

    /// About what funjin's own networks have. It serves for one whose games have not been counted.
    pub const TYPICAL: Calibration = Calibration::new([6.0, 1.15, 0.06, 0.01]);

    /// A curve from its slope, its power, and its draws in even and in decided positions.
    ///
    /// # Panics
    ///
    /// If they make no rising curve. `try_from` gives an error instead.
    pub const fn new(parameters: [f32; 4]) -> Calibration {
        assert!(is_rising(parameters));
        let [slope, power, even_draws, decided_draws] = parameters;
        Calibration {
            slope,
            power,
            even_draws,
            decided_draws,
        }
    }

    /// The real prospects of a position that a search gives this value.
    pub fn apply(self, value: Value) -> Value {
        let size = value.score.abs().min(Self::SUREST);
        let log_odds = self.slope * size.atanh().powf(self.power);
        let edge = (log_odds / 2.0).tanh().min(Self::SUREST);
        let draw = self.even_draws + edge * edge * (self.decided_draws - self.even_draws);
        Value {
            score: ((1.0 - draw) * edge).copysign(value.score),
            draw,
        }
    }
}

const fn is_rising([slope, power, even_draws, decided_draws]: [f32; 4]) -> bool {
    let has_slope = 0.0 < slope && slope <= 100.0 && 0.25 <= power && power <= 4.0;
    has_slope && 0.0 <= decided_draws && decided_draws <= even_draws && even_draws < 1.0
}

impl TryFrom<[f32; 4]> for Calibration {
    type Error = String;

    fn try_from(parameters: [f32; 4]) -> Result<Calibration, String> {
        if !is_rising(parameters) {
            return Err(format!("the calibration {parameters:?} is not a rising curve"));
        }
        Ok(Calibration::new(parameters))
    }
}

impl From<Calibration> for [f32; 4] {
    fn from(curve: Calibration) -> [f32; 4] {
        [curve.slope, curve.power, curve.even_draws, curve.decided_draws]
    }
}

/// How games ended, by the scores that their positions were given.
///
/// ```
/// use funjin_search::{Calibration, Outcomes, Value};
///
/// // Whatever the search said, half of these games were lost.
/// let mut outcomes = Outcomes::default();
/// for result in [Value::WIN, Value::LOSS] {
///     outcomes.add(0.5, result, 1000.0);
/// }
/// let chances = outcomes.fit(Calibration::TYPICAL, 1.0).apply(Value { score: 0.5, draw: 0.0 }).chances();
/// assert!((chances[0] - 0.5).abs() < 0.02);
/// ```
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcomes {
    /// For each size of score: the wins, draws and losses of the side that it favoured. Empty until one is added.
    bins: Vec<[f32; 3]>,
}

impl Outcomes {
    /// Counts a position's score with the result for the same side.
    pub fn add(&mut self, score: f32, result: Value, weight: f32) {
        self.bins.resize(BINS, [0.0; 3]);
        let result = if score < 0.0 { result.flipped() } else { result };
        let bin = &mut self.bins[((score.abs() * BINS as f32) as usize).min(BINS - 1)];
        for (count, share) in bin.iter_mut().zip(result.chances()) {
            *count += weight * share;
        }
    }

    /// Counts all that `other` has counted.
    pub fn merge(&mut self, other: &Outcomes) {
        self.bins.resize(self.bins.len().max(other.bins.len()), [0.0; 3]);
        for (count, more) in self.bins.as_flattened_mut().iter_mut().zip(other.bins.as_flattened()) {
            *count += more;
        }
    }

    /// Whether nothing has been counted.
    pub fn is_empty(&self) -> bool {
        self.bins.is_empty()
    }

    /// Makes all that has been counted weigh `factor` times as much.
    pub fn fade(&mut self, factor: f32) {
        for count in self.bins.as_flattened_mut() {
            *count *= factor;
        }
    }

    /// The likeliest curve, given these counts and `prior_weight` more that follow `prior`.
    pub fn fit(&self, prior: Calibration, prior_weight: f32) -> Calibration {
        let mut counts = self.clone();
        for bin in 0..BINS {
            let value = middle_of(bin);
            counts.add(value.score, prior.apply(value), prior_weight / BINS as f32);
        }

        let curve = |steps: [i32; 4]| Calibration::try_from(steps.map(|count| count as f32 * STEP));
        let mut steps = <[f32; 4]>::from(prior).map(|parameter| (parameter / STEP).round() as i32);
        let mut best = (counts.log_likelihood(prior), prior);
        let mut has_improved = true;
        while std::mem::take(&mut has_improved) {
            for trial in neighbours(steps) {
                let Ok(candidate) = curve(trial) else { continue };
                let likelihood = counts.log_likelihood(candidate);
                if likelihood > best.0 {
                    best = (likelihood, candidate);
                    steps = trial;
                    has_improved = true;
                }
            }
        }
        best.1
    }

    fn log_likelihood(&self, curve: Calibration) -> f64 {
        let mut sum = 0.0;
        for (bin, counts) in self.bins.iter().enumerate() {
            for (&count, chance) in counts.iter().zip(curve.apply(middle_of(bin)).chances()) {
                sum += f64::from(count) * f64::from(chance).max(1e-4).ln();
            }
        }
        sum
    }
}

fn middle_of(bin: usize) -> Value {
    let score = (bin as f32 + 0.5) / BINS as f32;
    Value { score, draw: 0.0 }
}

/// The points that a climb may step to: each parameter changed alone, and the two for draws together.
fn neighbours(steps: [i32; 4]) -> impl Iterator<Item = [i32; 4]> {
    const WAYS: [[i32; 4]; 5] = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1], [0, 0, 1, 1]];
    let moved = move |way: [i32; 4], distance: i32| std::array::from_fn(|index| steps[index] + distance * way[index]);
    WAYS.into_iter()
        .flat_map(move |way| [-16, -1, 1, 16].map(|distance| moved(way, distance)))
}

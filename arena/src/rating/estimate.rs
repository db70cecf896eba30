//! Measured numbers, and how their errors add up.

use super::scale::Z;
use serde::{Deserialize, Serialize};

/// Student's quantile of a two-sided 95% interval, from 1 degree of freedom on.
const STUDENT: [f64; 10] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

/// A measured number with its 95% interval.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The best guess.
    pub value: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Estimate {
    /// Nothing, for certain.
    pub const ZERO: Estimate = Estimate::around(0.0, 0.0);

    pub(super) const fn around(value: f64, margin: f64) -> Estimate {
        Estimate {
            value,
            low: value - margin,
            high: value + margin,
        }
    }

    pub(super) fn negated(self) -> Estimate {
        Estimate {
            // Not `-self.value`, which would print a level score as -0.
            value: 0.0 - self.value,
            low: -self.high,
            high: -self.low,
        }
    }

    /// The sum of two whose errors are independent.
    #[must_use]
    pub fn plus(self, other: Estimate) -> Estimate {
        let value = self.value + other.value;
        Estimate {
            value,
            low: value - (self.value - self.low).hypot(other.value - other.low),
            high: value + (self.high - self.value).hypot(other.high - other.value),
        }
    }

    /// Their difference.
    #[must_use]
    pub fn minus(self, other: Estimate) -> Estimate {
        self.plus(other.negated())
    }

    /// The lead of one kind of player over another, from the lead of each of a sample of the first (the rows) over
    /// each of a sample of the second. The interval is Welch's, and so counts the luck of the samples; it is never
    /// narrower than the games alone would make it. `None` unless there are two or more of each, in full rows.
    pub fn between_samples(leads: &[Vec<Estimate>]) -> Option<Estimate> {
        let columns = leads.first()?.len();
        if leads.len() < 2 || columns < 2 || leads.iter().any(|row| row.len() != columns) {
            return None;
        }
        let of_rows: Vec<f64> = leads
            .iter()
            .map(|row| mean(row.iter().map(|lead| lead.value)))
            .collect();
        let of_column = |column: usize| mean(leads.iter().map(|row| row[column].value));
        let of_columns: Vec<f64> = (0..columns).map(of_column).collect();

        let mut variance = 0.0;
        let mut unevenness = 0.0;
        for sample in [&of_rows, &of_columns] {
            let part = variance_of_mean(sample);
            variance += part;
            unevenness += part * part / (sample.len() - 1) as f64;
        }
        let by_luck = student(variance * variance / unevenness.max(f64::MIN_POSITIVE)) * variance.sqrt();

        let total = leads.iter().flatten().fold(Estimate::ZERO, |sum, &lead| sum.plus(lead));
        let count = (leads.len() * columns) as f64;
        let by_games = (total.high - total.low) / 2.0 / count;
        Some(Estimate::around(total.value / count, by_luck.max(by_games)))
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

fn variance_of_mean(sample: &[f64]) -> f64 {
    let centre = mean(sample.iter().copied());
    mean(sample.iter().map(|value| (value - centre).powi(2))) / (sample.len() - 1) as f64
}

/// Welch's degrees of freedom are not whole. The quantile's logarithm is nearly straight between two that are.
fn student(freedom: f64) -> f64 {
    let freedom = freedom.max(1.0);
    match STUDENT.get(freedom as usize - 1..=freedom as usize) {
        Some(&[below, above]) => below * (above / below).powf(freedom.fract()),
        _ => Z + 2.7 / freedom,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::SeedableRng;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand_distr::{Distribution, StandardNormal};

    #[test]
    fn independent_errors_add_as_squares() {
        let sum = Estimate::around(100.0, 30.0).plus(Estimate::around(50.0, 40.0));
        assert_eq!(sum, Estimate::around(150.0, 50.0));
        assert_eq!(sum.minus(Estimate::around(150.0, 120.0)), Estimate::around(0.0, 130.0));
    }

    #[test]
    fn the_interval_between_samples_covers_the_truth_whatever_their_luck() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut normal = |deviation: f64| deviation * Distribution::<f64>::sample(&StandardNormal, &mut rng);
        for (seeds, luck) in [(2, 60.0), (3, 0.0), (3, 60.0), (8, 60.0)] {
            let mut covered = 0;
            for _ in 0..2000 {
                let [ours, theirs] = [25.0, 0.0].map(|mean| Vec::from_iter((0..seeds).map(|_| mean + normal(luck))));
                let mut lead = |ours: f64, theirs: f64| Estimate::around(ours - theirs + normal(15.0), Z * 15.0);
                let row = |&ours: &f64| theirs.iter().map(|&theirs| lead(ours, theirs)).collect();
                let found = Estimate::between_samples(&Vec::from_iter(ours.iter().map(row))).unwrap();
                covered += u32::from((found.low..found.high).contains(&25.0));
            }
            let most = if seeds == 8 { 1940 } else { 2000 };
            assert!((1870..=most).contains(&covered), "{covered} with {seeds} seeds");
        }
        assert_eq!(Estimate::between_samples(&[vec![Estimate::ZERO; 2]]), None);
    }
}

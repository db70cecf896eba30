//! The results of one pairing, and its score and Elo difference with their intervals.

use super::estimate::Estimate;
use super::scale::{Z, elo_of_score};
use funjin_env::Side;
use funjin_records::Outcome;
use serde::Serialize;

/// Added to both the variance seen and the most that there could be: one even pair of the most
/// erratic kind. So a run of identical results still leaves an interval.
pub(super) const DOUBT: f64 = 1.0;

/// The samples' squared distance from an expected score.
pub(super) struct Spread {
    pub seen: f64,
    /// The most that it could be on average.
    pub possible: f64,
}

/// The games of two players, counted for the first. Each game is in exactly one of `wins`, `draws`,
/// `losses` and `truncated`; the other counts say how some of those came about.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Games won.
    pub wins: u32,
    /// Games drawn by the rules.
    pub draws: u32,
    /// Games lost.
    pub losses: u32,
    /// Games stopped without a result. Each scores a half.
    pub truncated: u32,
    /// Of the wins and losses, those decided on material at the ply cap.
    pub adjudicated: u32,
    /// Of the wins and losses, those in which the loser crashed, hung, moved illegally or ran out of time.
    pub forfeited: u32,
    /// Of the truncated games, those stopped because an outside engine follows other rules.
    pub disputed: u32,
    /// Games that repeat, move for move, an earlier one with the same colours.
    pub duplicates: u32,
    /// The pairs of games that gave 0, 0.5, 1, 1.5 and 2 points.
    pub pairs: [u32; 5],
    /// The games without a partner that gave 0, 0.5 and 1 point.
    #[serde(skip)]
    pub(crate) singles: [u32; 3],
}

impl Tally {
    /// Counts the one or two games of an opening, each with the side that the first player had.
    pub(crate) fn add(&mut self, games: &[(Side, Outcome)]) {
        let mut half_points = 0;
        for &(side, outcome) in games {
            match outcome.winner() {
                Some(winner) if winner == side => self.wins += 1,
                Some(_) => self.losses += 1,
                None if outcome.result() == "draw" => self.draws += 1,
                None => self.truncated += 1,
            }
            half_points += match outcome.winner() {
                Some(winner) if winner == side => 2,
                Some(_) => 0,
                None => 1,
            };
            self.adjudicated += u32::from(matches!(outcome, Outcome::Adjudicated(_)));
            self.forfeited += u32::from(matches!(outcome, Outcome::Forfeited { .. }));
            self.disputed += u32::from(outcome == Outcome::Disputed);
        }
        match games.len() {
            1 => self.singles[half_points] += 1,
            _ => self.pairs[half_points] += 1,
        }
    }

    /// The games counted.
    pub fn games(&self) -> u32 {
        self.wins + self.draws + self.losses + self.truncated
    }

    /// The first player's points: 1 for a win, and a half for a draw or a truncated game.
    pub fn points(&self) -> f64 {
        f64::from(self.wins) + f64::from(self.draws + self.truncated) / 2.0
    }

    /// Sums a function of each sample's points and games. A sample is a pair, or a game without a partner.
    fn sum_over_samples(&self, term: impl Fn(f64, f64) -> f64) -> f64 {
        let sum = |counts: &[u32], games: f64| {
            let mut sum = 0.0;
            for (half_points, &count) in counts.iter().enumerate() {
                sum += f64::from(count) * term(half_points as f64 / 2.0, games);
            }
            sum
        };
        sum(&self.pairs, 2.0) + sum(&self.singles, 1.0)
    }

    fn squared_sample_sizes(&self) -> f64 {
        self.sum_over_samples(|_, games| games * games)
    }

    /// The spread about an expected score, when fitting that score used up `fitted` samples.
    pub(super) fn spread(&self, expected: f64, fitted: f64) -> Spread {
        let samples = self.sum_over_samples(|_, _| 1.0);
        let free_share = (1.0 - fitted / samples).max(0.0);
        Spread {
            seen: self.sum_over_samples(|points, games| (points - games * expected).powi(2)),
            possible: self.squared_sample_sizes() * expected * (1.0 - expected) * free_share,
        }
    }

    /// The first player's share of the points, from 0 to 1.
    ///
    /// The interval is Wilson's, with a pair as one sample and the variance that the pairs showed.
    pub fn score(&self) -> Estimate {
        if self.games() == 0 {
            return Estimate::around(0.5, 0.5);
        }
        let games = f64::from(self.games());
        let value = self.points() / games;
        let spread = self.spread(value, 1.0);
        let dispersion = ((spread.seen + DOUBT) / (spread.possible + DOUBT)).min(1.0);

        // Wilson's z² / n, which pulls the interval towards a half.
        let pull = Z * Z * dispersion * self.squared_sample_sizes() / (games * games);
        let margin = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt();
        let end = |margin: f64| (value + pull / 2.0 + margin) / (1.0 + pull);
        Estimate {
            value,
            low: end(-margin).clamp(0.0, value),
            high: end(margin).clamp(value, 1.0),
        }
    }

    /// Whether one player took every point. The games then bound the Elo difference on one side only.
    pub fn is_sweep(&self) -> bool {
        self.games() > 0 && [self.wins, self.losses].contains(&self.games())
    }

    /// How much stronger the first player is; `None` before any game.
    ///
    /// A [sweep](Tally::is_sweep) counts as if one more game had been drawn, and the open end of
    /// its interval mirrors the other, so that all three numbers are finite.
    pub fn elo(&self) -> Option<Estimate> {
        if self.games() == 0 {
            return None;
        }
        let score = self.score();
        if self.is_sweep() {
            let softened = elo_of_score((self.points() + 0.5) / f64::from(self.games() + 1));
            let bound = elo_of_score(if self.wins > 0 { score.low } else { score.high });
            return Some(Estimate::around(softened, (softened - bound).abs()));
        }
        Some(Estimate {
            value: elo_of_score(score.value),
            low: elo_of_score(score.low),
            high: elo_of_score(score.high),
        })
    }
}

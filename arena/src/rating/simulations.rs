//! Seeded simulations with known strengths: do the intervals and the test keep their word?

use super::{ELO_PER_LOGIT, Estimate, Meeting, Sprt, Tally, Verdict, elo_of_score, fit, logistic};
use crate::Outcome;
use funjin_env::{Ending, Side};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const TRIALS: u32 = 4000;

/// How games come about. None of these changes a pair's expected score.
#[derive(Debug, Clone, Copy)]
struct World {
    /// The share of games, between equals, that have no winner.
    draws: f64,
    /// How far an opening favours one colour, from 0 to 1.
    bias: f64,
    /// The chance that both games of a pair have the same luck.
    shared_luck: f64,
}

const WORLDS: [World; 4] = [
    World {
        draws: 0.0,
        bias: 0.0,
        shared_luck: 0.0,
    },
    World {
        draws: 0.6,
        bias: 0.0,
        shared_luck: 0.0,
    },
    World {
        draws: 0.1,
        bias: 0.7,
        shared_luck: 0.0,
    },
    World {
        draws: 0.1,
        bias: 0.0,
        shared_luck: 0.7,
    },
];

impl World {
    fn add_pair(self, tally: &mut Tally, elo: f64, rng: &mut Xoshiro256PlusPlus) {
        let mean = logistic(elo / ELO_PER_LOGIT);
        let (edge, common_luck) = (self.bias * mean.min(1.0 - mean), rng.random::<f64>());
        let shared = rng.random_bool(self.shared_luck);
        tally.add(
            &[(Side::Black, mean + edge), (Side::White, mean - edge)].map(|(side, score)| {
                let (luck, half_draw) = (
                    if shared { common_luck } else { rng.random() },
                    self.draws * score.min(1.0 - score),
                );
                let outcome = match luck {
                    _ if luck < score - half_draw => Outcome::Resigned { winner: side },
                    _ if luck < score + half_draw => Outcome::Rules(Ending::Truncated),
                    _ => Outcome::Resigned {
                        winner: side.opponent(),
                    },
                };
                (side, outcome)
            }),
        );
    }

    fn play(self, pairs: u32, elo: f64, rng: &mut Xoshiro256PlusPlus) -> Tally {
        let mut tally = Tally::default();
        (0..pairs).for_each(|_| self.add_pair(&mut tally, elo, rng));
        tally
    }
}

fn covers(estimate: Estimate, truth: f64) -> bool {
    (estimate.low..=estimate.high).contains(&truth)
}

fn assert_coverage(case: String, covered: usize, trials: u32) {
    let coverage = covered as f64 / f64::from(trials);
    println!("{case}: {coverage:.3}");
    assert!((0.93..=0.97).contains(&coverage), "{case}: {coverage}");
}

fn meetings(tallies: &[(usize, usize, Tally)]) -> Vec<Meeting<'_>> {
    tallies
        .iter()
        .map(|(a, b, tally)| Meeting { a: *a, b: *b, tally })
        .collect()
}

fn decisive(wins: u32, losses: u32) -> Tally {
    let mut tally = Tally::default();
    for game in 0..wins + losses {
        tally.add(&[(
            Side::Black,
            Outcome::Resigned {
                winner: if game < wins { Side::Black } else { Side::White },
            },
        )]);
    }
    tally
}

#[test]
fn a_match_interval_covers_the_truth() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for world in WORLDS {
        for (pairs, elo) in [(20, 30.0), (50, 0.0), (50, 190.0), (200, -350.0)] {
            let covered = (0..TRIALS)
                .filter(|_| covers(world.play(pairs, elo, rng).elo().unwrap(), elo))
                .count();
            assert_coverage(format!("match, {world:?}, {pairs} pairs at {elo}"), covered, TRIALS);
        }
    }
}

#[test]
fn round_robin_intervals_cover_the_truth() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(2);
    let (close, spread) = ([0.0, 40.0, 90.0, 160.0, 250.0], [0.0, 250.0, 500.0, 750.0, 1000.0]);
    for world in WORLDS {
        for (pairs, truth) in [(10, close), (50, close), (30, spread)] {
            let trial = |_| {
                let pairings = (0..5).flat_map(|a| (a + 1..5).map(move |b| (a, b)));
                let tallies: Vec<_> = pairings
                    .map(|(a, b)| (a, b, world.play(pairs, truth[a] - truth[b], rng)))
                    .collect();
                let fitted = fit(5, &meetings(&tallies), 0);
                (1..5)
                    .filter(|&player| covers(fitted[player].elo, truth[player]))
                    .count()
            };
            let covered = (0..TRIALS / 2).map(trial).sum();
            assert_coverage(
                format!("round robin, {world:?}, {pairs} pairs, top {}", truth[4]),
                covered,
                2 * TRIALS,
            );
        }
    }
}

#[test]
fn the_sprt_keeps_its_error_rates() {
    let (rng, trials) = (&mut Xoshiro256PlusPlus::seed_from_u64(3), 1000);
    let test: Sprt = "0,60,0.05,0.1".parse().unwrap();
    for world in WORLDS {
        for (elo, wrong, stated) in [(0.0, Verdict::H1, 0.05), (60.0, Verdict::H0, 0.1)] {
            let mut verdict = || {
                let mut tally = Tally::default();
                std::iter::repeat(()).find_map(|()| {
                    world.add_pair(&mut tally, elo, rng);
                    test.weigh(tally.pairs).verdict
                })
            };
            let rate = (0..trials).filter(|_| verdict() == Some(wrong)).count() as f64 / f64::from(trials);
            println!("SPRT, {world:?}, stated {stated}: {rate:.3}");
            // The simulation's own noise is allowed for: 2.5 standard errors.
            let noise = 2.5 * (stated * (1.0 - stated) / f64::from(trials)).sqrt();
            assert!(
                stated / 3.0 < rate && rate < stated + noise,
                "{world:?}: {rate} for {stated}"
            );
        }
    }
}

#[test]
fn ratings_are_the_likeliest_ones() {
    let tallies = [
        (0, 1, decisive(30, 10)),
        (1, 2, decisive(20, 10)),
        (0, 2, decisive(60, 10)),
    ];
    let fitted = fit(3, &meetings(&tallies), 2);
    for (player, score) in [(0, 6.0 / 7.0), (1, 2.0 / 3.0), (2, 0.5)] {
        assert!((fitted[player].elo.value - elo_of_score(score)).abs() < 1e-3);
    }
}

#[test]
fn a_sweep_is_finite_and_claims_no_more_than_its_pairs_show() {
    let mut tally = Tally::default();
    (0..10).for_each(|_| tally.add(&Side::BOTH.map(|side| (side, Outcome::Resigned { winner: side }))));
    let (score, elo) = (tally.score(), tally.elo().unwrap());
    assert!(
        (score.low - 10.0 / 13.8415).abs() < 1e-4 && score.high == 1.0,
        "Wilson's bound for ten samples"
    );
    assert!(0.0 < elo.low && elo.low < elo.value && elo.value < elo.high && elo.high.is_finite());
}

#[test]
fn a_ladder_of_sweeps_stays_finite_and_in_order() {
    let tallies: Vec<_> = (0..12)
        .flat_map(|a| (a + 1..12).map(move |b| (a, b, decisive(100, 0))))
        .collect();
    let fitted = fit(12, &meetings(&tallies), 11);
    for pair in fitted.windows(2) {
        assert!(pair[0].elo.value > pair[1].elo.value + 800.0 && pair[0].elo.high.is_finite() && !pair[0].bounded);
        assert!(pair[0].elo.low > 0.0);
    }
}

#[test]
fn identical_pairs_still_leave_an_interval() {
    let mut tally = Tally::default();
    (0..50).for_each(|_| tally.add(&Side::BOTH.map(|side| (side, Outcome::Agreed))));
    assert!(tally.score().low < 0.49 && tally.score().high > 0.51);
}

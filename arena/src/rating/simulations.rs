//! Seeded simulations with known strengths: do the intervals and the test keep their word?

use super::estimate::Estimate;
use super::fit::{Fit, fit};
use super::model::Meeting;
use super::scale::{elo_of_score, score_of_elo};
use super::sprt::{Sprt, Verdict};
use super::tally::Tally;
use funjin_env::{Ending, Side};
use funjin_records::Outcome;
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

const PLAIN: World = World {
    draws: 0.0,
    bias: 0.0,
    shared_luck: 0.0,
};
const WORLDS: [World; 4] = [
    PLAIN,
    World { draws: 0.6, ..PLAIN },
    World {
        draws: 0.1,
        bias: 0.7,
        ..PLAIN
    },
    World {
        draws: 0.1,
        shared_luck: 0.7,
        ..PLAIN
    },
];

impl World {
    fn add_pair(self, tally: &mut Tally, elo: f64, rng: &mut Xoshiro256PlusPlus) {
        let mean = score_of_elo(elo);
        let edge = self.bias * mean.min(1.0 - mean);
        let common_luck: f64 = rng.random();
        let is_luck_shared = rng.random_bool(self.shared_luck);

        let games = [(Side::Black, mean + edge), (Side::White, mean - edge)].map(|(side, score)| {
            let luck = if is_luck_shared { common_luck } else { rng.random() };
            (side, self.outcome(side, score, luck))
        });
        tally.add(&games);
    }

    /// Luck runs from 0 to 1, and the lower it is the better for `side`.
    fn outcome(self, side: Side, expected_score: f64, luck: f64) -> Outcome {
        let half_draw = self.draws * expected_score.min(1.0 - expected_score);
        if luck < expected_score - half_draw {
            Outcome::Resigned { winner: side }
        } else if luck < expected_score + half_draw {
            Outcome::Rules(Ending::Truncated)
        } else {
            Outcome::Resigned {
                winner: side.opponent(),
            }
        }
    }

    fn play(self, pairs: u32, elo: f64, rng: &mut Xoshiro256PlusPlus) -> Tally {
        let mut tally = Tally::default();
        for _ in 0..pairs {
            self.add_pair(&mut tally, elo, rng);
        }
        tally
    }

    fn play_until_decided(self, test: Sprt, elo: f64, rng: &mut Xoshiro256PlusPlus) -> Verdict {
        let mut tally = Tally::default();
        loop {
            self.add_pair(&mut tally, elo, rng);
            if let Some(verdict) = test.weigh(&tally.pairs).verdict {
                return verdict;
            }
        }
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

fn fit_tallies(players: usize, tallies: &[(usize, usize, Tally)], anchor: usize) -> Fit {
    let meetings: Vec<Meeting> = tallies
        .iter()
        .map(|&(a, b, ref tally)| Meeting { a, b, tally })
        .collect();
    fit(players, &meetings, anchor)
}

fn round_robin(players: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..players).flat_map(move |a| (a + 1..players).map(move |b| (a, b)))
}

fn decisive(wins: u32, losses: u32) -> Tally {
    let mut tally = Tally::default();
    for game in 0..wins + losses {
        let winner = if game < wins { Side::Black } else { Side::White };
        tally.add(&[(Side::Black, Outcome::Resigned { winner })]);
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
    let close = [0.0, 40.0, 90.0, 160.0, 250.0];
    let spread = [0.0, 250.0, 500.0, 750.0, 1000.0];
    for world in WORLDS {
        for (pairs, truth) in [(10, close), (50, close), (30, spread)] {
            let mut covered = 0;
            for _ in 0..TRIALS / 2 {
                let play = |(a, b): (usize, usize)| (a, b, world.play(pairs, truth[a] - truth[b], rng));
                let tallies: Vec<_> = round_robin(5).map(play).collect();
                let ratings = fit_tallies(5, &tallies, 0).ratings;
                covered += (1..5)
                    .filter(|&player| covers(ratings[player].elo, truth[player]))
                    .count();
            }
            let case = format!("round robin, {world:?}, {pairs} pairs, top {}", truth[4]);
            assert_coverage(case, covered, 2 * TRIALS);
        }
    }
}

#[test]
fn the_sprt_keeps_its_error_rates() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(3);
    let trials = 1000;
    let test: Sprt = "0,60,0.05,0.1".parse().unwrap();
    for world in WORLDS {
        for (elo, wrong, stated) in [(0.0, Verdict::H1, 0.05), (60.0, Verdict::H0, 0.1)] {
            let errors = (0..trials)
                .filter(|_| world.play_until_decided(test, elo, rng) == wrong)
                .count();
            let rate = errors as f64 / f64::from(trials);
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
    let ratings = fit_tallies(3, &tallies, 2).ratings;
    for (rating, score) in ratings.iter().zip([6.0 / 7.0, 2.0 / 3.0, 0.5]) {
        assert!((rating.elo.value - elo_of_score(score)).abs() < 1e-3);
    }
}

#[test]
fn a_sweep_is_finite_and_claims_no_more_than_its_pairs_show() {
    let mut tally = Tally::default();
    for _ in 0..10 {
        tally.add(&Side::BOTH.map(|side| (side, Outcome::Resigned { winner: side })));
    }
    let score = tally.score();
    assert!(
        (score.low - 10.0 / 13.8415).abs() < 1e-4,
        "Wilson's bound for ten samples"
    );
    assert_eq!(score.high, 1.0);

    let elo = tally.elo().unwrap();
    assert!(0.0 < elo.low && elo.low < elo.value && elo.value < elo.high && elo.high.is_finite());
}

#[test]
fn a_ladder_of_sweeps_stays_finite_and_in_order() {
    let tallies: Vec<_> = round_robin(12).map(|(a, b)| (a, b, decisive(100, 0))).collect();
    let fit = fit_tallies(12, &tallies, 11);
    assert!(fit.has_converged);
    for [upper, lower] in fit.ratings.array_windows() {
        assert!(upper.elo.value > lower.elo.value + 800.0);
        assert!(upper.elo.low > 0.0 && upper.elo.high.is_finite());
        assert!(!upper.is_bounded);
    }
}

#[test]
fn a_long_chain_of_lopsided_matches_adds_up_their_gaps() {
    let players = 100;
    // Each sweep counts as if one more game had been drawn.
    for (wins, losses, score) in [(99, 1, 0.99), (49, 0, 0.99)] {
        let tallies: Vec<_> = (1..players).map(|b| (b - 1, b, decisive(wins, losses))).collect();
        let fit = fit_tallies(players, &tallies, players - 1);
        assert!(fit.has_converged);
        assert!((fit.ratings[0].elo.value - 99.0 * elo_of_score(score)).abs() < 0.01);
    }
}

#[test]
fn the_fit_converges_on_any_lopsided_results() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(4);
    for case in 0..300 {
        let players = rng.random_range(3..30);
        let density = rng.random_range(0.1..1.0);
        let upset_rate = [0.0, 0.02, 0.3][case % 3];
        let mut tallies = Vec::new();
        for (a, b) in round_robin(players) {
            if rng.random_bool(density) {
                let wins = [1, 2, 20, 1000][rng.random_range(0..4)];
                tallies.push((a, b, decisive(wins, rng.random_bool(upset_rate).into())));
            }
        }

        let fit = fit_tallies(players, &tallies, 0);
        assert!(fit.has_converged, "case {case}");
        assert!(
            fit.ratings.iter().all(|rating| rating.elo.high.is_finite()),
            "case {case}"
        );
    }
}

#[test]
fn identical_pairs_still_leave_an_interval() {
    let mut tally = Tally::default();
    for _ in 0..50 {
        tally.add(&Side::BOTH.map(|side| (side, Outcome::Agreed)));
    }
    assert!(tally.score().low < 0.49 && tally.score().high > 0.51);
}

/// Black's result in a game that it wins with this chance, and else loses.
fn single_game(chance: f64, rng: &mut Xoshiro256PlusPlus) -> [(Side, Outcome); 1] {
    let winner = if rng.random_bool(chance) {
        Side::Black
    } else {
        Side::White
    };
    [(Side::Black, Outcome::Adjudicated(winner))]
}

#[test]
fn the_interval_and_the_test_hold_for_unpaired_games() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    for (games, chance) in [(20, 0.5), (100, 0.7), (100, 0.9)] {
        let is_covered = |_: &u32| {
            let mut tally = Tally::default();
            for _ in 0..games {
                tally.add(&single_game(chance, &mut rng));
            }
            covers(tally.score(), chance)
        };
        let covered = (0..5 * TRIALS).filter(is_covered).count();
        assert_coverage(format!("{games} games at {chance}"), covered, 5 * TRIALS);
    }

    let test: Sprt = "0,100".parse().unwrap();
    let mut false_alarms = 0;
    for _ in 0..2000 {
        let mut tally = Tally::default();
        while test.weigh(&tally.singles).verdict.is_none() {
            tally.add(&single_game(0.5, &mut rng));
        }
        false_alarms += u32::from(test.weigh(&tally.singles).verdict == Some(Verdict::H1));
    }
    assert!((40..=130).contains(&false_alarms), "{false_alarms}");
}

//! Fitting values to results, and showing the fitted chances.

use crate::support::{Whimsical, load, rng};
use funjin_env::{Action, Episode, Timeline};
use funjin_search::{
    Budget, Calibration, Control, Evaluator, Outcomes, Purpose, SearchConfig, Searcher, TreeSearcher, Value,
};
use rand::RngExt;

fn value(score: f32) -> Value {
    Value { score, draw: 0.0 }
}

#[test]
fn a_fit_finds_the_curve_that_made_the_results() {
    for truth in [[2.0, 1.0, 0.3, 0.1], [9.0, 1.3, 0.02, 0.0], [0.8, 0.7, 0.6, 0.6]].map(Calibration::new) {
        let mut rng = rng(0);
        let mut outcomes = Outcomes::default();
        for _ in 0..50_000 {
            let score = rng.random_range(-1.0..1.0);
            let [win, draw, _] = truth.apply(value(score)).chances();
            let result = match rng.random::<f32>() {
                luck if luck < win => Value::WIN,
                luck if luck < win + draw => Value::DRAW,
                _ => Value::LOSS,
            };
            outcomes.add(score, result, 1.0);
        }
        let fitted = outcomes.fit(Calibration::TYPICAL, 10.0);
        for score in (-9..=9).map(|tenths| tenths as f32 / 10.0) {
            let found = fitted.apply(value(score));
            let real = truth.apply(value(score));
            assert!((found.score - real.score).abs() < 0.03, "{fitted:?} for {truth:?}");
            assert!((found.draw - real.draw).abs() < 0.03, "{fitted:?} for {truth:?}");
        }
    }
}

#[test]
fn without_results_the_prior_stands() {
    assert_eq!(
        Outcomes::default().fit(Calibration::TYPICAL, 10.0),
        Calibration::TYPICAL
    );
}

#[test]
fn a_curve_keeps_the_order_of_values_and_is_never_certain() {
    let curve = Calibration::new([7.0, 0.8, 0.5, 0.0]);
    let scores: Vec<f32> = (-100..=100)
        .map(|step| curve.apply(value(step as f32 / 100.0)).score)
        .collect();
    assert!(scores.is_sorted());
    assert!(scores[200] < 1.0 && scores[0] == -scores[200] && scores[100] == 0.0);
}

#[test]
fn a_stored_curve_that_does_not_rise_is_refused() {
    for text in ["[-1, 1, 0, 0]", "[5, 0, 0, 0]", "[5, 1, 0.1, 0.2]", "[5, 1, 1, 0]"] {
        let error = serde_json::from_str::<Calibration>(text).unwrap_err();
        assert!(error.to_string().contains("not a rising curve"), "{error}");
    }
}

struct Calibrated;

impl Evaluator for Calibrated {
    fn value(&mut self, timeline: &Timeline) -> Value {
        Whimsical.value(timeline)
    }

    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        Whimsical.policy(timeline, actions, logits);
    }

    fn calibration(&self) -> Option<Calibration> {
        Some(Calibration::TYPICAL)
    }
}

#[test]
fn an_analysis_shows_chances_and_keeps_the_search_value_as_its_target() {
    let episode = Episode::new(load("chu").start());
    let analyze = |searcher: &mut dyn Searcher| {
        let mut control = Control::new(Budget::nodes(100), Purpose::Analyze { lines: 1 });
        searcher.search(&episode, &mut control).unwrap()
    };
    let plain = analyze(&mut TreeSearcher::new(SearchConfig::default(), 0, || Whimsical));
    let shown = analyze(&mut TreeSearcher::new(SearchConfig::default(), 0, || Calibrated));
    assert_eq!(shown.lines[0].moves, plain.lines[0].moves);
    assert_eq!(shown.target, plain.lines[0].value);
    assert_eq!(
        shown.lines[0].value,
        Some(Calibration::TYPICAL.apply(shown.target.unwrap()))
    );
}

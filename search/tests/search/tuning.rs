//! The settings that shape a search beyond the textbook's.

use crate::support::{Whimsical, load, rng, search};
use funjin_env::{Action, Episode, Side, Square, Timeline};
use funjin_search::{
    Budget, Control, Evaluator, Expansion, Purpose, Search, SearchConfig, SearchKind, Searcher, TreeSearcher, Uniform,
    Value,
};

fn searched(evaluator: &mut impl Evaluator, tune: impl Fn(&mut SearchConfig)) -> Search {
    let mut search = search(SearchKind::Puct, 400);
    tune(&mut search.config);
    search.run(&Episode::new(load("chu").start()), evaluator, &mut rng(0));
    search
}

#[test]
fn a_policy_temperature_of_two_takes_the_root_of_the_odds() {
    let odds = |temperature: f64| {
        let mut lines = searched(&mut Whimsical, |config| {
            config.policy_temperature = temperature;
            config.first_play_reduction = -2.0;
        })
        .lines(usize::MAX);
        lines.sort_by_key(|line| line.actions[0]);
        lines[0].prior / lines[1].prior
    };
    assert!(
        (odds(2.0).powi(2) / odds(1.0) - 1.0).abs() < 1e-2,
        "{} and {}",
        odds(2.0),
        odds(1.0)
    );
}

/// Black's prospects are `level`, but each move of White's changes them by up to 0.02. All moves look alike.
struct Level(f32);

impl Evaluator for Level {
    fn value(&mut self, timeline: &Timeline) -> Value {
        let ripple = Whimsical.value(timeline).score / 25.0;
        let score = match timeline.position().ply() - timeline.position().game().start().ply() {
            0 | 1 => self.0,
            _ => self.0 + ripple,
        };
        Value {
            score: score
                * if timeline.position().side_to_move().index() == 0 {
                    1.0
                } else {
                    -1.0
                },
            draw: 0.0,
        }
    }

    fn policy(&mut self, _: &Timeline, _: &[Action], logits: &mut [f32]) {
        logits.fill(0.0);
    }
}

#[test]
fn greed_credits_the_opponent_with_its_better_replies() {
    let mean_value = |greed: f64| {
        let lines = searched(&mut Level(0.0), |config| {
            config.greed = greed;
            config.first_play_reduction = -2.0;
        })
        .lines(99);
        lines.iter().map(|line| line.value.score).sum::<f32>() / lines.len() as f32
    };
    assert!(
        mean_value(100.0) < mean_value(0.0) - 0.002,
        "{} and {}",
        mean_value(100.0),
        mean_value(0.0)
    );
}

#[test]
fn focus_sharpens_a_search_only_when_the_game_looks_decided() {
    let top_share = |level: f32, focus: f64| {
        let mut search = searched(&mut Level(level), |config| {
            config.kind = SearchKind::Gumbel;
            config.temperature = 0.0;
            config.focus = focus;
        });
        search
            .result()
            .unwrap()
            .policy
            .iter()
            .map(|entry| entry.1)
            .fold(0.0, f32::max)
    };
    assert!((top_share(0.0, 0.9) / top_share(0.0, 0.0) - 1.0).abs() < 0.05);
    assert!(top_share(0.9, 0.9) > 1.2 * top_share(0.9, 0.0));
}

#[test]
fn a_search_stops_early_once_no_other_move_could_catch_up() {
    let episode = Episode::new(load("chu").start());
    let search = |stop_early| {
        let mut searcher = TreeSearcher::new(SearchConfig::for_matches(episode.game()), 0, || Whimsical);
        let mut control = Control::new(Budget::nodes(2000), Purpose::Play { stop_early });
        searcher.search(&episode, &mut control).unwrap()
    };
    let early = search(true);
    assert!(early.nodes < 2000, "{}", early.nodes);
    assert_eq!(search(false).nodes, 2000);
    let mut shares: Vec<f32> = early.policy.iter().map(|entry| entry.1).collect();
    shares.sort_by(|a, b| b.total_cmp(a));
    assert!((shares[0] - shares[1]) * early.nodes as f32 >= (2000 - early.nodes) as f32);
}

/// Counts its passes, each of which gives both value and policy.
struct OnePass(u32);

impl Evaluator for OnePass {
    fn value(&mut self, _: &Timeline) -> Value {
        unreachable!("it is asked for both")
    }

    fn policy(&mut self, _: &Timeline, _: &[Action], _: &mut [f32]) {
        unreachable!("it is asked for both")
    }

    fn value_and_policy(&mut self, _: &Timeline, _: &[Action], logits: &mut [f32]) -> Value {
        logits.fill(0.0);
        self.0 += 1;
        Value::default()
    }

    fn expansion(&self) -> Expansion {
        Expansion::Eager
    }
}

#[test]
fn an_eager_network_makes_one_pass_a_leaf_and_can_be_stopped_after_any() {
    let episode = Episode::new(load("chu").start());
    let mut network = OnePass(0);
    let found =
        search(SearchKind::Puct, 400).run_while(&episode, &mut network, &mut rng(0), |so_far| so_far.simulations() < 5);
    assert_eq!((found.unwrap().simulations, network.0), (5, 6));
}

/// White is far ahead once its Pawn has reached 12e, but the policy gives every move the same chance.
struct HiddenReply;

impl Evaluator for HiddenReply {
    fn value(&mut self, timeline: &Timeline) -> Value {
        let position = timeline.position();
        let has_replied = position.piece_at(Square(48)).is_some();
        let for_white = if has_replied { 0.3 } else { 0.0 };
        let score = if position.side_to_move() == Side::White {
            for_white
        } else {
            -for_white
        };
        Value { score, draw: 0.0 }
    }

    fn policy(&mut self, _: &Timeline, _: &[Action], logits: &mut [f32]) {
        logits.fill(0.0);
    }
}

#[test]
fn history_carries_a_refutation_from_one_move_to_the_others() {
    let refuted = |history: f64| {
        let search = searched(&mut HiddenReply, |config| {
            config.history = history;
            config.exploration = 5.0;
            config.first_play_reduction = 0.0;
        });
        search
            .lines(usize::MAX)
            .iter()
            .filter(|line| line.value.score < -0.02)
            .count()
    };
    assert!(
        refuted(0.0) < 6 && refuted(4.0) > 18,
        "{} and {}",
        refuted(0.0),
        refuted(4.0)
    );
}

#[test]
fn history_outlives_a_search_only_with_the_tree() {
    let episode = Episode::new(load("chu").start());
    let mut later = episode.clone();
    later.play(episode.legal_actions()[0]).unwrap();
    for (reuse_tree, second) in [(false, &later), (true, &episode)] {
        let mut used = searched(&mut Whimsical, |config| {
            config.history = 2.0;
            config.reuse_tree = reuse_tree;
        });
        let mut fresh = Search::new(used.config.clone());
        assert_eq!(
            used.run(second, &mut Whimsical, &mut rng(1)),
            fresh.run(second, &mut Whimsical, &mut rng(1))
        );
    }
}

#[test]
fn growth_widens_any_search_and_volatility_only_one_with_surprises() {
    fn moves_tried(evaluator: &mut impl Evaluator, growth: f64, volatility: f64) -> usize {
        let search = searched(evaluator, |config| {
            config.exploration = 0.05;
            config.exploration_growth = growth;
            config.volatility = volatility;
        });
        search.lines(usize::MAX).len()
    }
    assert!(moves_tried(&mut Uniform, 3.0, 0.0) > moves_tried(&mut Uniform, 0.0, 0.0));
    assert_eq!(
        moves_tried(&mut Uniform, 0.0, 10.0),
        moves_tried(&mut Uniform, 0.0, 0.0)
    );
    assert!(moves_tried(&mut Whimsical, 0.0, 10.0) > moves_tried(&mut Whimsical, 0.0, 0.0));
}

#[test]
fn values_can_choose_the_move_and_make_the_policy() {
    let mut search = searched(&mut Whimsical, |config| {
        config.exploration = 100.0;
        config.temperature = 0.0;
        config.value_weight = 10000.0;
        config.policy_from_values = true;
        config.q_scale = 10000.0;
    });
    let lines = search.lines(usize::MAX);
    let best = lines
        .iter()
        .max_by(|a, b| a.value.score.total_cmp(&b.value.score))
        .unwrap();
    assert!(best.visits < lines[0].visits);

    let found = search.result().unwrap();
    assert_eq!(found.action, best.actions[0]);
    assert!(
        found
            .policy
            .iter()
            .any(|&(action, share)| action == found.action && share > 0.9)
    );
}

//! Searches at the edges of their settings, and with networks that have gone wrong.

use crate::support::{KINDS, Whimsical, assert_sound, both_sides, load, rng, search};
use funjin_env::{Action, Episode, Game, Timeline};
use funjin_search::{Evaluator, Expansion, SearchConfig, Uniform, Value};

#[test]
fn any_budget_gives_a_sound_result_all_through_a_game() {
    let sho = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/sho.toml");
    for (name, kind) in [sho, "chu", "tenjiku", "tai"]
        .into_iter()
        .flat_map(|name| KINDS.map(|kind| (name, kind)))
    {
        let mut episode = Episode::with_max_plies(load(name).start(), 150);
        let mut rng = rng(0);
        let mut search = search(kind, 1);
        search.config.temperature = 1.0;
        search.config.noise = 0.25;
        while let Some(result) = search.run(&episode, &mut Whimsical, &mut rng) {
            assert!(result.proof.is_some() || result.simulations >= search.config.simulations);
            episode.play(assert_sound(&search, &episode, &result)).unwrap();
            search.config.simulations = [1, 2, 3, 17, 40][episode.plies() as usize % 5];
            search.config.considered = [1, 2, 16][episode.plies() as usize % 3];
        }
        assert!(episode.ending().is_some());
    }
}

#[test]
fn one_simulation_is_one_simulation() {
    let episode = Episode::new(load("chu").start());
    for kind in KINDS {
        let result = search(kind, 1).run(&episode, &mut Uniform, &mut rng(0)).unwrap();
        assert_eq!((result.simulations, result.evaluations), (1, 2));
    }
}

#[test]
fn the_only_legal_move_gets_the_whole_policy() {
    let [episode, _] = both_sides(&load("daidai"), "K 17a, P 16a, P 17b, P 16b, P 5q, k 1q");
    assert_eq!(episode.legal_actions().len(), 1);
    for (kind, simulations) in KINDS.into_iter().flat_map(|kind| [(kind, 1), (kind, 100)]) {
        let result = search(kind, simulations)
            .run(&episode, &mut Uniform, &mut rng(0))
            .unwrap();
        assert_eq!(result.policy, [(episode.legal_actions()[0], 1.0)]);
    }
}

/// Gives its number as every value, and as every `stride`th logit.
struct Broken {
    number: f32,
    stride: usize,
}

impl Evaluator for Broken {
    fn value(&mut self, _: &Timeline) -> Value {
        Value {
            score: self.number,
            draw: self.number,
        }
    }

    fn policy(&mut self, _: &Timeline, _: &[Action], logits: &mut [f32]) {
        logits.fill(0.0);
        for logit in logits.iter_mut().step_by(self.stride) {
            *logit = self.number;
        }
    }
}

#[test]
fn a_network_that_gives_no_numbers_still_gets_a_sound_result() {
    let [in_check, _] = both_sides(&load("chu"), "K 12l, G 3j, P 3i, r 12e, k 1a, p 5b");
    for episode in [Episode::new(load("chu").start()), in_check] {
        for number in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN] {
            for (kind, stride) in KINDS
                .into_iter()
                .flat_map(|kind| [1, 3, 1000].map(|stride| (kind, stride)))
            {
                let mut search = search(kind, 60);
                let result = search
                    .run(&episode, &mut Broken { number, stride }, &mut rng(0))
                    .unwrap();
                assert_sound(&search, &episode, &result);
            }
        }
    }
}

#[test]
fn a_full_tree_stops_the_search() {
    let episode = Episode::new(load("tenjiku").start());
    for (kind, tree_mb) in KINDS.into_iter().flat_map(|kind| [(kind, 0), (kind, 1)]) {
        let mut search = search(kind, SearchConfig::MAX_SIMULATIONS);
        search.config.tree_mb = tree_mb;
        let result = search.run(&episode, &mut Whimsical, &mut rng(0)).unwrap();
        assert_sound(&search, &episode, &result);
        assert!(result.simulations < 30_000);
    }
}

#[test]
fn a_search_stops_when_it_is_told_to() {
    let episode = Episode::new(load("chu").start());
    for kind in KINDS {
        let mut search = search(kind, SearchConfig::MAX_SIMULATIONS);
        let result = search
            .run_while(&episode, &mut Whimsical, &mut rng(0), |so_far| {
                so_far.simulations() < 100
            })
            .unwrap();
        assert_sound(&search, &episode, &result);
        assert!((100..140).contains(&result.simulations));
    }
}

#[test]
fn an_ended_episode_has_no_result_whatever_was_searched_before() {
    let game = load("chu");
    let [drawn, _] = both_sides(&game, "K 12l, k 1a");
    for mut search in KINDS.map(|kind| search(kind, 20)) {
        for ended in [&drawn, &Episode::with_max_plies(game.start(), 0)] {
            assert_eq!(search.run(ended, &mut Uniform, &mut rng(0)), None);
            assert!(search.lines(3).is_empty());
            assert!(
                search
                    .run(&Episode::new(game.start()), &mut Uniform, &mut rng(0))
                    .is_some()
            );
        }
    }
}

#[test]
fn a_result_can_be_asked_for_at_any_moment() {
    let episode = Episode::new(load("chu").start());
    for mut search in KINDS.map(|kind| search(kind, 20)) {
        for _ in 0..2 {
            search.begin(&episode, Expansion::Eager, &mut rng(0));
            assert_eq!(search.result(), None);
            while search.next_leaf().is_some() {
                search
                    .result()
                    .inspect(|result| _ = assert_sound(&search, &episode, result));
                search.resume(Value::default());
            }
        }
    }
}

#[test]
fn one_search_serves_games_in_turn() {
    for mut search in KINDS.map(|kind| search(kind, 10)) {
        for episode in Game::names().map(|name| Episode::new(load(name).start())) {
            let result = search.run(&episode, &mut Whimsical, &mut rng(0)).unwrap();
            assert_sound(&search, &episode, &result);
        }
    }
}

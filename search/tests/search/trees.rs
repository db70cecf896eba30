//! What must not change a search's result, and what it keeps from move to move.

use crate::support::{KINDS, Whimsical, after, assert_sound, both_sides, load, rng, search};
use funjin_env::{Action, Episode, Game, Timeline};
use funjin_search::{Evaluator, Expansion, Search, SearchKind, SearchResult, Uniform, Value};

fn leaf_by_leaf(search: &mut Search, episode: &Episode, expansion: Expansion) -> SearchResult {
    search.begin(episode, expansion, &mut rng(3));
    while let Some(leaf) = search.next_leaf() {
        assert!(expansion == Expansion::Lazy || leaf.wants_value && !leaf.actions.is_empty());
        let value = Whimsical.value(leaf.timeline);
        Whimsical.policy(leaf.timeline, leaf.actions, leaf.logits);
        search.resume(value);
    }
    search.result().unwrap()
}

#[test]
fn eager_and_lazy_expansion_give_the_same_result() {
    let [_, skirmish] = both_sides(&load("chu"), "K 12l, N 7h, R 3j, n 6e, r 12e, k 1a, p 5b");
    for episode in [Episode::new(load("tenjiku").start()), skirmish] {
        for kind in KINDS {
            let whole = search(kind, 300).run(&episode, &mut Whimsical, &mut rng(3)).unwrap();
            for expansion in [Expansion::Eager, Expansion::Lazy] {
                assert_eq!(leaf_by_leaf(&mut search(kind, 300), &episode, expansion), whole);
            }
        }
    }
}

#[test]
fn the_seed_alone_decides_the_result() {
    let episode = Episode::new(load("chu").start());
    for kind in KINDS {
        let mut used = search(kind, 32);
        used.config.temperature = 1.0;
        used.config.noise = 0.25;
        let mut chosen: Vec<Action> = Vec::new();
        for seed in 0..8 {
            let fresh = Search::new(used.config.clone()).run(&episode, &mut Uniform, &mut rng(seed));
            assert_eq!(used.run(&episode, &mut Uniform, &mut rng(seed)), fresh);
            chosen.push(fresh.unwrap().action);
        }
        assert!(chosen.iter().any(|action| *action != chosen[0]));
    }
}

/// Counts material, and has no view on moves.
struct Greedy;

impl Evaluator for Greedy {
    fn value(&mut self, timeline: &Timeline) -> Value {
        let position = timeline.position();
        let side = timeline.position().side_to_move();
        let lead = position.material(side) as f32 - position.material(side.opponent()) as f32;
        Value {
            score: (lead / 1000.0).tanh(),
            draw: 0.0,
        }
    }

    fn policy(&mut self, _: &Timeline, _: &[Action], logits: &mut [f32]) {
        logits.fill(0.0);
    }
}

#[test]
fn values_steer_the_search_for_either_side() {
    let episodes = both_sides(&load("chu"), "K 12l, P 10k, G 6h, q 6g, k 1a, p 3b");
    for (kind, episode) in KINDS
        .into_iter()
        .flat_map(|kind| episodes.iter().map(move |episode| (kind, episode)))
    {
        let result = search(kind, 200).run(episode, &mut Greedy, &mut rng(0)).unwrap();
        assert_eq!(episodes[0].position().move_text(result.action), "6h6g");
        assert!(
            result.value.score > 0.0
                && result
                    .policy
                    .iter()
                    .any(|&(a, share)| a == result.action && share > 0.5)
        );
    }
}

fn root_visits(search: &Search) -> u32 {
    search.lines(usize::MAX).iter().map(|line| line.visits).sum()
}

#[test]
fn a_kept_tree_keeps_its_visits() {
    let start = Episode::new(load("chu").start());
    for (plies, reuse_tree) in [(1, true), (2, true), (2, false)] {
        let mut search = search(SearchKind::Puct, 1000);
        search.config.reuse_tree = reuse_tree;
        search.run(&start, &mut Whimsical, &mut rng(0));
        let line = search.lines(1).remove(0);
        let later = line.actions[..plies]
            .iter()
            .fold(start.clone(), |episode, &action| after(&episode, action));
        search.config.simulations = 10;
        let result = search.run(&later, &mut Whimsical, &mut rng(0)).unwrap();
        assert_sound(&search, &later, &result);
        match (plies, reuse_tree) {
            // The first visit to a position goes to none of its moves.
            (1, true) => assert_eq!(root_visits(&search), line.visits - 1 + 10),
            (_, true) => assert!(root_visits(&search) > 10),
            (_, false) => assert_eq!(root_visits(&search), 10),
        }
        for line in search.lines(usize::MAX) {
            line.actions
                .iter()
                .fold(later.clone(), |episode, &action| after(&episode, action));
        }
    }
}

fn no_repeats() -> Game {
    Game::load_with_rules("chu", &["repetition=forbidden", "repetition-count=2"]).unwrap()
}

#[test]
fn a_kept_tree_stays_legal_as_history_grows() {
    let [mut episode, _] = both_sides(&no_repeats(), "K 12l, P 10k, k 1a, p 3b");
    let mut search = search(SearchKind::Puct, 60);
    while episode.plies() < 200
        && let Some(result) = search.run(&episode, &mut Whimsical, &mut rng(0))
    {
        episode.play(assert_sound(&search, &episode, &result)).unwrap();
    }
    assert!(episode.plies() > 10);
}

#[test]
fn a_tree_is_not_kept_for_the_same_position_with_other_legal_moves() {
    let [mut episode, _] = both_sides(&no_repeats(), "K 12l, P 10k, k 1a, p 3b");
    episode
        .play_text("12l11l")
        .and_then(|_| episode.play_text("1a2a"))
        .unwrap();
    let mut search = search(SearchKind::Puct, 200);
    search.run(&Episode::new(episode.position().clone()), &mut Uniform, &mut rng(0));
    episode.play_text("11l12l").unwrap();
    let result = search.run(&episode, &mut Uniform, &mut rng(0)).unwrap();
    assert_sound(&search, &episode, &result);
}

//! One search filling batches by virtual loss.

use crate::support::{Whimsical, assert_sound, both_sides, load, rng};
use funjin_env::{Action, Episode, Timeline};
use funjin_search::{Evaluator, Expansion, LeafBatch, Proof, Search, SearchConfig, Value};

/// [`Whimsical`], in batches whose sizes it notes.
#[derive(Default)]
struct Batched {
    pushed: Vec<(Value, Vec<f32>)>,
    answers: Vec<(Value, Vec<f32>)>,
    sizes: Vec<usize>,
}

impl LeafBatch for Batched {
    fn push(&mut self, timeline: &Timeline, actions: &[Action]) {
        let mut logits = vec![0.0; actions.len()];
        let value = Whimsical.value_and_policy(timeline, actions, &mut logits);
        self.pushed.push((value, logits));
    }

    fn evaluate(&mut self) {
        self.answers = std::mem::take(&mut self.pushed);
        self.sizes.push(self.answers.len());
    }

    fn answer(&self, index: usize) -> (Value, &[f32]) {
        (self.answers[index].0, &self.answers[index].1)
    }
}

impl Evaluator for Batched {
    fn value(&mut self, timeline: &Timeline) -> Value {
        Whimsical.value(timeline)
    }

    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        Whimsical.policy(timeline, actions, logits);
    }

    fn expansion(&self) -> Expansion {
        Expansion::Eager
    }

    fn leaf_batch(&mut self) -> Option<&mut dyn LeafBatch> {
        Some(self)
    }
}

fn search(simulations: u32, leaves: u32) -> Search {
    let mut config = SearchConfig::for_matches(&load("chu"));
    config.simulations = simulations;
    config.leaves = leaves;
    Search::new(config)
}

#[test]
fn batches_fill_up_and_the_budget_is_kept() {
    let episode = Episode::new(load("chu").start());
    for leaves in [2, 32, SearchConfig::MAX_LEAVES] {
        let mut network = Batched::default();
        let mut search = search(4000, leaves);
        let found = search.run(&episode, &mut network, &mut rng(0)).unwrap();
        assert_sound(&search, &episode, &found);
        assert_eq!(found.simulations, 4000);
        assert_eq!(network.sizes.iter().sum::<usize>(), found.evaluations as usize);
        assert_eq!(network.sizes.iter().max(), Some(&(leaves as usize)));
        assert!(network.sizes.len() < 40 + 4400 / leaves as usize, "{:?}", network.sizes);
        // A leaf that was sent twice would lose a visit. Moves that are refuted at once add some.
        let visits: u32 = search.lines(usize::MAX).iter().map(|line| line.visits).sum();
        assert!(visits >= 4000);
    }
}

#[test]
fn a_kept_tree_and_few_legal_moves_do_it_no_harm() {
    for mut episode in both_sides(&load("chu"), "K 1l, P 5h, G 2k, k 12a, p 8e, g 11b") {
        let mut search = search(150, 64);
        for ply in 0..60 {
            let Some(found) = search.run(&episode, &mut Batched::default(), &mut rng(ply)) else {
                break;
            };
            assert!(found.simulations == 150 || found.proof.is_some(), "{found:?}");
            episode.play(assert_sound(&search, &episode, &found)).unwrap();
        }
        assert!(episode.plies() > 10);
    }
}

#[test]
fn it_proves_a_mate_with_the_solver_and_without() {
    for episode in both_sides(&load("chu"), "K 1l, R 2b, R 3h, k 12a, p 7e") {
        for mate_nodes in [0, 1000] {
            let mut search = search(20_000, 64);
            search.config.mate_nodes = mate_nodes;
            let found = search.run(&episode, &mut Batched::default(), &mut rng(0)).unwrap();
            assert_sound(&search, &episode, &found);
            assert!(matches!(found.proof, Some(Proof::Win(_))), "{found:?}");
        }
    }
}

#[test]
fn it_stops_within_a_batch_of_being_told() {
    let episode = Episode::new(load("chu").start());
    let go_on = |search: &Search| search.simulations() < 300;
    let found = search(100_000, 32).run_while(&episode, &mut Batched::default(), &mut rng(0), go_on);
    assert!((300..=332).contains(&found.unwrap().simulations));
}

//! Micro-benchmarks of the hot functions, over the positions of a whole random game: `cargo bench`.

use divan::Bencher;
use divan::counter::ItemsCount;
use funjin_env::inspect::AttackTracker;
use funjin_env::{Action, Episode, Game, MoveList, Timeline};
use funjin_models::{Agent, AgentEvaluator, ModelConfig};
use funjin_search::{Evaluator, Search, SearchConfig, Uniform};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

const GAMES: [&str; 3] = ["chu", "tenjiku", "tai"];

fn main() {
    divan::main();
}

/// Times `work` at each position of a game. Each figure includes making and unmaking one move,
/// which `make_and_unmake` shows alone.
fn along_a_game(bencher: Bencher, game: &Game, mut work: impl FnMut(&mut Timeline, &[Action])) {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let mut episode = Episode::with_max_plies(game.start(), game.max_plies());
    let mut plies = Vec::new();
    while let Some(&action) = episode.legal_actions().choose(&mut rng) {
        plies.push((episode.legal_actions().to_vec(), action));
        episode.play(action).expect("it was drawn from the legal ones");
    }
    let mut timeline = Timeline::new(game.start());
    bencher.counter(ItemsCount::new(plies.len())).bench_local(|| {
        for (legal, action) in &plies {
            work(&mut timeline, legal);
            timeline.push(*action);
        }
        for _ in &plies {
            timeline.pop();
        }
    });
}

fn load(name: &str) -> Game {
    Game::load(name).expect("it is built in")
}

fn evaluator(game: &Game) -> AgentEvaluator {
    Agent::untrained(game, &ModelConfig::default(), 0)
        .expect("the default is valid")
        .evaluator()
}

#[divan::bench(args = GAMES)]
fn make_and_unmake(bencher: Bencher, name: &str) {
    along_a_game(bencher, &load(name), |_, _| ());
}

#[divan::bench(args = GAMES)]
fn legal_actions(bencher: Bencher, name: &str) {
    let mut moves = MoveList::new();
    along_a_game(bencher, &load(name), |timeline, _| timeline.legal_actions(&mut moves));
}

#[divan::bench(args = GAMES)]
fn attack_maps(bencher: Bencher, name: &str) {
    let game = load(name);
    let mut tracker = AttackTracker::new(&game);
    along_a_game(bencher, &game, |timeline, _| tracker.update(timeline.position()));
}

#[divan::bench(args = GAMES)]
fn network_value(bencher: Bencher, name: &str) {
    let game = load(name);
    let mut evaluator = evaluator(&game);
    along_a_game(bencher, &game, |timeline, _| {
        divan::black_box_drop(evaluator.value(timeline))
    });
}

#[divan::bench(args = GAMES)]
fn network_policy(bencher: Bencher, name: &str) {
    let game = load(name);
    let mut evaluator = evaluator(&game);
    let mut logits = vec![0.0; game.action_count()];
    along_a_game(bencher, &game, |timeline, legal| {
        evaluator.policy(timeline, legal, &mut logits[..legal.len()])
    });
}

/// The tree alone, for a small and a large search.
#[divan::bench(args = [200, 2000])]
fn simulations_without_a_network(bencher: Bencher, simulations: u32) {
    let mut config = SearchConfig::default();
    config.simulations = simulations;
    let mut search = Search::new(config);
    let episode = Episode::new(load("chu").start());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    bencher
        .counter(ItemsCount::new(simulations))
        .bench_local(|| search.run(&episode, &mut Uniform, &mut rng));
}

//! Golden search trees, grown with a made-up network whose outputs are exact on any CPU.

use crate::{assert_pinned, episodes};
use funjin_env::{Action, Episode, Game, Timeline};
use funjin_search::{Evaluator, Expansion, Search, SearchConfig, SearchKind, Value};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde_json::{Map, json};
use sha2::{Digest, Sha256};

/// Each search is followed by this many more, which may keep its tree.
const FURTHER_PLIES: usize = 2;

/// Likes material, and is otherwise as good as random.
struct Arbitrary(Expansion);

/// A multiple of 1/128 from -1 to 1, fixed by the text.
fn noise(text: &str) -> f32 {
    f32::from(Sha256::digest(text)[0]) / 128.0 - 1.0
}

impl Evaluator for Arbitrary {
    fn value(&mut self, timeline: &Timeline) -> Value {
        let position = timeline.position();
        let mover = position.side_to_move();
        let lead = position.material(mover) as f32 - position.material(mover.opponent()) as f32;
        let score = (lead / 4096.0).clamp(-0.5, 0.5) + noise(&position.to_string()) / 4.0;
        Value { score, draw: 0.125 }
    }

    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        let position = timeline.position();
        for (&action, logit) in actions.iter().zip(logits) {
            let text = position.move_text(action);
            // Two draws, so that hardly any priors tie and the order of the legal moves cannot matter.
            *logit = 2.0 * noise(&text) + noise(&format!("{text} {}", position.ply())) / 128.0;
        }
    }

    fn expansion(&self) -> Expansion {
        self.0
    }
}

/// The settings to pin, spelled out so that they hold when the defaults move.
fn settings() -> [(&'static str, SearchConfig, Expansion); 4] {
    let mut plain = SearchConfig::default();
    plain.simulations = 150;

    let mut tuned = plain.clone();
    tuned.policy_temperature = 2.0;
    tuned.greed = 40.0;
    tuned.focus = 0.9;
    tuned.exploration = 0.25;
    tuned.first_play_reduction = 0.05;
    tuned.value_cutoff = 0.005;

    let mut noisy = plain.clone();
    noisy.noise = 0.25;

    let mut gumbel = plain.clone();
    gumbel.kind = SearchKind::Gumbel;
    gumbel.simulations = 64;

    [
        ("puct", plain, Expansion::Eager),
        ("puct-tuned", tuned, Expansion::Lazy),
        ("puct-noisy", noisy, Expansion::Lazy),
        ("gumbel", gumbel, Expansion::Lazy),
    ]
}

fn spell(episode: &Episode, actions: &[Action]) -> String {
    let mut ahead = episode.clone();
    let mut texts = Vec::new();
    for &action in actions {
        texts.push(ahead.position().move_text(action));
        ahead.play(action).unwrap();
    }
    texts.join(" ")
}

/// Searches, plays the move, and searches again. Gives every root move of each tree with its main line.
fn trees(mut episode: Episode, config: &SearchConfig, expansion: Expansion) -> serde_json::Value {
    let mut search = Search::new(config.clone());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    let mut trees = Vec::new();
    while trees.len() <= FURTHER_PLIES
        && let Some(found) = search.run(&episode, &mut Arbitrary(expansion), &mut rng)
    {
        let mut lines = Vec::new();
        for line in search.lines(usize::MAX) {
            let share = found
                .policy
                .iter()
                .find(|entry| entry.0 == line.actions[0])
                .map(|entry| entry.1);
            let proof = line.proof.map(|proof| format!("{proof:?}"));
            lines.push(json!([
                spell(&episode, &line.actions),
                line.visits,
                line.value.score,
                share,
                proof
            ]));
        }
        trees.push(json!({
            "move": episode.position().move_text(found.action),
            "simulations": found.simulations,
            "evaluations": found.evaluations,
            "lines": lines,
        }));
        episode.play(found.action).unwrap();
    }
    trees.into()
}

#[test]
fn searches_grow_the_same_trees() {
    let mut actual = Map::new();
    for name in ["chu", "tenjiku", "tai"] {
        let episodes = episodes(&Game::load(name).unwrap());
        for (label, config, expansion) in settings() {
            let grown = episodes
                .iter()
                .skip(2)
                .map(|episode| trees(episode.clone(), &config, expansion));
            actual.insert(format!("{name} {label}"), grown.collect());
        }
    }
    assert_pinned("trees.json", &actual.into(), 1e-5);
}

//! The outputs of the agents that 0.1.0 shipped.

use crate::{GAMES, assert_pinned, episodes, fixture};
use funjin_env::Episode;
use funjin_models::{Agent, AgentEvaluator};
use funjin_search::Evaluator;
use serde_json::{Map, Value, json};

/// Enough to see every kind of move, where Tai has hundreds.
const LOGITS_KEPT: usize = 48;
/// A table's terms are rounded to 2^-12, and another CPU may round a few the other way.
const TOLERANCE: f64 = 2e-3;

fn outputs(evaluator: &mut AgentEvaluator, episode: &Episode) -> Value {
    let mut actions = episode.legal_actions().to_vec();
    actions.sort();
    let mut logits = vec![0.0; actions.len()];
    let value = evaluator.value_and_policy(episode.timeline(), &actions, &mut logits);
    let stride = actions.len().div_ceil(LOGITS_KEPT);
    let kept = actions.iter().zip(logits).step_by(stride);
    let logits: Map<_, _> = kept
        .map(|(&action, logit)| (episode.position().move_text(action), json!(logit)))
        .collect();
    json!({"score": value.score, "draw": value.draw, "logits": logits})
}

#[test]
fn the_first_agents_give_their_outputs() {
    let mut actual = Map::new();
    for name in GAMES {
        let agent = Agent::load(&fixture(&format!("{name}.safetensors"))).unwrap();
        let mut evaluator = agent.evaluator();
        let outputs: Value = episodes(agent.game())
            .iter()
            .map(|episode| outputs(&mut evaluator, episode))
            .collect();
        actual.insert(
            name.into(),
            json!({"fingerprint": agent.fingerprint(), "outputs": outputs}),
        );
    }
    assert_pinned("agents.json", &actual.into(), TOLERANCE);
}

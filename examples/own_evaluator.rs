//! An evaluator of your own as a player: funjin's search over a count of material.
//!
//!     cargo run --release --locked --example own_evaluator

use funjin_arena::{MatchConfig, Player, play_match};
use funjin_env::{Action, Game, Timeline};
use funjin_search::{Evaluator, SearchConfig, Value};
use std::sync::atomic::AtomicBool;

/// The lead at which a position counts as about three quarters won.
const CLEAR_LEAD: f32 = 2000.0;

struct Greedy;

impl Evaluator for Greedy {
    fn value(&mut self, timeline: &Timeline) -> Value {
        let position = timeline.position();
        let mover = position.side_to_move();
        let lead = position.material(mover) as f32 - position.material(mover.opponent()) as f32;
        Value {
            score: (lead / CLEAR_LEAD).tanh(),
            draw: 0.0,
        }
    }

    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        for (&action, logit) in actions.iter().zip(logits) {
            let is_capture = timeline.position().removes_enemy(action);
            *logit = if is_capture { 4.0 } else { 0.0 };
        }
    }
}

fn main() -> anyhow::Result<()> {
    let game = Game::load("chu")?;
    let greedy = Player::from_evaluator("greedy", &game, SearchConfig::for_matches(&game), || Greedy)?;
    let untrained = Player::parse("untrained", &game, 0)?;

    let mut config = MatchConfig::default();
    config.games = 10;
    config.referee.max_plies = Some(200);
    config.referee.adjudicate = true;
    let score = play_match(&greedy, &untrained, &config, &AtomicBool::new(false), |_| ())?.score();
    println!(
        "greedy scores {:.2} ({:.2} to {:.2}) against untrained",
        score.value, score.low, score.high
    );
    Ok(())
}

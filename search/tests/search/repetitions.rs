//! A side that is ahead does not drift into a draw by repetition.

use funjin_env::{Action, Episode, Game, Side, Timeline};
use funjin_search::{Evaluator, Search, SearchConfig, Uniform, Value};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// Knows that Black is winning, loves one move, and expects anything but a retreat of White's King.
struct Fond(&'static str);

impl Evaluator for Fond {
    fn value(&mut self, timeline: &Timeline) -> Value {
        Value {
            score: if timeline.position().side_to_move() == Side::Black {
                0.8
            } else {
                -0.8
            },
            draw: 0.0,
        }
    }

    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        for (logit, &action) in logits.iter_mut().zip(actions) {
            let text = timeline.position().move_text(action);
            *logit = if text == self.0 {
                3.0
            } else {
                -20.0 * f32::from(text.ends_with("12a"))
            };
        }
    }
}

fn choice(moves: &str, favourite: &'static str, early_repetition: bool) -> String {
    let start = "k11/12/p11/12/12/12/12/12/12/11P/12/10GK b - 1";
    let episode = Episode::parse(&Game::load("chu").unwrap(), &format!("{start} moves {moves}")).unwrap();
    let mut config = SearchConfig::default();
    config.simulations = 24;
    config.temperature = 0.0;
    config.early_repetition = early_repetition;
    let found = Search::new(config).run(
        &episode,
        &mut Fond(favourite),
        &mut Xoshiro256PlusPlus::seed_from_u64(0),
    );
    episode.position().move_text(found.unwrap().action)
}

#[test]
fn it_does_not_repeat_a_position_itself() {
    let moves = "2l2k 12a11a 2k2l 11a12a";
    assert_eq!(choice(moves, "2l2k", false), "2l2k");
    assert_ne!(choice(moves, "2l2k", true), "2l2k");
}

#[test]
fn it_does_not_let_the_other_side_repeat_for_the_last_time() {
    // The start has occurred three times, and White's King has come home by another way each time.
    let moves = "2l2k 12a11a 2k2l 11a12a 2l3l 12a11b 3l2l 11b12a 2l2k 12a12b";
    assert_eq!(choice(moves, "2k2l", false), "2k2l");
    assert_ne!(choice(moves, "2k2l", true), "2k2l");
}

#[test]
fn a_search_in_which_every_line_repeats_can_be_stopped() {
    let text = "k11/12/p5R5/12/11g/12/12/12/12/12/12/1R9K b - 1 moves 6c6a 12a12b 6a6b 12b12a 6b6a";
    let episode = Episode::parse(&Game::load("chu").unwrap(), text).unwrap();
    let mut config = SearchConfig::default();
    config.simulations = SearchConfig::MAX_SIMULATIONS;
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(0);
    let go_on = |search: &Search| search.simulations() < 1000;
    let found = Search::new(config)
        .run_while(&episode, &mut Uniform, &mut rng, go_on)
        .unwrap();
    assert_eq!(episode.position().move_text(found.action), "12a12b");
    assert!(found.simulations < 2000, "{found:?}");
}

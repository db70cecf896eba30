//! The weakest baseline.

use super::analysis::{Analysis, Variation};
use super::control::Control;
use super::interface::Searcher;
use funjin_env::Episode;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

/// Takes any legal move.
pub struct RandomSearcher {
    rng: Xoshiro256PlusPlus,
}

impl RandomSearcher {
    /// The seed fixes its choices.
    pub fn new(seed: u64) -> RandomSearcher {
        RandomSearcher {
            rng: Xoshiro256PlusPlus::seed_from_u64(seed),
        }
    }
}

impl Searcher for RandomSearcher {
    fn search(&mut self, episode: &Episode, control: &mut Control) -> Option<Analysis> {
        let action = *episode.legal_actions().choose(&mut self.rng)?;
        Analysis::new(vec![Variation::of_move(action)], 1, control.elapsed())
    }
}

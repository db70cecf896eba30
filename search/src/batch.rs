//! Many searches that share one network. Each gives a leaf, the leaves are evaluated together, and each search
//! takes its answer; this repeats until there are no leaves.
//!
//! ```
//! use funjin_env::{Episode, Game};
//! use funjin_search::{Expansion, Search, SearchConfig, Value, batch};
//! use rand::SeedableRng;
//!
//! let episode = Episode::new(Game::load("chu")?.start());
//! let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(0);
//! let mut searches = [(); 2].map(|()| Search::new(SearchConfig::default()));
//! for search in &mut searches {
//!     search.begin(&episode, Expansion::Eager, &mut rng);
//! }
//! loop {
//!     let logits: Vec<_> = batch::leaves(&mut searches).map(|(_, leaf)| vec![0.0; leaf.actions.len()]).collect();
//!     if logits.is_empty() {
//!         break;
//!     }
//!     batch::answer(&mut searches, logits.iter().map(|logits| (Value::default(), &logits[..])));
//! }
//! assert!(searches.iter().all(|search| search.simulations() == 200));
//! # Ok::<(), funjin_env::Error>(())
//! ```

use crate::search::{Leaf, Search};
use crate::value::Value;

/// The next leaf of each search that is not done, with that search's index.
pub fn leaves<'a>(searches: impl IntoIterator<Item = &'a mut Search>) -> impl Iterator<Item = (usize, Leaf<'a>)> {
    let numbered = searches.into_iter().enumerate();
    numbered.filter_map(|(index, search)| Some((index, search.next_leaf()?)))
}

/// Hands out a value and logits for each of the [`leaves`] of the same searches, in their order.
///
/// # Panics
///
/// If an answer has not one logit for each action of its leaf.
pub fn answer<'a, 'b>(
    searches: impl IntoIterator<Item = &'a mut Search>,
    answers: impl IntoIterator<Item = (Value, &'b [f32])>,
) {
    let mut answers = answers.into_iter();
    for search in searches {
        if let Some(leaf) = search.next_leaf()
            && let Some((value, logits)) = answers.next()
        {
            leaf.logits.copy_from_slice(logits);
            search.resume(value);
        }
    }
}

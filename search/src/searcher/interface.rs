//! What every kind of search offers.

use super::analysis::Analysis;
use super::control::Control;
use crate::config::SearchConfig;
use funjin_env::Episode;

/// Anything that finds moves. Tournaments, both engine protocols, the viewer, `analyze` and Python all ask
/// through this, so a new kind of search is one implementation. Playing is taking the first line.
///
/// ```
/// use funjin_env::{Episode, Game};
/// use funjin_search::{Budget, Control, MaterialSearcher, Proof, Purpose, Searcher};
///
/// let game = Game::load("chu")?;
/// let episode = Episode::parse(&game, "k10p/12/12/12/12/12/12/12/12/12/12/+G10K b - 1")?;
/// let mut control = Control::new(Budget::depth(2), Purpose::Analyze { lines: 3 });
/// let analysis = MaterialSearcher::new(0).search(&episode, &mut control).unwrap();
/// assert_eq!(analysis.lines[0].move_texts(&episode), ["12l12a"]);
/// assert_eq!(analysis.lines[0].proof, Some(Proof::Win(1)));
/// # Ok::<(), funjin_env::Error>(())
/// ```
pub trait Searcher: Send {
    /// Searches for as long as [`Control::go_on`] allows, which it must ask often. `None` if the episode has ended.
    fn search(&mut self, episode: &Episode, control: &mut Control) -> Option<Analysis>;

    /// Forgets what it has kept from earlier searches.
    fn new_game(&mut self) {}

    /// What it may use of the machine.
    fn resources(&self) -> Resources {
        Resources::default()
    }

    /// Changes that, from the next search on. A searcher that has no use for them ignores it.
    fn set_resources(&mut self, _: Resources) {}
}

/// A searcher's share of the machine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Resources {
    /// The threads of one search.
    pub threads: usize,
    /// The memory of one search, over all its threads.
    pub megabytes: u32,
}

impl Default for Resources {
    fn default() -> Resources {
        Resources {
            threads: 1,
            megabytes: SearchConfig::default().tree_mb,
        }
    }
}

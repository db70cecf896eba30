//! Tree search for the large shogi games, apart from any network.
//!
//! [`Search`] is Gumbel search or PUCT, each with a solver for proven results. Give it an
//! [`Evaluator`], or drive it leaf by leaf to evaluate many games together. [`Material`] is the
//! alpha-beta baseline.
//!
//! ```
//! use funjin_env::{Episode, Game};
//! use funjin_search::{Proof, Search, SearchConfig, Uniform};
//! use rand::SeedableRng;
//!
//! let game = Game::load("chu")?;
//! let episode = Episode::parse(&game, "k10p/12/12/12/12/12/12/12/12/12/12/R10K b - 1")?;
//! let mut rng = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(0);
//! let found = Search::new(SearchConfig::default()).run(&episode, &mut Uniform, &mut rng).unwrap();
//! assert_eq!(episode.position().move_text(found.action), "12l12a");
//! assert_eq!(found.proof, Some(Proof::Win(1)));
//! # Ok::<(), funjin_env::Error>(())
//! ```

pub mod batch;
mod config;
mod evaluator;
mod gumbel;
mod lookahead;
mod material;
mod math;
mod proof;
mod puct;
mod report;
mod reuse;
mod search;
mod searcher;
mod settings;
mod tree;

pub use config::{SearchConfig, SearchKind};
pub use evaluator::{Evaluator, Expansion, Uniform, Value};
pub use material::{Material, MaterialResult};
pub use proof::Proof;
pub use report::{Line, SearchResult};
pub use search::{Leaf, Search};
pub use searcher::{
    Analysis, Budget, Control, Listener, MaterialSearcher, Purpose, RandomSearcher, Resources, Searcher, TreeSearcher,
    Variation,
};
pub use settings::SettingError;

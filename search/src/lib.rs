//! Tree search for the large shogi games, apart from any network.
//!
//! [`Search`] is Gumbel search or PUCT. Give it an [`Evaluator`], or drive it leaf by leaf to evaluate many games
//! together. [`Material`] is the alpha-beta baseline, and [`solve`] the mate solver, which a `Search` can call too.
//! A [`Searcher`] is any of them as a player.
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
mod calibration;
mod config;
mod cursor;
mod evaluator;
mod gumbel;
mod history;
mod lookahead;
mod mate;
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
mod value;

pub use calibration::{Calibration, Outcomes};
pub use config::{SearchConfig, SearchKind};
pub use evaluator::{Evaluator, Expansion, LeafBatch, Uniform};
pub use mate::{Solution, Verdict, solve};
pub use material::{Material, MaterialResult};
pub use proof::Proof;
pub use report::{Line, SearchResult};
pub use search::{Leaf, Search};
pub use searcher::{
    Analysis, Budget, Control, Listener, MaterialSearcher, Purpose, RandomSearcher, Resources, Searcher, TreeSearcher,
    Variation,
};
pub use settings::SettingError;
pub use value::Value;

//! Players made of a user's own code.

use super::definition::{Kind, Player, check_search};
use funjin_env::{Episode, Game};
use funjin_records::Result;
use funjin_search::{Evaluator, SearchConfig, Searcher, TreeSearcher, Value};
use funjin_support::hash::digest;
use std::sync::Arc;

const PROBES: usize = 8;
const PLIES_BETWEEN_PROBES: usize = 9;
/// Answers are rounded to one part in this many, so that a GPU's last bits seldom change a fingerprint.
const PRECISION: f32 = 1024.0;

#[derive(Clone)]
pub(crate) struct Custom {
    pub identity: String,
    pub simulations: u32,
    pub new_searcher: Arc<dyn Fn(u64) -> Box<dyn Searcher> + Send + Sync>,
}

/// Tells one network from another by its answers to a few fixed positions.
pub struct Fingerprint(Vec<i32>);

impl Fingerprint {
    /// The positions, each of which is still on.
    pub fn probes(game: &Game) -> Vec<Episode> {
        let mut episode = Episode::new(game.start());
        let mut probes = Vec::new();
        for ply in 0..PROBES * PLIES_BETWEEN_PROBES {
            let mut legal = episode.legal_actions().to_vec();
            if legal.is_empty() {
                break;
            }
            if ply % PLIES_BETWEEN_PROBES == 0 {
                probes.push(episode.clone());
            }
            legal.sort_unstable();
            let index = digest(&ply.to_string()) as usize % legal.len();
            episode.play(legal[index]).expect("it is legal");
        }
        probes
    }

    /// From the value of each of the [`probes`](Fingerprint::probes), and the logits of its legal actions.
    pub fn of_answers(answers: impl IntoIterator<Item = (Value, Vec<f32>)>) -> Fingerprint {
        let mut numbers = Vec::new();
        for (value, mut logits) in answers {
            // The order of legal actions is not promised.
            logits.sort_by(f32::total_cmp);
            numbers.extend([value.score, value.draw]);
            numbers.extend(logits);
        }
        Fingerprint(
            numbers
                .iter()
                .map(|number| (number * PRECISION).round() as i32)
                .collect(),
        )
    }

    fn of_evaluator(evaluator: &mut impl Evaluator, game: &Game) -> Fingerprint {
        Fingerprint::of_answers(Fingerprint::probes(game).iter().map(|probe| {
            let mut logits = vec![0.0; probe.legal_actions().len()];
            let value = evaluator.value_and_policy(probe.timeline(), probe.legal_actions(), &mut logits);
            (value, logits)
        }))
    }
}

impl Player {
    /// A network of your own under funjin's tree search. Each game gets an evaluator of its own. Its
    /// [`id`](Player::id) follows from its [`Fingerprint`], so a saved tournament does not credit new weights with old games.
    ///
    /// ```
    /// use funjin_arena::{MatchConfig, Player, play_match};
    /// use funjin_search::{SearchConfig, Uniform};
    /// use std::sync::atomic::AtomicBool;
    ///
    /// let game = funjin_env::Game::load("chu")?;
    /// let mine = Player::from_evaluator("mine", &game, SearchConfig::for_matches(&game), || Uniform)?;
    /// let mut config = MatchConfig::default();
    /// config.games = 2;
    /// config.referee.max_plies = Some(10);
    /// let tally = play_match(&mine, &Player::parse("random", &game, 0)?, &config, &AtomicBool::new(false), |_| ())?;
    /// assert_eq!(tally.truncated, 2);
    /// # Ok::<(), funjin_arena::Error>(())
    /// ```
    pub fn from_evaluator<E: Evaluator + Send + 'static>(
        name: &str,
        game: &Game,
        search: SearchConfig,
        new_evaluator: impl Fn() -> E + Send + Sync + 'static,
    ) -> Result<Player> {
        let fingerprint = Fingerprint::of_evaluator(&mut new_evaluator(), game);
        let new_evaluator = Arc::new(new_evaluator);
        let config = search.clone();
        Player::from_searcher(name, game, &search, &fingerprint, move |seed| {
            let new_evaluator = new_evaluator.clone();
            Box::new(TreeSearcher::new(config.clone(), seed, move || new_evaluator()))
        })
    }

    /// A search of your own, made from a seed for each game. Its budget is the `simulations` of `search`, and its
    /// [`id`](Player::id) follows from those settings and the fingerprint.
    pub fn from_searcher(
        name: &str,
        game: &Game,
        search: &SearchConfig,
        fingerprint: &Fingerprint,
        new_searcher: impl Fn(u64) -> Box<dyn Searcher> + Send + Sync + 'static,
    ) -> Result<Player> {
        check_search(name, search)?;
        let custom = Custom {
            identity: format!("{:?} {}", fingerprint.0, search.identity()),
            simulations: search.simulations,
            new_searcher: Arc::new(new_searcher),
        };
        Ok(Player::new(name, game, Kind::Custom(custom)))
    }
}

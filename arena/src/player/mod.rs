//! Who plays: a baseline, a network with a search, or an outside engine.

mod run;
mod spec;

pub use run::Compute;

use funjin_env::Game;
use funjin_models::Agent;
use funjin_protocols::{Clock, EngineSpec, Limits};
use funjin_records::{Error, Result};
use funjin_search::{Budget, MaterialSearcher, RandomSearcher, SearchConfig, Searcher, TreeSearcher};
use funjin_support::hash::digest;
use std::fmt;

#[derive(Clone)]
pub(crate) enum Kind {
    Random,
    Material,
    Network(Agent, SearchConfig),
    Engine(EngineSpec),
}

/// A player of one game, with its limits. It holds no state, so it can play many games at once.
///
/// ```
/// use funjin_arena::Player;
/// use funjin_env::{Episode, Game};
///
/// let game = Game::load("chu")?;
/// let episode = Episode::parse(&game, "k10p/12/12/12/12/12/12/12/12/12/12/+G10K b - 1")?;
/// let choice = Player::parse("material,depth=1", &game, 0)?.mover(0).choose(&episode)?;
/// assert_eq!(episode.position().move_text(choice.action), "12l12a");
/// # Ok::<(), funjin_arena::Error>(())
/// ```
#[derive(Clone)]
pub struct Player {
    name: String,
    game: Game,
    pub(crate) kind: Kind,
    pub(crate) limits: Limits,
    /// Whether the user gave any limit, simulations included, or left them to the defaults.
    pub(crate) are_limits_chosen: bool,
    /// Whether a network moves as soon as searching on could not change its favourite.
    pub(crate) stops_early: bool,
    warning: Option<String>,
}

impl Player {
    /// Reads `KIND[,KEY=VALUE...]`, such as `material,depth=2` or `runs/chu,sims=800`. The seed
    /// draws the weights of `untrained`.
    pub fn parse(spec: &str, game: &Game, seed: u64) -> Result<Player> {
        spec::parse(spec, game, seed)
    }

    /// A network in memory, playing its own game with this search.
    pub fn from_agent(name: &str, agent: Agent, search: SearchConfig) -> Result<Player> {
        search.validate().map_err(|cause| Error::Player {
            spec: name.to_owned(),
            cause,
        })?;
        let (name, game) = (name.to_owned(), agent.game().clone());
        Ok(Player {
            name,
            game,
            kind: Kind::Network(agent, search),
            limits: Limits::default(),
            are_limits_chosen: false,
            stops_early: true,
            warning: None,
        })
    }

    /// Its label in tables and records.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The same player under another label.
    pub fn named(self, name: &str) -> Player {
        Player {
            name: name.to_owned(),
            ..self
        }
    }

    /// The same player with `stop_early` set: whether a network, in a game, moves as soon as no other
    /// move could catch up with its favourite. Every network does by default.
    pub fn stopping_early(self, stops_early: bool) -> Player {
        Player { stops_early, ..self }
    }

    /// The game that it plays.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Something to tell the user, such as that the network was trained under other rules.
    pub fn warning(&self) -> Option<&str> {
        self.warning.as_deref()
    }

    /// Its network and search, if it has them.
    pub fn network(&self) -> Option<(&Agent, &SearchConfig)> {
        match &self.kind {
            Kind::Network(agent, search) => Some((agent, search)),
            _ => None,
        }
    }

    /// A hash of all that decides its play: weights, search settings and limits, but no name or path.
    pub fn id(&self) -> String {
        let kind = match &self.kind {
            Kind::Random => "random".to_owned(),
            Kind::Material => "material".to_owned(),
            Kind::Network(agent, search) => {
                format!("{} {} {}", agent.fingerprint(), search.identity(), self.stops_early)
            }
            Kind::Engine(engine) => serde_json::json!(engine).to_string(),
        };
        let Limits {
            depth,
            nodes,
            milliseconds,
            clock,
            ..
        } = self.limits;
        let identity = serde_json::json!([kind, depth, nodes, milliseconds, clock.map(|clock| clock.to_string())]);
        format!("{:016x}", digest(&identity.to_string()))
    }

    /// What finds its moves, or `None` for an outside engine. The seed fixes its random choices.
    pub(crate) fn searcher(&self, seed: u64) -> Option<Box<dyn Searcher>> {
        match self.kind.clone() {
            Kind::Random => Some(Box::new(RandomSearcher::new(seed))),
            Kind::Material => Some(Box::new(MaterialSearcher::new(seed))),
            Kind::Network(agent, config) => Some(Box::new(TreeSearcher::new(config, seed, move || agent.evaluator()))),
            Kind::Engine(_) => None,
        }
    }

    /// Its limits for one move, given what is left on its clock.
    pub(crate) fn budget(&self, clock: Option<Clock>) -> Budget {
        let simulations = self.network().map(|(_, config)| config.simulations.into());
        Budget::new(self.limits.depth, simulations, self.limits.allowance(clock))
    }
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Player({})", self.name)
    }
}

//! A player, its identity and its limits.

use super::compute::Compute;
use super::custom::Custom;
use funjin_env::Game;
use funjin_models::{Agent, Device};
use funjin_protocols::{Clock, EngineSpec, IncrementTiming, Limits};
use funjin_records::{Error, Result};
use funjin_search::{Budget, MaterialSearcher, RandomSearcher, SearchConfig, Searcher, TreeSearcher};
use funjin_support::hash::digest;
use serde_json::json;
use std::fmt;

#[derive(Clone)]
pub(crate) enum Kind {
    Random,
    Material,
    Network(Agent, SearchConfig),
    Engine(EngineSpec),
    Custom(Custom),
}

/// What 0.1.0 made of a network's spelling.
#[derive(Clone)]
pub(super) struct FirstRelease {
    pub search: SearchConfig,
    /// Whether the network is `pretrained`, which was another then.
    pub is_pretrained: bool,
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
    /// A spelling with `mate_nodes` has none, so this also says that the solver is there only by default.
    pub(super) first_release: Option<FirstRelease>,
    /// Whether its spelling gave `leaves`.
    pub(super) are_leaves_chosen: bool,
    pub(super) warning: Option<String>,
    /// What it cost, if it was entered as one of a run's checkpoints.
    pub(crate) compute: Option<Compute>,
}

impl Player {
    pub(super) fn new(name: &str, game: &Game, kind: Kind) -> Player {
        Player {
            name: name.to_owned(),
            game: game.clone(),
            kind,
            limits: Limits::default(),
            are_limits_chosen: false,
            stops_early: true,
            first_release: None,
            are_leaves_chosen: false,
            warning: None,
            compute: None,
        }
    }

    /// A network in memory, playing its own game with this search.
    pub fn from_agent(name: &str, agent: Agent, search: SearchConfig) -> Result<Player> {
        check_search(name, &search)?;
        let game = agent.game().clone();
        Ok(Player::new(name, &game, Kind::Network(agent, search)))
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

    /// The same player with these `sims` and `mate_nodes`, if it is a network whose spelling gave no limit or no
    /// `mate_nodes`.
    pub fn with_default_effort(mut self, simulations: u32, mate_nodes: u32) -> Player {
        if let Kind::Network(_, search) = &mut self.kind {
            if !self.are_limits_chosen {
                search.simulations = simulations.clamp(1, SearchConfig::MAX_SIMULATIONS);
            }
            if self.first_release.is_some() {
                search.mate_nodes = mate_nodes;
            }
        }
        self
    }

    /// The same limits and search with another network. It is an error if this is no network player, or if the
    /// network does not fit its game.
    pub fn with_agent(mut self, agent: &Agent) -> Result<Player> {
        let Kind::Network(own, _) = &mut self.kind else {
            return Err(Error::Request(format!("`{}` is no network", self.name)));
        };
        (*own, self.warning) = agent.for_game(&self.game)?;
        if let Some(first) = &mut self.first_release {
            first.is_pretrained = false;
        }
        Ok(self)
    }

    /// The same player with its resnet on a device; any other stays as it is. On a GPU its search fills batches
    /// with [`leaves`](SearchConfig::leaves), unless it has a number of its own.
    pub fn on(mut self, device: &Device) -> Result<Player> {
        if let Kind::Network(agent, search) = &mut self.kind {
            *agent = agent.on(device)?;
            if !self.are_leaves_chosen && search.leaves == 1 {
                search.leaves = agent.leaves();
            }
        }
        Ok(self)
    }

    /// Whether it has a network that is not on the CPU.
    pub fn uses_gpu(&self) -> bool {
        self.network().is_some_and(|(agent, _)| !agent.device().is_cpu())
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

    /// Whether a seed fixes its moves. It does not for an outside engine, or under a limit on time.
    pub fn is_repeatable(&self) -> bool {
        !matches!(self.kind, Kind::Engine(_)) && !self.limits.is_timed()
    }

    /// A hash of all that decides its play: weights, search settings and limits, but no name or path.
    pub fn id(&self) -> String {
        let kind = match &self.kind {
            Kind::Random => "random".to_owned(),
            Kind::Material => "material".to_owned(),
            Kind::Network(agent, search) => {
                format!("{} {} {}", agent.fingerprint(), search.identity(), self.stops_early)
            }
            Kind::Engine(engine) => json!(engine).to_string(),
            Kind::Custom(custom) => custom.identity.clone(),
        };
        let limits = self.limits;
        let clock = limits.clock.map(|clock| clock.to_string());
        let identity = json!([kind, limits.depth, limits.nodes, limits.milliseconds, clock]);
        format!("{:016x}", digest(&identity.to_string()))
    }

    /// The player that 0.1.0 made of the same spelling, if that is another. Work that was begun with that one goes on
    /// with it. 0.1.0 knew no `mate_nodes`, so a spelling with that key has none.
    pub fn as_first_released(&self) -> Option<Player> {
        let (agent, _) = self.network()?;
        let first = self.first_release.clone()?;
        let first_agent = match first.is_pretrained {
            true => Agent::first_pretrained(&self.game).ok()?.for_game(&self.game).ok()?.0,
            false => agent.clone(),
        };
        Some(Player {
            kind: Kind::Network(first_agent, first.search),
            first_release: None,
            ..self.clone()
        })
    }

    /// How to run it, if it is an outside engine.
    pub(crate) fn engine(&self) -> Option<&EngineSpec> {
        match &self.kind {
            Kind::Engine(engine) => Some(engine),
            _ => None,
        }
    }

    /// When its clock gains a move's increment: for an engine, when its protocol says.
    pub(crate) fn increment_timing(&self) -> IncrementTiming {
        match self.engine() {
            Some(engine) => engine.protocol.increment_timing(),
            None => IncrementTiming::AfterMove,
        }
    }

    /// What finds its moves, or `None` for an outside engine. The seed fixes its random choices.
    pub(crate) fn searcher(&self, seed: u64) -> Option<Box<dyn Searcher>> {
        match self.kind.clone() {
            Kind::Random => Some(Box::new(RandomSearcher::new(seed))),
            Kind::Material => Some(Box::new(MaterialSearcher::new(seed))),
            Kind::Network(agent, config) => Some(Box::new(TreeSearcher::new(config, seed, move || agent.evaluator()))),
            Kind::Custom(custom) => Some((custom.new_searcher)(seed)),
            Kind::Engine(_) => None,
        }
    }

    /// Its limits for one move, given what is left on its clock.
    pub(crate) fn budget(&self, clock: Option<Clock>) -> Budget {
        let simulations = match &self.kind {
            Kind::Network(_, config) => Some(config.simulations.into()),
            Kind::Custom(custom) => Some(custom.simulations.into()),
            _ => None,
        };
        Budget::new(self.limits.depth, simulations, self.limits.allowance(clock))
    }
}

pub(super) fn check_search(name: &str, search: &SearchConfig) -> Result<()> {
    search.validate().map_err(|cause| Error::Player {
        spec: name.to_owned(),
        cause,
    })
}

impl fmt::Debug for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Player({})", self.name)
    }
}

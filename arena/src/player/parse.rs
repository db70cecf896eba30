//! Making a player from its spelling.

use super::definition::{FirstRelease, Kind, Player};
use super::spelling::{BUILT_IN, Keys, Spelling, engine_command};
use funjin_env::Game;
use funjin_models::{Agent, ModelConfig};
use funjin_protocols::{Clock, EngineSpec, Limits, Protocol};
use funjin_records::{Error, GameLabel};
use funjin_search::{Material, SearchConfig, SearchKind};
use funjin_support::{excerpt, nearest};
use std::path::Path;
use std::time::Duration;

const DEFAULT_DEPTH: u32 = 2;
const MAX_ENGINE_DEPTH: u64 = 1000;
const MAX_SECONDS: u64 = 86_400;
const LIMIT_KEYS: [&str; 4] = ["depth", "sims", "ms", "clock"];

/// Why a spelling gives no player.
pub(super) enum Refusal {
    Spelling(String),
    Network(funjin_models::Error),
}

impl Refusal {
    pub fn into_error(self, spec: &str) -> Error {
        use funjin_models::Error::{Checkpoint, Mismatch};

        let cause = match self {
            Refusal::Spelling(cause) => cause,
            Refusal::Network(error @ (Checkpoint { .. } | Mismatch(_))) => error.to_string(),
            // These hold data from which a front end gives advice.
            Refusal::Network(error) => return Error::Models(error),
        };
        Error::Player {
            spec: spec.to_owned(),
            cause,
        }
    }
}

impl From<String> for Refusal {
    fn from(cause: String) -> Refusal {
        Refusal::Spelling(cause)
    }
}

impl From<funjin_models::Error> for Refusal {
    fn from(error: funjin_models::Error) -> Refusal {
        Refusal::Network(error)
    }
}

impl Player {
    /// Reads `KIND[,KEY=VALUE...]`, such as `material,depth=2` or `runs/chu,sims=800`. The seed
    /// draws the weights of `untrained`.
    pub fn parse(spec: &str, game: &Game, seed: u64) -> Result<Player, Error> {
        let spec = spec.trim();
        let spelling = Spelling::parse(spec).map_err(Refusal::from);
        let player = spelling.and_then(|spelling| build(spec, spelling, game, seed));
        player.map_err(|refusal| refusal.into_error(spec))
    }

    /// The game that a spelling's checkpoint or run folder was trained on. `None` for any other player, and for a
    /// fault that [`parse`](Player::parse) would report.
    pub fn trained_game(spec: &str) -> Option<Game> {
        let Spelling { kind, .. } = Spelling::parse(spec.trim()).ok()?;
        if BUILT_IN.contains(&kind.as_str()) {
            return None;
        }
        let agent = Agent::load(Path::new(&kind)).ok()?;
        // By way of its label, a built-in game gets today's names in place of those in the file.
        GameLabel::of(agent.game()).and_then(|label| label.load()).ok()
    }
}

/// The player is called `default_name` unless it has a `name=`.
pub(super) fn build(default_name: &str, spelling: Spelling, game: &Game, seed: u64) -> Result<Player, Refusal> {
    let Spelling { kind, mut keys } = spelling;
    let name = keys.take("name").filter(|name| !name.is_empty());
    let name = name.as_deref().unwrap_or(default_name);
    let are_limits_chosen = LIMIT_KEYS.iter().any(|key| keys.contains(key));

    let mut player = if let Some((protocol, command)) = engine_command(&kind) {
        engine_player(name, protocol, command, keys, game)?
    } else if kind == "random" {
        keys.finish()?;
        Player::new(name, game, Kind::Random)
    } else if kind == "material" {
        material_player(name, keys, game)?
    } else {
        network_player(name, &kind, keys, game, seed)?
    };
    player.are_limits_chosen = are_limits_chosen;
    Ok(player)
}

fn take_time_limits(keys: &mut Keys) -> Result<Limits, String> {
    let clock = keys.take("clock").map(|text| text.parse::<Clock>());
    Ok(Limits {
        clock: clock.transpose().map_err(|error| error.to_string())?,
        milliseconds: keys.take_count("ms", 1000 * MAX_SECONDS)?,
        ..Limits::default()
    })
}

fn material_player(name: &str, mut keys: Keys, game: &Game) -> Result<Player, String> {
    let mut limits = take_time_limits(&mut keys)?;
    limits.depth = keys.take_count("depth", Material::MAX_DEPTH.into())?;
    keys.finish()?;
    if limits.depth.is_none() && !limits.is_timed() {
        limits.depth = Some(DEFAULT_DEPTH);
    }

    let mut player = Player::new(name, game, Kind::Material);
    player.limits = limits;
    Ok(player)
}

fn engine_player(name: &str, protocol: Protocol, command: &str, mut keys: Keys, game: &Game) -> Result<Player, String> {
    let words = split_command(command)?;
    let limits = take_engine_limits(&mut keys, protocol)?;
    let mut engine = EngineSpec {
        protocol,
        words,
        timeout: keys.take_count("timeout", MAX_SECONDS)?.map(Duration::from_secs),
        variant: keys.take("variant"),
        version: keys.take("version"),
        options: keys.take_options(),
        own_name: String::new(),
    };
    keys.finish()?;
    let warning = engine.probe(game, limits).map_err(|error| error.to_string())?;

    let mut player = Player::new(name, game, Kind::Engine(engine));
    player.limits = limits;
    player.warning = warning;
    Ok(player)
}

fn split_command(command: &str) -> Result<Vec<String>, String> {
    if Path::new(command).is_file() {
        return Ok(vec![command.to_owned()]);
    }
    match shlex::split(command) {
        Some(words) if !words.is_empty() => Ok(words),
        _ => Err("the command is empty, or a quote in it is not closed".into()),
    }
}

fn take_engine_limits(keys: &mut Keys, protocol: Protocol) -> Result<Limits, String> {
    let mut limits = take_time_limits(keys)?;
    limits.depth = keys.take_count("depth", MAX_ENGINE_DEPTH)?;
    let nodes = keys.take_count("nodes", u64::MAX)?;
    let simulations = keys.take_count("sims", u64::MAX)?;
    limits.nodes = nodes.or(simulations);

    let time_controls = [
        limits.nodes.is_some(),
        limits.milliseconds.is_some(),
        limits.clock.is_some(),
    ];
    if protocol == Protocol::Xboard && time_controls.into_iter().filter(|&is_given| is_given).count() > 1 {
        return Err("the XBoard protocol takes only one of `nodes`, `ms` and `clock`".into());
    }
    Ok(limits)
}

fn network_player(name: &str, kind: &str, mut keys: Keys, game: &Game, seed: u64) -> Result<Player, Refusal> {
    let limits = take_time_limits(&mut keys)?;
    let stops_early = keys.take_flag("stop_early")?.unwrap_or(true);
    let are_leaves_chosen = keys.contains("leaves");
    let first_release = match keys.contains("mate_nodes") {
        true => None,
        false => Some(FirstRelease {
            search: take_search_config(&mut keys.clone(), SearchConfig::for_first_matches(game), limits)?,
            is_pretrained: kind == "pretrained",
        }),
    };
    let search = take_search_config(&mut keys, SearchConfig::for_matches(game), limits)?;
    keys.finish()?;
    let (agent, warning) = load_agent(kind, game, seed)?.for_game(game)?;

    let mut player = Player::new(name, game, Kind::Network(agent, search));
    player.limits = limits;
    player.stops_early = stops_early;
    player.first_release = first_release;
    player.are_leaves_chosen = are_leaves_chosen;
    player.warning = warning;
    Ok(player)
}

fn load_agent(kind: &str, game: &Game, seed: u64) -> Result<Agent, Refusal> {
    match kind {
        "untrained" => Ok(Agent::untrained(game, &ModelConfig::default(), seed)?),
        "pretrained" => Ok(Agent::pretrained(game)?),
        path if Path::new(path).exists() => Ok(Agent::load(Path::new(path))?),
        _ => Err(Refusal::Spelling(match nearest(kind, BUILT_IN) {
            Some(meant) => format!("no such player or file; did you mean `{meant}`?"),
            None => format!(
                "no such file or folder; a player is {}, a checkpoint, a run folder, usi:COMMAND or xboard:COMMAND",
                BUILT_IN.join(", ")
            ),
        })),
    }
}

/// The keys are the fields of [`SearchConfig`], so that they cannot drift from the configs' spelling.
fn take_search_config(keys: &mut Keys, mut config: SearchConfig, limits: Limits) -> Result<SearchConfig, String> {
    match keys.take_count("sims", SearchConfig::MAX_SIMULATIONS.into())? {
        Some(simulations) => config.simulations = simulations,
        None if limits.is_timed() => config.simulations = SearchConfig::MAX_SIMULATIONS,
        None => {}
    }
    for key in SearchConfig::keys().iter().filter(|key| *key != "simulations") {
        let Some(text) = keys.take(key) else { continue };
        if text.parse::<f64>().is_ok_and(|number| !number.is_finite()) {
            return Err(format!("`{key}` must be a finite number, not `{}`", excerpt(&text)));
        }
        config.set_text(key, &text).map_err(|error| error.to_string())?;
    }

    if limits.is_timed() && config.kind == SearchKind::Gumbel {
        return Err("Gumbel search must know its simulations in advance; limit it by `sims`, or use kind=puct".into());
    }
    config.validate()?;
    Ok(config)
}

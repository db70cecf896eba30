//! The spelling of a player: `KIND[,KEY=VALUE...]`.

use super::{Kind, Player};
use funjin_env::Game;
use funjin_models::{Agent, ModelConfig};
use funjin_protocols::{EngineSpec, Limits, Protocol};
use funjin_records::{Error, Result};
use funjin_search::{Material, SearchConfig, SearchKind};
use funjin_support::{excerpt, nearest};
use std::path::Path;
use std::time::Duration;

const BUILT_IN: [&str; 4] = ["random", "material", "untrained", "pretrained"];
const MAX_SPEC_BYTES: usize = 8192;
const DEFAULT_DEPTH: u32 = 2;
const MAX_ENGINE_DEPTH: u64 = 1000;
const MAX_MILLISECONDS: u64 = 86_400_000;

type Fallible<T> = std::result::Result<T, String>;

/// The `KEY=VALUE` parts of a spelling. Each kind takes those that it knows; any left is a mistake.
#[derive(Clone)]
pub(super) struct Keys {
    pairs: Vec<(String, String)>,
    known: Vec<String>,
}

impl Keys {
    pub fn take(&mut self, key: &str) -> Option<String> {
        self.known.push(key.to_owned());
        let index = self.pairs.iter().position(|pair| pair.0 == key)?;
        Some(self.pairs.remove(index).1)
    }

    pub fn count(&mut self, key: &str, most: u64) -> Fallible<Option<u64>> {
        let read = |value: String| {
            let number = value.parse().ok().filter(|number| (1..=most).contains(number));
            number.ok_or_else(|| {
                format!(
                    "`{key}` must be a whole number from 1 to {most}, not `{}`",
                    excerpt(&value)
                )
            })
        };
        self.take(key).map(read).transpose()
    }

    fn flag(&mut self, key: &str) -> Fallible<Option<bool>> {
        let read = |value: String| {
            value
                .parse()
                .map_err(|_| format!("`{key}` must be true or false, not `{}`", excerpt(&value)))
        };
        self.take(key).map(read).transpose()
    }

    fn time_limits(&mut self) -> Fallible<Limits> {
        let clock = self.take("clock").map(|text| text.parse()).transpose()?;
        Ok(Limits {
            milliseconds: self.count("ms", MAX_MILLISECONDS)?,
            clock,
            ..Limits::default()
        })
    }

    fn finish(&self) -> Fallible<()> {
        let Some((key, _)) = self.pairs.first() else {
            return Ok(());
        };
        Err(match nearest(key, self.known.iter().map(String::as_str)) {
            Some(meant) => format!("unknown key `{}`; did you mean `{meant}`?", excerpt(key)),
            None => format!(
                "unknown key `{}`; this player takes {}",
                excerpt(key),
                self.known.join(", ")
            ),
        })
    }
}

fn as_pair(part: &str) -> Option<(String, String)> {
    let (key, value) = part.split_once('=')?;
    let key = key.trim();
    let plain = key.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    (plain || key.starts_with("option.")).then(|| (key.to_owned(), value.trim().to_owned()))
}

/// Parts the kind from the keys. A path or a command may itself hold commas.
pub(super) fn split(spec: &str) -> Fallible<(String, Keys)> {
    if spec.len() > MAX_SPEC_BYTES {
        return Err(format!("it is longer than {MAX_SPEC_BYTES} bytes"));
    }
    let parts: Vec<&str> = spec.split(',').collect();
    let in_quotes = |index: usize| engine_command(spec).is_some() && shlex::split(&parts[..index].join(",")).is_none();
    let first_key = match BUILT_IN.contains(&parts[0].trim()) {
        true => 1,
        false => (1..parts.len())
            .find(|&index| as_pair(parts[index]).is_some() && !in_quotes(index))
            .unwrap_or(parts.len()),
    };
    let existing = (1..=parts.len())
        .rev()
        .find(|&end| Path::new(&parts[..end].join(",")).exists());
    let (head, rest) = parts.split_at(existing.unwrap_or(first_key));
    let mut pairs: Vec<(String, String)> = Vec::new();
    for part in rest.iter().filter(|part| !part.trim().is_empty()) {
        match (as_pair(part), pairs.last_mut()) {
            (Some((key, value)), _) => {
                let key = if key == "simulations" { "sims".into() } else { key };
                if pairs.iter().any(|pair| pair.0 == key) {
                    return Err(format!("`{key}` is given twice"));
                }
                pairs.push((key, value));
            }
            (None, Some((key, value))) if key == "name" || key.starts_with("option.") => *value += &format!(",{part}"),
            (None, _) => return Err(format!("expected KEY=VALUE, not `{}`", excerpt(part))),
        }
    }
    Ok((
        head.join(",").trim().to_owned(),
        Keys {
            pairs,
            known: Vec::new(),
        },
    ))
}

pub(super) fn parse(spec: &str, game: &Game, seed: u64) -> Result<Player> {
    let spec = spec.trim();
    let player = split(spec).and_then(|(head, keys)| build(spec, &head, keys, game, seed));
    player.map_err(|cause| Error::Player {
        spec: spec.to_owned(),
        cause,
    })
}

pub(super) fn build(spec: &str, head: &str, mut keys: Keys, game: &Game, seed: u64) -> Fallible<Player> {
    let name = keys.take("name").filter(|name| !name.is_empty());
    let mut warning = None;
    let mut stops_early = true;
    let are_limits_chosen = keys
        .pairs
        .iter()
        .any(|pair| ["depth", "sims", "ms", "clock"].contains(&&*pair.0));
    let mut limits = if head == "random" {
        Limits::default()
    } else {
        keys.time_limits()?
    };
    let kind = match (head, engine_command(head)) {
        (_, Some((protocol, command))) => {
            let mut engine = engine_spec(protocol, command, &mut keys, &mut limits)?;
            keys.finish()?;
            warning = engine.probe(game, limits)?;
            Kind::Engine(engine)
        }
        ("random", _) => Kind::Random,
        ("material", _) => {
            limits.depth = keys
                .count("depth", Material::MAX_DEPTH.into())?
                .map(|depth| depth as u32);
            limits.depth = limits.depth.or((!limits.is_timed()).then_some(DEFAULT_DEPTH));
            Kind::Material
        }
        _ => {
            stops_early = keys.flag("stop_early")?.unwrap_or(true);
            let config = search_config(&mut keys, game, limits.is_timed())?;
            keys.finish()?;
            let agent;
            (agent, warning) = load_agent(head, game, seed)?
                .for_game(game)
                .map_err(|error| error.to_string())?;
            Kind::Network(agent, config)
        }
    };
    keys.finish()?;
    Ok(Player {
        name: name.unwrap_or_else(|| spec.to_owned()),
        game: game.clone(),
        kind,
        limits,
        are_limits_chosen,
        stops_early,
        warning,
    })
}

fn engine_command(head: &str) -> Option<(Protocol, &str)> {
    let usi = head.strip_prefix("usi:").map(|command| (Protocol::Usi, command.trim()));
    usi.or(head
        .strip_prefix("xboard:")
        .map(|command| (Protocol::Xboard, command.trim())))
}

fn engine_spec(protocol: Protocol, command: &str, keys: &mut Keys, limits: &mut Limits) -> Fallible<EngineSpec> {
    let words = if Path::new(command).is_file() {
        Some(vec![command.to_owned()])
    } else {
        shlex::split(command)
    };
    let words = words
        .filter(|words| !words.is_empty())
        .ok_or("the command is empty, or a quote in it is not closed")?;
    limits.depth = keys.count("depth", MAX_ENGINE_DEPTH)?.map(|depth| depth as u32);
    limits.nodes = keys.count("nodes", u64::MAX)?.or(keys.count("sims", u64::MAX)?);
    if protocol == Protocol::Xboard
        && [
            limits.nodes.is_some(),
            limits.milliseconds.is_some(),
            limits.clock.is_some(),
        ]
        .iter()
        .filter(|&&given| given)
        .count()
            > 1
    {
        return Err("the XBoard protocol takes only one of `nodes`, `ms` and `clock`".into());
    }
    let timeout = keys.count("timeout", MAX_MILLISECONDS / 1000)?.map(Duration::from_secs);
    let variant = keys.take("variant");
    keys.known.push("option.NAME".into());
    let options = keys.pairs.extract_if(.., |pair| pair.0.starts_with("option."));
    let mut options: Vec<_> = options
        .map(|(key, value)| (key["option.".len()..].to_owned(), value))
        .collect();
    options.sort();
    Ok(EngineSpec {
        protocol,
        words,
        options,
        variant,
        timeout,
        own_name: String::new(),
    })
}

fn load_agent(head: &str, game: &Game, seed: u64) -> Fallible<Agent> {
    match head {
        "untrained" => Agent::untrained(game, &ModelConfig::default(), seed).map_err(|error| error.to_string()),
        "pretrained" => Agent::pretrained(game).map_err(|error| error.to_string()),
        path if Path::new(path).exists() => Agent::load(Path::new(path)).map_err(|error| error.to_string()),
        _ => Err(match nearest(head, BUILT_IN) {
            Some(meant) => format!("no such player or file; did you mean `{meant}`?"),
            None => format!(
                "no such file or folder; a player is {}, a checkpoint, a run folder, usi:COMMAND or xboard:COMMAND",
                BUILT_IN.join(", ")
            ),
        }),
    }
}

/// The keys are the fields of [`SearchConfig`], so that they cannot drift from the configs' spelling.
fn search_config(keys: &mut Keys, game: &Game, timed: bool) -> Fallible<SearchConfig> {
    let mut config = SearchConfig::for_matches(game);
    let simulations = keys.count("sims", SearchConfig::MAX_SIMULATIONS.into())?;
    for key in SearchConfig::keys().iter().filter(|key| *key != "simulations") {
        if let Some(text) = keys.take(key) {
            config.set_text(key, &text).map_err(|error| error.to_string())?;
        }
    }
    let unlimited = timed.then_some(SearchConfig::MAX_SIMULATIONS);
    config.simulations = simulations
        .map(|count| count as u32)
        .or(unlimited)
        .unwrap_or(config.simulations);
    if timed && config.kind == SearchKind::Gumbel {
        return Err("Gumbel search must know its simulations in advance; limit it by `sims`, or use kind=puct".into());
    }
    config.validate().map(|()| config)
}

//! What self-play keeps of a game from one generation to the next.

use crate::{Config, Result, starts};
use funjin_arena::{Outcome, Participant, Record, Target};
use funjin_env::{Action, Ending, Episode, Game, Position};
use funjin_models::Agent;
use funjin_search::Value;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

type SearchTarget = (Value, Vec<(Action, f32)>);

/// One game in progress, and the games that follow it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Slot {
    pub(super) rng: Xoshiro256PlusPlus,
    /// Whether the games that it begins are to be kept as samples.
    pub records: bool,
    /// Position text; empty until the slot has a game.
    pub(super) start: String,
    moves: Vec<Action>,
    /// For each move, if this game is to be kept as a sample.
    targets: Option<Vec<SearchTarget>>,
    /// Rebuilt from the moves after a resume, or on another machine.
    #[serde(skip)]
    pub(super) episode: Option<Episode>,
}

impl Slot {
    pub fn new(seed: u64) -> Slot {
        let rng = SeedableRng::seed_from_u64(seed);
        Slot {
            rng,
            records: false,
            start: String::new(),
            moves: Vec::new(),
            targets: None,
            episode: None,
        }
    }

    /// A copy of what is saved.
    pub fn stored(&self) -> Slot {
        let (start, moves, targets) = (self.start.clone(), self.moves.clone(), self.targets.clone());
        Slot {
            rng: self.rng.clone(),
            records: self.records,
            start,
            moves,
            targets,
            episode: None,
        }
    }

    /// The game in progress; a new one if there is none, or if a lower ply cap has ended it.
    pub(super) fn take_episode(&mut self, game: &Game, config: &Config) -> Episode {
        let replay = || {
            let mut episode = Episode::with_max_plies(Position::parse(game, &self.start).ok()?, config.max_plies);
            self.moves.iter().try_for_each(|&action| episode.play(action)).ok()?;
            episode.ending().is_none().then_some(episode)
        };
        self.episode
            .take()
            .or_else(replay)
            .unwrap_or_else(|| self.begin_game(game, config))
    }

    pub(super) fn begin_game(&mut self, game: &Game, config: &Config) -> Episode {
        let start = starts::choose(game, &config.selfplay, &mut self.rng);
        (self.start, self.targets) = (start.to_string(), self.records.then(Vec::new));
        self.moves.clear();
        Episode::with_max_plies(start, config.max_plies)
    }

    pub(super) fn push(&mut self, action: Action, target: SearchTarget) {
        self.moves.push(action);
        if let Some(targets) = &mut self.targets {
            targets.push(target);
        }
    }

    /// The game so far as a line of JSON; nothing if it is not being kept as a sample.
    pub fn record(&self, agent: &Agent, config: &Config, ending: Option<Ending>) -> Result<String> {
        let Some(targets) = &self.targets else {
            return Ok(String::new());
        };
        let mut record = Record::new(Position::parse(agent.game(), &self.start)?);
        for (&action, (value, policy)) in self.moves.iter().zip(targets) {
            record.push(action, Some(Target::new(*value, policy.clone())));
        }
        (record.outcome, record.max_plies) = (ending.map(Outcome::Rules), Some(config.max_plies));
        record.players = [(); 2].map(|()| Participant::named(&format!("generation {}", agent.generation())));
        Ok(record.to_json()? + "\n")
    }
}

//! What self-play keeps of a game from one generation to the next.

use super::job::Job;
use crate::config::Config;
use crate::error::Result;
use crate::starts;
use crate::targets::is_proven;
use funjin_arena::{Outcome, Participant, Record, Target};
use funjin_env::{Action, Ending, Episode, Game, Position, Side};
use funjin_models::Agent;
use funjin_search::{Outcomes, Value};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SearchTarget {
    pub value: Value,
    pub policy: Vec<(Action, f32)>,
}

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
    /// What the searches of this game gave Black where they proved nothing, in hundredths.
    #[serde(default)]
    scores: Vec<i8>,
    /// Rebuilt from the moves after a resume, or on another machine.
    #[serde(skip)]
    pub(super) episode: Option<Episode>,
}

impl Slot {
    pub fn new(seed: u64) -> Slot {
        Slot {
            rng: SeedableRng::seed_from_u64(seed),
            records: false,
            start: String::new(),
            moves: Vec::new(),
            targets: None,
            scores: Vec::new(),
            episode: None,
        }
    }

    /// A copy of what is saved.
    pub fn stored(&self) -> Slot {
        Slot {
            rng: self.rng.clone(),
            records: self.records,
            start: self.start.clone(),
            moves: self.moves.clone(),
            targets: self.targets.clone(),
            scores: self.scores.clone(),
            episode: None,
        }
    }

    /// The game in progress; a new one if there is none, or if a lower ply cap has ended it.
    pub(super) fn take_episode(&mut self, job: Job) -> Result<Episode> {
        if let Some(episode) = self.episode.take() {
            return Ok(episode);
        }
        match self.replay(job.game, job.config) {
            Ok(episode) if episode.ending().is_none() => Ok(episode),
            _ => self.begin_game(job),
        }
    }

    fn replay(&self, game: &Game, config: &Config) -> Result<Episode> {
        let mut episode = Episode::with_max_plies(Position::parse(game, &self.start)?, config.max_plies);
        for &action in &self.moves {
            episode.play(action)?;
        }
        Ok(episode)
    }

    pub(super) fn begin_game(&mut self, job: Job) -> Result<Episode> {
        let start = starts::choose(job.game, job.starts, &job.config.selfplay, &mut self.rng)?;
        self.start = start.to_string();
        self.moves.clear();
        self.scores.clear();
        self.targets = self.records.then(Vec::new);
        Ok(Episode::with_max_plies(start, job.config.max_plies))
    }

    pub(super) fn push(&mut self, action: Action, target: SearchTarget) {
        self.moves.push(action);
        if let Some(targets) = &mut self.targets {
            targets.push(target);
        }
    }

    /// Notes an estimate, to be held against the game's result.
    pub(super) fn note_score(&mut self, value: Value, mover: Side) {
        let for_black = if mover == Side::Black { value } else { value.flipped() };
        self.scores.push((100.0 * for_black.score).round() as i8);
    }

    /// Counts the game's estimates, unless it was cut off without a result.
    pub(super) fn count_scores(&self, ending: Ending, outcomes: &mut Outcomes) {
        if let Some(result) = Value::of_ending(ending, Side::Black) {
            for &hundredths in &self.scores {
                outcomes.add(f32::from(hundredths) / 100.0, result, 1.0);
            }
        }
    }

    /// The game so far as a line of JSON, if it is being kept as a sample.
    pub fn record(&self, agent: &Agent, config: &Config, ending: Option<Ending>) -> Result<Option<String>> {
        let Some(targets) = &self.targets else {
            return Ok(None);
        };
        let mut record = Record::new(Position::parse(agent.game(), &self.start)?);
        for (&action, target) in self.moves.iter().zip(targets) {
            let mut recorded = Target::new(target.value, target.policy.clone());
            if let Some(calibration) = agent.calibration().filter(|_| !is_proven(target.value)) {
                recorded = recorded.with_chances(calibration.apply(target.value));
            }
            record.push(action, Some(recorded));
        }
        record.outcome = ending.map(Outcome::Rules);
        record.max_plies = Some(config.max_plies);
        record.run = agent.run().map(str::to_owned);
        let player = Participant::named(&format!("generation {}", agent.generation()));
        record.players = [player.clone(), player];
        Ok(Some(record.to_json()? + "\n"))
    }
}

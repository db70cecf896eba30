//! Stored games in place of self-play.

use crate::config::Config;
use crate::dataset::{listed_policy, result_for_last_mover, target_at};
use crate::error::{Error, Result};
use crate::record_files::{RECORD_EXTENSIONS, record_files};
use crate::selfplay::{Experience, FinishedGame};
use crate::targets::{Evidence, TdLambda, is_proven, material_value};
use funjin_arena::{Record, read_records_of};
use funjin_env::Game;
use funjin_models::Sample;
use funjin_search::Value;
use rand::Rng;
use rand::seq::IndexedRandom;
use rayon::prelude::*;
use std::path::Path;

/// What a record takes besides its moves, with its first position, for each square of the board.
const BYTES_PER_SQUARE: usize = 32;

/// Games in each of which a player chose a move.
pub(crate) struct Corpus(Vec<Record>);

impl Corpus {
    /// Reads and checks all the games of the config's `records`. `None` if it names none.
    pub fn read(game: &Game, config: &Config) -> Result<Option<Corpus>> {
        if config.records.is_empty() {
            return Ok(None);
        }
        let mut corpus = Corpus(Vec::new());
        let mut bytes = 0;
        for source in &config.records {
            let games_before = corpus.0.len();
            for file in record_files(Path::new(source), &RECORD_EXTENSIONS)? {
                corpus.add_file(&file, game, &mut bytes, config.replay.memory_mb as usize)?;
            }
            if corpus.0.len() == games_before {
                return Err(Error::Config(format!("{source}: it holds no moves to learn from")));
            }
        }
        Ok(Some(corpus))
    }

    fn add_file(&mut self, file: &Path, game: &Game, bytes: &mut usize, limit_mb: usize) -> Result<()> {
        let refuse = |cause: String| Err(funjin_arena::Error::in_file(file, cause).into());
        for (record, number) in read_records_of(file, game)?.zip(1..) {
            let record = record?;
            if record.start.is_problem() {
                return refuse(format!(
                    "game {number} is a mating problem, and a network needs both Kings"
                ));
            }
            *bytes += bytes_of(&record);
            if *bytes >> 20 >= limit_mb {
                return refuse(format!(
                    "at game {number} the records take over {limit_mb} MB; give fewer, or raise `replay.memory_mb`"
                ));
            }
            if chosen_plies(&record) > 0 {
                self.0.push(record);
            }
        }
        Ok(())
    }

    /// Tells it from other collections of games.
    pub fn identity(&self) -> u64 {
        let numbers = self
            .0
            .iter()
            .flat_map(|record| &record.moves)
            .map(|action| u64::from(action.0));
        numbers.fold(0, |hash: u64, number| hash.wrapping_mul(31).wrapping_add(number))
    }

    /// Games drawn at random until they have as many plies as self-play would make, for a network of some age.
    pub fn draw(&self, config: &Config, age: u32, rng: &mut impl Rng) -> Result<Experience> {
        let mut wanted = config.selfplay.games as usize * config.selfplay.plies as usize;
        let mut drawn = Vec::new();
        while wanted > 0 {
            let record = self.0.choose(rng).expect("it is not empty");
            wanted = wanted.saturating_sub(chosen_plies(record));
            drawn.push(record);
        }
        let rule = TdLambda::at_age(&config.value_target, age);
        let parts: Result<Vec<_>> = drawn.par_iter().map(|record| experience(record, &rule)).collect();
        Ok(parts?.into_iter().collect())
    }
}

fn chosen_plies(record: &Record) -> usize {
    record.moves.len().saturating_sub(record.opening_plies as usize)
}

fn bytes_of(record: &Record) -> usize {
    let policies = record
        .targets
        .iter()
        .flatten()
        .map(|target| size_of_val(&target.policy[..]));
    let fixed = BYTES_PER_SQUARE * record.game().squares();
    fixed + size_of_val(&record.moves[..]) + size_of_val(&record.targets[..]) + policies.sum::<usize>()
}

/// A sample for each move that a player chose, with the targets that self-play would give it.
fn experience(record: &Record, rule: &TdLambda) -> Result<Experience> {
    let mut experience = Experience::default();
    let mut evidence = Vec::new();
    let mut episode = record.first_episode();
    for (ply, &action) in record.moves.iter().enumerate() {
        if ply < record.opening_plies as usize {
            episode.play(action)?;
            continue;
        }
        let target = target_at(record, ply);
        let sample = Sample::new(episode.timeline(), Value::DRAW, &listed_policy(target, action));
        experience.samples.push(sample);

        episode.play(action)?;
        let material = material_value(episode.position());
        evidence.push(match target.map(|target| target.value) {
            Some(value) if is_proven(value) => Evidence::Proven(value),
            Some(value) => Evidence::Estimated { value, material },
            None => Evidence::Played { material },
        });
    }

    let result = result_for_last_mover(record);
    for (sample, target) in experience.samples.iter_mut().zip(rule.targets(&evidence, result)) {
        sample.value = target;
    }
    // From the last ply back, the result changes sides.
    let results = std::iter::successors(result, |result| Some(result.flipped()));
    for (evidence, result) in evidence.iter().rev().zip(results) {
        if let Evidence::Estimated { value, .. } = evidence {
            experience.outcomes.add(value.score, result, 1.0);
        }
    }
    experience.games.extend(record.outcome.map(|outcome| FinishedGame {
        reason: outcome.reason().into(),
        is_decisive: outcome.winner().is_some(),
        plies: episode.plies(),
    }));
    Ok(experience)
}

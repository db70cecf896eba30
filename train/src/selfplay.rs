//! Self-play. A slot's generation is a pure function of its stored state and the weights.

use crate::targets::{Ply, Targets, material_value};
use crate::{Config, Result, starts};
use funjin_arena::{Outcome, Participant, Record, Target};
use funjin_env::{Action, Ending, Episode, Game, Position};
use funjin_models::{Agent, Sample};
use funjin_search::{Search, Value};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicBool, Ordering};

/// Smaller shares are left out of a policy target; the class of all other moves takes them in.
const LEAST_SHARE: f32 = 1e-4;

type SearchTarget = (Value, Vec<(Action, f32)>);

/// One game in progress, and the games that follow it.
#[derive(Serialize, Deserialize)]
pub(crate) struct Slot {
    rng: Xoshiro256PlusPlus,
    /// Position text; empty until the slot has a game.
    start: String,
    moves: Vec<Action>,
    /// For each move, if this game is to be kept as a sample.
    targets: Option<Vec<SearchTarget>>,
    /// Rebuilt from the moves after a resume.
    #[serde(skip)]
    episode: Option<Episode>,
}

/// What one slot made in one generation.
#[derive(Default)]
pub(crate) struct Stretch {
    pub samples: Vec<Sample>,
    pub simulations: u64,
    /// The games that ended, each with its length.
    pub endings: Vec<(Ending, u32)>,
    pub records: Vec<Record>,
}

impl Slot {
    pub fn new(seed: u64) -> Slot {
        Slot {
            rng: SeedableRng::seed_from_u64(seed),
            start: String::new(),
            moves: Vec::new(),
            targets: None,
            episode: None,
        }
    }

    /// A copy of what is saved.
    pub fn stored(&self) -> Slot {
        let Slot { rng, start, moves, targets, .. } = self;
        Slot { rng: rng.clone(), start: start.clone(), moves: moves.clone(), targets: targets.clone(), episode: None }
    }

    /// The game in progress; a new one if there is none, or if a lower ply cap has ended it.
    fn take_episode(&mut self, game: &Game, config: &Config, records: bool) -> Episode {
        let replay = || {
            let mut episode = Episode::with_max_plies(Position::parse(game, &self.start).ok()?, config.max_plies);
            self.moves.iter().try_for_each(|&action| episode.play(action)).ok()?;
            episode.ending().is_none().then_some(episode)
        };
        self.episode.take().or_else(replay).unwrap_or_else(|| self.begin_game(game, config, records))
    }

    fn begin_game(&mut self, game: &Game, config: &Config, records: bool) -> Episode {
        let start = starts::choose(game, &config.selfplay, &mut self.rng);
        (self.start, self.targets) = (start.to_string(), records.then(Vec::new));
        self.moves.clear();
        Episode::with_max_plies(start, config.max_plies)
    }

    /// Plays a generation's plies, keeping new games as samples if `records`. `None` if `stop` was
    /// set, and the slot is then of no further use.
    pub fn play(
        &mut self,
        agent: &Agent,
        config: &Config,
        records: bool,
        stop: &AtomicBool,
    ) -> Result<Option<Stretch>> {
        let (mut search, mut evaluator) = (Search::new(config.search.clone()), agent.evaluator());
        let mut episode = self.take_episode(agent.game(), config, records);
        let (mut stretch, mut plies) = (Stretch::default(), Vec::new());
        let rule = Targets::new(&config.value_target, agent.age());
        for _ in 0..config.selfplay.plies {
            let Some(mut found) =
                search.run_while(&episode, &mut evaluator, &mut self.rng, |_| !stop.load(Ordering::Relaxed))
            else {
                return Err(crate::Error::Config(format!("{} is over before its first move", agent.game())));
            };
            if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            stretch.simulations += u64::from(found.simulations);
            found.policy.sort_by(|a, b| b.1.total_cmp(&a.1));
            // While the untried moves have a share, a poor move must stay listed to be kept out of it.
            if found.policy.iter().map(|(_, share)| share).sum::<f32>() > 1.0 - LEAST_SHARE {
                found.policy.retain(|&(_, share)| share >= LEAST_SHARE);
            }
            let sample = Sample::new(episode.timeline(), found.value, &found.policy);
            let mover = episode.side_to_move();
            episode.play(found.action)?;
            plies.push(Ply { sample, proven: found.proof.is_some(), material: material_value(episode.position()) });
            self.moves.push(found.action);
            if let Some(targets) = &mut self.targets {
                targets.push((found.value, found.policy));
            }
            if let Some(ending) = episode.ending() {
                rule.assign(&mut plies, Value::of_ending(ending, mover), &mut stretch.samples);
                stretch.endings.push((ending, episode.plies()));
                stretch.records.extend(self.record(agent, config, Some(ending))?);
                episode = self.begin_game(agent.game(), config, records);
                search.clear();
            }
        }
        rule.assign(&mut plies, None, &mut stretch.samples);
        self.episode = Some(episode);
        Ok(Some(stretch))
    }

    /// The game so far, if it is being kept as a sample.
    pub fn record(&self, agent: &Agent, config: &Config, ending: Option<Ending>) -> Result<Option<Record>> {
        let Some(targets) = &self.targets else { return Ok(None) };
        let mut record = Record::new(Position::parse(agent.game(), &self.start)?);
        for (&action, (value, policy)) in self.moves.iter().zip(targets) {
            record.push(action, Some(Target::new(*value, policy.clone())));
        }
        (record.outcome, record.max_plies) = (ending.map(Outcome::Rules), Some(config.max_plies));
        record.players = [(); 2].map(|()| Participant::named(&format!("generation {}", agent.generation())));
        Ok(Some(record))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Overrides, Setup};

    /// The scores stored for the plies that finish a game from `position`.
    fn stored_scores(position: &str, plies: usize, kind: &str) -> Vec<f32> {
        let sets = [format!("selfplay.plies={plies}"), format!("search.kind={kind}"), "search.simulations=4000".into()];
        // Every move gets a look, so that the quickest win is the first to be proven.
        let wide = ["search.considered=100".into(), "search.first_play_reduction=-2".into()];
        let overrides = Overrides { sets: [&sets[..], &wide].concat(), ..Overrides::default() };
        let Setup { game, config, .. } = Setup::resolve("chu", Some("nowhere".as_ref()), &overrides).unwrap();
        let agent = Agent::untrained(&game, &config.model, 1).unwrap();
        let mut slot = Slot { start: position.into(), ..Slot::new(1) };
        let stretch = slot.play(&agent, &config, false, &AtomicBool::new(false)).unwrap().unwrap();
        assert_eq!(stretch.endings.iter().map(|ending| ending.1 as usize).collect::<Vec<_>>(), [plies]);
        stretch.samples.iter().map(|sample| (sample.value.score * 10.0).round() / 10.0).collect()
    }

    #[test]
    fn forced_wins_are_stored_with_the_right_sign_for_either_side() {
        let lines: [([&str; 2], &[f32]); 3] = [
            (["k10R/12/12/11p/12/12/12/12/p11/12/12/10PK b", "kp10/12/12/11P/12/12/12/12/P11/12/12/r10K w"], &[1.0]),
            (
                ["k10R/10R1/12/11p/12/12/12/12/p11/12/12/10PK w", "kp10/12/12/11P/12/12/12/12/P11/12/1r10/r10K b"],
                &[-1.0, 1.0],
            ),
            (
                ["k11/10R1/9R2/11p/12/12/12/12/p11/12/12/10PK b", "kp10/12/12/11P/12/12/12/12/P11/2r9/1r10/11K w"],
                &[1.0, -1.0, 1.0],
            ),
        ];
        for (positions, scores) in lines {
            for (position, kind) in
                positions.into_iter().flat_map(|position| [(position, "gumbel"), (position, "puct")])
            {
                assert_eq!(stored_scores(position, scores.len(), kind), scores, "{position} by {kind}");
            }
        }
    }
}

//! The part of a run that each generation changes, and the learner's share of a generation.

use crate::config::{Change, Config, Setup};
use crate::error::{Error, Result};
use crate::evaluation::Ladder;
use crate::folder::Saved;
use crate::metrics::{Metrics, Totals};
use crate::replay::{Replay, Segment};
use crate::resume::State;
use crate::selfplay::Slot;
use funjin_env::Game;
use funjin_models::{Agent, Learner, Losses, Sample, StepSettings};
use funjin_search::{Calibration, Outcomes};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// The slots whose games are kept in `games/`.
const RECORDING_SLOTS: usize = 2;
/// Adam's first steps are all of full size, whatever the gradient, so the rate starts low.
const WARM_UP_STEPS: f64 = 30.0;
/// A calibration leans on the first network's, or the typical one, as on this many plies, which is a few games.
const PRIOR_PLIES: f32 = 1000.0;

pub(crate) struct Trainer {
    /// The generations finished.
    pub generation: u32,
    pub learner: Learner,
    /// The network that is to play the next generation, if self-play is running ahead.
    pub next_player: Option<Agent>,
    pub slots: Vec<Slot>,
    pub rng: Xoshiro256PlusPlus,
    pub replay: Replay,
    pub totals: Totals,
    /// The results of self-play, to which the network's calibration is fitted.
    outcomes: Outcomes,
    pub ladder: Ladder,
    /// The settings that differ from those of the last generation.
    pub changes: Vec<String>,
}

impl Trainer {
    /// A new run, from a network of its game.
    pub fn begin(setup: &Setup, agent: &Agent) -> Result<Trainer> {
        Ok(Trainer {
            generation: 0,
            learner: Learner::new(&agent.on(&setup.device)?)?,
            next_player: None,
            slots: Vec::new(),
            rng: Xoshiro256PlusPlus::seed_from_u64(!setup.config.seed),
            replay: Replay::default(),
            totals: Totals::default(),
            outcomes: Outcomes::default(),
            ladder: Ladder::default(),
            changes: Vec::new(),
        })
    }

    pub fn resume(setup: &Setup, Saved { state, replay }: Saved) -> Result<Trainer> {
        check_same_game(setup, &state)?;
        let changes = changed_settings(setup, &state)?;
        let next_player = match state.player {
            Some(bytes) => Some(Agent::from_bytes(&bytes)?.on(&setup.device)?),
            None => None,
        };
        Ok(Trainer {
            generation: state.generation,
            learner: Learner::resume(&setup.game, &setup.config.model, &setup.device, state.learner)?,
            next_player,
            slots: state.slots,
            rng: state.rng,
            replay,
            totals: state.totals,
            outcomes: state.outcomes,
            ladder: state.ladder,
            changes,
        })
    }

    pub fn state(&self, setup: &Setup) -> State {
        State {
            generation: self.generation,
            config: setup.config.to_toml(),
            game: setup.game.definition(),
            learner: self.learner.state(),
            player: self.next_player.as_ref().map(Agent::to_bytes),
            slots: self.slots.iter().map(Slot::stored).collect(),
            rng: self.rng.clone(),
            replay: self.replay.segments.iter().map(|segment| segment.generation).collect(),
            totals: self.totals.clone(),
            outcomes: self.outcomes.clone(),
            ladder: self.ladder.clone(),
        }
    }

    /// The network as it should play.
    pub fn agent(&self) -> Result<Agent> {
        let agent = self.learner.agent(self.generation)?;
        if self.outcomes.is_empty() {
            return Ok(agent);
        }
        let prior = agent.calibration().unwrap_or(Calibration::TYPICAL);
        Ok(agent.with_calibration(self.outcomes.fit(prior, PRIOR_PLIES)))
    }

    /// Counts a generation's results. The scale of the values shifts as a network learns, so older ones fade.
    pub fn count_outcomes(&mut self, outcomes: &Outcomes) {
        let older = (self.generation - 1) as f32 / self.generation as f32;
        self.outcomes.fade(older * older * older);
        self.outcomes.merge(outcomes);
    }

    /// Makes the slots as many as the settings ask for.
    pub fn fit_slots(&mut self, config: &Config) {
        let games = config.selfplay.games as usize;
        self.slots.resize_with(games, || Slot::new(self.rng.next_u64()));
        for slot in self.slots.iter_mut().take(RECORDING_SLOTS) {
            slot.records = config.keep.game_files > 0;
        }
    }

    /// The network that plays this generation: the newest, or the one before if self-play runs ahead.
    pub fn take_player(&mut self, config: &Config, newest: &Agent) -> Agent {
        let older = if config.selfplay.ahead {
            self.next_player.replace(newest.clone())
        } else {
            self.next_player = None;
            None
        };
        older.unwrap_or_else(|| newest.clone())
    }

    /// Moves a generation's samples into the replay buffer.
    pub fn store(&mut self, samples: Vec<Sample>, config: &Config, metrics: &mut Metrics) {
        self.totals.add(metrics);
        if config.records.is_empty() {
            self.totals.watch_decisiveness(metrics);
        }
        let segment = Segment::new(metrics.generation, samples);
        self.replay.push(segment, self.totals.samples, &config.replay);
        metrics.replay_samples = self.replay.len();
        metrics.replay_mb = self.replay.bytes() as f64 / f64::from(1 << 20);
    }

    /// Takes a generation's steps, for a network that has had `age` generations, and meanwhile has its samples saved.
    /// It returns early if `stop` is set. The result is the time of the steps, in which every thread can work.
    pub fn learn(
        &mut self,
        config: &Config,
        age: u32,
        stop: &AtomicBool,
        metrics: &mut Metrics,
        save: impl FnOnce(&Segment) -> Result<()> + Send,
    ) -> Result<Duration> {
        let batch_size = config.learner.batch;
        metrics.steps = (config.learner.reuse * metrics.plies as f64 / f64::from(batch_size)).ceil() as u32;
        metrics.learning_rate = config.learning_rate(age);

        let mut lesson = Lesson {
            learner: &mut self.learner,
            replay: &self.replay,
            rng: &mut self.rng,
        };
        let newest = self.replay.segments.back().expect("this generation is there");
        let mut saved = Ok(());
        // The steps stay on this thread, as a GPU needs.
        let stepping = rayon::in_place_scope(|scope| {
            scope.spawn(|_| saved = save(newest));
            lesson.take_steps(config, stop, metrics)
        });
        saved.and(stepping)
    }
}

/// What the learner's steps use of a [`Trainer`].
struct Lesson<'a> {
    learner: &'a mut Learner,
    replay: &'a Replay,
    rng: &'a mut Xoshiro256PlusPlus,
}

impl Lesson<'_> {
    fn take_steps(&mut self, config: &Config, stop: &AtomicBool, metrics: &mut Metrics) -> Result<Duration> {
        let mut settings = step_settings(config);
        let mut stepping = Duration::ZERO;
        let mut batch = Vec::new();
        for _ in 0..metrics.steps {
            if stop.load(Ordering::Relaxed) {
                return Ok(stepping);
            }
            let warm_up = ((self.learner.steps() + 1) as f64 / WARM_UP_STEPS).min(1.0);
            settings.learning_rate = metrics.learning_rate * warm_up;
            batch = self.replay.draw(config.learner.batch as usize, self.rng);

            let began = Instant::now();
            let losses = self.learner.step(&batch, &settings)?;
            stepping += began.elapsed();
            check_finite(&losses, metrics)?;

            let steps = f64::from(metrics.steps);
            metrics.value_loss += f64::from(losses.value) / steps;
            metrics.policy_loss += f64::from(losses.policy) / steps;
            metrics.policy_entropy += f64::from(losses.entropy) / steps;
        }
        // No loss has shown what the last step did, and weights that are finite can still overflow.
        if !batch.is_empty() {
            let began = Instant::now();
            check_finite(&self.learner.losses(&batch)?, metrics)?;
            stepping += began.elapsed();
        }
        Ok(stepping)
    }
}

fn check_finite(losses: &Losses, metrics: &Metrics) -> Result<()> {
    if (losses.value + losses.policy).is_finite() {
        return Ok(());
    }
    Err(Error::Diverged(metrics.generation))
}

fn step_settings(config: &Config) -> StepSettings {
    let mut settings = StepSettings::default();
    settings.row_rate = config.learner.row_rate;
    settings.tactic_rate = config.learner.tactic_rate;
    settings.weight_decay = config.learner.weight_decay;
    settings.policy_weight = config.learner.policy_weight;
    settings.average_steps = config.learner.average_steps;
    settings.mirror = config.learner.mirror;
    settings
}

fn occupied(setup: &Setup, cause: String) -> Error {
    let path = setup.folder.clone();
    Error::Occupied { path, cause }
}

fn check_same_game(setup: &Setup, state: &State) -> Result<()> {
    let own = Game::from_definition(&state.game)?;
    let game = &setup.game;
    if own == *game {
        return Ok(());
    }
    let cause = if own.to_string() == game.to_string() {
        format!("this run's game is an earlier definition of {own}, which its game.toml holds")
    } else {
        format!("this run belongs to the game {own}, and cannot resume as {game}")
    };
    Err(occupied(setup, cause))
}

/// The settings that differ from the state's. It is an error if one of them must stay as it began.
fn changed_settings(setup: &Setup, state: &State) -> Result<Vec<String>> {
    let mut changes = Vec::new();
    for Change { key, old, new } in setup.config.changes_since(&state.config) {
        if key == "seed" || key.starts_with("model.") {
            let cause = format!("`{key}` is {old} in this run, and cannot change to {new}");
            return Err(occupied(setup, cause));
        }
        if key != "game" {
            changes.push(format!("{key}: {old} -> {new}"));
        }
    }
    Ok(changes)
}

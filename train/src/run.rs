//! A training run: opening it, and taking it through a generation.

use crate::config::Setup;
use crate::error::{Error, Result, catch_gpu_panic};
use crate::evaluation::{self, Ladder, Opponents, Standing};
use crate::folder::Folder;
use crate::layout::TENSORBOARD_FOLDER;
use crate::memory::check_generation_fits;
use crate::metrics::Metrics;
use crate::origin;
use crate::replay::Segment;
use crate::selfplay::{self, Cluster, Experience, Job, Remote};
use crate::supply::Supply;
use crate::tensorboard::EventWriter;
use crate::trainer::Trainer;
use cpu_time::ProcessTime;
use funjin_arena::Estimate;
use funjin_models::{Agent, checkpoint_path};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

/// A training run, holding the lock on its folder. Its work runs on the current rayon pool.
pub struct Run {
    setup: Setup,
    supply: Supply,
    folder: Folder,
    events: EventWriter,
    remote: Option<Remote>,
    /// `None` after a generation was abandoned part way; it is then read from the folder again.
    trainer: Option<Trainer>,
    /// The network of the last whole generation.
    agent: Agent,
    /// The ladder and the CPU time as that generation left them.
    ladder: Ladder,
    cpu_seconds: f64,
    /// `None` in a run without matches, until some are asked for.
    opponents: Option<Opponents>,
    notes: Vec<String>,
    /// Where the notes on changed settings begin.
    first_change: usize,
    /// A run that has begun saves new settings only when it starts to train with them.
    has_saved_settings: bool,
    /// What the last generation took after it was counted.
    closing_time: Duration,
    closing_cpu_time: Duration,
}

impl Run {
    /// Resumes the run in the set-up's folder. If that has not finished a generation, it begins from the weights
    /// of `init` if given. If it refuses, nothing in the folder has changed.
    pub fn open(setup: &Setup, init: Option<&Agent>) -> Result<Run> {
        setup.config.validate()?;
        check_generation_fits(&setup.game, &setup.config, 0)?;
        let has_matches = setup.config.evaluation.every > 0;
        let opponents = has_matches
            .then(|| Opponents::load(&setup.game, &setup.config))
            .transpose()?;
        let mut setup = setup.clone();
        let supply = Supply::read(&mut setup)?;
        let folder = Folder::lock(&setup.folder)?;
        let run = catch_gpu_panic(&setup.device, || Run::open_in(folder, &setup, supply, init))?;
        Ok(Run { opponents, ..run })
    }

    fn open_in(folder: Folder, setup: &Setup, supply: Supply, init: Option<&Agent>) -> Result<Run> {
        let mut notes = Vec::new();
        let saved = folder.load(&mut notes)?;
        let saved = saved.filter(|saved| saved.state.generation > 0 || init.is_none());
        let (mut trainer, origin) = match saved {
            Some(saved) => (Trainer::resume(setup, saved)?, None),
            None => {
                let (agent, origin) = origin::begin(setup, &supply, init, &mut notes)?;
                (Trainer::begin(setup, &agent)?, Some(origin))
            }
        };
        let generation = trainer.generation;
        if generation > 0 && supply.unsaved_starts.is_some() {
            let count = supply.starts.len();
            trainer.changes.retain(|change| !change.starts_with("selfplay.starts"));
            trainer.changes.push(format!("selfplay.starts: {count} new positions"));
        }
        let has_checkpoint = has_sound_checkpoint(setup, generation)?;

        // Nothing is refused from here on.
        folder.roll_back(generation)?;
        let agent = trainer.agent()?;
        if generation == 0 {
            folder.save_settings(setup, &supply)?;
        } else if !has_checkpoint {
            folder.save_checkpoint(&agent)?;
        }
        if let Some(origin) = &origin {
            folder.save_origin(origin)?;
            folder.commit(&trainer.state(setup), 0, &setup.config.keep)?;
        }

        let first_change = notes.len();
        for change in &trainer.changes {
            notes.push(format!("from generation {}, {change}", generation + 1));
        }
        Ok(Run {
            setup: setup.clone(),
            supply,
            folder,
            events: EventWriter::new(setup.folder.join(TENSORBOARD_FOLDER)),
            remote: None,
            ladder: trainer.ladder.clone(),
            cpu_seconds: trainer.totals.cpu_seconds,
            opponents: None,
            trainer: Some(trainer),
            agent,
            notes,
            first_change,
            has_saved_settings: generation == 0,
            closing_time: Duration::ZERO,
            closing_cpu_time: Duration::ZERO,
        })
    }

    /// Leaves self-play to a cluster from now on.
    pub fn play_on(&mut self, cluster: Box<dyn Cluster>) {
        self.remote = Some(Remote::new(cluster));
    }

    /// What the user should hear about the opening: a damaged file passed over, and then changed settings.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The last of the [`notes`](Run::notes): those on changed settings. Once a run has finished a generation,
    /// a change is saved only if the run goes on to [`advance`](Run::advance).
    pub fn changes(&self) -> &[String] {
        &self.notes[self.first_change..]
    }

    /// A warning if the file system has no locks, so that nothing keeps another process out of the folder.
    pub fn lock_warning(&self) -> Option<&str> {
        self.folder.lock_warning()
    }

    /// The settings that keep some of `threads` idle, each with the least value that would give them all work.
    pub fn bottlenecks(&self, threads: usize) -> Vec<(&'static str, usize)> {
        let config = &self.setup.config;
        let is_batched = self.agent.batch().is_some();
        let games_per_thread = if is_batched { config.selfplay.group as usize } else { 1 };
        let mut needs = Vec::new();
        if self.setup.device.is_cpu() {
            if self.remote.is_none() && self.supply.corpus.is_none() {
                needs.push(("selfplay.games", config.selfplay.games, threads * games_per_thread));
            }
            needs.push((
                "learner.batch",
                config.learner.batch,
                threads * config.model.samples_per_thread(),
            ));
        }
        let short = needs.into_iter().filter(|&(_, set, needed)| (set as usize) < needed);
        short.map(|(key, _, needed)| (key, needed)).collect()
    }

    /// The generations finished.
    pub fn generation(&self) -> u32 {
        self.agent.generation()
    }

    /// The newest network.
    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// The CPU time of all its generations, across resumes and without the matches.
    pub fn cpu_seconds(&self) -> f64 {
        self.cpu_seconds
    }

    /// Each finished generation's line of `metrics.jsonl`.
    pub fn metrics(&self) -> Vec<serde_json::Value> {
        self.folder.metrics(self.generation())
    }

    /// Plays the newest network against the run's opponents, by name, and saves nothing. `None` if `stop` was set.
    pub fn evaluate(&self, stop: &AtomicBool) -> Result<Option<BTreeMap<String, Standing>>> {
        let Setup { game, config, .. } = &self.setup;
        let opponents = match &self.opponents {
            Some(opponents) => opponents,
            None => &Opponents::load(game, config)?,
        };
        catch_gpu_panic(&self.setup.device, || {
            evaluation::play(&self.agent, opponents, &self.ladder, config, stop)
        })
    }

    /// The Elo on the run's scale that the results of [`evaluate`](Run::evaluate) show.
    pub fn rating(&self, standings: &BTreeMap<String, Standing>) -> Option<Estimate> {
        self.ladder.rate(self.opponents.as_ref()?, standings)
    }

    /// Runs and saves one generation, telling `progress` the share of its self-play that is done.
    /// If `stop` is set, it soon gives `None`, and the run stands where it did before.
    pub fn advance(&mut self, stop: &AtomicBool, progress: &(dyn Fn(f64) + Sync)) -> Result<Option<Metrics>> {
        let device = self.setup.device.clone();
        catch_gpu_panic(&device, || self.run_generation(stop, progress))
    }

    fn run_generation(&mut self, stop: &AtomicBool, progress: &(dyn Fn(f64) + Sync)) -> Result<Option<Metrics>> {
        let generation_began = Instant::now();
        let cpu_clock = ProcessTime::now();
        let mut trainer = self.take_trainer()?;
        if !self.has_saved_settings {
            self.folder.save_settings(&self.setup, &self.supply)?;
            self.has_saved_settings = true;
        }
        let oldest_samples = trainer.replay.segments.front().map_or(0, |segment| segment.generation);
        if let Some(opponents) = &self.opponents {
            trainer.ladder.prepare(opponents, &self.agent);
        }
        trainer.generation += 1;
        let mut metrics = Metrics::new(trainer.generation);
        metrics.changes = std::mem::take(&mut trainer.changes);

        let began = Instant::now();
        let Some(experience) = self.play(&mut trainer, stop, progress)? else {
            return Ok(None);
        };
        let mut parallel_time = began.elapsed();
        let config = &self.setup.config;
        metrics.count_selfplay(&experience, &config.selfplay);
        trainer.count_outcomes(&experience.outcomes);
        trainer.store(experience.samples, config, &mut metrics);
        metrics.timings.selfplay_seconds = began.elapsed().as_secs_f64();

        let began = Instant::now();
        let folder = &self.folder;
        let save_samples = |segment: &Segment| folder.save_samples(segment);
        parallel_time += trainer.learn(config, self.agent.age(), stop, &mut metrics, save_samples)?;
        if stop.load(Ordering::Relaxed) {
            return Ok(None);
        }
        let agent = trainer.agent()?;
        if !agent.is_finite() {
            return Err(Error::Diverged(trainer.generation));
        }
        metrics.timings.learner_seconds = began.elapsed().as_secs_f64();

        if let Some(opponents) = &self.opponents
            && config.evaluation.is_due(trainer.generation)
        {
            let began = Instant::now();
            let cpu_clock = ProcessTime::now();
            let Some(standings) = evaluation::play(&agent, opponents, &trainer.ladder, config, stop)? else {
                return Ok(None);
            };
            metrics.set_rating(trainer.ladder.climb(&agent, opponents, &standings));
            metrics.evaluation = standings;
            metrics.timings.evaluation_seconds = began.elapsed().as_secs_f64();
            metrics.timings.evaluation_cpu_seconds = cpu_clock.elapsed().as_secs_f64();
            parallel_time += began.elapsed();
        }

        self.save_results(&trainer, &agent, &experience.records)?;
        let serial_time = self.closing_time + generation_began.elapsed().saturating_sub(parallel_time);
        metrics.timings.serial_seconds = serial_time.as_secs_f64();
        self.count_time(cpu_clock.elapsed(), &mut trainer, &mut metrics);

        let began = Instant::now();
        let cpu_clock = ProcessTime::now();
        let warning = self.events.write(&metrics);
        metrics.warnings.extend(warning);
        self.folder.append_metrics(&metrics)?;
        let state = trainer.state(&self.setup);
        self.folder.commit(&state, oldest_samples, &self.setup.config.keep)?;

        self.ladder = state.ladder;
        self.cpu_seconds = trainer.totals.cpu_seconds;
        self.trainer = Some(trainer);
        self.agent = agent;
        self.closing_time = began.elapsed();
        self.closing_cpu_time = cpu_clock.elapsed();
        Ok(Some(metrics))
    }

    /// The trainer as the last whole generation left it.
    fn take_trainer(&mut self) -> Result<Trainer> {
        if let Some(trainer) = self.trainer.take() {
            return Ok(trainer);
        }
        if let Some(remote) = &mut self.remote {
            remote.forget_submitted();
        }
        let Some(saved) = self.folder.load(&mut Vec::new())? else {
            return Err(Error::Folder {
                path: self.setup.folder.clone(),
                cause: "its resume state has gone".into(),
            });
        };
        let trainer = Trainer::resume(&self.setup, saved)?;
        self.folder.roll_back(trainer.generation)?;
        self.agent = trainer.agent()?;
        Ok(trainer)
    }

    /// Plays a generation's games, or draws stored ones. If self-play runs ahead on a cluster, it also starts the next one's.
    fn play(
        &mut self,
        trainer: &mut Trainer,
        stop: &AtomicBool,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Option<Experience>> {
        let config = &self.setup.config;
        if let Some(corpus) = &self.supply.corpus {
            return corpus.draw(config, self.agent.age(), &mut trainer.rng).map(Some);
        }
        trainer.fit_slots(config);
        let player = trainer.take_player(config, &self.agent);

        let all_plies = f64::from(config.selfplay.games * config.selfplay.plies);
        let played = AtomicU32::new(0);
        let on_plies = |plies| {
            let so_far = played.fetch_add(plies, Ordering::Relaxed) + plies;
            progress(f64::from(so_far) / all_plies);
        };
        let job = Job {
            starts: &self.supply.starts,
            stop,
            on_plies: &on_plies,
            ..Job::unattended(&player, config)
        };

        let Some(remote) = &mut self.remote else {
            return selfplay::play(job, &player, &mut trainer.slots);
        };
        let experience = remote.play(job, &player, &mut trainer.slots)?;
        if let Some(next_player) = &trainer.next_player
            && experience.is_some()
        {
            remote.submit_ahead(job, next_player, &trainer.slots)?;
        }
        Ok(experience)
    }

    /// Saves the sample games and the checkpoint.
    fn save_results(&self, trainer: &Trainer, agent: &Agent, records: &str) -> Result<()> {
        let folder = &self.folder;
        if !records.is_empty() {
            folder.save_games(trainer.generation, records)?;
        } else if !folder.has_games()
            && let Some(slot) = trainer.slots.first()
            && let Some(record) = slot.record(&self.agent, &self.setup.config, None)?
        {
            folder.save_unfinished_game(&record)?;
        }
        folder.save_checkpoint(agent)
    }

    fn count_time(&self, cpu_time: Duration, trainer: &mut Trainer, metrics: &mut Metrics) {
        let timings = &mut metrics.timings;
        timings.cpu_seconds = (self.closing_cpu_time + cpu_time).as_secs_f64() - timings.evaluation_cpu_seconds;

        trainer.totals.cpu_seconds += timings.cpu_seconds + timings.remote_cpu_seconds;
        metrics.total_cpu_seconds = trainer.totals.cpu_seconds;

        let samples_trained = f64::from(metrics.steps) * f64::from(self.setup.config.learner.batch);
        timings.simulations_per_second = metrics.simulations as f64 / timings.selfplay_seconds;
        timings.learner_samples_per_second = samples_trained / timings.learner_seconds;
    }
}

/// Whether a generation's checkpoint is there. It is an error if that cannot be read.
fn has_sound_checkpoint(setup: &Setup, generation: u32) -> Result<bool> {
    let path = checkpoint_path(&setup.folder, generation);
    if !path.exists() {
        return Ok(false);
    }
    Agent::load(&path).map_err(|error| Error::Folder {
        path: setup.folder.clone(),
        cause: format!("{error}; delete that file, and resuming will write it again"),
    })?;
    Ok(true)
}

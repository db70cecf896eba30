//! One generation: self-play, learning, a match now and then, and saving.

use super::{Live, Run};
use crate::error::fenced;
use crate::selfplay::{Job, Slot, Stretch, remote};
use crate::{Config, Error, Metrics, Result, evaluation, metrics};
use cpu_time::ProcessTime;
use funjin_models::{Agent, StepSettings};
use rand::Rng;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Instant;

/// The slots whose games are kept in `games/`.
const RECORDING_SLOTS: usize = 2;
/// Adam's first steps are all of full size, whatever the gradient, so the rate starts low.
const WARM_UP_STEPS: f64 = 30.0;

impl Run {
    /// Runs and saves one generation, telling `progress` the share of its self-play that is done.
    /// If `stop` is set, it soon gives `None`, and the run stands where it did before.
    pub fn advance(&mut self, stop: &AtomicBool, progress: &(dyn Fn(f64) + Sync)) -> Result<Option<Metrics>> {
        fenced(&self.setup.device.clone(), || self.run_generation(stop, progress))
    }

    fn run_generation(&mut self, stop: &AtomicBool, progress: &(dyn Fn(f64) + Sync)) -> Result<Option<Metrics>> {
        let mut live = self.take_live()?;
        let generation = live.generation + 1;
        let changes = std::mem::take(&mut live.changes);
        let mut metrics = Metrics {
            format: metrics::FORMAT,
            generation,
            changes,
            ..Metrics::default()
        };
        let oldest_segment = live.replay.segments.front().map_or(0, |segment| segment.generation);

        let began = Instant::now();
        let Some(stretch) = self.play(&mut live, stop, progress, &mut metrics)? else {
            return Ok(None);
        };
        let config = &self.setup.config;
        let records = live.absorb(stretch, config, &mut metrics);
        metrics.timings.selfplay_seconds = began.elapsed().as_secs_f64();

        let began = Instant::now();
        if !live.learn(config, self.agent.age(), stop, &mut metrics)? {
            return Ok(None);
        }
        let agent = live.learner.agent(generation)?;
        if !agent.is_finite() {
            return Err(Error::Diverged(generation));
        }
        metrics.timings.learner_seconds = began.elapsed().as_secs_f64();

        if generation.is_multiple_of(config.evaluation.every) {
            let began = Instant::now();
            let Some(standings) = evaluation::play(&agent, config, stop)? else {
                return Ok(None);
            };
            (metrics.evaluation, metrics.timings.evaluation_seconds) = (standings, began.elapsed().as_secs_f64());
        }

        live.generation = generation;
        self.save_results(&live, &agent, &records)?;
        self.count_time(&mut live, &mut metrics);
        metrics.warnings.extend(self.board.write(&metrics));
        self.folder.append_metrics(&metrics)?;
        self.folder
            .commit(&live.state(&self.setup), oldest_segment, &self.setup.config.keep)?;
        (self.live, self.agent) = (Some(live), agent);
        Ok(Some(metrics))
    }

    /// Plays a generation's games. If self-play runs ahead on a cluster, it also starts the next one's.
    fn play(
        &mut self,
        live: &mut Live,
        stop: &AtomicBool,
        progress: &(dyn Fn(f64) + Sync),
        metrics: &mut Metrics,
    ) -> Result<Option<Stretch>> {
        let config = &self.setup.config;
        live.slots
            .resize_with(config.selfplay.games as usize, || Slot::new(live.rng.next_u64()));
        live.slots
            .iter_mut()
            .take(RECORDING_SLOTS)
            .for_each(|slot| slot.records = config.keep.game_files > 0);
        let (done, all) = (
            AtomicU32::new(0),
            f64::from(config.selfplay.games * config.selfplay.plies),
        );
        let on_plies = |plies| progress(f64::from(done.fetch_add(plies, Ordering::Relaxed) + plies) / all);
        let older = live.player.take().filter(|_| config.selfplay.ahead);
        live.player = config.selfplay.ahead.then(|| self.agent.clone());
        let job = Job {
            agent: older.as_ref().unwrap_or(&self.agent),
            config,
            stop,
            on_plies: &on_plies,
        };

        let Some(cluster) = self.cluster.as_deref_mut() else {
            return job.play(&mut live.slots);
        };
        let mut traffic = match live.submitted.take() {
            Some(traffic) => traffic,
            None => remote::submit(cluster, job.agent, config, &live.slots)?,
        };
        let Some(stretch) = remote::collect(cluster, job, &mut live.slots, &mut traffic)? else {
            return Ok(None);
        };
        (metrics.remote_tasks, metrics.timings.remote_cpu_seconds) = (Some(traffic.tasks), traffic.cpu_seconds);
        (metrics.bytes_sent, metrics.bytes_received) = (Some(traffic.bytes_sent), Some(traffic.bytes_received));
        let submit = |player| remote::submit(cluster, player, config, &live.slots);
        live.submitted = live.player.as_ref().map(submit).transpose()?;
        Ok(Some(stretch))
    }

    fn save_results(&self, live: &Live, agent: &Agent, records: &str) -> Result<()> {
        let in_progress = || live.slots[0].record(&self.agent, &self.setup.config, None);
        self.folder.save_games(live.generation, records, in_progress)?;
        let (folder, newest) = (&self.folder, live.replay.segments.back());
        let save_samples = || newest.map_or(Ok(()), |segment| folder.save_segment(segment));
        let (samples, checkpoint) = rayon::join(save_samples, || folder.save_checkpoint(agent));
        samples.and(checkpoint)
    }

    fn count_time(&mut self, live: &mut Live, metrics: &mut Metrics) {
        let (now, timings) = (ProcessTime::now(), &mut metrics.timings);
        timings.cpu_seconds = now
            .duration_since(std::mem::replace(&mut self.counted, now))
            .as_secs_f64();
        live.totals.cpu_seconds += timings.cpu_seconds + timings.remote_cpu_seconds;
        metrics.total_cpu_seconds = live.totals.cpu_seconds;
        timings.simulations_per_second = metrics.simulations as f64 / timings.selfplay_seconds;
        let trained = f64::from(metrics.steps) * f64::from(self.setup.config.learner.batch);
        timings.learner_samples_per_second = trained / timings.learner_seconds;
    }
}

impl Live {
    /// Moves the samples into the replay buffer, and returns the sample games.
    fn absorb(&mut self, stretch: Stretch, config: &Config, metrics: &mut Metrics) -> String {
        let Stretch {
            mut samples,
            simulations,
            games,
            records,
            batches,
            batched,
            waiting_seconds,
        } = stretch;
        samples.shrink_to_fit();
        let mut plies_of_games = 0.0;
        for game in games {
            *metrics.endings.entry(game.reason).or_default() += 1;
            metrics.games += 1;
            metrics.decisive_games += u32::from(game.is_decisive);
            plies_of_games += f64::from(game.plies);
        }
        let room = batches * u64::from(config.selfplay.group.min(config.selfplay.games));
        metrics.batch_fill = (batches > 0).then(|| batched as f64 / room as f64);
        (metrics.plies, metrics.simulations) = (samples.len() as u64, simulations);
        metrics.timings.waiting_seconds = waiting_seconds;
        metrics.game_length = (metrics.games > 0).then(|| plies_of_games / f64::from(metrics.games));
        self.totals.add(metrics);
        self.replay
            .push(metrics.generation, samples, self.totals.samples, &config.replay);
        (metrics.replay_samples, metrics.replay_mb) =
            (self.replay.len(), self.replay.bytes() as f64 / f64::from(1 << 20));
        records
    }

    /// Takes the generation's steps. False if `stop` was set.
    fn learn(&mut self, config: &Config, age: u32, stop: &AtomicBool, metrics: &mut Metrics) -> Result<bool> {
        let learner = &config.learner;
        metrics.steps = (learner.reuse * metrics.plies as f64 / f64::from(learner.batch)).ceil() as u32;
        metrics.learning_rate = config.learning_rate(age);
        let mut settings = StepSettings::default();
        (settings.policy_weight, settings.average_steps) = (learner.policy_weight, learner.average_steps);
        (settings.row_rate, settings.tactic_rate) = (learner.row_rate, learner.tactic_rate);
        settings.weight_decay = learner.weight_decay;
        for _ in 0..metrics.steps {
            if stop.load(Ordering::Relaxed) {
                return Ok(false);
            }
            settings.learning_rate =
                metrics.learning_rate * ((self.learner.steps() + 1) as f64 / WARM_UP_STEPS).min(1.0);
            let losses = self
                .learner
                .step(&self.replay.draw(learner.batch as usize, &mut self.rng), &settings)?;
            if !(losses.value + losses.policy).is_finite() {
                return Err(Error::Diverged(metrics.generation));
            }
            let share = |loss: f32| f64::from(loss) / f64::from(metrics.steps);
            metrics.value_loss += share(losses.value);
            metrics.policy_loss += share(losses.policy);
            metrics.policy_entropy += share(losses.entropy);
        }
        Ok(true)
    }
}

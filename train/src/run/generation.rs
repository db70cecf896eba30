//! One generation: self-play, learning, a match now and then, and saving.

use super::{Live, Run};
use crate::selfplay::{Slot, Stretch};
use crate::{Config, Error, Metrics, Result, evaluation, metrics};
use cpu_time::ProcessTime;
use funjin_arena::Record;
use funjin_models::{Agent, StepSettings};
use rand::Rng;
use rayon::prelude::*;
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
        let mut live = self.take_live()?;
        let (config, generation) = (&self.setup.config, live.generation + 1);
        let changes = std::mem::take(&mut live.changes);
        let mut metrics = Metrics { format: metrics::FORMAT, generation, changes, ..Metrics::default() };
        let oldest_segment = live.replay.segments.front().map_or(0, |segment| segment.generation);

        let began = Instant::now();
        let Some(stretches) = live.play(&self.agent, config, stop, progress)? else { return Ok(None) };
        let records = live.absorb(stretches, config, &mut metrics);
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
            let Some(standings) = evaluation::play(&agent, config, stop)? else { return Ok(None) };
            (metrics.evaluation, metrics.timings.evaluation_seconds) = (standings, began.elapsed().as_secs_f64());
        }

        live.generation = generation;
        self.save_results(&live, &agent, &records)?;
        self.count_time(&mut live, &mut metrics);
        metrics.warnings.extend(self.board.write(&metrics));
        self.folder.append_metrics(&metrics)?;
        self.folder.commit(&live.state(&self.setup), oldest_segment, &self.setup.config.keep)?;
        (self.live, self.agent) = (Some(live), agent);
        Ok(Some(metrics))
    }

    fn save_results(&self, live: &Live, agent: &Agent, records: &[Record]) -> Result<()> {
        let config = &self.setup.config;
        let lines = |records: &[Record]| -> Result<Vec<u8>> {
            Ok(records
                .iter()
                .map(|record| record.to_json().map(|line| line + "\n"))
                .collect::<std::result::Result<String, _>>()?
                .into())
        };
        let save_games = || {
            let in_progress = || lines(live.slots[0].record(&self.agent, config, None)?.as_slice());
            self.folder.save_games(live.generation, &lines(records)?, in_progress)
        };
        let save_samples = || live.replay.segments.back().map_or(Ok(()), |segment| self.folder.save_segment(segment));
        let (samples, rest) =
            rayon::join(save_samples, || save_games().and_then(|()| self.folder.save_checkpoint(agent)));
        samples.and(rest)
    }

    fn count_time(&mut self, live: &mut Live, metrics: &mut Metrics) {
        let (now, timings) = (ProcessTime::now(), &mut metrics.timings);
        timings.cpu_seconds = now.duration_since(std::mem::replace(&mut self.counted, now)).as_secs_f64();
        live.totals.cpu_seconds += timings.cpu_seconds;
        metrics.total_cpu_seconds = live.totals.cpu_seconds;
        timings.simulations_per_second = metrics.simulations as f64 / timings.selfplay_seconds;
        let trained = f64::from(metrics.steps) * f64::from(self.setup.config.learner.batch);
        timings.learner_samples_per_second = trained / timings.learner_seconds;
    }
}

impl Live {
    fn play(
        &mut self,
        agent: &Agent,
        config: &Config,
        stop: &AtomicBool,
        progress: &(dyn Fn(f64) + Sync),
    ) -> Result<Option<Vec<Stretch>>> {
        self.slots.resize_with(config.selfplay.games as usize, || Slot::new(self.rng.next_u64()));
        let done = AtomicU32::new(0);
        let play = |(index, slot): (usize, &mut Slot)| {
            let stretch = slot.play(agent, config, index < RECORDING_SLOTS && config.keep.game_files > 0, stop);
            progress(f64::from(done.fetch_add(1, Ordering::Relaxed) + 1) / f64::from(config.selfplay.games));
            stretch
        };
        self.slots.par_iter_mut().enumerate().with_max_len(1).map(play).collect()
    }

    /// Moves the samples into the replay buffer, in slot order, and returns the sample games.
    fn absorb(&mut self, stretches: Vec<Stretch>, config: &Config, metrics: &mut Metrics) -> Vec<Record> {
        let mut samples = Vec::with_capacity(stretches.iter().map(|stretch| stretch.samples.len()).sum());
        let (mut records, mut plies_of_games) = (Vec::new(), 0.0);
        for stretch in stretches {
            samples.extend(stretch.samples);
            records.extend(stretch.records);
            metrics.simulations += stretch.simulations;
            for (ending, plies) in stretch.endings {
                *metrics.endings.entry(ending.reason().into()).or_default() += 1;
                metrics.games += 1;
                metrics.decisive_games += u32::from(ending.winner().is_some());
                plies_of_games += f64::from(plies);
            }
        }
        metrics.plies = samples.len() as u64;
        metrics.game_length = (metrics.games > 0).then(|| plies_of_games / f64::from(metrics.games));
        self.totals.add(metrics);
        self.replay.push(metrics.generation, samples, self.totals.samples, &config.replay);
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
        for _ in 0..metrics.steps {
            if stop.load(Ordering::Relaxed) {
                return Ok(false);
            }
            settings.learning_rate =
                metrics.learning_rate * ((self.learner.steps() + 1) as f64 / WARM_UP_STEPS).min(1.0);
            let losses = self.learner.step(&self.replay.draw(learner.batch as usize, &mut self.rng), &settings)?;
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

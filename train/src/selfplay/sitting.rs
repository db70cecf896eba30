//! One slot's share of a generation: its searches, and the samples that come of them.

use super::{Finished, Job, Slot, Stretch};
use crate::targets::{Ply, Targets, material_value};
use crate::{Error, Result};
use funjin_env::Episode;
use funjin_models::{Batch, Sample};
use funjin_search::{Expansion, Search, SearchResult, Value};

/// Smaller shares are left out of a policy target; the class of all other moves takes them in.
const LEAST_SHARE: f32 = 1e-4;

pub(super) struct Sitting<'a> {
    job: Job<'a>,
    slot: &'a mut Slot,
    episode: Episode,
    search: Search,
    is_searching: bool,
    plies_left: u32,
    rule: Targets,
    /// The current game's plies, which are waiting for their value targets.
    plies: Vec<Ply>,
    stretch: Stretch,
}

impl<'a> Sitting<'a> {
    pub fn new(job: Job<'a>, slot: &'a mut Slot) -> Sitting<'a> {
        Sitting {
            job,
            episode: slot.take_episode(job.agent.game(), job.config),
            slot,
            search: Search::new(job.config.search.clone()),
            is_searching: false,
            plies_left: job.config.selfplay.plies,
            rule: Targets::new(&job.config.value_target, job.agent.age()),
            plies: Vec::new(),
            stretch: Stretch::default(),
        }
    }

    /// Plays with a network that answers at once.
    pub fn play_alone(mut self) -> Result<Stretch> {
        let (job, mut evaluator) = (self.job, self.job.agent.evaluator());
        while self.plies_left > 0 && !job.is_stopped() {
            let found = self
                .search
                .run_while(&self.episode, &mut evaluator, &mut self.slot.rng, |_| !job.is_stopped());
            self.make_move(found)?;
        }
        (job.on_plies)(job.config.selfplay.plies);
        Ok(self.finish())
    }

    /// Plays on until it needs the network, and adds that position to the batch. False once it has finished.
    pub fn ask(&mut self, batch: &mut Batch) -> Result<bool> {
        while self.plies_left > 0 && !self.job.is_stopped() {
            if !std::mem::replace(&mut self.is_searching, true) {
                self.search.begin(&self.episode, Expansion::Eager, &mut self.slot.rng);
            }
            if let Some(leaf) = self.search.next_leaf() {
                batch.push(leaf.timeline, leaf.actions);
                return Ok(true);
            }
            let found = self.search.result();
            self.is_searching = false;
            self.make_move(found)?;
            (self.job.on_plies)(1);
        }
        Ok(false)
    }

    /// Takes the answer to the last [`ask`](Sitting::ask).
    pub fn hear(&mut self, value: Value, logits: &[f32]) {
        if let Some(leaf) = self.search.next_leaf() {
            leaf.logits.copy_from_slice(logits);
            self.search.resume(value);
        }
    }

    fn make_move(&mut self, found: Option<SearchResult>) -> Result<()> {
        let Job { agent, config, .. } = self.job;
        let mut found =
            found.ok_or_else(|| Error::Config(format!("{} is over before its first move", agent.game())))?;
        self.plies_left -= 1;
        self.stretch.simulations += u64::from(found.simulations);
        found.policy.sort_by(|a, b| b.1.total_cmp(&a.1));
        // While the untried moves have a share, a poor move must stay listed to be kept out of it.
        if found.policy.iter().map(|(_, share)| share).sum::<f32>() > 1.0 - LEAST_SHARE {
            found.policy.retain(|&(_, share)| share >= LEAST_SHARE);
        }
        let sample = Sample::new(self.episode.timeline(), found.value, &found.policy);
        let mover = self.episode.side_to_move();
        self.episode.play(found.action)?;
        let material = material_value(self.episode.position());
        self.plies.push(Ply {
            sample,
            proven: found.proof.is_some(),
            material,
        });
        self.slot.push(found.action, (found.value, found.policy));
        if let Some(ending) = self.episode.ending() {
            self.rule.assign(
                &mut self.plies,
                Value::of_ending(ending, mover),
                &mut self.stretch.samples,
            );
            let (reason, is_decisive) = (ending.reason().into(), ending.winner().is_some());
            self.stretch.games.push(Finished {
                reason,
                is_decisive,
                plies: self.episode.plies(),
            });
            self.stretch.records += &self.slot.record(agent, config, Some(ending))?;
            self.episode = self.slot.begin_game(agent.game(), config);
            self.search.clear();
        }
        Ok(())
    }

    pub fn finish(mut self) -> Stretch {
        self.rule.assign(&mut self.plies, None, &mut self.stretch.samples);
        self.slot.episode = Some(self.episode);
        self.stretch
    }
}

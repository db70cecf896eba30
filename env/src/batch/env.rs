//! The batch itself.

use super::config::{AutoReset, BatchConfig, Observation};
use super::frame::Frame;
use super::share::Share;
use super::shown::Plan;
use super::sizes::Sizes;
use super::slot::{Slot, StepResult};
use super::snapshot::Snapshot;
use crate::error::{Error, Result};
use crate::prefetch::prefetch_item;
use crate::{Action, Ending, Episode, Game, PartialMove, Position};
use ndarray::{ArrayView1, ArrayView2, ArrayView3, ArrayView4};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::ThreadPool;
use rayon::prelude::*;
use std::sync::Arc;

const MAX_THREADS: usize = 1024;

/// A batch of games that writes planes and masks into arrays of its own.
///
/// There are two sets of arrays, used in turn: the set from two steps ago shows the same seat, so a
/// step changes only a few cells of it. A step allocates nothing, though rayon's queue may now and then.
///
/// ```
/// use funjin_env::{Action, BatchConfig, BatchEnv, Game};
///
/// let mut env = BatchEnv::new(&Game::load("chu")?, BatchConfig::new(4))?;
/// let mut actions = [Action::PASS; 4];
/// env.sample_legal(&mut actions);
/// env.step(&actions)?;
/// assert_eq!(env.planes().shape(), [4, 84, 12, 12]);
/// assert_eq!(env.masks().row(0).sum(), 36);
/// # Ok::<(), funjin_env::Error>(())
/// ```
pub struct BatchEnv {
    game: Game,
    config: BatchConfig,
    pool: Option<Arc<ThreadPool>>,
    slots: Vec<Slot>,
    frames: [Frame; 2],
    /// One for each thread.
    plans: Vec<Plan>,
    /// The frame on show.
    front: usize,
    results: Vec<StepResult>,
    rewards: Vec<f32>,
    terminated: Vec<bool>,
    truncated: Vec<bool>,
}

impl BatchEnv {
    /// Builds a batch, with every environment at the start of an episode.
    pub fn new(game: &Game, mut config: BatchConfig) -> Result<BatchEnv> {
        if config.max_plies == Some(0) {
            return Err(Error::Batch("the ply cap must be at least 1".into()));
        }
        if config.starts.is_empty() {
            config.starts.push(game.start());
        }
        for (index, start) in config.starts.iter().enumerate() {
            check_start(game, start).map_err(|cause| Error::Batch(format!("start position {index}: {cause}")))?;
        }

        let envs = config.envs;
        let sizes = Sizes::new(game, &config, size_of::<Slot>());
        sizes.admit(game, envs).map_err(Error::Batch)?;
        let pool = thread_pool(config.threads)?;
        let frames = [Frame::new(envs, &sizes)?, Frame::new(envs, &sizes)?];

        let threads = pool.as_ref().map_or(1, |pool| pool.current_num_threads());
        let mut batch = BatchEnv {
            plans: (0..threads.min(envs)).map(|_| Plan::new(game, &sizes)).collect(),
            game: game.clone(),
            pool,
            frames,
            slots: (0..envs).map(|_| Slot::new(&config, &sizes)).collect(),
            front: 0,
            results: vec![StepResult::default(); envs],
            rewards: vec![0.0; envs],
            terminated: vec![false; envs],
            truncated: vec![false; envs],
            config,
        };
        batch.seed(batch.config.seed);
        batch.reset();
        Ok(batch)
    }

    /// Reseeds. Environment `i` then behaves as a batch of one seeded with `seed + i`.
    pub fn seed(&mut self, seed: u64) {
        for (slot, index) in self.slots.iter_mut().zip(0..) {
            slot.rng = Xoshiro256PlusPlus::seed_from_u64(seed.wrapping_add(index));
        }
    }

    /// Reseeds one environment, which then behaves as a batch of one with that seed.
    ///
    /// # Panics
    /// If there is no such environment.
    pub fn seed_one(&mut self, env: usize, seed: u64) {
        self.slots[env].rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    }

    /// One environment's random generator.
    ///
    /// # Panics
    /// If there is no such environment.
    pub fn generator(&self, env: usize) -> &Xoshiro256PlusPlus {
        &self.slots[env].rng
    }

    /// Goes on from where another batch with the same settings stands, given a snapshot of each of its environments.
    pub fn resume(&mut self, snapshots: &[Snapshot]) -> Result<()> {
        self.check_length(snapshots.len(), "snapshots")?;
        for (index, snapshot) in snapshots.iter().enumerate() {
            if *snapshot.episode.game() != self.game || snapshot.partial.is_some() != self.config.staged {
                return Err(Error::Batch(format!(
                    "environment {index}: the snapshot is of another game or action space"
                )));
            }
        }
        self.update(|index, slot, _| {
            let snapshot = snapshots[index].clone();
            slot.episode = snapshot.episode;
            slot.partial = snapshot.partial.map(Box::new);
            slot.rng = snapshot.generator;
            StepResult::default()
        });
        Ok(())
    }

    /// Starts the batch's threads anew. A forked child must call this first, since it has none of its parent's.
    pub fn restart_threads(&mut self) -> Result<()> {
        let pool = thread_pool(self.config.threads)?;
        // Dropping the old pool would wake threads that are not there, under locks that they may have held.
        std::mem::forget(std::mem::replace(&mut self.pool, pool));
        Ok(())
    }

    /// Restarts every environment.
    pub fn reset(&mut self) {
        self.reset_where(|_| true);
    }

    /// Restarts the chosen environments and leaves the others as they are.
    pub fn reset_where(&mut self, chosen: impl Fn(usize) -> bool + Sync) {
        self.update(|index, slot, starts| {
            if chosen(index) {
                slot.restart(starts);
            }
            StepResult::default()
        });
    }

    /// Restarts each environment from its own position, or leaves it as it is for `None`.
    pub fn reset_to(&mut self, positions: &[Option<Position>]) -> Result<()> {
        self.check_length(positions.len(), "positions")?;
        for (env, start) in positions.iter().enumerate() {
            if let Some(start) = start {
                check_start(&self.game, start).map_err(|cause| Error::Batch(format!("environment {env}: {cause}")))?;
            }
        }
        self.update(|env, slot, _| {
            if let Some(start) = &positions[env] {
                slot.restart_from(start);
            }
            StepResult::default()
        });
        Ok(())
    }

    /// Plays one action in each environment. If any is illegal, no environment changes.
    pub fn step(&mut self, actions: &[Action]) -> Result<()> {
        self.check_length(actions.len(), "actions")?;
        let masks = &self.frames[self.front].masks;
        for (env, &action) in actions.iter().enumerate() {
            let is_in_mask = action.index() < masks.width && masks.all()[env * masks.width + action.index()] != 0;
            if !is_in_mask {
                self.check_action(env, action)
                    .map_err(|reason| Error::IllegalAction { env, reason })?;
            }
            prefetch_item(&self.game.tables.actions.routes, action.index());
        }
        let next_frame = self.front ^ 1;
        self.update(|index, slot, starts| slot.step(actions[index], starts, next_frame));
        Ok(())
    }

    fn check_action(&self, env: usize, action: Action) -> std::result::Result<(), String> {
        let Slot { episode, partial, .. } = &self.slots[env];
        if let Some(ending) = episode.ending() {
            if self.config.auto_reset == AutoReset::NextStep {
                return Ok(());
            }
            return Err(format!("its episode has ended, {ending}; reset it first"));
        }
        let checked = match partial {
            Some(partial) => partial.check(episode, action),
            None => episode.check(action),
        };
        checked.map_err(|error| error.to_string())
    }

    fn check_length(&self, length: usize, what: &str) -> Result<()> {
        let envs = self.envs();
        if length != envs {
            return Err(Error::Batch(format!("got {length} {what} for {envs} environments")));
        }
        Ok(())
    }

    /// Changes every slot, and shows the result in the frame that is not on show.
    fn update(&mut self, change: impl Fn(usize, &mut Slot, &[Position]) -> StepResult + Sync) {
        self.front ^= 1;
        let front = self.front;
        let config = &self.config;
        let frame = &mut self.frames[front];
        let run = |(share, plan): (Share, &mut Plan)| {
            share.update(front, config, plan, |env, slot| change(env, slot, &config.starts));
        };

        let all = Share {
            first_env: 0,
            slots: &mut self.slots,
            results: &mut self.results,
            observations: frame.observations.memory(),
            masks: frame.masks.memory(),
        };
        match &self.pool {
            None => run((all, &mut self.plans[0])),
            // One share a thread, so that a game tends to stay in one core's cache.
            Some(pool) => pool.install(|| all.split(self.plans.len()).zip(&mut self.plans).for_each(run)),
        }

        for (env, result) in self.results.iter().enumerate() {
            let is_truncated = result.ending == Some(Ending::Truncated);
            self.rewards[env] = result.reward;
            self.truncated[env] = is_truncated;
            self.terminated[env] = result.ending.is_some() && !is_truncated;
        }
    }

    /// Draws a uniformly random legal action for each environment that `actions` has room for. One
    /// whose episode has ended gets the pass.
    pub fn sample_legal(&mut self, actions: &mut [Action]) {
        let sample = |(slots, actions): (&mut [Slot], &mut [Action])| {
            for (slot, action) in slots.iter_mut().zip(actions) {
                *action = slot.sample();
            }
        };
        // Waking the pool costs more than sampling, but its threads are awake if this is one of them.
        if let Some(pool) = &self.pool
            && pool.current_thread_index().is_some()
        {
            let envs = self.slots.len().div_ceil(pool.current_num_threads());
            let shares = self.slots.par_chunks_mut(envs).zip(actions.par_chunks_mut(envs));
            shares.for_each(sample);
        } else {
            sample((&mut self.slots, actions));
        }
    }

    /// Runs a loop of steps on one of the batch's own threads, which saves waking them for each step.
    pub fn run<T: Send>(&mut self, work: impl FnOnce(&mut BatchEnv) -> T + Send) -> T {
        match self.pool.clone() {
            None => work(self),
            Some(pool) => pool.install(|| work(self)),
        }
    }

    /// The game being played.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The number of environments.
    pub fn envs(&self) -> usize {
        self.slots.len()
    }

    /// One environment's game in progress, with its list of legal actions.
    ///
    /// # Panics
    /// If there is no such environment.
    pub fn episode(&self, env: usize) -> &Episode {
        &self.slots[env].episode
    }

    /// What one environment accepts next: its episode's legal actions, or in a staged batch the choices.
    ///
    /// # Panics
    /// If there is no such environment.
    pub fn legal_actions(&self, env: usize) -> &[Action] {
        self.slots[env].legal()
    }

    /// One environment's move in the making, in a staged batch.
    pub fn partial_move(&self, env: usize) -> Option<&PartialMove> {
        self.slots.get(env)?.partial.as_deref()
    }

    /// The whole move that the last step played in one environment, if it played one.
    pub fn played(&self, env: usize) -> Option<Action> {
        self.results.get(env)?.played
    }

    /// The episode that the last step ended in one environment, at its last position.
    pub fn finished(&self, env: usize) -> Option<&Episode> {
        self.results.get(env)?.ending?;
        let slot = &self.slots[env];
        Some(slot.previous.as_deref().unwrap_or(&slot.episode))
    }

    /// The planes: environments, planes, ranks, files. With [`Observation::Board`] there are none.
    pub fn planes(&self) -> ArrayView4<'_, u8> {
        let rows = &self.frames[self.front].observations;
        let planes = match self.config.observation {
            Observation::Planes | Observation::Attacks => rows.width / self.game.squares(),
            Observation::Board => 0,
        };
        let shape = [self.envs(), planes, self.game.ranks(), self.game.files()];
        let bytes = &rows.all()[..shape.iter().product()];
        ArrayView4::from_shape(shape, bytes).expect("sized from this shape")
    }

    /// Each environment's [board](Position::board), with [`Observation::Board`]. In a staged batch it has
    /// twice the ranks: below the board lies a second, in which bit `i` marks the `i`th square chosen.
    pub fn boards(&self) -> Option<ArrayView3<'_, i16>> {
        if self.config.observation != Observation::Board {
            return None;
        }
        let boards = if self.config.staged { 2 } else { 1 };
        let shape = [self.envs(), boards * self.game.ranks(), self.game.files()];
        let numbers = bytemuck::cast_slice(self.frames[self.front].observations.all());
        Some(ArrayView3::from_shape(shape, numbers).expect("sized from this shape"))
    }

    /// 1 for each legal action: environments, actions. With masks off there are no columns.
    pub fn masks(&self) -> ArrayView2<'_, i8> {
        let masks = &self.frames[self.front].masks;
        ArrayView2::from_shape((self.envs(), masks.width), bytemuck::cast_slice(masks.all()))
            .expect("sized from this shape")
    }

    /// What the last step gave the side that moved: 1 for a win, -1 for a loss, else 0.
    pub fn rewards(&self) -> ArrayView1<'_, f32> {
        ArrayView1::from(&self.rewards)
    }

    /// Where the last step ended a game by its rules.
    pub fn terminated(&self) -> ArrayView1<'_, bool> {
        ArrayView1::from(&self.terminated)
    }

    /// Where the last step reached the ply cap with the game still on.
    pub fn truncated(&self) -> ArrayView1<'_, bool> {
        ArrayView1::from(&self.truncated)
    }
}

fn check_start(game: &Game, start: &Position) -> std::result::Result<(), String> {
    if start.game() != game {
        return Err(format!("the position is of {}, not {game}", start.game()));
    }
    match Episode::new(start.clone()).ending() {
        Some(ending) => Err(format!("the game is over already: {ending}")),
        None => Ok(()),
    }
}

/// No pool for one thread, which is the caller's own.
fn thread_pool(threads: usize) -> Result<Option<Arc<ThreadPool>>> {
    if threads == 1 {
        return Ok(None);
    }
    if threads > MAX_THREADS {
        let cause = format!("a batch runs on at most {MAX_THREADS} threads, not {threads}");
        return Err(Error::Batch(cause));
    }
    match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
        Ok(pool) => Ok(Some(Arc::new(pool))),
        Err(error) => Err(Error::Batch(format!("cannot start {threads} threads: {error}"))),
    }
}

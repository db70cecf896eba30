//! Many games stepped together.

mod config;
mod frame;
mod mask;
mod slot;

pub use config::{AutoReset, BatchConfig, Observation};

use crate::error::{Error, Result};
use crate::{Action, Ending, Episode, Game, PartialMove, Position};
use frame::{Frame, Rows};
use ndarray::{ArrayView1, ArrayView2, ArrayView3, ArrayView4};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::ThreadPool;
use rayon::prelude::*;
use slot::{Report, Slot};
use std::sync::Arc;

const MAX_ENVS: usize = 1 << 20;
const MAX_THREADS: usize = 1024;
const MAX_BYTES: u64 = 64 << 30;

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
    front: usize,
    reports: Vec<Report>,
    rewards: Vec<f32>,
    terminated: Vec<bool>,
    truncated: Vec<bool>,
}

impl BatchEnv {
    /// Builds a batch, with every environment at the start of an episode.
    pub fn new(game: &Game, mut config: BatchConfig) -> Result<BatchEnv> {
        let envs = config.envs;
        let mut observation_bytes = match config.observation {
            Observation::Planes => game.plane_shape().iter().product(),
            Observation::Board => game.squares() * size_of::<i16>(),
        };
        if config.staged {
            observation_bytes += PartialMove::observation_bytes(game, config.observation);
        }
        let actions = if config.staged {
            game.staged_action_count()
        } else {
            game.action_count()
        };
        let mask_bytes = if config.masks { actions } else { 0 };
        let max_plies = config.max_plies.unwrap_or(game.max_plies());
        if max_plies == 0 {
            return Err(Error::Batch("the ply cap must be at least 1".into()));
        }
        if config.starts.is_empty() {
            config.starts.push(game.start());
        }
        for (index, start) in config.starts.iter().enumerate() {
            check_start(game, start).map_err(|cause| Error::Batch(format!("start position {index}: {cause}")))?;
        }
        let seats = config.starts.iter().flat_map(|start| &start.seats);
        let most_moves = seats.map(|seat| seat.tally.most_moves as usize).max().unwrap_or(0);
        let slot_bytes = Slot::estimated_bytes(game, max_plies, most_moves, &config);
        let most_envs = MAX_ENVS.min((MAX_BYTES / (2 * (observation_bytes + mask_bytes) + slot_bytes) as u64) as usize);
        if !(1..=most_envs).contains(&envs) {
            return Err(Error::Batch(format!(
                "this batch of {game} holds 1 to {most_envs} environments, not {envs}"
            )));
        }
        let frame = || {
            Ok(Frame {
                observations: Rows::new(envs, observation_bytes)?,
                masks: Rows::new(envs, mask_bytes)?,
            })
        };
        let (pool, frames) = (thread_pool(config.threads)?, [frame()?, frame()?]);
        // Slots are many small allocations, which abort when memory runs out. One large one can be refused.
        drop(Rows::new(envs, slot_bytes)?);
        let slot = |_| {
            Slot::new(
                &config.starts[0],
                max_plies,
                most_moves,
                &config,
                SeedableRng::seed_from_u64(0),
            )
        };
        let mut batch = BatchEnv {
            game: game.clone(),
            pool,
            frames,
            slots: (0..envs).map(slot).collect(),
            front: 0,
            reports: vec![Report::default(); envs],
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
            Report::default()
        });
    }

    /// Restarts each environment from its own position, or leaves it as it is for `None`.
    pub fn reset_to(&mut self, positions: &[Option<Position>]) -> Result<()> {
        self.check_length(positions.len(), "positions")?;
        for (index, start) in positions
            .iter()
            .enumerate()
            .filter_map(|(index, start)| Some((index, start.as_ref()?)))
        {
            check_start(&self.game, start).map_err(|cause| Error::Batch(format!("environment {index}: {cause}")))?;
        }
        self.update(|index, slot, _| {
            positions[index].iter().for_each(|start| slot.restart_from(start));
            Report::default()
        });
        Ok(())
    }

    /// Plays one action in each environment. If any is illegal, no environment changes.
    pub fn step(&mut self, actions: &[Action]) -> Result<()> {
        self.check_length(actions.len(), "actions")?;
        let masks = &self.frames[self.front].masks;
        for (env, &action) in actions.iter().enumerate() {
            if action.index() >= masks.width || masks.all()[env * masks.width + action.index()] == 0 {
                self.check_action(env, action)?;
            }
            // Fetched here, the routes' cache misses overlap.
            std::hint::black_box(self.game.route(action));
        }
        self.update(|index, slot, starts| slot.step(actions[index], starts));
        Ok(())
    }

    fn check_action(&self, env: usize, action: Action) -> Result<()> {
        let Slot { episode, partial, .. } = &self.slots[env];
        match episode.ending() {
            Some(_) if self.config.auto_reset == AutoReset::NextStep => Ok(()),
            Some(ending) => Err(format!("its episode has ended, {ending}; reset it first")),
            None => (partial
                .as_ref()
                .map_or_else(|| episode.check(action), |partial| partial.check(episode, action)))
            .map_err(|error| error.to_string()),
        }
        .map_err(|reason| Error::IllegalAction { env, reason })
    }

    fn check_length(&self, length: usize, what: &str) -> Result<()> {
        match self.slots.len() {
            envs if envs == length => Ok(()),
            envs => Err(Error::Batch(format!("got {length} {what} for {envs} environments"))),
        }
    }

    /// Changes every slot, and shows the result in the frame that is not on show.
    fn update(&mut self, change: impl Fn(usize, &mut Slot, &[Position]) -> Report + Sync) {
        self.front ^= 1;
        let (config, front) = (&self.config, self.front);
        let frame = &mut self.frames[front];
        let ((observations, observation_bytes), (masks, mask_bytes)) =
            (frame.observations.strided(), frame.masks.strided());
        type Share<'a> = (&'a mut [Slot], &'a mut [Report], &'a mut [u8], &'a mut [u8]);
        let run = |first: usize, (slots, reports, observations, masks): Share| {
            let rows = observations
                .chunks_mut(observation_bytes)
                .zip(masks.chunks_mut(mask_bytes));
            for (index, (slot, (observation, mask))) in slots.iter_mut().zip(rows).enumerate() {
                slot.warm(front);
                reports[index] = change(first + index, slot, &config.starts);
                slot.show(front, config, observation, mask);
            }
        };
        let (slots, reports) = (&mut self.slots[..], &mut self.reports[..]);
        match &self.pool {
            None => run(0, (slots, reports, observations, masks)),
            // One share a thread, so that a game tends to stay in one core's cache.
            Some(pool) => pool.install(|| {
                let share = slots.len().div_ceil(pool.current_num_threads());
                let rows = (
                    observations.par_chunks_mut(share * observation_bytes),
                    masks.par_chunks_mut(share * mask_bytes),
                );
                let shares = (
                    slots.par_chunks_mut(share),
                    reports.par_chunks_mut(share),
                    rows.0,
                    rows.1,
                );
                shares
                    .into_par_iter()
                    .enumerate()
                    .for_each(|(index, part)| run(index * share, part));
            }),
        }
        for (index, report) in self.reports.iter().enumerate() {
            self.rewards[index] = report.reward;
            self.truncated[index] = report.ending == Some(Ending::Truncated);
            self.terminated[index] = report.ending.is_some() && !self.truncated[index];
        }
    }

    /// Draws a uniformly random legal action for each environment that `actions` has room for. One
    /// whose episode has ended gets the pass.
    pub fn sample_legal(&mut self, actions: &mut [Action]) {
        let sample = |(slots, actions): (&mut [Slot], &mut [Action])| {
            slots
                .iter_mut()
                .zip(actions)
                .for_each(|(slot, action)| *action = slot.sample());
        };
        // Waking the pool costs more than sampling, but a thread that is in it has company awake.
        match self.pool.as_ref().filter(|pool| pool.current_thread_index().is_some()) {
            None => sample((&mut self.slots, actions)),
            Some(pool) => {
                let share = self.slots.len().div_ceil(pool.current_num_threads());
                self.slots
                    .par_chunks_mut(share)
                    .zip(actions.par_chunks_mut(share))
                    .for_each(sample);
            }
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
        self.reports.get(env)?.played
    }

    /// The episode that the last step ended in one environment, at its last position.
    pub fn finished(&self, env: usize) -> Option<&Episode> {
        self.reports.get(env)?.ending?;
        Some(self.slots[env].previous.as_deref().unwrap_or(&self.slots[env].episode))
    }

    /// The planes: environments, planes, ranks, files. With [`Observation::Board`] there are none.
    pub fn planes(&self) -> ArrayView4<'_, u8> {
        let (rows, ranks, files) = (
            &self.frames[self.front].observations,
            self.game.ranks(),
            self.game.files(),
        );
        let planes = if self.config.observation == Observation::Planes {
            rows.width / (ranks * files)
        } else {
            0
        };
        let bytes = &rows.all()[..self.envs() * planes * ranks * files];
        ArrayView4::from_shape((self.envs(), planes, ranks, files), bytes).expect("sized from this shape")
    }

    /// Each environment's [board](Position::board), with [`Observation::Board`]. In a staged batch it has
    /// twice the ranks: below the board lies a second, in which bit `i` marks the `i`th square chosen.
    pub fn boards(&self) -> Option<ArrayView3<'_, i16>> {
        (self.config.observation == Observation::Board).then(|| {
            let numbers = bytemuck::cast_slice(self.frames[self.front].observations.all());
            let ranks = self.game.ranks() * (1 + usize::from(self.config.staged));
            ArrayView3::from_shape((self.envs(), ranks, self.game.files()), numbers).expect("sized from this shape")
        })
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
    Episode::new(start.clone())
        .ending()
        .map_or(Ok(()), |ending| Err(format!("the game is over already: {ending}")))
}

fn thread_pool(threads: usize) -> Result<Option<Arc<ThreadPool>>> {
    match threads {
        1 => Ok(None),
        0..=MAX_THREADS => match rayon::ThreadPoolBuilder::new().num_threads(threads).build() {
            Ok(pool) => Ok(Some(Arc::new(pool))),
            Err(error) => Err(Error::Batch(format!("cannot start {threads} threads: {error}"))),
        },
        _ => Err(Error::Batch(format!(
            "a batch runs on at most {MAX_THREADS} threads, not {threads}"
        ))),
    }
}

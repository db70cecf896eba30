//! Self-play for a network that learns outside funjin.

use super::actor::Actor;
use super::job::Job;
use super::rows::Rows;
use super::slot::Slot;
use crate::config::Config;
use crate::dataset::Shard;
use crate::envelope;
use crate::error::{Error, Result};
use crate::memory::check_generation_fits;
use crate::starts;
use funjin_env::{Game, Observation, Position};
use serde::{Deserialize, Serialize};
use std::sync::atomic::AtomicBool;

/// The material bonus fades by generations, and this many plies count as one.
const PLIES_OF_A_GENERATION: u64 = 1 << 14;

/// A run's self-play without its learner: the same search, starts and value targets, as the arrays of a dataset.
///
/// ```
/// use funjin_env::Observation;
/// use funjin_search::Uniform;
/// use funjin_train::{Overrides, SelfPlay, Setup};
/// use std::sync::atomic::AtomicBool;
///
/// let (game, mut config) = Setup::preset("chu", &Overrides::default())?;
/// config.selfplay.games = 2;
/// let mut play = SelfPlay::new(&game, config, &[], 0)?;
/// let samples = play.run(3, Observation::Planes, &AtomicBool::new(false), |actors| {
///     actors.iter_mut().try_for_each(|actor| actor.play(&mut Uniform))
/// })??;
/// assert_eq!(samples.ply, [0, 1, 2, 0, 1, 2]);
/// # Ok::<(), funjin_train::Error>(())
/// ```
pub struct SelfPlay {
    game: Game,
    state: State,
}

#[derive(Serialize, Deserialize)]
struct State {
    config: Config,
    starts: Vec<String>,
    slots: Vec<Slot>,
    /// The number of each slot's game.
    numbers: Vec<usize>,
    plies: u64,
}

impl SelfPlay {
    /// `selfplay.games` games, of which the `i`th is seeded with `seed + i`. Any `starts` are added to the config's.
    pub fn new(game: &Game, config: Config, starts: &[Position], seed: u64) -> Result<SelfPlay> {
        config.validate()?;
        let mut given = starts::read(game, &config.selfplay)?;
        given.extend(starts.iter().map(Position::to_string));
        let games = u64::from(config.selfplay.games);
        let state = State {
            starts: given,
            slots: (0..games).map(|index| Slot::new(seed.wrapping_add(index))).collect(),
            numbers: (0..games as usize).collect(),
            plies: 0,
            config,
        };
        let game = game.clone();
        Ok(SelfPlay { game, state })
    }

    /// The game being played.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// Lets `drive` take each game on by `plies`, and gives a row for each game and ply, game by game. The value targets
    /// of a game that is still on end in its last search value. If `drive` fails, that is the inner error, and the games
    /// stand where they did before.
    pub fn run<E>(
        &mut self,
        plies: u32,
        observation: Observation,
        stop: &AtomicBool,
        drive: impl FnOnce(&mut [Actor]) -> std::result::Result<(), E>,
    ) -> Result<std::result::Result<Shard, E>> {
        let state = &mut self.state;
        let mut config = state.config.clone();
        config.selfplay.plies = plies;
        config.validate()?;
        let plane_bytes: usize = self.game.observed_shape(observation).iter().product();
        check_generation_fits(&self.game, &config, plane_bytes as u64)?;

        let job = Job {
            game: &self.game,
            config: &config,
            starts: &state.starts,
            age: (state.plies / PLIES_OF_A_GENERATION) as u32,
            agent: None,
            stop,
            on_plies: &|_| (),
        };
        let before: Vec<Slot> = state.slots.iter().map(Slot::stored).collect();
        let game_bytes = plies as usize * plane_bytes;
        let mut planes = vec![0; before.len() * game_bytes];
        let mut actors = Vec::new();
        let games = state.slots.iter_mut().zip(&state.numbers);
        for ((slot, &number), planes) in games.zip(planes.chunks_mut(game_bytes)) {
            let mut actor = Actor::new(job, slot)?;
            actor.rows = Some(Rows::new(
                observation,
                number,
                before.len(),
                planes.chunks_mut(plane_bytes),
            ));
            actors.push(actor);
        }
        if let Err(error) = drive(&mut actors) {
            drop(actors);
            state.slots = before;
            return Ok(Err(error));
        }

        let mut all = Shard::default();
        let mut counts = Vec::new();
        let finished = actors.into_iter().filter_map(|actor| actor.finish().1);
        for (rows, number) in finished.zip(&mut state.numbers) {
            *number = rows.game;
            counts.push(rows.shard.positions() * plane_bytes);
            all.append(rows.shard);
        }
        all.planes = close_gaps(planes, game_bytes, &counts);
        state.plies += all.positions() as u64;
        Ok(Ok(all))
    }

    /// All that it takes to go on, but for the game.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal(&self.state)
    }

    /// Goes on from [`to_bytes`](SelfPlay::to_bytes).
    pub fn from_bytes(game: &Game, bytes: &[u8]) -> Result<SelfPlay> {
        let state = envelope::open(bytes).and_then(|body| body.decode());
        Ok(SelfPlay {
            game: game.clone(),
            state: state.map_err(|cause| Error::Config(format!("cannot read the stored self-play: {cause}")))?,
        })
    }
}

/// Joins the first so many bytes of each game's part, since a `drive` may leave a game short of its plies.
fn close_gaps(mut planes: Vec<u8>, game_bytes: usize, counts: &[usize]) -> Vec<u8> {
    let mut end = 0;
    for (game, &count) in counts.iter().enumerate() {
        let start = game * game_bytes;
        if start > end {
            planes.copy_within(start..start + count, end);
        }
        end += count;
    }
    planes.truncate(end);
    planes
}

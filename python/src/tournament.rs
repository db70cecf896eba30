//! What `funjin.tournament` is made of.

use crate::convert::{json_to_python, ply_cap};
use crate::errors::{OrRaise, invalid, warn};
use crate::game::PyGame;
use crate::hub::{Errand, Hub};
use crate::interrupt::{attended, receive};
use crate::network::Network;
use crate::search::BatchSearch;
use crate::workers::thread_pool;
use funjin_arena::{MatchConfig, Player, Progress, Tournament, read_openings};
use funjin_env::Game;
use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::mpsc::{self, Receiver, Sender};

/// What the games' threads tell the caller's.
enum Message {
    Errand(Box<Errand>),
    /// A game has ended, with what the user should hear of it.
    Finished(Option<String>),
}

impl From<Errand> for Message {
    fn from(errand: Errand) -> Message {
        Message::Errand(Box::new(errand))
    }
}

#[derive(FromPyObject)]
enum Entry<'py> {
    Spelled(String),
    /// One of our networks or a callback, and its search.
    Searched(Bound<'py, PyAny>, PyRef<'py, BatchSearch>),
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Arguments<'py> {
    /// Each with its name, unless that is its spelling.
    players: Vec<(Option<String>, Entry<'py>)>,
    checkpoints: Vec<String>,
    games: u32,
    seed: u64,
    out: Option<PathBuf>,
    max_plies: Option<i128>,
    adjudicate: bool,
    openings: Option<PathBuf>,
    opening_plies: u32,
    gauntlet: bool,
    fixed_sides: bool,
    sprt: Option<String>,
    anchor: Option<String>,
    threads: usize,
    num_envs: usize,
}

impl<'py> Arguments<'py> {
    fn players(&self, py: Python, game: &Game, hub: &mut Hub<'py>, sender: &Sender<Message>) -> PyResult<Vec<Player>> {
        let seed = self.seed;
        let mut players = Vec::new();
        for (name, entry) in &self.players {
            let player = match entry {
                Entry::Spelled(spec) => py.detach(|| Player::parse(spec, game, seed)).or_raise()?,
                Entry::Searched(network, search) => match network.cast::<Network>() {
                    Ok(own) => {
                        Player::from_agent("", own.get().playing(py, game)?, search.config.clone()).or_raise()?
                    }
                    Err(_) => hub.enter("", network.clone(), &search.config, sender.clone())?,
                },
            };
            players.push(match name {
                Some(name) => player.named(name),
                None => player,
            });
        }
        for run in &self.checkpoints {
            let ladder = py.detach(|| Player::from_run(run, game)).or_raise()?;
            players.extend(ladder.into_iter().map(|(player, _)| player));
        }
        for player in &players {
            warn(py, player.warning())?;
        }
        Ok(players)
    }

    fn config(&self, game: &Game) -> PyResult<MatchConfig> {
        let mut config = MatchConfig::default();
        config.games = self.games;
        config.seed = self.seed;
        config.referee.max_plies = ply_cap(self.max_plies)?;
        config.referee.adjudicate = self.adjudicate;
        config.opening_plies = self.opening_plies;
        config.gauntlet = self.gauntlet;
        config.fixed_sides = self.fixed_sides;
        config.sprt = self.sprt.as_deref().map(str::parse).transpose().map_err(invalid)?;
        config.anchor.clone_from(&self.anchor);
        if let Some(file) = &self.openings {
            config.openings = read_openings(file, game).or_raise()?;
        }
        Ok(config)
    }
}

/// `on_progress` is told the games that are finished, and their total.
#[pyfunction]
pub fn tournament<'py>(
    game: &PyGame,
    arguments: Arguments<'py>,
    on_progress: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = on_progress.py();
    let game = &game.0;
    let config = arguments.config(game)?;
    let (sender, messages) = mpsc::channel();
    let mut hub = Hub::new(game);
    let players = arguments.players(py, game, &mut hub, &sender)?;

    // More games than cores would take their time from a player that is limited by it.
    let shares_batches = hub.has_players() && players.iter().all(Player::is_repeatable);
    let mut tournament = Tournament::new(players, config).or_raise()?;
    let total = tournament.total_games();
    let pool = match shares_batches {
        true => thread_pool(arguments.num_envs.min(total as usize))?,
        false => thread_pool(arguments.threads)?,
    };
    if let Some(folder) = &arguments.out {
        py.detach(|| tournament.save_in(folder)).or_raise()?;
        for warning in tournament.warnings() {
            warn(py, Some(warning))?;
        }
    }

    let mut finished = tournament.finished_games();
    on_progress.call1((finished, total))?;
    let on_game = |warning: Option<String>| {
        finished += 1;
        on_progress.call1((finished, total))?;
        warn(py, warning.as_deref())
    };
    let report = move |progress: &Progress| {
        let fault = progress.record.outcome.zip(progress.record.note.as_ref());
        drop(sender.send(Message::Finished(
            fault.map(|(outcome, cause)| format!("{outcome}: {cause}")),
        )));
    };
    let play = |stop: &AtomicBool| pool.install(|| tournament.run(stop, report));
    let (served, standings) = attended(py, play, || serve(py, hub, messages, on_game))?;

    if let (Ok(standings), Some(folder)) = (&standings, &arguments.out) {
        let saved = py.detach(|| funjin_cli::save_standings(standings, folder));
        saved.map_err(|error| PyOSError::new_err(error.to_string()))?;
    }
    served?;
    json_to_python(py, &standings.or_raise()?.to_json(&[]))
}

/// Goes on until the games are over. If it fails, the games that wait for it are dropped unfinished.
fn serve(
    py: Python,
    mut hub: Hub,
    mut messages: Receiver<Message>,
    mut on_game: impl FnMut(Option<String>) -> PyResult<()>,
) -> PyResult<()> {
    loop {
        let mut first = None;
        if hub.is_idle() {
            let Some(message) = receive(py, &mut messages)? else {
                return Ok(());
            };
            first = Some(message);
        }
        for message in first.into_iter().chain(messages.try_iter()) {
            match message {
                Message::Errand(errand) => hub.accept(*errand),
                Message::Finished(warning) => on_game(warning)?,
            }
        }
        hub.step()?;
    }
}

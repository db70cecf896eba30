//! Users' networks as players. Each game has a thread, which hands its search over for the length of a move. The
//! caller's thread takes all those searches forward together, so their leaves share a batch and no leaf changes thread.

use crate::callback::{self, Input, Stage};
use crate::errors::OrRaise;
use funjin_arena::{Fingerprint, Player};
use funjin_env::{Episode, Game, Observation};
use funjin_search::{Analysis, Control, Expansion, Search, SearchConfig, Searcher, Variation};
use pyo3::prelude::*;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::sync::mpsc::{self, Sender, SyncSender};

/// Searches that are done go back together, once there is one for so many that are not.
const BUSY_PER_DONE: usize = 6;

/// A search that has begun, and the way back to its game.
pub struct Errand {
    desk: usize,
    search: Box<Search>,
    root: Stage,
    reply: SyncSender<Reply>,
}

/// A search that is done.
struct Reply {
    search: Box<Search>,
    /// Those of other games that ended with it.
    others: Vec<Errand>,
}

/// Sends one search back, and leaves the rest to its thread: to wake a thread takes as long as several leaves.
fn hand_back(mut done: Vec<Errand>) {
    if let Some(Errand { search, reply, .. }) = done.pop() {
        // Its thread waits for nothing else, so it is there.
        drop(reply.send(Reply { search, others: done }));
    }
}

/// A player's seat at one game.
struct Seat<M> {
    desk: usize,
    hub: Sender<M>,
    /// `None` once the hub has gone off with it.
    search: Option<Box<Search>>,
    rng: Xoshiro256PlusPlus,
}

impl<M: From<Errand> + Send> Searcher for Seat<M> {
    fn search(&mut self, episode: &Episode, control: &mut Control) -> Option<Analysis> {
        let mut search = self.search.take()?;
        search.begin(episode, Expansion::Eager, &mut self.rng);
        let (reply, answer) = mpsc::sync_channel(1);
        let errand = Errand {
            desk: self.desk,
            search,
            root: Stage::of(episode),
            reply,
        };
        self.hub.send(errand.into()).ok()?;

        let Reply { search, others } = answer.recv().ok()?;
        hand_back(others);
        let found = self.search.insert(search).result()?;
        let lines = vec![Variation::of_move(found.action)];
        Analysis::new(lines, found.simulations.into(), control.elapsed())
    }
}

/// One network, with the searches that wait for it.
struct Desk<'py> {
    callback: Bound<'py, PyAny>,
    observation: Observation,
    errands: Vec<Errand>,
}

pub struct Hub<'py> {
    game: Game,
    desks: Vec<Desk<'py>>,
    done: Vec<Errand>,
}

impl<'py> Hub<'py> {
    pub fn new(game: &Game) -> Hub<'py> {
        Hub {
            game: game.clone(),
            desks: Vec::new(),
            done: Vec::new(),
        }
    }

    pub fn has_players(&self) -> bool {
        !self.desks.is_empty()
    }

    /// A player whose errands go to `hub`, from where they must come to [`accept`](Hub::accept).
    pub fn enter<M: From<Errand> + Send + 'static>(
        &mut self,
        name: &str,
        callback: Bound<'py, PyAny>,
        config: &SearchConfig,
        hub: Sender<M>,
    ) -> PyResult<Player> {
        let observation = callback::observation(&callback)?;
        let input =
            |probe: &Episode| Input::new(probe.timeline(), probe.legal_actions(), Stage::of(probe), observation);
        let probes: Vec<Input> = Fingerprint::probes(&self.game).iter().map(input).collect();
        let outputs = callback::call(&callback, &self.game, &probes)?;
        let fingerprint = Fingerprint::of_answers(outputs.into_iter().map(|output| (output.value, output.logits)));

        let desk = self.desk_for(callback, observation)?;
        let settings = config.clone();
        let seat = move |seed| -> Box<dyn Searcher> {
            Box::new(Seat {
                desk,
                hub: hub.clone(),
                search: Some(Box::new(Search::new(settings.clone()))),
                rng: Xoshiro256PlusPlus::seed_from_u64(seed),
            })
        };
        Player::from_searcher(name, &self.game, config, &fingerprint, seat).or_raise()
    }

    /// Players that differ only in their search share a desk, and so a batch.
    fn desk_for(&mut self, callback: Bound<'py, PyAny>, observation: Observation) -> PyResult<usize> {
        let function = callback.getattr("evaluate")?;
        for (index, desk) in self.desks.iter().enumerate() {
            if desk.observation == observation && desk.callback.getattr("evaluate")?.is(&function) {
                return Ok(index);
            }
        }
        self.desks.push(Desk {
            callback,
            observation,
            errands: Vec::new(),
        });
        Ok(self.desks.len() - 1)
    }

    pub fn accept(&mut self, errand: Errand) {
        self.desks[errand.desk].errands.push(errand);
    }

    pub fn is_idle(&self) -> bool {
        self.desks.iter().all(|desk| desk.errands.is_empty())
    }

    /// Takes every search on by one leaf, and sends back those that are done.
    pub fn step(&mut self) -> PyResult<()> {
        let mut batches = Vec::new();
        for desk in &mut self.desks {
            let descend = || next_inputs(&mut desk.errands, desk.observation, &mut self.done);
            batches.push(desk.callback.py().detach(descend)?);
        }
        // Their games can then move while the networks work.
        let busy: usize = batches.iter().map(Vec::len).sum();
        if BUSY_PER_DONE * self.done.len() >= busy {
            hand_back(std::mem::take(&mut self.done));
        }

        for (desk, inputs) in self.desks.iter_mut().zip(batches) {
            if !inputs.is_empty() {
                let searches = desk.errands.iter_mut().map(|errand| &mut *errand.search);
                callback::answer(&desk.callback, &self.game, &inputs, searches)?;
            }
        }
        Ok(())
    }
}

/// The leaf of each errand that stays. The others are moved to `done`.
fn next_inputs(errands: &mut Vec<Errand>, observation: Observation, done: &mut Vec<Errand>) -> PyResult<Vec<Input>> {
    let mut inputs = Vec::with_capacity(errands.len());
    let mut signalled = Ok(());
    // Where every line repeats, no leaf reaches Python, which would notice Ctrl-C.
    let mut go_on = |_: &Search| {
        if signalled.is_ok() {
            signalled = Python::attach(|py| py.check_signals());
        }
        signalled.is_ok()
    };
    let is_done = |errand: &mut Errand| match errand.search.next_leaf_while(&mut go_on) {
        Some(leaf) => {
            inputs.push(Input::of_leaf(&leaf, errand.root, observation));
            false
        }
        None => true,
    };
    done.extend(errands.extract_if(.., is_done));
    // A search that was cut short must not make a move.
    signalled?;
    Ok(inputs)
}

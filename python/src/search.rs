//! What `funjin.Search` is made of: one tree search for each game of a batch.

use crate::callback::{self, Input, Stage};
use crate::convert::{action_array, json_to_python, padded_actions, sorted_legal_actions};
use crate::episodes::episodes_of;
use crate::errors::{OrRaise, invalid};
use crate::game::PyGame;
use crate::interrupt::{brief, interruptible};
use crate::network::Network;
use crate::state::State;
use crate::workers::Workers;
use funjin_env::ndarray::Array2;
use funjin_env::{Action, Episode, Game, Observation};
use funjin_search::{Expansion, Search, SearchConfig, SearchResult, batch};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::sync::atomic::{AtomicBool, Ordering};

/// Where every line repeats, no leaf reaches Python, which would notice Ctrl-C. So many simulations still end soon.
const MOST_BRIEF_SIMULATIONS: u64 = 1 << 18;

/// Reads a JSON object of settings, named as in a config's `[search]`.
fn read_settings(json: &str) -> PyResult<SearchConfig> {
    let settings: serde_json::Map<_, _> = serde_json::from_str(json).map_err(invalid)?;
    if settings.contains_key("sims") && settings.contains_key("simulations") {
        return Err(invalid("`sims` is short for `simulations`; give only one"));
    }

    let mut config = SearchConfig::default();
    for (key, value) in settings {
        config.set(&key, value).map_err(invalid)?;
    }
    config.validate().map_err(invalid)?;
    Ok(config)
}

/// The search settings that a player has.
#[pyfunction]
pub fn match_settings<'py>(py: Python<'py>, game: &PyGame) -> PyResult<Bound<'py, PyAny>> {
    json_to_python(py, &SearchConfig::for_matches(&game.0))
}

/// One game's search.
struct Slot {
    search: Search,
    rng: Xoshiro256PlusPlus,
}

fn searches(slots: &mut [Slot]) -> impl Iterator<Item = &mut Search> {
    slots.iter_mut().map(|slot| &mut slot.search)
}

#[pyclass(module = "funjin._funjin")]
pub struct BatchSearch {
    pub config: SearchConfig,
    pub seed: u64,
    workers: Workers,
    slots: Vec<Slot>,
    /// The trees hold positions of this game.
    game: Option<Game>,
}

impl BatchSearch {
    fn add_slot(&mut self, rng: Xoshiro256PlusPlus) {
        let search = Search::new(self.config.clone());
        self.slots.push(Slot { search, rng });
    }

    fn prepare(&mut self, episodes: &[Episode]) {
        let game = episodes[0].game();
        if self.game.as_ref() != Some(game) {
            self.clear();
            self.game = Some(game.clone());
        }
        for index in self.slots.len()..episodes.len() {
            self.add_slot(Xoshiro256PlusPlus::seed_from_u64(self.seed.wrapping_add(index as u64)));
        }
    }

    /// Takes every search that is not done down to its next leaf.
    fn next_inputs(
        &mut self,
        episodes: &[Episode],
        observation: Observation,
        stop: &AtomicBool,
    ) -> PyResult<Vec<Input>> {
        let slots = &mut self.slots[..episodes.len()];
        // A search keeps its leaf until it is answered, so the descents can be made first, on all the threads.
        self.workers.map(slots, |_, slot| {
            slot.search.next_leaf_while(&mut |_| !stop.load(Ordering::Relaxed));
        })?;

        let mut leaves: Vec<_> = batch::leaves(searches(slots)).collect();
        self.workers.map(&mut leaves, |_, (index, leaf)| {
            Input::of_leaf(leaf, Stage::of(&episodes[*index]), observation)
        })
    }

    /// A user's network answers for the leaves of all the games together.
    fn run_with_callback(
        &mut self,
        callback: &Bound<PyAny>,
        episodes: &[Episode],
    ) -> PyResult<Vec<Option<SearchResult>>> {
        let py = callback.py();
        let count = episodes.len();
        let observation = callback::observation(callback)?;
        py.detach(|| {
            self.workers.map(&mut self.slots[..count], |index, slot| {
                slot.search.begin(&episodes[index], Expansion::Eager, &mut slot.rng);
            })
        })?;

        let work = u64::from(self.config.simulations) + u64::from(self.config.mate_nodes);
        let is_brief = work * count as u64 <= MOST_BRIEF_SIMULATIONS;
        loop {
            let descend = |stop: &AtomicBool| self.next_inputs(episodes, observation, stop);
            let inputs = if is_brief {
                brief(py, descend)?
            } else {
                interruptible(py, descend)?
            };
            if inputs.is_empty() {
                return Ok(searches(&mut self.slots[..count]).map(Search::result).collect());
            }
            callback::answer(
                callback,
                episodes[0].game(),
                &inputs,
                searches(&mut self.slots[..count]),
            )?;
        }
    }

    /// With a network of our own, each search runs to its end without Python.
    fn run_with_network(
        &mut self,
        network: &Bound<Network>,
        episodes: &[Episode],
    ) -> PyResult<Vec<Option<SearchResult>>> {
        let py = network.py();
        let agent = network.get().playing(py, episodes[0].game())?;
        let mut search_all = |stop: &AtomicBool| {
            let is_wanted = || !stop.load(Ordering::Relaxed);
            self.workers.map(&mut self.slots[..episodes.len()], |index, slot| {
                if !is_wanted() {
                    return None;
                }
                let mut evaluator = agent.evaluator();
                let mut found = slot
                    .search
                    .run_while(&episodes[index], &mut evaluator, &mut slot.rng, |_| is_wanted())?;
                found.value = found.chances(agent.calibration());
                Some(found)
            })
        };
        interruptible(py, |stop| agent.device().guard(|| search_all(stop)).or_raise()?)
    }

    /// `network` is one of ours, or a callback.
    fn search(&mut self, network: &Bound<PyAny>, episodes: &[Episode]) -> PyResult<Vec<Option<SearchResult>>> {
        let results = match network.cast::<Network>() {
            Ok(network) => self.run_with_network(network, episodes),
            Err(_) => self.run_with_callback(network, episodes),
        };
        if results.is_err() {
            self.clear();
        }
        results
    }

    /// The fields of a `funjin.SearchResult`.
    fn arrays<'py>(
        &self,
        py: Python<'py>,
        episodes: &[Episode],
        results: &[Option<SearchResult>],
    ) -> PyResult<Bound<'py, PyTuple>> {
        let lists = sorted_legal_actions(episodes);
        let legal = padded_actions(&lists);
        let mut actions = vec![Action::PASS; episodes.len()];
        let mut values = vec![0.0; episodes.len()];
        let mut policies = Array2::<f32>::zeros(legal.dim());
        let mut simulations = vec![0; episodes.len()];

        for (row, result) in results.iter().enumerate() {
            let Some(result) = result else { continue };
            actions[row] = result.action;
            values[row] = result.value.score;
            simulations[row] = i64::from(result.simulations);
            for (action, share) in self.slots[row].search.whole_policy(result) {
                if let Ok(column) = lists[row].binary_search(&action) {
                    policies[[row, column]] = share;
                }
            }
        }

        let arrays = (
            action_array(py, &actions),
            values.into_pyarray(py),
            legal.into_pyarray(py),
            policies.into_pyarray(py),
            simulations.into_pyarray(py),
        );
        arrays.into_pyobject(py)
    }
}

#[pymethods]
impl BatchSearch {
    #[new]
    fn new(settings: &str, seed: u64, threads: usize) -> PyResult<BatchSearch> {
        Ok(BatchSearch {
            config: read_settings(settings)?,
            seed,
            workers: Workers::new(threads)?,
            slots: Vec::new(),
            game: None,
        })
    }

    fn clear(&mut self) {
        for search in searches(&mut self.slots) {
            search.clear();
        }
    }

    /// Actions, values, legal actions, policies and simulations, a row for each game.
    fn run<'py>(&mut self, network: &Bound<'py, PyAny>, games: &Bound<PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        let episodes = episodes_of(games)?;
        self.prepare(&episodes);
        let results = self.search(network, &episodes)?;
        self.arrays(network.py(), &episodes, &results)
    }

    /// The text of a whole move for each of some games that are on, from a new tree and with a seed of its own.
    fn moves(&mut self, network: &Bound<PyAny>, games: Vec<(PyRef<State>, u64)>) -> PyResult<Vec<String>> {
        let episodes: Vec<Episode> = games.iter().map(|(state, _)| state.episode.clone()).collect();
        self.prepare(&episodes);
        for (slot, (_, seed)) in self.slots.iter_mut().zip(games) {
            slot.search.clear();
            slot.rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        }
        let results = self.search(network, &episodes)?;
        let text =
            |(episode, found): (&Episode, Option<SearchResult>)| Some(episode.position().move_text(found?.action));
        Ok(episodes.iter().zip(results).filter_map(text).collect())
    }

    fn __getnewargs__(&self) -> (String, u64, usize) {
        let settings = serde_json::json!(self.config).to_string();
        (settings, self.seed, self.workers.threads())
    }

    /// A copy has the generators, and grows its trees anew.
    fn __getstate__(&self) -> String {
        let generators: Vec<_> = self.slots.iter().map(|slot| &slot.rng).collect();
        serde_json::json!(generators).to_string()
    }

    fn __setstate__(&mut self, generators: &str) -> PyResult<()> {
        let generators: Vec<Xoshiro256PlusPlus> = serde_json::from_str(generators).map_err(invalid)?;
        self.slots.clear();
        for rng in generators {
            self.add_slot(rng);
        }
        Ok(())
    }
}

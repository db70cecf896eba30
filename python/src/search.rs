//! What `funjin.Search` is made of: one tree search for each game of a batch.

use crate::agent::Network;
use crate::callback::{Question, ask};
use crate::convert::{action_array, padded_actions, sorted_actions};
use crate::errors::invalid;
use crate::workers::{Workers, episodes, interruptible};
use funjin_env::ndarray::Array2;
use funjin_env::{Action, Episode};
use funjin_search::{Expansion, Search, SearchConfig, SearchResult};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::sync::atomic::Ordering;

/// Reads settings spelled as in a config's `[search]` table, from JSON.
pub fn search_config(settings: &str) -> PyResult<SearchConfig> {
    let settings: serde_json::Map<_, _> = serde_json::from_str(settings).map_err(invalid)?;
    let read = |settings| serde_json::from_value::<SearchConfig>(serde_json::Value::Object(settings));
    // One at a time first, since serde's messages do not name the key.
    for (key, value) in &settings {
        read([(key.clone(), value.clone())].into_iter().collect())
            .map_err(|error| invalid(format!("`{key}`: {error}")))?;
    }
    let config = read(settings).map_err(invalid)?;
    config.validate().map_err(invalid).map(|()| config)
}

struct Slot {
    search: Search,
    rng: Xoshiro256PlusPlus,
}

#[pyclass(module = "funjin._funjin")]
pub struct Searcher {
    config: SearchConfig,
    seed: u64,
    workers: Workers,
    slots: Vec<Slot>,
    /// The trees hold positions of this game.
    game: Option<funjin_env::Game>,
}

impl Searcher {
    fn prepare(&mut self, episodes: &[Episode]) {
        if self.game.replace(episodes[0].game().clone()).as_ref() != Some(episodes[0].game()) {
            self.clear();
        }
        for index in self.slots.len()..episodes.len() {
            let rng = Xoshiro256PlusPlus::seed_from_u64(self.seed.wrapping_add(index as u64));
            self.slots.push(Slot {
                search: Search::new(self.config.clone()),
                rng,
            });
        }
    }

    /// Every search goes down to a leaf, and the network answers for all of them together.
    fn search_by_leaves(
        &mut self,
        evaluate: &Bound<PyAny>,
        episodes: &[Episode],
        go_on: Option<&Bound<PyAny>>,
    ) -> PyResult<Vec<Option<SearchResult>>> {
        let (py, workers, slots) = (evaluate.py(), &self.workers, &mut self.slots[..episodes.len()]);
        py.detach(|| {
            workers.map(slots, |index, slot| {
                slot.search.begin(&episodes[index], Expansion::Eager, &mut slot.rng)
            })
        });
        loop {
            let question = |index: usize, slot: &mut Slot| {
                let (leaf, root) = (slot.search.next_leaf()?, &episodes[index]);
                let planes = leaf.timeline.planes(root.plies() + leaf.depth, root.max_plies());
                Some((
                    index,
                    Question {
                        planes,
                        actions: leaf.actions.to_vec(),
                    },
                ))
            };
            let (asking, questions): (Vec<_>, Vec<_>) =
                py.detach(|| workers.map(slots, question).into_iter().flatten().unzip());
            if questions.is_empty() {
                return Ok(slots.iter_mut().map(|slot| slot.search.result()).collect());
            }
            for (index, answer) in asking.into_iter().zip(ask(evaluate, episodes[0].game(), &questions)?) {
                let search = &mut slots[index].search;
                if let Some(leaf) = search.next_leaf() {
                    leaf.logits.copy_from_slice(&answer.logits);
                }
                search.resume(answer.value);
            }
            if go_on.map(|go_on| go_on.call0()?.is_truthy()).transpose()? == Some(false) {
                let results: Vec<_> = slots.iter_mut().map(|slot| slot.search.result()).collect();
                // However short the time, it looks on for a move that is not known to lose.
                if results
                    .iter()
                    .all(|result| result.as_ref().is_some_and(|result| result.value.score > -1.0))
                {
                    return Ok(results);
                }
            }
        }
    }

    fn search_in_rust(
        &mut self,
        network: &Bound<Network>,
        episodes: &[Episode],
    ) -> PyResult<Vec<Option<SearchResult>>> {
        let agent = network.get().playing(network.py(), episodes[0].game())?;
        let (workers, slots) = (&self.workers, &mut self.slots[..episodes.len()]);
        interruptible(network.py(), |stop| {
            workers.map(slots, |index, Slot { search, rng }| {
                search.run_while(&episodes[index], &mut agent.evaluator(), rng, |_| {
                    !stop.load(Ordering::Relaxed)
                })
            })
        })
    }
}

#[pymethods]
impl Searcher {
    #[new]
    fn new(settings: &str, seed: u64, threads: usize) -> PyResult<Searcher> {
        let (config, workers) = (search_config(settings)?, Workers::new(threads)?);
        Ok(Searcher {
            config,
            seed,
            workers,
            slots: Vec::new(),
            game: None,
        })
    }

    fn clear(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.search.clear());
    }

    /// Actions, values, legal actions, policies and simulations, a row for each game. A search with a
    /// user's network stops early once `go_on` says no.
    #[pyo3(signature = (network, games, simulations = None, go_on = None))]
    fn run<'py>(
        &mut self,
        network: &Bound<'py, PyAny>,
        games: &Bound<PyAny>,
        simulations: Option<u32>,
        go_on: Option<&Bound<PyAny>>,
    ) -> PyResult<Bound<'py, PyTuple>> {
        let (py, episodes) = (network.py(), episodes(games)?);
        self.prepare(&episodes);
        let simulations = simulations
            .unwrap_or(self.config.simulations)
            .clamp(1, SearchConfig::MAX_SIMULATIONS);
        self.slots
            .iter_mut()
            .for_each(|slot| slot.search.config.simulations = simulations);
        let results = match network.cast::<Network>() {
            Ok(network) => self.search_in_rust(network, &episodes),
            Err(_) => self.search_by_leaves(network, &episodes, go_on),
        }
        .inspect_err(|_| self.clear())?;
        let lists: Vec<_> = episodes
            .iter()
            .map(|episode| sorted_actions(episode.legal_actions()))
            .collect();
        let legal = padded_actions(&lists);
        let mut policies = Array2::<f32>::zeros(legal.dim());
        for (row, (result, slot)) in results.iter().zip(&self.slots).enumerate() {
            for (action, share) in result.iter().flat_map(|result| slot.search.whole_policy(result)) {
                if let Ok(column) = lists[row].binary_search(&action) {
                    policies[[row, column]] = share;
                }
            }
        }
        let results = || results.iter().map(Option::as_ref);
        let actions: Vec<_> = results()
            .map(|result| result.map_or(Action::PASS, |result| result.action))
            .collect();
        let values = PyArray1::from_iter(
            py,
            results().map(|result| result.map_or(0.0, |result| result.value.score)),
        );
        let spent = PyArray1::from_iter(
            py,
            results().map(|result| result.map_or(0, |result| i64::from(result.simulations))),
        );
        (
            action_array(py, &actions),
            values,
            legal.into_pyarray(py),
            policies.into_pyarray(py),
            spent,
        )
            .into_pyobject(py)
    }
}

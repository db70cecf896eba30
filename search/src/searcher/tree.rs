//! Tree search with a network as a [`Searcher`]. With several threads each grows a tree of its own, and their
//! visits are summed.

use super::analysis::{Analysis, Variation};
use super::control::{Budget, Control, Purpose};
use super::interface::{Resources, Searcher};
use crate::calibration::Calibration;
use crate::config::{SearchConfig, SearchKind};
use crate::evaluator::Evaluator;
use crate::proof::Proof;
use crate::report::{Line, SearchResult};
use crate::search::Search;
use funjin_env::Episode;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

const REPORT_EVERY: Duration = Duration::from_millis(500);
/// The root noise that sends the extra threads down other lines than the first.
const HELPER_NOISE: f64 = 0.25;
/// The first few simulations are too slow to tell how many will fit into the time.
const EARLIEST_GUESS: u32 = 128;

struct Worker<E> {
    search: Search,
    evaluator: E,
    rng: Xoshiro256PlusPlus,
}

/// [`Search`] with an [`Evaluator`].
///
/// ```
/// use funjin_env::{Episode, Game};
/// use funjin_search::{Budget, Control, Purpose, SearchConfig, Searcher, TreeSearcher, Uniform};
///
/// let episode = Episode::new(Game::load("chu")?.start());
/// let mut searcher = TreeSearcher::new(SearchConfig::default(), 0, || Uniform);
/// let mut control = Control::new(Budget::nodes(50), Purpose::Analyze { lines: 2 });
/// let analysis = searcher.search(&episode, &mut control).unwrap();
/// assert_eq!((analysis.lines.len(), analysis.nodes), (2, 50));
/// # Ok::<(), funjin_env::Error>(())
/// ```
pub struct TreeSearcher<E> {
    config: SearchConfig,
    resources: Resources,
    /// The threads that PUCT really uses.
    threads: usize,
    seed: u64,
    new_evaluator: Box<dyn Fn() -> E + Send>,
    workers: Vec<Worker<E>>,
}

impl<E: Evaluator + Send> TreeSearcher<E> {
    /// Each thread gets an evaluator of its own. The config's `simulations` serve when a budget has only a depth.
    pub fn new(config: SearchConfig, seed: u64, new_evaluator: impl Fn() -> E + Send + 'static) -> TreeSearcher<E> {
        TreeSearcher {
            resources: Resources {
                threads: 1,
                megabytes: config.tree_mb,
            },
            threads: 1,
            config,
            seed,
            new_evaluator: Box::new(new_evaluator),
            workers: Vec::new(),
        }
    }

    /// Shares the simulations and the memory between the threads.
    fn prepare_workers(&mut self, budget: Budget) {
        let mut config = self.config.clone();
        let simulations = match budget {
            Budget {
                depth: Some(_),
                nodes: None,
                time: None,
            } => Some(config.simulations.into()),
            _ => budget.nodes,
        };
        // Gumbel search must know its simulations in advance, and cannot share them.
        if simulations.is_none() {
            config.kind = SearchKind::Puct;
        }
        let threads = match config.kind {
            SearchKind::Gumbel => 1,
            SearchKind::Puct => self.threads,
        };
        let share = simulations.unwrap_or(u64::MAX).div_ceil(threads as u64);
        config.simulations = share.clamp(1, SearchConfig::MAX_SIMULATIONS.into()) as u32;
        config.tree_mb = (self.resources.megabytes / threads as u32).max(1);

        self.workers.truncate(threads);
        for index in self.workers.len()..threads {
            self.workers.push(Worker {
                search: Search::new(config.clone()),
                evaluator: (self.new_evaluator)(),
                rng: Xoshiro256PlusPlus::seed_from_u64(self.seed.wrapping_add(index as u64)),
            });
        }
        for worker in &mut self.workers {
            worker.search.config = config.clone();
            config.noise = config.noise.max(HELPER_NOISE);
        }
    }

    /// Grows every tree until the first is done, and gives that one's result.
    fn grow(&mut self, episode: &Episode, control: &mut Control) -> Option<SearchResult> {
        let (first, helpers) = self.workers.split_first_mut()?;
        let is_done = &AtomicBool::new(false);
        std::thread::scope(|scope| {
            for Worker { search, evaluator, rng } in helpers {
                scope.spawn(move || search.run_while(episode, evaluator, rng, |_| !is_done.load(Ordering::Relaxed)));
            }
            let mut next_report = REPORT_EVERY;
            let calibration = first.evaluator.calibration();
            let go_on = |search: &Search| poll(search, calibration, control, &mut next_report);
            let found = first
                .search
                .run_while(episode, &mut first.evaluator, &mut first.rng, go_on);
            is_done.store(true, Ordering::Relaxed);
            found
        })
    }

    /// Every root move of the trees, with the one to play first.
    fn ranked_lines(&self, found: &SearchResult) -> Vec<Line> {
        let mut lines = self.workers[0].search.lines(usize::MAX);
        if self.workers.len() == 1 {
            // Gumbel search and temperature may choose another move than the most visited.
            lines.sort_by_key(|line| line.actions[0] != found.action);
            return lines;
        }
        for helper in &self.workers[1..] {
            for line in helper.search.lines(usize::MAX) {
                pool(&mut lines, line);
            }
        }
        lines.sort_by_key(|line| Reverse((line.proof.map_or(0, Proof::merit), line.visits)));
        lines
    }
}

impl<E: Evaluator + Send> Searcher for TreeSearcher<E> {
    fn search(&mut self, episode: &Episode, control: &mut Control) -> Option<Analysis> {
        self.prepare_workers(control.budget());
        let found = self.grow(episode, control)?;
        let nodes = self
            .workers
            .iter()
            .map(|worker| u64::from(worker.search.simulations()))
            .sum();
        let lines = self.ranked_lines(&found);
        let target = lines.first().map(|line| line.value);
        let analysis = summarize(lines, self.workers[0].evaluator.calibration(), nodes, control)?;
        Some(Analysis {
            policy: found.policy,
            target,
            ..analysis
        })
    }

    fn new_game(&mut self) {
        for worker in &mut self.workers {
            worker.search.clear();
        }
    }

    fn resources(&self) -> Resources {
        self.resources
    }

    fn set_resources(&mut self, resources: Resources) {
        // Threads beyond the cores would only keep the one that watches the clock waiting.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.resources = resources;
        self.threads = resources.threads.clamp(1, cores);
    }
}

/// Whether the first tree should grow on. An analysis is reported twice a second.
fn poll(search: &Search, calibration: Option<Calibration>, control: &mut Control, next_report: &mut Duration) -> bool {
    let nodes = search.simulations().into();
    match control.purpose() {
        Purpose::Play { stop_early } => control.go_on(nodes) && !(stop_early && is_settled(search, control)),
        Purpose::Analyze { lines } if control.elapsed() >= *next_report => {
            *next_report += REPORT_EVERY;
            match summarize(search.lines(lines), calibration, nodes, control) {
                Some(analysis) => control.report(&analysis),
                None => control.go_on(nodes),
            }
        }
        Purpose::Analyze { .. } => control.go_on(nodes),
    }
}

/// Whether the simulations that the budget still allows could not change the best move.
fn is_settled(search: &Search, control: &Control) -> bool {
    let done = search.simulations();
    let mut allowed = search.config.simulations;
    if let Some(time) = control.budget().time {
        let at_this_pace = f64::from(done) * time.div_duration_f64(control.elapsed());
        allowed = allowed.min(EARLIEST_GUESS.max(at_this_pace as u32));
    }
    search.is_settled(allowed.saturating_sub(done))
}

fn summarize(lines: Vec<Line>, calibration: Option<Calibration>, nodes: u64, control: &Control) -> Option<Analysis> {
    let wanted = lines.into_iter().take(control.purpose().lines());
    let variations = wanted.map(|line| Variation::of_line(line, calibration));
    Analysis::new(variations.collect(), nodes, control.elapsed())
}

/// Adds another tree's view of a move to the lines.
fn pool(lines: &mut Vec<Line>, other: Line) {
    let Some(line) = lines.iter_mut().find(|line| line.actions[0] == other.actions[0]) else {
        lines.push(other);
        return;
    };
    let visits = line.visits.saturating_add(other.visits);
    match (line.proof, other.proof) {
        (None, Some(_)) => *line = other,
        (None, None) => line.value = line.value.blend(other.value, other.visits as f32 / visits as f32),
        (Some(_), _) => {}
    }
    line.visits = visits;
}

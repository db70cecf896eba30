//! `funjin bench selfplay`

use super::{Common, Report, STAGE_SHARE, timed};
use crate::args::Global;
use funjin_env::inspect::AttackMap;
use funjin_env::{Action, Episode, MoveList, Side, Timeline};
use funjin_models::{Agent, AgentEvaluator, Learner, Sample, StepSettings};
use funjin_search::{Evaluator, Search, Value};
use funjin_train::{Config, Overrides, Setup};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::time::{Duration, Instant};

#[derive(clap::Args)]
pub struct SelfPlay {
    #[command(flatten)]
    common: Common,
    /// The width of the sparse network [default: the preset's]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Simulations a move [default: the preset's]
    #[arg(long, value_name = "N")]
    sims: Option<u32>,
}

#[derive(Default)]
struct Played {
    simulations: f64,
    evaluations: f64,
    plies: f64,
    /// The latest, up to a batch of them.
    samples: Vec<Sample>,
}

impl SelfPlay {
    pub(super) fn run(self, global: &Global) -> anyhow::Result<Report> {
        let duration = self.common.duration()?;
        let mut overrides = Overrides::default();
        overrides.rules = self.common.game.rules.clone();
        overrides
            .sets
            .extend(self.width.map(|width| format!("model.width={width}")));
        overrides
            .sets
            .extend(self.sims.map(|sims| format!("search.simulations={sims}")));
        let (game, mut config) = Setup::preset(&self.common.game.game, &overrides)?;
        config.max_plies = self.common.cap.for_game(&game);
        let agent = Agent::untrained(&game, &config.model, global.seed())?;

        let seed = |thread: usize| global.seed().wrapping_add(thread as u64);
        let (played, cpu, wall) = timed(|| {
            rayon::broadcast(|thread| play(&agent, &config, &mut agent.evaluator(), seed(thread.index()), duration))
        });
        let played = played.into_iter().collect::<Result<Vec<_>, _>>()?;
        let total = |part: fn(&Played) -> f64| played.iter().map(part).sum::<f64>();
        let (simulations, plies) = (total(|played| played.simulations), total(|played| played.plies));

        let sample_seconds = time_learner(&agent, &played[0].samples, duration.mul_f64(STAGE_SHARE / 2.0))?;
        let mut watch = Stopwatch::new(&agent);
        let (watched, _, whole) = timed(|| play(&agent, &config, &mut watch, seed(0), duration.mul_f64(STAGE_SHARE)));
        watched?;
        let [generating, encoding, evaluating, probing] =
            [watch.generating, watch.encoding, watch.evaluating, watch.probing].map(|time| time.as_secs_f64());
        let scale = cpu / (whole - probing);
        Ok(Report {
            game: game.to_string(),
            figures: vec![
                ("simulations_per_cpu_second", simulations / cpu),
                ("evaluations_per_cpu_second", total(|played| played.evaluations) / cpu),
                ("simulations_per_second", simulations / wall),
                ("plies", plies),
                ("width", config.model.width as f64),
                ("learner_samples_per_cpu_second", 1.0 / sample_seconds),
            ],
            stages: vec![
                ("move_generation", scale * generating),
                ("encoding", scale * encoding),
                ("network", scale * (evaluating - encoding)),
                ("tree", scale * (whole - probing - evaluating - generating)),
                ("learner", plies * config.learner.reuse * sample_seconds),
            ],
        })
    }
}

/// Plays whole games from the usual set-up, one after another, making samples as training does.
fn play(
    agent: &Agent,
    config: &Config,
    evaluator: &mut impl Evaluator,
    seed: u64,
    duration: Duration,
) -> funjin_env::Result<Played> {
    let (began, start) = (Instant::now(), agent.game().start());
    let (mut search, mut rng) = (
        Search::new(config.search.clone()),
        Xoshiro256PlusPlus::seed_from_u64(seed),
    );
    let (mut episode, mut played) = (
        Episode::with_max_plies(start.clone(), config.max_plies),
        Played::default(),
    );
    while let Some(found) = search.run_while(&episode, evaluator, &mut rng, |_| began.elapsed() < duration) {
        let sample = Sample::new(episode.timeline(), found.value, &found.policy);
        match played
            .samples
            .get_mut(played.plies as usize % config.learner.batch as usize)
        {
            Some(oldest) => *oldest = sample,
            None => played.samples.push(sample),
        }
        played.simulations += f64::from(found.simulations);
        played.evaluations += f64::from(found.evaluations);
        played.plies += 1.0;
        episode.play(found.action)?;
        if began.elapsed() >= duration {
            break;
        } else if episode.ending().is_some() {
            episode.restart(&start);
        }
    }
    Ok(played)
}

/// The CPU seconds that training on one sample takes.
fn time_learner(agent: &Agent, samples: &[Sample], duration: Duration) -> anyhow::Result<f64> {
    let (mut learner, batch) = (Learner::new(agent)?, samples.iter().collect::<Vec<_>>());
    learner.step(&batch, &StepSettings::default())?;
    let (began, mut trained) = (Instant::now(), 0);
    let (result, cpu, _) = timed(|| {
        while trained == 0 || began.elapsed() < duration {
            learner.step(&batch, &StepSettings::default())?;
            trained += batch.len();
        }
        anyhow::Ok(())
    });
    result.map(|()| cpu / trained as f64)
}

/// Times an evaluator. Move lists and attack maps are made deep inside the search and the network,
/// where a clock would cost every user, so it makes them once more and times that.
struct Stopwatch {
    evaluator: AgentEvaluator,
    timeline: Timeline,
    moves: MoveList,
    attacks: AttackMap,
    generating: Duration,
    encoding: Duration,
    evaluating: Duration,
    /// All that the repeats added.
    probing: Duration,
}

impl Stopwatch {
    fn new(agent: &Agent) -> Stopwatch {
        Stopwatch {
            evaluator: agent.evaluator(),
            timeline: Timeline::new(agent.game().start()),
            moves: MoveList::new(),
            attacks: AttackMap::default(),
            generating: Duration::ZERO,
            encoding: Duration::ZERO,
            evaluating: Duration::ZERO,
            probing: Duration::ZERO,
        }
    }

    fn time<T>(&mut self, timeline: &Timeline, expands: bool, evaluate: impl FnOnce(&mut AgentEvaluator) -> T) -> T {
        let began = Instant::now();
        let result = evaluate(&mut self.evaluator);
        let evaluated = Instant::now();
        let map = if expands {
            AttackMap::map_all
        } else {
            AttackMap::map_pieces
        };
        Side::BOTH
            .into_iter()
            .for_each(|side| map(&mut self.attacks, timeline.position(), side));
        self.encoding += evaluated.elapsed();
        if expands {
            self.timeline.copy_from(timeline);
            let copied = Instant::now();
            self.timeline.legal_actions(&mut self.moves);
            self.generating += copied.elapsed();
        }
        self.evaluating += evaluated - began;
        self.probing += evaluated.elapsed();
        result
    }
}

impl Evaluator for Stopwatch {
    fn value(&mut self, timeline: &Timeline) -> Value {
        self.time(timeline, false, |evaluator| evaluator.value(timeline))
    }

    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        self.time(timeline, true, |evaluator| evaluator.policy(timeline, actions, logits));
    }
}

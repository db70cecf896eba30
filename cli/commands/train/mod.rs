//! `funjin train`

mod report;

use crate::args::Global;
use crate::exit::BadInput;
use crate::interrupt;
use crate::output::progress_bar;
use funjin_models::{Agent, Device, ModelKind};
use funjin_train::{Cluster, Metrics, Overrides, Run, Setup};
use report::{describe, report, summary};
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

const BAR_LENGTH: f64 = 1000.0;

#[derive(clap::Args)]
#[command(
    after_help = "Running the same command again resumes.\n\nExamples:\n  funjin train chu --minutes 10\n  \
                        funjin train tai-standard --init pretrained --minutes 10\n  \
                        funjin train chu --device gpu --ray auto --set selfplay.ahead=true\n  \
                        funjin train my-game.toml --generations 50 --set search.simulations=64"
)]
pub struct Train {
    /// A rule set's name, a game file or a config file
    #[arg(value_name = "GAME_OR_CONFIG", required_unless_present = "game")]
    target: Option<String>,
    /// The same, spelled as in other commands
    #[arg(long, conflicts_with = "target", hide = true)]
    game: Option<String>,
    /// The run folder [default: runs/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Train for this long, counted from now
    #[arg(long, value_name = "M", conflicts_with = "generations")]
    minutes: Option<f64>,
    /// Train until the run has this many generations in all [default: the config's]
    #[arg(long, value_name = "N")]
    generations: Option<u32>,
    /// Override a config key; repeatable
    #[arg(long = "set", value_name = "KEY=VALUE")]
    sets: Vec<String>,
    /// Set a named option of the game; repeatable
    #[arg(long = "rule", value_name = "KEY[=VALUE]")]
    rules: Vec<String>,
    /// Truncate self-play games after this many plies [default: the config's]
    #[arg(long, value_name = "N")]
    max_plies: Option<u32>,
    /// Begin a new run from the weights of a checkpoint, a run folder or `pretrained`, even of a related game
    #[arg(long, value_name = "CHECKPOINT")]
    init: Option<PathBuf>,
    /// Where a resnet runs: cpu, gpu, gpu:N or gpu:software. On a GPU a new run has a resnet
    #[arg(long, default_value = "cpu")]
    device: String,
    /// Play on a Ray cluster: its address, `auto`, or `local` to start one; needs the command that pip installs
    #[arg(long, value_name = "ADDRESS|local")]
    ray: Option<String>,
    /// Where Ray's workers run a resnet [default: as --device]
    #[arg(long, value_name = "DEVICE", requires = "ray", value_parser = ["cpu", "gpu", "gpu:software"])]
    worker_device: Option<String>,
}

/// When to stop.
#[derive(Clone, Copy)]
enum Goal {
    Seconds(f64),
    Generations(u32),
}

impl Train {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        let began = Instant::now();
        if self
            .minutes
            .is_some_and(|minutes| !(minutes > 0.0 && minutes.is_finite()))
        {
            return Err(BadInput("--minutes must be more than 0".into()).into());
        }
        let (setup, init) = self.setup(global)?;
        let cluster = self.cluster(&setup, global)?;
        let stop = interrupt::catch();
        let mut run = Run::open(&setup, init.as_ref())?;
        cluster.into_iter().for_each(|cluster| run.play_on(cluster));
        let (first, folder) = (run.generation(), setup.folder.display());
        let goal = match self.minutes {
            Some(minutes) => Goal::Seconds(60.0 * minutes),
            None => Goal::Generations(self.generations.unwrap_or(setup.config.generations)),
        };
        let place = match setup.device.is_cpu() {
            true => format!("{} threads", global.threads()),
            false => setup.device.to_string(),
        };
        match first {
            0 => note!("Training {} in {folder} on {place}.", setup.game),
            _ => note!(
                "Resuming {} in {folder} after generation {first}, on {place}.",
                setup.game
            ),
        }
        run.notes().iter().for_each(|text| note!("note: {text}"));

        let last = advance(&mut run, goal, began, stop)?;
        let standings = match &last {
            Some(last) if !last.evaluation.is_empty() => Some(last.evaluation.clone()),
            Some(_) if setup.config.evaluation.every > 0 && !interrupt::requested() => run.evaluate(stop)?,
            _ => None,
        };
        if interrupt::requested() {
            let quoted = |word: String| if word.contains(' ') { format!("'{word}'") } else { word };
            let target = quoted(self.target.or(self.game).unwrap_or_default());
            note!(
                "Stopped after generation {}, which is saved. To resume, run the same command again, or:",
                run.generation()
            );
            let device = if setup.device.is_cpu() {
                String::new()
            } else {
                format!(" --device {}", self.device)
            };
            let ray = self.ray.map_or(String::new(), |address| format!(" --ray {address}"));
            let workers = self
                .worker_device
                .map_or(String::new(), |device| format!(" --worker-device {device}"));
            note!(
                "  funjin train {target} --out {}{device}{ray}{workers}",
                quoted(folder.to_string())
            );
            return Ok(());
        }
        report(
            &setup,
            run.generation(),
            last.as_ref(),
            standings.unwrap_or_default(),
            global.json,
        )
    }

    /// The run's set-up, and the agent to begin from.
    fn setup(&self, global: &Global) -> anyhow::Result<(Setup, Option<Agent>)> {
        let mut overrides = Overrides::default();
        (overrides.sets, overrides.rules) = (self.sets.clone(), self.rules.clone());
        overrides.sets.extend(global.seed.map(|seed| format!("seed={seed}")));
        overrides
            .sets
            .extend(self.max_plies.map(|plies| format!("max_plies={plies}")));
        overrides.device = Device::open(&self.device)?;
        let target = self.target.as_deref().or(self.game.as_deref()).unwrap_or_default();
        let mut setup = Setup::resolve(target, self.out.as_deref(), &overrides)?;
        let init = match &self.init {
            None => None,
            Some(_) if setup.has_begun() => {
                note!("note: the run has begun already, so --init is not used");
                None
            }
            Some(path) if path.as_os_str() == "pretrained" => Some(Agent::nearest_pretrained(&setup.game)?),
            Some(path) => Some(Agent::load(path)?),
        };
        if let Some(agent) = &init {
            overrides.model = Some(agent.config().clone());
            setup = Setup::resolve(target, self.out.as_deref(), &overrides)?;
        }
        if setup.device.is_cpu() && !overrides.device.is_cpu() {
            note!(
                "note: this run's network is sparse, and made for the CPU, so {} is not used",
                overrides.device
            );
        }
        Ok((setup, init))
    }

    fn cluster(&self, setup: &Setup, global: &Global) -> anyhow::Result<Option<Box<dyn Cluster>>> {
        let Some(address) = &self.ray else { return Ok(None) };
        let join = global.join_ray.ok_or_else(|| {
            BadInput("--ray needs the `funjin` command of the Python package; run `pip install '.[ray]'`".into())
        })?;
        let is_sparse = setup.config.model.kind == ModelKind::Sparse;
        let device = match self.worker_device.as_deref() {
            Some("gpu" | "gpu:software") if is_sparse => {
                return Err(BadInput("the sparse network runs on CPUs alone; leave out --worker-device".into()).into());
            }
            Some(device) => device,
            None if setup.device.is_cpu() => "cpu",
            None if setup.device.is_gpu() => "gpu",
            None => "gpu:software",
        };
        Ok(Some(join(address.trim(), device, global.threads())?))
    }
}

/// Runs generations until the goal or Ctrl-C, and returns the last one's metrics.
fn advance(run: &mut Run, goal: Goal, began: Instant, stop: &AtomicBool) -> anyhow::Result<Option<Metrics>> {
    let (bar, first) = (progress_bar(BAR_LENGTH as u64), run.generation());
    let mut last: Option<Metrics> = None;
    loop {
        let done = f64::from(run.generation() - first);
        let share_at = |generations: f64| match goal {
            Goal::Seconds(seconds) => began.elapsed().as_secs_f64() / seconds,
            Goal::Generations(total) => generations / f64::from(total.saturating_sub(first)),
        };
        let goes_on = match goal {
            // No generation starts that would, at the pace so far, end late.
            Goal::Seconds(_) => done == 0.0 || share_at(done) * (done + 1.0) / done <= 1.0,
            Goal::Generations(total) => run.generation() < total,
        };
        let show = |part: f64| bar.set_position((BAR_LENGTH * share_at(done + part)) as u64);
        let Some(metrics) = goes_on.then(|| run.advance(stop, &show)).transpose()?.flatten() else {
            break;
        };
        let left = began
            .elapsed()
            .mul_f64((1.0 / share_at(done + 1.0) - 1.0).clamp(0.0, 1e9));
        match bar.is_hidden() {
            true => note!("{}, {} left", summary(&metrics), indicatif::HumanDuration(left)),
            false => bar.set_message(summary(&metrics)),
        }
        bar.suspend(|| {
            for (opponent, standing) in &metrics.evaluation {
                note!(
                    "generation {} against {}",
                    metrics.generation,
                    describe(opponent, standing)
                );
            }
            metrics.warnings.iter().for_each(|warning| note!("warning: {warning}"));
        });
        last = Some(metrics);
    }
    bar.finish_and_clear();
    Ok(last)
}

//! `funjin train`

pub(super) mod progress;
mod report;

use crate::args::{Global, warn_about};
use crate::exit::BadInput;
use crate::interrupt;
use funjin_models::{Agent, Device, DeviceName, ModelKind};
use funjin_train::{Cluster, Goal, Init, Overrides, Request, Run, Setup, Target};
use report::Verdict;
use std::path::PathBuf;

#[derive(clap::Args)]
#[command(
    after_help = "Running the same command again resumes.\n\nExamples:\n  funjin train chu --minutes 10\n  \
                        funjin train maka-tsa --init pretrained --minutes 10\n  \
                        funjin train chu --records games.jsonl --generations 20 --out runs/pupil\n  \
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
    /// Train until the run has had this much CPU time in all, without its evaluation matches
    #[arg(long, value_name = "M", conflicts_with_all = ["generations", "minutes"])]
    cpu_minutes: Option<f64>,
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
    /// Begin a new run from the weights of a checkpoint, a run folder or `pretrained`, even of a related game; `--set model.width` may widen it
    #[arg(long, value_name = "CHECKPOINT")]
    init: Option<PathBuf>,
    /// Learn from these stored games, and play none: files that `funjin replay` reads, or folders of them
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with = "ray")]
    records: Vec<PathBuf>,
    /// Where a resnet runs: cpu, gpu, gpu:N or gpu:software; `/f32` after it turns half precision off. On a GPU a new run has a resnet
    #[arg(long, default_value = "cpu")]
    device: String,
    /// Play on a Ray cluster: its address, `auto`, or `local` to start one; needs the command that pip installs
    #[arg(long, value_name = "ADDRESS|local")]
    ray: Option<String>,
    /// Where Ray's workers run a resnet; `gpu` is whichever Ray gives a task [default: as --device, without its number on a cluster]
    #[arg(long, value_name = "DEVICE", requires = "ray")]
    worker_device: Option<String>,
}

impl Train {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        for (flag, minutes) in [("--minutes", self.minutes), ("--cpu-minutes", self.cpu_minutes)] {
            if minutes.is_some_and(|minutes| Goal::Minutes(minutes).validate().is_err()) {
                return Err(BadInput(format!("{flag} must be more than 0")).into());
            }
        }
        let (setup, init) = self.setup(global)?;
        let cluster = self.cluster(&setup, global)?;
        let goal = match (self.minutes, self.cpu_minutes) {
            (Some(minutes), _) => Goal::Minutes(minutes),
            (None, Some(minutes)) => Goal::CpuMinutes(minutes),
            (None, None) => Goal::Generations(self.generations.unwrap_or(setup.config.generations)),
        };

        let stop = interrupt::catch();
        let mut run = Run::open(&setup, init.as_ref())?;
        if let Some(cluster) = cluster {
            run.play_on(cluster);
        }
        report::opening(&run, &setup, goal.is_met_by(&run), global.threads());

        let last = progress::train(&mut run, goal, stop)?;
        let verdict = match &last {
            Some(last) if setup.config.evaluation.every > 0 && !interrupt::requested() => {
                Verdict::after(last, &run, stop)?
            }
            _ => Verdict::default(),
        };

        if interrupt::requested() {
            let generation = run.generation();
            note!("Stopped after generation {generation}, which is saved. To resume, run the same command again, or:");
            note!("  {}", self.resume_command(&setup));
            return Ok(());
        }
        if global.json {
            report::closing_json(&run, &setup, last.as_ref(), &verdict)
        } else {
            report::closing(&run, &setup, last.as_ref(), &verdict)
        }
    }

    fn target(&self) -> &str {
        self.target.as_deref().or(self.game.as_deref()).unwrap_or_default()
    }

    /// A line for a shell. The run's `config.toml` has the other settings.
    fn resume_command(&self, setup: &Setup) -> String {
        let folder = setup.folder.to_string_lossy();
        let mut words = vec!["funjin", "train", self.target(), "--out", &folder];
        if !setup.device.is_cpu() {
            words.extend(["--device", &self.device]);
        }
        if let Some(address) = &self.ray {
            words.extend(["--ray", address]);
        }
        if let Some(device) = &self.worker_device {
            words.extend(["--worker-device", device]);
        }
        let quoter = shlex::Quoter::new().allow_nul(true);
        quoter.join(words).expect("only a NUL cannot be quoted")
    }

    fn overrides(&self, global: &Global) -> anyhow::Result<Overrides> {
        let mut overrides = Overrides::default();
        overrides.device = Device::open(&self.device)?;
        overrides.rules = self.rules.clone();
        overrides.sets = self.sets.clone();
        overrides.records = self.records.clone();
        if let Some(seed) = global.seed {
            overrides.sets.push(format!("seed={seed}"));
        }
        if let Some(plies) = self.max_plies {
            overrides.sets.push(format!("max_plies={plies}"));
        }
        Ok(overrides)
    }

    /// The run's set-up, and the agent to begin from.
    fn setup(&self, global: &Global) -> anyhow::Result<(Setup, Option<Agent>)> {
        let mut request = Request::new(Target::Named(self.target().to_owned()));
        request.folder.clone_from(&self.out);
        request.overrides = self.overrides(global)?;
        request.init = self.init.clone().map(Init::Named);
        let (setup, init) = request.resolve()?;

        warn_about(&setup.game);
        if self.init.is_some() && init.is_none() {
            note!("note: the run has begun already, so --init is not used");
        }
        let overrides = &request.overrides;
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
        let address = address.trim();
        let spelling = match &self.worker_device {
            Some(device) => device,
            None if setup.device.is_cpu() => "cpu",
            None => &self.device,
        };
        let mut device: DeviceName = spelling.parse()?;
        if device != DeviceName::CPU && setup.config.model.kind == ModelKind::Sparse {
            return Err(BadInput("the sparse network runs on CPUs alone; leave out --worker-device".into()).into());
        }
        // The number of the learner's card means nothing on another machine.
        if self.worker_device.is_none() && address != "local" {
            device = device.without_number();
        }
        Ok(Some(join(address, &device.to_string(), global.threads())?))
    }
}

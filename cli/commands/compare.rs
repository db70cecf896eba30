//! `funjin compare`

use super::tournament;
use super::train::progress;
use crate::args::Global;
use crate::exit::BadInput;
use crate::interrupt;
use crate::output::say_json;
use clap::value_parser;
use funjin_arena::{Estimate, MatchConfig, Player, Tally, Tournament};
use funjin_models::Agent;
use funjin_train::{Goal, Overrides, Run, Setup};
use serde_json::json;
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(
    after_help = "Running the same command again resumes, also with more seeds, time or games.\n\nExample:\n  \
                        funjin compare chu wider.toml --seeds 3 --cpu-minutes 5 --games 200"
)]
pub struct Compare {
    /// The config to measure against; a rule set's name or a game file stands for its preset
    #[arg(value_name = "A")]
    first: String,
    /// The config to judge
    #[arg(value_name = "B")]
    second: String,
    /// Runs of each config; their luck cannot be measured with fewer than 2
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = value_parser!(u16).range(2..=100))]
    seeds: u16,
    /// The CPU time of each run
    #[arg(long, value_name = "M", default_value_t = 5.0)]
    cpu_minutes: f64,
    /// Games between each run of B and each run of A
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(2..=10_000_000))]
    games: u32,
    /// The limits and search settings of every player; give `ms=` if the networks differ in speed
    #[arg(long, value_name = "KEY=VALUE,...", default_value = "sims=64")]
    search: String,
    /// The folder for the runs and the matches [default: runs/A-vs-B]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// One of the runs.
struct Contender {
    name: String,
    setup: Setup,
}

impl Compare {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        if Goal::CpuMinutes(self.cpu_minutes).validate().is_err() {
            return Err(BadInput("--cpu-minutes must be more than 0".into()).into());
        }
        let firsts = self.contenders("a", &self.first, global)?;
        let seconds = self.contenders("b", &self.second, global)?;
        let game = &firsts[0].setup.game;
        if *game != seconds[0].setup.game {
            let other = &seconds[0].setup.game;
            return Err(BadInput(format!("A is for {game} and B for {other}; both must be for one game")).into());
        }
        // A fault in --search must not wait until the runs are trained.
        Player::parse(&format!("untrained,{}", self.search), game, 0)?;

        // In turns, so that a machine which slows down is fair to both.
        for contender in firsts.iter().zip(&seconds).flat_map(<[_; 2]>::from) {
            self.train(contender)?;
            if is_interrupted() {
                return Ok(());
            }
        }
        let mut tallies = Vec::new();
        for second in &seconds {
            let mut row = Vec::new();
            for first in &firsts {
                row.push(self.play(second, first, global)?);
                if is_interrupted() {
                    return Ok(());
                }
            }
            tallies.push(row);
        }
        self.report(&firsts, &seconds, &tallies, global)
    }

    fn folder(&self) -> PathBuf {
        let stem = |name: &str| {
            Path::new(name)
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned()
        };
        let default = || Path::new("runs").join(format!("{}-vs-{}", stem(&self.first), stem(&self.second)));
        self.out.clone().unwrap_or_else(default)
    }

    /// A config's runs. It is an error if one has begun with other settings.
    fn contenders(&self, letter: &str, config: &str, global: &Global) -> anyhow::Result<Vec<Contender>> {
        let mut contenders = Vec::new();
        for seed in (0..self.seeds).map(|index| global.seed().saturating_add(index.into())) {
            let name = format!("{letter}{seed}");
            let folder = self.folder().join(&name);
            let mut overrides = Overrides::default();
            overrides.sets = vec![format!("seed={seed}"), "evaluation.every=0".into()];
            let setup = Setup::resolve(config, Some(&folder), &overrides)?;
            if setup.has_begun() && setup.config != Setup::preset(config, &overrides)?.1 {
                return Err(begun_otherwise(&folder, config));
            }
            contenders.push(Contender { name, setup });
        }
        Ok(contenders)
    }

    fn train(&self, Contender { name, setup }: &Contender) -> anyhow::Result<()> {
        let stop = interrupt::catch();
        let mut run = Run::open(setup, None)?;
        if !run.changes().is_empty() {
            let config = if name.starts_with('a') {
                &self.first
            } else {
                &self.second
            };
            return Err(begun_otherwise(&setup.folder, config));
        }
        let totals = Vec::from_iter(
            run.metrics()
                .iter()
                .filter_map(|line| line["total_cpu_seconds"].as_f64()),
        );
        if let [.., before_last, total] = totals[..]
            && before_last >= 60.0 * self.cpu_minutes
        {
            let folder = setup.folder.display();
            let minutes = total / 60.0;
            let cause = format!("{folder} has had {minutes:.2} CPU-minutes; ask for no fewer, or choose another --out");
            return Err(BadInput(cause).into());
        }

        let goal = Goal::CpuMinutes(self.cpu_minutes);
        if !goal.is_met_by(&run) {
            note!("Training {name} in {}.", setup.folder.display());
            progress::train(&mut run, goal, stop)?;
        }
        Ok(())
    }

    /// The results of a run of B against one of A.
    fn play(&self, second: &Contender, first: &Contender, global: &Global) -> anyhow::Result<Tally> {
        let mut players = Vec::new();
        for Contender { name, setup } in [second, first] {
            let untrained = Player::parse(&format!("untrained,{}", self.search), &setup.game, 0)?;
            players.push(untrained.with_agent(&Agent::load(&setup.folder)?)?.named(name));
        }
        let mut config = MatchConfig::default();
        config.games = self.games.next_multiple_of(2);
        config.seed = global.seed();
        config.referee.max_plies = Some(first.setup.config.max_plies);
        config.referee.adjudicate = true;

        let name = format!("{}-{}", second.name, first.name);
        let mut tournament = Tournament::new(players, config)?;
        tournament.save_in(&self.folder().join("matches").join(&name))?;
        if tournament.finished_games() < tournament.total_games() {
            note!("Playing {} against {}.", second.name, first.name);
        }
        Ok(tournament::play(tournament)?.pairings.remove(0).tally)
    }

    fn report(
        &self,
        firsts: &[Contender],
        seconds: &[Contender],
        tallies: &[Vec<Tally>],
        global: &Global,
    ) -> anyhow::Result<()> {
        let leads: Vec<Vec<Estimate>> = tallies
            .iter()
            .map(|row| row.iter().filter_map(Tally::elo).collect())
            .collect();
        let Estimate { value, low, high, .. } = Estimate::between_samples(&leads).expect("every match is played");
        if global.json {
            let runs = firsts
                .iter()
                .chain(seconds)
                .map(|run| run.setup.folder.to_string_lossy());
            let runs: Vec<_> = runs.collect();
            return say_json(&json!({"elo": value, "elo_low": low, "elo_high": high, "runs": runs, "matches": leads}));
        }

        say!("The Elo of each run of B over each run of A:")?;
        let heading: String = firsts.iter().map(|run| format!("{:>7}", run.name)).collect();
        say!("{:<7}{heading}", "")?;
        for (run, row) in seconds.iter().zip(&leads) {
            let cells: String = row.iter().map(|lead| format!("{:>+7.0}", lead.value)).collect();
            say!("{:<7}{cells}", run.name)?;
        }
        let finding = match (low > 0.0, high < 0.0) {
            (true, _) => "B is stronger",
            (_, true) => "A is stronger",
            _ => "neither is shown to be stronger; more --seeds would narrow the interval",
        };
        say!(
            "{} over {}: {value:+.0} Elo ({low:+.0} to {high:+.0}), so {finding}.",
            self.second,
            self.first
        )?;
        Ok(())
    }
}

fn begun_otherwise(folder: &Path, config: &str) -> anyhow::Error {
    let folder = folder.display();
    BadInput(format!(
        "{folder} was begun with other settings than {config} has now; choose another --out"
    ))
    .into()
}

fn is_interrupted() -> bool {
    if interrupt::requested() {
        note!("stopped; run the same command again to resume");
    }
    interrupt::requested()
}

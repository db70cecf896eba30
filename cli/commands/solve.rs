//! `funjin solve`

use super::replay::RecordArgs;
use crate::args::Global;
use crate::output::{progress_bar, say_json};
use clap::value_parser;
use funjin_env::{Action, Cell, Episode, Position};
use funjin_search::{Budget, Solution, Verdict, solve};
use std::path::PathBuf;
use std::time::{Duration, Instant};

const MAX_SECONDS: f64 = 1_000_000.0;
const REDRAW_EVERY: Duration = Duration::from_millis(100);

#[derive(clap::Args)]
#[command(
    after_help = "The attacker is the side to move, and may have no royal. Every move of its must be a check.\n\n\
                        Examples:\n  \
                        funjin solve --position '11k/12/12/12/12/12/12/12/12/12/9+G2/8+G3 b'\n  \
                        funjin solve problems.txt --seconds 60"
)]
pub struct Solve {
    /// Problems: a position a line, or the starts of any records; `-` is standard input
    #[arg(required_unless_present = "position")]
    file: Option<PathBuf>,
    /// One problem: a position, then optionally `moves M1 M2 ...`
    #[arg(long, conflicts_with = "file")]
    position: Option<String>,
    #[command(flatten)]
    records: RecordArgs,
    /// The most time for each problem
    #[arg(long, value_name = "S", default_value = "10", value_parser = parse_seconds)]
    seconds: Duration,
    /// The most memory for each problem
    #[arg(long, value_name = "MB", default_value_t = 768, value_parser = value_parser!(u32).range(1..=32768))]
    memory_mb: u32,
}

fn parse_seconds(text: &str) -> Result<Duration, String> {
    match text.parse() {
        Ok(seconds) if 0.0 < seconds && seconds <= MAX_SECONDS => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(format!("it must be a number above 0, and at most {MAX_SECONDS}")),
    }
}

impl Solve {
    pub fn run(self, global: &Global) -> anyhow::Result<()> {
        if let Some(file) = &self.file {
            return self.records.for_each(file, |number, record| {
                self.solve(&format!("problem {number}: "), &Episode::new(record.start), global)
            });
        }
        let text = self.position.as_deref().unwrap_or_default();
        self.solve("", &Episode::parse(&self.records.game()?, text)?, global)
    }

    fn solve(&self, label: &str, problem: &Episode, global: &Global) -> anyhow::Result<()> {
        let bar = progress_bar(self.seconds.as_millis() as u64);
        let started = Instant::now();
        let mut next_redraw = REDRAW_EVERY;
        let show_progress = |nodes| {
            if started.elapsed() >= next_redraw {
                next_redraw += REDRAW_EVERY;
                bar.set_position(started.elapsed().as_millis() as u64);
                bar.set_message(format!("{label}{nodes} nodes"));
            }
            true
        };
        let budget = Budget::new(None, None, Some(self.seconds));
        let solution = solve(problem, budget, self.memory_mb, show_progress);
        let elapsed = started.elapsed();
        bar.finish_and_clear();

        if global.json {
            return say_json(&solution.to_json(problem));
        }
        let headline = self.headline(problem, &solution, elapsed);
        let seconds = elapsed.as_secs_f64();
        say!("{label}{headline} ({} nodes, {seconds:.2} s)", solution.nodes)?;
        for (pair, number) in solution.spell(problem, describe_move).chunks(2).zip(1..) {
            match pair {
                [check, evasion] => say!("{number:>4}. {check:<44} {evasion}")?,
                _ => say!("{number:>4}. {}", pair[0])?,
            }
        }
        Ok(())
    }

    fn headline(&self, problem: &Episode, solution: &Solution, elapsed: Duration) -> String {
        let attacker = problem.side_to_move();
        match solution.verdict {
            Verdict::Mate => format!("{attacker} mates in {}", solution.line.len().div_ceil(2)),
            Verdict::NoMate => format!("{attacker} has no mate by checks alone"),
            Verdict::Unknown if elapsed >= self.seconds => "unknown: the time ran out; raise --seconds".to_owned(),
            Verdict::Unknown => "unknown: the search reached its limits; raise --memory-mb".to_owned(),
        }
    }
}

/// Such as `7i8j Lion takes Gold General`.
fn describe_move(position: &Position, action: Action) -> String {
    let name = |cell: Cell| position.game().kinds()[cell.kind()].name();
    let effects = position.effects(action);
    let mut text = position.move_text(action);
    if !effects.mover().is_empty() {
        text += &format!(" {}", name(effects.mover()));
    }
    let victims: Vec<&str> = effects.victims().map(|(_, victim)| name(victim)).collect();
    if !victims.is_empty() {
        text += &format!(" takes {}", victims.join(", "));
    }
    let friends: Vec<&str> = effects.friends().map(|(_, friend)| name(friend)).collect();
    if !friends.is_empty() {
        text += &format!(", sweeping away its own {}", friends.join(", "));
    }
    text.replace(char::is_control, " ")
}

//! What a benchmark found.

use crate::args::Global;
use crate::output::say_json;
use serde_json::json;

pub struct Report {
    pub game: String,
    pub figures: Vec<(&'static str, f64)>,
    /// The time that each stage takes, in any one unit.
    pub stages: Vec<(&'static str, f64)>,
}

impl Report {
    pub fn print(&self, global: &Global) -> anyhow::Result<()> {
        if global.json {
            let mut report = json!({"game": self.game, "threads": global.threads(), "stages": {}});
            for &(name, value) in &self.figures {
                report[name] = value.into();
            }
            for (name, share) in self.shares() {
                report["stages"][name] = share.into();
            }
            return say_json(&report);
        }

        say!("{}, threads: {}", self.game, global.threads())?;
        for (name, value) in &self.figures {
            say!("  {:<32}{value:>12.0}", name.replace('_', " "))?;
        }
        say!("time by stage")?;
        for (name, share) in self.shares() {
            say!("  {:<32}{:>11.0}%", name.replace('_', " "), 100.0 * share)?;
        }
        Ok(())
    }

    /// Each stage's share of the time. One that is found by subtraction may come out below zero, and counts as none.
    fn shares(&self) -> impl Iterator<Item = (&'static str, f64)> {
        let total: f64 = self.stages.iter().map(|(_, time)| time.max(0.0)).sum();
        self.stages
            .iter()
            .map(move |&(name, time)| (name, time.max(0.0) / total))
    }
}

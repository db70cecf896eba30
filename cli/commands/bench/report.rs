//! What a benchmark found.

use crate::args::Global;
use crate::output::say_json;
use funjin_models::Device;
use serde_json::json;

pub struct Report {
    pub game: String,
    pub device: Device,
    pub figures: Vec<(&'static str, f64)>,
    /// The time that each stage takes, in any one unit.
    pub stages: Vec<(&'static str, f64)>,
}

impl Report {
    pub fn print(&self, global: &Global) -> anyhow::Result<()> {
        let precision = if self.device.has_half_precision() { "f16" } else { "f32" };
        if global.json {
            let mut report = json!({"game": self.game, "threads": global.threads(), "stages": {}});
            report["device"] = self.device.to_string().into();
            report["precision"] = precision.into();
            for &(name, value) in &self.figures {
                report[name] = value.into();
            }
            for (name, share) in self.shares() {
                report["stages"][name] = share.into();
            }
            return say_json(&report);
        }

        say!("{}, threads: {}", self.game, global.threads())?;
        if !self.device.is_cpu() {
            say!("on {}, in {precision}", self.device)?;
        }
        for (name, value) in &self.figures {
            let decimals = if *value < 10.0 && value.fract() != 0.0 { 4 } else { 0 };
            say!("  {:<32}{value:>12.decimals$}", name.replace('_', " "))?;
        }
        if !self.stages.is_empty() {
            say!("time by stage")?;
        }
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

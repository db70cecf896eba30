//! Metrics for TensorBoard.

use crate::Metrics;
use serde_json::Value;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use tensorboard_rs::summary_writer::SummaryWriter;

/// Writes every number of each generation as a scalar. The library panics on any I/O error, which
/// must not end a run, so it is fenced off and dropped after its first failure.
pub(crate) struct Board {
    folder: PathBuf,
    writer: Option<SummaryWriter>,
    failed: bool,
}

impl Board {
    pub fn new(folder: &Path) -> Board {
        Board { folder: folder.to_owned(), writer: None, failed: false }
    }

    /// Returns a warning when it first fails.
    pub fn write(&mut self, metrics: &Metrics) -> Option<String> {
        if self.failed {
            return None;
        }
        let mut scalars = Vec::new();
        collect("", &serde_json::to_value(metrics).ok()?, &mut scalars);
        // Trying the folder first turns the common failures into a warning with no panic printed.
        let writable = self.writer.is_some() || std::fs::create_dir_all(&self.folder).is_ok();
        let write = AssertUnwindSafe(|| {
            let writer = self.writer.get_or_insert_with(|| SummaryWriter::new(&self.folder));
            scalars.iter().for_each(|(tag, value)| writer.add_scalar(tag, *value, metrics.generation as usize));
            writer.flush();
        });
        self.failed = !writable || catch_unwind(write).is_err();
        self.failed.then(|| format!("cannot write to {}; going on without TensorBoard", self.folder.display()))
    }
}

impl Drop for Board {
    fn drop(&mut self) {
        let writer = AssertUnwindSafe(self.writer.take());
        drop(catch_unwind(move || drop(writer)));
    }
}

fn collect(path: &str, value: &Value, scalars: &mut Vec<(String, f32)>) {
    match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                collect(&if path.is_empty() { group(key, value) } else { format!("{path}/{key}") }, value, scalars);
            }
        }
        Value::Number(number) if path.contains('/') => {
            scalars.extend(number.as_f64().map(|n| (path.to_owned(), n as f32)))
        }
        _ => {}
    }
}

/// The tag of a top-level field. TensorBoard groups its charts by the part before the slash.
fn group(key: &str, value: &Value) -> String {
    match key {
        _ if value.is_object() => key.to_owned(),
        "format" | "generation" => key.to_owned(),
        "plies" | "simulations" | "games" | "decisive_games" | "game_length" => format!("selfplay/{key}"),
        _ => key.strip_prefix("total_").map_or_else(|| format!("learner/{key}"), |total| format!("total/{total}")),
    }
}

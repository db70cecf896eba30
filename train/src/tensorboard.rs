//! Metrics for TensorBoard.

use crate::Metrics;
use protobuf::Message;
use serde_json::Value;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use tensorboard_proto::event::Event;
use tensorboard_rs::record_writer::RecordWriter;
use tensorboard_rs::summary;

/// Writes every number of each generation as a scalar, until it first fails.
///
/// The library's own `SummaryWriter` panics on any I/O error, and puts the host's name in the file's.
pub(crate) struct Board {
    folder: PathBuf,
    file: Option<File>,
    failed: bool,
}

impl Board {
    pub fn new(folder: &Path) -> Board {
        Board {
            folder: folder.to_owned(),
            file: None,
            failed: false,
        }
    }

    /// Returns a warning when it first fails.
    pub fn write(&mut self, metrics: &Metrics) -> Option<String> {
        let error = (!self.failed).then(|| self.append(metrics))?.err()?;
        self.failed = true;
        Some(format!(
            "cannot write to {}: {error}; going on without TensorBoard",
            self.folder.display()
        ))
    }

    fn append(&mut self, metrics: &Metrics) -> io::Result<()> {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let mut bytes = Vec::new();
        let mut push = |fill: &dyn Fn(&mut Event)| {
            let mut event = Event {
                wall_time: now.as_secs_f64(),
                step: metrics.generation.into(),
                ..Event::new()
            };
            fill(&mut event);
            RecordWriter::new(&mut bytes).write(&event.write_to_bytes()?)
        };
        let file = match &mut self.file {
            Some(file) => file,
            unopened => {
                push(&|event| event.set_file_version("brain.Event:2".into()))?;
                fs::create_dir_all(&self.folder)?;
                let name = format!("events.out.tfevents.{:010}.{:06}", now.as_secs(), metrics.generation);
                unopened.insert(File::create(self.folder.join(name))?)
            }
        };
        let mut scalars = Vec::new();
        collect("", &serde_json::to_value(metrics)?, &mut scalars);
        for (tag, value) in scalars {
            push(&|event| event.set_summary(summary::scalar(&tag, value)))?;
        }
        file.write_all(&bytes)
    }
}

fn collect(path: &str, value: &Value, scalars: &mut Vec<(String, f32)>) {
    match value {
        Value::Object(fields) => {
            for (key, value) in fields {
                collect(
                    &if path.is_empty() {
                        group(key, value)
                    } else {
                        format!("{path}/{key}")
                    },
                    value,
                    scalars,
                );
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
        "plies" | "simulations" | "games" | "decisive_games" | "game_length" | "batch_fill" => {
            format!("selfplay/{key}")
        }
        "remote_tasks" | "bytes_sent" | "bytes_received" => format!("cluster/{key}"),
        _ => key
            .strip_prefix("total_")
            .map_or_else(|| format!("learner/{key}"), |total| format!("total/{total}")),
    }
}

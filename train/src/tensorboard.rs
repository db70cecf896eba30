//! Metrics for TensorBoard.

use crate::metrics::Metrics;
use funjin_support::files::open_for_update;
use protobuf::Message;
use serde_json::Value;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use tensorboard_proto::event::Event;
use tensorboard_rs::record_writer::RecordWriter;
use tensorboard_rs::summary;

/// Our files have this, the time and their first generation.
const FILE_PREFIX: &str = "events.out.tfevents.";
/// A record is its length, a checksum, an event and a checksum.
const CHECKSUM_BYTES: usize = 4;

/// Writes every number of each generation as a scalar, until it first fails.
///
/// The library's own `SummaryWriter` panics on any I/O error, and puts the host's name in the file's.
pub(crate) struct EventWriter {
    folder: PathBuf,
    /// The open file, with the last generation in it.
    current: Option<(File, u32)>,
    has_failed: bool,
}

impl EventWriter {
    pub fn new(folder: PathBuf) -> EventWriter {
        EventWriter {
            folder,
            current: None,
            has_failed: false,
        }
    }

    /// Returns a warning when it first fails.
    pub fn write(&mut self, metrics: &Metrics) -> Option<String> {
        if self.has_failed {
            return None;
        }
        let error = self.append(metrics).err()?;
        self.has_failed = true;
        let folder = self.folder.display();
        Some(format!(
            "cannot write to {folder}: {error}; going on without TensorBoard"
        ))
    }

    fn append(&mut self, metrics: &Metrics) -> io::Result<()> {
        let generation = metrics.generation;
        let mut file = match self.current.take() {
            Some((file, last)) if last < generation => file,
            _ => self.begin_file(generation)?,
        };
        let mut bytes = Vec::new();
        for (tag, value) in scalars(&serde_json::to_value(metrics)?) {
            let mut event = event_at(generation);
            event.set_summary(summary::scalar(&tag, value));
            bytes.extend(record(&event)?);
        }
        file.write_all(&bytes)?;
        self.current = Some((file, generation));
        Ok(())
    }

    /// A run that has gone back makes some generations again, so their old events are removed first.
    fn begin_file(&self, generation: u32) -> io::Result<File> {
        fs::create_dir_all(&self.folder)?;
        for entry in fs::read_dir(&self.folder)? {
            let entry = entry?;
            if entry.file_name().to_str().is_some_and(is_our_file) {
                remove_events_from(generation, &entry.path())?;
            }
        }

        let name = format!("{FILE_PREFIX}{:010}.{generation:06}", now().as_secs());
        let mut file = File::create(self.folder.join(name))?;
        let mut event = event_at(generation);
        event.set_file_version("brain.Event:2".into());
        file.write_all(&record(&event)?)?;
        Ok(file)
    }
}

fn now() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

fn event_at(generation: u32) -> Event {
    Event {
        wall_time: now().as_secs_f64(),
        step: generation.into(),
        ..Event::new()
    }
}

fn record(event: &Event) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    RecordWriter::new(&mut bytes).write(&event.write_to_bytes()?)?;
    Ok(bytes)
}

/// The first event of some records, and the records after it. `None` at the end, or at a torn record.
fn split_record(bytes: &[u8]) -> Option<(Event, &[u8])> {
    let (length, rest) = bytes.split_first_chunk()?;
    let length = usize::try_from(u64::from_le_bytes(*length)).ok()?;
    let (event, rest) = rest.get(CHECKSUM_BYTES..)?.split_at_checked(length)?;
    Some((Event::parse_from_bytes(event).ok()?, rest.get(CHECKSUM_BYTES..)?))
}

fn is_our_file(name: &str) -> bool {
    let numbers = name.strip_prefix(FILE_PREFIX).and_then(|rest| rest.split_once('.'));
    numbers.is_some_and(|(time, generation)| time.parse::<u64>().is_ok() && generation.parse::<u32>().is_ok())
}

/// Cuts a file short before its first event of `generation` or a later one.
fn remove_events_from(generation: u32, path: &Path) -> io::Result<()> {
    let bytes = fs::read(path)?;
    let mut unwanted = &bytes[..];
    while let Some((event, rest)) = split_record(unwanted)
        && event.step < generation.into()
    {
        unwanted = rest;
    }
    match bytes.len() - unwanted.len() {
        0 => fs::remove_file(path),
        kept if kept < bytes.len() => open_for_update(path)?.set_len(kept as u64),
        _ => Ok(()),
    }
}

/// Each number of a line of metrics, with its tag. TensorBoard groups its charts by the part before the slash.
fn scalars(line: &Value) -> Vec<(String, f32)> {
    let mut scalars = Vec::new();
    for (key, value) in line.as_object().into_iter().flatten() {
        let tag = match key.as_str() {
            "format" | "generation" => continue,
            _ if value.is_object() => key.clone(),
            "plies" | "simulations" | "games" | "decisive_games" | "game_length" | "batch_fill" => {
                format!("selfplay/{key}")
            }
            "elo" | "elo_low" | "elo_high" => format!("strength/{key}"),
            "remote_tasks" | "bytes_sent" | "bytes_received" => format!("cluster/{key}"),
            _ => match key.strip_prefix("total_") {
                Some(total) => format!("total/{total}"),
                None => format!("learner/{key}"),
            },
        };
        collect_numbers(tag, value, &mut scalars);
    }
    scalars
}

fn collect_numbers(tag: String, value: &Value, scalars: &mut Vec<(String, f32)>) {
    if let Some(number) = value.as_f64() {
        scalars.push((tag, number as f32));
    } else if let Some(fields) = value.as_object() {
        for (key, value) in fields {
            collect_numbers(format!("{tag}/{key}"), value, scalars);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(writer: &mut EventWriter, generations: impl IntoIterator<Item = u32>) {
        for generation in generations {
            assert_eq!(writer.write(&Metrics::new(generation)), None);
        }
    }

    /// The steps of one chart, as a reader of the files in their order finds them.
    fn steps(folder: &Path) -> Vec<i64> {
        let mut paths: Vec<PathBuf> = fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .collect();
        paths.sort();
        let mut steps = Vec::new();
        for path in paths {
            let bytes = fs::read(path).unwrap();
            let mut unread = &bytes[..];
            while let Some((event, rest)) = split_record(unread) {
                let values = event.get_summary().get_value();
                if values.iter().any(|value| value.tag == "learner/value_loss") {
                    steps.push(event.step);
                }
                unread = rest;
            }
        }
        steps
    }

    #[test]
    fn a_generation_that_is_made_again_is_charted_once() {
        let folder = tempfile::tempdir().unwrap();
        let reopened = || EventWriter::new(folder.path().to_owned());
        let foreign = folder.path().join("events.out.tfevents.1700000000.laptop");
        fs::write(&foreign, "another program's").unwrap();

        write(&mut reopened(), 1..=4);
        write(&mut reopened(), 5..=5);
        write(&mut reopened(), 4..=4);
        assert_eq!(steps(folder.path()), [1, 2, 3, 4]);

        write(&mut reopened(), [5, 6, 6, 7]);
        assert_eq!(steps(folder.path()), [1, 2, 3, 4, 5, 6, 7]);
        assert!(foreign.exists());
    }
}

//! Self-play on other machines. Tasks and replies are bytes here; carrying them is the [`Cluster`]'s job.

use super::{Job, Slot, Stretch};
use crate::error::fenced;
use crate::state::{seal, unseal};
use crate::{Config, Error, Result};
use cpu_time::ProcessTime;
use funjin_models::{Agent, Device};
use serde::de::DeserializeOwned;
use std::sync::atomic::AtomicBool;

/// Runs tasks elsewhere, each by a [`Worker`], and again if a machine is lost.
pub trait Cluster: Send {
    /// Whether its workers use GPUs.
    fn uses_gpus(&self) -> bool;

    /// Starts a generation's tasks, which all need `shared`, and forgets any earlier ones.
    fn submit(&mut self, shared: &[u8], tasks: &[Vec<u8>]) -> Result<()>;

    /// Waits for a moment at most, and gives the replies that have come since, each with its task's index.
    fn poll(&mut self) -> Result<Vec<(usize, Vec<u8>)>>;
}

/// A task's slots as they now stand, what they made, and the CPU seconds that it took.
type Reply = (Vec<Slot>, Stretch, f64);

/// What a generation cost the cluster.
#[derive(Default)]
pub(crate) struct Traffic {
    pub tasks: u32,
    /// With the shared part counted once.
    pub bytes_sent: u64,
    pub bytes_received: u64,
    pub cpu_seconds: f64,
}

fn open<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    unseal(bytes).map_err(|cause| Error::Machine(format!("a message between learner and worker is unusable: {cause}")))
}

/// Starts a generation's self-play.
pub(crate) fn submit(cluster: &mut dyn Cluster, agent: &Agent, config: &Config, slots: &[Slot]) -> Result<Traffic> {
    // A GPU needs two groups, so that it has one's batch while the other is at its trees.
    let per_task = config.selfplay.group as usize * if cluster.uses_gpus() { 2 } else { 1 };
    let shared = seal(&(config.to_toml(), agent.to_bytes()));
    let tasks: Vec<Vec<u8>> = slots.chunks(per_task).map(|slots| seal(&slots)).collect();
    cluster.submit(&shared, &tasks)?;
    let bytes_sent = tasks.iter().chain([&shared]).map(|bytes| bytes.len() as u64).sum();
    Ok(Traffic {
        tasks: tasks.len() as u32,
        bytes_sent,
        ..Traffic::default()
    })
}

/// Waits for what was submitted, as [`Job::play`] would.
pub(crate) fn collect(
    cluster: &mut dyn Cluster,
    job: Job,
    slots: &mut Vec<Slot>,
    traffic: &mut Traffic,
) -> Result<Option<Stretch>> {
    let mut replies = std::collections::BTreeMap::new();
    while replies.len() < traffic.tasks as usize {
        if job.is_stopped() {
            return Ok(None);
        }
        for (index, bytes) in cluster.poll()? {
            let (slots, stretch, cpu_seconds): Reply = open(&bytes)?;
            (job.on_plies)(stretch.samples.len() as u32);
            traffic.bytes_received += bytes.len() as u64;
            traffic.cpu_seconds += cpu_seconds;
            replies.insert(index, (slots, stretch));
        }
    }
    let (played, stretches): (Vec<_>, Vec<_>) = replies.into_values().unzip();
    *slots = played.into_iter().flatten().collect();
    Ok(Some(stretches.into_iter().collect()))
}

/// Plays the tasks of one generation, on one core. It touches no disk.
pub struct Worker {
    agent: Agent,
    config: Config,
    pool: rayon::ThreadPool,
}

impl Worker {
    /// Unpacks what a generation's tasks share.
    pub fn new(shared: &[u8], device: &Device) -> Result<Worker> {
        let (config, agent): (String, Vec<u8>) = open(shared)?;
        let config = toml::from_str(&config).map_err(|error| Error::Machine(error.to_string()))?;
        let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build();
        let pool = pool.map_err(|error| Error::Machine(error.to_string()))?;
        let agent = fenced(device, || Ok(Agent::from_bytes(&agent)?.on(device)?))?;
        Ok(Worker { agent, config, pool })
    }

    /// The reply to a task.
    pub fn play(&self, task: &[u8]) -> Result<Vec<u8>> {
        let (began, mut slots) = (ProcessTime::now(), open::<Vec<Slot>>(task)?);
        let job = Job {
            agent: &self.agent,
            config: &self.config,
            stop: &AtomicBool::new(false),
            on_plies: &|_| (),
        };
        let stretch = self
            .pool
            .install(|| fenced(self.agent.device(), || job.play(&mut slots)))?
            .unwrap_or_default();
        let reply: Reply = (slots, stretch, began.elapsed().as_secs_f64());
        Ok(seal(&reply))
    }
}

//! Self-play on other machines. Tasks and replies are bytes here; carrying them is the [`Cluster`]'s job.

use super::experience::{Experience, Traffic};
use super::job::Job;
use super::local;
use super::slot::Slot;
use crate::config::Config;
use crate::envelope::{self, seal};
use crate::error::{Error, Result, catch_gpu_panic};
use cpu_time::ProcessTime;
use funjin_models::{Agent, Device};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt::Display;

/// Runs tasks elsewhere, each by a [`Worker`] of the same release, and again if a machine is lost. The Python
/// package has one for Ray.
pub trait Cluster: Send {
    /// Whether its workers use GPUs.
    fn uses_gpus(&self) -> bool;

    /// Starts a generation's tasks, which all need `shared`, and forgets any earlier ones.
    fn submit(&mut self, shared: &[u8], tasks: &[Vec<u8>]) -> Result<()>;

    /// Waits for a moment at most, and gives the replies that have come since, each with its task's index.
    fn poll(&mut self) -> Result<Vec<(usize, Vec<u8>)>>;
}

/// What all the tasks of a generation need. A task itself is some slots.
#[derive(Serialize, Deserialize)]
struct Shared {
    /// As TOML.
    config: String,
    #[serde(with = "serde_bytes")]
    checkpoint: Vec<u8>,
    starts: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Reply {
    /// As they now stand.
    slots: Vec<Slot>,
    experience: Experience,
    cpu_seconds: f64,
}

fn machine_error(cause: impl Display) -> Error {
    Error::Machine(cause.to_string())
}

fn read_message<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let message = envelope::open(bytes).and_then(|body| body.decode());
    message.map_err(|cause| machine_error(format!("a message between learner and worker is unusable: {cause}")))
}

/// The learner's end of a cluster.
pub(crate) struct Remote {
    cluster: Box<dyn Cluster>,
    /// The next generation's tasks, if the cluster has them already.
    submitted: Option<Traffic>,
}

impl Remote {
    pub fn new(cluster: Box<dyn Cluster>) -> Remote {
        Remote {
            cluster,
            submitted: None,
        }
    }

    /// Plays a generation as [`local::play`] would, or waits for the one that was submitted ahead.
    pub fn play(&mut self, job: Job, agent: &Agent, slots: &mut Vec<Slot>) -> Result<Option<Experience>> {
        let mut traffic = match self.submitted.take() {
            Some(traffic) => traffic,
            None => self.submit(job, agent, slots)?,
        };

        let mut replies = BTreeMap::new();
        while replies.len() < traffic.tasks as usize {
            if job.is_stopped() {
                return Ok(None);
            }
            for (index, bytes) in self.cluster.poll()? {
                let reply: Reply = read_message(&bytes)?;
                (job.on_plies)(reply.experience.samples.len() as u32);
                traffic.bytes_received += bytes.len() as u64;
                traffic.cpu_seconds += reply.cpu_seconds;
                replies.insert(index, reply);
            }
        }

        slots.clear();
        let mut parts = Vec::new();
        for reply in replies.into_values() {
            slots.extend(reply.slots);
            parts.push(reply.experience);
        }
        let mut experience = Experience::from_iter(parts);
        experience.traffic = Some(traffic);
        Ok(Some(experience))
    }

    /// Starts the next generation, so that the cluster plays while the learner works.
    pub fn submit_ahead(&mut self, job: Job, agent: &Agent, slots: &[Slot]) -> Result<()> {
        self.submitted = Some(self.submit(job, agent, slots)?);
        Ok(())
    }

    /// For when the generation before those tasks has been abandoned.
    pub fn forget_submitted(&mut self) {
        self.submitted = None;
    }

    fn submit(&mut self, job: Job, agent: &Agent, slots: &[Slot]) -> Result<Traffic> {
        let shared = seal(&Shared {
            config: job.config.to_toml(),
            checkpoint: agent.to_bytes(),
            starts: job.starts.to_vec(),
        });
        // A GPU needs two groups, so that it has one's batch while the other is at its trees.
        let groups_per_task = if self.cluster.uses_gpus() { 2 } else { 1 };
        let slots_per_task = groups_per_task * job.config.selfplay.group as usize;
        let tasks: Vec<Vec<u8>> = slots.chunks(slots_per_task).map(|slots| seal(&slots)).collect();
        self.cluster.submit(&shared, &tasks)?;

        let task_bytes: usize = tasks.iter().map(Vec::len).sum();
        Ok(Traffic {
            tasks: tasks.len() as u32,
            bytes_sent: (shared.len() + task_bytes) as u64,
            ..Traffic::default()
        })
    }
}

/// Plays the tasks that a [`Cluster`] was given for one generation, on one core. It touches no disk.
pub struct Worker {
    agent: Agent,
    config: Config,
    starts: Vec<String>,
    pool: rayon::ThreadPool,
}

impl Worker {
    /// Unpacks what a generation's tasks share.
    pub fn new(shared: &[u8], device: &Device) -> Result<Worker> {
        let Shared {
            config,
            checkpoint,
            starts,
        } = read_message(shared)?;
        let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1);
        Ok(Worker {
            agent: catch_gpu_panic(device, || Ok(Agent::from_bytes(&checkpoint)?.on(device)?))?,
            config: toml::from_str(&config).map_err(machine_error)?,
            starts,
            pool: one_thread.build().map_err(machine_error)?,
        })
    }

    /// The reply to a task.
    pub fn play(&self, task: &[u8]) -> Result<Vec<u8>> {
        let began = ProcessTime::now();
        let mut slots: Vec<Slot> = read_message(task)?;
        let job = Job {
            starts: &self.starts,
            ..Job::unattended(&self.agent, &self.config)
        };
        let play = || catch_gpu_panic(self.agent.device(), || local::play(job, &self.agent, &mut slots));
        let experience = self.pool.install(play)?.expect("nothing stops it");
        Ok(seal(&Reply {
            slots,
            experience,
            cpu_seconds: began.elapsed().as_secs_f64(),
        }))
    }
}

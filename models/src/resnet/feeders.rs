//! The threads that keep a GPU busy.

use super::frozen::{FrozenResnet, Outputs};
use super::inputs::Inputs;
use burn::tensor::StreamId;
use std::collections::VecDeque;
use std::fmt;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};

/// While the device works on one's batch, the other prepares the next.
pub(super) const FEEDERS: usize = 2;
/// Shared requests are joined into batches of up to this many positions.
const MOST_JOINED: usize = 256;

/// Whether a request may go to the device in one batch with others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Company {
    Alone,
    Shared,
}

/// The outputs of a batch, and the row at which one request's begin.
#[derive(Default)]
pub(super) struct Reply {
    pub outputs: Arc<Outputs>,
    pub first_row: usize,
}

struct Request {
    network: Arc<FrozenResnet>,
    inputs: Inputs,
    company: Company,
    reply: SyncSender<Reply>,
}

pub(crate) struct Feeders {
    threads: rayon::ThreadPool,
    waiting: Arc<Mutex<VecDeque<Request>>>,
}

impl Feeders {
    pub fn start() -> Feeders {
        // burn reports a GPU's failures by panicking. Those who wait for a reply then find that none will come.
        let builder = rayon::ThreadPoolBuilder::new().num_threads(FEEDERS).panic_handler(drop);
        Feeders {
            threads: builder.build().expect("two threads can be started"),
            waiting: Arc::default(),
        }
    }

    pub(super) fn send(&self, network: Arc<FrozenResnet>, inputs: Inputs, company: Company) -> Receiver<Reply> {
        let (reply, receiver) = sync_channel(1);
        let request = Request {
            network,
            inputs,
            company,
            reply,
        };
        self.waiting.lock().expect("no holder panics").push_back(request);

        let waiting = self.waiting.clone();
        self.threads.spawn_fifo(move || {
            let requests = next_batch(&mut waiting.lock().expect("no holder panics"));
            serve(requests);
        });
        receiver
    }
}

/// The oldest request, and those that can go with it. There is none if an earlier batch took them all.
fn next_batch(waiting: &mut VecDeque<Request>) -> Vec<Request> {
    let Some(oldest) = waiting.pop_front() else {
        return Vec::new();
    };
    let mut size = oldest.inputs.counts.len();
    let mut batch = vec![oldest];
    for request in std::mem::take(waiting) {
        let are_shared = [&request, &batch[0]].map(|each| each.company) == [Company::Shared; 2];
        let joined_size = size + request.inputs.counts.len();
        if are_shared && joined_size <= MOST_JOINED && Arc::ptr_eq(&request.network, &batch[0].network) {
            size = joined_size;
            batch.push(request);
        } else {
            waiting.push_back(request);
        }
    }
    batch
}

fn serve(mut requests: Vec<Request>) {
    let Some((oldest, others)) = requests.split_first_mut() else {
        return;
    };
    let mut inputs = std::mem::take(&mut oldest.inputs);
    let mut first_rows = vec![0];
    for request in others {
        first_rows.push(inputs.counts.len());
        inputs.append(&request.inputs);
    }

    let feeder = rayon::current_thread_index().expect("this is a feeder");
    // Left alone, burn gives each thread a stream, whose pool of GPU memory outlives the thread.
    let stream = StreamId {
        value: u64::MAX - feeder as u64,
    };
    let outputs = Arc::new(stream.executes(|| oldest.network.run_on_gpu(inputs, feeder)));
    for (request, first_row) in requests.into_iter().zip(first_rows) {
        let outputs = outputs.clone();
        // Whoever asked may have been stopped since.
        let _ = request.reply.send(Reply { outputs, first_row });
    }
}

impl fmt::Debug for Feeders {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Feeders")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::network::{Frozen, Network};
    use crate::{Agent, Device, ModelConfig};

    #[test]
    fn only_shared_requests_to_one_network_are_joined() {
        let agent = Agent::untrained(&funjin_env::Game::load("chu").unwrap(), &ModelConfig::resnet(1, 16), 0).unwrap();
        let network = Network::new(agent.architecture(), &Device::default()).unwrap();
        let networks = [(); 2].map(|()| match network.freeze(agent.weights()) {
            Ok(Frozen::Resnet(resnet)) => resnet,
            _ => unreachable!(),
        });
        let request = |(network, size, company): (usize, usize, Company)| {
            let mut inputs = Inputs::default();
            inputs.counts = vec![0; size];
            Request {
                network: networks[network].clone(),
                inputs,
                company,
                reply: sync_channel(1).0,
            }
        };
        let (alone, shared) = (Company::Alone, Company::Shared);
        let requests = [
            (0, 1, shared),
            (1, 2, shared),
            (0, 3, alone),
            (0, 200, shared),
            (0, 100, shared),
            (1, 4, shared),
        ];
        let mut waiting = requests.map(request).into();
        let sizes =
            [(); 5].map(|()| Vec::from_iter(next_batch(&mut waiting).iter().map(|each| each.inputs.counts.len())));
        assert_eq!(sizes, [vec![1, 200], vec![2, 4], vec![3], vec![100], vec![]]);
    }
}

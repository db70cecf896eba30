//! A user's network as a USI engine.
//!
//! The engine runs on a thread of its own, and sends whatever needs Python back to the caller's. That is where Ctrl-C
//! is handled, and where settings such as `torch.no_grad()` hold.

use crate::callback::{self, Input, Output, Stage};
use crate::errors::invalid;
use crate::game::PyGame;
use crate::interrupt::receive;
use crate::search::BatchSearch;
use funjin_env::{Action, Episode, Observation, Timeline};
use funjin_protocols::EngineProfile;
use funjin_search::{Analysis, Budget, Control, Evaluator, Expansion, Resources, Searcher, TreeSearcher, Value};
use pyo3::prelude::*;
use std::io::{self, LineWriter, Write};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Weak};
use std::{panic, thread};

enum Request {
    Evaluate(Input, Sender<Output>),
    Write(Vec<u8>),
}

/// The engine's way to the caller's thread: its network and its output.
#[derive(Clone)]
struct Caller {
    requests: Sender<Request>,
    observation: Observation,
}

impl Evaluator for Caller {
    fn value(&mut self, timeline: &Timeline) -> Value {
        self.value_and_policy(timeline, &[], &mut [])
    }

    fn policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) {
        self.value_and_policy(timeline, actions, logits);
    }

    fn value_and_policy(&mut self, timeline: &Timeline, actions: &[Action], logits: &mut [f32]) -> Value {
        // USI has no ply cap, so there is no progress to show.
        let input = Input::new(timeline, actions, Stage::default(), self.observation);
        let (reply, answer) = mpsc::channel();
        drop(self.requests.send(Request::Evaluate(input, reply)));
        // If the caller has left, the search is about to stop, and its move goes nowhere.
        let Ok(output) = answer.recv() else {
            return Value::default();
        };
        logits.copy_from_slice(&output.logits);
        output.value
    }

    fn expansion(&self) -> Expansion {
        Expansion::Eager
    }
}

impl Write for Caller {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self.requests.send(Request::Write(bytes.to_vec())) {
            Ok(()) => Ok(bytes.len()),
            Err(_) => Err(io::ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Tree search on one thread, which stops once the caller has left with an exception.
struct CallbackSearcher {
    tree: TreeSearcher<Caller>,
    caller_is_waiting: Weak<()>,
}

impl Searcher for CallbackSearcher {
    fn search(&mut self, episode: &Episode, control: &mut Control) -> Option<Analysis> {
        let own_control = Control::new(control.budget(), control.purpose());
        let mut listener = |news: Option<&Analysis>| {
            let is_wanted = match news {
                Some(analysis) => control.report(analysis),
                None => control.go_on(0),
            };
            is_wanted && self.caller_is_waiting.strong_count() > 0
        };
        self.tree.search(episode, &mut own_control.with_listener(&mut listener))
    }

    fn new_game(&mut self) {
        self.tree.new_game();
    }

    fn resources(&self) -> Resources {
        self.tree.resources()
    }

    fn set_resources(&mut self, mut resources: Resources) {
        // More trees would only take turns at the one Python thread.
        resources.threads = 1;
        self.tree.set_resources(resources);
    }
}

/// Plays on standard input and the text stream `output`, with the settings and the seed of `search`.
#[pyfunction]
pub fn serve_usi(
    callback: &Bound<PyAny>,
    search: &BatchSearch,
    game: &PyGame,
    name: &str,
    output: &Bound<PyAny>,
) -> PyResult<()> {
    let py = callback.py();
    let observation = callback::observation(callback)?;
    let (sender, mut requests) = mpsc::channel();
    let waiting = Arc::new(());
    let caller = Caller {
        requests: sender,
        observation,
    };
    let network = caller.clone();
    let mut searcher = CallbackSearcher {
        tree: TreeSearcher::new(search.config.clone(), search.seed, move || network.clone()),
        caller_is_waiting: Arc::downgrade(&waiting),
    };
    let mut profile = EngineProfile::new(name, &game.0, Budget::nodes(search.config.simulations.into()));
    profile.is_plain = true;

    // It is not scoped, since an exception must not wait for the next line of input.
    let engine = thread::Builder::new()
        .spawn(move || funjin_protocols::serve_usi(&mut searcher, profile, io::stdin(), LineWriter::new(caller)))?;

    while let Some(request) = receive(py, &mut requests)? {
        match request {
            Request::Evaluate(input, reply) => {
                let mut outputs = callback::call(callback, &game.0, &[input])?;
                drop(reply.send(outputs.remove(0)));
            }
            Request::Write(bytes) => {
                let text = String::from_utf8(bytes).map_err(invalid)?;
                output.call_method1("write", (text,))?;
                output.call_method0("flush")?;
            }
        }
    }
    let served = engine.join().unwrap_or_else(|payload| panic::resume_unwind(payload));
    Ok(served?)
}

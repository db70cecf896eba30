//! A training run: opening it, and asking about it.

mod generation;

use crate::error::fenced;
use crate::folder::Folder;
use crate::metrics::Totals;
use crate::replay::Replay;
use crate::selfplay::Slot;
use crate::selfplay::remote::{Cluster, Traffic};
use crate::state::State;
use crate::tensorboard::Board;
use crate::{Error, Result, Setup, Standing, evaluation};
use cpu_time::ProcessTime;
use funjin_env::Game;
use funjin_models::{Agent, Learner, checkpoint_path};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

/// A training run, holding the lock on its folder. Its work runs on the current rayon pool.
pub struct Run {
    setup: Setup,
    folder: Folder,
    board: Board,
    cluster: Option<Box<dyn Cluster>>,
    /// `None` after a generation was abandoned part way; it is then read from the folder again.
    live: Option<Live>,
    /// The network of the last whole generation.
    agent: Agent,
    notes: Vec<String>,
    /// The CPU time at which the last generation was counted.
    counted: ProcessTime,
}

/// What a generation changes.
struct Live {
    generation: u32,
    learner: Learner,
    /// The network that is to play the next generation, if self-play is running ahead.
    player: Option<Agent>,
    /// That generation's tasks, if a cluster has them already.
    submitted: Option<Traffic>,
    slots: Vec<Slot>,
    rng: Xoshiro256PlusPlus,
    replay: Replay,
    totals: Totals,
    /// The settings that differ from those of the last generation.
    changes: Vec<String>,
}

impl Live {
    fn begin(setup: &Setup, init: Option<&Agent>, notes: &mut Vec<String>) -> Result<Live> {
        let Setup {
            game, config, device, ..
        } = setup;
        let agent = match init {
            None => Agent::untrained(game, &config.model, config.seed)?,
            Some(agent) => {
                if *agent.config() != config.model {
                    let (own, given) = (serde_json::json!(agent.config()), serde_json::json!(config.model));
                    return Err(Error::Config(format!(
                        "--init has the network {own}, not {given}; leave out the `model` settings"
                    )));
                }
                let (agent, note) = agent.transferred(game, config.seed)?;
                notes.extend(note);
                agent
            }
        };
        Ok(Live {
            generation: 0,
            learner: Learner::new(&agent.on(device)?)?,
            player: None,
            submitted: None,
            slots: Vec::new(),
            rng: Xoshiro256PlusPlus::seed_from_u64(!config.seed),
            replay: Replay::default(),
            totals: Totals::default(),
            changes: Vec::new(),
        })
    }

    fn resume(setup: &Setup, (state, replay): (State, Replay)) -> Result<Live> {
        let Setup {
            game,
            config,
            folder,
            device,
        } = setup;
        let refuse = |cause: String| {
            Err(Error::Folder {
                path: folder.clone(),
                cause: cause + "; choose another --out",
            })
        };
        let own = Game::from_definition(&state.game)?;
        if own != *game {
            return refuse(match own.to_string() == game.to_string() {
                true => format!("this run's game is an earlier definition of {own}, which its game.toml holds"),
                false => format!("this run belongs to the game {own}, and cannot resume as {game}"),
            });
        }
        let mut changes = Vec::new();
        for (key, old, new) in config.changes_since(&state.config) {
            if key == "seed" || key.starts_with("model.") {
                return refuse(format!("`{key}` is {old} in this run, and cannot change to {new}"));
            }
            changes.extend((key != "game").then(|| format!("{key}: {old} -> {new}")));
        }
        let learner = Learner::resume(game, &config.model, device, state.learner)?;
        let player = state
            .player
            .map(|bytes| Agent::from_bytes(&bytes)?.on(device))
            .transpose()?;
        let State {
            generation,
            slots,
            rng,
            totals,
            ..
        } = state;
        Ok(Live {
            generation,
            learner,
            player,
            submitted: None,
            slots,
            rng,
            replay,
            totals,
            changes,
        })
    }

    fn state(&self, setup: &Setup) -> State {
        State {
            generation: self.generation,
            config: setup.config.to_toml(),
            game: setup.game.definition(),
            learner: self.learner.state(),
            player: self.player.as_ref().map(Agent::to_bytes),
            slots: self.slots.iter().map(Slot::stored).collect(),
            rng: self.rng.clone(),
            replay: self.replay.segments.iter().map(|segment| segment.generation).collect(),
            totals: self.totals.clone(),
        }
    }
}

impl Run {
    /// Resumes the run in the set-up's folder. If that has not finished a generation, it begins from the weights
    /// of `init` if given. If it refuses, nothing in the folder has changed.
    pub fn open(setup: &Setup, init: Option<&Agent>) -> Result<Run> {
        fenced(&setup.device, || Run::open_unfenced(setup, init))
    }

    fn open_unfenced(setup: &Setup, init: Option<&Agent>) -> Result<Run> {
        setup.config.validate()?;
        let (folder, mut notes) = (Folder::lock(&setup.folder)?, Vec::new());
        let saved = folder
            .load(&mut notes)?
            .filter(|(state, _)| state.generation > 0 || init.is_none());
        let is_new = saved.is_none();
        let live = match saved {
            Some(saved) => Live::resume(setup, saved)?,
            None => Live::begin(setup, init, &mut notes)?,
        };
        let checkpoint = checkpoint_path(folder.path(), live.generation);
        if let Some(Err(error)) = checkpoint.exists().then(|| Agent::load(&checkpoint)) {
            let cause = format!("{error}; delete that file, and resuming will write it again");
            return Err(Error::Folder {
                path: setup.folder.clone(),
                cause,
            });
        }
        folder.prepare(setup, live.generation)?;
        let agent = live.learner.agent(live.generation)?;
        if is_new {
            folder.commit(&live.state(setup), 0, &setup.config.keep)?;
        } else if live.generation > 0 && !checkpoint.exists() {
            folder.save_checkpoint(&agent)?;
        }
        notes.extend(
            live.changes
                .iter()
                .map(|change| format!("from generation {}, {change}", live.generation + 1)),
        );
        let board = Board::new(&folder.path().join("tensorboard"));
        let (setup, counted) = (setup.clone(), ProcessTime::now());
        Ok(Run {
            setup,
            folder,
            board,
            cluster: None,
            live: Some(live),
            agent,
            notes,
            counted,
        })
    }

    /// Leaves self-play to a cluster from now on.
    #[doc(hidden)]
    pub fn play_on(&mut self, cluster: Box<dyn Cluster>) {
        self.live.iter_mut().for_each(|live| live.submitted = None);
        self.cluster = Some(cluster);
    }

    /// What the user should hear about the opening: changed settings, or a damaged file passed over.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// The generations finished.
    pub fn generation(&self) -> u32 {
        self.agent.generation()
    }

    /// The newest network.
    pub fn agent(&self) -> &Agent {
        &self.agent
    }

    /// Plays the newest network against the fixed opponents, by name. `None` if `stop` was set.
    pub fn evaluate(&self, stop: &AtomicBool) -> Result<Option<BTreeMap<String, Standing>>> {
        fenced(&self.setup.device, || {
            evaluation::play(&self.agent, &self.setup.config, stop)
        })
    }

    fn take_live(&mut self) -> Result<Live> {
        if let Some(live) = self.live.take() {
            return Ok(live);
        }
        let gone = || Error::Folder {
            path: self.setup.folder.clone(),
            cause: "its resume state has gone".into(),
        };
        let live = Live::resume(&self.setup, self.folder.load(&mut Vec::new())?.ok_or_else(gone)?)?;
        self.folder.prepare(&self.setup, live.generation)?;
        self.agent = live.learner.agent(live.generation)?;
        Ok(live)
    }
}

use super::experience::Experience;
use super::group::{Group, play_in_turns};
use super::job::Job;
use super::local::play;
use super::slot::Slot;
use crate::{Actor, Cluster, Config, Overrides, Result, Run, SelfPlay, Setup, Worker};
use funjin_env::Observation;
use funjin_models::{Agent, Device};
use funjin_search::Uniform;
use std::sync::atomic::AtomicBool;

fn overrides(sets: &str) -> Overrides {
    Overrides {
        sets: sets.split_whitespace().map(String::from).collect(),
        ..Overrides::default()
    }
}

fn untrained_chu(sets: &str) -> (Agent, Config) {
    let (game, config) = Setup::preset("chu", &overrides(sets)).unwrap();
    (Agent::untrained(&game, &config.model, 1).unwrap(), config)
}

#[test]
fn groups_that_take_turns_at_a_device_play_as_they_do_alone() {
    let (agent, config) = untrained_chu(
        "model.kind=resnet model.blocks=1 model.width=16 selfplay.plies=3 selfplay.group=3 search.simulations=4",
    );
    let played_by = |play: fn(Vec<Group>) -> Result<Vec<Experience>>| {
        let mut slots: Vec<Slot> = (0..7).map(Slot::new).collect();
        let groups = Group::split(Job::unattended(&agent, &config), &agent, &mut slots)
            .unwrap()
            .unwrap();
        Experience::from_iter(play(groups).unwrap())
    };
    let alone = played_by(|groups| groups.into_iter().map(Group::play).collect());
    let in_turns = played_by(play_in_turns);

    assert_eq!(alone.samples.len(), 21);
    assert_eq!(alone.samples, in_turns.samples);
    assert_eq!(alone.batches, in_turns.batches);
    assert!(alone.batched > 2 * alone.batches);
    assert!(in_turns.waiting_seconds > 0.0);
}

/// Plays a game to its end from each position, by both searches, and checks the scores stored for its plies.
#[track_caller]
fn assert_stored_scores(positions: [&str; 2], expected: &[f32]) {
    let plies = expected.len();
    for kind in ["gumbel", "puct"] {
        // Every move gets a look, so that the quickest win is the first to be proven.
        let (agent, config) = untrained_chu(&format!(
            "selfplay.plies={plies} search.kind={kind} search.simulations=4000 \
             search.considered=100 search.first_play_reduction=-2"
        ));
        for position in positions {
            let mut slot = Slot::new(1);
            slot.start = position.into();
            let experience = play(Job::unattended(&agent, &config), &agent, &mut [slot])
                .unwrap()
                .unwrap();

            let lengths: Vec<usize> = experience.games.iter().map(|game| game.plies as usize).collect();
            assert_eq!(lengths, [plies], "{position} by {kind}");
            for (sample, score) in experience.samples.iter().zip(expected) {
                assert!((sample.value.score - score).abs() < 0.05, "{position} by {kind}");
            }
        }
    }
}

#[test]
fn forced_wins_are_stored_with_the_right_sign_for_either_side() {
    let win_in_one = [
        "k10R/12/12/11p/12/12/12/12/p11/12/12/10PK b",
        "kp10/12/12/11P/12/12/12/12/P11/12/12/r10K w",
    ];
    let loss_in_two = [
        "k10R/10R1/12/11p/12/12/12/12/p11/12/12/10PK w",
        "kp10/12/12/11P/12/12/12/12/P11/12/1r10/r10K b",
    ];
    let win_in_three = [
        "k11/10R1/9R2/11p/12/12/12/12/p11/12/12/10PK b",
        "kp10/12/12/11P/12/12/12/12/P11/2r9/1r10/11K w",
    ];
    assert_stored_scores(win_in_one, &[1.0]);
    assert_stored_scores(loss_in_two, &[-1.0, 1.0]);
    assert_stored_scores(win_in_three, &[1.0, -1.0, 1.0]);
}

/// Plays its tasks at once, and replies to the last first.
#[derive(Default)]
struct InProcess {
    replies: Vec<(usize, Vec<u8>)>,
}

impl Cluster for InProcess {
    fn uses_gpus(&self) -> bool {
        false
    }

    fn submit(&mut self, shared: &[u8], tasks: &[Vec<u8>]) -> Result<()> {
        let worker = Worker::new(shared, &Device::default())?;
        self.replies.clear();
        for (index, task) in tasks.iter().enumerate() {
            self.replies.push((index, worker.play(task)?));
        }
        Ok(())
    }

    fn poll(&mut self) -> Result<Vec<(usize, Vec<u8>)>> {
        Ok(Vec::from_iter(self.replies.pop()))
    }
}

#[test]
fn a_cluster_that_runs_ahead_and_is_interrupted_trains_the_same_network() {
    let overrides = overrides(
        "model.width=16 selfplay.games=5 selfplay.group=2 selfplay.plies=4 selfplay.ahead=true \
         search.simulations=4 learner.batch=16",
    );
    let fingerprint = |cluster: Option<InProcess>| {
        let folder = tempfile::tempdir().unwrap();
        let mut run = Run::open(&Setup::resolve("chu", Some(folder.path()), &overrides).unwrap(), None).unwrap();
        let tasks = cluster.as_ref().map(|_| 3);
        if let Some(cluster) = cluster {
            run.play_on(Box::new(cluster));
        }
        for _ in 0..3 {
            // It is stopped as its self-play ends, when the cluster already has the next generation.
            let stop = AtomicBool::new(false);
            let stop_at_end = |share| stop.store(share == 1.0, std::sync::atomic::Ordering::Relaxed);
            if tasks.is_some() {
                assert!(run.advance(&stop, &stop_at_end).unwrap().is_none());
            }
            let metrics = run.advance(&AtomicBool::new(false), &|_| ()).unwrap().unwrap();
            assert_eq!(metrics.remote_tasks, tasks);
        }
        run.agent().fingerprint()
    };
    assert_eq!(fingerprint(Some(InProcess::default())), fingerprint(None));
}

#[test]
fn games_that_are_left_unplayed_leave_no_gap_in_the_planes() {
    let (agent, config) = untrained_chu("selfplay.games=3 search.simulations=2");
    let planes_after = |skipped: usize| {
        let mut play = SelfPlay::new(agent.game(), config.clone(), &[], 0).unwrap();
        let drive = |actors: &mut [Actor]| {
            actors[skipped..]
                .iter_mut()
                .try_for_each(|actor| actor.play(&mut Uniform))
        };
        let shard = play.run(2, Observation::Planes, &AtomicBool::new(false), drive);
        shard.unwrap().unwrap().planes
    };
    let all = planes_after(0);
    assert!(planes_after(1) == all[all.len() / 3..]);
}

//! A step of a batch allocates nothing. This is a program of its own, since it counts for all threads.

use funjin_env::{Action, AutoReset, BatchConfig, BatchEnv, Game};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering};

struct Counting;

static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);

// SAFETY: both calls go to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.fetch_add(1, Ordering::Relaxed);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn steps_and_restarts_allocate_nothing() {
    let sho = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/sho.toml");
    let mut games: Vec<Game> = Game::names()
        .chain([sho])
        .map(|name| Game::load(name).unwrap())
        .collect();
    games.push(
        games[0]
            .with_rules(&["promotion=armed", "repetition=forbidden"])
            .unwrap(),
    );
    for game in games {
        for auto_reset in [AutoReset::SameStep, AutoReset::NextStep] {
            let mut config = BatchConfig::new(4);
            config.auto_reset = auto_reset;
            config.max_plies = Some(700);
            let mut batch = BatchEnv::new(&game, config).unwrap();
            let mut actions = [Action::PASS; 4];
            let mut endings = 0;

            let before = ALLOCATIONS.load(Ordering::Relaxed);
            for _ in 0..1500 {
                batch.sample_legal(&mut actions);
                batch.step(&actions).unwrap();
                endings += (0..4).filter(|&env| batch.finished(env).is_some()).count();
            }
            assert_eq!(ALLOCATIONS.load(Ordering::Relaxed), before, "{game}");
            assert!(endings >= 8);
        }
    }
}

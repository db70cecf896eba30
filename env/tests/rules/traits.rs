//! What other crates may rely on the types to be.

use crate::support::{Play, game};
use funjin_env::Episode;
use std::collections::HashSet;

#[test]
fn positions_can_be_cloned_hashed_and_sent() {
    let after = |moves: &str| Episode::new(game("chu").start()).after(moves).position().clone();
    let positions = ["7i7h 6d6e 6i6h", "6i6h 6d6e 7i7h", "7i7h"].map(after);
    let distinct = std::thread::spawn(move || HashSet::from(positions)).join().unwrap();
    assert_eq!(distinct.len(), 2);
}

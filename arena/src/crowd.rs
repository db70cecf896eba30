//! Playing enough games at once to fill a GPU's batches.

use crate::player::Player;

/// Such a game mostly waits for the device, so each thread of the pool stands for this many.
const GAMES_PER_THREAD: usize = 16;
const MOST_GAMES: usize = 256;

/// Runs `play` on a rayon pool with a thread for each game that these players should have in progress. That is the
/// current one, unless they use a GPU and none of them is limited by time, which more games would take from it.
pub fn in_crowd<T: Send>(players: &[Player], play: impl FnOnce() -> T + Send) -> T {
    if !players.iter().any(Player::uses_gpu) || !players.iter().all(Player::is_repeatable) {
        return play();
    }
    let games = MOST_GAMES.min(GAMES_PER_THREAD * rayon::current_num_threads());
    match rayon::ThreadPoolBuilder::new().num_threads(games).build() {
        Ok(pool) => pool.install(play),
        Err(_) => play(),
    }
}

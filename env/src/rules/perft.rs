//! Counting move sequences, to test move generation.

use crate::{MoveList, Position};

impl Position {
    /// The number of move sequences of length `depth`. Repetition is ignored.
    ///
    /// ```
    /// assert_eq!(funjin_env::Game::load("chu")?.start().perft(2), 1296);
    /// # Ok::<(), funjin_env::Error>(())
    /// ```
    pub fn perft(&self, depth: u8) -> u64 {
        self.clone().count_sequences(&mut vec![MoveList::new(); depth.into()])
    }

    fn count_sequences(&mut self, lists: &mut [MoveList]) -> u64 {
        let Some((moves, deeper)) = lists.split_first_mut() else {
            return 1;
        };
        if self.material_ending().is_some() || self.lone_royals_ending().is_some() {
            return 0;
        }
        self.generate(moves);
        if deeper.is_empty() {
            return moves.len() as u64;
        }

        let mut count = 0;
        for &action in moves.iter() {
            let undo = self.make(action);
            count += self.count_sequences(deeper);
            self.unmake(&undo);
        }
        count
    }
}

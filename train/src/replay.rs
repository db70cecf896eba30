//! The replay buffer: the samples of recent generations.

use crate::ReplayConfig;
use funjin_models::Sample;
use rand::{Rng, RngExt};
use std::collections::VecDeque;

/// One generation's samples. Each is stored once, in a file of its own.
pub(crate) struct Segment {
    pub generation: u32,
    pub samples: Vec<Sample>,
    bytes: usize,
}

impl Segment {
    pub fn new(generation: u32, samples: Vec<Sample>) -> Segment {
        Segment {
            generation,
            bytes: samples.iter().map(Sample::bytes).sum(),
            samples,
        }
    }
}

#[derive(Default)]
pub(crate) struct Replay {
    /// Oldest first.
    pub segments: VecDeque<Segment>,
}

impl Replay {
    pub fn len(&self) -> usize {
        self.segments.iter().map(|segment| segment.samples.len()).sum()
    }

    pub fn bytes(&self) -> usize {
        self.segments.iter().map(|segment| segment.bytes).sum()
    }

    /// Adds a generation and drops old ones. `total` is the number of samples ever made: early
    /// networks are so weak that only the newer half of them is worth keeping.
    pub fn push(&mut self, generation: u32, samples: Vec<Sample>, total: u64, config: &ReplayConfig) {
        let (most_samples, most_bytes) = (config.samples as usize, (config.memory_mb as usize) << 20);
        let mut segment = Segment::new(generation, samples);
        while (segment.samples.len() > most_samples || segment.bytes > most_bytes) && segment.samples.len() > 1 {
            // Thinning evenly keeps some of every game.
            let stride = segment
                .samples
                .len()
                .div_ceil(most_samples)
                .max(segment.bytes.div_ceil(most_bytes));
            segment = Segment::new(generation, segment.samples.into_iter().step_by(stride).collect());
        }
        self.segments.push_back(segment);
        let window = most_samples.min(total.div_ceil(2) as usize);
        while self.segments.len() > 1 && (self.len() > window || self.bytes() > most_bytes) {
            self.segments.pop_front();
        }
    }

    /// Draws samples uniformly, with replacement.
    pub fn draw(&self, count: usize, rng: &mut impl Rng) -> Vec<&Sample> {
        let mut ends = Vec::with_capacity(self.segments.len());
        self.segments
            .iter()
            .for_each(|segment| ends.push(ends.last().unwrap_or(&0) + segment.samples.len()));
        let total = self.len();
        let one = |_| {
            let index = rng.random_range(0..total);
            let segment = ends.partition_point(|&end| end <= index);
            &self.segments[segment].samples[ends[segment] - 1 - index]
        };
        (0..count).map(one).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use funjin_env::{Game, Timeline};

    #[test]
    fn the_buffer_keeps_within_both_limits() {
        let sample = Sample::new(
            &Timeline::new(Game::load("tai").unwrap().start()),
            Default::default(),
            &[],
        );
        for (config, each) in [
            ((2500, 100), 1000),
            ((100_000, 2), 1000),
            ((100_000, 1), 5000),
            ((10, 100), 1000),
        ] {
            let (config, mut replay) = (
                ReplayConfig {
                    samples: config.0,
                    memory_mb: config.1,
                },
                Replay::default(),
            );
            for generation in 1..=20 {
                replay.push(
                    generation,
                    vec![sample.clone(); each],
                    u64::from(generation) * each as u64,
                    &config,
                );
                assert!((1..=config.samples as usize).contains(&replay.len()));
                assert!(replay.bytes() <= (config.memory_mb as usize) << 20);
                assert_eq!(replay.segments.back().unwrap().generation, generation);
            }
        }
    }
}

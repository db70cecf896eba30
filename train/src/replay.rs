//! The replay buffer: the samples of recent generations.

use crate::config::ReplayConfig;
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
    pub fn new(generation: u32, mut samples: Vec<Sample>) -> Segment {
        samples.shrink_to_fit();
        Segment {
            generation,
            bytes: samples.iter().map(Sample::bytes).sum(),
            samples,
        }
    }

    /// As much of it as fits both limits, and at least one sample.
    fn within(mut self, max_samples: usize, max_bytes: usize) -> Segment {
        if self.samples.len() > max_samples {
            self = self.thinned(max_samples);
        }
        // Samples vary in size, so the first share may still be a little too large.
        while self.bytes > max_bytes && self.samples.len() > 1 {
            let share = max_bytes as f64 / self.bytes as f64;
            let count = (share * self.samples.len() as f64) as usize;
            self = self.thinned(count.max(1));
        }
        self
    }

    /// Keeps `count` samples at even intervals, and so some of every game.
    fn thinned(mut self, count: usize) -> Segment {
        let length = self.samples.len();
        let mut phase = 0;
        self.samples.retain(|_| {
            let is_kept = phase < count;
            phase = (phase + count) % length;
            is_kept
        });
        Segment::new(self.generation, self.samples)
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
    pub fn push(&mut self, segment: Segment, total: u64, config: &ReplayConfig) {
        let max_samples = config.samples as usize;
        let max_bytes = (config.memory_mb as usize) << 20;
        self.segments.push_back(segment.within(max_samples, max_bytes));

        let window = max_samples.min(total.div_ceil(2) as usize);
        while self.segments.len() > 1 && (self.len() > window || self.bytes() > max_bytes) {
            self.segments.pop_front();
        }
    }

    /// Draws samples uniformly, with replacement.
    pub fn draw(&self, count: usize, rng: &mut impl Rng) -> Vec<&Sample> {
        let mut ends = Vec::with_capacity(self.segments.len());
        let mut total = 0;
        for segment in &self.segments {
            total += segment.samples.len();
            ends.push(total);
        }
        let draw_one = |_| {
            let index = rng.random_range(0..total);
            let segment = ends.partition_point(|&end| end <= index);
            &self.segments[segment].samples[ends[segment] - 1 - index]
        };
        (0..count).map(draw_one).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use funjin_env::{Game, Timeline};
    use funjin_search::Value;

    /// Each sample has its index for a score.
    fn numbered(generation: u32, count: usize) -> Segment {
        let start = Timeline::new(Game::load("tai").unwrap().start());
        let mut samples = vec![Sample::new(&start, Value::DRAW, &[]); count];
        for (index, sample) in samples.iter_mut().enumerate() {
            sample.value.score = index as f32;
        }
        Segment::new(generation, samples)
    }

    #[test]
    fn the_buffer_keeps_within_both_limits() {
        for (samples, memory_mb, each) in [
            (2500, 100, 1000),
            (100_000, 2, 1000),
            (100_000, 1, 5000),
            (10, 100, 1000),
        ] {
            let config = ReplayConfig { samples, memory_mb };
            let mut replay = Replay::default();
            for generation in 1..=20 {
                let total = u64::from(generation) * each as u64;
                replay.push(numbered(generation, each), total, &config);
                assert!((1..=samples as usize).contains(&replay.len()));
                assert!(replay.bytes() <= (memory_mb as usize) << 20);
                assert_eq!(replay.segments.back().unwrap().generation, generation);
            }
        }
    }

    #[test]
    fn a_generation_over_a_limit_keeps_the_limits_worth_from_all_its_parts() {
        let sample_bytes = numbered(1, 1).bytes;
        for limit in [999, 700, 501, 500, 334, 7, 1] {
            let by_count = numbered(1, 1000).within(limit, usize::MAX);
            let by_bytes = numbered(1, 1000).within(usize::MAX, limit * sample_bytes + 1);
            assert_eq!(by_count.samples.len(), limit);
            assert!(by_count.samples == by_bytes.samples);

            let longest_gap = 1000_usize.div_ceil(limit) as f32;
            for pair in by_count.samples.windows(2) {
                assert!(pair[1].value.score - pair[0].value.score <= longest_gap);
            }
        }
    }
}

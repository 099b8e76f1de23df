//! Seeded random numbers. Each use takes a stream of its own, and each piece of a job a generator
//! of its own, so the numbers do not depend on which thread draws them.

use rand::SeedableRng;
use rand::seq::SliceRandom;
pub use rand_pcg::Pcg64Mcg as Generator;

#[derive(Debug, Clone, Copy)]
pub struct Stream {
    pub seed: u64,
    /// How many streams came before it.
    pub number: u64,
}

impl Default for Stream {
    fn default() -> Self {
        Stream { seed: 1, number: 0 }
    }
}

impl Stream {
    pub fn generator(self, piece: usize) -> Generator {
        let mix = |seed: u64, part: u64| rand::Rng::next_u64(&mut Generator::seed_from_u64(seed)) ^ part;
        Generator::seed_from_u64(mix(mix(self.seed, self.number), piece as u64))
    }

    /// One value for each position.
    pub fn draw(self, length: usize, value: impl Fn(&mut Generator, usize) -> f64 + Sync + Send) -> Vec<f64> {
        const PIECE: usize = 1 << 15;
        crate::parallel::fill(length, PIECE, |positions, out| {
            let mut generator = self.generator(positions.start / PIECE);
            positions.zip(out).for_each(|(at, slot)| *slot = value(&mut generator, at));
        })
    }

    /// The positions below `length`, in random order.
    pub fn shuffled(self, length: usize) -> Vec<u32> {
        let mut positions: Vec<u32> = (0..length as u32).collect();
        positions.shuffle(&mut self.generator(0));
        positions
    }
}

//! Keyed seeding, and sampling that is the same on every platform and in every release.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

/// The key of one stream of items. Streams under different seeds or labels share nothing.
pub struct Stream([u8; 32]);

impl Stream {
    pub fn new(seed: &str, label: &str) -> Self {
        let key = blake3::derive_key("unseen item seed v1", seed.as_bytes());
        Self(blake3::keyed_hash(&key, label.as_bytes()).into())
    }

    pub fn rng(&self, index: u64) -> Rng {
        let key = blake3::keyed_hash(&self.0, &index.to_le_bytes());
        Rng(ChaCha8Rng::from_seed(key.into()))
    }
}

/// Only the raw ChaCha words are borrowed: `rand` may change how it samples from them.
pub struct Rng(ChaCha8Rng);

impl Rng {
    pub fn new(seed: u64) -> Self {
        Stream::new("", "").rng(seed)
    }

    /// Uniform in `0..bound`, which must not be empty.
    pub fn below(&mut self, bound: u64) -> u64 {
        // Lemire's method: the high half of a product, redrawn in the rare biased case.
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    pub fn index(&mut self, len: usize) -> usize {
        self.below(len as u64) as usize
    }

    /// Uniform in `low..=high`.
    pub fn between(&mut self, low: u32, high: u32) -> u32 {
        low + self.below(u64::from(high - low) + 1) as u32
    }

    /// True `times` in every `out_of`.
    pub fn chance(&mut self, times: u32, out_of: u32) -> bool {
        self.below(out_of.into()) < times.into()
    }

    pub fn pick<'a, T>(&mut self, choices: &'a [T]) -> &'a T {
        &choices[self.index(choices.len())]
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        for last in (1..values.len()).rev() {
            values.swap(last, self.index(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored seeds and published commitments depend on these values.
    #[test]
    fn sampling_is_pinned() {
        let mut rng = Stream::new("42", "label").rng(7);
        let mut order = [0, 1, 2, 3, 4, 5];
        rng.shuffle(&mut order);
        let drawn = (order, rng.below(u64::MAX), rng.below(3 << 62), rng.between(10, 1000));
        assert_eq!(drawn, ([4, 3, 1, 2, 5, 0], 3038733108990805269, 1963807429697105893, 163));
    }

    #[test]
    fn a_bound_near_the_word_size_is_still_uniform() {
        // Taking a remainder would give the lowest third half of the draws.
        let mut rng = Rng::new(0);
        let low = (0..9000).filter(|_| rng.below(3 << 62) < 1 << 62).count();
        assert!((2850..3150).contains(&low), "{low}");
    }
}

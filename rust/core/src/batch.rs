//! A generator's draws in order, without repeats.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::error::{Error, Result};
use crate::generator::Generator;
use crate::item::{Fingerprint, Item};
use crate::puzzle::Size;

pub type Fingerprints = FxHashSet<Fingerprint>;

/// Where a batch keeps the fingerprints that it has met.
pub trait Seen {
    /// Whether it is new.
    fn add(&mut self, fingerprint: Fingerprint) -> Result<bool>;

    /// Gives up all that it holds, and is empty again.
    fn hand_over(&mut self) -> Self;
}

impl Seen for Fingerprints {
    fn add(&mut self, fingerprint: Fingerprint) -> Result<bool> {
        Ok(self.insert(fingerprint))
    }

    fn hand_over(&mut self) -> Self {
        std::mem::take(self)
    }
}

/// What a batch has done so far.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub drawn: u64,
    /// Different items among the draws, whether excluded or not.
    pub distinct: u64,
    /// Items that were given again, because the level ran out.
    pub repeats: u64,
}

/// Draws in order, passing over repeats until the level runs out, and then starts another round.
pub struct Batch<S> {
    generator: Arc<Generator>,
    exclude: Fingerprints,
    index: u64,
    stride: u64,
    this_round: S,
    /// None during the first round.
    all_rounds: Option<S>,
    /// Different items in this round, and how many of those were excluded.
    seen: u64,
    excluded: u64,
    /// Draws in a row that were repeats.
    misses: u64,
    tally: Tally,
}

impl<S: Seen> Batch<S> {
    pub fn new(generator: Arc<Generator>, exclude: Fingerprints, empty: S) -> Self {
        Self {
            generator,
            exclude,
            index: 0,
            stride: 1,
            this_round: empty,
            all_rounds: None,
            seen: 0,
            excluded: 0,
            misses: 0,
            tally: Tally::default(),
        }
    }

    /// Makes only the draws `number`, `number + of`, `number + 2 * of` and so on.
    pub fn shard(self, number: u32, of: u32) -> Self {
        Self { index: number.into(), stride: of.into(), ..self }
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// Makes one draw, and gives it with its index unless it is passed over.
    pub fn try_next(&mut self) -> Result<Option<(u64, Item)>> {
        if self.has_run_out() {
            self.start_another_round()?;
        }
        let (index, item) = (self.index, self.generator.draw(self.index)?);
        self.index += self.stride;
        self.tally.drawn += 1;
        let fingerprint = item.fingerprint();
        if !self.this_round.add(fingerprint)? {
            self.misses += 1;
            return Ok(None);
        }
        (self.seen, self.misses) = (self.seen + 1, 0);
        let is_first = self.all_rounds.as_mut().map_or(Ok(true), |all| all.add(fingerprint))?;
        self.tally.distinct += u64::from(is_first);
        if self.exclude.contains(&fingerprint) {
            self.excluded += 1;
            return Ok(None);
        }
        self.tally.repeats += u64::from(!is_first);
        Ok(Some((index, item)))
    }

    fn has_run_out(&self) -> bool {
        // The last of n equally likely items escapes 20n draws about once in 500 million times.
        // A known size earns more patience, as generators aren't all uniform.
        let Self { seen, misses, .. } = *self;
        match self.generator.size() {
            Some(Size::Exact(size)) => u128::from(seen) >= size || misses > 10_000 + 1000 * seen,
            _ => misses > 200 + 20 * seen,
        }
    }

    fn start_another_round(&mut self) -> Result<()> {
        if self.excluded > 0 {
            let (name, left) = (self.generator.name(), self.seen - self.excluded);
            return Err(Error::input(format!(
                "{name} has only {left} items that are not excluded"
            )));
        }
        self.all_rounds.get_or_insert(self.this_round.hand_over());
        self.seen = 0;
        Ok(())
    }
}

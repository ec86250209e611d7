//! The items of one cell under one seed.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::cell::{Cell, Variant};
use crate::error::{Error, Result};
use crate::item::{Fingerprint, Item};
use crate::plugin::{Host, PluginPuzzle};
use crate::puzzle::{Sampler, Size};
use crate::registry::{self, AnySampler, Family};
use crate::seed::Stream;

pub struct Generator {
    family: Family,
    level: u32,
    parameters: String,
    sampler: AnySampler,
    stream: Stream,
}

impl Generator {
    /// `parameters` is a JSON object.
    pub fn new(
        puzzle: &str,
        variant: &str,
        level: i64,
        parameters: &str,
        seed: &str,
    ) -> Result<Self> {
        let entry = registry::find(puzzle)?;
        let cell = Cell::new(&entry.info, variant, level, parameters)?;
        let mut sampler = (entry.sampler)(&cell)?;
        if cell.variant == Variant::Fresh && !cell.has_parameters() {
            sampler.size.get_or_insert_with(|| (entry.fresh_size)(cell.level));
        }
        let (version, parameters) = (entry.info.generator_version, cell.canonical_parameters());
        let stream =
            Stream::new(seed, &format!("{puzzle} {version} {variant} {level} {parameters}"));
        Ok(Self { family: Family::BuiltIn(entry), level: cell.level, parameters, sampler, stream })
    }

    pub fn of_plugin(
        host: &'static dyn Host,
        puzzle: &str,
        variant: &str,
        level: i64,
        parameters: &str,
        seed: &str,
    ) -> Result<Self> {
        let (version, level) = host.open(puzzle, variant, level, parameters)?;
        let stream = Stream::new(seed, &format!("{puzzle} {version} {variant} {level} {{}}"));
        let name = Arc::<str>::from(puzzle);
        let family = Family::Plugin(name.clone());
        let sampler = Sampler::new(move |rng| {
            let key = std::array::from_fn(|_| rng.below(u64::MAX));
            let instance = host.generate(&name, level, key)?;
            Ok(Arc::new(PluginPuzzle { host, name: name.clone(), instance }) as _)
        });
        Ok(Self { family, level, parameters: "{}".into(), sampler, stream })
    }

    /// Canonical JSON: sorted keys, defaults left out, a table as its digest.
    pub fn parameters(&self) -> &str {
        &self.parameters
    }

    pub fn size(&self) -> Option<Size> {
        self.sampler.size
    }

    /// Draws are independent of each other, so they may repeat.
    pub fn draw(&self, index: u64) -> Result<Item> {
        Ok(Item {
            family: self.family.clone(),
            puzzle: (self.sampler.draw)(&mut self.stream.rng(index))?,
        })
    }

    pub fn batch(&self, exclude: FxHashSet<Fingerprint>) -> Batch<'_> {
        Batch { generator: self, exclude, seen: FxHashSet::default(), index: 0, misses: 0 }
    }
}

/// Draws in order, passing over repeats until the level runs out, and then starts another round.
pub struct Batch<'a> {
    generator: &'a Generator,
    exclude: FxHashSet<Fingerprint>,
    seen: FxHashSet<Fingerprint>,
    index: u64,
    /// Draws in a row that were repeats.
    misses: usize,
}

impl Batch<'_> {
    /// Makes one draw, and gives it with its index unless it is passed over.
    pub fn try_next(&mut self) -> Result<Option<(u64, Item)>> {
        if self.has_run_out() {
            if self.seen.iter().any(|fingerprint| self.exclude.contains(fingerprint)) {
                let left = self.seen.difference(&self.exclude).count();
                let (name, level) = (self.generator.family.name(), self.generator.level);
                return Err(Error::input(format!(
                    "{name} level {level} has only {left} items that are not excluded"
                )));
            }
            self.seen.clear();
        }
        let (index, item) = (self.index, self.generator.draw(self.index)?);
        self.index += 1;
        let fingerprint = item.fingerprint();
        let is_new = self.seen.insert(fingerprint);
        self.misses = if is_new { 0 } else { self.misses + 1 };
        Ok((is_new && !self.exclude.contains(&fingerprint)).then_some((index, item)))
    }

    fn has_run_out(&self) -> bool {
        // The last of n equally likely items escapes 20n draws about once in 500 million times.
        // A known size earns more patience, as generators aren't all uniform.
        let seen = self.seen.len();
        match self.generator.size() {
            Some(Size::Exact(size)) => seen as u128 >= size || self.misses > 10_000 + 1000 * seen,
            _ => self.misses > 200 + 20 * seen,
        }
    }
}

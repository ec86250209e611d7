//! The items of one cell under one seed.

use std::sync::Arc;

use crate::cell::{Cell, Variant};
use crate::error::Result;
use crate::item::Item;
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

    pub(crate) fn name(&self) -> String {
        format!("{} level {}", self.family.name(), self.level)
    }
}

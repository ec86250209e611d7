//! What to generate: a variant, a level and parameters, all checked against the catalogue.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};

use crate::error::{Error, Result, quoted};
use crate::fields::Fields;
use crate::info::{Info, Kind, Parameter, Table};
use crate::seed::Rng;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Variant {
    Classic,
    Fresh,
}

/// A share in millionths, which keeps floats out of generation.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Share(pub u32);

impl Share {
    pub const WHOLE: u32 = 1_000_000;

    pub fn happens(self, rng: &mut Rng) -> bool {
        self.0 > 0 && rng.chance(self.0, Self::WHOLE)
    }
}

enum Setting {
    Integer(u32),
    Share(Share),
    Word(&'static str),
    On,
    Table(Table),
}

pub struct Cell {
    pub variant: Variant,
    pub level: u32,
    settings: BTreeMap<&'static str, Setting>,
}

impl Cell {
    pub(crate) fn new(info: &Info, variant: &str, level: i64, parameters: &str) -> Result<Self> {
        let (parsed, levels) = match variant {
            "fresh" => (Variant::Fresh, &info.levels),
            "classic" => {
                let levels = info.classic_levels.as_ref().ok_or_else(|| {
                    Error::input(format!("{} has no classic variant, only fresh", info.name))
                })?;
                (Variant::Classic, levels)
            }
            _ => {
                let variant = quoted(variant);
                return Err(Error::input(format!(
                    "variant must be fresh or classic, not {variant}"
                )));
            }
        };
        let Some(level) = u32::try_from(level).ok().filter(|level| levels.contains(level)) else {
            let allowed = match (levels.start(), levels.end()) {
                (low, high) if low == high => low.to_string(),
                (low, high) => format!("from {low} to {high}"),
            };
            let name = info.name;
            return Err(Error::input(format!(
                "level must be {allowed} for {variant} {name}, not {level}"
            )));
        };
        let mut settings = BTreeMap::new();
        for (name, value) in &Fields::parse("parameters", parameters)?.0 {
            let parameter = find_parameter(info, name)?;
            settings.extend(parameter.read(value)?.map(|setting| (parameter.name, setting)));
        }
        Ok(Self { variant: parsed, level, settings })
    }

    pub fn integer(&self, name: &str) -> Option<u32> {
        match self.settings.get(name) {
            Some(&Setting::Integer(value)) => Some(value),
            _ => None,
        }
    }

    pub fn share(&self, name: &str) -> Share {
        match self.settings.get(name) {
            Some(&Setting::Share(share)) => share,
            _ => Share(0),
        }
    }

    /// None for the default.
    pub fn choice(&self, name: &str) -> Option<&'static str> {
        match self.settings.get(name) {
            Some(&Setting::Word(word)) => Some(word),
            _ => None,
        }
    }

    pub fn flag(&self, name: &str) -> bool {
        self.settings.contains_key(name)
    }

    pub fn table(&self, name: &str) -> Option<&[Vec<String>]> {
        match self.settings.get(name) {
            Some(Setting::Table(rows)) => Some(rows),
            _ => None,
        }
    }

    pub fn has_parameters(&self) -> bool {
        !self.settings.is_empty()
    }

    /// Refuses these parameters for the classic variant.
    pub fn fresh_only(&self, names: &[&str]) -> Result<()> {
        match names.iter().find(|name| self.settings.contains_key(**name)) {
            Some(name) if self.variant == Variant::Classic => {
                Err(Error::input(format!("parameter {name} applies to the fresh variant only")))
            }
            _ => Ok(()),
        }
    }

    /// The parameters as JSON that is the same however they were written.
    pub(crate) fn canonical_parameters(&self) -> String {
        let shown = |setting: &Setting| match setting {
            Setting::Integer(value) => Value::from(*value),
            Setting::Share(share) => (f64::from(share.0) / f64::from(Share::WHOLE)).into(),
            Setting::Word(word) => (*word).into(),
            Setting::On => true.into(),
            Setting::Table(rows) => {
                let digest = blake3::hash(Value::from(rows.clone()).to_string().as_bytes());
                format!("blake3:{digest}").into()
            }
        };
        let entries = self.settings.iter().map(|(name, value)| (name.to_string(), shown(value)));
        Value::Object(entries.collect::<Map<_, _>>()).to_string()
    }
}

fn find_parameter(info: &Info, name: &str) -> Result<&'static Parameter> {
    info.parameters.iter().find(|parameter| parameter.name == name).ok_or_else(|| {
        let names: Vec<_> = info.parameters.iter().map(|parameter| parameter.name).collect();
        let allowed = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
        Error::input(format!("unknown parameter {}; {} takes {allowed}", quoted(name), info.name))
    })
}

impl Parameter {
    /// None for a value that is the default.
    fn read(&self, value: &Value) -> Result<Option<Setting>> {
        let refuse = |expected: &str| {
            let given = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
            let (name, given) = (self.name, quoted(&given));
            Error::input(format!("parameter {name} must be {expected}, not {given}"))
        };
        let between = |low, high| {
            u32::deserialize(value)
                .ok()
                .filter(|number| (low..=high).contains(number))
                .ok_or_else(|| refuse(&format!("a whole number from {low} to {high}")))
        };
        match self.kind {
            Kind::Integer(low, high) => between(low, high).map(|it| Some(Setting::Integer(it))),
            Kind::Count(high) => {
                between(0, high).map(|it| (it > 0).then_some(Setting::Integer(it)))
            }
            Kind::Choice(words) => words
                .iter()
                .position(|&word| value == word)
                .map(|at| (at > 0).then_some(Setting::Word(words[at])))
                .ok_or_else(|| refuse(&format!("one of {}", words.join(", ")))),
            Kind::Share => value
                .as_f64()
                .filter(|share| (0.0..=1.0).contains(share))
                .map(|share| (share * f64::from(Share::WHOLE)).round() as u32)
                .map(|parts| (parts > 0).then_some(Setting::Share(Share(parts))))
                .ok_or_else(|| refuse("a share from 0 to 1")),
            Kind::Flag => value
                .as_bool()
                .map(|on| on.then_some(Setting::On))
                .ok_or_else(|| refuse("true or false")),
            Kind::Table(tidy) => Table::deserialize(value)
                .map_err(|_| refuse("rows of text"))
                .and_then(tidy)
                .map(|rows| Some(Setting::Table(rows))),
        }
    }
}

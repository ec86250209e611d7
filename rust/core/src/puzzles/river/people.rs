//! Persons by name, and groups of them as bit masks.

use std::fmt;

use crate::moves::search::bits;

/// A set of pairs, or of their actors or agents. Bit 0 is pair 1.
pub type Pairs = u16;

/// A name with the shape of a person's, which may be nobody's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Person {
    pub number: u16,
    /// `a` for an actor and `A` for an agent.
    pub letter: u8,
}

impl Person {
    pub fn actor(index: u32) -> Self {
        Self { number: index as u16 + 1, letter: b'a' }
    }

    pub fn agent(index: u32) -> Self {
        Self { number: index as u16 + 1, letter: b'A' }
    }

    /// Reads `a_1`, and also `a1`, `a 1`, `a\_1`, `a_{1}` and `a<sub>1</sub>`.
    pub fn parse(text: &str) -> Option<Self> {
        let letter = text.bytes().next().filter(u8::is_ascii_alphabetic)?;
        let digits = text[1..].trim_start_matches(['\\', '_', '{', ' ']).trim_end_matches('}');
        let digits = digits.strip_prefix("<sub>").unwrap_or(digits);
        let digits = digits.strip_suffix("</sub>").unwrap_or(digits);
        let is_number = digits.bytes().all(|byte| byte.is_ascii_digit());
        Some(Self { number: digits.parse().ok().filter(|_| is_number)?, letter })
    }

    /// This person alone, if they are one of the first `pairs` pairs.
    pub fn group(self, pairs: u32) -> Option<Group> {
        let bit = (1..=pairs).contains(&self.number.into()).then(|| 1 << (self.number - 1))?;
        match self.letter {
            b'a' => Some(Group { actors: bit, agents: 0 }),
            b'A' => Some(Group { actors: 0, agents: bit }),
            _ => None,
        }
    }
}

impl fmt::Display for Person {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}_{}", char::from(self.letter), self.number)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Group {
    pub actors: Pairs,
    pub agents: Pairs,
}

impl Group {
    pub fn everyone(pairs: u32) -> Self {
        Self { actors: (1 << pairs) - 1, agents: (1 << pairs) - 1 }
    }

    pub fn count(self) -> u32 {
        self.actors.count_ones() + self.agents.count_ones()
    }

    pub fn meets(self, other: Self) -> bool {
        self.actors & other.actors | self.agents & other.agents != 0
    }

    /// Adds those of `other` who are absent, and removes those who are present.
    pub fn toggled(self, other: Self) -> Self {
        Self { actors: self.actors ^ other.actors, agents: self.agents ^ other.agents }
    }

    /// In the order of their pairs.
    pub fn persons(self) -> impl Iterator<Item = Person> {
        bits(self.actors | self.agents).flat_map(move |index| {
            let agent = (self.agents >> index & 1 == 1).then(|| Person::agent(index));
            agent.into_iter().chain((self.actors >> index & 1 == 1).then(|| Person::actor(index)))
        })
    }
}

//! States an instance in made-up words, to show whether a model leans on a puzzle's name and story.

use crate::seed::Stream;
use crate::text::{is_letter, positions};
use crate::words::Words;

static OPENINGS: Words =
    Words::new("blem|dav|fesk|gorv|hulm|jov|kesp|lund|mirv|nuv|polm|quav|selv|tiv|vunt|zel");
const ENDINGS: [&str; 10] = ["ab", "an", "ek", "ib", "il", "om", "im", "ub", "ul", "yn"];

/// Made-up nouns for one instance. No two start alike, and each takes "a" and a plural in "s".
pub type Nouns = [String; 6];

/// The same instance always gets the same nouns.
pub fn nouns(instance: &str) -> Nouns {
    let mut rng = Stream::new(instance, "disguise").rng(0);
    let mut openings: Vec<_> = OPENINGS.entries().collect();
    rng.shuffle(&mut openings);
    std::array::from_fn(|index| [openings[index], *rng.pick(&ENDINGS)].concat())
}

/// Whether some instance's nouns may be in the text, which is quicker to tell than which they are.
pub fn may_be_in(text: &str) -> bool {
    let is_ending = |a: u8, b: u8, next: u8| {
        let is = |ending: &[u8]| (a | 32 == ending[0]) & (b | 32 == ending[1]);
        ENDINGS.iter().fold(false, |any, ending| any | is(ending.as_bytes()))
            & (!is_letter(next) | (next | 32 == b's'))
    };
    let follows_opening = |at: usize| {
        (3..=4).any(|length| at >= length && OPENINGS.at(text, at - length) == Some(at))
    };
    positions(text, is_letter, is_ending).any(follows_opening)
}

/// The text with `usual` words for the first nouns, as the readers know only the usual ones.
pub fn undo(text: &str, nouns: &Nouns, usual: &[&str]) -> String {
    let entries: Vec<_> = nouns.iter().map(String::as_str).zip(usual.iter().copied()).collect();
    Glossary::new(&entries).reword(text)
}

/// One instance in other words.
pub struct Disguise {
    /// The rules and the instance, written anew.
    pub statement: String,
    glossary: Glossary,
}

/// Each usual word or phrase, in lower case, with what stands for it. Earlier entries win.
pub struct Glossary(Vec<(String, String)>);

impl Disguise {
    /// Turns any other text about the instance, such as a state or an answer format.
    pub fn reword(&self, text: &str) -> String {
        self.glossary.reword(text)
    }
}

impl Glossary {
    pub fn new(entries: &[(&str, &str)]) -> Self {
        Self(entries.iter().map(|&(usual, other)| (usual.to_owned(), other.to_owned())).collect())
    }

    pub fn with_statement(self, statement: String) -> Disguise {
        Disguise { statement, glossary: self }
    }

    /// Replaces whole words, and keeps a plural's "s" and an opening capital.
    pub fn reword(&self, text: &str) -> String {
        let (mut out, mut rest) = (String::with_capacity(text.len()), text);
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len());
            let taken = match self.0.iter().find(|(usual, _)| opens_with(rest, usual)) {
                Some((usual, other)) => {
                    let start = out.len();
                    out.push_str(other);
                    if first.is_uppercase() {
                        out[start..=start].make_ascii_uppercase();
                    }
                    usual.len()
                }
                None => {
                    let length = word.max(first.len_utf8());
                    out.push_str(&rest[..length]);
                    length
                }
            };
            rest = &rest[taken..];
        }
        out
    }
}

fn opens_with(text: &str, phrase: &str) -> bool {
    text.split_at_checked(phrase.len()).is_some_and(|(head, tail)| {
        let tail = tail.strip_prefix('s').unwrap_or(tail);
        head.eq_ignore_ascii_case(phrase) && !tail.starts_with(char::is_alphabetic)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_noun_is_noticed() {
        for noun in OPENINGS.entries().flat_map(|it| ENDINGS.map(|ending| [it, ending].concat())) {
            for text in [noun.clone(), format!("move {noun}1"), format!("{noun}s ").to_uppercase()]
            {
                assert!(may_be_in(&text), "{text}");
            }
        }
        assert!(!may_be_in("Move an item from the top until it is done."));
    }

    #[test]
    fn only_whole_words_are_replaced() {
        let glossary = Glossary::new(&[("red peg", "kesp"), ("red", "dav"), ("peg", "zel")]);
        let text = "Pegs ordered, reddish — a red peg is red.";
        assert_eq!(glossary.reword(text), "Zels ordered, reddish — a kesp is dav.");
    }
}

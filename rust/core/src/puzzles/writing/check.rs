//! Checks a passage against its endings, and writes one that passes.

use super::instance::{Ending, Writing};
use super::words::{Word, words};
use super::{drafts, read};
use crate::error::{Result, quoted};
use crate::puzzle::{Answers, Solution};
use crate::reading::markers::Marker;
use crate::reading::{Candidate, Rank, plain};
use crate::verdict::{Metric, Outcome, Verdict};

const OWN_WORDS: usize = 5;

/// A lone paragraph no longer than this, with no ending, is a remark such as a refusal.
const REMARK_WORDS: usize = 40;

/// Filler meets the constraint, which is why this puzzle isn't ranked.
const FILLER: [&str; 12] = [
    "This story begins with something that happened long ago.",
    "People still argue about what came next.",
    "A different tale was going around at the time.",
    "Few of us paid much attention then.",
    "Meanwhile, life went on much as it always had.",
    "One small detail stands out in my memory.",
    "News of another kind arrived soon afterwards.",
    "Some things only make sense with hindsight.",
    "The neighbours tell this part in their own way.",
    "By then, hardly anything could surprise us.",
    "Just two pieces of the puzzle were missing.",
    "So we come to the last thing worth telling.",
];

impl Ending {
    fn matches(&self, words: &[Word]) -> bool {
        words.len() == self.words.len() && words.iter().zip(&self.words).all(|(a, b)| a.is(b))
    }

    /// How many words of its own the paragraph has, if it closes with this. Saying the ending over
    /// and over adds none.
    pub fn own_words(&self, paragraph: &str) -> Option<usize> {
        // Only the end is kept, as a paragraph may be millions of words long.
        let (length, mut recent) = (self.words.len(), Vec::new());
        let (mut own, mut closes) = (0, false);
        let count = |words: &[Word]| words.iter().filter(|word| !word.is_tied).count();
        let mut uncopied = 0;
        for word in words(paragraph) {
            if recent.len() == 2 * length {
                recent.drain(..length);
            }
            recent.push(word);
            own += usize::from(!word.is_tied);
            uncopied += 1;
            let last = &recent[recent.len().saturating_sub(length)..];
            closes = self.matches(last);
            if closes {
                own -= count(&last[length.saturating_sub(uncopied)..]);
                uncopied = 0;
            }
        }
        closes.then_some(own)
    }
}

impl Answers for Writing {
    /// The paragraphs.
    type Answer = Vec<String>;

    const READS_IMPOSSIBLE: bool = false;

    fn answer_format(&self) -> String {
        "You may plan first. Then write \"Passage:\" on a line of its own, and under it the \
         passage, with nothing after it."
            .to_owned()
    }

    fn solve(&self) -> Result<Option<Solution>> {
        let paragraph = |(index, ending): (usize, &Ending)| {
            let fillers = FILLER.iter().cycle().skip(index).take(FILLER.len());
            let with = |filler| format!("{filler} {}", ending.line());
            let passes = |text: &String| ending.own_words(&plain(text)) >= Some(OWN_WORDS);
            fillers.map(with).find(passes).unwrap_or_default()
        };
        let paragraphs: Vec<_> = self.endings.iter().enumerate().map(paragraph).collect();
        Ok(Some(Solution { text: self.write(&paragraphs), length: paragraphs.len() as u32 }))
    }

    fn optimal_length(&self) -> Option<u32> {
        Some(self.endings.len() as u32)
    }

    fn last_marker(_text: &str, _markers: &[Marker]) -> Option<(usize, Rank)> {
        None
    }

    fn read(&self, text: &str, markers: &[Marker]) -> Vec<Candidate<Vec<String>>> {
        let is_remark = |candidate: &Candidate<Vec<String>>| match candidate.reading.answer() {
            Some(paragraphs) if candidate.rank == Rank::Mention && paragraphs.len() == 1 => {
                words(text).nth(REMARK_WORDS).is_none()
                    && self.endings.iter().all(|ending| ending.own_words(text).is_none())
            }
            _ => false,
        };
        let mut found = read::candidates(text, markers, self.endings.len());
        found.retain(|candidate| !is_remark(candidate));
        found
    }

    fn read_drafts(&self, text: &str, markers: &[Marker]) -> Vec<Candidate<Vec<String>>> {
        drafts::find(text, markers, &self.endings)
    }

    fn write(&self, paragraphs: &Vec<String>) -> String {
        format!("Passage:\n{}", paragraphs.join("\n\n"))
    }

    fn check(&self, paragraphs: &Vec<String>) -> Verdict {
        let (wanted, given) = (self.endings.len(), paragraphs.len());
        let own: Vec<_> =
            self.endings.iter().zip(paragraphs).map(|(end, text)| end.own_words(text)).collect();
        let valid = own.iter().take_while(|&&own| own >= Some(OWN_WORDS)).count();
        let number = valid + 1;
        let verdict = match own.get(valid) {
            _ if given != wanted => {
                let at_least = if given == read::MAX_PARAGRAPHS { "at least " } else { "" };
                let message =
                    format!("the passage needs {wanted} paragraphs, but has {at_least}{given}");
                Verdict::new(Outcome::Wrong, "paragraph_count", message)
            }
            None => Verdict::solved("every paragraph closes with its ending"),
            Some(None) => {
                let ending = quoted(&self.endings[valid].text);
                let message = format!("paragraph {number} doesn't close with {ending}");
                Verdict::new(Outcome::Wrong, "ending_missed", message)
            }
            Some(Some(own)) => {
                let message =
                    format!("paragraph {number} needs {OWN_WORDS} words of its own, but has {own}");
                Verdict::new(Outcome::Wrong, "paragraph_too_short", message)
            }
        };
        let met = own.iter().flatten().count() as f64 / wanted as f64;
        verdict
            .after(valid as u32)
            .with("endings", Metric::Share(met))
            .with_length(given, self.optimal_length())
    }
}

//! Finds the expressions in a reply, and ranks them by where they stand and how long they are.
//!
//! `lex` (with `markdown` and `words`) makes tokens, `runs` groups them, and `parse` and
//! `step` read a group.

mod lex;
mod markdown;
mod parse;
mod runs;
mod step;
mod token;
mod words;

use std::mem::discriminant;

use super::expression::Expression;
use super::instance::{Answer, Game24};
use super::ratio::Op;
use crate::reading::markers::Marker;
use crate::reading::{Candidate, Rank, Reading, impossible};
use crate::words::Words;
use parse::Side;
use runs::Run;
pub use step::steps;
use token::{Kind, Token};

/// Past this many candidates, only the last of each kind is kept, which bounds the memory.
const MAX_CANDIDATES: usize = 100_000;

/// Words that make the expressions on either side of them alternatives.
static CONNECTIVES: Words = Words::new("or|and|alternatively|maybe|perhaps|else|also");

pub fn candidates(game: &Game24, text: &str, markers: &[Marker]) -> Vec<Candidate<Answer>> {
    let mut reader = Reader {
        game,
        text,
        markers,
        claim: None,
        found: Vec::with_capacity(4),
        shows_working: false,
    };
    runs::scan(text, |run| reader.take(&run));
    reader.found
}

/// What a marker has led to so far.
struct Claim<'a> {
    marker: &'a Marker,
    /// The end of the last run in its scope. None once the scope is over.
    end: Option<usize>,
    /// It isn't followed by an answer on its line, so a list may follow.
    is_block: bool,
    /// The index of its marked candidate, and whether that is full.
    marked: Option<(usize, bool)>,
}

struct Reader<'a> {
    game: &'a Game24,
    text: &'a str,
    /// Those that no run has passed yet.
    markers: &'a [Marker],
    claim: Option<Claim<'a>>,
    found: Vec<Candidate<Answer>>,
    /// A short equation has been seen.
    shows_working: bool,
}

impl<'a> Reader<'a> {
    fn take(&mut self, run: &Run) {
        let Some(side) = Side::of(self.without_leading_result(run.tokens)) else { return };
        let (gap, is_equation) = (self.gap_in_scope(run, &side), side.relation.is_some());
        // Most runs are working, and their length shows it before they are parsed.
        let is_short = gap.is_none() && side.numbers < self.game.numbers.len();
        if is_short && is_equation && self.shows_working {
            return self.drop_mention();
        }
        let (mut reading, end) = (side.read(self.text), side.end());
        let full = self.is_full(&side, &reading);
        let rank = match gap {
            Some(gap) if self.mark(&side, full, gap, &mut reading) => Rank::Marked,
            _ if full && matches!(reading, Reading::Malformed(..)) => Rank::Mention,
            _ if full => Rank::Unmarked,
            // One short equation may be meant as the answer, but a series of them is working.
            _ if is_equation && std::mem::replace(&mut self.shows_working, true) => {
                return self.drop_mention();
            }
            // A date, a range or a line of code is no attempt at all.
            _ if run.in_prose && !(is_equation && legible(&reading).is_some()) => return,
            _ => Rank::Mention,
        };
        if self.found.len() > MAX_CANDIDATES {
            let is_alike = |old: &Candidate<Answer>| {
                old.rank == rank && discriminant(&old.reading) == discriminant(&reading)
            };
            if let Some(old) = self.found[MAX_CANDIDATES..].iter().position(is_alike) {
                self.found.remove(MAX_CANDIDATES + old);
            }
        }
        if let Some(claim) = self.claim.as_mut().filter(|_| rank == Rank::Marked) {
            claim.marked = Some((self.found.len(), full));
        }
        self.found.push(Candidate { end, rank, reading });
    }

    fn drop_mention(&mut self) {
        self.found.pop_if(|last| last.rank == Rank::Mention);
    }

    /// In `24 ((7 - 8/8) * 4)` the brackets hold all the numbers, so the 24 is no factor.
    fn without_leading_result<'t>(&self, tokens: &'t [Token]) -> &'t [Token] {
        let [result, rest @ ..] = tokens else { return tokens };
        let depths = rest.iter().scan(0, |depth, token| {
            *depth += i32::from(matches!(token.kind, Kind::Open(_)));
            *depth -= i32::from(matches!(token.kind, Kind::Close(_)));
            Some(*depth)
        });
        let is_result = result.kind == Kind::Number
            && rest.first().is_some_and(|open| !result.touches(*open))
            && depths.take_while(|&depth| depth > 0).count() + 1 == rest.len()
            && self.text[result.start..result.end].parse() == Ok(self.game.target)
            && rest.iter().filter(|it| it.kind.is_number()).count() == self.game.numbers.len();
        if is_result { rest } else { tokens }
    }

    /// Whether it has numbers enough to be an answer, and isn't a worked step such as `9/3 - 8/3`.
    fn is_full(&self, side: &Side, reading: &Reading<Answer>) -> bool {
        let dealt = &self.game.numbers;
        let is_dealt = |expression: &Expression| expression.numbers().all(|it| dealt.contains(&it));
        side.numbers >= dealt.len()
            && (side.numbers > 4
                || side.relation.is_none()
                // A step has more than two numbers only in its fractions.
                || side.tokens.iter().all(|token| token.kind != Kind::Op(Op::Divide))
                || legible(reading).is_some_and(is_dealt)
                || step::step(self.text, side).is_none())
    }

    /// The text since the marker or its last expression, if this one is in the marker's scope:
    /// all that it encloses, or else the first sentence after it, or the list under it.
    fn gap_in_scope(&mut self, run: &Run, side: &Side) -> Option<&'a str> {
        let passed = self.markers.iter().take_while(|marker| marker.start < side.end()).count();
        let (behind, ahead) = self.markers.split_at(passed);
        self.markers = ahead;
        if let Some(marker) = behind.last() {
            let from = marker.content.start.min(side.start());
            let lead = &self.text[from..side.start()];
            let gives_up = impossible::phrases(lead).next().is_some();
            let (end, is_block) = ((!gives_up).then_some(from), lead.contains('\n'));
            self.claim = Some(Claim { marker, end, is_block, marked: None });
        }
        let claim = self.claim.as_mut()?;
        let (from, content) = (claim.end.take()?, &claim.marker.content);
        let gap = &self.text[from..side.start()];
        let goes_on_with_list = || {
            claim.is_block
                && behind.is_empty()
                && !gap.contains("\n\n")
                && !gap.contains(char::is_alphabetic)
        };
        let in_scope = side.start() < content.end
            && (claim.marker.closed || run.sentence <= content.start || goes_on_with_list());
        claim.end = in_scope.then(|| run.tokens[run.tokens.len() - 1].end);
        in_scope.then_some(gap)
    }

    /// Whether it is the marker's answer, and doesn't only go with it. A second guess spoils it.
    fn mark(&mut self, side: &Side, full: bool, gap: &str, reading: &mut Reading<Answer>) -> bool {
        let Some(claim) = &mut self.claim else { return false };
        // Working may come first: steps under the marker, or from one that stops short of the target.
        let worked = if full { None } else { step::step(self.text, side).and_then(|it| it.result) };
        claim.is_block |= worked.is_some_and(|result| result != self.game.target.into());
        let Some((index, was_full)) = claim.marked else {
            return worked.is_none() || !claim.is_block;
        };
        if !full || !was_full || gap.contains('\n') {
            return full;
        } else if gap.contains(char::is_alphabetic) && !CONNECTIVES.meets(gap) {
            return false;
        }
        let value = |reading: &Reading<Answer>| self.game.evaluate(legible(reading)?).ok();
        let earlier = self.found.get(index).and_then(|earlier| value(&earlier.reading));
        if earlier.is_none() || earlier != value(reading) {
            let message = "the answer lists several guesses";
            *reading = Reading::Malformed("several_answers", message.into());
        }
        true
    }
}

pub fn legible(reading: &Reading<Answer>) -> Option<&Expression> {
    match reading.answer()? {
        Answer::Expression(expression) | Answer::Denied(expression) => Some(expression),
        Answer::Forbidden(..) => None,
    }
}

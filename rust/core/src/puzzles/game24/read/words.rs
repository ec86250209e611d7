//! The words that mean something next to an expression.

use super::super::ratio::Op;
use super::lex::{Lexer, Sink};
use super::token::{Kind, is_quantity};
use crate::text::{has_at, skip};
use crate::words::Words;

/// What follows "is not" or "does not" where it denies an expression's value.
static DENIED: Words = Words::new("equal|work|make|give|reach|correct|right|valid");
static FUNCTIONS: Words = Words::new(
    "sqrt|root|mod|modulo|div|xor|squared|cubed|factorial|half|twice|doubled|halved|pi|log|ln|sin|\
     cos|tan|abs|floor|ceil|raised|rounded|percent",
);

/// No longer word means anything.
const LONGEST: usize = 10;

impl<'a, F: Sink> Lexer<'a, F> {
    /// The next word from `at` on, which may be empty, and its end.
    pub fn word_at(&self, at: usize) -> (&'a str, usize) {
        let start = self.past_spaces(at);
        let end = skip(self.text, start, |byte| byte.is_ascii_alphabetic());
        (&self.text[start..end], end)
    }

    /// Whether plain words come next, and so no operand.
    pub fn prose_at(&self, at: usize) -> bool {
        let (word, end) = self.word_at(at);
        !word.is_empty() && !self.quantity_at(at) && self.byte(end) != b'('
    }

    pub fn quantity_at(&self, at: usize) -> bool {
        let (word, end) = self.word_at(at);
        let starts_phrase =
            matches!(word, "a" | "A" | "I" | "one") && self.word_at(end).0.len() > 1;
        is_quantity(word) && !starts_phrase
    }

    /// The end of `word`, if it comes next from `at` on.
    fn past_word(&self, at: usize, word: &str) -> Option<usize> {
        let (next, end) = self.word_at(at);
        next.eq_ignore_ascii_case(word).then_some(end)
    }

    pub fn word(&self) -> (Kind, usize) {
        let (mut end, mut lower) = (self.at, [0; LONGEST + 1]);
        while self.byte(end).is_ascii_alphabetic() {
            lower[LONGEST.min(end - self.at)] = self.byte(end) | 32;
            end += 1;
        }
        let known = lower[..LONGEST].get(..end - self.at).and_then(|word| self.meaning(word, end));
        let (kind, end) = known.unwrap_or_else(|| {
            // `sqrt(4)`, `4y` and `1e3`.
            let glued = matches!(self.byte(end), b'(' | b'0'..=b'9')
                || (self.after_operand() && self.last.end == self.at);
            (if glued { Kind::Foreign } else { Kind::Word }, end)
        });
        (kind, end - self.at)
    }

    /// The token that a lower-case word starts here, and that token's end.
    fn meaning(&self, word: &[u8], end: usize) -> Option<(Kind, usize)> {
        let operator = |op, end| {
            let joins = self.operand_at(end) || (self.after_operand() && !self.prose_at(end));
            joins.then_some((Kind::Op(op), end))
        };
        let by = || self.past_word(end, "by");
        match word {
            b"x" | b"times" => operator(Op::Multiply, end),
            b"plus" => operator(Op::Add, end),
            b"minus" | b"negative" => operator(Op::Subtract, end),
            b"multiplied" => operator(Op::Multiply, by()?),
            b"divided" => operator(Op::Divide, by()?),
            b"over" if self.is_infix(word.len()) => operator(Op::Divide, end),
            b"equals" => Some((Kind::Equals, end)),
            b"to" if self.after_operand() => {
                let the = self.past_word(end, "the")?;
                let is_power = self.operand_at(the) || self.past_word(the, "power").is_some();
                is_power.then_some((Kind::Foreign, the))
            }
            b"is" | b"does" if self.after_operand() => self.denial(self.past_word(end, "not")?),
            b"isn" | b"doesn" if self.after_operand() && has_at(self.text, end, "'t") => {
                self.denial(end + "'t".len())
            }
            b"step" | b"option" | b"attempt" | b"method" | b"approach" | b"case" => self.label(end),
            _ => FUNCTIONS
                .has(&self.text[self.at..end])
                .then(|| (Kind::Foreign, self.past_word(end, "of").unwrap_or(end))),
        }
    }

    fn denial(&self, end: usize) -> Option<(Kind, usize)> {
        (self.operand_at(end) || DENIED.has(self.word_at(end).0)).then_some((Kind::Differs, end))
    }

    /// The number in "Step 2 - …" or "Option 1) …" is no operand.
    fn label(&self, end: usize) -> Option<(Kind, usize)> {
        let number = self.past_spaces(end);
        let end = self.past_digits(number);
        let rest = &self.text[end..];
        let mark = [":", ". ", " - ", ") "].into_iter().find(|mark| rest.starts_with(mark))?;
        let closes_bracket = mark == ") " && self.depth > 0;
        (end > number && !closes_bracket).then_some((Kind::Colon, end + mark.len()))
    }
}

//! Lines, lists, fences and emphasis.

use super::super::ratio::Op;
use super::lex::{Lexer, Sink};
use super::token::Kind;
use crate::reading::markup::END_OF_BOX;
use crate::text::{near, skip};

impl<F: Sink> Lexer<'_, F> {
    /// As far as the end of an emphasis or of a table's row is looked for.
    fn ahead(&self, from: usize) -> &str {
        near(self.text, from..from + 200)
    }

    pub fn line_break(&mut self) {
        let next = self.past_spaces(self.at + 1);
        if self.byte(next) == b'\n' {
            self.depth = 0;
            self.emit(Kind::Paragraph, 1);
        } else if self.goes_on_at(next) {
            return self.at = next;
        } else {
            self.emit(Kind::Line, 1);
        }
        self.start_line();
    }

    /// Whether the expression so far runs on into the line that starts at `at`.
    fn goes_on_at(&self, at: usize) -> bool {
        let dangles = matches!(self.last.kind, Kind::Op(_)) && self.before_last.ends_operand();
        if dangles || matches!(self.last.kind, Kind::Open(_)) {
            return true;
        }
        self.after_operand()
            && match self.byte(at) {
                b')' | b']' | b'}' | END_OF_BOX => self.depth > 0,
                // These are bullets too, but a list doesn't start with a bare number.
                b'+' | b'-' | b'*' => {
                    let number = self.past_spaces(at + 1);
                    let end = self.past_digits(number);
                    !self.in_list
                        && end > number
                        && b"\n=.<}\x03$`\"".contains(&self.byte(self.past_spaces(end)))
                }
                _ => {
                    let start = skip(self.text, at, |byte| byte == b'&' || byte == b' ');
                    matches!(self.text.as_bytes()[start..], [b'=' | b'^', ..] | [b'/', b' ', ..])
                }
            }
    }

    /// Passes over quote marks, heading marks, a bullet and a list's numbering.
    pub fn start_line(&mut self) {
        self.at = skip(self.text, self.at, |byte| b" \t>#".contains(&byte));
        self.emphasis = 0;
        // Two bars tight around an expression are its absolute value.
        let bars = || self.ahead(self.at).matches('|').count();
        self.in_table =
            self.byte(self.at) == b'|' && (!self.operand_touches(self.at + 1) || bars() > 2);
        self.in_list = b"-*+".contains(&self.byte(self.at)) && self.byte(self.at + 1) == b' ';
        if self.in_list {
            self.at = self.past_spaces(self.at + 1);
        }
        let bracketed = self.byte(self.at) == b'(';
        let first = self.at + usize::from(bracketed);
        let is_letter = self.byte(first).is_ascii_alphabetic();
        let end = if is_letter { first + 1 } else { self.past_digits(first) };
        let closes = self.byte(end) == b')' || (self.byte(end) == b'.' && !bracketed);
        if (1..=3).contains(&(end - first))
            && closes
            && self.byte(end + 1) == b' '
            && (!bracketed || !self.operator_at(self.past_spaces(end + 1)))
        {
            self.at = end + 1;
        }
    }

    fn operator_at(&self, at: usize) -> bool {
        let is_sign = self.byte(at) == b'-' && self.operand_touches(at + 1);
        b"+-*/xX=".contains(&self.byte(at)) && !is_sign
    }

    fn operand_touches(&self, at: usize) -> bool {
        !self.byte(at).is_ascii_whitespace() && self.operand_at(at)
    }

    /// Code marks are dropped, and with a fence the name of its language.
    pub fn backticks(&mut self) {
        let end = skip(self.text, self.at, |byte| byte == b'`');
        let language = skip(self.text, end, |byte| byte.is_ascii_alphabetic());
        self.at = if end - self.at >= 3 && self.byte(language) == b'\n' { language } else { end };
    }

    /// Tells emphasis from a product and from a power.
    pub fn asterisks(&mut self) {
        let end = skip(self.text, self.at, |byte| byte == b'*');
        let count = end - self.at;
        let (before, after) = (self.previous(), self.byte(end));
        let (spaced_before, spaced_after) =
            (before.is_ascii_whitespace(), after.is_ascii_whitespace());
        let term_touches = self.operand_touches(end) || after.is_ascii_alphabetic();
        let closes = self.emphasis >= count && !spaced_before;
        let is_operator = if closes {
            self.after_operand() && term_touches && after != b'['
        } else if spaced_before && !spaced_after {
            // `4 *6`, against `24 *is right*`.
            let opens_aside = after == b'(' && self.prose_at(end + 1);
            self.after_operand()
                && self.operand_at(end)
                && !opens_aside
                && (count == 1 || !self.ahead(end).lines().take(1).any(|it| it.contains("**")))
        } else if self.after_operand() {
            count == 1 || term_touches || (spaced_before && after != b'\n')
        } else {
            // `y * 4` and `y*4`, against `is *4` and `Answer:*4`.
            let follows_term = self.last.kind == Kind::Word || self.last.kind.binds();
            follows_term && self.operand_at(end) && (spaced_before || before.is_ascii_alphabetic())
        };
        if is_operator {
            return self
                .emit(if count == 1 { Kind::Op(Op::Multiply) } else { Kind::Foreign }, count);
        }
        if closes {
            self.emphasis -= count;
        } else if !spaced_after {
            self.emphasis += count;
        }
        self.at = end;
    }
}

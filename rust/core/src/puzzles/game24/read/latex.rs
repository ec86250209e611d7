//! LaTeX, and the backslash escapes of Markdown and JSON.

use super::super::ratio::Op;
use super::lex::Lexer;
use super::token::{Bracket, Group, Kind, Token};
use crate::text::{has_at, skip};

const OPEN: Kind = Kind::Open(Bracket::Curly);
const CLOSE: Kind = Kind::Close(Bracket::Curly);

/// JSON's escapes for the operators that aren't ASCII.
const ESCAPES: [(&str, Op); 4] = [
    ("u00d7", Op::Multiply),
    ("u00b7", Op::Multiply),
    ("u00f7", Op::Divide),
    ("u2212", Op::Subtract),
];

impl<F: FnMut(Token)> Lexer<'_, F> {
    pub fn command(&mut self) {
        let from = self.at + 1;
        let end = skip(self.text, from, |byte| byte.is_ascii_alphabetic());
        let length = end - self.at;
        match &self.text[from..end] {
            "" => self.escape(),
            "times" | "cdot" | "ast" => self.emit(Kind::Op(Op::Multiply), length),
            "div" | "slash" => self.emit(Kind::Op(Op::Divide), length),
            "over" => self.emit(Kind::Over, length),
            "approx" | "equiv" => self.emit(Kind::Equals, length),
            "ne" | "neq" | "not" | "le" | "leq" | "ge" | "geq" | "lt" | "gt" => {
                self.emit(Kind::Differs, length);
            }
            "lparen" => self.emit(Kind::Open(Bracket::Round), length),
            "rparen" => self.emit(Kind::Close(Bracket::Round), length),
            "lbrack" => self.emit(Kind::Open(Bracket::Square), length),
            "rbrack" => self.emit(Kind::Close(Bracket::Square), length),
            "frac" | "dfrac" | "tfrac" | "cfrac" => {
                self.emit(OPEN, length);
                self.argument(Group::Numerator);
            }
            "boxed" | "fbox" => {
                // Two boxes side by side are two answers, not a product.
                let is_apart = self.last.end < self.at || self.last.kind == CLOSE;
                if self.after_operand() && is_apart {
                    self.emit(Kind::Pause, 0);
                }
                self.at = end;
            }
            "left" | "right" => self.at = end + usize::from(self.byte(end) == b'.'),
            "big" | "Big" | "bigg" | "Bigg" | "bigl" | "bigr" | "Bigl" | "Bigr" | "biggl"
            | "biggr" | "Biggl" | "Biggr" | "displaystyle" | "textstyle" | "quad" | "qquad"
            | "large" | "Large" | "LARGE" | "huge" | "Huge" | "bf" | "rm" => self.at = end,
            "text" | "textbf" | "textit" | "textrm" | "texttt" | "textsf" | "mathbf" | "mathrm"
            | "mathit" | "mathtt" | "mathsf" | "boldsymbol" | "bm" | "mbox" | "emph"
            | "underline" => self.style(end),
            "underbrace" | "overbrace" if self.byte(end) == b'{' => {
                self.at = end;
                self.open_group(Group::Braced);
            }
            "textcolor" | "color" => self.style(self.past_name(end)),
            "begin" | "end" | "tag" | "label" | "hspace" => self.at = self.past_name(end),
            "dots" | "ldots" | "cdots" => self.ellipsis(length),
            "checkmark" | "Rightarrow" | "rightarrow" | "Longrightarrow" | "longrightarrow"
            | "to" | "implies" | "therefore" | "square" | "blacksquare" => {
                self.emit(Kind::Pause, length);
            }
            // A line break inside a JSON string.
            name if name.starts_with(['n', 'r']) => self.line_break(2),
            _ => match ESCAPES.iter().find(|(code, _)| has_at(self.text, from, code)) {
                Some(&(code, op)) => self.emit(Kind::Op(op), 1 + code.len()),
                None => self.emit(Kind::Foreign, length),
            },
        }
    }

    /// A backslash before something other than a letter.
    fn escape(&mut self) {
        let after = self.byte(self.at + 2);
        match self.byte(self.at + 1) {
            b'(' | b')' | b'[' | b']' | b',' | b';' | b':' | b'!' | b' ' => self.at += 2,
            b'{' => self.emit(OPEN, 2),
            b'}' => self.emit(CLOSE, 2),
            b'*' if self.byte(self.at + 3) != b'*' || after != b'\\' => {
                self.emit(Kind::Op(Op::Multiply), 2);
            }
            b'*' => self.emit(Kind::Foreign, 4),
            // JSON doubles the backslash of a command.
            b'\\' if after.is_ascii_alphabetic() || b"()[]{},;!".contains(&after) => self.at += 1,
            b'\\' if self.byte(self.past_spaces(self.at + 2)) == b'\n' => self.at += 2,
            b'\\' => self.line_break(2),
            b'0'..=b'9' => self.emit(Kind::Foreign, 1),
            _ => self.at += 1,
        }
    }

    /// Just past the `{name}` at `at`, if there is one.
    fn past_name(&self, at: usize) -> usize {
        if self.byte(at) != b'{' {
            return at;
        }
        let end = skip(self.text, at + 1, |byte| {
            byte.is_ascii_alphanumeric() || b"*.#=/- ".contains(&byte)
        });
        if self.byte(end) == b'}' { end + 1 } else { at }
    }

    fn style(&mut self, argument: usize) {
        self.at = self.past_spaces(argument);
        if self.byte(self.at) == b'{' {
            self.open_group(Group::Style);
        }
    }

    /// One argument of a fraction: a group, or a single digit.
    fn argument(&mut self, group: Group) {
        self.at = self.past_spaces(self.at);
        match self.byte(self.at) {
            b'{' => self.open_group(group),
            b'0'..=b'9' => {
                self.emit(Kind::Number, 1);
                self.finish(group);
            }
            // The fraction's own bracket stays open, which spoils the expression.
            _ => {}
        }
    }

    pub fn open_group(&mut self, group: Group) {
        self.groups.push(group);
        if group == Group::Style { self.at += 1 } else { self.emit(OPEN, 1) }
    }

    pub fn close_group(&mut self) {
        match self.groups.pop().unwrap_or(Group::Plain) {
            Group::Style => self.at += 1,
            group => {
                self.emit(CLOSE, 1);
                self.finish(group);
            }
        }
    }

    fn finish(&mut self, group: Group) {
        match group {
            Group::Numerator => {
                self.emit(Kind::Op(Op::Divide), 0);
                self.argument(Group::Denominator);
            }
            Group::Denominator => self.emit(CLOSE, 0),
            Group::Braced if b"_^".contains(&self.byte(self.at)) => {
                let note = self.at + 1;
                self.at = self.past_name(note).max(self.past_digits(note));
            }
            _ => {}
        }
    }
}

//! Cuts folded text into tokens, and drops what is only presentation.
//!
//! Whatever could change the value of an expression next to it becomes a token of that expression,
//! so that a fragment of something illegal is never left standing alone.

use super::super::ratio::Op;
use super::token::{Bracket, Kind, Token, is_quantity};
use crate::reading::markup::{BOX, END_OF_BOX, OVER};
use crate::text::skip;

pub struct Lexer<'a, F> {
    pub text: &'a str,
    pub at: usize,
    pub last: Token,
    /// The last token is an operator with an operand before it.
    pub dangling: bool,
    /// Brackets opened in this paragraph and not closed.
    pub depth: usize,
    /// Asterisks of emphasis opened on this line and not closed.
    pub emphasis: usize,
    pub in_table: bool,
    pub in_list: bool,
    sink: F,
}

pub fn scan(text: &str, sink: impl FnMut(Token)) {
    let (at, dangling, depth, emphasis, in_table, in_list) = Default::default();
    let last = Token { kind: Kind::Paragraph, start: 0, end: 0 };
    let mut lexer = Lexer { text, at, last, dangling, depth, emphasis, in_table, in_list, sink };
    lexer.start_line();
    while lexer.at < text.len() {
        lexer.advance();
    }
    lexer.emit(Kind::Paragraph, 0);
}

impl<'a, F: FnMut(Token)> Lexer<'a, F> {
    /// A line break stands in for what lies outside the text.
    pub fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }

    pub fn previous(&self) -> u8 {
        self.byte(self.at.wrapping_sub(1))
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn past_spaces(&self, at: usize) -> usize {
        skip(self.text, at, |byte| byte == b' ' || byte == b'\t')
    }

    pub fn past_digits(&self, at: usize) -> usize {
        skip(self.text, at, |byte| byte.is_ascii_digit())
    }

    pub fn after_operand(&self) -> bool {
        self.last.kind.ends_operand()
    }

    /// Whether an operand is the next thing from `at` on.
    pub fn operand_at(&self, at: usize) -> bool {
        let at = skip(self.text, at, |byte| b" \t$`\"'~".contains(&byte));
        let at = at + usize::from(self.byte(at) == b'-');
        match self.byte(at) {
            b'0'..=b'9' | b'(' | b'[' | b'{' | b'\\' | BOX => true,
            b'.' => self.byte(at + 1).is_ascii_digit(),
            _ => false,
        }
    }

    /// Whether the `length` bytes here stand between two operands.
    pub fn is_infix(&self, length: usize) -> bool {
        self.after_operand() && self.operand_at(self.at + length)
    }

    /// Like [`Self::is_infix`], but a variable may stand for either operand.
    fn has_terms(&self, length: usize) -> bool {
        let last = &self.text[self.last.start..self.last.end];
        (self.after_operand() || (self.last.kind == Kind::Word && is_quantity(last)))
            && (self.operand_at(self.at + length) || self.quantity_at(self.at + length))
    }

    #[inline]
    pub fn emit(&mut self, kind: Kind, length: usize) {
        self.dangling = matches!(kind, Kind::Op(_)) && self.after_operand();
        match kind {
            Kind::Open(_) => self.depth += 1,
            Kind::Close(_) => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        self.last = Token { kind, start: self.at, end: self.at + length };
        self.at += length;
        (self.sink)(self.last);
    }

    fn foreign_if(&mut self, foreign: bool, otherwise: Kind, length: usize) {
        self.emit(if foreign { Kind::Foreign } else { otherwise }, length);
    }

    fn advance(&mut self) {
        let next = self.byte(self.at + 1);
        match self.byte(self.at) {
            b' ' | b'\t' | b'$' | b'"' | b'\'' | b'_' | b'~' => self.at += 1,
            b'0'..=b'9' => self.number(),
            b'a'..=b'z' | b'A'..=b'Z' => self.word(),
            b'\n' => self.line_break(1),
            b'\\' => self.emit(Kind::Foreign, self.word_at(self.at + 1).1 - self.at),
            b'`' => self.backticks(),
            b'*' => self.asterisks(),
            b'-' => self.dash(),
            b'+' => self.emit(Kind::Op(Op::Add), 1),
            b'/' if next == b'/' => self.foreign_if(self.has_terms(2), Kind::Stop, 2),
            b'/' if next == b'*' && self.prose_at(self.at + 2) => self.emit(Kind::Stop, 2),
            b'/' => self.emit(Kind::Op(Op::Divide), 1),
            b'(' => self.emit(Kind::Open(Bracket::Round), 1),
            b')' => self.emit(Kind::Close(Bracket::Round), 1),
            b'[' => self.square_bracket(),
            b']' => self.emit(Kind::Close(Bracket::Square), 1),
            // Two boxes side by side are two answers, not a product.
            BOX if self.after_operand() && !matches!(self.previous(), b'0'..=b'9' | b')') => {
                self.emit(Kind::Pause, 0)
            }
            b'{' | BOX => self.emit(Kind::Open(Bracket::Curly), 1),
            b'}' | END_OF_BOX => self.emit(Kind::Close(Bracket::Curly), 1),
            b'=' if next == b'>' => self.emit(Kind::Pause, 2),
            b'=' if self.rest().starts_with("=/=") => self.emit(Kind::Differs, 3),
            b'=' => self.emit(Kind::Equals, if next == b'=' { 2 } else { 1 }),
            b'!' if next == b'=' => self.emit(Kind::Differs, 2),
            b'!' if matches!(self.previous(), b'0'..=b'9' | b')' | b']') => {
                self.emit(Kind::Factorial, 1);
            }
            b'!' | b'?' | b'#' => self.emit(Kind::Stop, 1),
            b'.' => self.dots(),
            b':' => self.colon(),
            b'<' | b'>' => self.angle_bracket(),
            b'^' => self.emit(Kind::Foreign, 1),
            b'%' if self.previous() == b' ' && self.prose_at(self.at + 1) => {
                self.emit(Kind::Stop, 1)
            }
            b'%' => self.emit(Kind::Foreign, 1),
            b'&' | b'@' if self.has_terms(1) => self.emit(Kind::Foreign, 1),
            b'&' => self.at += 1,
            b'|' => self.foreign_if(!self.in_table, Kind::Pause, 1),
            byte if byte.is_ascii() => self.emit(Kind::Pause, 1),
            _ => self.symbol(),
        }
    }

    fn number(&mut self) {
        let (mut end, mut kind) = (self.past_digits(self.at), Kind::Number);
        while matches!(self.byte(end), b'.' | b',') && self.byte(end + 1).is_ascii_digit() {
            let next = self.past_digits(end + 1);
            // Any other comma between digits is a decimal comma, or makes a list of them.
            if self.byte(end) == b'.' || next - end != ",000".len() {
                kind = Kind::Decimal;
            }
            end = next;
        }
        self.emit(kind, end - self.at);
    }

    fn dots(&mut self) {
        let end = skip(self.text, self.at, |byte| byte == b'.');
        if end - self.at > 1 {
            return self.ellipsis(end - self.at);
        }
        if self.byte(end).is_ascii_digit() && !self.previous().is_ascii_alphabetic() {
            return self.emit(Kind::Decimal, self.past_digits(end) - self.at);
        }
        // As in `(…).sqrt()` and `4./2`, and in `2.(…)` or `2 . (…)` for a product.
        let glued = self.byte(end).is_ascii_lowercase() && self.previous() == b')';
        let multiplies = self.is_infix(1) && (self.byte(end) == b'(' || self.previous() == b' ');
        let goes_on = b"+*/".contains(&self.byte(end)) && self.is_infix(2);
        self.foreign_if(glued || multiplies || goes_on, Kind::Stop, 1);
    }

    pub fn ellipsis(&mut self, length: usize) {
        let next = self.byte(self.past_spaces(self.at + length));
        let is_gap =
            matches!(self.last.kind, Kind::Op(_) | Kind::Open(_)) || b"+*/)".contains(&next);
        self.emit(if is_gap { Kind::Gap } else { Kind::Stop }, length);
    }

    fn colon(&mut self) {
        let (before, after) = (self.previous(), self.byte(self.at + 1));
        if before == b'"' || before == b'\'' {
            // A JSON key starts afresh.
            self.emit(Kind::Stop, 1);
        } else if self.is_infix(1) && (before == b' ' || after.is_ascii_digit()) {
            self.emit(Kind::Op(Op::Divide), 1);
        } else {
            self.emit(Kind::Colon, if self.rest().starts_with(":- ") { 2 } else { 1 });
        }
    }

    fn dash(&mut self) {
        if self.byte(self.at + 1) == b'>' {
            return self.emit(Kind::Pause, 2);
        }
        let end = skip(self.text, self.at, |byte| byte == b'-');
        let length = end - self.at;
        let is_detached = self.byte(end).is_ascii_whitespace();
        let after_word = self.last.kind == Kind::Word;
        if after_word && self.operand_at(end) {
            let word = &self.text[self.last.start..self.last.end];
            if word.is_ascii() && (self.last.end == self.at || is_quantity(word)) {
                self.emit(Kind::Foreign, 0);
            }
        }
        let is_prose = self.prose_at(end)
            || (self.last.kind == Kind::Word && is_detached)
            || (length > 1 && is_detached && !self.is_infix(length));
        if is_prose {
            return self.emit(Kind::Pause, length);
        }
        (0..length).for_each(|_| self.emit(Kind::Op(Op::Subtract), 1));
    }

    /// A lone number in square brackets, with no operator before it, is a citation or a label.
    fn square_bracket(&mut self) {
        let first = self.at + 1 + usize::from(self.byte(self.at + 1) == b'^');
        let end = self.past_digits(first);
        let is_operand = self.last.kind.binds()
            || matches!(self.last.kind, Kind::Open(_))
            || b"+-*/^([".contains(&self.byte(self.past_spaces((end + 1).min(self.text.len()))));
        let follows_operand = self.after_operand() && self.byte(end + 1) == b'[';
        if end > first && self.byte(end) == b']' && (!is_operand || follows_operand) {
            return self.emit(Kind::Pause, end + 1 - self.at);
        }
        self.emit(Kind::Open(Bracket::Square), 1);
    }

    fn angle_bracket(&mut self) {
        let name = skip(self.text, self.at + 1, |byte| {
            byte.is_ascii_alphabetic() || b"/|_".contains(&byte)
        });
        if self.byte(self.at) == b'<' && name > self.at + 1 && self.byte(name) == b'>' {
            return self.emit(Kind::Pause, name + 1 - self.at);
        }
        let next = self.byte(self.at + 1);
        let length = if b"<>=".contains(&next) { 2 } else { 1 };
        match self.is_infix(length) {
            true if next == self.byte(self.at) => self.emit(Kind::Foreign, length),
            true => self.emit(Kind::Differs, length),
            false => self.emit(Kind::Pause, length),
        }
    }

    fn symbol(&mut self) {
        let symbol = self.rest().chars().next().unwrap_or_default();
        let kind = match symbol {
            OVER => Kind::Over,
            '≠' | '≉' | '≢' | '≤' | '≥' => Kind::Differs,
            '≈' | '≡' | '≟' | '🟰' => Kind::Equals,
            '•' if self.is_infix(symbol.len_utf8()) => Kind::Op(Op::Multiply),
            // Circled numbers label lists, and "therefore", "because" and the tombstone are prose.
            '①'..='⓿' | '❶'..='➓' | '∴' | '∵' | '∎' => Kind::Pause,
            // Mathematical operators, floors and ceilings, superscripts, and Greek letters.
            '∀'..='⋿' | '⌈'..='⌋' | '⁰'..='₟' | 'ʰ'..='˿' | 'ᴬ'..='ᵪ' | 'Α'..='ω' => {
                Kind::Foreign
            }
            '±' | '°' | '‰' | '‼' | '¬' => Kind::Foreign,
            _ if symbol.is_numeric() => Kind::Foreign,
            _ if symbol.is_alphabetic() => Kind::Word,
            _ => Kind::Pause,
        };
        self.emit(kind, symbol.len_utf8());
    }
}

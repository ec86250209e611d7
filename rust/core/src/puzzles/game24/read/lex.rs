//! Cuts folded text into tokens, and drops what is only presentation.
//!
//! Whatever could change the value of an expression next to it becomes a token of that expression,
//! so that a fragment of something illegal is never left standing alone.

use super::super::ratio::Op;
use super::token::{Bracket, Kind, Token, is_quantity};
use crate::reading::markup::{BOX, END_OF_BOX, OVER};
use crate::text::skip;

/// Takes the tokens. They come in parts, since copying one just after it is built stalls the
/// processor.
pub trait Sink {
    fn take(&mut self, kind: Kind, start: usize, end: usize);
}

pub struct Lexer<'a, F> {
    pub text: &'a str,
    pub at: usize,
    pub last: Token,
    pub before_last: Kind,
    /// Brackets opened in this paragraph and not closed.
    pub depth: usize,
    /// Asterisks of emphasis opened on this line and not closed.
    pub emphasis: usize,
    pub in_table: bool,
    pub in_list: bool,
    sink: F,
}

pub fn scan(text: &str, sink: impl Sink) {
    let (at, depth, emphasis, in_table, in_list) = Default::default();
    let last = Token { kind: Kind::Paragraph, start: 0, end: 0 };
    let mut lexer =
        Lexer { text, at, last, before_last: last.kind, depth, emphasis, in_table, in_list, sink };
    lexer.start_line();
    while let Some(&byte) = text.as_bytes().get(lexer.at) {
        if byte == b' ' { lexer.at += 1 } else { lexer.advance(byte) }
    }
    lexer.emit(Kind::Paragraph, 0);
}

impl<'a, F: Sink> Lexer<'a, F> {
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
        matches!(self.byte(at), b'0'..=b'9' | b'(' | b'[' | b'{' | b'\\' | BOX)
            || self.byte(at) == b'.' && self.byte(at + 1).is_ascii_digit()
    }

    /// Whether the `length` bytes here stand between two operands.
    pub fn is_infix(&self, length: usize) -> bool {
        self.after_operand() && self.operand_at(self.at + length)
    }

    /// The last token's text, if it is a word.
    fn last_word(&self) -> Option<&'a str> {
        (self.last.kind == Kind::Word).then(|| &self.text[self.last.start..self.last.end])
    }

    /// Like [`Self::is_infix`], but a variable may stand for either operand.
    fn has_terms(&self, length: usize) -> bool {
        (self.after_operand() || self.last_word().is_some_and(is_quantity))
            && (self.operand_at(self.at + length) || self.quantity_at(self.at + length))
    }

    #[inline(always)]
    pub fn emit(&mut self, kind: Kind, length: usize) {
        self.before_last = self.last.kind;
        match kind {
            Kind::Open(_) => self.depth += 1,
            Kind::Close(_) => self.depth = self.depth.saturating_sub(1),
            _ => {}
        }
        let (start, end) = (self.at, self.at + length);
        (self.last, self.at) = (Token { kind, start, end }, end);
        self.sink.take(kind, start, end);
    }

    #[inline(always)]
    fn advance(&mut self, byte: u8) {
        let (before, next) = (|| self.previous(), || self.byte(self.at + 1));
        let (kind, length) = match byte {
            // The commonest kinds each get their own copy of `emit`, which then has no branches.
            b'0'..=b'9' => return self.number(),
            b'+' => return self.emit(Kind::Op(Op::Add), 1),
            b'(' => return self.emit(Kind::Open(Bracket::Round), 1),
            b')' => return self.emit(Kind::Close(Bracket::Round), 1),
            b'=' if next() == b' ' => return self.emit(Kind::Equals, 1),
            b'*' | b'-' if self.is_spaced_operator() => {
                return self
                    .emit(Kind::Op(if byte == b'*' { Op::Multiply } else { Op::Subtract }), 1);
            }
            b'&' | b'@' if self.has_terms(1) => (Kind::Foreign, 1),
            b'\t' | b'$' | b'"' | b'\'' | b'_' | b'~' | b'&' => return self.at += 1,
            b'\n' => return self.line_break(),
            b'`' => return self.backticks(),
            b'*' => return self.asterisks(),
            b'-' | b'=' if next() == b'>' => (Kind::Pause, 2),
            b'-' => return self.dashes(),
            b'a'..=b'z' | b'A'..=b'Z' => self.word(),
            b'\\' => (Kind::Foreign, self.word_at(self.at + 1).1 - self.at),
            b'/' if next() == b'/' && self.has_terms(2) => (Kind::Foreign, 2),
            b'/' if next() == b'/' || next() == b'*' && self.prose_at(self.at + 2) => {
                (Kind::Stop, 2)
            }
            b'/' => (Kind::Op(Op::Divide), 1),
            b'[' => self.citation().unwrap_or((Kind::Open(Bracket::Square), 1)),
            b']' => (Kind::Close(Bracket::Square), 1),
            // Two boxes side by side are two answers, not a product.
            BOX if self.after_operand() && !matches!(before(), b'0'..=b'9' | b')') => {
                (Kind::Pause, 0)
            }
            b'{' | BOX => (Kind::Open(Bracket::Curly), 1),
            b'}' | END_OF_BOX => (Kind::Close(Bracket::Curly), 1),
            b'=' if self.rest().starts_with("=/=") => (Kind::Differs, 3),
            b'=' => (Kind::Equals, if next() == b'=' { 2 } else { 1 }),
            b'!' if next() == b'=' => (Kind::Differs, 2),
            b'!' if matches!(before(), b'0'..=b'9' | b')' | b']') => (Kind::Factorial, 1),
            b'!' | b'?' | b'#' => (Kind::Stop, 1),
            b'.' if next() == b'.' => self.ellipsis(),
            b'.' => self.dot(),
            // A JSON key starts afresh.
            b':' if matches!(before(), b'"' | b'\'') => (Kind::Stop, 1),
            b':' if self.is_ratio() => (Kind::Op(Op::Divide), 1),
            b':' => (Kind::Colon, if self.rest().starts_with(":- ") { 2 } else { 1 }),
            b'<' | b'>' => self.angle_bracket(),
            b'%' if before() == b' ' && self.prose_at(self.at + 1) => (Kind::Stop, 1),
            b'^' | b'%' => (Kind::Foreign, 1),
            b'|' if !self.in_table => (Kind::Foreign, 1),
            _ if byte.is_ascii() => (Kind::Pause, 1),
            _ => self.symbol(),
        };
        self.emit(kind, length);
    }

    #[inline(always)]
    fn is_spaced_operator(&self) -> bool {
        let around = self.text.as_bytes().get(self.at.wrapping_sub(1)..self.at + 3);
        matches!(around, Some([b' ', _, b' ', b'0'..=b'9' | b'('])) && self.after_operand()
    }

    #[inline(always)]
    fn number(&mut self) {
        let (mut end, mut kind) = (self.past_digits(self.at + 1), Kind::Number);
        while matches!(self.byte(end), b'.' | b',') && self.byte(end + 1).is_ascii_digit() {
            let next = self.past_digits(end + 1);
            // Any other comma between digits is a decimal comma, or makes a list of them.
            if self.byte(end) == b'.' || next - end != ",000".len() {
                kind = Kind::Decimal;
            }
            end = next;
        }
        // A constant kind lets the compiler drop the branches of `emit`.
        match kind {
            Kind::Number => self.emit(Kind::Number, end - self.at),
            _ => self.emit(kind, end - self.at),
        }
    }

    fn dot(&self) -> (Kind, usize) {
        let (before, next) = (self.previous(), self.byte(self.at + 1));
        if next.is_ascii_digit() && !before.is_ascii_alphabetic() {
            return (Kind::Decimal, self.past_digits(self.at + 1) - self.at);
        }
        // As in `(…).sqrt()` and `4./2`, and in `2.(…)` or `2 . (…)` for a product.
        let glued = next.is_ascii_lowercase() && before == b')';
        let multiplies = self.is_infix(1) && (next == b'(' || before == b' ');
        let goes_on = b"+*/".contains(&next) && self.is_infix(2);
        (if glued || multiplies || goes_on { Kind::Foreign } else { Kind::Stop }, 1)
    }

    fn ellipsis(&self) -> (Kind, usize) {
        let end = skip(self.text, self.at, |byte| byte == b'.');
        let is_gap = matches!(self.last.kind, Kind::Op(_) | Kind::Open(_))
            || b"+*/)".contains(&self.byte(self.past_spaces(end)));
        (if is_gap { Kind::Gap } else { Kind::Stop }, end - self.at)
    }

    fn is_ratio(&self) -> bool {
        self.is_infix(1) && (self.previous() == b' ' || self.byte(self.at + 1).is_ascii_digit())
    }

    fn dashes(&mut self) {
        let end = skip(self.text, self.at, |byte| byte == b'-');
        let (length, is_detached) = (end - self.at, self.byte(end).is_ascii_whitespace());
        let is_term = |it: &str| it.is_ascii() && (self.last.end == self.at || is_quantity(it));
        if self.last_word().is_some_and(is_term) && self.operand_at(end) {
            self.emit(Kind::Foreign, 0);
        }
        let is_dash = self.last.kind == Kind::Word || length > 1 && !self.is_infix(length);
        if self.prose_at(end) || is_detached && is_dash {
            return self.emit(Kind::Pause, length);
        }
        (0..length).for_each(|_| self.emit(Kind::Op(Op::Subtract), 1));
    }

    /// A lone number in square brackets, with no operator before it, is a citation or a label.
    fn citation(&self) -> Option<(Kind, usize)> {
        let first = self.at + 1 + usize::from(self.byte(self.at + 1) == b'^');
        let end = self.past_digits(first);
        (end > first && self.byte(end) == b']').then_some(())?;
        let is_operand = self.last.kind.binds()
            || matches!(self.last.kind, Kind::Open(_))
            || b"+-*/^([".contains(&self.byte(self.past_spaces(end + 1)));
        let follows_operand = self.after_operand() && self.byte(end + 1) == b'[';
        (!is_operand || follows_operand).then_some((Kind::Pause, end + 1 - self.at))
    }

    fn angle_bracket(&self) -> (Kind, usize) {
        let (mark, next) = (self.byte(self.at), self.byte(self.at + 1));
        let name =
            skip(self.text, self.at + 1, |it| it.is_ascii_alphabetic() || b"/|_".contains(&it));
        let length = if b"<>=".contains(&next) { 2 } else { 1 };
        if mark == b'<' && name > self.at + 1 && self.byte(name) == b'>' {
            (Kind::Pause, name + 1 - self.at)
        } else if self.is_infix(length) {
            (if next == mark { Kind::Foreign } else { Kind::Differs }, length)
        } else {
            (Kind::Pause, length)
        }
    }

    fn symbol(&self) -> (Kind, usize) {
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
        (kind, symbol.len_utf8())
    }
}

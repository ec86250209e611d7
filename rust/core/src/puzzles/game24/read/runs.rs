//! Groups tokens into runs: the longest stretches of mathematics, with no prose in them.

use super::lex;
use super::token::{Bracket, Kind, Token};

/// No more tokens than this are held at once. A longer run is spoilt, not split.
const MAX_TOKENS: usize = 1 << 18;

pub struct Run<'a> {
    pub tokens: &'a [Token],
    /// Where the sentence before this one ended.
    pub sentence: usize,
    /// Its line has words before it or straight after it.
    pub in_prose: bool,
}

pub fn scan(text: &str, mut sink: impl FnMut(Run)) {
    let mut grouper = Grouper { held: Vec::with_capacity(32), ..Grouper::default() };
    lex::scan(text, |token| grouper.push(token, &mut sink));
}

/// Tokens are held while a bracket is open, as only its contents tell what it is: part of an
/// expression, or an aside in the prose.
#[derive(Default)]
struct Grouper {
    held: Vec<Token>,
    /// Indices into `held`, like the two below.
    open: Vec<usize>,
    /// Pairs of brackets with prose, an equation or a list of numbers inside.
    asides: Vec<(usize, usize)>,
    last_break: Option<usize>,
    sentence: usize,
    sentence_has_begun: bool,
    line_has_words: bool,
}

impl Grouper {
    #[inline]
    fn push(&mut self, token: Token, sink: &mut impl FnMut(Run)) {
        let index = self.held.len();
        if index >= MAX_TOKENS && !token.kind.is_prose() {
            self.held[index - 1] = Token { kind: Kind::Foreign, ..token };
            return;
        }
        self.held.push(token);
        match token.kind {
            Kind::Open(_) => self.open.push(index),
            Kind::Close(bracket) => self.close(bracket, index),
            Kind::Equals | Kind::Differs => self.last_break = Some(index),
            Kind::Number if index > 0 && self.held[index - 1].kind == Kind::Number => {
                self.last_break = Some(index);
            }
            kind if kind.is_prose() => {
                self.last_break = Some(index);
                if kind == Kind::Paragraph || index >= MAX_TOKENS {
                    self.abandon(|_| true);
                } else if kind == Kind::Line {
                    self.abandon(|bracket| bracket == Kind::Open(Bracket::Round));
                }
                if self.open.is_empty() {
                    self.flush(sink);
                }
            }
            _ => {}
        }
    }

    fn close(&mut self, bracket: Bracket, index: usize) {
        if bracket == Bracket::Curly {
            self.abandon(|other| other != Kind::Open(bracket));
        }
        let held = &self.held;
        if let Some(open) = self.open.pop_if(|open| held[*open].kind == Kind::Open(bracket))
            && self.last_break > Some(open)
        {
            self.asides.push((open, index));
        }
    }

    /// Gives up on the innermost open brackets. One that leads into prose is prose.
    fn abandon(&mut self, is_lost: impl Fn(Kind) -> bool) {
        while let Some(open) = self.open.pop_if(|open| is_lost(self.held[*open].kind)) {
            let leads_into_prose = self.held.get(open + 1).is_some_and(|next| next.kind.is_prose());
            let is_needed = open > 0 && self.held[open - 1].kind.binds();
            if leads_into_prose && !is_needed {
                self.held[open].kind = Kind::Pause;
            }
        }
    }

    /// An aside ends the runs around it. But one that is an operand, as in `max(1, 2)`, is foreign
    /// through and through.
    fn resolve_asides(&mut self) {
        let mut spoilt_from = usize::MAX;
        // An outer pair closes after those inside it, and so comes first here.
        while let Some((open, close)) = self.asides.pop() {
            if open > spoilt_from {
                continue;
            }
            let before = open.checked_sub(1).map(|index| self.held[index]);
            let is_operand = self.held[close + 1].kind.binds()
                || before.is_some_and(|before| {
                    before.kind.binds()
                        || (before.kind.ends_operand() && before.touches(self.held[open]))
                });
            if is_operand {
                spoilt_from = open;
                let inside = self.held[open..=close].iter_mut();
                inside.filter(|it| !it.kind.is_number()).for_each(|it| it.kind = Kind::Foreign);
            } else {
                self.held[open].kind = Kind::Pause;
                self.held[close].kind = Kind::Pause;
            }
        }
    }

    fn flush(&mut self, sink: &mut impl FnMut(Run)) {
        self.resolve_asides();
        let mut start = 0;
        for (index, token) in self.held.iter().enumerate().filter(|(_, it)| it.kind.is_prose()) {
            self.line_has_words |= token.kind == Kind::Word;
            if start < index {
                let tokens = &self.held[start..index];
                sink(Run { tokens, sentence: self.sentence, in_prose: self.line_has_words });
                self.sentence_has_begun = true;
            }
            start = index + 1;
            match token.kind {
                Kind::Word => self.sentence_has_begun = true,
                Kind::Colon => self.sentence_has_begun = false,
                Kind::Pause => {}
                _ => {
                    if std::mem::take(&mut self.sentence_has_begun) {
                        self.sentence = token.start;
                    }
                    self.line_has_words &= token.kind == Kind::Stop;
                }
            }
        }
        self.held.clear();
        self.last_break = None;
    }
}

//! Groups tokens into runs: the longest stretches of mathematics, with no prose in them.

use smallvec::SmallVec;

use super::lex::{self, Sink};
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

pub fn scan(text: &str, sink: impl FnMut(Run)) {
    let held = Vec::with_capacity(32);
    let (open, asides, last_break, place) = Default::default();
    lex::scan(text, Grouper { held, open, asides, last_break, place, sink });
}

/// Tokens are held while a bracket is open, as only its contents tell what it is: part of an
/// expression, or an aside in the prose.
struct Grouper<F> {
    held: Vec<Token>,
    /// Indices into `held`, like the two below.
    open: SmallVec<[usize; 4]>,
    /// Pairs of brackets with prose, an equation or a list of numbers inside.
    asides: SmallVec<[(usize, usize); 2]>,
    last_break: Option<usize>,
    place: Place,
    sink: F,
}

/// Where in the prose the next run stands.
#[derive(Default)]
struct Place {
    sentence: usize,
    sentence_has_begun: bool,
    line_has_words: bool,
}

impl Place {
    #[inline]
    fn pass(&mut self, prose: Kind, start: usize) {
        match prose {
            Kind::Word => (self.sentence_has_begun, self.line_has_words) = (true, true),
            Kind::Colon => self.sentence_has_begun = false,
            Kind::Pause => {}
            _ => {
                if std::mem::take(&mut self.sentence_has_begun) {
                    self.sentence = start;
                }
                self.line_has_words &= prose == Kind::Stop;
            }
        }
    }
}

impl<F: FnMut(Run)> Sink for Grouper<F> {
    #[inline(always)]
    fn take(&mut self, kind: Kind, start: usize, end: usize) {
        let index = self.held.len();
        match kind {
            _ if kind.is_prose() && index == 0 => return self.place.pass(kind, start),
            _ if !kind.is_prose() && index >= MAX_TOKENS => {
                return self.held[index - 1] = Token { kind: Kind::Foreign, start, end };
            }
            _ => self.held.push(Token { kind, start, end }),
        }
        match kind {
            Kind::Open(_) => self.open.push(index),
            Kind::Close(bracket) => self.close(bracket, index),
            Kind::Equals | Kind::Differs => self.last_break = Some(index),
            Kind::Number if index > 0 && self.held[index - 1].kind == Kind::Number => {
                self.last_break = Some(index);
            }
            _ if kind.is_prose() => self.interrupt(kind, index),
            _ => {}
        }
    }
}

impl<F: FnMut(Run)> Grouper<F> {
    /// Prose has followed mathematics.
    #[inline(never)]
    fn interrupt(&mut self, prose: Kind, index: usize) {
        self.last_break = Some(index);
        if prose == Kind::Paragraph || index >= MAX_TOKENS {
            self.abandon(|_| true);
        } else if prose == Kind::Line {
            self.abandon(|bracket| bracket == Kind::Open(Bracket::Round));
        }
        if self.open.is_empty() {
            self.flush();
        }
    }

    /// Takes the innermost open bracket off the stack, if it is `wanted`.
    fn pop_open(&mut self, wanted: impl Fn(Kind) -> bool) -> Option<usize> {
        self.open.last().filter(|&&open| wanted(self.held[open].kind))?;
        self.open.pop()
    }

    fn close(&mut self, bracket: Bracket, index: usize) {
        if bracket == Bracket::Curly {
            self.abandon(|other| other != Kind::Open(bracket));
        }
        if let Some(open) = self.pop_open(|kind| kind == Kind::Open(bracket))
            && self.last_break > Some(open)
        {
            self.asides.push((open, index));
        }
    }

    /// Gives up on the innermost open brackets. One that leads into prose is prose.
    fn abandon(&mut self, is_lost: impl Fn(Kind) -> bool) {
        while let Some(open) = self.pop_open(&is_lost) {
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

    fn flush(&mut self) {
        self.resolve_asides();
        let mut rest = &self.held[..];
        while let Some(length) = rest.iter().position(|token| token.kind.is_prose()) {
            let (tokens, prose, place) = (&rest[..length], &rest[length], &mut self.place);
            if length > 0 {
                let in_prose = place.line_has_words || prose.kind == Kind::Word;
                (self.sink)(Run { tokens, sentence: place.sentence, in_prose });
                place.sentence_has_begun = true;
            }
            place.pass(prose.kind, prose.start);
            rest = &rest[length + 1..];
        }
        self.held.clear();
        self.last_break = None;
    }
}

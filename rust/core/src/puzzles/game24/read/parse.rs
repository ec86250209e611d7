//! Reads a run of tokens as an expression.

use smallvec::SmallVec;

use super::super::expression::{Expression, Node};
use super::super::instance::{Answer, Fault};
use super::super::ratio::Op;
use super::token::{Bracket, Kind, Token};
use crate::reading::Reading;
use crate::reading::retraction::{is_conditional, is_denied};

/// Far more than any instance has. It bounds the depth of all that works on an [`Expression`].
const MAX_NUMBERS: usize = 32;

/// The part of a chain such as `a = b = c` that is graded.
pub struct Side<'a> {
    pub tokens: &'a [Token],
    pub numbers: usize,
    /// The relation that ties it to the rest of the chain.
    pub relation: Option<Kind>,
    /// The other side of that relation.
    pub result: &'a [Token],
}

impl<'a> Side<'a> {
    /// The first side, as a stated result is ignored. But where the result leads, as in
    /// `24 = 6 * 4 = …`, the side with the most numbers. None where no side is a calculation.
    #[inline(always)]
    pub fn of(run: &'a [Token]) -> Option<Self> {
        let (mut best, mut start, mut most) = (None, 0, 1);
        // A calculation has two numbers and something else.
        while start + 2 < run.len() {
            let tokens = first_side(&run[start..]);
            let numbers = tokens.iter().filter(|token| token.kind.is_number()).count();
            let end = start + tokens.len();
            if numbers > most && numbers < tokens.len() {
                let (relation, result) = match (run.get(end), run[..start].split_last()) {
                    (Some(after), _) => (Some(after.kind), first_side(&run[end + 1..])),
                    (None, Some((before, earlier))) => {
                        (Some(before.kind), earlier.rsplit(|it| it.kind.is_relation()).next()?)
                    }
                    (None, None) => (None, &run[..0]),
                };
                (best, most) = (Some(Self { tokens, numbers, relation, result }), numbers);
                if start == 0 {
                    break;
                }
            }
            start = end + 1;
        }
        best
    }

    pub fn start(&self) -> usize {
        self.tokens[0].start
    }

    pub fn end(&self) -> usize {
        self.tokens[self.tokens.len() - 1].end
    }

    pub fn read(&self, text: &str) -> Reading<Answer> {
        let has = |kind| self.tokens.iter().any(|token| token.kind == kind);
        let stated = self.result.last().map_or(0, |token| token.end).max(self.end());
        let is_denied = || self.relation == Some(Kind::Differs) || is_denied(text, self.start());
        let fault = match parse(text, self.tokens) {
            _ if is_conditional(text, self.start()..stated) => Fault::Operation,
            Ok(expression) if is_denied() => return Reading::Complete(Answer::Denied(expression)),
            Ok(expression) => return Reading::Complete(Answer::Expression(expression)),
            Err(_) if has(Kind::Gap) => return Reading::Shortened(None),
            Err(_) if has(Kind::Foreign) || has(Kind::Factorial) => Fault::Operation,
            Err(_) if has(Kind::Decimal) => Fault::Decimal,
            Err(Flaw::Numbers) => Fault::Numbers,
            Err(Flaw::Unfinished) if text[self.end()..].trim_start().is_empty() => {
                return Reading::CutOff(None);
            }
            Err(Flaw::Unfinished) => return malformed("a bracket or an operator is left open"),
            Err(Flaw::Misplaced(what)) => return malformed(what),
        };
        let written = text[self.start()..self.end()].replace('\x02', "{").replace('\x03', "}");
        Reading::Complete(Answer::Forbidden(fault, written.into()))
    }
}

fn first_side(run: &[Token]) -> &[Token] {
    &run[..run.iter().position(|token| token.kind.is_relation()).unwrap_or(run.len())]
}

fn malformed(why: &str) -> Reading<Answer> {
    Reading::Malformed("bad_expression", format!("the expression can't be read: {why}").into())
}

enum Flaw {
    Numbers,
    Unfinished,
    Misplaced(&'static str),
}

#[derive(Clone, Copy, PartialEq)]
enum Pending {
    Open(Bracket),
    /// With how tightly it binds.
    Node(Node, u8),
}

const OVER: u8 = 1;
const SUM: u8 = 2;
const PRODUCT: u8 = 3;
const SIGN: u8 = 4;

/// Dijkstra's shunting yard, which needs no recursion however deep the brackets go.
struct Yard {
    output: Vec<Node>,
    pending: SmallVec<[Pending; 16]>,
}

impl Yard {
    fn release(&mut self, at_least: u8) {
        while let Some(&Pending::Node(node, binding)) = self.pending.last()
            && binding >= at_least
        {
            self.pending.pop();
            if node == Node::Negate && self.output.last() == Some(&node) {
                self.output.pop();
            } else {
                self.output.push(node);
            }
        }
    }

    #[inline(always)]
    fn join(&mut self, op: Op, binding: u8) {
        self.release(binding);
        self.pending.push(Pending::Node(Node::Join(op), binding));
    }
}

fn parse(text: &str, tokens: &[Token]) -> Result<Expression, Flaw> {
    let mut yard = Yard { output: Vec::with_capacity(16), pending: SmallVec::new() };
    let (mut last, mut numbers) = (Kind::Pause, 0);
    for token in tokens {
        match (token.kind, last.ends_operand()) {
            (Kind::Number, _) if last == Kind::Number => {
                return Err(Flaw::Misplaced("two numbers have no operator between them"));
            }
            (Kind::Number | Kind::Open(_), implied) => {
                if implied {
                    yard.join(Op::Multiply, PRODUCT);
                }
                if let Kind::Open(bracket) = token.kind {
                    yard.pending.push(Pending::Open(bracket));
                } else {
                    numbers += 1;
                    let number = whole(&text.as_bytes()[token.start..token.end]);
                    let number = number.filter(|_| numbers <= MAX_NUMBERS).ok_or(Flaw::Numbers)?;
                    yard.output.push(Node::Number(number));
                }
            }
            (Kind::Close(bracket), true) => {
                yard.release(OVER);
                if yard.pending.pop() != Some(Pending::Open(bracket)) {
                    return Err(Flaw::Misplaced("its brackets don't match"));
                }
            }
            (Kind::Op(op), true) => yard.join(op, if op.is_additive() { SUM } else { PRODUCT }),
            (Kind::Over, true) => yard.join(Op::Divide, OVER),
            (Kind::Op(Op::Subtract), false) => yard.pending.push(Pending::Node(Node::Negate, SIGN)),
            (Kind::Op(Op::Add), false) if matches!(last, Kind::Open(_)) => {}
            _ => return Err(Flaw::Misplaced("a number is missing next to an operator or bracket")),
        }
        last = token.kind;
    }
    yard.release(OVER);
    if !last.ends_operand() || !yard.pending.is_empty() {
        return Err(Flaw::Unfinished);
    }
    Ok(Expression(yard.output))
}

/// None if it is too large, or has a leading zero, which would be a joined digit.
#[inline]
pub fn whole(digits: &[u8]) -> Option<u32> {
    if let [b'0', _, ..] = digits {
        return None;
    }
    digits.iter().try_fold(0_u32, |number, &digit| match digit {
        b',' => Some(number),
        _ => number.checked_mul(10)?.checked_add((digit - b'0').into()),
    })
}

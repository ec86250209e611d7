//! Reads steps such as `13 - 9 = 4 (left: 4 4 10)`, `(8/3) * 9` and `[13, "-", 9]`.

use std::borrow::Cow;

use super::super::instance::Step;
use super::super::ratio::{Op, Ratio};
use super::parse::{Side, whole};
use super::runs;
use super::token::{Kind, Token};
use crate::text::{among, marks};

/// Enough for two negative fractions in LaTeX.
const MAX_TOKENS: usize = 40;

/// More than any value in a game has, and few enough for an `i128`.
const MAX_DIGITS: usize = 36;

/// Shows `sink` every step, with where it starts. In prose, only an equation is a step.
pub fn steps(text: &str, mut sink: impl FnMut(Step, usize)) {
    let text = lists_as_equations(text);
    runs::scan(&text, |run| {
        if let Some(side) = Side::of(run.tokens)
            && side.relation.map_or(!run.in_prose, |relation| relation == Kind::Equals)
            && let Some(step) = step(&text, &side)
        {
            sink(step, side.start());
        }
    });
}

pub fn step(text: &str, side: &Side) -> Option<Step> {
    let (left, op, right) = split(side.tokens)?;
    let mut step = Step { left: value(text, left)?, op, right: value(text, right)?, result: None };
    // What is left may follow the result in brackets.
    let opens_list =
        |pair: &[Token]| pair[0].kind.ends_operand() && matches!(pair[1].kind, Kind::Open(_));
    let length = side.result.windows(2).position(opens_list).map_or(side.result.len(), |at| at + 1);
    let result = &side.result[..length];
    step.result = value(text, result).filter(|&stated| !rounds(text, result, stated, &step));
    Some(step)
}

/// Whether a stated decimal is the true result to within one unit of its last place.
fn rounds(text: &str, result: &[Token], stated: Ratio, step: &Step) -> bool {
    let Some(decimal) = result.last().filter(|token| token.kind == Kind::Decimal) else {
        return false;
    };
    let places = text[decimal.start..decimal.end].rsplit('.').next().map_or(0, str::len);
    let error = |value: Ratio| (value.approximate() - stated.approximate()).abs();
    step.value().is_some_and(|value| {
        !value.is_whole() && error(value) < 0.1_f64.powi(places.min(12) as i32)
    })
}

/// The operands and the operator. A slash with no spaces around it makes a fraction, if it can.
fn split(tokens: &[Token]) -> Option<(&[Token], Op, &[Token])> {
    if tokens.len() > MAX_TOKENS {
        return None;
    }
    // How many operators there are of each kind, and the second or only one.
    let (mut depth, mut loose, mut tight) = (0_u32, (0, None), (0, None));
    for (index, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Open(_) => depth += 1,
            Kind::Close(_) => depth = depth.checked_sub(1)?,
            Kind::Op(op) if depth == 0 && index > 0 && tokens[index - 1].kind.ends_operand() => {
                let is_tight =
                    tokens[index - 1].touches(*token) && token.touches(*tokens.get(index + 1)?);
                let (count, chosen) =
                    if op == Op::Divide && is_tight { &mut tight } else { &mut loose };
                *count += 1;
                if *count <= 2 {
                    *chosen = Some((index, op));
                }
            }
            _ => {}
        }
    }
    (depth == 0).then_some(())?;
    let (index, op) = match (loose, tight, tokens) {
        ((1, chosen), ..) | ((0, _), (1..=3, chosen), _) => chosen?,
        ((0, _), (0, _), [open, inner @ .., close]) if is_bracket(open) && is_bracket(close) => {
            return split(inner);
        }
        _ => return None,
    };
    Some((&tokens[..index], op, &tokens[index + 1..]))
}

fn is_bracket(token: &Token) -> bool {
    matches!(token.kind, Kind::Open(_) | Kind::Close(_))
}

/// A number or a fraction, with any sign and in any brackets.
fn value(text: &str, tokens: &[Token]) -> Option<Ratio> {
    if let [Token { kind: Kind::Number, start, end }] = *tokens
        && let Some(number) = whole(&text.as_bytes()[start..end])
    {
        return Some(number.into());
    }
    let mut tokens = tokens.iter().filter(|token| !is_bracket(token)).peekable();
    let mut sign = 1;
    let mut terms = [(1, 1); 2];
    for (index, term) in terms.iter_mut().enumerate() {
        if index == 1 && tokens.next_if(|token| token.kind == Kind::Op(Op::Divide)).is_none() {
            break;
        }
        if tokens.next_if(|token| token.kind == Kind::Op(Op::Subtract)).is_some() {
            sign = -sign;
        }
        *term = scaled(text, tokens.next()?)?;
    }
    let [(top, top_scale), (bottom, bottom_scale)] = terms;
    let (top, bottom) = (top.checked_mul(bottom_scale)?, bottom.checked_mul(top_scale)?);
    let fits = top.max(bottom) < 10_i128.pow(MAX_DIGITS as u32);
    Ratio::new(sign * top, bottom).filter(|_| fits && tokens.next().is_none())
}

/// A number's digits, and the power of ten to divide them by.
fn scaled(text: &str, token: &Token) -> Option<(i128, i128)> {
    let source = Some(&text[token.start..token.end]).filter(|it| it.len() <= MAX_DIGITS)?;
    match token.kind {
        Kind::Number => {
            Some((source.parse().or_else(|_| source.replace(',', "").parse()).ok()?, 1))
        }
        Kind::Decimal => {
            let (units, places) = source.split_once('.')?;
            Some(([units, places].concat().parse().ok()?, 10_i128.pow(places.len() as u32)))
        }
        _ => None,
    }
}

/// Rewrites `[13, "-", 9]` as `;13   -   9=`, and likewise with a result, keeping every offset.
fn lists_as_equations(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b',', text.as_bytes()).is_none() {
        return text.into();
    }
    let (mut rewritten, mut open) = (String::new(), None);
    for at in marks(text, among(b"[]()")) {
        if matches!(text.as_bytes()[at], b'[' | b'(') {
            open = Some(at);
        } else if let Some(start) = open.take() {
            let mut fields = text[start + 1..at].split(',');
            let plain = |field: &str| field.replace(['"', '\'', '\n'], " ");
            if let [Some(left), Some(op), Some(right), result, None] =
                [(); 5].map(|()| fields.next())
                && matches!(
                    op.trim_matches(|it: char| it.is_whitespace() || "\"'".contains(it)),
                    "+" | "-" | "*" | "x" | "/"
                )
            {
                rewritten.push_str(&text[rewritten.len()..start]);
                let result = result.map_or(String::new(), |result| plain(result) + ";");
                rewritten += &format!(";{} {} {}={result}", plain(left), plain(op), plain(right));
            }
        }
    }
    let rest = &text[rewritten.len()..];
    if rewritten.is_empty() { text.into() } else { (rewritten + rest).into() }
}

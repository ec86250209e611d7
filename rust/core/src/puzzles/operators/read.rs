//! Reads one move: the row `[5, "Q", 8]`, or the equation "5 Q 8 = 6".

use super::instance::{Move, Operator, Operators};
use crate::error::{Result, quoted};
use crate::fields::invalid;
use crate::grade::{self, Claim};
use crate::moves::Field;
use crate::puzzle::Answers;
use crate::text::{PADDING, among, cut, skip};

const MAX_NAME_LENGTH: usize = 32;

/// What a number reads as when it is too long to hold, so that it never wraps into range.
pub const TOO_LONG: i64 = i64::MAX;

/// Refuses an operator that a reply has no way to name.
pub fn check_names(puzzle: &Operators) -> Result<()> {
    let reads_back = |operator: &&Operator| {
        let plan = vec![operator.on(1, 2)];
        let read = grade::chosen(puzzle, &puzzle.write(&plan));
        is_name(&operator.name) && matches!(read, Some(Claim::Answer(read)) if read == plan)
    };
    let Some(unfit) = puzzle.operators.iter().find(|it| !reads_back(it)) else { return Ok(()) };
    let expected = format!(
        "named by words or symbols of up to {MAX_NAME_LENGTH} characters, such as P, op_1 or @, \
         but a move can't be written with {}",
        quoted(&unfit.name)
    );
    Err(invalid("operators", &expected))
}

fn is_name(text: &str) -> bool {
    let is_unfit =
        |mark: char| mark.is_whitespace() || mark.is_control() || matches!(mark, '=' | '"' | '\\');
    (1..=MAX_NAME_LENGTH).contains(&text.chars().count())
        && !text.contains(is_unfit)
        && number(text).is_none()
}

/// Case matters only between two operators that differ in nothing else.
fn named<'a>(puzzle: &'a Operators, name: &str) -> Option<&'a Operator> {
    let find =
        |is_it: fn(&str, &str) -> bool| puzzle.operators.iter().find(|it| is_it(&it.name, name));
    find(str::eq).or_else(|| find(str::eq_ignore_ascii_case))
}

/// A whole number, whose digits may be grouped in threes.
fn number(text: &str) -> Option<i64> {
    let (sign, unsigned) = match text.as_bytes() {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] | rest => (1, rest),
    };
    let mut groups = unsigned.split(|byte| matches!(byte, b',' | b'_' | b' '));
    let is_digits = |group: &[u8]| !group.is_empty() && group.iter().all(u8::is_ascii_digit);
    let first = groups.next().filter(|group| is_digits(group))?;
    groups.all(|group| first.len() <= 3 && group.len() == 3 && is_digits(group)).then_some(())?;
    let append = |number: i64, digit: &u8| {
        number.checked_mul(10)?.checked_add(sign * i64::from(digit - b'0'))
    };
    Some(unsigned.iter().filter(|it| it.is_ascii_digit()).try_fold(0, append).unwrap_or(TOO_LONG))
}

/// A thousands separator makes a fourth field. So does a result or a step number, so it is no move.
pub fn row(puzzle: &Operators, fields: &[Field]) -> Option<Move> {
    let [a, name, b] = fields else { return None };
    let (a, name, b) = (number(a.text())?, name.text(), number(b.text())?);
    match named(puzzle, name) {
        Some(operator) => Some(operator.on(a, b)),
        // A line of working such as "37 mod 31" has the shape of a move.
        None => (is_name(name) && name != "mod").then(|| Move { a, operator: name.into(), b }),
    }
}

/// A line that opens with "5 Q 8" or "Q(5, 8)", and then ends or goes on to the result.
pub fn equation(puzzle: &Operators, line: &str) -> Option<Move> {
    let line = line.trim_matches(PADDING);
    let (step, rest) = infix(puzzle, line).or_else(|| call(puzzle, line))?;
    let rest = rest.trim_start_matches(PADDING);
    let gives_result = ["=", "≡", "->", "gives "].iter().any(|sign| rest.starts_with(sign));
    // Another move, or a list that runs on into the next line, is for the shared reader.
    let has_another = || {
        rest.split([' ', ',', '(', '"', '\'']).any(|word| named(puzzle, word).is_some())
            || rest.matches('[').count() > rest.matches(']').count()
    };
    (matches!(rest, "" | "." | ",") || gives_result && !has_another()).then_some(step)
}

fn infix<'a>(puzzle: &Operators, text: &'a str) -> Option<(Move, &'a str)> {
    let (a, rest) = operand(text)?;
    let (name, rest) = cut(rest.trim_start(), among(b" "))?;
    let operator = named(puzzle, name.trim_matches(PADDING))?;
    let (b, rest) = operand(rest.trim_start())?;
    Some((operator.on(a, b), rest))
}

fn call<'a>(puzzle: &Operators, text: &'a str) -> Option<(Move, &'a str)> {
    let (name, rest) = cut(text, among(b"("))?;
    let operator = named(puzzle, name.trim_end())?;
    let (arguments, rest) = cut(rest, among(b")"))?;
    let (a, b) = cut(arguments, among(b",")).filter(|(_, b)| !b.contains(','))?;
    Some((operator.on(number(a.trim())?, number(b.trim())?), rest))
}

/// The number that `text` opens with, in brackets or not, and what follows it.
fn operand(text: &str) -> Option<(i64, &str)> {
    let (written, rest) = match text.strip_prefix('(') {
        Some(inside) => cut(inside, among(b")"))?,
        None => {
            let end = skip(text, usize::from(text.starts_with('-')), |byte| {
                byte.is_ascii_digit() || byte == b','
            });
            text.split_at(text[..end].trim_end_matches(',').len())
        }
    };
    Some((number(written)?, rest))
}

//! An operator's formula: parsed, never run as code, and worked out exactly.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::str::Chars;

use num_bigint::BigInt;

/// Every number in play is smaller than this in size, so JSON holds it exactly in any language.
pub const LIMIT: i64 = 10_i64.pow(15);

const MAX_LENGTH: usize = 200;
const MAX_BRACKET_DEPTH: usize = 20;

#[derive(Clone)]
pub enum Formula {
    A,
    B,
    Number(i64),
    Join(Sign, Box<[Formula; 2]>),
}

#[derive(Clone, Copy)]
pub enum Sign {
    Plus,
    Minus,
    Times,
}

/// The coefficient of each product of a power of `a` and a power of `b`.
pub type Polynomial = BTreeMap<(u8, u8), BigInt>;

/// An error completes "the formula …".
type Parsed = Result<Formula, String>;

impl Formula {
    pub fn parse(text: &str) -> Parsed {
        if text.chars().count() > MAX_LENGTH {
            return Err(format!("is longer than {MAX_LENGTH} characters"));
        }
        let mut parser = Parser(text.chars().peekable());
        let formula = parser.sum(0)?;
        match parser.peek() {
            None => Ok(formula),
            found => Err(unexpected(found, "+, - or *")),
        }
    }

    fn join(self, sign: Sign, right: Self) -> Self {
        Self::Join(sign, Box::new([self, right]))
    }

    /// How many values and signs it has.
    pub fn size(&self) -> u32 {
        match self {
            Self::Join(_, sides) => 1 + sides[0].size() + sides[1].size(),
            _ => 1,
        }
    }

    /// None where a part of it overflows, and [`Formula::big_value`] is needed.
    pub fn value(&self, a: i64, b: i64) -> Option<i128> {
        match self {
            Self::A => Some(a.into()),
            Self::B => Some(b.into()),
            Self::Number(number) => Some((*number).into()),
            Self::Join(sign, sides) => {
                let (left, right) = (sides[0].value(a, b)?, sides[1].value(a, b)?);
                match sign {
                    Sign::Plus => left.checked_add(right),
                    Sign::Minus => left.checked_sub(right),
                    Sign::Times => left.checked_mul(right),
                }
            }
        }
    }

    pub fn big_value(&self, a: i64, b: i64) -> BigInt {
        match self {
            Self::A => a.into(),
            Self::B => b.into(),
            Self::Number(number) => (*number).into(),
            Self::Join(sign, sides) => {
                let [left, right] = sides.each_ref().map(|side| side.big_value(a, b));
                match sign {
                    Sign::Plus => left + right,
                    Sign::Minus => left - right,
                    Sign::Times => left * right,
                }
            }
        }
    }

    /// The same for every spelling, and for `a` and `b` exchanged, as a move may take either first.
    pub fn normal_form(&self, modulus: Option<i64>) -> Polynomial {
        let mut terms = self.expanded();
        if let Some(modulus) = modulus {
            terms.values_mut().for_each(|factor| *factor = remainder(factor, modulus));
        }
        terms.retain(|_, factor| *factor != BigInt::ZERO);
        let exchanged = terms.iter().map(|(&(a, b), factor)| ((b, a), factor.clone())).collect();
        terms.min(exchanged)
    }

    fn expanded(&self) -> Polynomial {
        let (sign, [left, right]) = match self {
            Self::A => return [((1, 0), 1.into())].into(),
            Self::B => return [((0, 1), 1.into())].into(),
            Self::Number(number) => return [((0, 0), (*number).into())].into(),
            Self::Join(sign, sides) => (sign, sides.each_ref().map(Self::expanded)),
        };
        let mut terms = if matches!(sign, Sign::Times) { Polynomial::new() } else { left.clone() };
        for ((a, b), factor) in right {
            match sign {
                Sign::Plus => *terms.entry((a, b)).or_default() += factor,
                Sign::Minus => *terms.entry((a, b)).or_default() -= factor,
                Sign::Times => {
                    // The limit on length keeps every power to 100 or less.
                    for (&(other_a, other_b), other) in &left {
                        *terms.entry((a + other_a, b + other_b)).or_default() += other * &factor;
                    }
                }
            }
        }
        terms
    }
}

/// From 0 to `modulus - 1`, also for a negative value.
pub fn remainder(value: &BigInt, modulus: i64) -> BigInt {
    (value % modulus + modulus) % modulus
}

struct Parser<'a>(Peekable<Chars<'a>>);

impl Parser<'_> {
    fn peek(&mut self) -> Option<char> {
        while self.0.next_if(char::is_ascii_whitespace).is_some() {}
        self.0.peek().copied()
    }

    fn takes(&mut self, mark: char) -> bool {
        self.peek() == Some(mark) && self.0.next().is_some()
    }

    fn sum(&mut self, depth: usize) -> Parsed {
        let mut sum = self.product(depth)?;
        loop {
            let sign = if self.takes('+') {
                Sign::Plus
            } else if self.takes('-') {
                Sign::Minus
            } else {
                return Ok(sum);
            };
            sum = sum.join(sign, self.product(depth)?);
        }
    }

    fn product(&mut self, depth: usize) -> Parsed {
        let mut product = self.factor(depth)?;
        while self.takes('*') {
            product = product.join(Sign::Times, self.factor(depth)?);
        }
        Ok(product)
    }

    fn factor(&mut self, depth: usize) -> Parsed {
        self.peek();
        match self.0.next() {
            Some('a') => Ok(Formula::A),
            Some('b') => Ok(Formula::B),
            Some('+') => self.factor(depth),
            Some('-') => Ok(Formula::Number(0).join(Sign::Minus, self.factor(depth)?)),
            Some('(') if depth == MAX_BRACKET_DEPTH => {
                Err(format!("has brackets more than {MAX_BRACKET_DEPTH} deep"))
            }
            Some('(') => {
                let inside = self.sum(depth + 1)?;
                if self.takes(')') {
                    Ok(inside)
                } else {
                    Err(unexpected(self.peek(), "+, -, * or )"))
                }
            }
            Some(first @ '0'..='9') => {
                let rest = std::iter::from_fn(|| self.0.next_if(char::is_ascii_digit));
                let digits: String = std::iter::once(first).chain(rest).collect();
                let number = digits.parse().ok().filter(|number| *number < LIMIT);
                number.map(Formula::Number).ok_or_else(|| "has a number of 10^15 or more".into())
            }
            found => Err(unexpected(found, "a, b, a whole number or (")),
        }
    }
}

fn unexpected(found: Option<char>, expected: &str) -> String {
    match found {
        Some(mark) => format!("has {mark:?} where it needs {expected}"),
        None => format!("ends where it needs {expected}"),
    }
}

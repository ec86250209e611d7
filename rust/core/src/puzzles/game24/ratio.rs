//! Exact fractions, and the four operations.

use std::fmt;
use std::hash::{Hash, Hasher};

/// Not kept in lowest terms, as reducing would be most of the solver's work.
///
/// Call |numerator| + denominator a fraction's weight. No operation gives more than the product of
/// its operands' weights, so the limits on an instance rule out overflow for any value that is made
/// of the dealt numbers and the target, each used once. Comparing and hashing are safe for all.
#[derive(Debug, Clone, Copy)]
pub struct Ratio {
    numerator: i128,
    /// Above zero.
    denominator: i128,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Op {
    pub fn symbol(self) -> char {
        match self {
            Self::Add => '+',
            Self::Subtract => '-',
            Self::Multiply => '*',
            Self::Divide => '/',
        }
    }

    pub fn is_additive(self) -> bool {
        matches!(self, Self::Add | Self::Subtract)
    }

    /// Whether the order of the operands matters.
    pub fn is_inverse(self) -> bool {
        matches!(self, Self::Subtract | Self::Divide)
    }

    /// None for a division by zero.
    #[inline]
    pub fn apply(self, left: Ratio, right: Ratio) -> Option<Ratio> {
        let [sum, _, difference, product, _, quotient] = left.joins(right);
        match self {
            Self::Add => sum,
            Self::Subtract => difference,
            Self::Multiply => product,
            Self::Divide => quotient,
        }
    }
}

/// Every way to join two values: the operation, and whether the second value goes first.
pub const JOINS: [(Op, bool); 6] = [
    (Op::Add, false),
    (Op::Subtract, true),
    (Op::Subtract, false),
    (Op::Multiply, false),
    (Op::Divide, true),
    (Op::Divide, false),
];

impl Ratio {
    /// None where the denominator is zero.
    #[inline]
    pub fn new(numerator: i128, denominator: i128) -> Option<Self> {
        match denominator {
            0 => None,
            1.. => Some(Self { numerator, denominator }),
            _ => Some(Self { numerator: -numerator, denominator: -denominator }),
        }
    }

    /// The result of each of [`JOINS`], from four products in all.
    #[inline(always)]
    pub fn joins(self, other: Self) -> [Option<Self>; JOINS.len()] {
        let (ad, cb) = (self.numerator * other.denominator, other.numerator * self.denominator);
        let (ac, bd) = (self.numerator * other.numerator, self.denominator * other.denominator);
        let over_both = |numerator| Some(Self { numerator, denominator: bd });
        [
            over_both(ad + cb),
            over_both(cb - ad),
            over_both(ad - cb),
            over_both(ac),
            Self::new(cb, ad),
            Self::new(ad, cb),
        ]
    }

    pub fn is_zero(self) -> bool {
        self.numerator == 0
    }

    #[inline]
    pub fn is_negative(self) -> bool {
        self.numerator < 0
    }

    #[inline]
    pub fn is_whole(self) -> bool {
        match self.small() {
            Some((numerator, denominator)) => numerator % denominator == 0,
            None => self.numerator % self.denominator == 0,
        }
    }

    pub fn negated(self) -> Self {
        Self { numerator: -self.numerator, ..self }
    }

    pub fn abs(self) -> Self {
        Self { numerator: self.numerator.abs(), ..self }
    }

    /// The numerator and the denominator in lowest terms.
    #[inline]
    pub fn terms(self) -> (i128, i128) {
        if self.denominator == 1 { (self.numerator, 1) } else { self.reduced() }
    }

    #[inline(never)]
    fn reduced(self) -> (i128, i128) {
        let (mut divisor, mut rest) = (self.denominator, self.numerator.abs());
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        (self.numerator / divisor, self.denominator / divisor)
    }

    /// The same for equal fractions. It serves to sort and to hash, and never decides equality.
    #[inline]
    pub fn approximate(self) -> f64 {
        // Integers this small convert exactly, so their quotient depends on their ratio alone.
        if let Some((numerator, denominator)) = self.small() {
            return numerator as f64 / denominator as f64;
        }
        let (numerator, denominator) = self.terms();
        numerator as f64 / denominator as f64
    }

    /// Appends it in lowest terms. Most failures' messages hold one, and `write!` is much slower.
    pub fn write(self, out: &mut String) {
        self.write_to(out).expect("a String takes any text");
    }

    fn write_to(self, out: &mut impl fmt::Write) -> fmt::Result {
        let ((numerator, denominator), mut digits) = (self.terms(), itoa::Buffer::new());
        out.write_str(match u32::try_from(numerator) {
            Ok(small) => digits.format(small),
            Err(_) => digits.format(numerator),
        })?;
        if denominator == 1 { Ok(()) } else { write!(out, "/{denominator}") }
    }

    /// The numerator and the denominator, modulo 2^64.
    #[inline]
    pub fn low_bits(self) -> (u64, u64) {
        (self.numerator as u64, self.denominator as u64)
    }

    #[inline]
    fn is_tiny(self) -> bool {
        (self.numerator | self.denominator) as u128 >> 32 == 0
    }

    #[inline]
    fn small(self) -> Option<(i64, i64)> {
        let bits = self.numerator.unsigned_abs() | self.denominator as u128;
        (bits >> f64::MANTISSA_DIGITS == 0)
            .then_some((self.numerator as i64, self.denominator as i64))
    }
}

impl From<u32> for Ratio {
    fn from(number: u32) -> Self {
        Self { numerator: number.into(), denominator: 1 }
    }
}

impl PartialEq for Ratio {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        // The low bits of the cross products tell nearly all fractions apart, and are the whole of
        // them for small ones that aren't negative.
        let ((a, b), (c, d)) = (self.low_bits(), other.low_bits());
        a.wrapping_mul(d) == c.wrapping_mul(b)
            && (self.is_tiny() && other.is_tiny() || self.terms() == other.terms())
    }
}

impl Eq for Ratio {}

impl Hash for Ratio {
    #[inline]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        // The low bits of a round number are all zero, which a multiplying hash can't mend.
        let bits = self.approximate().to_bits();
        hasher.write_u64(bits ^ (bits >> 32));
    }
}

impl fmt::Display for Ratio {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_to(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_that_share_their_low_bits_still_differ() {
        assert_ne!(Ratio::new((1 << 64) + 3, 1), Ratio::new(3, 1));
        assert_ne!(Ratio::new(1 << 32, 1), Ratio::new(0, 1 << 32));
        assert_eq!(Ratio::new(-3 << 70, 1 << 71), Ratio::new(3, -2));
    }
}

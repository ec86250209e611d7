//! What is left of an expression when the order and grouping of terms and factors is ignored.

use std::cmp::Reverse;

use super::expression::{Expression, Written};
use super::ratio::Op;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Number(u32),
    /// A sum or a product. The flag of a part says that it is subtracted, or divided by.
    Chain {
        additive: bool,
        parts: Vec<(bool, Reverse<Form>)>,
    },
}

impl Form {
    /// Regrouping can hide a division by zero, so the expression must have none.
    pub fn of(expression: &Expression) -> Self {
        let negate = |form: Self| Self::chain(true, form.parts(true, true));
        let join = |left: Self, op, right| Some(left.join(op, right));
        expression
            .fold(|number| Some(Self::Number(number)), negate, join)
            .expect("an expression is well formed")
    }

    pub fn join(self, op: Op, right: Self) -> Self {
        let additive = op.is_additive();
        let mut parts = self.parts(additive, false);
        parts.extend(right.parts(additive, op.is_inverse()));
        Self::chain(additive, parts)
    }

    fn chain(additive: bool, mut parts: Vec<(bool, Reverse<Self>)>) -> Self {
        parts.sort_unstable();
        match &parts[..] {
            [(false, Reverse(only))] => only.clone(),
            _ => Self::Chain { additive, parts },
        }
    }

    /// What this adds to a chain of the given kind.
    fn parts(self, of_a_sum: bool, inverted: bool) -> Vec<(bool, Reverse<Self>)> {
        match self {
            Self::Chain { additive, parts } if additive == of_a_sum => {
                parts.into_iter().map(|(flag, part)| (flag != inverted, part)).collect()
            }
            other => vec![(inverted, Reverse(other))],
        }
    }

    pub fn written(&self) -> Written {
        let (additive, parts) = match self {
            Self::Number(number) => return Written::number(number),
            Self::Chain { additive, parts } => (*additive, parts),
        };
        let ops = if additive { [Op::Add, Op::Subtract] } else { [Op::Multiply, Op::Divide] };
        // Inverted parts sort last, and only a sum can consist of them alone.
        let (negated, Reverse(first)) = &parts[0];
        let first = if *negated { first.written().negated() } else { first.written() };
        parts[1..].iter().fold(first, |so_far, (inverted, Reverse(part))| {
            so_far.join(ops[usize::from(*inverted)], part.written())
        })
    }
}

//! Expressions, and writing them.

use std::fmt;

use smallvec::SmallVec;

use super::ratio::Op;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Node {
    Number(u32),
    Negate,
    Join(Op),
}

/// Well formed, in postfix order.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Expression(pub Vec<Node>);

/// Text, with how tightly it binds.
#[derive(Clone)]
pub struct Written {
    text: String,
    binding: Binding,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Number,
}

impl Expression {
    pub fn numbers(&self) -> impl Iterator<Item = u32> {
        self.0.iter().filter_map(|node| match node {
            Node::Number(number) => Some(*number),
            _ => None,
        })
    }

    /// Works the expression out over any kind of value. None as soon as `join` gives none.
    pub fn fold<T>(
        &self,
        mut number: impl FnMut(u32) -> Option<T>,
        negate: impl Fn(T) -> T,
        mut join: impl FnMut(T, Op, T) -> Option<T>,
    ) -> Option<T> {
        let mut stack = SmallVec::<[T; 8]>::new();
        for &node in &self.0 {
            let value = match node {
                Node::Number(value) => number(value)?,
                Node::Negate => negate(stack.pop()?),
                Node::Join(op) => {
                    let (right, left) = (stack.pop()?, stack.pop()?);
                    join(left, op, right)?
                }
            };
            stack.push(value);
        }
        stack.pop()
    }

    pub fn written(&self) -> Written {
        let number = |number| Some(Written::number(number));
        self.fold(number, Written::negated, |left, op, right| Some(left.join(op, right)))
            .expect("an expression is well formed")
    }
}

impl Written {
    pub fn number(number: impl ToString) -> Self {
        Self { text: number.to_string(), binding: Binding::Number }
    }

    pub fn negated(self) -> Self {
        Self { text: format!("-{}", self.at_least(Binding::Number)), binding: Binding::Sum }
    }

    /// Adds the brackets that keep the order of the operations, and no others.
    pub fn join(self, op: Op, right: Self) -> Self {
        let (binding, tighter) = if op.is_additive() {
            (Binding::Sum, Binding::Product)
        } else {
            (Binding::Product, Binding::Number)
        };
        let mut text = self.at_least(binding);
        text.extend([' ', op.symbol(), ' ']);
        Self { text: text + &right.at_least(tighter), binding }
    }

    fn at_least(self, binding: Binding) -> String {
        if self.binding < binding { format!("({})", self.text) } else { self.text }
    }
}

impl fmt::Display for Written {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

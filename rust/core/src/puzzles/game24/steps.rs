//! Playing step by step: each step joins two of the numbers that are left.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::expression::{Node, Written};
use super::instance::{Answer, Game24, Step, listed};
use super::ratio::{JOINS, Op, Ratio};
use super::read;
use super::solve::{Solver, ordered, reaches};
use crate::error::Result;
use crate::picture::{Shape, Tone};
use crate::puzzle::Stepwise;
use crate::text::{among, line_end, lines, parts};
use crate::verdict::{Metric, Metrics, Violation};

/// Why a step is illegal. It is put into words only if they will be read.
enum Slip {
    NotLeft(Ratio),
    ByZero,
    Misstated { value: Ratio, stated: Ratio },
}

impl Slip {
    fn violation(self, left: &[Ratio]) -> Violation {
        match self {
            Self::NotLeft(operand) => {
                let twice = if left.contains(&operand) { " twice" } else { "" };
                let predicate =
                    format!("uses {operand}{twice}, but the numbers left are {}", listed(left));
                Violation::new("number_not_left", predicate)
            }
            Self::ByZero => Violation::new("division_by_zero", "divides by zero"),
            Self::Misstated { value, stated } => {
                Violation::new("wrong_result", format!("gives {value}, not {stated}"))
            }
        }
    }
}

impl Step {
    pub fn worked(left: Ratio, op: Op, right: Ratio) -> Self {
        Self { left, op, right, result: op.apply(left, right) }
    }

    /// The true result, unless it is undefined, or the operands are too long to come from any deal.
    pub fn value(&self) -> Option<Ratio> {
        let [left, right] = [self.left, self.right].map(Ratio::terms);
        let weight = |(numerator, denominator): (i128, i128)| numerator.abs() + denominator;
        weight(left).checked_mul(weight(right))?;
        self.op.apply(Ratio::new(left.0, left.1)?, Ratio::new(right.0, right.1)?)
    }

    /// Where its operands are among the numbers that are left, and its true result.
    fn on(&self, left: &[Ratio]) -> std::result::Result<([usize; 2], Ratio), Slip> {
        let find = |operand: Ratio, taken: Option<usize>| {
            let is_free = |&index: &usize| left[index] == operand && Some(index) != taken;
            (0..left.len()).find(is_free).ok_or(Slip::NotLeft(operand))
        };
        let first = find(self.left, None)?;
        let second = find(self.right, Some(first))?;
        let value = self.op.apply(left[first], left[second]).ok_or(Slip::ByZero)?;
        match self.result.filter(|&stated| stated != value) {
            Some(stated) => Err(Slip::Misstated { value, stated }),
            None => Ok(([first, second], value)),
        }
    }

    pub fn write(&self, out: &mut String) {
        let operand = |value: Ratio, out: &mut String| {
            if value.is_whole() && !value.is_negative() {
                return value.write(out);
            }
            out.push('(');
            value.write(out);
            out.push(')');
        };
        operand(self.left, out);
        [' ', self.op.symbol(), ' '].into_iter().for_each(|mark| out.push(mark));
        operand(self.right, out);
        if let Some(result) = self.result.or_else(|| self.value()) {
            out.push_str(" = ");
            result.write(out);
        }
    }
}

impl Game24 {
    /// The first of the steps that `text` shows after which the target was out of reach, with its
    /// number. None if an illegal step comes before it, or the target was never in reach.
    pub(super) fn fatal_step(&self, text: &str) -> Option<(u64, Step)> {
        // One equation on one line is an answer, not working.
        let has_one_line = line_end(text, 0) >= text.trim_end().len();
        if has_one_line && parts(text, among(b"=")).nth(2).is_none() {
            return None;
        }
        // A line at a time, as the first step or two nearly always settle it.
        let lines = lines(text).filter(|line| line.bytes().any(|byte| byte.is_ascii_digit()));
        let (mut left, mut number) = (self.values(), 0);
        for line in lines {
            let mut steps = SmallVec::<[Step; 1]>::new();
            read::steps(line, |step, _| steps.push(step));
            for step in &steps {
                let (operands, value) = step.on(&left).ok()?;
                left.swap_remove(operands[0].max(operands[1]));
                left[operands[0].min(operands[1])] = value;
                number += 1;
                if !reaches(&left, self.target.into()) {
                    return (number > 1 || self.has_solution()).then_some((number, *step));
                }
            }
        }
        None
    }

    /// The expression behind each number left. An operand that isn't left is written as it stands.
    fn written_after(&self, steps: &[Step]) -> Vec<Written> {
        let dealt = self.numbers.iter().map(|&n| (Some(n.into()), Written::number(n)));
        let mut left: Vec<(Option<Ratio>, Written)> = dealt.collect();
        // One step too many is enough to make the answer illegal.
        for step in steps.iter().take(self.numbers.len()) {
            let [first, second] = [step.left, step.right].map(|operand| {
                let index = left.iter().position(|(value, _)| *value == Some(operand));
                index.map_or_else(|| literal(operand), |index| left.remove(index).1)
            });
            left.push((step.result.or_else(|| step.value()), first.join(step.op, second)));
        }
        left.into_iter().map(|(_, written)| written).collect()
    }
}

impl Stepwise for Game24 {
    /// The numbers that are left, from the smallest up.
    type State = Vec<Ratio>;
    type Step = Step;

    fn step_format(&self) -> String {
        "A step joins two of the numbers that are left with +, -, * or /, and puts the result in \
         their place. Write it on a line of its own, in the form \"a + b = c\". Keep fractions \
         exact, and put fractions and negative numbers in brackets, as in \"(a/b) * (-c) = d\"."
            .to_owned()
    }

    fn start(&self) -> Vec<Ratio> {
        let mut numbers = self.values();
        numbers.sort_unstable_by_key(|number| number.terms());
        numbers
    }

    fn read_steps(&self, text: &str) -> Vec<(Step, usize)> {
        let mut steps = Vec::new();
        read::steps(text, |step, start| steps.push((step, start)));
        steps
    }

    fn write_step(&self, step: &Step) -> String {
        let mut text = String::new();
        step.write(&mut text);
        text
    }

    fn apply(&self, state: &mut Vec<Ratio>, step: &Step) -> std::result::Result<(), Violation> {
        let ([left, right], value) = step.on(state).map_err(|slip| slip.violation(state))?;
        state.remove(left.max(right));
        state.remove(left.min(right));
        state.insert(state.partition_point(|other| order(other, &value).is_le()), value);
        Ok(())
    }

    fn legal_steps(&self, state: &Vec<Ratio>) -> Option<Vec<Step>> {
        let mut steps = Vec::new();
        for (index, &first) in state.iter().enumerate() {
            for &second in &state[index + 1..] {
                for (op, swapped) in JOINS {
                    let (left, right) = ordered(first, second, swapped);
                    let step = Step::worked(left, op, right);
                    if step.result.is_some() && !steps.contains(&step) {
                        steps.push(step);
                    }
                }
            }
        }
        Some(steps)
    }

    fn is_goal(&self, state: &Vec<Ratio>) -> bool {
        state[..] == [self.target.into()]
    }

    fn is_final(&self, state: &Vec<Ratio>) -> bool {
        state.len() == 1
    }

    fn plan(&self, state: &Vec<Ratio>) -> Result<Option<Vec<Step>>> {
        // A plan in whole numbers reads better, and the search for one is far smaller.
        let goal = self.target.into();
        Ok(Solver::without_fractions(state).plan(goal).or_else(|| Solver::new(state).plan(goal)))
    }

    fn is_alive(&self, state: &Vec<Ratio>) -> Result<bool> {
        Ok(reaches(state, self.target.into()))
    }

    /// The expression behind the last result.
    fn answer(&self, steps: &[Step]) -> String {
        match self.written_after(steps).pop().filter(|_| !steps.is_empty()) {
            Some(expression) => format!("Answer: {expression}"),
            None => "Answer:".to_owned(),
        }
    }

    /// As an answer, part of an expression would break a rule that no step has broken.
    fn unfinished_answer(&self, steps: &[Step]) -> String {
        let left: Vec<_> = self.written_after(steps).iter().map(Written::to_string).collect();
        format!("Unfinished, with {} left to join", left.join(" and "))
    }

    /// Steps have no leading minus, so an expression with one is played without its signs.
    fn steps_of(&self, answer: Answer) -> Option<Vec<Step>> {
        let (Answer::Expression(expression) | Answer::Denied(expression)) = answer else {
            return None;
        };
        let unsigned = expression.0.contains(&Node::Negate);
        let mut steps = Vec::new();
        let join = |left: Ratio, op, right: Ratio| {
            let step = Step { left, op, right, result: None };
            steps.push(if unsigned { without_signs(step) } else { step });
            step.value()
        };
        let value = expression.fold(|number| Some(number.into()), Ratio::negated, join);
        (!unsigned || !value.is_some_and(Ratio::is_negative)).then_some(steps)
    }

    fn render(&self, state: &Vec<Ratio>) -> String {
        format!("Numbers left: {}\nTarget: {}", listed(state), self.target)
    }

    fn key(&self, state: &Vec<Ratio>) -> String {
        listed(state)
    }

    fn metrics(&self, state: &Vec<Ratio>) -> Metrics {
        vec![("numbers_left", Metric::Count(state.len() as u64))]
    }

    fn draw(&self, state: &Vec<Ratio>) -> Vec<Shape> {
        let numbers = state.iter().map(|value| (value.to_string(), Tone::Plain));
        let goal = [("target".to_owned(), Tone::Text), (self.target.to_string(), Tone::Blue)];
        Shape::row(numbers.chain(goal))
    }
}

/// Floats order all but the closest values, and never overflow as cross products could.
fn order(a: &Ratio, b: &Ratio) -> Ordering {
    a.approximate().total_cmp(&b.approximate()).then_with(|| a.terms().cmp(&b.terms()))
}

fn literal(value: Ratio) -> Written {
    let written = match value.abs().terms() {
        (whole, 1) => Written::number(whole),
        (top, bottom) => Written::number(top).join(Op::Divide, Written::number(bottom)),
    };
    if value.is_negative() { written.negated() } else { written }
}

/// The step that takes the sizes of the operands to the size of the result.
fn without_signs(step: Step) -> Step {
    let (left, right) = (step.left.abs(), step.right.abs());
    let opposed = step.left.is_negative() != step.right.is_negative();
    if !step.op.is_additive() {
        return Step { left, right, ..step };
    }
    if opposed == (step.op == Op::Subtract) {
        return Step { left, op: Op::Add, right, ..step };
    }
    let difference = Step { left, op: Op::Subtract, right, ..step };
    let (left, right) = ordered(left, right, difference.value().is_some_and(Ratio::is_negative));
    Step { left, right, ..difference }
}

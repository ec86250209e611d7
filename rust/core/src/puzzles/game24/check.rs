//! Checks an answer against the rules.

use std::borrow::Cow;
use std::num::NonZero;

use super::expression::Expression;
use super::form::Form;
use super::instance::{Answer, Fault, Game24, listed};
use super::ratio::Ratio;
use super::read;
use crate::error::{Result, quoted};
use crate::puzzle::{Answers, Solution, Stepwise};
use crate::reading::markers::{self, Marker};
use crate::reading::{Candidate, impossible};
use crate::verdict::{Metric, Outcome, Verdict};

/// An empty message, with room for the clause that `diagnose` adds to most failures.
fn new_message() -> String {
    String::with_capacity(112)
}

impl Game24 {
    /// Every solution has the same length. It is withheld where it would tell that there is one.
    fn steps_needed(&self) -> Option<u32> {
        (!self.may_be_impossible).then(|| self.numbers.len() as u32 - 1)
    }

    /// The value of a legal expression. Numbers are ticked off before any arithmetic is done with
    /// them, which keeps it from overflowing.
    pub(super) fn evaluate(&self, expression: &Expression) -> std::result::Result<Ratio, Verdict> {
        let (mut used, mut stranger, mut done) = (0_u32, None, 0);
        let take = |number: u32| {
            let copies =
                self.numbers.iter().rfold(0, |bits, &it| bits << 1 | u32::from(it == number));
            let free = NonZero::new(copies & !used);
            stranger = free.is_none().then_some(number);
            used |= 1 << free?.trailing_zeros();
            Some(number.into())
        };
        let value = expression.fold(take, Ratio::negated, |left, op, right| {
            op.apply(left, right).inspect(|_| done += 1)
        });
        let uses = |number: u32, how| {
            new_message() + "the expression uses " + itoa::Buffer::new().format(number) + how
        };
        let (reason, message) = match (value, stranger) {
            (Some(value), _) if used + 1 == 1 << self.numbers.len() => return Ok(value),
            (Some(_), _) => {
                let unused = self.numbers.iter().zip(0..).filter(|(_, bit)| used >> bit & 1 == 0);
                let unused = listed(unused.map(|(number, _)| number));
                ("number_unused", new_message() + "the expression leaves out " + &unused)
            }
            (None, Some(number)) if self.numbers.contains(&number) => {
                ("number_reused", uses(number, " more often than it is listed"))
            }
            (None, Some(number)) => {
                ("number_not_dealt", uses(number, ", which is not one of the numbers"))
            }
            (None, None) => ("division_by_zero", "the expression divides by zero".to_owned()),
        };
        Err(Verdict::illegal(done + 1, reason, message))
    }

    /// Out of its context, the source may read as legal: `y**(…)` leaves `**(…)`. Then only its
    /// numbers are kept, so that writing an answer never mends it.
    fn write_forbidden(&self, source: &str) -> String {
        let reply = format!("Answer: {source}");
        let is_legible = |it: &Candidate<Answer>| read::legible(&it.reading).is_some();
        if !self.read(&reply, &markers::find(&reply)).iter().any(is_legible) {
            return reply;
        }
        let numbers = source.split(|mark: char| !mark.is_ascii_digit()).filter(|it| !it.is_empty());
        format!("Answer: forbidden({})", listed(numbers))
    }

    fn judge(&self, expression: &Expression, denied: bool) -> Verdict {
        let (length, target) = (expression.numbers().count() - 1, self.target);
        let wrong = |reason, message| Verdict::new(Outcome::Wrong, reason, message);
        let verdict = match self.evaluate(expression) {
            Err(illegal) => return illegal.with_length(length, self.steps_needed()),
            Ok(value) if value != target.into() => {
                let mut message = new_message() + "the expression equals ";
                value.write(&mut message);
                wrong("wrong_value", message + ", not " + itoa::Buffer::new().format(target))
            }
            Ok(_) if denied => {
                wrong("answer_denied", format!("the reply denies that its answer equals {target}"))
            }
            Ok(_) => Verdict::solved("the expression equals the target"),
        };
        verdict.after(length as u32).with_length(length, self.steps_needed())
    }
}

impl Answers for Game24 {
    type Answer = Answer;

    fn warns_of_impossible(&self) -> bool {
        self.may_be_impossible
    }

    fn answer_format(&self) -> String {
        let format = "End your reply with one line in this form:\n\nAnswer: <expression>";
        if self.may_be_impossible {
            [format, impossible::NOTICE].join("\n\n")
        } else {
            format.into()
        }
    }

    fn solve(&self) -> Result<Option<Solution>> {
        let solution = |steps: Vec<_>| Solution {
            text: format!("{} = {}", self.answer(&steps), self.target),
            length: steps.len() as u32,
        };
        Ok(self.plan(&self.start())?.map(solution))
    }

    fn is_solvable(&self) -> Result<bool> {
        Ok(self.has_solution())
    }

    fn optimal_length(&self) -> Option<u32> {
        self.steps_needed().filter(|_| self.has_solution())
    }

    fn read(&self, text: &str, markers: &[Marker]) -> Vec<Candidate<Answer>> {
        read::candidates(self, text, markers)
    }

    fn write(&self, answer: &Answer) -> String {
        let expression = match answer {
            Answer::Expression(expression) | Answer::Denied(expression) => expression,
            Answer::Forbidden(_, source) => return self.write_forbidden(source),
        };
        let Ok(value) = self.evaluate(expression) else {
            return format!("Answer: {}", expression.written());
        };
        let denied = matches!(answer, Answer::Denied(_)) && value == self.target.into();
        let relation = if denied { "!=" } else { "=" };
        format!("Answer: {} {relation} {value}", Form::of(expression).written())
    }

    fn check(&self, answer: &Answer) -> Verdict {
        let (fault, source) = match answer {
            Answer::Expression(expression) => return self.judge(expression, false),
            Answer::Denied(expression) => return self.judge(expression, true),
            Answer::Forbidden(fault, source) => (fault, quoted(source)),
        };
        let (reason, predicate) = match fault {
            Fault::Operation => ("forbidden_operation", "more than + - * / and brackets"),
            Fault::Decimal => ("decimal_number", "a decimal number"),
            Fault::Numbers => ("number_not_dealt", "numbers that are not listed"),
        };
        Verdict::illegal(1, reason, format!("the expression {source} uses {predicate}"))
    }

    fn diagnose(&self, text: &str, verdict: &mut Verdict) {
        if let Some((number, step)) = self.fatal_step(text) {
            let mut message = match std::mem::take(&mut verdict.message) {
                Cow::Owned(message) => message,
                Cow::Borrowed(message) => new_message() + message,
            };
            let mut digits = itoa::Buffer::new();
            message = message + "; after step " + digits.format(number) + ", ";
            step.write(&mut message);
            message = message + ", " + digits.format(self.target) + " was out of reach";
            verdict.message = message.into();
            verdict.metrics.push(("out_of_reach_step", Metric::Count(number)));
        }
    }
}

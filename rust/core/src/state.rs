//! A position in any stepwise puzzle, with steps as text.

use std::any::Any;
use std::ops::Deref;
use std::sync::Arc;

use crate::error::{Result, quoted};
use crate::grade::{self, Claim};
use crate::picture::Shape;
use crate::puzzle::Stepwise;
use crate::reading::{fold, plain};
use crate::seed::Rng;
use crate::verdict::{Metrics, Violation};

pub(crate) type AnyInstance = Arc<dyn Any + Send + Sync>;

#[derive(Clone)]
pub struct State(Arc<dyn Position>);

impl State {
    pub(crate) fn start<P: Stepwise>(any: AnyInstance) -> Self {
        let puzzle: Arc<P> = any.downcast().expect("an entry holds items of its own type");
        Self(Arc::new(Play { state: puzzle.start(), puzzle, taken: Vec::new(), violation: None }))
    }
}

impl Deref for State {
    type Target = dyn Position;

    fn deref(&self) -> &Self::Target {
        &*self.0
    }
}

/// The object-safe face of [`Stepwise`], which documents most of these.
pub trait Position: Send + Sync {
    /// Plays one step a string, up to the first that is unreadable or illegal.
    fn advance(&self, steps: &[String]) -> State;
    /// Plays the graded answer of a reply.
    fn replay(&self, reply: &str) -> Option<State>;
    /// What stopped the last advance, with the 1-based number of that step since the start.
    fn violation(&self) -> Option<(usize, &Violation)>;
    /// The same position, as if the next step had broken this rule.
    fn stopped_by(&self, violation: Violation) -> State;
    fn steps_taken(&self) -> Vec<String>;
    fn step_format(&self) -> String;
    /// Each step in standard form, with its 0-based line.
    fn read_steps(&self, text: &str) -> Vec<(String, usize)>;
    fn answer(&self, steps: &[String]) -> String;
    /// The reply that submits the steps taken.
    fn answer_so_far(&self) -> String;
    fn legal_steps(&self) -> Option<Vec<String>>;
    fn stray_step(&self, seed: u64) -> Option<String>;
    fn plan(&self) -> Result<Option<Vec<String>>>;
    fn is_alive(&self) -> Result<bool>;
    fn is_goal(&self) -> bool;
    fn is_final(&self) -> bool;
    fn render(&self) -> String;
    fn key(&self) -> String;
    fn metrics(&self) -> Metrics;
    fn parts(&self) -> Vec<String>;
    fn draw(&self) -> Vec<Shape>;
}

struct Play<P: Stepwise> {
    puzzle: Arc<P>,
    state: P::State,
    taken: Vec<P::Step>,
    violation: Option<Violation>,
}

type Attempted<P> = std::result::Result<<P as Stepwise>::Step, Violation>;

impl<P: Stepwise> Play<P> {
    fn play(&self, mut steps: impl Iterator<Item = Attempted<P>>) -> State {
        let (mut state, mut taken) = (self.state.clone(), self.taken.clone());
        let played = steps.try_for_each(|step| {
            let step = step?;
            self.puzzle.apply(&mut state, &step)?;
            taken.push(step);
            Ok(())
        });
        State(Arc::new(Self { puzzle: self.puzzle.clone(), state, taken, violation: played.err() }))
    }

    fn read_one(&self, text: &str) -> Attempted<P> {
        match <[_; 1]>::try_from(self.puzzle.read_steps(&plain(text))) {
            Ok([(step, _)]) => Ok(step),
            Err(_) => Err(Violation::new(
                "unreadable_step",
                format!("can't be read as one step: {}", quoted(text)),
            )),
        }
    }

    fn written(&self, steps: &[P::Step]) -> Vec<String> {
        steps.iter().map(|step| self.puzzle.write_step(step)).collect()
    }
}

impl<P: Stepwise> Position for Play<P> {
    fn advance(&self, steps: &[String]) -> State {
        self.play(steps.iter().map(|text| self.read_one(text)))
    }
    fn replay(&self, reply: &str) -> Option<State> {
        let Claim::Answer(answer) = grade::chosen(&*self.puzzle, reply)? else { return None };
        Some(self.play(self.puzzle.steps_of(answer)?.into_iter().map(Ok)))
    }
    fn violation(&self) -> Option<(usize, &Violation)> {
        Some((self.taken.len() + 1, self.violation.as_ref()?))
    }
    fn stopped_by(&self, violation: Violation) -> State {
        self.play(std::iter::once(Err(violation)))
    }
    fn steps_taken(&self) -> Vec<String> {
        self.written(&self.taken)
    }
    fn step_format(&self) -> String {
        self.puzzle.step_format()
    }
    fn read_steps(&self, text: &str) -> Vec<(String, usize)> {
        // Markup may add line breaks, so it comes off each of the caller's lines in turn.
        let (lines, mut text, mut breaks) = (fold(text), String::new(), Vec::new());
        for line in lines.split('\n') {
            text.extend([plain(line).trim_end_matches('\n'), "\n"]);
            breaks.push(text.len() - 1);
        }
        text.pop();
        let placed = |(step, offset)| {
            (self.puzzle.write_step(&step), breaks.partition_point(|&end| end < offset))
        };
        self.puzzle.read_steps(&text).into_iter().map(placed).collect()
    }
    fn answer(&self, steps: &[String]) -> String {
        let steps: Vec<_> = steps.iter().map_while(|text| self.read_one(text).ok()).collect();
        self.puzzle.answer(&steps)
    }
    fn answer_so_far(&self) -> String {
        let write = if self.is_final() { P::answer } else { P::unfinished_answer };
        write(&self.puzzle, &self.taken)
    }
    fn legal_steps(&self) -> Option<Vec<String>> {
        Some(self.written(&self.puzzle.legal_steps(&self.state)?))
    }
    fn stray_step(&self, seed: u64) -> Option<String> {
        Some(self.puzzle.write_step(&self.puzzle.stray_step(&self.state, &mut Rng::new(seed))?))
    }
    fn plan(&self) -> Result<Option<Vec<String>>> {
        Ok(self.puzzle.plan(&self.state)?.map(|steps| self.written(&steps)))
    }
    fn is_alive(&self) -> Result<bool> {
        self.puzzle.is_alive(&self.state)
    }
    fn is_goal(&self) -> bool {
        self.puzzle.is_goal(&self.state)
    }
    fn is_final(&self) -> bool {
        self.puzzle.is_final(&self.state)
    }
    fn render(&self) -> String {
        self.puzzle.render(&self.state)
    }
    fn key(&self) -> String {
        self.puzzle.key(&self.state)
    }
    fn metrics(&self) -> Metrics {
        self.puzzle.metrics(&self.state)
    }
    fn parts(&self) -> Vec<String> {
        self.puzzle.parts(&self.state)
    }
    fn draw(&self) -> Vec<Shape> {
        self.puzzle.draw(&self.state)
    }
}

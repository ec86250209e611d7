//! What a puzzle implements. The implementing type is an instance, and one that exists is valid.

use serde_json::Value;

use crate::cell::Cell;
use crate::disguise::{Disguise, Nouns};
use crate::error::Result;
use crate::fields::Fields;
use crate::info::Info;
use crate::picture::Shape;
use crate::reading::markers::Marker;
use crate::reading::{Candidate, Rank};
use crate::seed::Rng;
use crate::verdict::{Metrics, Verdict, Violation};

/// How many distinct items there are, up to symmetry.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Size {
    Exact(u128),
    Estimate(f64),
}

type Draw<P> = dyn Fn(&mut Rng) -> Result<P> + Send + Sync;

/// Draws the instances of one cell.
pub struct Sampler<P> {
    pub(crate) draw: Box<Draw<P>>,
    pub(crate) size: Option<Size>,
}

impl<P> Sampler<P> {
    pub fn new(draw: impl Fn(&mut Rng) -> Result<P> + Send + Sync + 'static) -> Self {
        Self { draw: Box::new(draw), size: None }
    }

    /// For a cell with a single instance.
    pub fn only(instance: P) -> Self
    where
        P: Clone + Send + Sync + 'static,
    {
        Self::new(move |_| Ok(instance.clone())).sized(Size::Exact(1))
    }

    /// Without this, a fresh cell with no parameters has [`Puzzle::fresh_size`], and others none.
    pub fn sized(self, size: Size) -> Self {
        Self { size: Some(size), ..self }
    }

    /// For a cell with parameters, whose items are some unknown share of `candidates`.
    ///
    /// Few candidates show that it is small enough to train on. Many show nothing.
    pub fn among(self, cell: &Cell, candidates: f64) -> Self {
        let is_telling = cell.has_parameters() && candidates < 1e6;
        Self { size: is_telling.then_some(Size::Estimate(candidates)), ..self }
    }
}

/// Making, storing and stating instances.
pub trait Puzzle: Answers + Send + Sync + 'static {
    const INFO: Info;

    /// Every draw has a known solution, or a proof that there is none.
    fn sampler(cell: &Cell) -> Result<Sampler<Self>>;

    /// The size of a fresh level with default parameters. It must be quick.
    fn fresh_size(level: u32) -> Size;

    fn from_json(fields: &Fields) -> Result<Self>;

    fn to_json(&self) -> Value;

    /// The instance without its solution, where it holds one.
    fn public_view(&self) -> Option<Self> {
        None
    }

    /// Whether the prompt gives part of the answer away.
    fn reveals_part(&self) -> bool {
        false
    }

    /// The plan that it was built around, which its JSON never holds.
    fn planted(&self) -> Option<Self::Answer> {
        None
    }

    /// The same instance, carrying `plan`, which solves it. None where no plan is ever planted.
    fn with_planted(&self, _plan: Self::Answer) -> Option<Self> {
        None
    }

    /// The rules that were drawn for this instance, each as its prompt words it.
    fn drawn_rules(&self) -> Vec<String> {
        Vec::new()
    }

    fn level(&self) -> u32;

    /// The rules and the instance: the prompt up to its answer format.
    fn statement(&self) -> String;

    /// The same statement with no trace of the puzzle's name, story or usual words.
    fn disguise(&self, _nouns: &Nouns) -> Option<Disguise> {
        None
    }

    /// What the first of those nouns stand for, in order, where a reader makes use of such words.
    fn disguised_words(&self) -> &'static [&'static str] {
        &[]
    }

    /// How many solutions there are, up to some limit, where that is what makes an item hard.
    fn solution_count(&self) -> Option<usize> {
        None
    }

    /// Bytes that two instances share exactly when they differ only by a symmetry.
    fn canonical(&self) -> Vec<u8>;
}

pub struct Solution {
    /// A reply that passes.
    pub text: String,
    pub length: u32,
}

/// Solving, and reading and checking answers. A [`crate::moves::MovePuzzle`] gets this for free.
///
/// The grader removes thinking and markup ([`crate::reading::plain`]), finds the markers and the
/// claims that the item is impossible, and chooses among the candidates.
pub trait Answers: Sized {
    type Answer;

    /// False where "impossible" could be part of an ordinary answer.
    const READS_IMPOSSIBLE: bool = true;

    /// True where solving is too dear for a verdict to wait on. A claim of "impossible" then fails
    /// unchecked, and verdicts leave the optimum out.
    const NEEDS_A_PLAN: bool = false;

    /// The end of the prompt. Its example is a template, never a candidate.
    fn answer_format(&self) -> String;

    /// None is a proof that there is no solution.
    fn solve(&self) -> Result<Option<Solution>>;

    fn is_solvable(&self) -> Result<bool> {
        Ok(self.solve()?.is_some())
    }

    fn optimal_length(&self) -> Option<u32>;

    /// The most steps that a right answer may have.
    fn move_limit(&self) -> Option<u32> {
        None
    }

    /// Whether the prompt warns that there may be no solution.
    fn warns_of_impossible(&self) -> bool {
        false
    }

    /// An error where answers can't be checked, as for a public view.
    fn can_check(&self) -> Result<()> {
        Ok(())
    }

    /// Every candidate in `text`, in order, in linear time, without looking at which is right.
    fn read(&self, text: &str, markers: &[Marker]) -> Vec<Candidate<Self::Answer>>;

    /// Where the last marker is, and the rank of a whole answer there that nothing before it can
    /// beat. Reading starts there, and goes back only if it finds none.
    fn last_marker(_text: &str, markers: &[Marker]) -> Option<(usize, Rank)> {
        markers.last().map(|marker| (marker.start, Rank::Marked))
    }

    /// The same for a thinking trace, which goes on after each draft.
    fn read_drafts(&self, text: &str, markers: &[Marker]) -> Vec<Candidate<Self::Answer>> {
        self.read(text, markers)
    }

    /// A reply that reads back as `answer`. Equivalent answers are written alike.
    fn write(&self, answer: &Self::Answer) -> String;

    fn check(&self, answer: &Self::Answer) -> Verdict;

    /// Whether `text` says that it shows only some of the steps.
    fn leaves_steps_out(_text: &str) -> bool {
        false
    }

    /// Adds to a failing verdict what the rest of the reply shows.
    fn diagnose(&self, _text: &str, _verdict: &mut Verdict) {}
}

/// Playing one step at a time. A [`crate::moves::MovePuzzle`] gets this for free.
pub trait Stepwise: Puzzle {
    type State: Clone + Send + Sync;
    type Step: Clone + Send + Sync;

    /// Tells a model how to write one step.
    fn step_format(&self) -> String;

    fn start(&self) -> Self::State;

    /// Every step in free text, in order, each with the offset where it starts.
    fn read_steps(&self, text: &str) -> Vec<(Self::Step, usize)>;

    /// One line that reads back as `step`.
    fn write_step(&self, step: &Self::Step) -> String;

    /// Leaves the state as it was if the step is illegal.
    fn apply(
        &self,
        state: &mut Self::State,
        step: &Self::Step,
    ) -> std::result::Result<(), Violation>;

    /// None where there are too many to list.
    fn legal_steps(&self, state: &Self::State) -> Option<Vec<Self::Step>>;

    /// A random plausible step.
    fn stray_step(&self, state: &Self::State, rng: &mut Rng) -> Option<Self::Step> {
        let steps = self.legal_steps(state).filter(|steps| !steps.is_empty())?;
        Some(rng.pick(&steps).clone())
    }

    fn is_goal(&self, state: &Self::State) -> bool;

    /// Whether nothing is left to do, right or wrong.
    fn is_final(&self, state: &Self::State) -> bool {
        self.is_goal(state)
    }

    /// Steps from `state` to the goal. None is a proof that there are none.
    fn plan(&self, state: &Self::State) -> Result<Option<Vec<Self::Step>>>;

    fn is_alive(&self, state: &Self::State) -> Result<bool> {
        Ok(self.plan(state)?.is_some())
    }

    /// The reply that submits `steps`, legal or not.
    fn answer(&self, steps: &[Self::Step]) -> String;

    /// The same for legal steps that stop short of a final state.
    fn unfinished_answer(&self, steps: &[Self::Step]) -> String {
        self.answer(steps)
    }

    /// The steps that an answer amounts to, if it can be played.
    fn steps_of(&self, answer: Self::Answer) -> Option<Vec<Self::Step>>;

    /// The state as a model is shown it. It gives away no solution.
    fn render(&self, state: &Self::State) -> String;

    /// Equal for equivalent states.
    fn key(&self, state: &Self::State) -> String {
        self.render(state)
    }

    fn metrics(&self, _state: &Self::State) -> Metrics {
        Metrics::new()
    }

    /// Open pieces that can be judged one by one, each described in a line.
    fn parts(&self, _state: &Self::State) -> Vec<String> {
        Vec::new()
    }

    fn draw(&self, state: &Self::State) -> Vec<Shape>;
}

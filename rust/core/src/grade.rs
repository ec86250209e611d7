//! Turns a reply into a verdict: which candidate is graded, and what its failure is called.

use std::borrow::Cow;

use crate::error::Result;
use crate::finish::Stop;
use crate::puzzle::Answers;
use crate::reading::markers::{self, Marker};
use crate::reading::thinking::{self, Markers};
use crate::reading::{Candidate, Rank, Reading, code, impossible, plain, retraction};
use crate::text::{is_among, line_before};
use crate::verdict::{FoundBy, Metric, Outcome, Verdict};

pub const MAX_REPLY_BYTES: usize = 64 << 20;

/// From how many markers a reply is read, the last first, before it is read whole.
const MARKERS_TRIED: usize = 3;

#[derive(Debug, Clone, Copy, Default)]
pub struct Reply<'a> {
    pub text: &'a str,
    pub finish_reason: Option<&'a str>,
    /// The chat template has already opened the thinking tag.
    pub starts_in_thinking: bool,
    pub markers: Option<&'a Markers>,
}

impl Reply<'_> {
    /// The outcome, reason code and message, if the finish reason says that it was stopped.
    fn limit_hit(&self) -> Option<(Outcome, &'static str, &'static str)> {
        Stop::of(self.finish_reason?).map(Stop::finding)
    }
}

pub(crate) enum Claim<A> {
    Answer(A),
    Impossible,
}

impl<A> Claim<A> {
    pub fn write(&self, puzzle: &impl Answers<Answer = A>) -> String {
        match self {
            Self::Answer(answer) => puzzle.write(answer),
            Self::Impossible => impossible::REPLY.to_owned(),
        }
    }

    pub fn check<P: Answers<Answer = A>>(&self, puzzle: &P) -> Result<Verdict> {
        Ok(match self {
            Self::Answer(answer) => puzzle.check(answer),
            Self::Impossible if P::NEEDS_A_PLAN => Verdict::new(
                Outcome::Wrong,
                "not_impossible",
                "the reply says that the puzzle is impossible, but only a plan can pass",
            ),
            Self::Impossible if puzzle.is_solvable()? => Verdict::new(
                Outcome::Wrong,
                "not_impossible",
                "the reply says that the puzzle is impossible, but it has a solution",
            ),
            Self::Impossible => Verdict::solved("the puzzle is impossible, as the reply says"),
        })
    }
}

pub(crate) type Found<P> = Candidate<Claim<<P as Answers>::Answer>>;

pub(crate) fn reply<P: Answers>(puzzle: &P, reply: &Reply) -> Result<Verdict> {
    puzzle.can_check()?;
    if reply.text.len() > MAX_REPLY_BYTES {
        let message = format!("the reply is longer than the limit of {MAX_REPLY_BYTES} bytes");
        return Ok(Verdict::new(Outcome::Malformed, "reply_too_long", message));
    }
    let split = thinking::split(reply.text, reply.starts_in_thinking, reply.markers);
    let (text, limit) = (&*plain(&split.visible), reply.limit_hit());
    let choice = find(puzzle, text, limit.is_some());
    let is_stray = choice.as_ref().is_none_or(|it| it.graded.rank == Rank::Mention);
    let mut verdict = match choice {
        Some(choice) => {
            let found_by = found_by(text, &choice.graded);
            let is_draft = limit.is_some()
                && found_by == FoundBy::Guess
                && goes_on(&text[choice.graded.end..]);
            match judge(puzzle, text, choice)? {
                verdict if verdict.is_solved() && is_draft => no_answer(),
                verdict => Verdict { found_by: Some(found_by), ..verdict },
            }
        }
        None => no_answer(),
    };
    if verdict.is_solved() {
        return Ok(verdict);
    }
    let asks_for_tool = reply
        .finish_reason
        .is_some_and(|why| is_among(why, &["tool_calls", "tool_use", "function_call"]));
    if let Some((outcome, reason, message)) = limit {
        verdict = rename(verdict, outcome, reason, message);
    } else if verdict.found_by.is_none() && split.left_open {
        verdict = rename(
            verdict,
            Outcome::Truncated,
            "thinking_not_closed",
            "the reply ends in its thinking",
        );
    } else if is_stray && (split.calls_a_tool || asks_for_tool || code::has_tool_call(text)) {
        verdict = Verdict::new(
            Outcome::NoAnswer,
            "tool_call",
            "the reply calls a tool in place of an answer",
        );
    } else if is_stray && verdict.outcome != Outcome::Abbreviated && code::has_program(text) {
        verdict = Verdict::new(
            Outcome::NoAnswer,
            "program",
            "the reply gives a program in place of an answer",
        );
    }
    puzzle.diagnose(text, &mut verdict);
    Ok(verdict)
}

fn no_answer() -> Verdict {
    Verdict::new(Outcome::NoAnswer, "no_answer", "the reply holds no answer")
}

fn found_by<A>(text: &str, candidate: &Candidate<A>) -> FoundBy {
    match candidate.rank {
        Rank::Marked => FoundBy::Marker,
        _ if code::is_fenced(text, candidate.end) => FoundBy::CodeBlock,
        _ => FoundBy::Guess,
    }
}

/// Whether so much follows a guess, in a reply that was cut off, that it was only a try on the way.
fn goes_on(rest: &str) -> bool {
    rest.len() > 300 || rest.lines().skip(1).filter(|line| !line.trim().is_empty()).count() > 3
}

/// The answer that [`reply`] would check.
pub(crate) fn chosen<P: Answers>(puzzle: &P, reply: &str) -> Option<Claim<P::Answer>> {
    let split = thinking::split(reply, false, None);
    match find(puzzle, &plain(&split.visible), false)?.graded.reading {
        Reading::Complete(claim) | Reading::Annotated(claim) => Some(claim),
        _ => None,
    }
}

/// The candidate to grade. Most replies end on a marked one, and then their prose is never read.
fn find<P: Answers>(puzzle: &P, text: &str, is_cut_off: bool) -> Option<Choice<Claim<P::Answer>>> {
    let read = |text: &str, markers: &[Marker]| {
        let mut found = candidates::<P>(puzzle.read(text, markers), text, markers);
        // An answer without brackets doesn't show that it was cut off. It is only unreadable.
        if let Some(last) = found.last_mut().filter(|_| is_cut_off)
            && matches!(last.reading, Reading::Malformed(..))
            && !text[last.end..].contains(char::is_alphanumeric)
        {
            last.reading = Reading::CutOff(None);
        }
        choose(found)
    };
    let markers = markers::find(text);
    let before = |end: usize| {
        P::last_marker(&text[..end], &markers[..markers.partition_point(|it| it.start < end)])
    };
    let mut next = before(text.len());
    for _ in 0..MARKERS_TRIED {
        let Some((from @ 1.., rank)) = next.map(|(at, rank)| (statement_start(text, at), rank))
        else {
            break;
        };
        let choice = read(&text[from..], &markers::counted_from(&markers, from))
            .filter(|it| it.graded.rank >= rank);
        let settles = |reading: &Reading<_>| match reading {
            Reading::Complete(_) => true,
            // A marked one may be unreadable only because it closes a bracket that opened earlier.
            Reading::Malformed(..) => rank < Rank::Marked,
            _ => rank == Rank::Marked && before(from).is_none(),
        };
        if let Some(mut choice) = choice.filter(|it| settles(&it.graded.reading)) {
            choice.graded.end += from;
            return Some(choice);
        }
        next = before(from).filter(|_| rank == Rank::Marked).filter(|it| it.1 == rank);
    }
    read(text, &markers)
}

/// The start of the line that holds `at`, or of an earlier one that runs on into it.
fn statement_start(text: &str, mut at: usize) -> usize {
    loop {
        let Some(end) = memchr::memrchr(b'\n', &text.as_bytes()[..at]) else { return 0 };
        let above = line_before(text, end).trim_end();
        if !above.ends_with([',', '(', '[', '{', '+', '-', '*', '/', '=', '^', '\x02']) {
            return end + 1;
        }
        at = end;
    }
}

/// The puzzle's own candidates, and those that any puzzle may have.
pub(crate) fn candidates<P: Answers>(
    own: Vec<Candidate<P::Answer>>,
    text: &str,
    markers: &[Marker],
) -> Vec<Found<P>> {
    let mut found: Vec<_> = own.into_iter().map(|it| it.map(Claim::Answer)).collect();
    if P::READS_IMPOSSIBLE {
        let claims = impossible::claims(text, markers);
        if !claims.is_empty() {
            found.extend(claims.into_iter().map(|claim| claim.map(|()| Claim::Impossible)));
            found.sort_by_key(|candidate| candidate.end);
        }
    }
    found.extend(retraction::sequel(text, markers, found.last()));
    found
}

struct Choice<A> {
    graded: Candidate<A>,
    /// An unfinished candidate of the same rank that follows it.
    sequel: Option<Candidate<A>>,
}

/// The last whole candidate of the highest rank. Nothing here knows which is right.
fn choose<A>(candidates: Vec<Candidate<A>>) -> Option<Choice<A>> {
    let rank = candidates.iter().map(|candidate| candidate.rank).max()?;
    let mut unfinished = None;
    for candidate in candidates.into_iter().rev().filter(|candidate| candidate.rank == rank) {
        if matches!(candidate.reading, Reading::Complete(_) | Reading::Malformed(..)) {
            return Some(Choice { graded: candidate, sequel: unfinished });
        }
        unfinished.get_or_insert(candidate);
    }
    Some(Choice { graded: unfinished?, sequel: None })
}

fn judge<P: Answers>(puzzle: &P, text: &str, choice: Choice<Claim<P::Answer>>) -> Result<Verdict> {
    let Choice { graded, sequel } = choice;
    let verdict = examine(puzzle, &graded.reading)?;
    if verdict.is_solved() {
        return Ok(verdict);
    }
    if let Some(sequel) = sequel {
        return unfinished(puzzle, &sequel.reading);
    }
    // An excerpt from the middle looks illegal, and the opening moves alone look wrong.
    let may_be_excerpt = match verdict.outcome {
        Outcome::Illegal | Outcome::Malformed => graded.rank < Rank::Marked,
        outcome => outcome == Outcome::Wrong,
    };
    Ok(if may_be_excerpt && P::leaves_steps_out(text) { abbreviated(verdict) } else { verdict })
}

fn examine<P: Answers>(puzzle: &P, reading: &Reading<Claim<P::Answer>>) -> Result<Verdict> {
    match reading {
        Reading::Complete(claim) => claim.check(puzzle),
        Reading::Malformed(reason, message) => {
            Ok(Verdict::new(Outcome::Malformed, reason, message.clone()))
        }
        Reading::Annotated(claim) => {
            let verdict = claim.check(puzzle)?;
            Ok(if verdict.is_solved() { verdict } else { abbreviated(verdict) })
        }
        Reading::Shortened(_) | Reading::CutOff(_) => unfinished(puzzle, reading),
    }
}

/// The verdict on an unfinished answer, with how far its opening steps got.
fn unfinished<P: Answers>(puzzle: &P, reading: &Reading<Claim<P::Answer>>) -> Result<Verdict> {
    let opening = match reading.answer() {
        Some(claim) => claim.check(puzzle)?,
        None => no_answer(),
    };
    Ok(match reading {
        Reading::CutOff(_) => rename(
            opening,
            Outcome::Truncated,
            "answer_not_closed",
            "the reply ends before its answer is closed",
        ),
        _ => abbreviated(opening),
    })
}

fn abbreviated(verdict: Verdict) -> Verdict {
    rename(verdict, Outcome::Abbreviated, "steps_left_out", "the reply leaves steps out")
}

/// Gives a failure its real cause, and keeps what was learnt from the part that is there.
fn rename(
    mut verdict: Verdict,
    outcome: Outcome,
    reason: &'static str,
    message: &'static str,
) -> Verdict {
    let message = match verdict.first_error.take() {
        Some(step) => {
            verdict = verdict.with("illegal_step", Metric::Count(step.into()));
            Cow::Owned(format!("{message}; of those it gives, {}", verdict.message))
        }
        None => message.into(),
    };
    Verdict { outcome, reason, message, ..verdict }
}

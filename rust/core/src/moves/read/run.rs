//! Joins lone steps into runs, each of which is a candidate.

use super::context::{self, Brackets, Lead};
use super::list::{Draft, Found};
use super::scan::{Event, Form, Step};
use super::{sentence, table};
use crate::moves::wording::{RESTARTS, goes_on, is_aside, is_glue, is_omission, is_remark};
use crate::reading::{Rank, Reading};
use crate::text::is_among;
use crate::words::words;

/// Prose with more steps than this is no remark. Each is looked up in the run, so this also keeps
/// the time linear.
const MOST_QUOTED: usize = 16;

struct Run<M> {
    start: usize,
    end: usize,
    form: Form,
    marked: bool,
    /// No prose leads up to any of its steps.
    tidy: bool,
    in_passing: bool,
    number: Option<u32>,
    /// Prose has come since its last step, so only the next step number can continue it.
    interrupted: bool,
    /// No blank line parts its last two steps.
    packed: bool,
    /// Steps that prose after the run seems only to quote, with their ends. They join it if it goes
    /// on.
    quoted: Vec<(M, usize)>,
    draft: Draft<M>,
}

impl<M: PartialEq> Run<M> {
    /// Whether `step` is one of the run's own, in a remark on it: "The key move is [2, 0, 2]."
    fn is_quoted(&self, step: &Step<M>, between: &str) -> bool {
        let (moves, Some(read)) = (&self.draft.moves, &step.read) else { return false };
        let in_remark = if between.contains('\n') {
            let set_apart = self.number.is_some() || self.packed && has_blank_line(between);
            (set_apart || !self.quoted.is_empty())
                && step.number.is_none()
                && !is_glue(step.before)
                && !goes_on(step.before)
                && (!words(step.before).any(|word| is_among(word, &["last", "final"]))
                    || moves.last() == Some(read))
        } else {
            !self.quoted.is_empty()
        };
        in_remark && self.tidy && self.quoted.len() < MOST_QUOTED && moves.contains(read)
    }

    /// Whether a line that can't be read is numbered and worded as the step that follows.
    fn is_next_step(&self, line: &str) -> bool {
        let (label, number) = table::label(line);
        number.is_some()
            && number == self.number.and_then(|last| last.checked_add(1))
            && sentence::means_a_move(&line[label..])
    }
}

pub struct Runs<'a, M> {
    text: &'a str,
    open: Option<Run<M>>,
    found: Vec<Found<M>>,
    brackets: Brackets,
}

impl<'a, M: PartialEq> Runs<'a, M> {
    pub fn new(text: &'a str) -> Self {
        Self { text, open: None, found: Vec::new(), brackets: Brackets::default() }
    }

    pub fn take(&mut self, event: Event<M>) {
        match event {
            Event::List(found) => {
                // A position shown between two steps has no rank, or reads as a malformed list.
                if found.rank == Some(Rank::Marked)
                    || found.rank.is_some() && !matches!(found.reading, Reading::Malformed(..))
                {
                    self.close();
                }
                self.found.push(found);
            }
            Event::Step(step) => self.step(step),
            Event::Prose(line) => {
                if let Some(run) = &mut self.open {
                    if is_omission(line) && !run.interrupted {
                        run.draft.note_gap();
                    } else if run.is_next_step(line) {
                        run.draft.note_unreadable(line);
                    } else {
                        run.interrupted |= !is_aside(line);
                    }
                }
            }
        }
    }

    pub fn finish(mut self) -> Vec<Found<M>> {
        self.close();
        self.found.sort_by_key(|found| found.end);
        self.found
    }

    fn step(&mut self, step: Step<M>) {
        if step.form == Form::Sentence && is_remark(step.before) {
            return;
        }
        let marked = matches!(step.lead, Lead::Marker | Lead::Extension);
        if let Some(run) = &mut self.open {
            if step.indented && step.number.is_none() && step.form != run.form && !run.interrupted {
                // It restates the step above, or shows the position after it.
                return;
            }
            let seen = run.quoted.last().map_or(run.end, |&(_, end)| end);
            let between = self.text.get(seen..step.span.start).unwrap_or_default();
            let continues = match (run.number, step.number) {
                (Some(last), Some(next)) if last.checked_add(1) == Some(next) => true,
                (Some(2..), Some(0 | 1)) => false,
                _ => !run.interrupted && !marked && !RESTARTS.meets(last_line(between)),
            };
            if !continues {
                self.close();
            } else if run.is_quoted(&step, between) {
                run.quoted.extend(step.read.map(|read| (read, step.span.end)));
                return;
            } else {
                run.tidy &= run.quoted.is_empty();
                run.draft.moves.extend(run.quoted.drain(..).map(|(read, _)| read));
                run.packed = !has_blank_line(between);
            }
        }
        let introduced = step.before.trim_end_matches([' ', '*', '`']).ends_with(':');
        let run = self.open.get_or_insert_with(|| {
            let mut draft = Draft::new();
            if step.number > Some(1) {
                // The steps before it are missing.
                draft.note_gap();
            }
            let (start, form, tidy) = (step.span.start, step.form, true);
            Run {
                start,
                end: start,
                form,
                marked,
                tidy,
                in_passing: true,
                number: None,
                interrupted: false,
                packed: false,
                quoted: Vec::new(),
                draft,
            }
        });
        let is_first = run.start == step.span.start;
        run.tidy &= is_glue(step.before) || is_first && introduced;
        run.in_passing &= step.in_passing;
        if is_omission(step.before) {
            run.draft.note_gap();
        }
        if is_first && matches!(step.lead, Lead::Extension | Lead::Operand) {
            run.draft.note_fragment();
        }
        (run.end, run.number, run.interrupted) = (step.span.end, step.number.or(run.number), false);
        match step.read {
            Some(read) => run.draft.moves.push(read),
            None => run.draft.note_unreadable(&self.text[step.span]),
        }
    }

    fn close(&mut self) {
        let Some(mut run) = self.open.take() else { return };
        if run.form == Form::Row {
            run.end = self.brackets.past_surplus(self.text, run.start..run.end, false);
            if context::is_continued(self.text, run.end) {
                run.draft.note_fragment();
            }
        }
        let rank = match run.draft.moves.len() {
            _ if run.marked => Some(Rank::Marked),
            2.. if run.tidy && !run.in_passing => Some(Rank::Unmarked),
            2.. => Some(Rank::Mention),
            1 if run.tidy => Some(Rank::Mention),
            _ => None,
        };
        self.found.push(Found {
            start: run.start,
            rank,
            end: run.end,
            reading: run.draft.reading(),
        });
    }
}

fn last_line(text: &str) -> &str {
    text.rsplit('\n').next().unwrap_or(text)
}

fn has_blank_line(text: &str) -> bool {
    text.split_inclusive('\n').skip(1).any(|line| line.ends_with('\n') && line.trim().is_empty())
}

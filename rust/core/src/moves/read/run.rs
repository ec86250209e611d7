//! Joins lone steps into runs, each of which is a candidate.

use std::ops::Range;

use super::context::{self, Brackets, Lead};
use super::list::Draft;
use super::{sentence, table};
use crate::moves::wording::{RESTARTS, goes_on, is_aside, is_glue, is_omission, is_remark};
use crate::reading::Rank;
use crate::text::{among, cut, is_among, last_part};
use crate::words::words;

/// Prose with more steps than this is no remark. Each is looked up in the run, so this also keeps
/// the time linear.
const MOST_QUOTED: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Row,
    TableLine,
    Sentence,
}

/// What is known of the line that is being read.
#[derive(Default)]
pub struct Line {
    /// The step number that it starts with.
    pub number: Option<u32>,
    pub indented: bool,
    /// Its form is likelier in a remark than in an answer.
    pub in_passing: bool,
    /// The form of its first step. Another form after that only restates the step.
    pub form: Option<Form>,
    /// Where the text since its label or its last step starts.
    pub from: usize,
}

struct Run<M> {
    draft: Draft<M>,
    form: Form,
    /// No prose leads up to any of its steps.
    tidy: bool,
    in_passing: bool,
    number: Option<u32>,
    /// No blank line parts its last two steps.
    packed: bool,
    /// Steps that prose after the run seems only to quote, with their ends. They join it if it goes
    /// on.
    quoted: Vec<(M, usize)>,
}

pub struct Runs<'a, M> {
    text: &'a str,
    open: Option<Run<M>>,
    /// Prose has come since the last step, so only the next step number can continue its run.
    pub interrupted: bool,
    brackets: Brackets,
    pub found: Vec<Draft<M>>,
}

impl<'a, M: PartialEq> Runs<'a, M> {
    pub fn new(text: &'a str) -> Self {
        let (open, interrupted, brackets, found) = Default::default();
        Self { text, open, interrupted, brackets, found }
    }

    pub fn list(&mut self, list: Draft<M>) {
        // A position shown between two steps has no rank, or reads as a malformed list.
        if list.rank == Some(Rank::Marked) || list.rank.is_some() && !list.is_malformed() {
            self.close();
        }
        self.found.push(list);
    }

    /// A line with no step, or the words after the last step on one.
    pub fn prose(&mut self, line: &str) {
        let Some(run) = &mut self.open else { return };
        let is_step = || {
            let (label, number) = table::label(line);
            is_next(run.number, number) && sentence::means_a_move(&line[label..])
        };
        if !self.interrupted && is_omission(line) {
            run.draft.note_gap(true);
        } else if run.number.is_some() && is_step() {
            run.draft.note_unreadable(line);
        } else {
            self.interrupted = self.interrupted || !is_aside(line);
        }
    }

    /// A move outside any list. `read` is None for one that was meant as a move but can't be read.
    pub fn step(
        &mut self,
        line: &Line,
        span: Range<usize>,
        form: Form,
        read: Option<M>,
        lead: Lead,
    ) {
        let (before, number) =
            (&self.text[line.from..span.start], line.number.filter(|_| line.form.is_none()));
        if form == Form::Sentence && is_remark(before) {
            return;
        }
        let (mut draft, is_tidy) = (Draft::new(span.start, lead), is_glue(before));
        if let Some(run) = &mut self.open {
            if line.indented && number.is_none() && form != run.form && !self.interrupted {
                // It restates the step above, or shows the position after it.
                return;
            }
            let seen = run.quoted.last().map_or(run.draft.end, |&(_, end)| end);
            let between = self.text.get(seen..span.start).unwrap_or_default();
            let starts_over = matches!((run.number, number), (Some(2..), Some(0 | 1)))
                || self.interrupted
                || draft.rank.is_some()
                || RESTARTS.meets(last_part(between, among(b"\n")));
            let lines = cut(between, among(b"\n")).map_or("", |(_, lines)| lines);
            let is_blank = |line: &str| line.ends_with('\n') && line.trim().is_empty();
            let is_packed = lines.is_empty() || !lines.split_inclusive('\n').any(is_blank);
            // A remark may quote one of the run's own steps: "The key move is [2, 0, 2]."
            let in_remark = |read: &M| {
                let names_the_end = words(before).any(|word| is_among(word, &["last", "final"]));
                (run.number.is_some() || run.packed && !is_packed || !run.quoted.is_empty())
                    && number.is_none()
                    && !goes_on(before)
                    && (!names_the_end || run.draft.moves.last() == Some(read))
            };
            let is_quoted = |read: &M| {
                let is_new_line = between.contains('\n');
                (if is_new_line { !is_tidy && in_remark(read) } else { !run.quoted.is_empty() })
                    && run.tidy
                    && run.quoted.len() < MOST_QUOTED
                    && run.draft.moves.contains(read)
            };
            if starts_over && !is_next(run.number, number) {
                self.close();
            } else if read.as_ref().is_some_and(is_quoted) {
                return run.quoted.extend(read.map(|read| (read, span.end)));
            } else {
                (run.tidy, run.packed) = (run.tidy && is_tidy && run.quoted.is_empty(), is_packed);
                run.draft.moves.extend(run.quoted.drain(..).map(|(read, _)| read));
            }
        }
        let run = self.open.get_or_insert_with(|| {
            draft.note_gap(number > Some(1));
            draft.note_fragment(lead.is_partial());
            let tidy = is_tidy || before.trim_end_matches([' ', '*', '`']).ends_with(':');
            Run { draft, form, tidy, in_passing: true, number, packed: false, quoted: Vec::new() }
        });
        run.in_passing &= line.in_passing;
        run.draft.note_gap(!before.is_empty() && is_omission(before));
        (run.draft.end, run.number, self.interrupted) = (span.end, number.or(run.number), false);
        match read {
            Some(read) => run.draft.moves.push(read),
            None => run.draft.note_unreadable(&self.text[span]),
        }
    }

    pub fn close(&mut self) {
        let Some(Run { mut draft, form, tidy, in_passing, .. }) = self.open.take() else { return };
        if form == Form::Row {
            draft.end = self.brackets.past_surplus(self.text, draft.start..draft.end, false);
            draft.note_fragment(context::is_continued(self.text, draft.end));
        }
        draft.rank = draft.rank.or(match draft.moves.len() {
            2.. if tidy && !in_passing => Some(Rank::Unmarked),
            count => (count > 1 || count == 1 && tidy).then_some(Rank::Mention),
        });
        self.found.push(draft);
    }
}

fn is_next(last: Option<u32>, number: Option<u32>) -> bool {
    number.is_some() && number == last.and_then(|last| last.checked_add(1))
}

//! Finds the grids in a reply: as rows, or as a list of labelled words.
//!
//! Each line is read a fixed number of times and only a bounded number of rows and words is kept,
//! so the time is linear. Nothing here looks at the solution.

mod entries;
mod grids;
mod lines;
mod list;
mod rows;

use std::mem::take;
use std::ops::Range;

use super::grid::Direction;
use super::instance::{Answer, Crossword, Step};
use crate::reading::markers::{Kind, Marker};
use crate::reading::{Candidate, Rank, Reading};
use grids::Run;
use lines::{BAR, COLON, COMMA, IN_COMMENT, Line, Word, last};
use list::List;

/// How many lines such as "Here is the grid:" may stand between a marker and its answer.
const LEAD_LINES: usize = 2;

pub fn candidates(puzzle: &Crossword, text: &str, markers: &[Marker]) -> Vec<Candidate<Answer>> {
    let (mut found, mut from, mut reach) = (Vec::new(), 0, 0);
    let mut read_to = |end: usize, reach| {
        found.extend(read(puzzle, text, from..end.max(from), reach));
        from = end.max(from);
    };
    for marker in markers.iter().filter(|it| announces(it, text, puzzle.pattern.side())) {
        read_to(marker.content.start, reach);
        reach = if marker.closed { 0 } else { LEAD_LINES + 1 };
        if marker.closed {
            read_to(marker.content.end, usize::MAX);
        }
    }
    read_to(text.len(), reach);
    found.sort_by_key(|candidate| candidate.end);
    found
}

/// Every step in free text, with where it starts.
pub fn steps(puzzle: &Crossword, text: &str) -> Vec<(Step, usize)> {
    let (mut steps, mut heading) = (Vec::new(), None);
    lines::split(text, 0..text.len(), puzzle.pattern.side(), |line| {
        let Line::Words(line) = line else { return };
        let found = entries::steps(puzzle, line, heading);
        if found.is_empty() && line[0].number().is_none() {
            heading = entries::heading(line);
        }
        steps.extend(found.into_iter().map(|(step, start, _)| (step, start)));
    });
    steps
}

/// False for a box around one row or cell, and for a row that spells "answer".
fn announces(marker: &Marker, text: &str, side: usize) -> bool {
    let is_cell = |mark: &char| mark.is_alphanumeric() || "#■._?".contains(*mark);
    let label = text[marker.start..marker.content.start].trim_end();
    let blocks = usize::from(text[..marker.start].ends_with('#'));
    match marker.kind {
        Kind::Boxed if marker.closed => {
            text[marker.content.clone()].chars().filter(is_cell).count() > side + 1
        }
        _ => !matches!(label, "ANSWER" | "answer") || blocks + label.len() != side,
    }
}

/// The candidates in `part`. One that starts in its first `reach` lines is marked.
fn read(
    puzzle: &Crossword,
    text: &str,
    part: Range<usize>,
    reach: usize,
) -> Vec<Candidate<Answer>> {
    let seen = Seen { reach, ..Seen::default() };
    let mut reader = Reader { puzzle, text, side: puzzle.pattern.side(), seen };
    lines::split(text, part, reader.side, |line| match line {
        Line::Words(line) => reader.line(line),
        Line::Blank if !reader.seen.is_continued => reader.end_run(),
        Line::Rule if reader.seen.run.rows.len() == 1 => reader.seen.run.has_header = true,
        Line::Blank | Line::Rule => {}
        Line::Fence => reader.end_rows(),
    });
    reader.end_rows();
    reader.end_list();
    reader.seen.found
}

struct Reader<'a> {
    puzzle: &'a Crossword,
    text: &'a str,
    side: usize,
    seen: Seen,
}

#[derive(Default)]
struct Seen {
    found: Vec<Candidate<Answer>>,
    reach: usize,
    /// The direction of numbered words.
    heading: Option<Direction>,
    /// The direction that the very last line named.
    under: Option<Direction>,
    list: List,
    /// The rows since the last blank line.
    run: Run,
    /// Earlier runs that were too short to stand alone, as in a grid with double spacing.
    short_runs: Run,
    /// The last row ended with a comma, so its list goes on.
    is_continued: bool,
}

impl Reader<'_> {
    fn line(&mut self, line: &[Word]) {
        if rows::is_heading(line, self.side)
            || self.seen.is_continued && line[0].follows(IN_COMMENT)
        {
            return;
        }
        let (is_marked, heading) = (self.seen.reach > 0, entries::heading(line));
        let under = take(&mut self.seen.under).or(entries::heading(rows::lead(line)));
        let steps = entries::steps(self.puzzle, line, self.seen.heading);
        let is_entries = !steps.is_empty() || line[0].numbered(&["h"]).is_some();
        let place = Run { is_marked, under, is_entries, ..Run::default() };
        let run = |(rows, is_loose)| Run { rows, is_loose, ..place };
        // "Down" is a heading, but "DOWN" may be a row.
        let is_heading = heading.is_some()
            && matches!(line, [it] if it.has_lower_case && it.text.starts_with(char::is_uppercase));
        let rows = rows::whole_line(line, self.side, is_marked).filter(|_| !is_heading);
        let is_answer = !steps.is_empty() || rows.as_ref().is_some_and(|it| !it.0[0].is_caption);
        match rows {
            Some(rows) => self.rows(run(rows), last(line).precedes(COMMA)),
            None => self.end_rows(),
        }
        for (step, _, end) in steps {
            let draft = self.seen.list.add(self.puzzle, step, end, is_marked);
            self.keep(draft);
        }
        let mut leads = !is_answer
            && (line.len() == 1 || last(line).precedes(COLON | BAR) || heading.is_some());
        if !is_answer {
            for rows in rows::in_prose(line, self.side) {
                let is_marked = is_marked
                    && (self.seen.reach > LEAD_LINES + 1 || take(&mut self.seen.reach) > 0);
                self.finish(Run { in_prose: true, is_marked, ..run(rows) });
                leads = false;
            }
            // A numbered line is part of the list that its heading began.
            self.seen.heading =
                if line[0].number().is_some() { self.seen.heading } else { heading };
            self.seen.under = heading;
            if self.seen.list.is_marked && self.seen.heading.is_none() {
                self.end_list();
            }
        }
        if self.seen.reach <= LEAD_LINES + 1 {
            self.seen.reach = if leads { self.seen.reach.saturating_sub(1) } else { 0 };
        }
    }

    fn rows(&mut self, more: Run, goes_on: bool) {
        let stands_alone = more.rows.len() >= self.side && !self.seen.is_continued;
        let is_other_kind =
            self.seen.run.is_entries != more.is_entries && !self.seen.run.rows.is_empty();
        if stands_alone || more.rows[0].is_led || is_other_kind {
            self.end_rows();
        }
        self.seen.run.add(more);
        self.seen.is_continued = goes_on;
        if stands_alone && !goes_on {
            self.end_rows();
        }
    }

    fn end_run(&mut self) {
        let run = take(&mut self.seen.run);
        if run.rows.len() < self.side {
            return self.seen.short_runs.add(run);
        }
        [take(&mut self.seen.short_runs), run].into_iter().for_each(|run| self.finish(run));
    }

    fn end_rows(&mut self) {
        self.end_run();
        let short_runs = take(&mut self.seen.short_runs);
        self.finish(short_runs);
        self.seen.is_continued = false;
    }

    fn finish(&mut self, mut run: Run) {
        if run.rows.is_empty() {
            return;
        }
        let Some((rank, mut reading)) = run.read(&self.puzzle.pattern) else { return };
        if run.is_cut_off(self.text, self.side) {
            reading = Reading::CutOff(reading.answer().cloned());
        }
        if rank > Rank::Mention && !run.is_entries {
            self.end_list();
        }
        self.keep(run.rows.last().map(|last| Candidate { end: last.span.1, rank, reading }));
    }

    fn end_list(&mut self) {
        let candidate = take(&mut self.seen.list).candidate(self.puzzle);
        self.keep(candidate);
    }

    /// Of a candidate that a looping reply repeats, the first and the last are enough.
    fn keep(&mut self, candidate: Option<Candidate<Answer>>) {
        let Some(new) = candidate else { return };
        let is_same = |old: &Candidate<_>| old.rank == new.rank && old.reading == new.reading;
        if self.seen.found.last_chunk::<2>().is_some_and(|last| last.iter().all(is_same)) {
            self.seen.found.pop();
        }
        self.seen.found.push(new);
    }
}

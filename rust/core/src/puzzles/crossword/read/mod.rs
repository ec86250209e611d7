//! Finds the grids in a reply: as rows, or as a list of labelled words.
//!
//! Each line is read a fixed number of times and only a bounded number of rows and words is kept,
//! so the time is linear. Nothing here looks at the solution.

mod entries;
mod grids;
mod lines;
mod list;
mod rows;
mod words;

use std::mem::take;
use std::ops::Range;

use super::grid::Direction;
use super::instance::{Answer, Crossword, Step};
use crate::reading::markers::{self, Kind, Marker};
use crate::reading::{Candidate, Rank, Reading};
use grids::{Run, Setting};
use lines::Line;
use list::List;
use rows::Rows;
use words::{BAR, COLON, COMMA, IN_COMMENT, Words};

/// How many lines such as "Here is the grid:" may stand between a marker and its answer.
const LEAD_LINES: u8 = 2;

pub fn candidates(puzzle: &Crossword, text: &str) -> Vec<Candidate<Answer>> {
    let side = puzzle.pattern.side();
    let mut reader = Reader::new(puzzle, text);
    let (mut from, mut marking) = (0, Marking::None);
    for marker in markers::find(text).iter().filter(|marker| announces(marker, text, side)) {
        reader.read(from..marker.content.start.max(from), marking);
        (from, marking) = (marker.content.start.max(from), Marking::Next(LEAD_LINES));
        if marker.closed {
            reader.read(from..marker.content.end.max(from), Marking::All);
            (from, marking) = (marker.content.end.max(from), Marking::None);
        }
    }
    reader.read(from..text.len(), marking);
    reader.found.sort_by_key(|candidate| candidate.end);
    reader.found
}

/// Every step in free text, with where it starts.
pub fn steps(puzzle: &Crossword, text: &str) -> Vec<(Step, usize)> {
    let (mut steps, mut heading) = (Vec::new(), None);
    lines::split(text, 0..text.len(), puzzle.pattern.side(), |line| {
        if let Line::Words(line) = line {
            let before = steps.len();
            let found = entries::steps(puzzle, line, heading);
            steps.extend(found.map(|(step, words)| (step, words.start())));
            if steps.len() == before {
                heading = next_heading(line, heading);
            }
        }
    });
    steps
}

/// False for a box around one row or cell, and for a row that spells "answer".
fn announces(marker: &Marker, text: &str, side: usize) -> bool {
    match marker.kind {
        Kind::Boxed if marker.closed => {
            let mut cells = 0;
            lines::split(text, marker.content.clone(), side, |line| {
                if let Line::Words(line) = line {
                    cells += line.iter().flat_map(words::cells).count();
                }
            });
            cells > side + 1
        }
        Kind::Label => {
            let label = &text[marker.start..marker.content.start];
            let blocks = usize::from(text[..marker.start].ends_with('#'));
            !["ANSWER", "answer"].contains(&label.trim_end()) || blocks + "answer".len() != side
        }
        _ => true,
    }
}

/// The direction in force after a line that holds no step. A numbered line is part of the list.
fn next_heading(line: Words, heading: Option<Direction>) -> Option<Direction> {
    if words::number(line.get(0)).is_some() { heading } else { entries::heading(line) }
}

#[derive(Clone, Copy, PartialEq)]
enum Marking {
    None,
    /// The next candidate is marked, if no more than this many leading lines come first.
    Next(u8),
    All,
}

struct Reader<'a> {
    puzzle: &'a Crossword,
    text: &'a str,
    side: usize,
    found: Vec<Candidate<Answer>>,
    marking: Marking,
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

impl<'a> Reader<'a> {
    fn new(puzzle: &'a Crossword, text: &'a str) -> Self {
        Self {
            puzzle,
            text,
            side: puzzle.pattern.side(),
            found: Vec::new(),
            marking: Marking::None,
            heading: None,
            under: None,
            list: List::default(),
            run: Run::default(),
            short_runs: Run::default(),
            is_continued: false,
        }
    }

    fn read(&mut self, part: Range<usize>, marking: Marking) {
        (self.marking, self.heading, self.under) = (marking, None, None);
        lines::split(self.text, part, self.side, |line| match line {
            Line::Words(line) => self.line(line),
            Line::Blank if !self.is_continued => self.end_run(),
            Line::Rule if self.run.rows.len() == 1 => self.run.has_header = true,
            Line::Blank | Line::Rule => {}
            Line::Fence => self.end_rows(),
        });
        self.end_rows();
        self.end_list();
    }

    fn line(&mut self, line: Words) {
        if rows::is_heading(line, self.side) || self.is_continued && line.has(0, IN_COMMENT) {
            return;
        }
        let is_marked = self.marking != Marking::None;
        let under = take(&mut self.under).or(entries::heading(rows::lead(line)));
        let mut steps = entries::steps(self.puzzle, line, self.heading).peekable();
        let has_steps = steps.peek().is_some();
        let is_entries = has_steps || words::numbered(line.get(0), &["h"]).is_some();
        let setting = Setting { is_marked, under, is_entries, ..Setting::default() };
        // "Down" is a heading, but "DOWN" may be a row.
        let is_heading = line.has_lower_case()
            && line.get(0).starts_with(char::is_uppercase)
            && line.len() == 1
            && entries::heading(line).is_some();
        let rows = rows::whole_line(line, self.side, is_marked).filter(|_| !is_heading);
        let is_answer = has_steps || rows.as_ref().is_some_and(|it| !it.rows[0].is_caption);
        match rows {
            Some(rows) => self.rows(line, &rows, setting),
            None => self.end_rows(),
        }
        for (step, words) in steps {
            let draft = self.list.add(self.puzzle, step, words.end(), is_marked);
            self.keep(draft);
        }
        if is_answer {
            self.use_marking(0);
        } else {
            self.prose(line, setting);
        }
    }

    fn rows(&mut self, line: Words, rows: &Rows, setting: Setting) {
        let goes_on = line.has(line.len(), COMMA);
        let stands_alone = rows.rows.len() >= self.side && !self.is_continued;
        let is_other_kind = self.run.setting.is_entries != setting.is_entries;
        if stands_alone || rows.rows[0].is_led || is_other_kind && !self.run.rows.is_empty() {
            self.end_rows();
        }
        self.run.add(&rows.rows, Setting { is_loose: rows.are_loose, ..setting });
        self.is_continued = goes_on;
        if stands_alone && !goes_on {
            self.end_rows();
        }
    }

    fn prose(&mut self, line: Words, setting: Setting) {
        for rows in rows::in_prose(line, self.side) {
            let (is_marked, is_loose) = (self.marking != Marking::None, rows.are_loose);
            let setting = Setting { is_marked, is_loose, in_prose: true, ..setting };
            self.finish(Run { rows: rows.rows, setting, has_header: false });
            self.use_marking(0);
        }
        self.heading = next_heading(line, self.heading);
        self.under = entries::heading(line);
        if self.list.is_marked && self.heading.is_none() {
            self.end_list();
        }
        let leads = line.len() == 1 || line.has(line.len(), COLON | BAR) || self.under.is_some();
        self.use_marking(if leads { LEAD_LINES } else { 0 });
    }

    /// Counts a line against the marker, after which at most `spare` more may lead to its answer.
    fn use_marking(&mut self, spare: u8) {
        if let Marking::Next(left) = self.marking {
            self.marking = left.min(spare).checked_sub(1).map_or(Marking::None, Marking::Next);
        }
    }

    fn end_run(&mut self) {
        let run = take(&mut self.run);
        if run.rows.len() < self.side {
            return self.short_runs.add(&run.rows, run.setting);
        }
        let short_runs = take(&mut self.short_runs);
        self.finish(short_runs);
        self.finish(run);
    }

    fn end_rows(&mut self) {
        self.end_run();
        let short_runs = take(&mut self.short_runs);
        self.finish(short_runs);
        self.is_continued = false;
    }

    fn finish(&mut self, mut run: Run) {
        run.trim(self.side);
        let Some((rank, mut reading)) = run.read(&self.puzzle.pattern) else { return };
        let (start, end) = (run.rows[0].start, run.rows[run.rows.len() - 1].end);
        if self.is_cut_off(&run, start..end) {
            reading = Reading::CutOff(reading.answer().cloned());
        }
        if rank > Rank::Mention && !run.setting.is_entries {
            self.end_list();
        }
        self.keep(Some(Candidate { end, rank, reading }));
    }

    /// Whether the text ends inside these rows, with a bracket or a code block still open.
    fn is_cut_off(&self, run: &Run, span: Range<usize>) -> bool {
        let (before, after) = (&self.text[..span.start], &self.text[span.end..]);
        if after.len() > 200 || after.contains(char::is_alphanumeric) {
            return false;
        }
        let from = before.trim_end_matches(|mark| " \t\n\"'[".contains(mark)).len();
        let count = |mark| self.text[from..].matches(mark).count();
        count('[') > count(']')
            || run.is_opening(self.side) && self.text.matches("```").count() % 2 == 1
    }

    fn end_list(&mut self) {
        let candidate = take(&mut self.list).candidate(self.puzzle);
        self.keep(candidate);
    }

    /// Of a candidate that a looping reply repeats, the first and the last are enough.
    fn keep(&mut self, candidate: Option<Candidate<Answer>>) {
        let Some(new) = candidate else { return };
        let is_same = |old: &Candidate<_>| old.rank == new.rank && old.reading == new.reading;
        if self.found.last_chunk::<2>().is_some_and(|last| last.iter().all(is_same)) {
            self.found.pop();
        }
        self.found.push(new);
    }
}

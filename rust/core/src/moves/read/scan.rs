//! Walks a text line by line, and reports each list, lone step and line of prose.

use std::ops::Range;

use super::context::{self, Brackets, Lead};
use super::list::Found;
use super::table::{self, Columns, Header};
use super::{list, sentence, yaml};
use crate::moves::row::{self, Bracket, Field, is_opener};
use crate::moves::rules::MovePuzzle;
use crate::moves::wording;
use crate::text::{has_at, line_end, skip};
use crate::words::words;

/// A longer line is prose, unless semicolons part its rows.
const LONGEST_TABLE_LINE: usize = 600;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Row,
    TableLine,
    Sentence,
}

/// A move outside any list.
pub struct Step<'a, M> {
    pub span: Range<usize>,
    pub form: Form,
    /// None for something that was meant as a move but can't be read.
    pub read: Option<M>,
    /// The step number that its line starts with.
    pub number: Option<u32>,
    /// The text since the line's label, or since the previous step on the line.
    pub before: &'a str,
    pub lead: Lead,
    pub indented: bool,
    /// Its form is likelier in a remark than in an answer.
    pub in_passing: bool,
}

pub enum Event<'a, M> {
    List(Found<M>),
    Step(Step<'a, M>),
    /// A line with neither, or the words after the last step on one.
    Prose(&'a str),
}

struct Scanner<'a, P, F> {
    puzzle: &'a P,
    text: &'a str,
    report: F,
    fields: Vec<Field<'a>>,
    header: Option<Header>,
    /// Square brackets of this paragraph that are open but start no list.
    open_brackets: usize,
    brackets: Brackets,
    /// Comments before here were already searched for a list's first row, in vain.
    searched: usize,
    follows_equation: bool,
    line: Line,
}

#[derive(Default)]
struct Line {
    number: Option<u32>,
    indented: bool,
    in_passing: bool,
    /// The form of its first step. Another form after that only restates the step.
    form: Option<Form>,
    /// Where the text since its label or its last step starts.
    from: usize,
}

pub fn scan<'a, P: MovePuzzle>(
    puzzle: &'a P,
    text: &'a str,
    report: impl FnMut(Event<'a, P::Move>),
) {
    let mut scanner = Scanner {
        puzzle,
        text,
        report,
        fields: Vec::new(),
        header: None,
        open_brackets: 0,
        brackets: Brackets::default(),
        searched: 0,
        follows_equation: false,
        line: Line::default(),
    };
    let mut at = 0;
    while at < text.len() {
        at = scanner.line(at) + 1;
    }
}

impl<'a, P: MovePuzzle, F: FnMut(Event<'a, P::Move>)> Scanner<'a, P, F> {
    /// Reads from the start of a line, and gives the end of the line where it stops.
    fn line(&mut self, start: usize) -> usize {
        let (text, end) = (self.text, line_end(self.text, start));
        let line = &text[start..end];
        if line.trim().is_empty() {
            self.open_brackets = 0;
            return end;
        }
        let (label, number) = table::label(line);
        let from = start + label;
        let indented = line.starts_with([' ', '\t']);
        self.line = Line { number, indented, from, ..Line::default() };
        if let Some(end) = yaml::entry(text, start, &mut self.fields) {
            let read = self.puzzle.read_move(&self.fields);
            self.step(from..end, Form::TableLine, read);
            return end;
        }
        let first_row = memchr::memchr(b';', &line.as_bytes()[label..]).unwrap_or(end - from);
        if first_row < LONGEST_TABLE_LINE
            && (self.markdown_line(from..end) || self.whole_line(from..end))
            || P::HAS_SENTENCES && self.own_sentences(from..end)
        {
            return end;
        }
        let mut at = from;
        if !has_any(line, may_be_in_move) {
            // Most prose is like this. At most its first word starts a step that can't be read.
            if from < end {
                self.word(from);
            }
            at = end;
        }
        while let Some(&byte) = text.as_bytes().get(at).filter(|&&byte| byte != b'\n') {
            at = if is_opener(byte) {
                self.bracket(at)
            } else if byte.is_ascii_alphabetic()
                // "3. 1: 0 -> 2" names its piece by number alone.
                || at == from && number.is_some() && byte.is_ascii_digit()
            {
                self.word(at)
            } else {
                self.open_brackets -= usize::from(byte == b']' && self.open_brackets > 0);
                at + 1
            };
        }
        let rest = &text[self.line.from..at];
        if self.line.form.is_none() {
            (self.report)(Event::Prose(if at == end { line } else { rest }));
        } else if wording::is_omission(rest) {
            (self.report)(Event::Prose(rest));
        }
        at
    }

    /// Reads a Markdown table's header, or a row by its header, whatever its other columns hold.
    fn markdown_line(&mut self, span: Range<usize>) -> bool {
        let line = &self.text[span.clone()];
        if !line.starts_with('|') {
            return false;
        }
        if self.text.get(span.end + 1..).is_some_and(table::is_rule)
            && let Some(header) = Header::read(line)
        {
            self.header = Some(header);
            (self.report)(Event::Prose("```"));
            return true;
        }
        let Some((cells, number)) = self.header.and_then(|header| header.pick(line)) else {
            return false;
        };
        let (read, is_meant) = match cells {
            Columns::Fields(cells) => (self.puzzle.read_move(&cells.map(Field::new)), false),
            Columns::Whole(cell) if !cell.contains(|mark: char| mark.is_ascii_digit()) => {
                return false;
            }
            Columns::Whole(cell) => {
                row::split(cell.trim_matches(['[', ']', '(', ')']), &mut self.fields);
                let read = self.puzzle.read_move(&self.fields);
                let is_meant = cell.contains(',') && self.looks_like_a_move();
                (read.or_else(|| self.puzzle.read_sentence(cell)), is_meant)
            }
        };
        if read.is_none() && !is_meant {
            return false;
        }
        self.line.number = number;
        self.step(span, Form::TableLine, read);
        true
    }

    /// Reads a line that is a table's header or row, or one of the puzzle's own sentences.
    fn whole_line(&mut self, span: Range<usize>) -> bool {
        let line = &self.text[span.clone()];
        let content = table::content(line);
        let is_equation = || P::HAS_EQUATIONS && self.puzzle.read_sentence(line).is_some();
        if content.is_empty() || has_any(content, is_opener) && !is_equation() {
            return false;
        }
        if !has_any(content, |byte| byte.is_ascii_digit()) {
            if let Some(header) = Header::read(content) {
                self.header = Some(header);
                (self.report)(Event::Prose("```"));
                return true;
            }
            return false;
        }
        if let Some(step) = self.puzzle.read_sentence(line) {
            self.line.in_passing = P::HAS_EQUATIONS;
            self.step(span, Form::Sentence, Some(step));
            return true;
        }
        // "Left bank: A_1, a_1" is a position, though its words could be the key of a first field.
        if content.split_once(':').is_some_and(|(key, rest)| {
            wording::describes_state(key) && !words(rest).any(|it| wording::slot_of(it) > 0)
        }) {
            return false;
        }
        let has_fields = |header: Header| matches!(header.columns, Columns::Fields(_));
        let is_table = self.header.is_some_and(has_fields) && content.starts_with('|');
        let has_commas = content.contains(',');
        let mut at = span.start;
        for (index, part) in content.split(|mark| mark == ';' && has_commas).enumerate() {
            row::split(part, &mut self.fields);
            if let Some(header) = self.header {
                self.line.number = header.arrange(&mut self.fields).or(self.line.number);
            }
            let mut read = self.puzzle.read_move(&self.fields);
            if read.is_none()
                && has_commas
                && let Some(number) = table::take_number(&mut self.fields)
            {
                (self.line.number, read) = (Some(number), self.puzzle.read_move(&self.fields));
            }
            let delimited = part.contains([',', '|', ';', '\t']);
            let is_meant = is_table || delimited && self.looks_like_a_move();
            if index == 0 && read.is_none() && !is_meant {
                return false;
            }
            let end = self.text[at..span.end].find(part).map_or(at, |gap| at + gap + part.len());
            self.step(at..end, Form::TableLine, read);
            at = end;
        }
        true
    }

    /// Reads a line made of several of the puzzle's own sentences, or of one and then a position.
    fn own_sentences(&mut self, span: Range<usize>) -> bool {
        let (line, mut steps) = (&self.text[span.clone()], Vec::new());
        for clause in sentence::clauses(self.text, span.clone()) {
            let (words, rest) = (&self.text[clause.clone()], &self.text[clause.start..span.end]);
            match self.puzzle.read_sentence(words).filter(|_| !words.contains('[')) {
                Some(step) => steps.push((clause, step)),
                None if shows_a_position(rest) && self.puzzle.read_sentence(line).is_some() => {
                    break;
                }
                None => return false,
            }
        }
        let found = !steps.is_empty();
        self.line.in_passing = found;
        for (clause, step) in steps {
            self.step(clause, Form::Sentence, Some(step));
        }
        found
    }

    /// Reads what the bracket at `at` opens, and gives where to go on.
    fn bracket(&mut self, at: usize) -> usize {
        let text = self.text;
        let first = list::first_element(text, at, at >= self.searched);
        let square = has_at(text, at, "[");
        let holds_rows = match text.as_bytes().get(first) {
            // A list inside parentheses or braces is still the list.
            Some(&byte) if is_opener(byte) => {
                square
                    || matches!(row::bracket(text, first), Bracket::Row(_, end) if !has_at(text, end, "/"))
            }
            Some(_) => square && has_at(text, first, "..."),
            None => square,
        };
        if holds_rows {
            let lead = context::lead(text, at, self.open_brackets > 0);
            let announced = lead == Lead::Marker && self.open_brackets == 0;
            let past_surplus = |end| self.brackets.past_surplus(text, at..end, announced);
            let (end, found) = list::read(self.puzzle, text, at, lead, past_surplus);
            if let Some(found) = found {
                self.line.from = end;
                (self.report)(Event::List(found));
            }
            return end;
        }
        self.searched = self.searched.max(first);
        if let Bracket::Row(inside, end) = row::bracket(text, at)
            && (!P::HAS_EQUATIONS || square || inside.contains(','))
        {
            row::split(inside, &mut self.fields);
            // Empty brackets are a move only in the wake of another: "moves = []" is no answer.
            let follows_a_row = || text[..at].trim_end_matches([' ', '\n', ',']).ends_with(']');
            let may_be_read = !self.fields.is_empty() || square && follows_a_row();
            let read = self.puzzle.read_move(&self.fields).filter(|_| may_be_read);
            let before = &text[self.line.from..at];
            let is_meant = read.is_some()
                || self.looks_like_a_move()
                || square && self.fields.len() == 1 && before.trim_end().ends_with(',');
            if is_meant {
                // "3. Move the small disk to peg 1: [1, 0, 1]" names a peg, but shows no position.
                let clause = before.rsplit(['.', ',', ';', '(', '>']).next().unwrap_or(before);
                let spells_it_out = self.line.form.is_none()
                    && self.line.number.is_some()
                    && clause.contains(" to ");
                if self.line.form.is_none_or(|form| form == Form::Row)
                    && (spells_it_out || !wording::shows_state(before))
                {
                    self.step(at..end, Form::Row, read);
                } else {
                    // The rest of the line is a position, or restates the step.
                    self.line.form = Some(Form::TableLine);
                    self.line.from = end;
                }
                return end;
            }
        }
        self.open_brackets += usize::from(square);
        at + 1
    }

    /// Reads the sentence that the word at `at` may start, and gives where to go on.
    fn word(&mut self, at: usize) -> usize {
        let text = self.text;
        let word_end = skip(text, at, |byte| byte.is_ascii_alphanumeric());
        let word = &text[at..word_end];
        let opens_line = at == self.line.from && self.line.form.is_none();
        if !(opens_line || sentence::can_start(word))
            || self.line.form.is_some_and(|form| form != Form::Sentence)
        {
            return word_end;
        }
        let read = sentence::read(text, at)
            .and_then(|(fields, end)| Some((self.puzzle.read_move(&fields)?, end)));
        if let Some((step, end)) = read {
            self.line.in_passing |= word.starts_with(|first: char| first.is_ascii_digit());
            self.step(at..end, Form::Sentence, Some(step));
            return end;
        }
        if opens_line && sentence::is_verb(word) {
            // "Move disk 2 to peg 1" is a step that can't be read, unless the line also has it in
            // brackets, or heads the steps that follow.
            let end = line_end(text, at);
            let line = row::trim(&text[at..end]);
            if !line.ends_with(':') && !line.contains('[') && line.contains(" to ") {
                self.step(at..end, Form::Sentence, None);
                return end;
            }
        }
        word_end
    }

    fn looks_like_a_move(&self) -> bool {
        let are_numbers = || self.fields.iter().all(|field| field.integer().is_some());
        table::looks_like_a_move(&self.fields) && !(P::HAS_EQUATIONS && are_numbers())
    }

    fn step(&mut self, span: Range<usize>, form: Form, read: Option<P::Move>) {
        let Line { number, indented, in_passing, from, .. } = self.line;
        let is_first = self.line.form.is_none();
        if P::HAS_EQUATIONS && !indented {
            // Rows that follow rough work don't continue it.
            if self.follows_equation && form == Form::Row {
                (self.report)(Event::Prose("```"));
            }
            self.follows_equation = form == Form::Sentence;
        }
        let enclosed = form == Form::Row && self.open_brackets > 0;
        (self.line.form, self.line.from) = (Some(form), span.end);
        (self.report)(Event::Step(Step {
            before: &self.text[from..span.start],
            lead: context::lead(self.text, span.start, enclosed),
            number: number.filter(|_| is_first),
            span,
            form,
            read,
            indented,
            in_passing,
        }));
    }
}

/// A stretch is tested whole, with no early exit, so that the compiler can use vectors.
fn has_any(text: &str, is_it: impl Fn(u8) -> bool) -> bool {
    text.as_bytes()
        .chunks(64)
        .any(|stretch| stretch.iter().fold(false, |found, &byte| found | is_it(byte)))
}

/// Every move has a digit or a bracket.
fn may_be_in_move(byte: u8) -> bool {
    byte.is_ascii_digit() | is_opener(byte) | (byte == b']')
}

/// Whether the text after a sentence holds rows, but no list of them.
fn shows_a_position(text: &str) -> bool {
    let lead = text.split_once('[').map(|(lead, _)| lead);
    lead.is_some_and(|lead| words(lead).next().is_none() || wording::describes_state(lead))
        && !text.contains("[[")
}

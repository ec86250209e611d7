//! Walks a text line by line, and finds each list, lone step and line of prose.

use std::ops::Range;

use super::context::{self, Brackets, Lead};
use super::list::{self, Draft};
use super::run::{Form, Line, Runs};
use super::sentence;
use super::table::{self, Header};
use crate::moves::row::{self, Bracket, Field, is_opener};
use crate::moves::rules::MovePuzzle;
use crate::moves::wording;
use crate::text::{
    among, cut, has_at, has_mark, is_in_word, last_part, line_end, offset, parts, skip,
};
use crate::words::words;

/// A longer line is prose, unless semicolons part its rows.
const LONGEST_TABLE_LINE: usize = 600;

struct Scanner<'a, P: MovePuzzle> {
    puzzle: &'a P,
    text: &'a str,
    runs: Runs<'a, P::Move>,
    joins_steps: bool,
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

/// The lists and the runs of steps, in the order of their ends. Unjoined, each step is its own run.
pub fn scan<P: MovePuzzle>(puzzle: &P, text: &str, joins_steps: bool) -> Vec<Draft<P::Move>> {
    let mut scanner = Scanner {
        puzzle,
        text,
        runs: Runs::new(text),
        joins_steps,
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
    scanner.runs.close();
    scanner.runs.found.sort_by_key(|found| found.end);
    scanner.runs.found
}

impl<P: MovePuzzle> Scanner<'_, P> {
    /// Reads from the start of a line, and gives the end of the line where it stops.
    fn line(&mut self, start: usize) -> usize {
        let (text, end) = (self.text, line_end(self.text, start));
        let line = &text[start..end];
        if line.trim_ascii().is_empty() {
            self.open_brackets = 0;
            return end;
        }
        let (label, number) = table::label(line);
        let (from, indented) = (start + label, line.starts_with([' ', '\t']));
        self.line = Line { number, indented, from, ..Line::default() };
        if let Some(end) = table::yaml_entry(text, start, &mut self.fields) {
            return self.step(from..end, Form::TableLine, self.puzzle.read_move(&self.fields));
        }
        let is_short = line
            .as_bytes()
            .get(..LONGEST_TABLE_LINE)
            .is_none_or(|head| memchr::memchr(b';', head).is_some());
        if is_short && (self.markdown_line(from..end).is_some() || self.whole_line(from..end)) {
            return end;
        }
        let mut at = from;
        // Every move has a digit or a bracket. In prose with neither, only the first word can count.
        if !has_mark(line, |it| it.is_ascii_digit() | among(b"[({]")(it)) {
            self.unreadable_sentence(from..skip(text, from, is_in_word));
            at = end;
        } else if P::HAS_SENTENCES && self.own_sentences(from..end) {
            return end;
        }
        while let Some(&byte) = text.as_bytes().get(at).filter(|&&byte| byte != b'\n') {
            // "3. 1: 0 -> 2" names its piece by number alone.
            at = if byte.is_ascii_alphabetic()
                || at == from && number.is_some() && byte.is_ascii_digit()
            {
                self.word(at)
            } else if is_opener(byte) {
                self.bracket(at)
            } else {
                self.open_brackets -= usize::from(byte == b']' && self.open_brackets > 0);
                at + 1
            };
        }
        let rest = &text[self.line.from..at];
        if self.line.form.is_none() || !rest.is_empty() && wording::is_omission(rest) {
            self.runs.prose(if self.line.form.is_none() && at == end { line } else { rest });
        }
        at
    }

    fn read_header(&mut self, line: &str) -> Option<usize> {
        (self.header, self.runs.interrupted) = (Some(Header::read(line)?), true);
        Some(0)
    }

    /// Reads a Markdown table's header, or a row by its header, whatever its other columns hold.
    fn markdown_line(&mut self, span: Range<usize>) -> Option<usize> {
        let line = Some(&self.text[span.clone()]).filter(|line| line.starts_with('|'))?;
        let next = self.text[span.end..].strip_prefix('\n').unwrap_or("").trim_start_matches(' ');
        let has_rule =
            next.starts_with('|') && next[1..].trim_start_matches([' ', ':']).starts_with('-');
        if has_rule && self.read_header(line).is_some() {
            return Some(span.end);
        }
        let (header, cells) =
            (self.header?, line.trim().trim_matches('|').split(self.header?.delimiter));
        let mut cells: Vec<_> = cells.map(row::trim).collect();
        let number = header.pick(&mut cells, |cell| cell)?;
        let read = if let [cell] = cells[..] {
            cell.find(|mark: char| mark.is_ascii_digit())?;
            row::split(cell.trim_matches(['[', ']', '(', ')']), &mut self.fields);
            let read =
                self.puzzle.read_move(&self.fields).or_else(|| self.puzzle.read_sentence(cell));
            (read.is_some() || cell.contains(',') && self.looks_like_a_move()).then_some(read)?
        } else {
            Some(self.puzzle.read_move(&cells.into_iter().map(Field::new).collect::<Vec<_>>())?)
        };
        self.line.number = number;
        Some(self.step(span, Form::TableLine, read))
    }

    /// Reads a line that is a table's header or row, or one of the puzzle's own sentences.
    fn whole_line(&mut self, span: Range<usize>) -> bool {
        let line = &self.text[span.clone()];
        // No row has as many letters as a sentence of prose.
        if !P::HAS_SENTENCES
            && line.len() > 50
            && line.bytes().map(|it| u32::from(it.is_ascii_lowercase())).sum::<u32>() > 50
            && memchr::memchr2(b'|', b';', line.as_bytes()).is_none()
        {
            return false;
        }
        let content = table::content(line);
        let sentence = || self.puzzle.read_sentence(line);
        if content.is_empty()
            || content.bytes().any(is_opener) && !(P::HAS_EQUATIONS && sentence().is_some())
        {
            return false;
        } else if !content.bytes().any(|byte| byte.is_ascii_digit()) {
            return self.read_header(content).is_some();
        } else if let Some(step) = sentence() {
            self.line.in_passing = P::HAS_EQUATIONS;
            self.step(span, Form::Sentence, Some(step));
            return true;
        }
        // "Left bank: A_1, a_1" is a position, though its words could be the key of a first field.
        let is_position =
            |(key, rest)| wording::describes_state(key) && wording::slot_of(rest) == 0;
        if cut(content, among(b":")).is_some_and(is_position) {
            return false;
        }
        let header = self.header.filter(Header::has_fields);
        let (has_commas, mut at) = (content.bytes().any(among(b",")), span.start);
        for (index, part) in parts(content, |mark| mark == b';' && has_commas).enumerate() {
            row::split(part, &mut self.fields);
            if let Some(number) = header.and_then(|it| it.pick(&mut self.fields, |it| it.text())) {
                self.line.number = number.or(self.line.number);
            }
            let mut read = self.puzzle.read_move(&self.fields);
            if read.is_none()
                && has_commas
                && let Some(number) = table::take_number(&mut self.fields)
            {
                (self.line.number, read) = (Some(number), self.puzzle.read_move(&self.fields));
            }
            let is_meant = || {
                header.is_some() && content.starts_with('|')
                    || part.bytes().any(among(b",|;\t")) && self.looks_like_a_move()
            };
            if index == 0 && read.is_none() && !is_meant() {
                return false;
            }
            let end = offset(part, self.text) + part.len();
            at = self.step(at..end, Form::TableLine, read);
        }
        true
    }

    /// Reads a line made of several of the puzzle's own sentences, or of one and then a position.
    fn own_sentences(&mut self, span: Range<usize>) -> bool {
        let (line, mut steps) = (&self.text[span.clone()], Vec::new());
        for clause in sentence::clauses(self.text, span.clone()) {
            let (own, rest) = (&self.text[clause.clone()], &self.text[clause.start..span.end]);
            let leads_to_rows =
                |(lead, _)| words(lead).next().is_none() || wording::describes_state(lead);
            let is_position =
                || rest.split_once('[').is_some_and(leads_to_rows) && !rest.contains("[[");
            match self.puzzle.read_sentence(own).filter(|_| !own.contains('[')) {
                Some(step) => steps.push((clause, step)),
                None if is_position() && self.puzzle.read_sentence(line).is_some() => break,
                None => return false,
            }
        }
        self.line.in_passing = !steps.is_empty();
        for (clause, step) in steps {
            self.step(clause, Form::Sentence, Some(step));
        }
        self.line.in_passing
    }

    /// Reads what the bracket at `at` opens, and gives where to go on.
    fn bracket(&mut self, at: usize) -> usize {
        let (text, square) = (self.text, has_at(self.text, at, "["));
        let first = list::first_element(text, at, at >= self.searched);
        let holds_rows = match text.as_bytes().get(first) {
            // A list inside parentheses or braces is still the list, but a fraction is none.
            Some(&byte) if is_opener(byte) => {
                square
                    || matches!(row::bracket(text, first), Bracket::Row(_, end) if !has_at(text, end, "/"))
            }
            next => square && (next.is_none() || has_at(text, first, "...")),
        };
        if holds_rows {
            let (end, list) =
                list::read(self.puzzle, text, at, self.open_brackets > 0, &mut self.brackets);
            if let Some(list) = list {
                self.line.from = end;
                self.runs.list(list);
            }
            return end;
        }
        self.searched = self.searched.max(first);
        if let Bracket::Row(inside, end) = row::bracket(text, at)
            && (!P::HAS_EQUATIONS || square || inside.contains(','))
        {
            row::split(inside, &mut self.fields);
            // Empty brackets are a move only in the wake of another: "moves = []" is no answer.
            let follows_a_row =
                || square && text[..at].trim_end_matches([' ', '\n', ',']).ends_with(']');
            let read = self.puzzle.read_move(&self.fields);
            let read = read.filter(|_| !self.fields.is_empty() || follows_a_row());
            let before = &text[self.line.from..at];
            if read.is_some()
                || self.looks_like_a_move()
                || square && self.fields.len() == 1 && before.trim_end().ends_with(',')
            {
                // "3. Move the small disk to peg 1: [1, 0, 1]" names a peg, but shows no position.
                let clause = last_part(before, among(b".,;(>"));
                let spells_it_out = self.line.form.is_none()
                    && self.line.number.is_some()
                    && clause.contains(" to ");
                if self.line.form.is_none_or(|form| form == Form::Row)
                    && (spells_it_out || !wording::shows_state(before))
                {
                    return self.step(at..end, Form::Row, read);
                }
                // The rest of the line is a position, or restates the step.
                (self.line.form, self.line.from) = (Some(Form::TableLine), end);
                return end;
            }
        }
        self.open_brackets += usize::from(square);
        at + 1
    }

    /// Reads the sentence that the word at `at` may start, and gives where to go on.
    fn word(&mut self, at: usize) -> usize {
        let (text, word_end) = (self.text, skip(self.text, at, is_in_word));
        let (word, opens_line) =
            (&text[at..word_end], at == self.line.from && self.line.form.is_none());
        if !(opens_line || sentence::can_start(word))
            || self.line.form.is_some_and(|form| form != Form::Sentence)
        {
            return word_end;
        }
        if let Some((fields, end)) = sentence::read(text, at)
            && let Some(step) = self.puzzle.read_move(&fields)
        {
            self.line.in_passing |= word.starts_with(|first: char| first.is_ascii_digit());
            return self.step(at..end, Form::Sentence, Some(step));
        }
        opens_line.then(|| self.unreadable_sentence(at..word_end)).flatten().unwrap_or(word_end)
    }

    /// "Move disk 2 to peg 1" is a step that can't be read, unless the line also has it in
    /// brackets, or heads the steps that follow. Given a line's first word, gives the step's end.
    fn unreadable_sentence(&mut self, word: Range<usize>) -> Option<usize> {
        let has_verb = sentence::VERBS.has(&self.text[word.clone()]);
        let span = has_verb.then(|| word.start..line_end(self.text, word.start))?;
        let line = row::trim(&self.text[span.clone()]);
        let is_step = line.contains(" to ") && !line.ends_with(':') && !line.contains('[');
        is_step.then(|| self.step(span, Form::Sentence, None))
    }

    /// Whether unreadable fields were meant as a move: short values, not words.
    fn looks_like_a_move(&self) -> bool {
        let is_name = |field: &Field| matches!(field.text().as_bytes(), [_, b'_', b'0'..=b'9', ..]);
        self.fields.len() > 1
            && (row::has_value(&self.fields) || self.fields.iter().any(is_name))
            && self.fields.iter().all(|field| field.text().len() < 5)
            && !(P::HAS_EQUATIONS && self.fields.iter().all(|field| field.integer().is_some()))
    }

    /// Gives the step's end.
    fn step(&mut self, span: Range<usize>, form: Form, read: Option<P::Move>) -> usize {
        if P::HAS_EQUATIONS && !self.line.indented {
            // Rows that follow rough work don't continue it.
            self.runs.interrupted |= self.follows_equation && form == Form::Row;
            self.follows_equation = form == Form::Sentence;
        }
        if self.joins_steps {
            let lead =
                context::lead(self.text, span.start, form == Form::Row && self.open_brackets > 0);
            self.runs.step(&self.line, span.clone(), form, read, lead);
        } else {
            let mut alone = Draft::new(span.start, Lead::Plain);
            (alone.end, alone.moves) = (span.end, read.into_iter().collect());
            self.runs.found.push(alone);
        }
        (self.line.form, self.line.from) = (Some(form), span.end);
        span.end
    }
}

//! Reads lines of delimited fields, such as CSV or a Markdown table, and the labels of lines.

use crate::moves::row::{self, Field};
use crate::moves::wording::{PIECES, slot_of};
use crate::text::{has_at, is_among, skip};
use crate::words::words;

/// Passes over a line's bullet, marker and step number. Gives where the rest starts, and the number.
pub fn label(line: &str) -> (usize, Option<u32>) {
    let decoration = |from| skip(line, from, |byte| b" \t*_`>$".contains(&byte));
    let mut at = decoration(0);
    if let Some(bullet) = ["- ", "+ ", "• "].iter().find(|it| line[at..].starts_with(**it)) {
        at = decoration(at + bullet.len());
    }
    let markers = ["<answer>", "answer:", "final answer:", "moves ="];
    if let Some(marker) = markers.iter().find(|marker| has_at(line, at, marker)) {
        at = decoration(at + marker.len());
    }
    let word = ["step ", "move ", "trip ", "crossing "].iter().find(|word| has_at(line, at, word));
    let digits = at + word.map_or(0, |word| word.len());
    let end = skip(line, digits, |byte| byte.is_ascii_digit());
    let mark = skip(line, end, |byte| byte == b'*');
    let spaced = !line.as_bytes().get(mark + 1).is_some_and(u8::is_ascii_digit);
    match (line[digits..end].parse(), line.as_bytes().get(mark)) {
        (Ok(number), Some(b'.' | b')' | b':')) if spaced => (decoration(mark + 1), Some(number)),
        _ => (at, None),
    }
}

/// Where a table's header puts a move.
#[derive(Clone, Copy)]
pub struct Header {
    delimiter: char,
    width: usize,
    pub columns: Columns<usize>,
    step: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Columns<T> {
    /// The piece, where from and where to.
    Fields([T; 3]),
    /// One column holds the whole move.
    Whole(T),
}

impl Header {
    pub fn read(line: &str) -> Option<Self> {
        let has = |mark: &char| memchr::memchr(*mark as u8, line.as_bytes()).is_some();
        let delimiter = ['|', ',', ';', '\t'].into_iter().find(has)?;
        let names = cells(line, delimiter);
        if names.iter().any(|name| words(name).nth(3).is_some()) {
            return None;
        }
        let column = |is_it: &dyn Fn(&str) -> bool| names.iter().position(|name| is_it(name));
        let counts = ["step", "move", "no", "n", "number", "trip"];
        let step = column(&|name| words(name).all(|word| is_among(word, &counts)));
        let fields = || {
            let (from, to) = (column(&|it| slot_of(it) == 1)?, column(&|it| slot_of(it) == 2)?);
            let piece = column(&|name| slot_of(name) == 0 && words(name).any(|it| PIECES.has(it)))
                .or_else(|| {
                    (0..names.len()).find(|&it| it != from && it != to && Some(it) != step)
                })?;
            Some(Columns::Fields([piece, from, to]))
        };
        let whole = || {
            let titles = ["passengers", "people", "who", "crossing", "move", "action", "boat"];
            let has = |index: usize, title: &str| {
                Some(index) != step
                    && words(names[index]).any(|word| word.eq_ignore_ascii_case(title))
            };
            let found = titles.iter().find_map(|title| (0..names.len()).find(|&it| has(it, title)));
            found.filter(|_| delimiter == '|').map(Columns::Whole)
        };
        Some(Self { delimiter, width: names.len(), columns: fields().or_else(whole)?, step })
    }

    /// The cells that hold a row's move, and its step number. None if it is no row of this table.
    pub fn pick<'a>(&self, line: &'a str) -> Option<(Columns<&'a str>, Option<u32>)> {
        let cells = cells(line, self.delimiter);
        if cells.len() != self.width {
            return None;
        }
        let number = self.step.and_then(|column| row::trim(cells[column]).parse().ok());
        let picked = match self.columns {
            Columns::Fields(columns) => Columns::Fields(columns.map(|column| cells[column])),
            Columns::Whole(column) => Columns::Whole(row::trim(cells[column])),
        };
        Some((picked, number))
    }

    /// Puts a row's fields in the order of a move. Gives its step number, if the table has them.
    pub fn arrange(&self, fields: &mut Vec<Field>) -> Option<u32> {
        let Columns::Fields(columns) = self.columns else { return None };
        if fields.len() != self.width {
            return None;
        }
        let number = self.step.and_then(|column| fields[column].integer()?.try_into().ok());
        *fields = columns.map(|column| fields[column]).into();
        number
    }
}

/// Takes the step number off a row such as `2,A_1,`, where no move could start with it.
pub fn take_number(fields: &mut Vec<Field>) -> Option<u32> {
    let [number, name, ..] = fields[..] else { return None };
    let number = number.integer().filter(|_| name.integer().is_none())?.try_into().ok()?;
    fields.remove(0);
    fields.retain(|field| !field.text().is_empty());
    Some(number)
}

fn cells(line: &str, delimiter: char) -> Vec<&str> {
    line.trim().trim_matches('|').split(delimiter).collect()
}

/// Whether `text` starts with the rule under a Markdown table's header.
pub fn is_rule(text: &str) -> bool {
    text.trim_start_matches(' ')
        .strip_prefix('|')
        .is_some_and(|rest| rest.trim_start_matches([' ', ':']).starts_with('-'))
}

/// The part of a line that could be fields: no comment, closing tag or full stop.
pub fn content(line: &str) -> &str {
    let end = memchr::memchr3_iter(b'#', b'/', b'(', line.as_bytes())
        .filter_map(|at| at.checked_sub(1))
        .find(|&at| [" #", "//", "</", " ("].iter().any(|mark| has_at(line, at, mark)));
    row::trim(row::trim(&line[..end.unwrap_or(line.len())]).trim_end_matches(['.', ';']))
}

/// Whether unreadable fields were meant as a move: short values, not words.
pub fn looks_like_a_move(fields: &[Field]) -> bool {
    let is_name = |field: &Field| matches!(field.text().as_bytes(), [_, b'_', b'0'..=b'9', ..]);
    fields.len() > 1
        && (row::has_value(fields) || fields.iter().any(is_name))
        && fields.iter().all(|field| field.text().len() < 5)
}

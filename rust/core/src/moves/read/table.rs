//! Reads lines of fields, as in CSV, a Markdown table or YAML, and the labels of lines.

use crate::moves::row::{self, Field};
use crate::moves::wording::{PIECES, slot_of};
use crate::text::{among, has_at, has_mark, is_among, line_end, parts, skip, trim_end};
use crate::words::{Words, words};

/// Passes over a line's bullet, marker and step number. Gives where the rest starts, and the number.
pub fn label(line: &str) -> (usize, Option<u32>) {
    static MARKERS: Words = Words::new("<answer>|answer:|final answer:|moves =");
    static COUNTED: Words = Words::new("step |move |trip |crossing ");
    let decoration = |from| skip(line, from, among(b" \t*_`>$"));
    let at = decoration(0);
    let item = line[at..].strip_prefix(['-', '+', '•']).filter(|item| item.starts_with(' '));
    let at = item.map_or(at, |item| decoration(line.len() - item.len()));
    let at = MARKERS.at(line, at).map_or(at, decoration);
    let digits = COUNTED.at(line, at).unwrap_or(at);
    let end = skip(line, digits, |byte| byte.is_ascii_digit());
    let mark = skip(line, end, |byte| byte == b'*');
    let number = match line.as_bytes()[mark..] {
        [_, b'0'..=b'9', ..] => None,
        [b'.' | b')' | b':', ..] => line[digits..end].parse().ok(),
        _ => None,
    };
    (if number.is_some() { decoration(mark + 1) } else { at }, number)
}

/// Where a table's header puts a move.
#[derive(Clone, Copy)]
pub struct Header {
    pub delimiter: char,
    width: usize,
    /// The piece, where from and where to; or the one column that holds the whole move.
    columns: [Option<usize>; 3],
    step: Option<usize>,
}

impl Header {
    pub fn read(line: &str) -> Option<Self> {
        static COUNTS: Words = Words::new("step|move|no|n|number|trip");
        let delimiter = ['|', ',', ';', '\t']
            .into_iter()
            .find(|&mark| has_mark(line, |byte| byte == mark as u8))?;
        // A header has a column for "from", or one with a whole move's title.
        let titles = ["passengers", "people", "who", "crossing", "move", "action", "boat"];
        words(line).find(|word| slot_of(word) == 1 || is_among(word, &titles))?;
        let names = line.trim().trim_matches('|').split(delimiter);
        let names: Vec<_> =
            names.map(|it| words(it).nth(3).is_none().then_some(it)).collect::<Option<_>>()?;
        let column = |is_it: &dyn Fn(usize) -> bool| (0..names.len()).find(|&at| is_it(at));
        let step = column(&|at| words(names[at]).all(|word| COUNTS.has(word)));
        let [from, to] = [1, 2].map(|slot| column(&|at| slot_of(names[at]) == slot));
        let piece = column(&|at| slot_of(names[at]) == 0 && PIECES.meets(names[at]))
            .or(column(&|at| ![from, to, step].contains(&Some(at))));
        let titled = |title| {
            column(&|at| Some(at) != step && words(names[at]).any(|it| is_among(it, &[title])))
        };
        let whole = || titles.into_iter().find_map(titled).filter(|_| delimiter == '|');
        let has_fields = piece.and(from).and(to).is_some();
        let columns = if has_fields { [piece, from, to] } else { [Some(whole()?), None, None] };
        Some(Self { delimiter, width: names.len(), columns, step })
    }

    pub fn has_fields(&self) -> bool {
        self.columns[1].is_some()
    }

    /// Narrows a row to the cells that hold its move, and gives its step number if it has one.
    /// None if it is no row of this table.
    pub fn pick<T: Copy>(
        &self,
        cells: &mut Vec<T>,
        text: impl Fn(&T) -> &str,
    ) -> Option<Option<u32>> {
        (cells.len() == self.width).then_some(())?;
        let number = self.step.and_then(|column| text(&cells[column]).parse().ok());
        if self.columns != [Some(0), Some(1), Some(2)] || self.width > 3 {
            let picked = self.columns.map(|column| column.map(|column| cells[column]));
            cells.clear();
            cells.extend(picked.into_iter().flatten());
        }
        Some(number)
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

/// The part of a line that could be fields: no comment, closing tag or full stop.
pub fn content(line: &str) -> &str {
    let is_end = |pair: &[u8]| {
        among(b"#(/")(pair[1]) && matches!(pair, [b' ', b'#' | b'('] | [b'/' | b'<', b'/'])
    };
    let end = line.as_bytes().windows(2).position(is_end).unwrap_or(line.len());
    row::trim(trim_end(row::trim(&line[..end]), among(b".;")))
}

/// Reads a move that YAML writes with one field to a line into `fields`, and gives its end.
///
/// An entry is a list, `- - 1`, or a mapping that names a piece and a place, `- disk: 1`.
pub fn yaml_entry<'a>(text: &'a str, start: usize, fields: &mut Vec<Field<'a>>) -> Option<usize> {
    let dash = skip(text, start, among(b" "));
    let column = has_at(text, dash, "- ").then_some(dash + 2 - start)?;
    let (is_list, mut end) = (has_at(text, start + column, "- "), start);
    let is_field = |line: &str| line.len() > column && skip(line, 0, |byte| byte == b' ') == column;
    // No move has more fields, and the bound keeps the reading linear.
    let lines = parts(&text[start..], among(b"\n")).zip(0..64);
    let lines = lines.take_while(|&(line, at)| at == 0 || is_field(line));
    let cells = lines.map(|(line, at)| {
        end = line_end(text, end + at.min(1));
        let line = split_at_pair(&line[column..], b" #").map_or(&line[column..], |it| it.0);
        let cell = if is_list { line.strip_prefix("- ")? } else { line };
        let value = if is_list { cell } else { split_at_pair(cell, b": ")?.1 };
        (!value.bytes().any(row::is_opener) && words(value).nth(2).is_none()).then_some(cell)
    });
    let cells = cells.collect::<Option<Vec<_>>>()?;
    let keys = || cells.iter().filter_map(|cell| Some(cell.split_once(':')?.0));
    let is_mapping = keys().any(|key| PIECES.meets(key)) && keys().any(|key| slot_of(key) > 0);
    // "- - -" is a rule in Markdown.
    (is_mapping || is_list && words(cells[0]).next().is_some()).then_some(())?;
    row::from_cells(cells.into_iter(), fields);
    Some(end)
}

fn split_at_pair<'a>(text: &'a str, pair: &[u8; 2]) -> Option<(&'a str, &'a str)> {
    let at = text.as_bytes().windows(2).position(|it| it == pair)?;
    Some((&text[..at], &text[at + 2..]))
}

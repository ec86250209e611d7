//! Reads the rows of a grid from one line.

use super::words::*;
use crate::puzzles::crossword::grid::{BLOCK, EMPTY, MAX_SIDE};

/// What stands above or below a grid on a line of its own. The last is a rule in Markdown.
const CAPTIONS: &[&str] = &[
    "grid",
    "answer",
    "final",
    "solution",
    "output",
    "result",
    "crossword",
    "across",
    "down",
    "rows",
    "columns",
    "___",
];
const ORDINALS: [&str; MAX_SIDE] =
    ["first", "second", "third", "fourth", "fifth", "sixth", "seventh"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Case {
    Upper,
    Lower,
    Mixed,
}

#[derive(Clone, Copy)]
pub struct Row {
    /// The first cells, if it is too wide.
    pub cells: [u8; MAX_SIDE],
    pub width: usize,
    pub start: usize,
    pub end: usize,
    pub label: Option<u32>,
    pub case: Case,
    pub is_spaced: bool,
    pub is_caption: bool,
    /// It comes after other words and a colon.
    pub is_led: bool,
}

impl Row {
    fn new(words: Words) -> Self {
        let (mut first, mut width) = ([EMPTY; MAX_SIDE], 0);
        for cell in words.iter().flat_map(cells) {
            first.get_mut(width).into_iter().for_each(|place| *place = cell);
            width += 1;
        }
        let is_spaced = words.len() > 1 && words.are_spaced();
        let case = match words.has_lower_case() {
            false => Case::Upper,
            true if !is_spaced && words.get(0).starts_with(char::is_uppercase) => Case::Mixed,
            true => Case::Lower,
        };
        let is_caption = is_one_of(words.get(words.len() - 1), CAPTIONS);
        let (start, end) = (words.start(), words.end());
        Self {
            cells: first,
            width,
            start,
            end,
            label: None,
            case,
            is_spaced,
            is_caption,
            is_led: false,
        }
    }

    pub fn is_ellipsis(&self) -> bool {
        self.width == 3 && !self.is_spaced && self.cells == [EMPTY; MAX_SIDE]
    }
}

/// The rows on one line.
pub struct Rows {
    /// At most [`Rows::MOST`].
    pub rows: Vec<Row>,
    /// Only spaces or commas part them, so they may be any list of words.
    pub are_loose: bool,
}

impl Rows {
    /// So many more than a grid has that further ones change nothing.
    pub const MOST: usize = 4 * MAX_SIDE;

    fn new(words: Words) -> Self {
        let closes = |at| words.has(at, CLOSE_SQUARE | CLOSE_ROUND);
        let opens = |at| words.has(at, OPEN_SQUARE | OPEN_ROUND);
        let mut rows = Vec::new();
        for piece in words.split(|at| words.has(at, SLASH) || closes(at) && opens(at)) {
            // "B A T, O R E" has two rows, and "B, A, T" one.
            let is_parted = |at| piece.has(at, COMMA | BAR);
            let (is_spaced, all_parted) = (piece.are_spaced(), (1..piece.len()).all(is_parted));
            let starts_row = |at| match is_spaced {
                true => is_parted(at) && !all_parted,
                false => {
                    is_parted(at) || !is_blocks(piece.get(at)) && !is_blocks(piece.get(at - 1))
                }
            };
            rows.extend(piece.split(starts_row).take(Self::MOST - rows.len()).map(Row::new));
        }
        let is_listed = (0..words.len()).any(|at| words.has(at, SLASH | OPEN_SQUARE | QUOTE));
        Self { are_loose: rows.len() > 1 && !is_listed, rows }
    }
}

fn is_blocks(word: &str) -> bool {
    cells(word).all(|cell| cell == BLOCK)
}

/// The rows of a line that holds little else. `is_marked` says that an answer is due here.
pub fn whole_line(line: Words, side: usize, is_marked: bool) -> Option<Rows> {
    let (label, rest) = label(line).map_or((None, line), |(label, rest)| (Some(label), rest));
    let lead = lead(rest).len();
    let body = rest.after(lead);
    let words =
        body.slice(0, (1..body.len()).find(|&at| is_remark(body, at)).unwrap_or(body.len()));
    if words.has(words.len(), COLON) || words.iter().all(|word| number(word).is_some()) {
        return None;
    }
    let mut found = Rows::new(words);
    // In "B;A;T" and "[B][A][T]", what parts rows elsewhere parts cells.
    if found.rows.iter().all(|row| row.width == 1) {
        found = Rows { rows: vec![Row::new(words)], are_loose: false };
    }
    let fitting = found.rows.iter().filter(|row| row.width == side).count();
    let is_rows = match found.rows.len() {
        1 => fitting == 1 || words.len() == body.len() && !words.has(words.len(), STOP),
        count => {
            let is_list = words.are_spaced()
                || (0..words.len()).all(|at| may_be_cells(words, at))
                || (1..words.len()).all(|at| words.has(at, COMMA | BAR))
                || is_marked && fitting == count;
            is_list && 2 * fitting > count && !found.rows.iter().all(|row| row.is_caption)
        }
    };
    (found.rows[0].label, found.rows[0].is_led) = (label, lead > 0 && label.is_none());
    is_rows.then_some(found)
}

/// Lists inside a sentence. Each is taken whole, so that a part never passes for a grid.
pub fn in_prose(line: Words<'_>, side: usize) -> impl Iterator<Item = Rows> {
    let starts = move |at| {
        let ends_list = line.has(at, CLOSE_SQUARE) && !line.has(at, OPEN_SQUARE);
        let starts_list =
            line.has(at, OPEN_SQUARE | OPEN_ROUND) && !line.has(at, COMMA | CLOSE_SQUARE);
        line.has(at, COLON | STOP)
            || ends_list
            || starts_list
            || may_be_cells(line, at) != may_be_cells(line, at - 1)
    };
    let mut at = 0;
    let is_list = move |piece: &Words| {
        at += piece.len();
        piece.len() >= side && may_be_cells(line, at - 1)
    };
    line.split(starts).filter(is_list).map(Rows::new).filter(move |it| it.rows.len() >= side)
}

/// Whether a word is set apart from prose: by capitals, quotes, brackets or slashes.
fn may_be_cells(line: Words, at: usize) -> bool {
    let word = line.slice(at, at + 1);
    let starts_clause = ["I", "A"].contains(&word.get(0))
        && line.get(at + 1).len() > 1
        && !line.has(at + 1, COMMA | SLASH | STOP);
    !word.has_lower_case() && number(word.get(0)).is_none() && !starts_clause
        || word.has(0, QUOTE) && word.has(1, QUOTE)
        || word.has(0, IN_SQUARE | SLASH)
        || word.has(1, SLASH)
}

/// The words up to the last colon, as in "The grid:".
pub fn lead(line: Words) -> Words {
    let is_end = |&at: &usize| line.has(at, COLON) && !line.has(at, IN_ROUND | IN_COMMENT);
    line.slice(0, (1..line.len()).rfind(is_end).unwrap_or(0))
}

/// Whether a remark on the row, or a citation mark, starts at this word.
fn is_remark(line: Words, at: usize) -> bool {
    let (before, word) = (line.slice(at - 1, at), line.slice(at, at + 1));
    word.has(0, IN_COMMENT) && !before.has(0, IN_COMMENT)
        || word.has(0, OPEN_ROUND) && !word.has(0, COMMA | CLOSE_ROUND)
        || word.has(0, OPEN_SQUARE) && !word.has(0, COMMA) && number(word.get(0)).is_some()
        || word.has(0, DASH) && !word.are_spaced() && (word.has_lower_case() || before.are_spaced())
}

/// The number of a row that starts "Row 2", "second row", "r2", "h2" or "2", and the other words.
pub fn label(line: Words) -> Option<(u32, Words)> {
    let (first, second) = (line.get(0), line.get(1));
    if is_one_of(first, &["row", "line"]) {
        number(second).map(|label| (label, line.after(2)))
    } else if is_one_of(second, &["row", "line"]) && number(first).is_none() {
        let index = ORDINALS.iter().position(|ordinal| ordinal.eq_ignore_ascii_case(first))?;
        Some((index as u32 + 1, line.after(2)))
    } else {
        numbered(first, &["", "r", "row", "h"]).map(|label| (label, line.after(1)))
    }
}

/// Whether the line numbers the columns, or only names the row that follows.
pub fn is_heading(line: Words, side: usize) -> bool {
    let names = ["", "c", "col", "column", "v", "r", "row"];
    let numbers = line.iter().filter(|word| numbered(word, &names).is_some()).count();
    let is_name = |word| numbered(word, &names).is_some() || is_one_of(word, &names);
    numbers >= side && line.iter().all(is_name) || label(line).is_some_and(|it| it.1.is_empty())
}

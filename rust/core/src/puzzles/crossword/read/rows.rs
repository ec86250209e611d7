//! Reads the rows of a grid from one line.

use super::lines::*;
use crate::puzzles::crossword::grid::{BLOCK, EMPTY, MAX_SIDE};
use crate::text::is_among;
use crate::words::Words;

/// So many more rows than a grid has that further ones change nothing.
pub const MOST_ROWS: usize = 4 * MAX_SIDE;

/// What stands above or below a grid on a line of its own. The last is a rule in Markdown.
static CAPTIONS: Words =
    Words::new("grid|answer|final|solution|output|result|crossword|across|down|rows|columns|___");
static ORDINALS: Words = Words::new("first|second|third|fourth|fifth|sixth|seventh");

#[derive(Clone, Copy, Default)]
pub struct Row {
    /// The first cells, if it is too wide.
    pub cells: [u8; MAX_SIDE],
    pub width: usize,
    pub span: (usize, usize),
    pub label: Option<u32>,
    pub has_lower_case: bool,
    /// It is written like "Done".
    pub is_capitalised: bool,
    pub is_spaced: bool,
    pub is_caption: bool,
    /// It comes after other words and a colon.
    pub is_led: bool,
}

impl Row {
    fn new(words: &[Word]) -> Self {
        let mut row = Self { cells: [EMPTY; MAX_SIDE], ..Self::default() };
        let mut cells = row.cells.iter_mut();
        for word in words {
            word.cells().zip(&mut cells).for_each(|(cell, to)| *to = cell);
        }
        row.width = words.iter().map(|word| word.width).sum();
        row.span = (span(words).start, span(words).end);
        row.has_lower_case = have_lower_case(words);
        row.is_spaced = words.len() > 1 && are_spaced(words);
        row.is_capitalised =
            row.has_lower_case && !row.is_spaced && words[0].text.starts_with(char::is_uppercase);
        row.is_caption = CAPTIONS.has(last(words).text);
        row
    }

    pub fn is_ellipsis(&self) -> bool {
        self.width == 3 && !self.is_spaced && self.cells == [EMPTY; MAX_SIDE]
    }
}

/// The rows in `words`, and whether they are loose: parted only as any list of words is.
fn parted(words: &[Word]) -> (Vec<Row>, bool) {
    let is_between_brackets =
        |it: &Word| it.follows(CLOSE_SQUARE | CLOSE_ROUND) && it.follows(OPEN_SQUARE | OPEN_ROUND);
    let is_blocks = |word: &Word| word.cells().all(|cell| cell == BLOCK);
    let pieces = words.chunk_by(|_, next| !next.follows(SLASH) && !is_between_brackets(next));
    let rows = pieces.flat_map(|piece| {
        // "B A T, O R E" has two rows, and "B, A, T" one.
        let is_spaced = are_spaced(piece);
        let all_parted = piece[1..].iter().all(|word| word.follows(COMMA | BAR));
        piece.chunk_by(move |word, next| match is_spaced {
            true => !next.follows(COMMA | BAR) || all_parted,
            false => !next.follows(COMMA | BAR) && (is_blocks(word) || is_blocks(next)),
        })
    });
    let rows: Vec<_> = rows.take(MOST_ROWS).map(Row::new).collect();
    let are_loose =
        rows.len() > 1 && !words.iter().any(|it| it.follows(SLASH | OPEN_SQUARE | QUOTE));
    (rows, are_loose)
}

/// The rows of a line that holds little else. `is_marked` says that an answer is due here.
pub fn whole_line(line: &[Word], side: usize, is_marked: bool) -> Option<(Vec<Row>, bool)> {
    let (label, rest) = label(line).map_or((None, line), |(label, rest)| (Some(label), rest));
    let body = &rest[lead(rest).len()..];
    let words = body.chunk_by(|word, next| !is_remark(word, next)).next()?;
    if last(words).precedes(COLON) || words.iter().all(|word| word.number().is_some()) {
        return None;
    }
    let (mut rows, mut are_loose) = parted(words);
    // In "B;A;T" and "[B][A][T]", what parts rows elsewhere parts cells.
    if rows.iter().all(|row| row.width == 1) {
        (rows, are_loose) = (vec![Row::new(words)], false);
    }
    let fitting = rows.iter().filter(|row| row.width == side).count();
    let is_rows = if rows.len() == 1 {
        fitting == 1 || words.len() == body.len() && !last(words).precedes(STOP)
    } else {
        let is_list = are_spaced(words)
            || words.iter().all(may_be_cells)
            || words[1..].iter().all(|word| word.follows(COMMA | BAR))
            || is_marked && fitting == rows.len();
        is_list && 2 * fitting > rows.len() && !rows.iter().all(|row| row.is_caption)
    };
    (rows[0].label, rows[0].is_led) = (label, body.len() < rest.len() && label.is_none());
    is_rows.then_some((rows, are_loose))
}

/// Lists inside a sentence. Each is taken whole, so that a part never passes for a grid.
pub fn in_prose(line: &[Word], side: usize) -> impl Iterator<Item = (Vec<Row>, bool)> {
    let pieces = line.chunk_by(|word, next| {
        let ends_list = next.follows(CLOSE_SQUARE) && !next.follows(OPEN_SQUARE);
        let starts_list =
            next.follows(OPEN_SQUARE | OPEN_ROUND) && !next.follows(COMMA | CLOSE_SQUARE);
        !(next.follows(COLON | STOP) || ends_list || starts_list)
            && may_be_cells(word) == may_be_cells(next)
    });
    let lists = pieces.filter(move |piece| piece.len() >= side && may_be_cells(&piece[0]));
    lists.map(parted).filter(move |(rows, _)| rows.len() >= side)
}

/// Whether a word is set apart from prose: by capitals, quotes, brackets or slashes.
fn may_be_cells(word: &Word) -> bool {
    let starts_clause = matches!(word.text, "I" | "A")
        && word.precedes(LONG)
        && !word.precedes(COMMA | SLASH | STOP);
    !word.has_lower_case && word.number().is_none() && !starts_clause
        || word.follows(QUOTE) && word.precedes(QUOTE)
        || word.follows(IN_SQUARE | SLASH)
        || word.precedes(SLASH)
}

/// The words up to the last colon, as in "The grid:".
pub fn lead<'a>(line: &'a [Word<'a>]) -> &'a [Word<'a>] {
    let follows_lead = |it: &Word| it.follows(COLON) && !it.follows(IN_ROUND | IN_COMMENT);
    &line[..line.iter().rposition(follows_lead).unwrap_or(0)]
}

/// Whether a remark on the row, or a citation mark, starts at `next`.
fn is_remark(word: &Word, next: &Word) -> bool {
    next.follows(IN_COMMENT) && !word.follows(IN_COMMENT)
        || next.follows(OPEN_ROUND) && !next.follows(COMMA | CLOSE_ROUND)
        || next.follows(OPEN_SQUARE) && !next.follows(COMMA) && next.number().is_some()
        || next.follows(DASH) && next.width > 1 && (next.has_lower_case || word.width < 2)
}

/// The number of a row that starts "Row 2", "second row", "r2", "h2" or "2", and the other words.
fn label<'a>(line: &'a [Word<'a>]) -> Option<(u32, &'a [Word<'a>])> {
    let is_row = |word: &Word| is_among(word.text, &["row", "line"]);
    match line {
        [first, second, rest @ ..] if is_row(first) => Some((second.number()?, rest)),
        [first, second, rest @ ..] if is_row(second) && first.number().is_none() => {
            Some((ORDINALS.entries().position(|it| is_among(first.text, &[it]))? as u32 + 1, rest))
        }
        _ => Some((line.first()?.numbered(&["", "r", "row", "h"])?, &line[1..])),
    }
}

/// Whether the line numbers the columns, or only names the row that follows.
pub fn is_heading(line: &[Word], side: usize) -> bool {
    let names = ["", "c", "col", "column", "v", "r", "row"];
    let is_numbered = |word: &&Word| word.numbered(&names).is_some();
    line.iter().all(|word| is_numbered(&word) || is_among(word.text, &names))
        && line.iter().filter(is_numbered).count() >= side
        || label(line).is_some_and(|(_, rest)| rest.is_empty())
}

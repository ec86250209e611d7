//! Reads a private lexicon from the rows of a spreadsheet.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::grid::{MAX_SIDE, MIN_SIDE};
use crate::error::{Error, Result};
use crate::info::Table;
use crate::reading::fold;

/// This keeps the largest instance within the limit on instances.
pub const MAX_CLUE_BYTES: usize = 1000;

const WORD_HEADINGS: &[&str] = &["word", "answer", "entry", "solution", "term", "headword"];
const CLUE_HEADINGS: &[&str] = &["clue", "hint", "definition", "question", "meaning"];

/// How far down a header may stand, below titles and notes.
const HEADER_ROWS: usize = 20;
const MOST_COLUMNS: usize = 50;
const PROBLEMS_SHOWN: usize = 3;

/// Which columns hold what.
struct Layout {
    first_row: usize,
    word: usize,
    clues: Vec<usize>,
    /// How many columns the header has, if there is one.
    width: Option<usize>,
}

/// One row for each word that can stand in a grid: the word in capitals, then its clues, all
/// sorted. An error names rows but never quotes them, as the lexicon may be a server's secret.
pub fn tidy(mut rows: Table) -> Result<Table> {
    for cell in rows.iter_mut().flatten() {
        let pieces = cell.split(|mark: char| mark.is_whitespace() || mark.is_control());
        *cell = pieces.filter(|piece| !piece.is_empty()).collect::<Vec<_>>().join(" ");
    }
    let layout = Layout::find(&rows);
    let (mut words, mut problems) = (BTreeMap::<_, BTreeMap<_, _>>::new(), Vec::new());
    for (number, row) in (1..).zip(&rows).skip(layout.first_row) {
        let is_comment = row.first().is_some_and(|cell| cell.starts_with(['#', '`']));
        if filled(row) == 0 || is_comment || Layout::from_header(0, row).is_some() {
            continue;
        }
        match layout.read(row) {
            Ok((word, clues)) if (MIN_SIDE..=MAX_SIDE).contains(&word.len()) => {
                let clues = clues.into_iter().map(|clue| (clue.to_lowercase(), clue.clone()));
                words.entry(word).or_default().extend(clues);
            }
            Ok(_) => {}
            Err(problem) => problems.push(format!("row {number} {problem}")),
        }
    }
    if !problems.is_empty() {
        let hidden = problems.split_off(problems.len().min(PROBLEMS_SHOWN)).len();
        problems.extend((hidden > 0).then(|| format!("{hidden} more rows are bad")));
        return Err(Error::input(format!("in the lexicon, {}", problems.join("; "))));
    }
    let row = |(word, clues): (_, BTreeMap<_, _>)| [word].into_iter().chain(clues.into_values());
    Ok(words.into_iter().map(|word| row(word).collect()).collect())
}

impl Layout {
    fn find(rows: &[Vec<String>]) -> Self {
        let mut top = rows.iter().take(HEADER_ROWS).enumerate();
        top.find_map(|(index, row)| Self::from_header(index, row)).unwrap_or_else(|| {
            let mut words = BTreeMap::<usize, usize>::new();
            for row in rows {
                let column = row.iter().position(|cell| word(cell).is_some());
                column.into_iter().for_each(|column| *words.entry(column).or_default() += 1);
            }
            let best = words.into_iter().rev().max_by_key(|&(_, count)| count);
            // A title fills one cell. Where every row does, they are words that lack their clues.
            let first_row = rows.iter().take(HEADER_ROWS).position(|row| filled(row) > 1);
            let (first_row, word) = (first_row.unwrap_or(0), best.map_or(0, |(column, _)| column));
            Self { first_row, word, clues: clue_columns(&rows[first_row..], word), width: None }
        })
    }

    fn from_header(index: usize, row: &[String]) -> Option<Self> {
        // "Clues", "clue 2" and "Hint_B" are headings, but "Hint at" is a clue.
        let names = |cell: &str, headings: &[&str]| {
            let cell = cell.to_ascii_lowercase();
            let mut rests = headings.iter().filter_map(|heading| cell.strip_prefix(heading));
            rests.any(|rest| rest == "_text" || rest.matches(char::is_alphabetic).count() <= 1)
        };
        let word = row.iter().position(|cell| names(cell, WORD_HEADINGS))?;
        let clues: Vec<_> = (0..row.len()).filter(|&at| names(&row[at], CLUE_HEADINGS)).collect();
        (!clues.is_empty()).then_some(Self {
            first_row: index + 1,
            word,
            clues,
            width: Some(row.len()),
        })
    }

    fn read<'a>(
        &self,
        row: &'a [String],
    ) -> std::result::Result<(String, Vec<&'a String>), String> {
        let clues = self.clues.iter().filter_map(|&at| row.get(at));
        let clues: Vec<_> = clues.filter(|clue| !clue.is_empty()).collect();
        let Some(word) = row.get(self.word).and_then(|cell| word(cell)) else {
            return Err(format!("needs a word of the letters A to Z in column {}", self.word + 1));
        };
        let beyond_header = self.width.and_then(|width| row.get(width..));
        if beyond_header.is_some_and(|cells| filled(cells) > 0) {
            Err("has more cells than the header (put a clue that has a comma in quotes)".into())
        } else if clues.is_empty() {
            Err("has no clue".into())
        } else if clues.iter().any(|clue| clue.len() > MAX_CLUE_BYTES) {
            Err(format!("has a clue of over {MAX_CLUE_BYTES} bytes"))
        } else {
            Ok((word, clues))
        }
    }
}

/// Without a header: the columns of text, but for later ones that repeat themselves as notes do.
fn clue_columns(rows: &[Vec<String>], word: usize) -> Vec<usize> {
    let mut columns = Vec::new();
    let width = rows.iter().map(Vec::len).max().unwrap_or(0).min(MOST_COLUMNS);
    for at in (word + 1..width).chain(0..word.min(width)) {
        let cells = rows.iter().filter_map(|row| row.get(at)).filter(|cell| !cell.is_empty());
        let texts: FxHashSet<_> = cells.clone().filter(|it| it.parse::<f64>().is_err()).collect();
        if 2 * texts.len() > cells.count() || columns.is_empty() && !texts.is_empty() {
            columns.push(at);
        }
    }
    columns
}

fn word(cell: &str) -> Option<String> {
    let word = fold(cell).to_ascii_uppercase();
    (!word.is_empty() && word.bytes().all(|byte| byte.is_ascii_uppercase())).then_some(word)
}

fn filled(row: &[String]) -> usize {
    row.iter().filter(|cell| !cell.is_empty()).count()
}

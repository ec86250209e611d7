//! Reads a move that a YAML block writes with one field to a line.

use crate::moves::row::{self, Field};
use crate::moves::wording::{PIECES, slot_of};
use crate::text::line_end;
use crate::words::words;

/// No move has more fields, and the bound keeps the reading linear.
const MOST_FIELDS: usize = 64;

/// Reads the entry whose first line starts at `start` into `fields`, and gives its end.
///
/// An entry is a list, `- - 1`, or a mapping that names a piece and a place, `- disk: 1`.
pub fn entry<'a>(text: &'a str, start: usize, fields: &mut Vec<Field<'a>>) -> Option<usize> {
    let mut end = line_end(text, start);
    let first = text[start..end].trim_start_matches(' ').strip_prefix("- ")?;
    let (column, is_list) = (end - start - first.len(), first.starts_with("- "));
    let cell = |line: &'a str| {
        let line = line.split_once(" #").map_or(line, |(content, _)| content);
        let cell = if is_list { line.strip_prefix("- ")? } else { line };
        let value = if is_list { cell } else { cell.split_once(": ")?.1 };
        (words(value).count() <= 2 && !value.bytes().any(row::is_opener)).then_some(cell)
    };
    let mut cells = vec![cell(first)?];
    while end < text.len() && cells.len() < MOST_FIELDS {
        let next = line_end(text, end + 1);
        let line = &text[end + 1..next];
        let content = line.trim_start_matches(' ');
        if line.len() - content.len() != column || content.is_empty() {
            break;
        }
        cells.push(cell(content)?);
        end = next;
    }
    let keys = || cells.iter().filter_map(|cell| Some(cell.split_once(':')?.0));
    let is_mapping =
        keys().flat_map(words).any(|it| PIECES.has(it)) && keys().any(|key| slot_of(key) > 0);
    // "- - -" is a rule in Markdown.
    if !(is_mapping || is_list && words(first).next().is_some()) {
        return None;
    }
    row::from_cells(cells.into_iter(), fields);
    Some(end)
}

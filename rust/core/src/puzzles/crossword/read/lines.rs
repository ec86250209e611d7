//! Cuts text into lines of words, and notes the punctuation between them.

use std::ops::Range;

use crate::puzzles::crossword::grid::{BLOCK, EMPTY};
use crate::text::{has_at, is_among, line_after, skip};

/// The kinds of punctuation between two words, as bits.
pub type Gap = u16;

/// `:` or `=`
pub const COLON: Gap = 1;
pub const COMMA: Gap = 1 << 1;
/// The edge of a table cell.
pub const BAR: Gap = 1 << 2;
/// `/` or `;`
pub const SLASH: Gap = 1 << 3;
pub const OPEN_SQUARE: Gap = 1 << 4;
pub const CLOSE_SQUARE: Gap = 1 << 5;
pub const OPEN_ROUND: Gap = 1 << 6;
pub const CLOSE_ROUND: Gap = 1 << 7;
/// A dash that is no hyphen, or an arrow.
pub const DASH: Gap = 1 << 8;
/// The end of a sentence, or the full stop of a label.
pub const STOP: Gap = 1 << 9;
pub const QUOTE: Gap = 1 << 10;
/// These three hold for every word inside, not only the first.
pub const IN_COMMENT: Gap = 1 << 11;
pub const IN_ROUND: Gap = 1 << 12;
pub const IN_SQUARE: Gap = 1 << 13;
/// The word after the gap has more than one cell.
pub const LONG: Gap = 1 << 14;

/// Of a longer line only the start and the end are kept, which bounds the memory.
const MOST_WORDS: usize = 1 << 14;

/// Letters, digits, blocks and blanks in a run.
#[derive(Clone, Copy, Default)]
pub struct Word<'a> {
    pub text: &'a str,
    pub start: usize,
    pub width: usize,
    pub has_lower_case: bool,
    /// How long the text is before the number that it ends in, and that number.
    ending: Option<(u8, u32)>,
    before: Gap,
    after: Gap,
}

impl Word<'_> {
    pub fn follows(&self, kinds: Gap) -> bool {
        self.before & kinds != 0
    }

    pub fn precedes(&self, kinds: Gap) -> bool {
        self.after & kinds != 0
    }

    pub fn cells(&self) -> impl Iterator<Item = u8> {
        self.text.chars().filter_map(cell)
    }

    /// The number that follows one of `prefixes` to make up the word, as in "h1" or "row2".
    #[inline(always)]
    pub fn numbered(&self, prefixes: &[&str]) -> Option<u32> {
        let (length, number) = self.ending?;
        is_among(&self.text[..length.into()], prefixes).then_some(number)
    }

    pub fn number(&self) -> Option<u32> {
        self.ending.filter(|&(length, _)| length == 0).map(|(_, number)| number)
    }
}

/// The word at `index`, which is empty past either end.
pub fn nth<'a>(words: &[Word<'a>], index: usize) -> Word<'a> {
    words.get(index).copied().unwrap_or_default()
}

pub fn last<'a>(words: &[Word<'a>]) -> Word<'a> {
    words.last().copied().unwrap_or_default()
}

pub fn span(words: &[Word]) -> Range<usize> {
    nth(words, 0).start..last(words).start + last(words).text.len()
}

/// Whether each word is a single cell.
pub fn are_spaced(words: &[Word]) -> bool {
    words.iter().all(|word| word.width < 2)
}

pub fn have_lower_case(words: &[Word]) -> bool {
    words.iter().any(|word| word.has_lower_case)
}

/// The cell that a character stands for, if any.
#[inline(always)]
fn cell(mark: char) -> Option<u8> {
    match mark {
        'a'..='z' | 'A'..='Z' => Some(mark.to_ascii_uppercase() as u8),
        ' ' | '\n' => None,
        '#' | '■' | '█' | '▪' | '◼' | '◾' | '⬛' | '▓' => Some(BLOCK),
        '.' | '_' | '?' | '□' | '⬜' => Some(EMPTY),
        // A digit, or a letter that no grid has. It is written as Ø, which reads back as this.
        _ => mark.is_alphanumeric().then_some(0xD8),
    }
}

pub enum Line<'a> {
    Words(&'a [Word<'a>]),
    Blank,
    /// A line of a table's frame.
    Rule,
    /// The edge of a code block.
    Fence,
}

/// Besides a line break, a line ends at a JSON key.
pub fn split(text: &str, part: Range<usize>, side: usize, mut take: impl FnMut(Line)) {
    let (text, mut at, mut words) = (&text[..part.end], part.start, Vec::with_capacity(32));
    // The punctuation since the last word, and the `IN_` bits that hold here.
    let (mut gap, mut inside) = (0, 0);
    while at <= text.len() {
        at = skip(text, at, |byte| byte == b' ');
        let (before, rest) = text.split_at(at);
        let mark = rest.chars().next().unwrap_or('\n');
        let is_fence = rest.starts_with("```") || rest.starts_with("~~~");
        let follows_word = || words.last().is_some_and(|it: &Word| it.start + it.text.len() == at);
        let mut length = mark.len_utf8();
        gap |= match mark {
            '\n' if is_lone_cell(before, rest) => 0,
            _ if mark == '\n' || is_fence => {
                match words.last_mut() {
                    Some(last) => last.after = gap,
                    None if is_fence => {}
                    None => take(if gap & BAR == 0 { Line::Blank } else { Line::Rule }),
                }
                if !words.is_empty() {
                    take(Line::Words(&words));
                }
                if is_fence {
                    length = skip(rest, 0, |byte| b"`~".contains(&byte));
                    let name = skip(rest, length, |byte| byte.is_ascii_lowercase() || byte == b' ');
                    length = if has_at(rest, name, "\n") { name } else { length };
                    take(Line::Fence);
                }
                words.clear();
                (gap, inside, at) = (0, 0, at + length);
                continue;
            }
            '#' if starts_comment(rest) => {
                (inside, length) = (inside | IN_COMMENT, skip(rest, 0, |byte| byte == b'#'));
                0
            }
            '.' if is_full_stop(before, rest) => STOP,
            _ if cell(mark).is_some() => {
                let (mut word, end, stop) = word(text, at, side);
                // A quotation that follows a word, as at the end of a clue, is no JSON key.
                let is_key = gap & QUOTE != 0
                    && has_at(text, end, "\":")
                    && !before
                        .strip_suffix(" \"")
                        .is_some_and(|it| it.ends_with(char::is_alphanumeric));
                word.ending = ending(word.text);
                word.before = gap | inside | if word.width > 1 { LONG } else { 0 };
                if let Some(last) = words.last_mut() {
                    last.after = if is_key { gap } else { word.before };
                    if is_key {
                        take(Line::Words(&words));
                        words.clear();
                        (word.before, inside) = (0, 0);
                    }
                }
                if words.len() == MOST_WORDS {
                    words.drain(MOST_WORDS / 4..MOST_WORDS / 2);
                }
                words.push(word);
                (gap, at) = (stop, end);
                continue;
            }
            // A tag or a placeholder such as `<row 1>`, and a command that shows no cell.
            '<' if rest[1..].trim_start_matches('/').starts_with(char::is_lowercase) => {
                length += line_after(rest, 0).find('>').unwrap_or(0);
                0
            }
            '\\' => {
                length = skip(rest, 1, |byte| byte.is_ascii_alphabetic());
                0
            }
            ':' | '=' => COLON,
            ',' => COMMA,
            '|' | '&' | '─'..='╿' => BAR,
            '/' | ';' if !rest.starts_with("//") => SLASH,
            '[' => OPEN_SQUARE,
            ']' => CLOSE_SQUARE,
            '(' => OPEN_ROUND,
            ')' => CLOSE_ROUND,
            '-' if rest.starts_with("-+") => BAR,
            '-' if follows_word() && !rest.starts_with("->") => 0,
            '-' | '—' => DASH,
            '!' => STOP,
            '\'' if follows_word() && rest[1..].starts_with(char::is_alphabetic) => 0,
            '"' | '\'' | '`' => QUOTE,
            _ => 0,
        };
        match mark {
            '[' => inside |= IN_SQUARE,
            ']' => inside &= !IN_SQUARE,
            '(' => inside |= IN_ROUND,
            ')' => inside &= !IN_ROUND,
            '%' | '/' if mark == '%' || rest.starts_with("//") => inside |= IN_COMMENT,
            _ => {}
        }
        at += length;
    }
}

/// The word at `start`, where it ends, and the full stop that it may have taken in.
#[inline]
fn word(text: &str, start: usize, side: usize) -> (Word<'_>, usize, Gap) {
    let (mut word, mut end, mut after_digit) = (Word { start, ..Word::default() }, start, false);
    for (at, mark) in text[start..].char_indices() {
        if cell(mark).is_some() && !(after_digit && mark == '.') {
            (end, after_digit) = (start + at + mark.len_utf8(), mark.is_ascii_digit());
            word.width += 1;
            word.has_lower_case |= mark.is_lowercase();
        } else if mark != '*' || after_digit {
            break;
        }
    }
    word.text = &text[start..end];
    // In a word as wide as the grid, these marks are empty cells. Elsewhere they are punctuation.
    if word.width == side || !word.text.ends_with(['.', '?', '_']) {
        return (word, end, 0);
    }
    let ends_in_a_cell = |bare: &&str| !bare.is_empty() && !bare.ends_with(['.', '?', '_']);
    let stopped = word.text.strip_suffix(['.', '?']).filter(ends_in_a_cell);
    word.text = stopped.unwrap_or(word.text);
    if word.text.starts_with('_') && word.text.ends_with('_') && word.text.contains(|it| it != '_')
    {
        word.start += skip(word.text, 0, |byte| byte == b'_');
        word.text = word.text.trim_matches('_');
    }
    word.width = word.cells().count();
    (word, end, if stopped.is_some() { STOP } else { 0 })
}

#[inline]
fn ending(word: &str) -> Option<(u8, u32)> {
    word.as_bytes().last().filter(|last| last.is_ascii_digit())?;
    let (prefix, digits) =
        word.split_at(word.len() - word.bytes().rev().take_while(u8::is_ascii_digit).count());
    Some((prefix.trim_end_matches('_').len().try_into().ok()?, digits.parse().ok()?))
}

/// A `#` before an ordinary word opens a comment or a heading. Before a lone letter it's a block.
fn starts_comment(text: &str) -> bool {
    let after = text.trim_start_matches('#').strip_prefix(' ').unwrap_or_default();
    matches!(
        after.trim_start_matches(['*', '_']).as_bytes(),
        [b'a'..=b'z' | b'A'..=b'Z', b'a'..=b'z' | b'0'..=b'9', ..] | [b'0'..=b'9', ..]
    )
}

/// A full stop straight after a number or a closing mark is no empty cell.
fn is_full_stop(before: &str, rest: &str) -> bool {
    before.ends_with(|mark: char| mark.is_ascii_digit())
        || before.ends_with(|mark| "*`\"')]}$\x03".contains(mark))
            && rest[1..].chars().next().is_none_or(char::is_whitespace)
}

/// Indented JSON gives each cell of a row a line of its own.
fn is_lone_cell(before: &str, rest: &str) -> bool {
    matches!(before.as_bytes(), [.., b' ' | b'\t', b' ' | b'\t', b'"', _, b'"', b','])
        && rest.get(1..).is_some_and(|next| next.trim_start_matches([' ', '\t']).starts_with('"'))
}

//! What stands just before and after a list.

use std::ops::Range;

use crate::moves::row::is_opener;
use crate::reading::retraction::{is_conditional, is_denied};
use crate::text::{among, has_at, is_among, is_padding, skip, trim_end, words_before};
use crate::words::{Words, words};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    Plain,
    /// `moves =`, or a `"moves"` key.
    Marker,
    /// `moves +=` or `moves.extend(`, which would take running the code.
    Extension,
    /// `… +`, `2 *`, `reversed(`, `else`, `not`, or a place inside a longer list.
    Operand,
}

impl Lead {
    pub fn is_partial(self) -> bool {
        matches!(self, Self::Extension | Self::Operand)
    }
}

/// How the text before `at` introduces what starts there. `enclosed` is inside a square bracket.
pub fn lead<'a>(text: &'a str, at: usize, enclosed: bool) -> Lead {
    let bare = |text: &'a str| trim_end(text, is_padding);
    let before = bare(&text[..at]);
    let before =
        before.strip_suffix("```python").or(before.strip_suffix("```json")).map_or(before, bare);
    let Some(last) = before.bytes().last().filter(u8::is_ascii) else { return Lead::Plain };
    let rest = &before[..before.len() - 1];
    let is_bullet = |mark: &str| mark.trim_end_matches(' ').ends_with('\n');
    let target = match last {
        b'=' => before.strip_suffix("+="),
        b'+' => Some(rest),
        b'(' => before.strip_suffix(".extend("),
        _ => before.strip_suffix(".append"),
    };
    let is_operand = match last {
        _ if target.is_some_and(|it| ends_in_moves(bare(it)) && !is_bullet(it)) => {
            return Lead::Extension;
        }
        b'=' if ends_in_moves(bare(without_annotation(rest))) => return Lead::Marker,
        b':' if is_moves_key(rest.trim_end()) => return Lead::Marker,
        b',' => enclosed,
        b'+' => !is_bullet(rest) && !rest.trim_end().is_empty() || rest.trim_end().ends_with("]]"),
        b'0'..=b'9' => matches!(&text[before.len()..at], "*" | " * "),
        b'(' => ["reversed", "sorted", "shuffle", "shuffled"].iter().any(|it| rest.ends_with(it)),
        b'=' => rest.ends_with('!'),
        b'n' => enclosed && words_before(text, at).next() == Some("in"),
        _ => is_conditional(text, at..at) || last | 32 == b't' && is_denied(text, at),
    };
    if is_operand { Lead::Operand } else { Lead::Plain }
}

/// Drops the type from `moves: list[list[int]]`.
fn without_annotation(target: &str) -> &str {
    let in_type = |byte: &u8| byte.is_ascii_alphanumeric() || among(b" [],")(*byte);
    let (name, kind) =
        target.split_at(target.len() - target.bytes().rev().take(60).take_while(in_type).count());
    name.strip_suffix(':')
        .filter(|_| kind.trim().is_empty() || has_at(kind.trim(), 0, "list"))
        .unwrap_or(target)
}

/// `moves` or a name like `all_moves`, but not one that admits to being a part.
fn ends_in_moves(text: &str) -> bool {
    static PARTS: Words = Words::new("first|last|initial|example|sample|next|legal|possible");
    let name =
        text.rsplit(|it: char| !it.is_ascii_alphanumeric() && it != '_').next().unwrap_or(text);
    words(name).last().is_some_and(|word| is_among(word, &["moves"])) && !PARTS.meets(name)
}

fn is_moves_key(text: &str) -> bool {
    let name = text.trim_end_matches(['"', '\'']);
    let opening = name.get(..name.len().saturating_sub("moves".len())).unwrap_or_default();
    ends_in_moves(name) && opening.trim_end().ends_with(['"', '\'', '{'])
}

/// Tells a surplus `]` from one that closes a longer list. It is asked about the lists of one text
/// in order, so each bracket is counted once.
#[derive(Default)]
pub struct Brackets {
    counted: usize,
    open: usize,
}

impl Brackets {
    /// Where `list` ends, with any brackets after it that close nothing. One that is `announced`
    /// starts afresh, whatever an earlier draft left open.
    pub fn past_surplus(&mut self, text: &str, list: Range<usize>, announced: bool) -> usize {
        let after = skip(text, list.end, |byte| byte == b']' || byte.is_ascii_whitespace());
        let Some(last) = text[list.end..after].rfind(']') else { return list.end };
        for byte in text.get(self.counted..list.start).unwrap_or_default().bytes() {
            self.open += usize::from(byte == b'[');
            self.open -= usize::from(byte == b']' && self.open > 0);
        }
        self.counted = self.counted.max(list.start);
        // After a comma it may be the tail of a list whose own opening bracket is missing.
        let stands_alone = self.open == 0 && !text[..list.start].trim_end().ends_with("],");
        if announced || stands_alone { list.end + last + 1 } else { list.end }
    }
}

/// Whether what follows `end` makes the list before it part of something longer.
pub fn is_continued(text: &str, end: usize) -> bool {
    let spaces = |from| skip(text, from, |byte| byte == b' ');
    let blanks = |from| skip(text, from, |byte| byte.is_ascii_whitespace());
    let byte = |at| text.as_bytes().get(at).copied().unwrap_or(0);
    let at = spaces(end);
    match byte(at) {
        b'+' => true,
        b'*' | b'x' => {
            let factor = spaces(at + 1);
            let is_name =
                factor > at + 1 && byte(factor) == b'n' && !byte(factor + 1).is_ascii_alphabetic();
            is_name || byte(factor).is_ascii_digit() && (factor > at + 1 || byte(at) == b'*')
        }
        b'-' => text[..end].ends_with("]]") && has_at(text, spaces(at + 1), "[["),
        b'.' => {
            let name = skip(text, at + 1, |byte| byte.is_ascii_alphabetic());
            name > at + 1
                && byte(name) == b'('
                && !is_among(&text[at + 1..name], &["copy", "tolist"])
        }
        b'o' => has_at(text, at, "or") && byte(blanks(at + 2)) == b'[',
        b'a' => has_at(text, at, "and []"),
        b':' => at > end && matches!(text.as_bytes()[spaces(at + 1)..], [b'[', b'[' | b']', ..]),
        b'i' => is_conditional(text, end..end),
        b',' => byte(blanks(at + 1)) == b'[' || has_at(text, blanks(at + 1), "..."),
        // A citation such as [1] is harmless, but a slice or another move is not.
        b'[' => {
            let inside = skip(text, at + 1, |byte| byte.is_ascii_digit() || byte == b'-');
            matches!(byte(inside), b':' | b',') || is_opener(byte(inside))
        }
        _ => match byte(blanks(end)) {
            b'+' => has_at(text, spaces(blanks(end) + 1), "[["),
            next => next == b']',
        },
    }
}

/// Whether a statement changes the list. One inside a loop or a function only works through it.
pub fn changes_moves(text: &str) -> bool {
    static CHANGES: Words = Words::new(
        "moves.pop(|moves.reverse(|moves.insert(|moves.remove(|moves.sort(|moves.clear(|moves *=|\
         moves = moves[|moves = moves *|del moves[",
    );
    text.strip_prefix("; ").unwrap_or(text).split('\n').any(|line| CHANGES.at(line, 0).is_some())
}

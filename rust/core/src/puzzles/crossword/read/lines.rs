//! Cuts text into lines of words, and drops its Markdown, LaTeX and HTML.

use std::ops::Range;

use super::words::{self, *};
use crate::text::{has_at, skip};

/// Commands whose first argument is no content.
const STYLING: &[&str] = &["cline", "color", "textcolor", "cellcolor", "rowcolor", "hspace"];

pub enum Line<'a> {
    Words(Words<'a>),
    Blank,
    /// A line of a table's frame.
    Rule,
    /// The edge of a code block or of a LaTeX environment.
    Fence,
}

struct Lexer<'a, F> {
    /// Up to the end of the part that is read.
    text: &'a str,
    side: usize,
    at: usize,
    words: Vec<Word>,
    gap: Gap,
    /// The `IN_` bits that hold here.
    inside: Gap,
    take: F,
}

/// Besides a line break, a line ends at LaTeX's `\\`, an HTML row, `\n` in a string, and a JSON key.
pub fn split(text: &str, part: Range<usize>, side: usize, take: impl FnMut(Line)) {
    let (text, at) = (&text[..part.end], part.start);
    let mut lexer = Lexer { text, side, at, words: Vec::new(), gap: 0, inside: 0, take };
    while let Some(mark) = lexer.rest().chars().next() {
        lexer.step(mark);
    }
    lexer.end_line();
}

impl<'a, F: FnMut(Line)> Lexer<'a, F> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn step(&mut self, mark: char) {
        let rest = self.rest();
        if rest.starts_with("```") || rest.starts_with("~~~") {
            return self.fence();
        } else if rest.starts_with("//") || mark == '%' {
            self.inside |= IN_COMMENT;
        } else if mark == '#' && self.starts_comment() {
            self.inside |= IN_COMMENT;
            self.at = skip(self.text, self.at, |byte| byte == b'#');
            return;
        } else if mark == '.' && self.is_full_stop() {
            self.gap |= STOP;
        } else if cell(mark).is_some() || rest.starts_with("\\#") || rest.starts_with("\\_") {
            return self.word();
        }
        let follows_word = self.words.last().is_some_and(|word| word.end as usize == self.at);
        self.gap |= match mark {
            '\\' => return self.command(),
            '\n' => return self.line_break(),
            '<' if self.tag() => return,
            ':' | '=' => COLON,
            ',' => COMMA,
            '|' | '&' | '─'..='╿' => BAR,
            '/' | ';' => SLASH,
            '[' => OPEN_SQUARE,
            ']' => CLOSE_SQUARE,
            '(' => OPEN_ROUND,
            ')' => CLOSE_ROUND,
            '-' if rest.starts_with("-+") => BAR,
            '-' if follows_word && !rest.starts_with("->") => 0,
            '-' | '—' => DASH,
            '!' => STOP,
            '\'' if follows_word && rest[1..].starts_with(char::is_alphabetic) => 0,
            '"' | '\'' | '`' => QUOTE,
            _ => 0,
        };
        match mark {
            '[' => self.inside |= IN_SQUARE,
            ']' => self.inside &= !IN_SQUARE,
            '(' => self.inside |= IN_ROUND,
            ')' => self.inside &= !IN_ROUND,
            _ => {}
        }
        self.at += mark.len_utf8();
    }

    /// A `#` before an ordinary word opens a comment or a heading. Before a lone letter it's a block.
    fn starts_comment(&self) -> bool {
        let after = self.rest().trim_start_matches('#').strip_prefix(' ').unwrap_or_default();
        match after.trim_start_matches(['*', '_']).as_bytes() {
            [first, second, ..] if first.is_ascii_alphabetic() => {
                second.is_ascii_lowercase() || second.is_ascii_digit()
            }
            [first, ..] => first.is_ascii_digit(),
            [] => false,
        }
    }

    fn word(&mut self) {
        let rest = self.rest();
        let (mut length, mut after_digit) = (0, false);
        for (at, mark) in rest.char_indices() {
            let is_escape = mark == '\\' && rest[at + 1..].starts_with(['#', '_']);
            if cell(mark).is_some() && !(after_digit && mark == '.') {
                (length, after_digit) = (at + mark.len_utf8(), mark.is_ascii_digit());
            } else if !is_escape && (mark != '*' || after_digit) {
                break;
            }
        }
        let (mut start, mut word) = (self.at, &rest[..length]);
        self.at += length;
        // In a word as wide as the grid, these marks are empty cells. Elsewhere they are punctuation.
        let mut next_gap = 0;
        if words::cells(word).count() != self.side {
            let ends_in_a_cell = |word: &&str| !word.is_empty() && !word.ends_with(['.', '?', '_']);
            if let Some(bare) = word.strip_suffix(['.', '?']).filter(ends_in_a_cell) {
                (word, next_gap) = (bare, STOP);
            }
            let bare = word.trim_matches('_');
            if word.starts_with('_') && word.ends_with('_') && !bare.is_empty() {
                (start, word) = (start + word.len() - word.trim_start_matches('_').len(), bare);
            }
        }
        // A quotation that follows a word, as at the end of a clue, is no JSON key.
        let follows_word = || {
            let before = self.text[..start].strip_suffix(" \"");
            before.is_some_and(|before| before.ends_with(char::is_alphanumeric))
        };
        if self.gap & QUOTE != 0 && self.rest().starts_with("\":") && !follows_word() {
            self.end_words();
        }
        let (start, end) = (start as u32, (start + word.len()) as u32);
        self.words.push(Word { start, end, gap: self.gap | self.inside });
        self.gap = next_gap;
    }

    /// A full stop straight after a number or a closing mark is no empty cell.
    fn is_full_stop(&self) -> bool {
        let closes = |mark| "*`\"')]}$".contains(mark);
        let (before, after) = (&self.text[..self.at], &self.rest()[1..]);
        before.ends_with(|mark: char| mark.is_ascii_digit())
            || before.ends_with(closes) && after.chars().next().is_none_or(char::is_whitespace)
    }

    fn command(&mut self) {
        let start = self.at;
        self.at = skip(self.text, start + 1, |byte| byte.is_ascii_alphabetic());
        match &self.text[start + 1..self.at] {
            "" if self.rest().starts_with('\\') => {
                self.at += 1;
                if matches!(self.rest().as_bytes(), [b'[', b'0'..=b'9' | b'-' | b'.', ..]) {
                    self.skip_argument(b"[]");
                }
                self.soft_break(self.at);
            }
            // Spacing, and the brackets around a formula.
            "" if self.rest().starts_with([',', ';', ':', '!', '[', ']', '(', ')']) => self.at += 1,
            "newline" | "cr" => self.soft_break(self.at),
            "begin" | "end" => {
                self.skip_argument(b"{}");
                if ["{array}", "{tabular}"].iter().any(|it| self.text[..self.at].ends_with(it)) {
                    self.skip_argument(b"{}");
                }
                self.end_words();
                (self.take)(Line::Fence);
            }
            "blacksquare" => {
                let gap = std::mem::take(&mut self.gap) | self.inside;
                self.words.push(Word { start: start as u32, end: self.at as u32, gap });
            }
            "hline" | "midrule" => self.gap |= BAR,
            name if STYLING.contains(&name) => self.skip_argument(b"{}"),
            name if name.starts_with('n') && name != "noindent" => {
                self.at = start + 2;
                self.end_line();
            }
            _ => {}
        }
    }

    fn skip_argument(&mut self, &[open, close]: &[u8; 2]) {
        if self.rest().starts_with(char::from(open)) {
            self.at +=
                self.rest().bytes().take(60).position(|it| it == close).map_or(0, |at| at + 1);
        }
    }

    /// Passes over an HTML tag or a placeholder such as `<row 1>`, if one starts here.
    fn tag(&mut self) -> bool {
        let inner = &self.rest()[1..];
        let is_named = inner.strip_prefix('/').unwrap_or(inner).starts_with(char::is_lowercase);
        let end = inner.bytes().take(200).position(|byte| b"<>\n".contains(&byte));
        let Some(end) = end.filter(|&end| is_named && inner.as_bytes()[end] == b'>') else {
            return false;
        };
        self.at += end + 2;
        match inner[..end].trim_end_matches([' ', '/']) {
            "br" | "/tr" | "/li" | "/p" | "/div" => self.soft_break(self.at),
            "/td" | "/th" => {
                self.gap |= BAR;
                self.at = skip(self.text, self.at, |byte| byte.is_ascii_whitespace());
            }
            _ => {}
        }
        true
    }

    fn fence(&mut self) {
        self.at = skip(self.text, self.at, |byte| b"`~".contains(&byte));
        let language = skip(self.text, self.at, |byte| byte.is_ascii_lowercase() || byte == b' ');
        if has_at(self.text, language, "\n") {
            self.at = language;
        }
        self.end_words();
        (self.take)(Line::Fence);
    }

    /// A break in markup, which a real one may follow without making a blank line.
    fn soft_break(&mut self, end: usize) {
        self.at = skip(self.text, end, |byte| byte == b' ');
        self.at += usize::from(self.rest().starts_with('\n'));
        self.end_words();
    }

    fn line_break(&mut self) {
        // Indented JSON gives each cell of a row a line of its own.
        let before = &self.text.as_bytes()[..self.at];
        let is_lone_cell = matches!(before, [.., b' ' | b'\t', b' ' | b'\t', b'"', _, b'"', b',']);
        self.at += 1;
        if !(is_lone_cell && self.rest().trim_start_matches([' ', '\t']).starts_with('"')) {
            self.end_line();
        }
    }

    fn end_line(&mut self) {
        if self.words.is_empty() {
            (self.take)(if self.gap & BAR == 0 { Line::Blank } else { Line::Rule });
            self.gap = 0;
        }
        self.end_words();
        self.inside = 0;
    }

    fn end_words(&mut self) {
        if !self.words.is_empty() {
            (self.take)(Line::Words(Words { text: self.text, words: &self.words, tail: self.gap }));
            self.words.clear();
            (self.gap, self.inside) = (0, 0);
        }
    }
}

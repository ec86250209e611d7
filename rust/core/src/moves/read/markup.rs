//! Removes LaTeX, and the backslash escapes of Markdown and JSON.

use std::borrow::Cow;

use crate::text::{has_at, skip};

/// What is removed comes back as spaces at the next word boundary, so offsets still hold.
pub fn strip(text: &str) -> Cow<'_, str> {
    let bytes = text.as_bytes();
    if memchr::memchr(b'\\', bytes).is_none() && memchr::memmem::find(bytes, b"_{").is_none() {
        return Cow::Borrowed(text);
    }
    // Markdown escapes the brackets of a list where LaTeX would open a display.
    let escapes_brackets = ["\\[\\[", "\\],"].iter().any(|sign| text.contains(sign));
    let mut out = String::with_capacity(text.len());
    let mut dropped_braces = Vec::new();
    let mut at = 0;
    while let Some(next) = text[at..].chars().next() {
        if out.len() == at && !is_markup(bytes[at]) {
            at = skip(text, at, |byte| !is_markup(byte));
            out.push_str(&text[out.len()..at]);
            continue;
        }
        let mut end = at + next.len_utf8();
        let kept = match next {
            '\\' => {
                let (kept, length) = command(&text[end..], escapes_brackets);
                end += length;
                if length > 1 && has_at(text, end, "{") {
                    dropped_braces.push(true);
                    end += 1;
                }
                kept
            }
            '{' => {
                let subscript = text[..at].ends_with('_');
                dropped_braces.push(subscript);
                if subscript { "" } else { "{" }
            }
            '}' if dropped_braces.pop() == Some(true) => "",
            '&' | '~' => " ",
            _ => &text[at..end],
        };
        if kept.starts_with([' ', '\n', ',', '[', '(']) {
            pad(&mut out, at);
        }
        out.push_str(kept);
        at = end;
    }
    pad(&mut out, at);
    Cow::Owned(out)
}

fn is_markup(byte: u8) -> bool {
    matches!(byte, b'\\' | b'{' | b'}' | b'&' | b'~')
}

fn pad(out: &mut String, length: usize) {
    out.extend(std::iter::repeat_n(' ', length - out.len()));
}

/// What the command after a backslash stands for, and its length.
fn command(rest: &str, escapes_brackets: bool) -> (&str, usize) {
    let length = skip(rest, 0, |byte| byte.is_ascii_alphabetic());
    let kept = match &rest[..length] {
        "" => {
            return match rest.bytes().next() {
                Some(b'[' | b']') if escapes_brackets => (&rest[..1], 1),
                Some(b'[' | b']' | b'(' | b')' | b',' | b';' | b':' | b'!' | b' ') => (" ", 1),
                Some(b'\\') => ("\n", 1),
                _ => ("", 0),
            };
        }
        "dots" | "ldots" | "cdots" | "vdots" => "...",
        "to" | "rightarrow" | "longrightarrow" | "Rightarrow" => "->",
        "lbrack" => "[",
        "rbrack" => "]",
        "times" | "cdot" => "*",
        "begin" | "end" => {
            // The name of the environment, and an array's columns.
            let arguments =
                skip(rest, length, |byte| byte.is_ascii_lowercase() || b"{}*|".contains(&byte));
            return ("\n", arguments);
        }
        "left" | "right" | "big" | "Big" | "bigl" | "bigr" | "Bigl" | "Bigr" | "quad" | "qquad"
        | "hline" | "displaystyle" | "boxed" | "fbox" | "newline" => "",
        name if name.starts_with("text") || name.starts_with("math") => "",
        name if name.starts_with('n') => return ("\n", 1),
        "t" | "r" => " ",
        _ => return ("\\", 0),
    };
    (kept, length)
}

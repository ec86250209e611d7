//! Removes text that a reply has crossed out.

use std::borrow::Cow;

use memchr::{memchr2, memmem};

/// Blanks out `~~this~~` and `<del>this</del>`, within a paragraph. Offsets still hold.
///
/// `<s>` is left alone, as it is also the token that some models start their text with.
pub fn without_struck(text: Cow<'_, str>) -> Cow<'_, str> {
    if memchr2(b'~', b'<', text.as_bytes()).is_none() {
        return text;
    }
    let text = blank(text, "<del>", "</del>", |_, _| true);
    // LaTeX spaces things out with tildes, but on one side of them at most, or evenly.
    blank(text, "~~", "~~", |outside, inside| {
        !inside.is_ascii_whitespace()
            && inside != b'~'
            && (outside.is_ascii_whitespace() || b"*_:.<>\"".contains(&outside))
    })
}

/// `is_edge` tells from the bytes outside and inside a mark whether it opens or closes a stretch.
fn blank<'a>(
    text: Cow<'a, str>,
    opener: &str,
    closer: &str,
    is_edge: impl Fn(u8, u8) -> bool,
) -> Cow<'a, str> {
    let bytes = text.as_bytes();
    let byte = |at: usize| bytes.get(at).copied().unwrap_or(b'\n');
    let mut openers = memmem::find_iter(bytes, opener)
        .filter(|&at| is_edge(byte(at.wrapping_sub(1)), byte(at + opener.len())))
        .peekable();
    let mut kept = String::new();
    for at in memmem::find_iter(bytes, closer) {
        let end = at + closer.len();
        let outside = if byte(end) == b',' { b' ' } else { byte(end) };
        if !is_edge(outside, byte(at.wrapping_sub(1))) {
            continue;
        }
        let nearest = std::iter::from_fn(|| openers.next_if(|&start| start < at)).last();
        if let Some(start) =
            nearest.filter(|&it| it >= kept.len() && !text[it..at].contains("\n\n"))
        {
            kept.push_str(&text[kept.len()..start]);
            kept.extend(std::iter::repeat_n(' ', end - start));
        }
    }
    if kept.is_empty() {
        return text;
    }
    kept.push_str(&text[kept.len()..]);
    Cow::Owned(kept)
}

//! Folds look-alike characters to ASCII, so that readers can work on bytes.

use std::borrow::Cow;

use crate::text::marks;

/// Every line break becomes `\n`. Full-width forms,
/// subscripts, and Unicode spaces, quotes, dashes, operators, arrows and
/// ellipses become ASCII, and invisible characters go. A superscript becomes `^` and its digit,
/// so that a power never passes for a number. All else stays, `■` and the em dash included.
pub fn fold(text: &str) -> Cow<'_, str> {
    let (mut folded, mut done) = (String::new(), 0);
    for at in marks(text, |byte| (byte >= 0xC0) | (byte == b'\r')) {
        let mark = text[at..].chars().next().unwrap_or_default();
        folded.reserve(text.len() - done);
        folded.push_str(&text[done..at]);
        done = at + mark.len_utf8();
        if !text[at..].starts_with("\r\n") {
            push_folded(&mut folded, mark);
        }
    }
    if done == 0 { text.into() } else { (folded + &text[done..]).into() }
}

fn push_folded(folded: &mut String, original: char) {
    let shifted = |from: char, to: u8| char::from(to + (original as u32 - from as u32) as u8);
    let replacement = match original {
        '！'..='～' => return folded.push(shifted('！', b'!')),
        '₀'..='₉' => return folded.push(shifted('₀', b'0')),
        // Arabic, Persian, Devanagari, Bengali and Thai digits.
        '٠'..='٩' | '۰'..='۹' | '๐'..='๙' => {
            return folded.push(char::from(b'0' + original as u8 % 16));
        }
        '०'..='९' | '০'..='৯' => {
            return folded.push(char::from(b'0' + original as u8 % 16 - 6));
        }
        '⁴'..='⁹' => return folded.extend(['^', shifted('⁴', b'4')]),
        // Mathematical bold, italic and other letters: alphabets of capitals, then small ones.
        '𝐀'..='𝚣' => {
            let index = ((original as u32 - '𝐀' as u32) % 52) as u8;
            return folded.push(char::from(if index < 26 { b'A' } else { b'a' } + index % 26));
        }
        // Mathematical bold, sans-serif and monospace digits.
        '𝟎'..='𝟿' => return folded.push(char::from(b'0' + (shifted('𝟎', 0) as u8) % 10)),
        '⁰' => "^0",
        '¹' => "^1",
        '²' => "^2",
        '³' => "^3",
        '\r' | '\u{85}' | '\u{2028}' => "\n",
        '\u{2029}' => "\n\n",
        '\u{AD}' | '\u{200B}'..='\u{200F}' | '\u{2060}' | '\u{FE0E}' | '\u{FE0F}' | '\u{FEFF}' => {
            ""
        }
        '‘' | '’' | '‚' | '‛' | '′' | '‹' | '›' => "'",
        '“' | '”' | '„' | '‟' | '″' | '«' | '»' | '「'..='』' => "\"",
        '−' | '‐' | '‑' | '‒' | '–' | '﹣' | '➖' => "-",
        '×' | '·' | '⋅' | '∙' | '∗' | '✕' | '✖' | '⨯' => "*",
        '÷' | '∕' | '⁄' | '➗' => "/",
        '➕' | '﹢' => "+",
        '→' | '⟶' | '➔' | '➜' | '➝' | '➞' | '➡' | '⇒' | '⟹' | '↦' => "->",
        '←' | '⟵' | '⬅' | '⇐' => "<-",
        '…' | '⋯' | '⋮' => "...",
        '、' | '､' | '﹐' | '،' => ",",
        '。' | '｡' => ".",
        '﹕' | '∶' | '︰' => ":",
        '【' | '〔' => "[",
        '】' | '〕' => "]",
        space if space.is_whitespace() => " ",
        other => return folded.push(other),
    };
    folded.push_str(replacement);
}

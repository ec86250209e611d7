//! Reads the fields of one move.

use super::wording::{is_noun, slot_of};
use crate::text::{among, cut, has_at, is_among, is_padding, parts, skip, trim_end};

/// One field of a move, without its quotes, its padding or a label such as "peg".
#[derive(Debug, Clone, Copy)]
pub struct Field<'a> {
    text: &'a str,
    integer: Option<i32>,
}

impl<'a> Field<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        if let Some(field) = Self::number(text) {
            return field;
        }
        let bare = trim(text);
        let text = match cut(bare, among(b" ")).filter(|_| text.len() > 3) {
            Some((label, value)) if is_noun(label) || slot_of(label) > 0 => trim(value),
            _ => without_glued_label(bare),
        };
        Self::number(text).unwrap_or(Self { text, integer: None })
    }

    #[inline(always)]
    fn number(text: &'a str) -> Option<Self> {
        let integer = match *text.as_bytes() {
            [digit @ b'0'..=b'9'] => (digit - b'0').into(),
            [b'-', b'0'..=b'9', ref rest @ ..] | [b'0'..=b'9', ref rest @ ..]
                if rest.iter().all(u8::is_ascii_digit) =>
            {
                text.parse().unwrap_or(i32::MAX)
            }
            _ => return None,
        };
        Some(Self { text, integer: Some(integer) })
    }

    /// The digit in the lowest four bits.
    #[inline(always)]
    fn digit(bits: usize) -> Self {
        const DIGITS: [&str; 10] = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"];
        let value = bits & 0xF;
        Self { text: DIGITS.get(value).unwrap_or(&""), integer: Some(value as i32) }
    }

    pub fn text(&self) -> &'a str {
        self.text
    }

    /// A number too long to hold reads as the largest one, so it never wraps into range.
    #[inline]
    pub fn integer(&self) -> Option<i32> {
        self.integer
    }
}

/// The number in "disk1", "peg_0" or "D1".
fn without_glued_label(text: &str) -> &str {
    let label = trim_end(text, |byte| byte.is_ascii_digit());
    let noun = label.strip_suffix('_').unwrap_or(label);
    let is_label = label.len() < text.len() && (noun == "D" || noun.len() > 2 && is_noun(noun));
    if is_label { &text[label.len()..] } else { text }
}

pub fn trim(text: &str) -> &str {
    trim_end(&text[skip(text, 0, is_padding)..], is_padding)
}

pub fn is_opener(byte: u8) -> bool {
    matches!(byte, b'[' | b'(' | b'{')
}

pub fn is_closer(byte: u8) -> bool {
    matches!(byte, b']' | b')' | b'}')
}

/// The `[1, 0, 2]` or `[1,0,2]` that `text` starts with, and what follows it.
#[inline(always)]
pub fn three_digits(text: &[u8]) -> Option<([Field<'static>; 3], &[u8])> {
    // Set against a row of zeros, a row leaves the values of its digits, and nothing elsewhere.
    let digits = |row: u64, zeros: u64, places: [usize; 3]| {
        let each = |value: u64| places.iter().fold(0, |all, at| all | value << (8 * at));
        let left = row ^ zeros;
        // Adding 6 carries a value over 9 out of its four bits.
        let is_row = (left | left.wrapping_add(each(6))) & !each(0xF) == 0;
        is_row.then(|| places.map(|at| Field::digit((left >> (8 * at)) as usize)))
    };
    let word = |bytes: &[u8; 8]| u64::from_le_bytes(*bytes);
    if let Some((row, [b']', rest @ ..])) = text.split_first_chunk()
        && let Some(fields) = digits(word(row), word(b"[0, 0, 0"), [1, 4, 7])
    {
        return Some((fields, rest));
    }
    let (&[a, b, c, d, e, f, g], rest) = text.split_first_chunk()?;
    Some((digits(word(&[a, b, c, d, e, f, g, 0]), word(b"[0,0,0]\0"), [1, 3, 5])?, rest))
}

pub enum Bracket<'a> {
    /// What it holds, and the offset past its closer.
    Row(&'a str, usize),
    /// It holds another bracket, or arithmetic.
    Other,
    /// The text ends inside it.
    Open,
}

/// What the opening bracket at `at` starts.
pub fn bracket(text: &str, at: usize) -> Bracket<'_> {
    let end = skip(text, at + 1, |byte| !is_opener(byte) && !is_closer(byte));
    let inside = &text[at + 1..end];
    // As in "total moves = (3 + 1)^2 - 1".
    let is_arithmetic = || {
        inside.starts_with(|it: char| it.is_ascii_digit())
            && !inside.bytes().any(among(b",>"))
            && inside.bytes().any(among(b"+-*/^"))
    };
    match text.as_bytes().get(end) {
        None => Bracket::Open,
        Some(&byte) if is_opener(byte) || byte == b')' && is_arithmetic() => Bracket::Other,
        Some(_) => Bracket::Row(inside, end + 1),
    }
}

/// Like [`bracket`], but an object around one row, such as `{"step": 1, "move": […]}`, is that row.
pub fn element(text: &str, at: usize) -> Bracket<'_> {
    let next_bracket = |from| skip(text, from, |byte| !is_opener(byte) && !is_closer(byte));
    if has_at(text, at, "{")
        && let inner = next_bracket(at + 1)
        && has_at(text, inner, "[")
        && let Bracket::Row(inside, end) = bracket(text, inner)
        && has_at(text, next_bracket(end), "}")
    {
        return Bracket::Row(inside, next_bracket(end) + 1);
    }
    bracket(text, at)
}

/// Splits a row into `fields`. Keys, as in `{"to": 2, …}`, decide the order.
pub fn split<'a>(row: &'a str, fields: &mut Vec<Field<'a>>) {
    fields.clear();
    if numbers(row, fields).is_some() {
        return;
    }
    fields.clear();
    let row = row.trim_ascii();
    let row = trim_end(&row[skip(row, 0, among(b"|"))..], among(b"|"));
    let row = row.strip_suffix(',').unwrap_or(row);
    let delimiter = b",|;\t".iter().find(|&&mark| row.bytes().any(|byte| byte == mark));
    let Some(&delimiter) = delimiter else {
        if let [b'A'..=b'Z' | b'a'..=b'z', b' ', b'0'..=b'9', ..] = trim(row).as_bytes()
            && trim(row).len() < 5
            && !trim(row)[2..].contains(' ')
        {
            // One name with a space in it.
            return fields.push(Field::new(row));
        }
        let words =
            row.split_whitespace().filter(|word| !matches!(*word, "->" | "and" | "&" | "+"));
        return fields.extend(words.map(Field::new));
    };
    from_cells(parts(row, |byte| byte == delimiter), fields);
}

/// Reads a row that is only numbers between commas, as most are.
fn numbers<'a>(row: &'a str, fields: &mut Vec<Field<'a>>) -> Option<()> {
    for cell in parts(row, among(b",")) {
        fields.push(Field::number(cell.strip_prefix(' ').unwrap_or(cell))?);
    }
    Some(())
}

/// Makes `fields` of cells that are each a value, or a key and its value.
pub fn from_cells<'a>(cells: impl Iterator<Item = &'a str>, fields: &mut Vec<Field<'a>>) {
    fields.clear();
    let mut slots = [usize::MAX; 3];
    for cell in cells {
        let keyed = cut(cell, among(b":="));
        if keyed.is_some_and(|(key, _)| is_among(trim(key), &["step", "move_number"])) {
            continue;
        }
        let key = keyed.or_else(|| cut(trim(cell), among(b" "))).map(|(key, _)| slot_of(trim(key)));
        slots[key.unwrap_or(0)] = fields.len();
        fields.push(Field::new(keyed.map_or(cell, |(_, value)| value)));
    }
    if let [_, _, _] = fields[..]
        && slots[1..] != [usize::MAX; 2]
    {
        // A key that says "to" in the place of "from" must never be read by its place.
        match slots {
            [0..3, 0..3, 0..3] => *fields = slots.map(|index| fields[index]).into(),
            [_, 1 | usize::MAX, 2 | usize::MAX] => {}
            _ => fields.truncate(2),
        }
    }
}

/// Whether the fields hold a value, and not only the names that a template or a program has.
pub fn has_value(fields: &[Field]) -> bool {
    fields.iter().any(|field| field.text.starts_with(|first: char| first.is_ascii_digit()))
}

//! Reads a crossing from a line such as "3. A_1 and a_1 cross to the right bank."
//!
//! Reasoning is full of lines that name people and state no move, so every word must be known.

use super::instance::Move;
use super::people::Person;
use crate::text::{among, is_among, offset, parts, trim_end};
use crate::words::Words;

static VERBS: Words =
    Words::new("cross|row|go|move|travel|sail|return|come|send|take|bring|ferry|ferries|->");
static FILLERS: Words = Words::new(
    "and|with|the|bank|side|shore|river|boat|in|by|across|over|alone|together|both|again|actor|\
     actors|agent|agents",
);
/// Words that may stand before the move, beside its number.
static OPENERS: Words = Words::new("step|move|first|then|next|now|finally");

fn is_verb(word: &str) -> bool {
    let stems = [Some(word), word.strip_suffix('s'), word.strip_suffix("es")];
    stems.into_iter().flatten().any(|stem| VERBS.has(stem))
}

fn is_left(word: &str) -> Option<bool> {
    is_among(word, &["left", "right"]).then(|| word.eq_ignore_ascii_case("left"))
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    let words = parts(text, among(b" \t\n\x0B\x0C,:&+*$`\"'[]#)"));
    words.map(|word| trim_end(word, among(b"."))).filter(|word| !matches!(*word, "" | "-"))
}

pub fn read(line: &str) -> Option<Move> {
    // What follows the sentence, such as who is where now, is dropped unless it holds a move.
    let first_name = words(line).find(|word| Person::parse(word).is_some())?;
    let from = offset(first_name, line);
    let end = line[from..].find(['.', ';', '(', '|']).map_or(line.len(), |length| from + length);
    let is_opener = |word: &&str| OPENERS.has(word) || word.parse::<u32>().is_ok();
    if words(&line[end..]).any(|word| word != "->" && is_verb(word.trim_start_matches('('))) {
        return None;
    }
    let mut words = words(&line[..end]).peekable();
    // "Move" is the verb of "Move A_1 to the right", and a label in "Move 3: A_1 returns".
    let mut has_verb = false;
    while let Some(opener) = words.next_if(is_opener) {
        has_verb = is_verb(opener);
    }

    let (mut people, mut to_left) = (Vec::new(), None);
    let (mut has_route, mut comes_back) = (false, false);
    while let Some(word) = words.next() {
        let stated = if is_among(word, &["to", "from", "->"]) {
            has_route |= word == "->";
            words.next_if(|word| word.eq_ignore_ascii_case("the"));
            Some(is_left(words.next()?)? != word.eq_ignore_ascii_case("from"))
        } else {
            // A bare side is where the boat goes, but for the first of "left to right".
            let goes_on = words.peek().is_some_and(|next| is_among(next, &["to", "->"]));
            has_route |= goes_on && is_left(word).is_some();
            is_left(word).map(|left| left != goes_on)
        };
        if let Some(left) = stated {
            if to_left.replace(left) == Some(!left) {
                return None;
            }
        } else if let Some(person) = Person::parse(word) {
            people.push(person);
        } else if is_verb(word) && !has_verb {
            has_verb = true;
            comes_back |= is_among(word, &["return", "returns"]);
        } else if word.eq_ignore_ascii_case("back") {
            comes_back = true;
        } else if !FILLERS.has(word) {
            return None;
        }
    }
    (has_verb || has_route).then(|| Move::new(people, to_left.or(comes_back.then_some(true))))
}

//! Reads labelled words, such as "h1. WORD" or "2 down (a clue): WORD".

use super::words::*;
use crate::puzzles::crossword::grid::{self, Direction, Label};
use crate::puzzles::crossword::instance::{Crossword, Step};

/// A longer word is cut to this, which leaves it too long for any entry.
const MOST_LETTERS: usize = 50;

/// How many words after its label a quoted clue may start.
const CLUE_REACH: usize = 12;

const CONFIDENCES: &[&str] = &["certain", "high", "medium", "low", "sure", "likely", "maybe"];

/// Where a label stands. In a sentence, only capitals tell its word from the others.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    Alone,
    Listed,
    InProse,
}

/// The direction that a word names.
fn direction(word: &str) -> Option<Direction> {
    if is_one_of(word, &["across", "horizontal", "horizontally"]) {
        Some(Direction::Across)
    } else {
        is_one_of(word, &["down", "vertical", "vertically"]).then_some(Direction::Down)
    }
}

/// The direction that a heading such as "Down words" or "Check the columns" is about.
pub fn heading(line: Words) -> Option<Direction> {
    let is_other = |word| is_one_of(word, &["it", "this", "write", "grid", "rows", "solution"]);
    if line.len() > 6 || line.iter().any(is_other) {
        return None;
    }
    let column = |word| is_one_of(word, &["columns"]).then_some(Direction::Down);
    let mut named = line.iter().filter_map(|word| direction(word).or_else(|| column(word)));
    named.next().filter(|&first| named.all(|other| other == first))
}

/// Each step on a line, with its words. Under a heading, a bare number is a label.
pub fn steps<'a>(
    puzzle: &Crossword,
    line: Words<'a>,
    heading: Option<Direction>,
) -> impl Iterator<Item = (Step, Words<'a>)> {
    let heading = direction(line.get(0)).or(heading);
    let label_at = move |at| label(line, at, heading);
    let is_prose = (0..3).all(|at| label_at(at).is_none() || at > 0 && !line.has(at, STOP | COLON));
    let next_label = move |from| {
        (from..line.len()).find_map(|at| label_at(at).map(|(label, words)| (label, at, at + words)))
    };
    let mut current = next_label(0);
    std::iter::from_fn(move || {
        loop {
            let (label, start, from) = current?;
            current = next_label(from);
            let to = current.map_or(line.len(), |(_, next, _)| next);
            let clue = puzzle.entries.iter().zip(&puzzle.clues).find(|it| it.0.label == label);
            let clue = clue.map(|(entry, clue)| (entry.length, clue.as_str()));
            let place = match current {
                _ if is_prose => Place::InProse,
                None if start == 0 => Place::Alone,
                _ => Place::Listed,
            };
            if let Some(word) = word(line.slice(from, to), clue, place) {
                return Some((Step { label, word }, line.slice(start, to)));
            }
        }
    })
}

/// The label at this word, and how many words it takes.
fn label(line: Words, at: usize, heading: Option<Direction>) -> Option<(Label, usize)> {
    let (first, second) = (line.get(at), line.get(at + 1));
    let (direction, number, length) = if let Some(number) = numbered(first, &["h", "across"]) {
        (Direction::Across, number, 1)
    } else if let Some(number) = numbered(first, &["v", "down"]) {
        (Direction::Down, number, 1)
    } else if let Some(number) = number(first) {
        // In "1. Down payment" or "1. DOWN", the word belongs to a clue or is the answer.
        match direction(second).filter(|_| !line.has(at + 1, STOP | COLON | CLOSE_ROUND)) {
            Some(direction) => (direction, number, 2),
            None => {
                let is_listed = line.has(at, COMMA | SLASH) && line.has(at + 1, STOP | COLON);
                (heading.filter(|_| at == 0 || is_listed)?, number, 1)
            }
        }
    } else if let Some(digits) = first.strip_suffix(['A', 'D']).filter(|_| at == 0) {
        (if first.ends_with('A') { Direction::Across } else { Direction::Down }, number(digits)?, 1)
    } else {
        let initial = match first {
            "h" => Some(Direction::Across),
            "v" => Some(Direction::Down),
            _ => None,
        };
        // In "h1. DOWN (4)", the word is the answer.
        let is_label = !line.has(at + 1, OPEN_ROUND | STOP) && (at == 0 || first != "DOWN");
        (direction(first).or(initial).filter(|_| is_label)?, number(second)?, 2)
    };
    Some((Label { direction, number }, length))
}

/// The word among what follows a label, given the entry's length and clue.
fn word(rest: Words, entry: Option<(usize, &str)>, place: Place) -> Option<String> {
    let (length, clue) = entry.unwrap_or_default();
    let is_capitals = |word: Words| !word.has_lower_case() && !word.are_spaced();
    let is_bare = rest.len() == 1 && is_capitals(rest);
    let (before, after) = if is_bare { (rest, rest.after(1)) } else { without_clue(rest, clue) };
    let marks = COLON | BAR | DASH | STOP | QUOTE | SLASH | OPEN_ROUND | CLOSE_ROUND;
    let parts = [before, after].into_iter().flat_map(|words| {
        let is_spelt = move |at| words.slice(at - 1, at + 1).are_spaced();
        let follows_verb = move |at| is_one_of(words.get(at - 1), &["is", "be"]);
        words.split(move |at| {
            words.has(at, if is_spelt(at) { marks & !(BAR | QUOTE) } else { marks })
                || follows_verb(at) && !words.slice(at, at + 1).has_lower_case()
                || words.has(at, COMMA) && is_capitals(words.slice(at - 1, at))
        })
    });
    let candidates = parts.filter_map(|part| {
        let letters = || part.iter().flat_map(cells);
        let is_capitals = !part.has_lower_case();
        let ends_clause = rest.len() == 1 && (part.has(1, marks | COMMA) || place == Place::Alone);
        let is_set_off = part.has(0, marks | COMMA) || ends_clause && letters().count() == length;
        let is_word = (part.len() == 1 || part.are_spaced())
            && !part.has(part.len(), COLON)
            && letters().nth(1).is_some()
            && (is_capitals || place != Place::InProse && is_set_off);
        let mut word = grid::text(letters().take(MOST_LETTERS));
        // A full stop that makes a word as wide as the grid has been taken for an empty cell.
        if word.len() == length + 1 && part.get(0).ends_with('.') {
            word.pop();
        }
        let is_remark = part.has(0, IN_ROUND | IN_COMMENT);
        let is_rating = is_one_of(&word, CONFIDENCES) && part.start() > rest.start();
        let is_fit = is_word && word.bytes().all(|letter| letter.is_ascii_uppercase());
        (is_fit && (is_capitals || !is_remark || part.has(0, QUOTE)))
            .then_some(((!is_remark, is_capitals, !is_rating, word.len() == length), word))
    });
    candidates.max_by_key(|(merit, _)| *merit).map(|(_, word)| word)
}

/// The words before and after the clue, if they quote it.
fn without_clue<'a>(rest: Words<'a>, clue: &str) -> (Words<'a>, Words<'a>) {
    let letters = |text| str::bytes(text).filter(u8::is_ascii_alphanumeric);
    let clue_end = |from: usize| {
        let mut clue = letters(clue).peekable();
        for to in from..rest.len() {
            let mut word = letters(rest.get(to));
            if !word.all(|it| clue.next().is_some_and(|due| due.eq_ignore_ascii_case(&it))) {
                return None;
            } else if clue.peek().is_none() {
                // The first letters of a word that is spelt out are no clue.
                return (!rest.slice(from, to + 1).are_spaced()).then_some(to + 1);
            }
        }
        None
    };
    let found = (0..rest.len().min(CLUE_REACH)).find_map(|from| Some((from, clue_end(from)?)));
    let (from, to) = found.unwrap_or((rest.len(), rest.len()));
    (rest.slice(0, from), rest.after(to))
}

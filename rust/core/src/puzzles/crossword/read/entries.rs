//! Reads labelled words, such as "h1. WORD" or "2 down (a clue): WORD".

use super::lines::*;
use crate::puzzles::crossword::grid::{self, Direction, Label};
use crate::puzzles::crossword::instance::{Crossword, Step};
use crate::text::is_among;
use crate::words::Words;

/// A longer word is cut to this, which leaves it too long for any entry.
const MOST_LETTERS: usize = 50;

/// How many words after its label a quoted clue may start.
const CLUE_REACH: usize = 12;

/// The direction that a word names.
fn direction(word: &Word) -> Option<Direction> {
    static NAMES: Words = Words::new("across|horizontal|horizontally|down|vertical|vertically");
    let is_across = word.text.starts_with(['a', 'A', 'h', 'H']);
    NAMES.has(word.text).then_some(if is_across { Direction::Across } else { Direction::Down })
}

/// The direction that a heading such as "Down words" or "Check the columns" is about.
pub fn heading(line: &[Word]) -> Option<Direction> {
    static OTHERS: Words = Words::new("it|this|write|grid|rows|solution");
    let column = |word: &Word| is_among(word.text, &["columns"]).then_some(Direction::Down);
    (line.len() <= 6 && !are_spaced(line)).then_some(())?;
    let mut named = line.iter().filter_map(|word| direction(word).or_else(|| column(word)));
    named
        .next()
        .filter(|&first| named.all(|it| it == first) && !line.iter().any(|it| OTHERS.has(it.text)))
}

/// Each step on a line, with its start and its end. Under a heading, a bare number is a label.
pub fn steps(
    puzzle: &Crossword,
    line: &[Word],
    heading: Option<Direction>,
) -> Vec<(Step, usize, usize)> {
    if !line.iter().any(|word| word.text.bytes().any(|byte| byte.is_ascii_digit())) {
        return Vec::new();
    }
    let heading = direction(&line[0]).or(heading);
    let mut labels =
        (0..line.len()).filter_map(|at| Some((at, label(line, at, heading)?))).peekable();
    // In a sentence, only capitals tell a label's word from the others.
    let is_listed = |at: usize| {
        (at == 0 || line[at].follows(STOP | COLON)) && label(line, at, heading).is_some()
    };
    let in_prose =
        labels.peek().is_some_and(|it| it.0 > 0) && !(0..line.len().min(3)).any(is_listed);
    let mut steps = Vec::new();
    while let Some((start, (label, length))) = labels.next() {
        while labels.next_if(|&(at, _)| at < start + length).is_some() {}
        let own = &line[start..labels.peek().map_or(line.len(), |&(at, _)| at)];
        let clue = puzzle.entries.iter().zip(&puzzle.clues).find(|it| it.0.label == label);
        let clue = clue.map_or((0, ""), |(entry, clue)| (entry.length, clue));
        let word = word(&own[length..], clue, in_prose, own.len() == line.len());
        steps.extend(word.map(|word| (Step { label, word }, span(own).start, span(own).end)));
    }
    steps
}

/// The label at this word, and how many words it takes.
fn label(line: &[Word], at: usize, heading: Option<Direction>) -> Option<(Label, usize)> {
    let (first, second) = (&line[at], nth(line, at + 1));
    let (direction, number, length) = if let Some(number) = first.numbered(&["h", "across"]) {
        (Direction::Across, number, 1)
    } else if let Some(number) = first.numbered(&["v", "down"]) {
        (Direction::Down, number, 1)
    } else if let Some(number) = first.number() {
        let is_listed = at == 0 || first.follows(COMMA | SLASH) && first.precedes(STOP | COLON);
        // In "1. Down payment" or "1. DOWN", the word belongs to a clue or is the answer.
        match direction(&second).filter(|_| !first.precedes(STOP | COLON | CLOSE_ROUND)) {
            Some(direction) => (direction, number, 2),
            None => (heading.filter(|_| is_listed)?, number, 1),
        }
    } else if let Some(digits) = first.text.strip_suffix(['A', 'D']).filter(|_| at == 0) {
        let is_across = first.text.ends_with('A');
        (if is_across { Direction::Across } else { Direction::Down }, digits.parse().ok()?, 1)
    } else {
        // In "h1. DOWN (4)", the word is the answer.
        let is_label = !first.precedes(OPEN_ROUND | STOP) && (at == 0 || first.text != "DOWN");
        let number = second.number().filter(|_| is_label)?;
        match first.text {
            "h" => (Direction::Across, number, 2),
            "v" => (Direction::Down, number, 2),
            _ => (direction(first)?, number, 2),
        }
    };
    Some((Label { direction, number }, length))
}

/// The word among what follows a label, given the entry's length and clue.
fn word(
    rest: &[Word],
    (length, clue): (usize, &str),
    in_prose: bool,
    is_alone: bool,
) -> Option<String> {
    static RATINGS: Words = Words::new("certain|high|medium|low|sure|likely|maybe");
    const MARKS: Gap = COLON | BAR | DASH | STOP | QUOTE | SLASH | OPEN_ROUND | CLOSE_ROUND;
    let is_capitals = |word: &Word| !word.has_lower_case && word.width > 1;
    let is_bare = matches!(rest, [only] if is_capitals(only));
    let parts_them = |word: &Word, next: &Word| {
        next.follows(if word.width < 2 && next.width < 2 { MARKS & !(BAR | QUOTE) } else { MARKS })
            || is_among(word.text, &["is", "be"]) && !next.has_lower_case
            || next.follows(COMMA) && is_capitals(word)
    };
    let halves = without_clue(rest, if is_bare { "" } else { clue });
    let parts = halves.into_iter().flat_map(|half| half.chunk_by(|a, b| !parts_them(a, b)));
    let candidates = parts.filter_map(|part| {
        let (first, is_capitals) = (&part[0], !have_lower_case(part));
        let width: usize = part.iter().map(|word| word.width).sum();
        let ends_clause = rest.len() == 1 && (first.precedes(MARKS | COMMA) || is_alone);
        let is_set_off = first.follows(MARKS | COMMA) || ends_clause && width == length;
        let is_remark = first.follows(IN_ROUND | IN_COMMENT);
        let is_word = (part.len() == 1 || are_spaced(part))
            && !last(part).precedes(COLON)
            && width > 1
            && (is_capitals || !in_prose && is_set_off && (!is_remark || first.follows(QUOTE)));
        // A full stop that makes a word as wide as the grid has been taken for an empty cell.
        let width = width - usize::from(width == length + 1 && first.text.ends_with('.'));
        let word = is_word
            .then(|| grid::text(part.iter().flat_map(Word::cells).take(width.min(MOST_LETTERS))))?;
        let is_rating = RATINGS.has(&word) && first.start > rest[0].start;
        let merit = (!is_remark, is_capitals, !is_rating, width == length);
        word.bytes().all(|letter| letter.is_ascii_uppercase()).then_some((merit, word))
    });
    candidates.max_by_key(|(merit, _)| *merit).map(|(_, word)| word)
}

/// The words before and after the clue, if they quote it.
fn without_clue<'a>(rest: &'a [Word<'a>], clue: &str) -> [&'a [Word<'a>]; 2] {
    let letters = |text| str::bytes(text).filter(u8::is_ascii_alphanumeric).map(|it| it | 32);
    let around_clue = |from: usize| {
        let mut clue = letters(clue).peekable();
        let mut matching = (from..rest.len()).map_while(|to| {
            letters(rest[to].text)
                .all(|it| clue.next() == Some(it))
                .then(|| (to + 1, clue.peek().is_none()))
        });
        let (to, _) = matching.find(|&(_, is_whole)| is_whole)?;
        // The first letters of a word that is spelt out are no clue.
        (!are_spaced(&rest[from..to])).then(|| [&rest[..from], &rest[to..]])
    };
    (0..rest.len().min(CLUE_REACH)).find_map(around_clue).unwrap_or([rest, &[]])
}

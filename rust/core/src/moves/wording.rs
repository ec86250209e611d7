//! The words that models put around their moves.

use crate::text::{among, is_among, line_after, occurrences, skip, words_before};
use crate::words::{Words, words};

/// What is moved.
pub static PIECES: Words = Words::new("disk|disc|block|checker|piece|color|colour");
/// What it is moved between.
pub static PLACES: Words = Words::new("peg|rod|pole|tower|stack|position|cell|index|square");
/// What drops the moves before it, or turns from giving moves to going over them.
pub static RESTARTS: Words = Words::new(
    "wait|actually|wrong|mistake|correct|corrected|correction|retry|restart|instead|attempt|\
     alternatively|option|answer|solution|summary|verify|verification|explanation",
);

pub fn is_noun(word: &str) -> bool {
    PIECES.has(word) || PLACES.has(word)
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Which field a key or a column names: 1 for "from", 2 for "to", and otherwise 0.
pub fn slot_of(key: &str) -> usize {
    static FROM: Words = Words::new("from|source|src|origin|start|fromPeg|fromStack");
    static TO: Words = Words::new("to|target|destination|dest|dst|end|toPeg|toStack");
    words(key)
        .find_map(|word| FROM.has(word).then_some(1).or(TO.has(word).then_some(2)))
        .unwrap_or(0)
}

/// Whether there is any word but the language of a code fence or the names in a table's header.
pub fn has_words(text: &str) -> bool {
    static MARKUP: Words = Words::new("python|json|text|plaintext|csv|javascript|id");
    words(text).any(|it| !(MARKUP.has(it) || is_noun(it) || slot_of(it) > 0 || is_number(it)))
}

/// Whether `text` only joins one step to the next.
pub fn is_glue(text: &str) -> bool {
    static GLUE: Words = Words::new(
        "and|then|next|now|first|second|third|finally|lastly|last|after|that|we|i|step|move|moves|answer",
    );
    words(text).all(|word| GLUE.has(word) || is_number(word))
}

/// Whether `text` leads to a move that isn't made: "we cannot", "if we", "the key step was to".
pub fn is_remark(text: &str) -> bool {
    static SIGNS: Words = Words::new("not|cannot|can't|don't|never|if|was");
    words_before(text, text.len()).take(2).any(|word| SIGNS.has(word))
}

/// Whether `text` leads to a further step. How it opens and ends tells; a word in its midst doesn't.
pub fn goes_on(text: &str) -> bool {
    static OPENERS: Words = Words::new("then|next|now|finally|lastly|after|afterwards|also|again");
    static VERBS: Words = Words::new("play|add|do|make|then|finally|finish|leaves|remains");
    static COMMENTS: Words = Words::new("is|was|that|how|why|because|since|at|on|of|like|as");
    static FURTHER: Words = Words::new(
        "next move|next step|next is|one more|extra move|remaining move|remaining step|that remains|\
         what remains|to finish|finish with|finish by",
    );
    let lead = text.trim_end_matches([' ', ':', ',']);
    let is_filler = |word: &&str| is_among(word, &["only", "just", "again", "move"]);
    let last = words_before(lead, lead.len()).find(|word| !is_filler(word)).unwrap_or("");
    FURTHER.is_in(text)
        || VERBS.has(last)
        || !COMMENTS.has(last) && words(text).take(2).any(|word| OPENERS.has(word))
}

/// Whether `text` introduces a position, whose brackets aren't moves.
pub fn describes_state(text: &str) -> bool {
    static STATE: Words = Words::new("state|pegs|stacks|board|bank|left|right|result|goal|start");
    words(text).any(|word| PLACES.has(word) || STATE.has(word))
}

/// Whether the row after `text` is a position. "With the peg free, [1, 0, 2]" only speaks of one.
pub fn shows_state(text: &str) -> bool {
    let hands_over = || {
        let is_verb = |word| is_among(word, &["play", "make", "do"]);
        (text.trim_end().ends_with(',') || words(text).last().is_some_and(is_verb))
            && words(text).nth(2).is_some()
            && !text.contains(['[', '(', ':'])
    };
    describes_state(text) && !hands_over()
}

/// Whether a line between two steps leaves them in one run.
pub fn is_aside(line: &str) -> bool {
    static PHASES: Words = Words::new("phase|stage|part|step|now|then|next");
    (line.starts_with([' ', '\t', '#', '/'])
        || words(line).next().is_none_or(|word| describes_state(word) || PHASES.has(word)))
        && !line.contains("```")
        && !RESTARTS.meets(line)
}

/// Whether a comment or a stray line says outright that steps are left out here.
pub fn is_omission(text: &str) -> bool {
    static PHRASES: Words = Words::new(
        "and so on|and so forth|omitted|omitting|brevity|truncated|skipped|not shown|more moves|\
         more steps|abbreviated|go here|goes here|etc",
    );
    let opening = &text[skip(text, 0, among(b" \t#/*([-|,"))..];
    opening.starts_with("..") || opening.starts_with(". .") || says(text, &PHRASES)
}

/// Whether one of `phrases` starts a word of `text`, with no "no" before it.
fn says(text: &str, phrases: &Words) -> bool {
    phrases.find_at_words(text).any(|(at, _)| {
        !text[..at].ends_with(char::is_alphabetic)
            && !words_before(text, at).next().is_some_and(|word| is_among(word, &["no"]))
    })
}

/// Whether words that stand where a move should be mean "and the rest".
pub fn stands_for_more(text: &str) -> bool {
    static PHRASES: Words = Words::new("...|continu|remaining|rest of|repeat");
    is_omission(text) || PHRASES.is_in(text)
}

pub fn leaves_steps_out(text: &str) -> bool {
    static PHRASES: Words = Words::new(
        "and so on|omitted|brevity|truncated|too long|too large to|too lengthy|pattern continues|\
         continue this pattern|continue the pattern|partial|excerpt|last move:|a portion|\
         impractical|more moves",
    );
    static ENDS: Words = Words::new("first |last |final ");
    // "The first 10 moves", "the last few steps".
    let counts_some = |(_, end)| {
        let mut next = words(line_after(text, end));
        next.next()
            .is_some_and(|it| is_number(it) || is_among(it, &["few", "several", "ten", "twenty"]))
            && next.next().is_some_and(|unit| is_among(unit, &["moves", "steps", "and"]))
    };
    // On a line of its own, or beside a real move, where a template has names.
    let is_gap = |at: usize| {
        let last = text[..at].strip_suffix("], ").map(|row| row.trim_end_matches(['"', '\'']));
        text[..at].ends_with('\n')
            || text[at..].starts_with("..., [")
            || last.is_some_and(|row| row.ends_with(|it: char| it.is_ascii_digit()))
    };
    occurrences(text, "...").any(is_gap)
        || says(text, &PHRASES)
        || ENDS.find_at_words(text).any(counts_some)
}

//! The words that models put around their moves.

use crate::text::{is_among, occurrences, words_before};

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|mark: char| !mark.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// Whether there is any word but the language of a code fence or the names in a table's header.
pub fn has_words(text: &[u8]) -> bool {
    let markup = ["python", "json", "text", "plaintext", "csv", "javascript", "id"];
    words(&String::from_utf8_lossy(text)).any(|word| {
        !(is_among(word, &markup) || is_noun(word) || slot_of(word) > 0 || is_number(word))
    })
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// What is moved.
pub fn is_piece(word: &str) -> bool {
    is_among(word, &["disk", "disc", "block", "checker", "piece", "color", "colour"])
}

/// What it is moved between.
pub fn is_place(word: &str) -> bool {
    is_among(word, &["peg", "rod", "pole", "tower", "stack", "position", "cell", "index", "square"])
}

pub fn is_noun(word: &str) -> bool {
    is_piece(word) || is_place(word)
}

/// Which field a key or a column names: 1 for "from", 2 for "to", and otherwise 0.
pub fn slot_of(key: &str) -> usize {
    let slot = |word: &str| {
        let compound =
            ["fromPeg", "toPeg", "fromStack", "toStack"].iter().position(|it| *it == word);
        if is_among(word, &["from", "source", "src", "origin", "start"]) {
            Some(1)
        } else if is_among(word, &["to", "target", "destination", "dest", "dst", "end"]) {
            Some(2)
        } else {
            compound.map(|index| 1 + index % 2)
        }
    };
    words(key).find_map(slot).unwrap_or(0)
}

/// Whether `text` only joins one step to the next.
pub fn is_glue(text: &str) -> bool {
    const GLUE: &[&str] = &[
        "and", "then", "next", "now", "first", "second", "third", "finally", "lastly", "last",
        "after", "that", "we", "i", "step", "move", "moves", "answer",
    ];
    words(text).all(|word| is_among(word, GLUE) || is_number(word))
}

/// Whether `text` leads to a move that isn't made: "we cannot", "if we", "the key step was to".
pub fn is_remark(text: &str) -> bool {
    let signs = ["not", "cannot", "can't", "don't", "never", "if", "was"];
    words_before(text, text.len()).take(2).any(|word| is_among(word, &signs))
}

/// Whether `text` leads to a further step.
pub fn goes_on(text: &str) -> bool {
    const SIGNS: &[&str] = &[
        "then",
        "next",
        "now",
        "finally",
        "lastly",
        "after",
        "afterwards",
        "also",
        "again",
        "finish",
        "more",
        "extra",
        "leaves",
        "remains",
        "remaining",
        "play",
        "add",
    ];
    words(text).any(|word| is_among(word, SIGNS))
}

/// Whether `text` leads to the last step, which it may be giving or repeating.
pub fn names_the_end(text: &str) -> bool {
    words(text).any(|word| is_among(word, &["last", "final"]))
}

/// Whether `text` introduces a position, whose brackets aren't moves.
pub fn describes_state(text: &str) -> bool {
    const STATE: &[&str] =
        &["state", "pegs", "stacks", "board", "bank", "left", "right", "result", "goal", "start"];
    words(text).any(|word| is_place(word) || is_among(word, STATE))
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
    let heads_a_phase = ["phase", "stage", "part", "step", "now", "then", "next"];
    let first = words(line).next();
    !line.contains("```")
        && (line.starts_with([' ', '\t', '#', '/'])
            || first.is_none_or(|word| describes_state(word) || is_among(word, &heads_a_phase)))
}

/// Whether `text` drops what came before, or turns from giving moves to going over them.
pub fn starts_over(text: &str) -> bool {
    const SIGNS: &[&str] = &[
        "wait",
        "actually",
        "wrong",
        "mistake",
        "correct",
        "corrected",
        "correction",
        "retry",
        "restart",
        "instead",
        "attempt",
        "alternatively",
        "option",
        "answer",
        "solution",
        "summary",
        "verify",
        "verification",
        "explanation",
    ];
    words(text).any(|word| is_among(word, SIGNS))
}

fn has_phrase(text: &str, phrases: &[&'static str]) -> bool {
    phrases.iter().any(|phrase| occurrences(text, phrase, 0).next().is_some())
}

/// Whether a comment or a stray line says outright that steps are left out here.
pub fn is_omission(text: &str) -> bool {
    const PHRASES: &[&str] = &[
        "and so on",
        "and so forth",
        "omitted",
        "omitting",
        "brevity",
        "truncated",
        "skipped",
        "not shown",
        "more moves",
        "more steps",
        "abbreviated",
        "go here",
        "goes here",
    ];
    let opening = text.trim_start_matches([' ', '\t', '#', '/', '*', '(', '[', '-', '|', ',']);
    opening.starts_with("..")
        || opening.starts_with(". .")
        || has_phrase(text, PHRASES) && !has_phrase(text, &["no more"])
        || words(text).any(|word| word.eq_ignore_ascii_case("etc"))
}

/// Whether words that stand where a move should be mean "and the rest".
pub fn stands_for_more(text: &str) -> bool {
    is_omission(text) || has_phrase(text, &["...", "continu", "remaining", "rest of", "repeat"])
}

pub fn leaves_steps_out(text: &str) -> bool {
    const PHRASES: &[&str] = &[
        "and so on",
        "omitted",
        "brevity",
        "truncated",
        "too long",
        "too large to",
        "too lengthy",
        "pattern continues",
        "continue this pattern",
        "continue the pattern",
        "partial",
        "excerpt",
        "last move:",
        "a portion",
        "impractical",
        "..., [",
        "\n...",
    ];
    // "The first 10 moves", "the last few steps".
    let counts_some = |at: usize| {
        let near = text[at..].char_indices().nth(40).map_or(text.len(), |(length, _)| at + length);
        let [_, amount, unit] = words(&text[at..near]).take(3).collect::<Vec<_>>()[..] else {
            return false;
        };
        (is_number(amount) || is_among(amount, &["few", "several", "ten", "twenty"]))
            && is_among(unit, &["moves", "steps", "and"])
    };
    // A real move, and not a template, with an ellipsis after it.
    let follows_move =
        |at: usize| text.as_bytes()[at.saturating_sub(3)..at].iter().any(u8::is_ascii_digit);
    has_phrase(text, PHRASES)
        || occurrences(text, "more moves", 0)
            .any(|at| !words_before(text, at).take(1).any(|word| is_among(word, &["no"])))
        || occurrences(text, "], ...", 3).any(follows_move)
        || ["first ", "last ", "final "]
            .iter()
            .any(|end| occurrences(text, end, 0).any(counts_some))
}

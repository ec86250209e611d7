//! Finds the passage in a reply, and splits it into paragraphs.
//!
//! What is trimmed away depends on the layout and on how many paragraphs are wanted, never on the
//! endings.

use std::ops::Range;

use super::words::{Word, words};
use crate::reading::markers::{Kind, Marker};
use crate::reading::{Candidate, Rank, Reading};
use crate::text::{has_at, occurrences, skip};
use crate::words::Words;

/// Paragraphs past this many are left unread: the passage has far too many either way.
pub const MAX_PARAGRAPHS: usize = 200;

const TITLE_WORDS: usize = 12;

/// How remarks to the reader begin, before a passage and after it.
static OPENERS: Words = Words::new("sure|certainly|of course|okay|ok|here is|heres|title|plan");
static CLOSERS: Words = Words::new(
    "hope this|hope you|i hope|let me|would you like|feel free|if youd like|note|notes|word count|\
     each paragraph|all paragraphs|this passage|the passage|check|hmm|wait|that works",
);

pub fn candidates(text: &str, markers: &[Marker], wanted: usize) -> Vec<Candidate<Vec<String>>> {
    let fits = |found: &Vec<Candidate<Vec<String>>>| {
        found.last().and_then(|last| last.reading.answer()).is_some_and(|it| it.len() == wanted)
    };
    let all = marked(text, markers, |_| true);
    let found = passages(text, &all, wanted);
    if fits(&found) {
        return found;
    }
    // A paragraph of the story may itself open with "Answer:".
    let heads = marked(text, markers, |content| ends_line(text, content));
    (heads != all).then(|| passages(text, &heads, wanted)).filter(fits).unwrap_or(found)
}

fn passages(text: &str, marked: &[Range<usize>], wanted: usize) -> Vec<Candidate<Vec<String>>> {
    let mut found = Vec::new();
    for content in marked {
        let source = &text[content.clone()];
        let paragraphs = paragraphs(json_text(source).as_deref().unwrap_or(source), wanted);
        let is_template = matches!(&paragraphs[..], [only] if words(only).nth(4).is_none());
        if !paragraphs.is_empty() && !is_template {
            let reading = Reading::Complete(paragraphs);
            found.push(Candidate { end: content.end, rank: Rank::Marked, reading });
        }
    }
    if found.is_empty() {
        let paragraphs = paragraphs(text, wanted);
        let rank = if paragraphs.len() == wanted { Rank::Unmarked } else { Rank::Mention };
        if !paragraphs.is_empty() {
            found.push(Candidate { end: text.len(), rank, reading: Reading::Complete(paragraphs) });
        }
    }
    found
}

/// What each marker introduces. Stories have answers and passages in them too, so a label counts
/// only where it starts its line or is a JSON key, or as "passage:" at the end of a line.
/// An "Answer:" also needs `announces` to hold for the start of its content.
pub fn marked(
    text: &str,
    markers: &[Marker],
    announces: impl Fn(usize) -> bool,
) -> Vec<Range<usize>> {
    let shared = markers.iter().filter_map(|marker| {
        let is_label = marker.kind == Kind::Label;
        let end = if marker.closed { marker.content.end } else { text.len() };
        let from = marker.content.start;
        (!is_label || is_label_at(text, marker.start, from) && announces(from))
            .then_some((marker.start, from..end))
    });
    let own = ["passage", "paragraphs"].into_iter().flat_map(|word| {
        occurrences(text, word).filter_map(move |at| {
            let end = skip(text, at + word.len(), |byte| b" *_\"0123456789".contains(&byte));
            let has_colon = has_at(text, end, ":");
            let is_label = if has_colon {
                is_label_at(text, at, end + 1) || (word == "passage" && ends_line(text, end + 1))
            } else {
                starts_line(text, at) && ends_line(text, end)
            };
            is_label.then_some((at, end + usize::from(has_colon)..text.len()))
        })
    });
    let mut all: Vec<_> = shared.chain(own).collect();
    all.sort_by_key(|(start, _)| *start);
    let mut limit = text.len();
    for (start, content) in all.iter_mut().rev() {
        content.end = content.end.min(limit).max(content.start);
        limit = line_start(text, *start).unwrap_or(*start);
    }
    all.into_iter().map(|(_, content)| content).collect()
}

fn is_label_at(text: &str, at: usize, content: usize) -> bool {
    starts_line(text, at) || (text[..at].ends_with('"') && text[..content].ends_with("\":"))
}

/// The start of the line that holds `at`, if that is near.
fn line_start(text: &str, at: usize) -> Option<usize> {
    let near = at.saturating_sub(80);
    let line_break = memchr::memrchr(b'\n', &text.as_bytes()[near..at]);
    line_break.map(|index| near + index + 1).or((near == 0).then_some(0))
}

fn starts_line(text: &str, at: usize) -> bool {
    let is_adjective = |word: Word| word.is("final") || word.is("revised");
    line_start(text, at).is_some_and(|start| words(&text[start..at]).all(is_adjective))
}

fn ends_line(text: &str, at: usize) -> bool {
    has_at(text, skip(text, at, |byte| b" *_".contains(&byte)), "\n")
}

/// The passage in a JSON value: one string, or a list of paragraphs.
fn json_text(source: &str) -> Option<String> {
    let (is_list, mut strings) = (source.trim_start().starts_with('['), Vec::new());
    let mut rest = source.trim_start().trim_start_matches('[');
    while let Some((string, after)) =
        rest.trim_start().strip_prefix('"').and_then(|it| it.split_once('"'))
    {
        strings.push(string);
        rest = after.trim_start().strip_prefix([',', ']', '}'])?;
        if !(is_list && after.trim_start().starts_with(',')) {
            return Some(strings.join("\n\n"));
        }
    }
    None
}

/// Lines with no blank one between them.
struct Block<'a> {
    lines: Vec<&'a str>,
    /// How many fences and rules come before it.
    section: usize,
}

/// The whole text, or else the last part between fences or rules that has the wanted count.
fn paragraphs(text: &str, wanted: usize) -> Vec<String> {
    let blocks = blocks(text);
    let whole = fitted(&blocks, wanted);
    if whole.len() == wanted || blocks.len() == MAX_PARAGRAPHS {
        return whole;
    }
    let sections = blocks.chunk_by(|a, b| a.section == b.section).rev();
    sections.map(|section| fitted(section, wanted)).find(|it| it.len() == wanted).unwrap_or(whole)
}

fn fitted(blocks: &[Block], wanted: usize) -> Vec<String> {
    let joined = trimmed(blocks.iter().map(|block| block.lines.join(" ")).collect(), wanted);
    let fits = joined.len() == wanted
        && !is_lead_in(&joined[0])
        && !begins_with(&joined[wanted - 1], &CLOSERS);
    // Some models leave no blank line between paragraphs.
    if !fits && blocks.iter().any(|block| block.lines.len() >= wanted) {
        let lines = blocks.iter().flat_map(|block| &block.lines).take(MAX_PARAGRAPHS);
        let lines = trimmed(lines.map(|&line| line.to_owned()).collect(), wanted);
        if lines.len() == wanted {
            return lines;
        }
    }
    joined
}

fn blocks(text: &str) -> Vec<Block<'_>> {
    let (mut blocks, mut section, mut is_open) = (Vec::<Block>::new(), 0, false);
    for line in text.lines().map(|line| line.trim_start_matches([' ', '\t', '>'])) {
        let is_divider = ["```", "~~~", "---", "___"].iter().any(|mark| line.starts_with(mark))
            || line.trim_end() == "***";
        let is_heading = line.starts_with('#') && line.trim_start_matches('#').starts_with(' ');
        let (line, is_labelled) = without_label(line);
        section += usize::from(is_divider);
        if is_divider || is_heading || words(line).next().is_none() {
            is_open = false;
        } else if let Some(block) = blocks.last_mut().filter(|_| is_open && !is_labelled) {
            block.lines.push(line);
        } else if blocks.len() < MAX_PARAGRAPHS {
            blocks.push(Block { lines: vec![line], section });
            is_open = true;
        } else {
            break;
        }
    }
    blocks
}

/// Takes "Paragraph 2:" or "2." off a line, and says whether it was the former.
pub fn without_label(line: &str) -> (&str, bool) {
    let start = skip(line, 0, |byte| b"*_([".contains(&byte));
    let is_named = has_at(line, start, "paragraph ");
    let number = start + if is_named { "paragraph ".len() } else { 0 };
    let end = skip(line, number, |byte| byte.is_ascii_digit());
    let rest = line[end..].trim_start_matches(['*', '_']);
    let is_closed =
        rest.starts_with([':', '.', ')', ']']) && !rest[1..].starts_with(char::is_numeric);
    if end > number && (is_closed || is_named) { (rest, is_named) } else { (line, false) }
}

/// Drops a lead-in, a title and closing remarks, for as long as there are paragraphs to spare.
fn trimmed(mut paragraphs: Vec<String>, wanted: usize) -> Vec<String> {
    let spare = paragraphs.len().saturating_sub(wanted);
    let leading = paragraphs.iter().take(spare).take_while(|it| is_lead_in(it)).count();
    paragraphs.drain(..leading);
    if paragraphs.get(wanted).is_some_and(|next| begins_with(next, &CLOSERS)) {
        paragraphs.truncate(wanted);
    }
    paragraphs
}

fn is_lead_in(paragraph: &str) -> bool {
    let bare = paragraph.trim_end_matches([' ', '*', '_', '"', '\'']);
    let is_bold = paragraph.starts_with("**") && paragraph.trim_end().ends_with("**");
    // A short paragraph may only lack its last full stop, but then an earlier sentence has one.
    let ends_sentence = |text: &str| {
        let last = text.rsplit(' ').next().unwrap_or(text);
        words(text).nth(4).is_some() && !last.starts_with(char::is_uppercase)
    };
    let has_sentence = || {
        bare.ends_with(['.', '!', '?'])
            || bare.rsplit_once(". ").is_some_and(|(first, _)| ends_sentence(first))
    };
    let is_title = words(bare).nth(TITLE_WORDS).is_none() && (is_bold || !has_sentence());
    bare.ends_with(':') || is_title || begins_with(paragraph, &OPENERS)
}

fn begins_with(paragraph: &str, phrases: &Words) -> bool {
    phrases.entries().any(|phrase| {
        let mut words = words(paragraph);
        phrase.split(' ').all(|expected| words.next().is_some_and(|word| word.is(expected)))
    })
}

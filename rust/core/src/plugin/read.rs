//! Reads a marked answer whose grammar only a plug-in knows.

use std::iter::successors;

use rustc_hash::FxHashMap;
use serde_json::{Deserializer, Value};

use crate::reading::markers::{self, Kind, Marker};
use crate::reading::{Candidate, Rank, Reading, fold, plain, thinking};

/// Markup that may enclose a whole answer.
const PAIRS: &[(&str, &str)] = &[
    ("*", "*"),
    ("__", "__"),
    ("`", "`"),
    ("$", "$"),
    ("\"", "\""),
    ("\\(", "\\)"),
    ("\\[", "\\]"),
    ("\\text{", "}"),
    ("\\textbf{", "}"),
    ("\\mathrm{", "}"),
    ("\\mathbf{", "}"),
];
/// Bounds the calls to a plug-in that one answer can cause.
const MOST_LAYERS: usize = 12;
const FENCE: &str = "```";

/// What follows a marker, as it is written.
pub struct Marked(String);

impl Marked {
    /// Without the markup around it, and without a full stop.
    pub fn bare(&self) -> &str {
        layers(&self.0).last().unwrap_or_default()
    }

    /// With some or all of its markup, and with the characters that the model chose.
    pub fn other_forms<'a>(&'a self, originals: &'a Originals) -> Vec<&'a str> {
        let original = originals.0.get(self.bare()).into_iter().flat_map(|text| layers(text));
        let mut forms: Vec<_> = original.chain(layers(&self.0)).collect();
        forms.retain(|form| *form != self.bare());
        forms.reverse();
        forms.dedup();
        forms
    }
}

/// The marked answers as the model wrote them, by what the shared reader makes of each.
pub struct Originals(FxHashMap<String, String>);

impl Originals {
    pub fn of(reply: &str) -> Self {
        let mut found = FxHashMap::default();
        for text in [reply, &thinking::split(reply, false, None).visible] {
            for marker in markers::find(text) {
                let answer = written(text, &marker).0;
                // Markup comes off prose, and stays in a code block.
                for read in [plain(&answer), fold(&answer)] {
                    found.insert(Marked(read.trim().into()).bare().to_owned(), answer.clone());
                }
            }
        }
        Self(found)
    }
}

pub fn write(answer: &str) -> String {
    match answer.trim() {
        lines if lines.contains('\n') => format!("Answer:\n{FENCE}\n{lines}\n{FENCE}"),
        line => format!("Answer: {line}"),
    }
}

pub fn candidates(text: &str, markers: &[Marker], prompt: &str) -> Vec<Candidate<Marked>> {
    let candidate = |(index, marker): (usize, &Marker)| {
        let (answer, end) = written(text, marker);
        let answer = Marked(answer);
        let is_last = index + 1 == markers.len();
        // In "Answer: $\boxed{1}$" or "Answer: x = \boxed{1}", the inner marker has the answer.
        let reading = match marker.kind {
            Kind::Tag | Kind::Boxed if !marker.closed => {
                is_last.then_some(Reading::CutOff(None))?
            }
            _ if is_blank(answer.bare()) || is_template(answer.bare(), prompt) => return None,
            _ => Reading::Complete(answer),
        };
        Some(Candidate { end, rank: Rank::Marked, reading })
    };
    markers.iter().enumerate().filter_map(candidate).collect()
}

/// The answer, and where it ends: the rest of a label's line, or else the block under it.
fn written(text: &str, marker: &Marker) -> (String, usize) {
    let content = &text[marker.content.clone()];
    if marker.kind != Kind::Label {
        return (block(content.trim(), false).0.to_owned(), marker.content.end);
    }
    let label = &text[marker.start..marker.content.start];
    if label.contains('"') {
        let mut values = Deserializer::from_str(content).into_iter::<Value>();
        if let Some(Ok(value)) = values.next() {
            let length = values.byte_offset();
            let answer = value.as_str().unwrap_or(&content[..length]);
            return (answer.trim().to_owned(), marker.content.start + length);
        }
    }
    let (line, below) = content.split_once('\n').unwrap_or((content, ""));
    let answer = outside_emphasis(&text[..marker.start], label, line);
    if !is_blank(answer) && !answer.starts_with(FENCE) || below.is_empty() {
        return (answer.to_owned(), marker.content.start + line.len());
    }
    let rest = if answer.starts_with(FENCE) { content } else { below };
    let rest = rest.trim_start();
    let (answer, length) = block(rest, true);
    (answer.to_owned(), marker.content.end - rest.len() + length)
}

/// A code block's content, or else the text, with the length that it takes up.
fn block(text: &str, ends_at_blank_line: bool) -> (&str, usize) {
    if let Some((_, code)) = text.strip_prefix(FENCE).and_then(|rest| rest.split_once('\n')) {
        let inside = code.split(FENCE).next().unwrap_or(code);
        return (inside.trim(), text.len() - code.len() + inside.len());
    }
    let end = text.find("\n\n").filter(|_| ends_at_blank_line).unwrap_or(text.len());
    (text[..end].trim(), end)
}

/// The line without the end of an emphasis that began before its label.
fn outside_emphasis<'a>(before: &str, label: &str, line: &'a str) -> &'a str {
    let lead = before.trim_end_matches(|mark: char| mark.is_alphabetic() || mark == ' ');
    let line = line.trim_end();
    for mark in ["***", "**", "__", "*", "_", "`"] {
        let is_bullet = before[lead.len()..].starts_with(' ');
        if lead.ends_with(mark) && !is_bullet && !label.contains(mark) {
            let at_end = || line.trim_end_matches('.').strip_suffix(mark);
            return line.strip_prefix(mark).or_else(at_end).unwrap_or(line).trim();
        }
    }
    // As in "\text{Answer: } 12".
    line.trim().strip_prefix('}').filter(|_| lead.ends_with('{')).unwrap_or(line).trim()
}

/// The text, and what is left as each layer of markup comes off.
fn layers(text: &str) -> impl Iterator<Item = &str> {
    successors(Some(text), |text| peeled(text)).take(MOST_LAYERS)
}

fn peeled(text: &str) -> Option<&str> {
    let inside = |&(open, close): &(&str, &str)| {
        let inside = text.strip_prefix(open)?.strip_suffix(close)?;
        // The quotes in `"a", "b"` aren't one pair.
        let core = inside.trim_matches(|mark| open.contains(mark));
        (!core.contains(open)).then_some(inside)
    };
    let without_stop = || text.strip_suffix('.').filter(|rest| !rest.ends_with('.'));
    PAIRS.iter().find_map(inside).or_else(without_stop).map(str::trim).filter(|it| !it.is_empty())
}

fn is_blank(text: &str) -> bool {
    matches!(text, "" | "**" | "$$" | "\\[" | "\\(")
}

/// The prompt's own "Answer: ..." or "Answer: <number>", said again.
fn is_template(answer: &str, prompt: &str) -> bool {
    let slot = match answer.find('>').filter(|_| answer.starts_with('<')) {
        Some(end) if answer[..end].contains(char::is_alphabetic) => &answer[..=end],
        _ if answer == "..." || answer.starts_with("...\"") => "...",
        _ => return false,
    };
    prompt.contains(slot)
}

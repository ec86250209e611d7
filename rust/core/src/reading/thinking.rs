//! Separates what a reply says to its user from its thinking, its calls to tools, and whatever
//! follows its end. Only the first is graded.

use std::borrow::Cow;
use std::sync::LazyLock;

use super::families::{BREAKS, ENDS, FINALS, HEADERS, OPENINGS, THINKING, TOOL_CALLS};
use crate::error::{Error, Result, quoted};
use crate::text::{has_at, is_letter, near, positions};

#[derive(Debug, Clone, Copy, PartialEq)]
enum Role {
    /// With its family's row in [`THINKING`], or one of the three below.
    Opens(usize),
    Closes(usize),
    Final,
    Break,
    End,
    /// Another spelling of this.
    Means(&'static str),
}

const MESSAGE: usize = 0;
const TOOL: usize = usize::MAX;
/// Thinking that any family's token closes, and a token that closes any family's thinking.
const ANY: usize = TOOL - 1;

/// The built-in tokens by their second byte, the longest first.
static TOKENS: LazyLock<[Vec<(&str, Role)>; 256]> = LazyLock::new(|| {
    let pairs = THINKING.iter().zip(0..).chain([(&TOOL_CALLS, TOOL)]);
    let pairs = pairs.flat_map(|(it, row)| [(it.0, Role::Opens(row)), (it.1, Role::Closes(row))]);
    let lists = pairs.chain([(BREAKS, Role::Break), (ENDS, Role::End), (HEADERS, Role::Means(""))]);
    let all = lists.flat_map(|(list, role)| list.split(' ').map(move |token| (token, role)));
    let mut all: Vec<_> = all.chain(FINALS.iter().map(|&token| (token, Role::Final))).collect();
    all.push(("[END FINAL RESPONSE]", Role::End));
    all.sort_by_key(|(token, _)| std::cmp::Reverse(token.len()));
    let with = |byte| all.iter().filter(move |it| usize::from(it.0.as_bytes()[1] | 32) == byte);
    std::array::from_fn(|byte| with(byte).copied().collect())
});

/// Whether a built-in token may start with these three bytes.
fn may_start(first: u8, second: u8, third: u8) -> bool {
    (first == b'<')
        | (first == b'[') & ((second == b'/') | (second >= b'A') & (third >= b'A'))
        | (first == b'a') & (second == b's') & (third == b's')
        | (second == b'o') & (third == b'=')
        | (first == 0xE2) & (second == 0x97)
}

/// Whether a byte may be among the first three of a built-in token, other than as its `[`.
fn may_be_early(byte: u8) -> bool {
    (byte == b'<') | (byte >= 0x80) | is_letter(byte)
}

/// The tokens that an operator adds for a family that isn't built in.
#[derive(Debug, Default)]
pub struct Markers(Vec<(String, Role)>);

impl Markers {
    pub fn parse(markers: &[impl AsRef<str>]) -> Result<Self> {
        if markers.len() > 16 {
            return Err(Error::input(format!(
                "{} markers are more than the 16 allowed",
                markers.len()
            )));
        }
        let mut tokens = Vec::new();
        for marker in markers.iter().map(AsRef::as_ref) {
            let (kind, text) = marker.split_once('=').unwrap_or_default();
            let parts: Vec<_> =
                text.split("...").flat_map(|it| it.split('…')).map(str::trim).collect();
            let roles: &[Role] = match (kind.trim(), &parts[..]) {
                _ if parts.iter().any(|part| !(2..=100).contains(&part.len())) => &[],
                ("thinking", [open, close]) if open != close => {
                    &[Role::Opens(ANY), Role::Closes(ANY)]
                }
                ("answer", [open, close]) if open != close => {
                    &[Role::Means("<answer>"), Role::Means("</answer>")]
                }
                ("answer", [_]) => &[Role::Means(" Answer:")],
                ("end", [_]) => &[Role::End],
                _ => &[],
            };
            if roles.is_empty() {
                return Err(Error::input(format!(
                    "marker {} must be thinking=OPEN...CLOSE, answer=OPEN...CLOSE, answer=LABEL or \
                     end=TOKEN, with different tokens of 2 to 100 bytes",
                    quoted(marker)
                )));
            }
            tokens.extend(parts.into_iter().map(str::to_owned).zip(roles.iter().copied()));
        }
        tokens.sort_by_key(|(token, _)| std::cmp::Reverse(token.len()));
        Ok(Self(tokens))
    }

    /// The start, the end and the role of each token in `reply` from `from` on.
    fn find(&self, reply: &str, mut from: usize) -> impl Iterator<Item = (usize, usize, Role)> {
        let (bytes, has_own) = (reply.as_bytes(), !self.0.is_empty());
        // An operator's token may start with anything.
        let (anywhere, searched) = if has_own { (0..reply.len(), "") } else { (0..0, reply) };
        anywhere.chain(positions(searched, may_be_early, may_start)).filter_map(move |at| {
            let bucket = TOKENS[usize::from(bytes.get(at + 1).filter(|_| at >= from)? | 32)].iter();
            let own = self.0.iter().map(|(token, role)| (token.as_str(), *role));
            let (token, role) = own.chain(bucket.copied()).find(|(token, _)| match bytes[at] {
                b'<' => has_at(reply, at, token),
                _ => bytes[at..].starts_with(token.as_bytes()),
            })?;
            // `</s>` also closes text that is crossed out.
            if token == "</s>" && near(reply, at.saturating_sub(400).max(1)..at).contains("<s>") {
                return None;
            }
            let is_named = token.ends_with(':') && self.0.iter().all(|own| own.0 != token);
            let end = at + token.len();
            from = if is_named { end + checkpoint(&reply[end..])? } else { end };
            // A channel's header may go on to name a tool or a format.
            if token.starts_with("<|channel|>") {
                let header = near(reply, from..from + 80).split_once("<|message|>");
                from += header.map_or(0, |(header, _)| header.len() + "<|message|>".len());
            }
            let is_call = role == Role::Opens(MESSAGE)
                && (reply[at..from].contains(" to=") || has_at(reply, from, " to="));
            Some((at, from, if is_call { Role::Opens(TOOL) } else { role }))
        })
    }
}

/// The length of the checkpoint's name that `rest` starts with, and of the token's end after it.
fn checkpoint(rest: &str) -> Option<usize> {
    let name = rest.bytes().take_while(|it| it.is_ascii_alphanumeric() || b"_-.".contains(it));
    let name = name.count();
    let end = [">", "｜>"].into_iter().find(|end| name > 0 && rest[name..].starts_with(end))?;
    Some(name + end.len())
}

#[derive(Default)]
pub struct Split<'a> {
    pub thinking: Vec<&'a str>,
    pub visible: Cow<'a, str>,
    /// The reply ends inside its thinking.
    pub left_open: bool,
    pub calls_a_tool: bool,
}

pub fn split<'a>(reply: &'a str, starts_in_thinking: bool, markers: Option<&Markers>) -> Split<'a> {
    let none = Markers::default();
    let markers = markers.unwrap_or(&none);
    let (mut split, mut shown) = (Split::default(), Vec::new());
    let (mut from, opened) = opening(reply, &mut split.thinking);
    let mut inside = opened.or((starts_in_thinking && from == 0).then_some(ANY));
    let (mut tokens, mut first_final) = (markers.find(reply, from).peekable(), None);
    if from == 0 && inside.is_none() && tokens.peek().is_none() && !reply.trim_start().is_empty() {
        return Split { visible: reply.into(), ..split };
    }
    loop {
        let (at, end, mut role) = tokens.next().unwrap_or((reply.len(), reply.len(), Role::End));
        if role == Role::Break {
            let find = || markers.find(reply, 0).find(|it| it.2 == Role::Final).map(|it| it.0);
            let is_answered = *first_final.get_or_insert_with(find) < Some(at);
            role = match inside {
                Some(MESSAGE) if !is_answered || shown.is_empty() => Role::Closes(MESSAGE),
                _ if is_answered => Role::End,
                _ => Role::Closes(inside.unwrap_or(ANY)),
            };
        }
        let next = match (role, inside) {
            (Role::Opens(family), None) | (Role::Opens(family @ TOOL), Some(MESSAGE)) => {
                Some(family)
            }
            (Role::Closes(TOOL), None) => continue,
            (Role::Closes(family), Some(open)) if family == open => None,
            (Role::Closes(family), Some(open)) if family.max(open) == ANY => None,
            (Role::Closes(_) | Role::Means(_), None) | (Role::Final | Role::End, _) => None,
            _ => continue,
        };
        match (inside, &reply[from..at]) {
            (Some(TOOL), _) => split.calls_a_tool = true,
            (Some(_), piece) => split.thinking.push(piece),
            (None, piece) if piece.trim().is_empty() => {}
            (None, piece) => shown.push(piece),
        }
        match (role, inside) {
            (Role::End, _) => break,
            // The chat template must have opened the thinking.
            (Role::Closes(_), None) | (Role::Final, _) => split.thinking.append(&mut shown),
            (Role::Means(text), _) => shown.push(text),
            _ if !shown.is_empty() => shown.push("\n"),
            _ => {}
        }
        (inside, from) = (next, end);
    }
    split.thinking.retain(|piece| !piece.trim().is_empty());
    split.left_open = inside.is_some_and(|family| family != TOOL);
    split.visible = if let [only] = shown[..] { only.into() } else { shown.concat().into() };
    split
}

/// A trace up to its end-of-text token, with line breaks for its other tokens.
pub fn draft<'a>(trace: &'a str, markers: Option<&Markers>) -> Cow<'a, str> {
    let (none, mut text, mut done) = (Markers::default(), String::new(), 0);
    for (at, end, role) in markers.unwrap_or(&none).find(trace, 0) {
        text.extend([&trace[done..at], if let Role::Means(it) = role { it } else { "\n" }]);
        if role == Role::End {
            return text.into();
        }
        done = end;
    }
    if done == 0 { trace.into() } else { (text + &trace[done..]).into() }
}

/// Reads the words that open thinking at the start. Gives where to go on, and in which family.
fn opening<'a>(reply: &'a str, thinking: &mut Vec<&'a str>) -> (usize, Option<usize>) {
    let text = reply.trim_start();
    // With its special tokens stripped, gpt-oss glues the channel's name to its first word.
    if let Some(rest) = text.strip_prefix("analysis")
        && !rest.starts_with([' ', '\n', '\r', ':', ',', '.'])
    {
        return (reply.len() - rest.len(), Some(MESSAGE));
    }
    // Granite may shorten its opening, but so may any model that goes on to answer.
    let short = text.strip_prefix("Here's my thought process:").map(|rest| (rest, OPENINGS[0].1));
    let known = OPENINGS.iter().find_map(|it| Some((text.strip_prefix(it.0)?, it.1)));
    let Some((rest, closers)) = known.or(short) else { return (0, None) };
    match closers.iter().filter_map(|it| rest.split_once(it)).min_by_key(|it| it.0.len()) {
        Some((thought, rest)) => {
            thinking.push(thought);
            (reply.len() - rest.len(), None)
        }
        None if known.is_some() => (reply.len() - rest.len(), Some(ANY)),
        None => (0, None),
    }
}

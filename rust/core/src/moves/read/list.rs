//! Reads a list of moves in brackets.

use super::context::{self, Lead};
use crate::error::quoted;
use crate::moves::row::{self, Bracket, Field, is_closer, is_opener};
use crate::moves::rules::MovePuzzle;
use crate::moves::wording::{is_omission, stands_for_more};
use crate::reading::{Rank, Reading};
use crate::text::{has_at, line_end, skip};

/// A candidate, before the markers that all puzzles share have had their say.
pub struct Found<M> {
    pub start: usize,
    /// None where it counts only if a marker announces it.
    pub rank: Option<Rank>,
    pub end: usize,
    pub reading: Reading<Vec<M>>,
}

/// This keeps the search for a row's end short.
const LONGEST_COMMENTED_ROW: usize = 400;

/// The moves of a list or a run so far, and what is wrong with it.
pub struct Draft<M> {
    pub moves: Vec<M>,
    /// How many moves came before the first gap.
    pub gap: Option<usize>,
    pub fault: Option<(&'static str, String)>,
}

impl<M> Draft<M> {
    pub fn new() -> Self {
        Self { moves: Vec::new(), gap: None, fault: None }
    }

    pub fn note_gap(&mut self) {
        self.gap.get_or_insert(self.moves.len());
    }

    pub fn note_unreadable(&mut self, text: &str) {
        let number = self.moves.len() + 1;
        self.fault.get_or_insert_with(|| {
            ("unreadable_move", format!("move {number} can't be read: {}", quoted(text.trim())))
        });
    }

    pub fn note_fragment(&mut self) {
        let message = "the moves are only part of a longer list or expression";
        self.fault.get_or_insert_with(|| ("part_of_expression", message.to_owned()));
    }

    pub fn reading(mut self) -> Reading<Vec<M>> {
        match (self.gap, self.fault) {
            (Some(gap), fault) => {
                self.moves.truncate(gap);
                Reading::Shortened(fault.is_none().then_some(self.moves))
            }
            (None, Some((reason, message))) => Reading::Malformed(reason, message.into()),
            (None, None) => Reading::Complete(self.moves),
        }
    }
}

/// Where the first row of a list opened at `at` should be. Comments are passed over if asked.
pub fn first_element(text: &str, at: usize, past_comments: bool) -> usize {
    let mut at = at + 1;
    loop {
        at = skip(text, at, |byte| byte.is_ascii_whitespace() || byte == b'*');
        match comment_end(text, at) {
            Some(end) if past_comments => at = end,
            _ => return at,
        }
    }
}

fn comment_end(text: &str, at: usize) -> Option<usize> {
    let until = |closer: &str| {
        text[at + 2..].find(closer).map_or(text.len(), |length| at + 2 + length + closer.len())
    };
    match text.as_bytes()[at..] {
        [b'#' | b'%', ..] | [b'/', b'/', ..] => Some(line_end(text, at)),
        [b'/', b'*', ..] => Some(until("*/")),
        [b'<', b'!', b'-', b'-', ..] => Some(until("-->")),
        _ => None,
    }
}

#[derive(PartialEq, Eq)]
enum Ending {
    Closed,
    /// The reply moved on without closing the list.
    Abandoned,
    CutOff,
}

struct Parser<'a, P: MovePuzzle> {
    puzzle: &'a P,
    text: &'a str,
    at: usize,
    depth: usize,
    draft: Draft<P::Move>,
    fields: Vec<Field<'a>>,
    /// A comment says that steps are left out.
    annotated: bool,
    /// How many moves came before a comment, on a line of its own, that may stand for the rest.
    hinted: Option<usize>,
    has_value: bool,
    has_empty_row: bool,
    has_full_move: bool,
}

/// Reads the list that opens at `start`. Gives where it ends, and the candidate if it is one.
pub fn read<P: MovePuzzle>(
    puzzle: &P,
    text: &str,
    start: usize,
    lead: Lead,
    past_surplus: impl FnOnce(usize) -> usize,
) -> (usize, Option<Found<P::Move>>) {
    let mut parser = Parser {
        puzzle,
        text,
        at: start + 1,
        depth: 1,
        draft: Draft::new(),
        fields: Vec::new(),
        annotated: false,
        hinted: None,
        has_value: false,
        has_empty_row: false,
        has_full_move: false,
    };
    let ending = parser.run();
    if ending == Ending::Closed {
        parser.at = past_surplus(parser.at);
    }
    (parser.at, parser.finish(start, lead, ending))
}

impl<P: MovePuzzle> Parser<'_, P> {
    fn run(&mut self) -> Ending {
        loop {
            self.plain_rows();
            let Some(&byte) = self.text.as_bytes().get(self.at) else { return Ending::CutOff };
            if byte.is_ascii_whitespace() || b",;*$&".contains(&byte) {
                self.at += 1;
            } else if has_at(self.text, self.at, "->") {
                self.at += 2;
            } else if is_closer(byte) {
                (self.at, self.depth) = (self.at + 1, self.depth - 1);
                if self.depth == 0 {
                    return Ending::Closed;
                }
            } else if let Some(end) = comment_end(self.text, self.at) {
                self.comment(end);
            } else if let Some(ending) = if is_opener(byte) { self.row() } else { self.stray() } {
                return ending;
            }
        }
    }

    /// The fast path.
    fn plain_rows(&mut self) {
        let (text, mut at) = (self.text, self.at);
        while let Some((fields, end)) = row::three_digits(text, at)
            && let Some(step) = self.puzzle.read_move(&fields)
        {
            self.draft.moves.push(step);
            at = match text.as_bytes()[end..] {
                [b',', b' ', b'[', ..] => end + 2,
                _ => skip(text, end, |byte| matches!(byte, b',' | b' ' | b'\n')),
            };
        }
        self.has_full_move |= at > self.at;
        self.at = at;
    }

    fn comment(&mut self, end: usize) {
        let comment = &self.text[self.at..end];
        self.annotated |= is_omission(comment);
        if self.text[..self.at].trim_end_matches([' ', '\t']).ends_with('\n')
            && stands_for_more(comment)
        {
            self.hinted = Some(self.draft.moves.len());
        }
        self.at = end;
    }

    /// Reads a move that has comments between its fields.
    fn commented_row(&mut self) -> Option<()> {
        let limit = self.text.len().min(self.at + LONGEST_COMMENTED_ROW);
        let text = (0..=limit).rev().find_map(|end| self.text.get(..end))?;
        let (mut at, mut inside) = (self.at + 1, String::new());
        loop {
            let end = skip(text, at, |byte| !b"#/[](){}".contains(&byte));
            inside.push_str(&text[at..end]);
            if is_closer(*text.as_bytes().get(end)?) {
                let mut fields = Vec::new();
                row::split(&inside, &mut fields);
                let step = self.puzzle.read_move(&fields).filter(|_| !fields.is_empty())?;
                self.draft.moves.push(step);
                (self.at, self.has_full_move) = (end + 1, true);
                return Some(());
            }
            at = comment_end(text, end).filter(|&at| !is_omission(&text[end..at]))?;
        }
    }

    fn row(&mut self) -> Option<Ending> {
        let rest = &self.text.as_bytes()[self.at + 1..];
        let next_mark = rest.iter().take(40).find(|byte| b"#/[](){}".contains(byte));
        let may_have_comment = matches!(next_mark, Some(b'#' | b'/'));
        // A list that is already spoilt isn't worth the search.
        if may_have_comment && self.draft.fault.is_none() && self.commented_row().is_some() {
            return None;
        }
        let (inside, end) = match row::element(self.text, self.at) {
            Bracket::Row(inside, end) => (inside, end),
            Bracket::Open => {
                self.at = self.text.len();
                return Some(Ending::CutOff);
            }
            Bracket::Other => {
                self.draft.note_unreadable(&self.text[self.at..]);
                (self.at, self.depth) = (self.at + 1, self.depth + 1);
                return None;
            }
        };
        row::split(inside, &mut self.fields);
        if let Some(step) = self.puzzle.read_move(&self.fields) {
            self.has_full_move |= !self.fields.is_empty();
            self.draft.moves.push(step);
        } else if stands_for_more(inside) {
            self.draft.note_gap();
        } else {
            self.has_value |= row::has_value(&self.fields);
            self.has_empty_row |= self.fields.is_empty();
            self.draft.note_unreadable(&self.text[self.at..end]);
        }
        self.at = end;
        None
    }

    /// Text that is no row: a gap, a fault, or the sign that the list was left unclosed.
    fn stray(&mut self) -> Option<Ending> {
        let (text, at) = (self.text, self.at);
        let end = skip(text, at, |byte| !(is_opener(byte) || is_closer(byte) || byte == b'\n'));
        let stray = &text[at..end];
        let is_gap = stands_for_more(stray);
        let blank_lines = text[..at].bytes().rev().take_while(u8::is_ascii_whitespace);
        let after_blank = blank_lines.filter(|&byte| byte == b'\n').count() > 1;
        let opens_list = has_at(text, end, "[")
            && (context::lead(text, end, false) == Lead::Marker
                || has_at(text, first_element(text, end, false), "[")
                    && !stray.trim().ends_with(','));
        if is_gap && (is_omission(stray) || !after_blank) && !opens_list {
            self.draft.note_gap();
        } else if after_blank || opens_list || stray.starts_with("```") || stray.starts_with("</") {
            if is_gap {
                self.draft.note_gap();
            }
            return Some(Ending::Abandoned);
        } else if end < text.len() || stray.contains(' ') {
            self.draft.note_unreadable(stray);
        }
        self.at = end;
        None
    }

    fn finish(mut self, start: usize, lead: Lead, ending: Ending) -> Option<Found<P::Move>> {
        let marked = matches!(lead, Lead::Marker | Lead::Extension);
        let cut_off = ending == Ending::CutOff && self.draft.gap.is_none();
        let untouched = self.draft.fault.is_none();
        let is_position = self.has_empty_row || self.puzzle.is_position(&self.draft.moves);
        let rank = if self.has_full_move && !is_position {
            Some(Rank::Unmarked)
        } else if self.has_full_move || self.has_value || cut_off && untouched {
            // A position such as [[2, 1], [], []] is no answer unless it is announced as one.
            None
        } else {
            return None;
        };
        self.annotated |= self.hinted == Some(self.draft.moves.len());
        if ending == Ending::Abandoned {
            let message = "the list of moves has no closing bracket".to_owned();
            self.draft.fault.get_or_insert(("list_not_closed", message));
        } else if matches!(lead, Lead::Extension | Lead::Operand)
            || context::is_continued(self.text, self.at)
        {
            self.draft.note_fragment();
        }
        let reading = match self.draft.reading() {
            Reading::Complete(moves) if cut_off => Reading::CutOff(Some(moves)),
            Reading::Complete(moves) if self.annotated => Reading::Annotated(moves),
            Reading::Malformed(..) if self.annotated => Reading::Shortened(None),
            reading => reading,
        };
        Some(Found {
            start,
            rank: if marked { Some(Rank::Marked) } else { rank },
            end: self.at,
            reading,
        })
    }
}

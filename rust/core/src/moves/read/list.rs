//! Reads a list of moves in brackets.

use super::context::{self, Brackets, Lead};
use crate::error::quoted;
use crate::moves::row::{self, Bracket, is_closer, is_opener};
use crate::moves::rules::MovePuzzle;
use crate::moves::wording::{is_omission, stands_for_more};
use crate::reading::{Rank, Reading};
use crate::text::{among, has_at, line_end, near, occurrences, positions, skip};

const ROW_BYTES: usize = "[1, 0, 2], ".len();
/// Enough for `moves = ` and some emphasis.
const LONGEST_OPENING: usize = 16;
/// The most moves that a list is given room for on a guess.
const MOST_RESERVED: usize = 1 << 16;

/// A list or a run of moves, and what is wrong with it.
pub struct Draft<M> {
    pub start: usize,
    pub end: usize,
    /// None where it counts only if a marker announces it.
    pub rank: Option<Rank>,
    pub moves: Vec<M>,
    /// How many moves came before the first gap.
    pub gap: Option<usize>,
    pub fault: Option<(&'static str, String)>,
    /// A comment says that steps are left out.
    is_annotated: bool,
    is_cut_off: bool,
}

impl<M> Draft<M> {
    pub fn new(start: usize, lead: Lead) -> Self {
        let rank = matches!(lead, Lead::Marker | Lead::Extension).then_some(Rank::Marked);
        let (moves, gap, fault, is_annotated, is_cut_off) = Default::default();
        Self { start, end: start, rank, moves, gap, fault, is_annotated, is_cut_off }
    }

    pub fn note_gap(&mut self, is_there: bool) {
        self.gap = self.gap.or(is_there.then_some(self.moves.len()));
    }

    pub fn note_unreadable(&mut self, text: &str) {
        self.fault.get_or_insert_with(|| unreadable((self.moves.len(), text)));
    }

    pub fn note_fragment(&mut self, is_one: bool) {
        if is_one && self.fault.is_none() {
            let message = "the moves are only part of a longer list or expression";
            self.fault = Some(("part_of_expression", message.into()));
        }
    }

    pub fn is_malformed(&self) -> bool {
        self.fault.is_some() && self.gap.is_none() && !self.is_annotated
    }

    pub fn reading(mut self) -> Reading<Vec<M>> {
        self.moves.truncate(self.gap.unwrap_or(usize::MAX));
        match self.fault {
            Some(_) if !self.is_malformed() => Reading::Shortened(None),
            Some((reason, message)) => Reading::Malformed(reason, message.into()),
            None if self.gap.is_some() => Reading::Shortened(Some(self.moves)),
            None if self.is_cut_off => Reading::CutOff(Some(self.moves)),
            None if self.is_annotated => Reading::Annotated(self.moves),
            None => Reading::Complete(self.moves),
        }
    }
}

/// The fault of text that stands where a move should, after so many that were read.
fn unreadable((after, text): (usize, &str)) -> (&'static str, String) {
    ("unreadable_move", format!("move {} can't be read: {}", after + 1, quoted(text.trim())))
}

/// Where the first row of a list opened at `at` should be. Comments are passed over if asked.
pub fn first_element(text: &str, at: usize, past_comments: bool) -> usize {
    let blanks = |from| skip(text, from, |byte| byte.is_ascii_whitespace() || byte == b'*');
    let next = |&at: &usize| comment_end(text, at).filter(|_| past_comments).map(blanks);
    std::iter::successors(Some(blanks(at + 1)), next).last().unwrap_or(at)
}

fn comment_end(text: &str, at: usize) -> Option<usize> {
    let until = |found: Option<usize>, length| found.map_or(text.len(), |it| at + 2 + it + length);
    let closers = |inside| positions(inside, among(b"*"), |a, b, _| (a == b'*') & (b == b'/'));
    match text.as_bytes()[at..] {
        [b'#' | b'%', ..] | [b'/', b'/', ..] => Some(line_end(text, at)),
        [b'/', b'*', ..] => Some(until(closers(&text[at + 2..]).next(), 2)),
        [b'<', b'!', b'-', b'-', ..] => Some(until(occurrences(&text[at + 2..], "-->").next(), 3)),
        _ => None,
    }
}

/// Reads the list that opens at `start`. Gives where it ends, and the list if it may be an answer.
/// `enclosed` says that a square bracket is open around it.
pub fn read<P: MovePuzzle>(
    puzzle: &P,
    text: &str,
    start: usize,
    enclosed: bool,
    brackets: &mut Brackets,
) -> (usize, Option<Draft<P::Move>>) {
    let (lead, bytes) = (context::lead(text, start, enclosed), text.as_bytes());
    let (mut list, mut fields, mut at, mut depth) =
        (Draft::new(start, lead), Vec::new(), start + 1, 1);
    // A reply is read from its last marker, so a list that opens the text is usually all of it.
    if lead == Lead::Marker && start < LONGEST_OPENING {
        list.moves.reserve((text.len() / ROW_BYTES).min(MOST_RESERVED));
    }
    let (mut has_value, mut has_empty_row, mut empty_moves) = (false, false, 0);
    // How many moves came before a comment, on a line of its own, that may stand for the rest.
    let mut hinted = None;
    // With the count of moves before it. It gets a message only if the brackets prove to be a list.
    let mut first_unreadable = None;
    while depth > 0 {
        at = digit_rows(puzzle, text, at, &mut list.moves);
        let Some(&byte) = bytes.get(at) else { break };
        if byte.is_ascii_whitespace() || among(b",;*$&")(byte) || has_at(text, at, "->") {
            at = skip(text, at + 1 + usize::from(byte == b'-'), |byte| byte == b' ');
        } else if is_closer(byte) {
            (at, depth) = (at + 1, depth - 1);
        } else if let Some(end) = comment_end(text, at) {
            list.is_annotated = list.is_annotated || is_omission(&text[at..end]);
            if text[..at].trim_end_matches([' ', '\t']).ends_with('\n')
                && stands_for_more(&text[at..end])
            {
                hinted = Some(list.moves.len());
            }
            at = end;
        } else if !is_opener(byte) {
            let (end, is_gap) = stray(text, at);
            list.note_gap(is_gap);
            let Some(end) = end else { break };
            if !is_gap && (end < text.len() || text[at..].contains(' ')) {
                first_unreadable.get_or_insert((list.moves.len(), &text[at..end]));
            }
            at = end;
        // A list that is already spoilt isn't worth the search.
        } else if let Some((step, end)) =
            first_unreadable.is_none().then(|| commented_row(puzzle, text, at)).flatten()
        {
            list.moves.push(step);
            at = end;
        } else {
            at = match row::element(text, at) {
                Bracket::Open => text.len(),
                Bracket::Other => {
                    first_unreadable.get_or_insert((list.moves.len(), near(text, at..at + 200)));
                    depth += 1;
                    at + 1
                }
                Bracket::Row(inside, end) => {
                    row::split(inside, &mut fields);
                    if let Some(step) = puzzle.read_move(&fields) {
                        empty_moves += usize::from(fields.is_empty());
                        list.moves.push(step);
                    } else if stands_for_more(inside) {
                        list.note_gap(true);
                    } else {
                        has_value |= row::has_value(&fields);
                        has_empty_row |= fields.is_empty();
                        first_unreadable.get_or_insert((list.moves.len(), &text[at..end]));
                    }
                    end
                }
            };
        }
    }
    list.is_cut_off = depth > 0 && at == text.len() && list.gap.is_none();
    list.is_annotated |= hinted == Some(list.moves.len());
    list.end = if depth > 0 {
        at
    } else {
        brackets.past_surplus(text, start..at, lead == Lead::Marker && !enclosed)
    };
    let has_move = list.moves.len() > empty_moves;
    if !(has_move || has_value || list.is_cut_off && first_unreadable.is_none()) {
        return (list.end, None);
    }
    list.fault = first_unreadable.map(unreadable);
    // A position such as [[2, 1], [], []] is no answer unless it is announced as one.
    let is_plan = has_move && !has_empty_row && !puzzle.is_position(&list.moves);
    list.rank = list.rank.or(is_plan.then_some(Rank::Unmarked));
    if depth > 0 && at < text.len() {
        list.fault
            .get_or_insert(("list_not_closed", "the list of moves has no closing bracket".into()));
    }
    list.note_fragment(lead.is_partial() || context::is_continued(text, list.end));
    (list.end, Some(list))
}

/// Reads the rows of three digits from `at` on, which are nearly all of a long reply.
#[inline(never)]
fn digit_rows<P: MovePuzzle>(puzzle: &P, text: &str, at: usize, moves: &mut Vec<P::Move>) -> usize {
    let mut rest = &text.as_bytes()[at..];
    loop {
        // Rows that are spaced as the prompt's are can be taken at a fixed stride.
        let (rows, count) = (rest.as_chunks::<ROW_BYTES>().0.iter(), moves.len());
        moves.extend(rows.map_while(|row| {
            let (fields, _) = row::three_digits(row).filter(|(_, rest)| *rest == b", ")?;
            puzzle.read_move(&fields)
        }));
        rest = &rest[ROW_BYTES * (moves.len() - count)..];
        while let [b',' | b' ' | b'\n', after @ ..] = rest {
            rest = after;
        }
        if let Some((fields, after)) = row::three_digits(rest)
            && let Some(step) = puzzle.read_move(&fields)
        {
            moves.push(step);
            rest = after.strip_prefix(b", ").unwrap_or(after);
        } else {
            return text.len() - rest.len();
        }
    }
}

/// Reads a move that has comments between its fields, and gives its end.
fn commented_row<P: MovePuzzle>(puzzle: &P, text: &str, at: usize) -> Option<(P::Move, usize)> {
    let (row, mut from, mut inside) = (near(text, at..at + 400), 1, String::new());
    loop {
        let end = skip(row, from, |byte| !among(b"#/[](){}")(byte));
        if is_closer(*row.as_bytes().get(end)?) {
            let (inside, mut fields) = ((from > 1).then(|| inside + &row[from..end])?, Vec::new());
            row::split(&inside, &mut fields);
            return Some((puzzle.read_move(&fields).filter(|_| !fields.is_empty())?, at + end + 1));
        }
        let comment =
            comment_end(row, end).filter(|&it| it < row.len() && !is_omission(&row[end..it]))?;
        inside.push_str(&row[std::mem::replace(&mut from, comment)..end]);
    }
}

/// The end of text that is no row, unless it shows that the list was left unclosed, and whether it
/// stands for a gap.
fn stray(text: &str, at: usize) -> (Option<usize>, bool) {
    let end = skip(text, at, |byte| !(is_opener(byte) || is_closer(byte) || byte == b'\n'));
    let (stray, blanks) = (&text[at..end], &text[text[..at].trim_ascii_end().len()..at]);
    let (is_gap, after_blank) = (stands_for_more(stray), blanks.matches('\n').count() > 1);
    let opens_list = has_at(text, end, "[")
        && (context::lead(text, end, false) == Lead::Marker
            || has_at(text, first_element(text, end, false), "[") && !stray.trim().ends_with(','));
    let moves_on = if is_gap {
        after_blank && !is_omission(stray)
    } else {
        after_blank || stray.starts_with("```") || stray.starts_with("</")
    };
    ((!opens_list && !moves_on).then_some(end), is_gap)
}

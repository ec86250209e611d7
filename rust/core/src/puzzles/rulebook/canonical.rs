//! One encoding for all instances that are the same puzzle.
//!
//! It ignores the order of the stacks (a mirrored board is one case), swapped colours, whatever no
//! rule asks about a piece, and the order of rules that never compete for a move.

use super::Rulebook;
use super::board::{MAX_PIECES, MAX_STACKS};
use super::book::Book;
use super::condition::{Condition, Quality, qualities};
use super::rule::{Action, Rule};

pub fn encode(puzzle: &Rulebook) -> Vec<u8> {
    let book = &puzzle.book;
    let rules = &book.rules;
    let must_follow = |(later, rule)| {
        (0..later)
            .filter(|&earlier| compete(book, &rules[earlier], rule, puzzle.pieces()))
            .collect()
    };
    let must_follow: Vec<Vec<_>> = rules.iter().enumerate().map(must_follow).collect();
    let orders = (0..MAX_STACKS.pow(book.stacks as u32)).filter_map(|code| {
        let order = [0, 2, 4, 6].map(|shift| code >> shift & 3);
        (0..book.stacks).all(|stack| order[..book.stacks].contains(&stack)).then_some(order)
    });
    orders.map(|it| in_order(puzzle, &it[..book.stacks], &must_follow)).min().unwrap_or_default()
}

/// Whether two rules may both match a move and do different things, so that their order counts.
fn compete(book: &Book, first: &Rule, second: &Rule, pieces: u8) -> bool {
    let both = || first.conditions.iter().chain(&second.conditions).copied();
    let fits = |kind: fn(Quality) -> Condition, piece, mover| {
        let asked = both().filter_map(|it| it.quality().filter(|&quality| it == kind(quality)));
        asked.into_iter().all(|quality| quality.bit() & qualities(piece, mover, book.colours) != 0)
    };
    let can_move = |mover| {
        let others = || (1..=pieces).filter(|&piece| piece != mover).map(Some).chain([None]);
        let needs_a_target = both().any(|it| matches!(it, Condition::ToHolds(1..)));
        let targets = others().filter(|piece| piece.is_some() || !needs_a_target);
        fits(Condition::Piece, Some(mover), mover)
            && others().any(|piece| fits(Condition::Off, piece, mover))
            && targets.into_iter().any(|piece| fits(Condition::Onto, piece, mover))
    };
    let is_contrary = |condition| match condition {
        Condition::Covered(piece) => both().any(|other| other == Condition::Uncovered(piece)),
        _ => false,
    };
    first.action != second.action
        && ![first.action, second.action].contains(&Action::Forbid)
        && book
            .routes()
            .iter()
            .any(|&route| first.filter.allows(route) && second.filter.allows(route))
        && !both().any(is_contrary)
        && (1..=pieces).any(can_move)
}

/// The encoding with the stacks in this order. Pieces are named by their place in the start, and
/// red is the colour of the first.
fn in_order(puzzle: &Rulebook, order: &[usize], must_follow: &[Vec<usize>]) -> Vec<u8> {
    let Rulebook { book, start, goal, .. } = puzzle;
    let pieces = || order.iter().flat_map(|&stack| start.stack(stack)).copied();
    let mut names = [0; MAX_PIECES + 1];
    pieces().zip(0..).for_each(|(piece, name)| names[usize::from(piece)] = name);
    let swapped = pieces().next().is_some_and(|first| !book.colours.is_red(first));

    let mut bytes = puzzle.max_moves.unwrap_or(0).to_le_bytes().to_vec();
    bytes.push(order.len() as u8);
    for &stack in order {
        bytes.extend([start.stack(stack).len() as u8, goal.stack(stack).len() as u8]);
        bytes.extend(goal.stack(stack).iter().map(|&piece| names[usize::from(piece)]));
    }
    if book.looks_at(Quality::is_colour) {
        bytes.extend(pieces().map(|piece| u8::from(book.colours.is_red(piece) != swapped)));
    }
    if book.looks_at(|it| matches!(it, Quality::Larger | Quality::Smaller)) {
        bytes.extend(pieces());
    } else if book.looks_at(|it| matches!(it, Quality::Odd | Quality::Even)) {
        bytes.extend(pieces().map(|piece| piece % 2));
    }

    let rule_bytes = |rule: &Rule| {
        let allowed =
            book.routes().iter().map(|&(from, to)| rule.filter.allows((order[from], order[to])));
        let mut bytes: Vec<_> = allowed.map(u8::from).collect();
        for &condition in &rule.conditions {
            let value = match (condition, condition.quality()) {
                (_, Some(Quality::Red)) if swapped => Quality::Blue as u8,
                (_, Some(Quality::Blue)) if swapped => Quality::Red as u8,
                (_, Some(quality)) => quality as u8,
                (Condition::ToHolds(count), _) => count,
                (Condition::Covered(it) | Condition::Uncovered(it), _) => names[usize::from(it)],
                _ => continue,
            };
            bytes.extend([condition.kind() as u8, value]);
        }
        bytes.extend([u8::MAX, rule.action.index() as u8]);
        Some(bytes)
    };
    // Of the rules whose competitors have all gone, the least goes next.
    let mut left: Vec<_> = book.rules.iter().map(rule_bytes).collect();
    while let Some(next) = (0..left.len())
        .filter(|&at| left[at].is_some() && must_follow[at].iter().all(|&it| left[it].is_none()))
        .min_by_key(|&at| &left[at])
    {
        bytes.extend(left[next].take().into_iter().flatten());
    }
    bytes
}

//! One encoding for all instances that are the same puzzle.
//!
//! It ignores the order of the stacks (a mirrored board is one case), swapped colours, whatever no
//! rule asks about a piece, and the order of rules that never compete for an allowed move.

use super::board::{MAX_PIECES, MAX_STACKS};
use super::book::Book;
use super::condition::{Condition, Quality};
use super::facts::Sight;
use super::instance::Rulebook;
use super::rule::{Action, Rule};

pub fn encode(puzzle: &Rulebook) -> Vec<u8> {
    let book = &puzzle.book;
    let (rules, sights) = (&book.rules, Sight::all(puzzle.pieces(), book.colours));
    let must_follow = |(later, rule)| {
        (0..later).filter(|&earlier| compete(book, &rules[earlier], rule, &sights)).collect()
    };
    let must_follow: Vec<Vec<_>> = rules.iter().enumerate().map(must_follow).collect();
    let orders = (0..MAX_STACKS.pow(book.stacks as u32)).filter_map(|code| {
        let order = [0, 2, 4, 6].map(|shift| code >> shift & 3);
        (0..book.stacks).all(|stack| order[..book.stacks].contains(&stack)).then_some(order)
    });
    orders.map(|it| in_order(puzzle, &it[..book.stacks], &must_follow)).min().unwrap_or_default()
}

/// Whether two rules may both match an allowed move and do different things, so that their order
/// counts.
fn compete(book: &Book, first: &Rule, second: &Rule, sights: &[Sight]) -> bool {
    let both = first.filter.and(&second.filter);
    let bans = || book.rules.iter().filter(|rule| rule.action == Action::Forbid);
    let may_be_allowed = |route| {
        let mut moves = sights.iter().filter_map(|&sight| both.least_match(route, sight));
        moves.any(|facts| !bans().any(|ban| ban.filter.follows_from(&both, &facts)))
    };
    first.action != second.action
        && ![first.action, second.action].contains(&Action::Forbid)
        && book.routes().iter().any(|&route| both.allows(route) && may_be_allowed(route))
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

//! An instance in plain English that leaves one reading.

use super::board::Effect;
use super::book::Book;
use super::condition::{Condition, Numbers, Quality};
use super::instance::Rulebook;
use super::rule::{Action, Rule};
use crate::moves::listed;

pub fn statement(puzzle: &Rulebook) -> String {
    let (book, pieces) = (&puzzle.book, puzzle.pieces());
    let mut text = format!(
        "Solve this stacking puzzle, which has rules of its own. The pieces are numbered from 1 \
         to {pieces}, and the stacks from 0 to {}. Each stack is listed from its bottom piece to \
         its top piece.\n\n",
        book.stacks - 1
    );
    if book.looks_at(Quality::is_colour) {
        for (name, is_red) in [("Red", true), ("Blue", false)] {
            let some = listed((1..=pieces).filter(|&piece| book.colours.is_red(piece) == is_red));
            text += &format!("{name} pieces: {}\n", if some.is_empty() { "none" } else { &some });
        }
        text.push('\n');
    }
    text += &format!(
        "Start:\n{}\n\nGoal:\n{}\n\n\
         A move takes the top piece of one stack, the source, to a different stack, the target, \
         which may be empty. Unless a rule says otherwise, the move is allowed, and the piece \
         lands on top of the target.\n\n",
        puzzle.list(&puzzle.start),
        puzzle.list(&puzzle.goal),
    );
    if !book.rules.is_empty() {
        text += &format!("{}\n\nHow to read the rules:\n", rules(book).join("\n"));
        notes(book).for_each(|note| text.extend(["- ", note, "\n"]));
        text.push('\n');
    }
    text += "After the last move, every stack must be exactly as in the goal.";
    if let Some(limit) = puzzle.max_moves {
        text += &format!(" You may make at most {}.", counted(limit, "move"));
    }
    text
}

pub fn counted(count: u32, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn rules(book: &Book) -> Vec<String> {
    (1..).zip(&book.rules).map(|(number, it)| format!("Rule {number}: {}.", rule(it))).collect()
}

pub fn rule(rule: &Rule) -> String {
    let conditions: Vec<_> = rule.conditions.iter().map(|&it| condition(it)).collect();
    let conditions = conditions.join(", and ");
    match (rule.action.effect().map(effect), conditions.is_empty()) {
        (None, true) => "every move is forbidden".to_owned(),
        (None, false) => format!("a move is forbidden if {conditions}"),
        (Some(effect), true) => format!("on every move, {effect}"),
        (Some(effect), false) => format!("if {conditions}, then {effect}"),
    }
}

fn condition(condition: Condition) -> String {
    let either = |numbers: Numbers| listed(numbers.list()).replace(", ", " or ");
    match condition {
        Condition::Piece(it) => format!("the moving piece {}", quality(it)),
        Condition::Onto(Quality::Nothing) => "the target is empty".to_owned(),
        Condition::Onto(it) => format!("the target's top piece {}", quality(it)),
        Condition::Off(Quality::Nothing) => "the moving piece is alone in its stack".to_owned(),
        Condition::Off(it) => format!("the piece just beneath the moving piece {}", quality(it)),
        Condition::From(stacks) => format!("the source is stack {}", either(stacks)),
        Condition::To(stacks) => format!("the target is stack {}", either(stacks)),
        Condition::Rightwards(rightwards) => {
            let way = if rightwards { "higher" } else { "lower" };
            format!("the target's stack number is {way} than the source's")
        }
        Condition::Distance(distances) => {
            format!("the two stacks' numbers differ by exactly {}", either(distances))
        }
        Condition::ToHolds(count) => {
            format!("the target already holds at least {}", counted(count.into(), "piece"))
        }
        Condition::Covered(piece) => format!("piece {piece} is not the top piece of any stack"),
        Condition::Uncovered(piece) => format!("piece {piece} is the top piece of some stack"),
    }
}

fn quality(quality: Quality) -> &'static str {
    match quality {
        Quality::Red => "is red",
        Quality::Blue => "is blue",
        Quality::Odd => "has an odd number",
        Quality::Even => "has an even number",
        Quality::Larger => "has a larger number than the moving piece",
        Quality::Smaller => "has a smaller number than the moving piece",
        Quality::SameColour => "has the same colour as the moving piece",
        Quality::OtherColour => "differs in colour from the moving piece",
        Quality::Nothing => "is missing",
    }
}

fn effect(effect: Effect) -> &'static str {
    match effect {
        Effect::Sink => "the moving piece sinks: it goes to the bottom of the target, not the top",
        Effect::FlipTo => {
            "the moving piece lands, and after that the whole target, with that piece, is reversed"
        }
        Effect::FlipFrom => {
            "the moving piece lands, and after that what remains of the source is reversed"
        }
        Effect::Carry => {
            "the moving piece lands, and after that the piece that was just beneath it, if there \
             was one, is carried over and lands on top of it"
        }
        Effect::Deal => "the moving piece lands, and after that the target is dealt",
        Effect::Weave => "the moving piece lands, and after that source and target are woven",
    }
}

/// What players get wrong, said only where this book makes it matter.
fn notes(book: &Book) -> impl Iterator<Item = &'static str> {
    let has = |effect| book.has(Action::Apply(effect));
    let asks = |is_wanted: fn(Condition) -> bool| book.conditions().any(is_wanted);
    let effects = book.rules.iter().filter_map(|rule| rule.action.effect()).count();
    let notes = [
        (true, "Every condition is judged on the position before the move is made."),
        (
            asks(
                |it| matches!(it, Condition::Onto(it) | Condition::Off(it) if it != Quality::Nothing),
            ),
            "A condition about a missing piece is false: an empty target has no top piece, and \
             a piece alone has none beneath it.",
        ),
        (
            asks(|it| matches!(it, Condition::Covered(_) | Condition::Uncovered(_))),
            "The moving piece counts as a top piece, and so does a piece that is alone in its stack.",
        ),
        (
            effects > 0 && book.has(Action::Forbid),
            "A forbidden move can never be made, whatever the other rules say.",
        ),
        (
            effects > 1,
            "When several rules match an allowed move, only the first of them is used, even if it \
             changes nothing.",
        ),
        (
            has(Effect::Sink) && asks(|it| matches!(it, Condition::Onto(_))),
            "A condition about the target looks at its top piece, even when the moving piece sinks.",
        ),
        (
            has(Effect::Carry),
            "Carrying a piece is no move of its own: it is not listed or counted, is not checked \
             against the rules, and sets off nothing.",
        ),
        (
            has(Effect::Deal),
            "To deal a stack, count from its bottom, and put its 1st, 3rd, 5th and further \
             odd-placed pieces beneath the others, keeping the order within both groups. If the \
             target is [a, b, c, d, e] once e has landed, it becomes [a, c, e, b, d].",
        ),
        (
            has(Effect::Weave),
            "To weave two stacks, count from their bottoms, and exchange their 2nd, 4th, 6th and \
             further even-placed pieces, wherever both stacks have one. If they are [a, b, c] and \
             [v, w, x, y, z] once the piece has landed, they become [a, w, c] and [v, b, x, y, z].",
        ),
    ];
    notes.into_iter().filter_map(|(matters, note)| matters.then_some(note))
}

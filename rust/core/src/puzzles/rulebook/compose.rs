//! Draws a rule book in which every rule, and every condition, has work to do.

use super::board::{Board, Effect, Route};
use super::book::Book;
use super::condition::{Colours, Condition, Numbers, OWN_QUALITIES, QUALITIES};
use super::facts::Facts;
use super::ladder::Level;
use super::rule::{Action, Rule};
use super::walk;
use crate::seed::Rng;

const PLAIN_EFFECTS: [Effect; 4] = [Effect::Sink, Effect::FlipTo, Effect::FlipFrom, Effect::Carry];
const MIXING_EFFECTS: [Effect; 2] = [Effect::Deal, Effect::Weave];

/// A book is judged by the moves on this many random boards.
const TRIAL_BOARDS: usize = 16;

#[derive(Clone, Copy)]
pub enum Split {
    All,
    Train,
    Test,
}

struct Trial<'a> {
    board: &'a Board,
    route: Route,
    facts: Facts,
}

pub fn draw(level: Level, split: Split, rng: &mut Rng) -> Book {
    let stacks = level.stacks(rng);
    let boards: Vec<_> = (0..TRIAL_BOARDS).map(|_| level.random_board(stacks, rng)).collect();
    let reds = &boards[0].pieces()[..(level.0 + rng.between(0, 1)) as usize / 2];
    let colours = Colours(reds.iter().map(|piece| 1 << piece).sum());
    let mut book = Book { stacks, colours, rules: Vec::new() };
    let trials: Vec<_> = (boards.iter())
        .flat_map(|board| book.open_routes(board).map(move |route| (board, route)))
        .map(|(board, route)| Trial { board, route, facts: Facts::of(board, route, colours) })
        .collect();
    loop {
        let actions = actions(level, rng).into_iter();
        let rule = |action| Rule::new(conditions(level, stacks, rng), action);
        book.rules = actions.map(rule).collect();
        let has_held_out = book.rules.iter().any(Rule::is_held_out);
        let is_in_split = match split {
            Split::All => true,
            Split::Train => !has_held_out,
            Split::Test => has_held_out,
        };
        let mut detours = boards.iter().filter_map(|board| walk::detour(&book, board));
        if is_in_split
            && is_balanced(&book, level, &trials)
            && is_lean(&book, &trials)
            && detours.nth(1).is_some()
        {
            return book;
        }
    }
}

fn actions(level: Level, rng: &mut Rng) -> Vec<Action> {
    let mut effects = PLAIN_EFFECTS;
    rng.shuffle(&mut effects);
    let effects = if level.mixes() {
        vec![effects[0], Effect::Deal, Effect::Weave]
    } else if level.0 >= 6 && rng.chance(1, 4) {
        vec![effects[0], *rng.pick(&MIXING_EFFECTS)]
    } else {
        vec![effects[0], effects[1]]
    };
    let mut actions: Vec<_> = effects.into_iter().map(Action::Apply).collect();
    actions.push(Action::Forbid);
    rng.shuffle(&mut actions);
    actions
}

fn conditions(level: Level, stacks: usize, rng: &mut Rng) -> Vec<Condition> {
    let mut drawn = vec![condition(level, stacks, rng)];
    if rng.chance(2, 3) {
        drawn.push(condition(level, stacks, rng));
    }
    drawn
}

fn condition(level: Level, stacks: usize, rng: &mut Rng) -> Condition {
    let some_of = |count: usize, rng: &mut Rng| rng.between(1, (1 << count) - 2) as u8;
    match rng.index(14) {
        0 | 1 => Condition::Piece(rng.pick(OWN_QUALITIES).1),
        2..=4 => Condition::Onto(rng.pick(&QUALITIES).1),
        5 | 6 => Condition::Off(rng.pick(&QUALITIES).1),
        7 => Condition::From(Numbers(some_of(stacks, rng))),
        8 => Condition::To(Numbers(some_of(stacks, rng))),
        9 => Condition::Rightwards(rng.chance(1, 2)),
        10 => Condition::Distance(Numbers(some_of(stacks - 1, rng) << 1)),
        11 => Condition::ToHolds(rng.between((level.0 / 4).max(2), level.0 / 3 + 2) as u8),
        12 => Condition::Covered(rng.between(1, level.0) as u8),
        _ => Condition::Uncovered(rng.between(1, level.0) as u8),
    }
}

/// Whether each rule settles a fair share of the moves, and leaves the others theirs.
fn is_balanced(book: &Book, level: Level, trials: &[Trial]) -> bool {
    let mut settled = vec![0; book.rules.len()];
    for trial in trials {
        if let Some(rule) = book.rule_for(&trial.facts) {
            settled[rule] += 1;
        }
    }
    let percent = |count: usize| 100 * count / trials.len();
    let (mut forbidden, mut mixed) = (0, 0);
    for (rule, &count) in book.rules.iter().zip(&settled) {
        match rule.action.effect() {
            None => forbidden += count,
            Some(effect) => mixed += count * usize::from(effect.mixes()),
        }
    }
    settled.iter().all(|&count| percent(count) >= 10)
        && percent(forbidden) <= 40
        && (!level.mixes() || 2 * mixed >= trials.len() - forbidden)
}

/// Whether dropping any one condition would change what becomes of some move.
fn is_lean(book: &Book, trials: &[Trial]) -> bool {
    book.rules.iter().enumerate().all(|(index, rule)| {
        (0..rule.conditions.len()).all(|dropped| {
            let (mut looser, mut conditions) = (book.clone(), rule.conditions.clone());
            conditions.remove(dropped);
            looser.rules[index] = Rule::new(conditions, rule.action);
            trials.iter().any(|&Trial { board, route, ref facts }| {
                looser.rule_for(facts) != book.rule_for(facts)
                    && looser.play(board, route) != book.play(board, route)
            })
        })
    })
}

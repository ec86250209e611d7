//! An instance to and from JSON.

use std::sync::OnceLock;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::board::{Board, MAX_PIECES, MAX_STACKS};
use super::book::{Book, MAX_RULES};
use super::condition::{Colours, Condition, KINDS, Numbers, OWN_QUALITIES, QUALITIES};
use super::instance::Rulebook;
use super::rule::{ACTIONS, Rule};
use crate::error::{Error, Result, quoted};
use crate::fields::{Fields, invalid};
use crate::moves::listed;
use crate::moves::search::bits;

const MAX_MOVES: u32 = 1_000_000;
const DIRECTIONS: [(&str, bool); 2] = [("left", false), ("right", true)];

pub fn read(fields: &Fields) -> Result<Rulebook> {
    fields.allow(&["start", "goal", "red", "max_moves", "rules"])?;
    let ((start, stacks), (goal, goal_stacks)) = (board(fields, "start")?, board(fields, "goal")?);
    let pieces = start.pieces().len() as u8;
    if (goal.pieces().len(), goal_stacks) != (pieces.into(), stacks) {
        return Err(invalid("goal", &format!("{pieces} pieces on {stacks} stacks, as start is")));
    }
    if start == goal {
        return Err(invalid("goal", "different from start"));
    }

    let expected = format!("a list of pieces, each from 1 to {pieces}");
    let red: Vec<u8> = fields.optional("red", &expected)?.unwrap_or_default();
    if !red.iter().all(|piece| (1..=pieces).contains(piece)) {
        return Err(invalid("red", &expected));
    }
    let colours = Colours(red.iter().fold(0, |reds, piece| reds | 1 << piece));

    let expected = format!("a whole number from 1 to {MAX_MOVES}");
    let max_moves = fields.optional("max_moves", &expected)?;
    if max_moves.is_some_and(|limit| !(1..=MAX_MOVES).contains(&limit)) {
        return Err(invalid("max_moves", &expected));
    }

    let expected = format!("a list of at most {MAX_RULES} objects, each with if and then");
    let rules: Vec<Map<String, Value>> = fields.required("rules", &expected)?;
    if rules.len() > MAX_RULES {
        return Err(invalid("rules", &expected));
    }
    let read = |(index, it)| rule(&format!("rules[{index}]"), it, stacks as u8, pieces);
    let rules = rules.iter().enumerate().map(read).collect::<Result<_>>()?;
    let book = Book { stacks, colours, rules };
    Ok(Rulebook { book, start, goal, max_moves, planted: None, optimum: OnceLock::new() })
}

fn board(fields: &Fields, name: &str) -> Result<(Board, usize)> {
    let expected = format!("three or four lists that hold the pieces 1 to N, N up to {MAX_PIECES}");
    let stacks: Vec<Vec<u8>> = fields.required(name, &expected)?;
    let pieces = stacks.concat();
    if !(3..=MAX_STACKS).contains(&stacks.len()) || !(1..=MAX_PIECES).contains(&pieces.len()) {
        return Err(invalid(name, &expected));
    }
    match (1..=pieces.len() as u8).find(|piece| !pieces.contains(piece)) {
        Some(piece) => Err(invalid(name, &format!("{expected}, but piece {piece} is missing"))),
        None => Ok((Board::new(&pieces, stacks.iter().map(Vec::len)), stacks.len())),
    }
}

fn rule(path: &str, fields: &Map<String, Value>, stacks: u8, pieces: u8) -> Result<Rule> {
    if let Some(key) = fields.keys().find(|key| !["if", "then"].contains(&key.as_str())) {
        return Err(invalid(path, &format!("made of if and then, but has {}", quoted(key))));
    }
    let action =
        word(&format!("{path}.then"), fields.get("then").unwrap_or(&Value::Null), &ACTIONS)?;
    let path = format!("{path}.if");
    let given = fields.get("if").and_then(Value::as_object);
    let given = given.ok_or_else(|| invalid(&path, "an object of conditions"))?;
    // Table libraries fill the keys that a rule lacks with nulls.
    let given = given.iter().filter(|(_, value)| !value.is_null());
    let read = |(name, value): (&String, _)| condition(&path, name, value, stacks, pieces);
    Ok(Rule::new(given.map(read).collect::<Result<_>>()?, action))
}

fn condition(parent: &str, name: &str, value: &Value, stacks: u8, pieces: u8) -> Result<Condition> {
    let path = &format!("{parent}.{name}");
    let number = |low: u8, high: u8, what: &str| {
        let number = u8::deserialize(value).ok().filter(|it| (low..=high).contains(it));
        number.ok_or_else(|| invalid(path, &format!("{what} from {low} to {high}")))
    };
    let numbers = |low: u8, high: u8| {
        let is_fit = |list: &Vec<u8>| list.iter().all(|it| (low..=high).contains(it));
        let list = Vec::deserialize(value).ok().filter(|list| !list.is_empty()).filter(is_fit);
        list.map(|list| Numbers(list.iter().fold(0, |set, it| set | 1 << it))).ok_or_else(|| {
            invalid(path, &format!("a list of one or more numbers from {low} to {high}"))
        })
    };
    Ok(match name {
        "piece" => Condition::Piece(word(path, value, OWN_QUALITIES)?),
        "onto" => Condition::Onto(word(path, value, &QUALITIES)?),
        "off" => Condition::Off(word(path, value, &QUALITIES)?),
        "from" => Condition::From(numbers(0, stacks - 1)?),
        "to" => Condition::To(numbers(0, stacks - 1)?),
        "direction" => Condition::Rightwards(word(path, value, &DIRECTIONS)?),
        "distance" => Condition::Distance(numbers(1, MAX_STACKS as u8 - 1)?),
        "to_holds" => Condition::ToHolds(number(0, MAX_PIECES as u8, "a whole number")?),
        "covered" => Condition::Covered(number(1, pieces, "a piece")?),
        "uncovered" => Condition::Uncovered(number(1, pieces, "a piece")?),
        _ => {
            let (name, known) = (quoted(name), listed(KINDS));
            return Err(Error::input(format!(
                "instance field {parent} has the unknown condition {name}; the conditions are {known}"
            )));
        }
    })
}

fn word<T: Copy>(path: &str, value: &Value, words: &[(&str, T)]) -> Result<T> {
    words.iter().find(|(word, _)| value == word).map(|&(_, meaning)| meaning).ok_or_else(|| {
        let given = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        let known = listed(words.iter().map(|(word, _)| word));
        invalid(path, &format!("one of {known}, not {}", quoted(&given)))
    })
}

pub fn write(puzzle: &Rulebook) -> Value {
    let book = &puzzle.book;
    let lists =
        |board: &Board| (0..book.stacks).map(|it| json!(board.stack(it))).collect::<Value>();
    let value = |condition| match condition {
        Condition::Piece(it) | Condition::Onto(it) | Condition::Off(it) => {
            json!(QUALITIES[it as usize].0)
        }
        Condition::From(it) | Condition::To(it) | Condition::Distance(it) => json!(it.list()),
        Condition::Rightwards(it) => json!(DIRECTIONS[usize::from(it)].0),
        Condition::ToHolds(it) | Condition::Covered(it) | Condition::Uncovered(it) => json!(it),
    };
    let rule = |rule: &Rule| {
        let conditions = rule.conditions.iter().map(|&it| (KINDS[it.kind()], value(it)));
        json!({"if": conditions.collect::<Value>(), "then": ACTIONS[rule.action.index()].0})
    };
    let mut instance = json!({
        "start": lists(&puzzle.start),
        "goal": lists(&puzzle.goal),
        "red": bits(book.colours.0).collect::<Value>(),
        "rules": book.rules.iter().map(rule).collect::<Value>(),
    });
    if let Some(limit) = puzzle.max_moves {
        instance["max_moves"] = limit.into();
    }
    instance
}

//! Moves, pegs and solutions as text. The formatter would take most of the time to make an item.

use std::fmt::Write;

use super::instance::{Hanoi, MAX_DISKS, Pegs, bottom_up};
use super::solve::{self, Move, Plan};
use crate::moves::LIST_OPENING;
use crate::puzzle::Solution;

#[inline]
fn number(value: i32, out: &mut String) {
    let digit = |value: i32| char::from(b'0' + (value % 10) as u8);
    match value {
        0..10 => out.push(digit(value)),
        10..100 => out.extend([digit(value / 10), digit(value)]),
        _ => write!(out, "{value}").expect("a String takes any text"),
    }
}

#[inline]
pub fn step(&Move { disk, from, to }: &Move, out: &mut String) {
    out.push('[');
    number(disk, out);
    out.push_str(", ");
    number(from, out);
    out.push_str(", ");
    number(to, out);
    out.push(']');
}

pub fn pegs(pegs: &Pegs) -> String {
    let mut text = String::with_capacity(112);
    for (label, &peg) in ["Peg 0: [", "]\nPeg 1: [", "]\nPeg 2: ["].iter().zip(pegs) {
        text.push_str(label);
        for (height, disk) in bottom_up(peg).enumerate() {
            if height > 0 {
                text.push_str(", ");
            }
            number(disk as i32, &mut text);
        }
    }
    text + "]"
}

pub fn solution(puzzle: &Hanoi) -> Solution {
    let length = solve::distance(&puzzle.start, &puzzle.goal);
    let text = String::with_capacity(16 + 12 * length as usize) + LIST_OPENING;
    let mut list = List { text, towers: Default::default() };
    solve::follow(&mut list, &puzzle.start, &puzzle.goal);
    list.text.truncate(list.text.len() - ", ".len());
    Solution { text: list.text + "]", length }
}

/// Moves, each with a comma after it. A plan moves the same towers over and over, so each is
/// written once, and copied from there after that.
struct List {
    text: String,
    /// By height and pegs: where that tower's moves start and end in the text, once they are there.
    towers: [[[(u32, u32); 3]; 3]; MAX_DISKS as usize],
}

impl Plan for List {
    fn push(&mut self, next: Move) {
        step(&next, &mut self.text);
        self.text.push_str(", ");
    }

    fn tower(&mut self, disks: u32, from: usize, to: usize) {
        let (start, end) = self.towers[disks as usize][from][to];
        if end > 0 {
            return self.text.extend_from_within(start as usize..end as usize);
        }
        let start = self.text.len() as u32;
        solve::tower_by_halves(self, disks, from, to);
        self.towers[disks as usize][from][to] = (start, self.text.len() as u32);
    }
}

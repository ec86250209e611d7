//! Hanoi's moves.

use super::instance::{Hanoi, MAX_DISKS, Pegs, bottom_up};
use super::solve::Move;
use super::{solve, write};
use crate::error::Result;
use crate::moves::{Field, MovePuzzle};
use crate::picture::{Shape, Tone};
use crate::puzzle::Solution;
use crate::verdict::Violation;

/// The three pegs side by side in one word, so that a long plan is played in a register.
#[derive(Clone, Copy)]
pub struct Board(u64);

impl Board {
    /// The bit of disk 1 on each peg.
    const TOPS: [u64; 3] = [1, 1 << MAX_DISKS, 1 << (2 * MAX_DISKS)];
    /// The bit of each disk on peg 0. Multiplying by one of these is quicker than shifting.
    const DISKS: [u64; MAX_DISKS as usize] = {
        let (mut bits, mut disk) = ([0; MAX_DISKS as usize], 0);
        while disk < bits.len() {
            bits[disk] = 1 << disk;
            disk += 1;
        }
        bits
    };

    fn pegs(self) -> Pegs {
        Self::TOPS.map(|top| (self.0 / top % (1 << MAX_DISKS)) as u32)
    }
}

impl From<Pegs> for Board {
    fn from(pegs: Pegs) -> Self {
        Self(pegs.into_iter().zip(Self::TOPS).map(|(peg, top)| u64::from(peg) * top).sum())
    }
}

/// The number of a peg's top disk; 33 for an empty peg, which is larger than any disk.
fn top(peg: u32) -> i32 {
    peg.trailing_zeros() as i32 + 1
}

impl Hanoi {
    /// Why a move that [`MovePuzzle::play`] refused is illegal.
    #[cold]
    fn explain(&self, pegs: Pegs, &Move { disk, from, to }: &Move) -> Violation {
        if let Some(peg) = [from, to].into_iter().find(|peg| !(0..3).contains(peg)) {
            return Violation::new(
                "no_such_peg",
                format!("names peg {peg}; the pegs are 0, 1 and 2"),
            );
        }
        let (source, target) = (pegs[from as usize], pegs[to as usize]);
        let (reason, predicate) = if !(1..=self.disks as i32).contains(&disk) {
            ("no_such_disk", format!("names disk {disk}; the disks are 1 to {}", self.disks))
        } else if from == to {
            ("same_peg", format!("leaves disk {disk} on peg {from}"))
        } else if source == 0 {
            ("empty_peg", format!("takes disk {disk} from peg {from}, which is empty"))
        } else if top(source) != disk {
            let actual = top(source);
            ("not_on_top", format!("takes disk {disk} from peg {from}, whose top disk is {actual}"))
        } else {
            ("larger_on_smaller", format!("puts disk {disk} on disk {}", top(target)))
        };
        Violation::new(reason, predicate)
    }
}

impl MovePuzzle for Hanoi {
    type Board = Board;
    type Move = Move;

    const TEMPLATE: &str = "[disk, from, to]";
    const MOVE_MEANS: &str = "the number of the disk, the peg it leaves and the peg it goes to";

    fn first_board(&self) -> Board {
        self.start.into()
    }

    #[inline]
    fn read_move(&self, fields: &[Field]) -> Option<Move> {
        let [disk, from, to] = fields else { return None };
        Some(Move { disk: disk.integer()?, from: from.integer()?, to: to.integer()? })
    }

    #[inline]
    fn write_move(&self, step: &Move, out: &mut String) {
        write::step(step, out);
    }

    #[inline]
    fn play(&self, board: &mut Board, step: &Move) -> std::result::Result<(), Violation> {
        if let [Some(from), Some(to)] = [step.from, step.to].map(|it| Board::TOPS.get(it as usize))
            && let Some(disk) = Board::DISKS.get((step.disk as usize).wrapping_sub(1))
        {
            // Of the disks up to this one, both pegs must hold this one alone, where it is to leave.
            let tops = from ^ to;
            let no_larger = 2 * tops * disk - tops;
            if board.0 & no_larger == from * disk {
                board.0 ^= tops * disk;
                return Ok(());
            }
        }
        Err(self.explain(board.pegs(), step))
    }

    fn legal_moves(&self, board: &Board) -> Vec<Move> {
        let pegs = board.pegs();
        let routes = (0..3).flat_map(|from| (0..3).map(move |to| (from, to)));
        routes
            .filter(|&(from, to)| top(pegs[from]) < top(pegs[to]))
            .map(|(from, to)| Move { disk: top(pegs[from]), from: from as i32, to: to as i32 })
            .collect()
    }

    fn is_solved(&self, board: &Board) -> bool {
        board.pegs() == self.goal
    }

    fn plan_from(&self, board: &Board) -> Result<Option<Vec<Move>>> {
        let pegs = &board.pegs();
        let mut plan = Vec::with_capacity(solve::distance(pegs, &self.goal) as usize);
        solve::follow(&mut plan, pegs, &self.goal);
        Ok(Some(plan))
    }

    fn quick_solution(&self) -> Option<Solution> {
        Some(write::solution(self))
    }

    fn can_finish(&self, _: &Board) -> Result<bool> {
        Ok(true)
    }

    fn optimum(&self) -> Option<u32> {
        Some(solve::distance(&self.start, &self.goal))
    }

    fn show(&self, board: &Board) -> String {
        write::pegs(&board.pegs())
    }

    fn picture(&self, board: &Board) -> Vec<Shape> {
        let width = |disk: u32| 1.0 + 0.4 * disk as f32;
        let (pitch, floor) = (width(self.disks) + 0.5, self.disks as f32 + 0.5);
        let mut shapes = Vec::new();
        for (number, peg) in board.pegs().into_iter().enumerate() {
            let centre = pitch * (number as f32 + 0.5);
            let centred = |width: f32, y, label: String, tone| {
                Shape::cell(centre - width / 2.0, y, label, tone).sized(width, 1.0)
            };
            shapes.push(centred(0.2, 0.0, String::new(), Tone::Frame).sized(0.2, floor));
            shapes.push(centred(pitch, floor, format!("peg {number}"), Tone::Text));
            for (height, disk) in bottom_up(peg).enumerate() {
                let y = floor - 1.0 - height as f32;
                shapes.push(centred(width(disk), y, disk.to_string(), Tone::Blue));
            }
        }
        shapes
    }
}

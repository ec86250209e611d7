//! An instance, and the types that its parts share.

pub const MAX_DISKS: u32 = 20;

/// The disks on each peg. Bit 0 is disk 1, so the lowest bit is the top disk.
pub type Pegs = [u32; 3];

#[derive(Clone)]
pub struct Hanoi {
    pub disks: u32,
    pub start: Pegs,
    pub goal: Pegs,
}

pub fn bottom_up(peg: u32) -> impl Iterator<Item = u32> {
    (1..=MAX_DISKS).rev().filter(move |disk| peg >> (disk - 1) & 1 == 1)
}

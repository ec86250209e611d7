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

pub fn bottom_up(mut peg: u32) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let largest = peg.checked_ilog2()?;
        peg ^= 1 << largest;
        Some(largest + 1)
    })
}

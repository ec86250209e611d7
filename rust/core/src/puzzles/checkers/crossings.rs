//! Sees far ahead that a goal is out of reach, from where its crossings could take place.
//!
//! Call the number of gaps to the left of a checker its zone. A slide takes a red one zone up and
//! a blue one zone down. A red and a blue cross in one zone, and the jump takes both to the next
//! zone, up or down. Each checker meets the others in a known order, so the zones that a crossing
//! could have narrow those of the crossings before and after it.

use super::instance::MAX_CHECKERS;
use super::row::Row;
use crate::moves::search::bits;

const MOST: usize = MAX_CHECKERS as usize;

/// A set of zones, one a bit.
type Zones = u32;

fn and_above(zones: Zones) -> Zones {
    zones | zones.wrapping_neg()
}

fn and_below(zones: Zones) -> Zones {
    Zones::MAX.unbounded_shr(zones.leading_zeros())
}

fn beside(zones: Zones) -> Zones {
    zones << 1 | zones >> 1
}

/// The zone of each red and of each blue, from the left.
fn zones(row: Row) -> [[Zones; MOST]; 2] {
    [row.red, row.blue].map(|colour| {
        let mut zones = [0; MOST];
        for (zone, cell) in zones.iter_mut().zip(bits(colour)) {
            *zone = 1 << (row.gaps() & ((1 << cell) - 1)).count_ones();
        }
        zones
    })
}

struct Crossing {
    red: usize,
    blue: usize,
    before: Zones,
    after: Zones,
}

/// False proves that `goal` is out of reach. True proves nothing.
pub fn can_be_placed(row: Row, goal: Row) -> bool {
    let all = (2 << row.gaps().count_ones()) - 1;
    // In reverse order of time: reds from the left, each with its blues from the right.
    let mut crossings = Vec::with_capacity(MOST * MOST);
    for (red, ((_, passed), (_, to_pass))) in row.reds().zip(goal.reds()).enumerate() {
        let crossing = |blue| Crossing { red, blue: blue as usize, before: all, after: all };
        crossings.extend((passed..to_pass).rev().map(crossing));
    }
    let ([red_starts, blue_starts], [red_ends, blue_ends]) = (zones(row), zones(goal));
    loop {
        let (mut reds, mut blues) = (red_ends, blue_ends);
        for it in &mut crossings {
            it.after &= and_below(reds[it.red]) & and_above(blues[it.blue]);
            it.before &= beside(it.after);
            (reds[it.red], blues[it.blue]) = (it.before, it.before);
        }
        let (mut reds, mut blues, mut narrowed) = (red_starts, blue_starts, false);
        for it in crossings.iter_mut().rev() {
            let before = it.before & and_above(reds[it.red]) & and_below(blues[it.blue]);
            if before == 0 {
                return false;
            }
            narrowed |= before != it.before;
            it.before = before;
            it.after &= beside(before);
            (reds[it.red], blues[it.blue]) = (it.after, it.after);
        }
        if !narrowed {
            return true;
        }
    }
}

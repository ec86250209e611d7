//! Deals hands until one is of the kind asked for.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use super::instance::{Game24, MAX_NUMBER, MAX_TARGET};
use super::sieve;
use super::solve::Solver;
use crate::cell::{Cell, Share, Variant};
use crate::error::{Error, Result};
use crate::info::{Kind, Parameter};
use crate::puzzle::{Sampler, Size};
use crate::seed::Rng;

/// Seven of these stay within [`super::MAX_WEIGHT`].
const MAX_DRAWN: u32 = 10_000;
const _: () = assert!(MAX_DRAWN <= MAX_NUMBER);

pub const PARAMETERS: &[Parameter] = &[
    Parameter {
        name: "target",
        kind: Kind::Integer(0, MAX_TARGET),
        description: "The target of every item. By default it is random.",
    },
    Parameter {
        name: "min_target",
        kind: Kind::Integer(0, MAX_TARGET),
        description: "The smallest random target. The default depends on the level.",
    },
    Parameter {
        name: "max_target",
        kind: Kind::Integer(0, MAX_TARGET),
        description: "The largest random target. The default depends on the level.",
    },
    Parameter {
        name: "min_number",
        kind: Kind::Integer(0, MAX_DRAWN),
        description: "The smallest number dealt, 1 by default.",
    },
    Parameter {
        name: "max_number",
        kind: Kind::Integer(1, MAX_DRAWN),
        description: "The largest number dealt, 30 by default.",
    },
    Parameter {
        name: "fractions",
        kind: Kind::Flag,
        description: "Every solution passes through a fraction. From level 4.",
    },
    Parameter {
        name: "max_solutions",
        kind: Kind::Integer(1, 100),
        description: "At most this many solutions, ignoring the order and grouping of terms and \
            factors.",
    },
    Parameter {
        name: "unsolvable",
        kind: Kind::Share,
        description: "The share of items that are proved to have no solution. Every prompt then \
            says that there may be none.",
    },
];

const NUMBERS: RangeInclusive<u32> = 1..=30;
const CLASSIC_NUMBERS: RangeInclusive<u32> = 1..=13;
const CLASSIC_TARGET: u32 = 24;

/// Under a second of searching.
const NODE_BUDGET: u64 = 40_000_000;

/// Where some items are unsolvable, a target is kept for this many hands, so that it says next to
/// nothing about which are.
const HANDS_PER_TARGET: u32 = 100;

/// The default targets of a level. Six numbers make nearly every small target in many ways, so
/// items with few solutions or none are looked for among larger ones.
fn default_targets(level: u32, scarce: bool) -> RangeInclusive<u32> {
    match (level, scarce) {
        (..=4, _) => 10..=100,
        (5, false) => 10..=400,
        (5, true) => 150..=500,
        (6, false) => 10..=1000,
        (6, true) => 1_500..=4_000,
        (_, false) => 10..=2500,
        (_, true) => 8_000..=20_000,
    }
}

/// Counted for levels 3 and 4, and sampled above: benchmarks/game24.py repeats both.
pub fn fresh_size(level: u32) -> Size {
    match level {
        3 => Size::Exact(33_298),
        4 => Size::Exact(1_201_828),
        5 => Size::Estimate(7.9e7),
        6 => Size::Estimate(1.5e9),
        _ => Size::Estimate(2.1e10),
    }
}

/// What a solvable item must be like.
#[derive(Clone, Copy)]
struct Demands {
    fractions: bool,
    max_solutions: Option<u32>,
}

impl Demands {
    fn are_any(self) -> bool {
        self.fractions || self.max_solutions.is_some()
    }

    /// Whether the item is solvable as demanded, or unsolvable, as asked. Adds its work to `nodes`.
    fn admit(self, item: &Game24, solvable: bool, nodes: &mut u64) -> bool {
        if !sieve::may_reach(&item.numbers, item.target) {
            return !solvable;
        }
        let (values, goal) = (item.values(), item.target.into());
        if solvable && self.fractions {
            let solver = Solver::without_fractions(&values);
            let avoids_fractions = solver.reaches(goal);
            *nodes += solver.nodes();
            if avoids_fractions {
                return false;
            }
        }
        let solver = Solver::new(&values);
        let admitted = match self.max_solutions.map(|most| most as usize) {
            Some(most) if solvable => {
                (1..=most).contains(&solver.count(&item.numbers, goal, most + 1))
            }
            _ => solver.reaches(goal) == solvable,
        };
        *nodes += solver.nodes();
        admitted
    }
}

pub fn sampler(cell: &Cell) -> Result<Sampler<Game24>> {
    cell.fresh_only(&["target", "min_target", "max_target", "min_number", "max_number"])?;
    let unsolvable = cell.share("unsolvable");
    let demands =
        Demands { fractions: cell.flag("fractions"), max_solutions: cell.integer("max_solutions") };
    if cell.variant == Variant::Classic {
        return Ok(classic(demands, unsolvable));
    }
    let dealer = Dealer::new(cell, demands, unsolvable)?;
    let candidates = dealer.candidates();
    Ok(Sampler::new(move |rng| dealer.draw(rng)).among(cell, candidates))
}

/// Every classic hand, and whether it is solvable.
static CLASSIC: LazyLock<Vec<(Game24, bool)>> = LazyLock::new(|| {
    let deal = |numbers| {
        let item =
            Game24 { numbers, target: CLASSIC_TARGET, may_be_impossible: false, solvable: None };
        let solvable = item.has_solution();
        (item, solvable)
    };
    all_hands(4, &CLASSIC_NUMBERS).into_iter().map(deal).collect()
});

fn all_hands(count: u32, numbers: &RangeInclusive<u32>) -> Vec<Vec<u32>> {
    let longer = |hand: Vec<u32>| {
        let least = *hand.last().unwrap_or(numbers.start());
        (least..=*numbers.end()).map(move |next| [&hand[..], &[next]].concat())
    };
    (0..count).fold(vec![Vec::new()], |hands, _| hands.into_iter().flat_map(longer).collect())
}

fn classic(demands: Demands, unsolvable: Share) -> Sampler<Game24> {
    let (mut possible, mut impossible) = (Vec::new(), Vec::new());
    for (item, solvable) in CLASSIC.iter() {
        if !solvable && unsolvable.0 > 0 {
            impossible.push(item);
        } else if *solvable
            && unsolvable.0 < Share::WHOLE
            && (!demands.are_any() || demands.admit(item, true, &mut 0))
        {
            possible.push(item);
        }
    }
    let size = Size::Exact((possible.len() + impossible.len()) as u128);
    let draw = move |rng: &mut Rng| {
        let pool = if unsolvable.happens(rng) { &impossible } else { &possible };
        Ok(Game24 { may_be_impossible: unsolvable.0 > 0, ..(*rng.pick(pool)).clone() })
    };
    Sampler::new(draw).sized(size)
}

struct Dealer {
    level: u32,
    numbers: RangeInclusive<u32>,
    targets: RangeInclusive<u32>,
    demands: Demands,
    unsolvable: Share,
}

impl Dealer {
    fn new(cell: &Cell, demands: Demands, unsolvable: Share) -> Result<Self> {
        let level = cell.level;
        let numbers = range(cell, "number", NUMBERS, MAX_DRAWN)?;
        let defaults = default_targets(level, demands.are_any() || unsolvable.0 > 0);
        let targets = match cell.integer("target") {
            None => range(cell, "target", defaults, MAX_TARGET)?,
            Some(_) if cell.integer("min_target").or(cell.integer("max_target")).is_some() => {
                return Err(Error::input("parameter target excludes min_target and max_target"));
            }
            Some(target) => target..=target,
        };
        if demands.fractions && level < 4 {
            return Err(Error::input(
                "parameter fractions needs level 4 or more: three numbers \
                never need a fraction",
            ));
        }
        let most = u128::from(*numbers.end()).max(2).pow(level);
        if u128::from(*targets.start()) > most && unsolvable.0 < Share::WHOLE {
            let (largest, target) = (numbers.end(), targets.start());
            return Err(Error::input(format!(
                "{level} numbers up to {largest} can't make a target of {target}; lower the target \
                 or raise parameter max_number"
            )));
        }
        let dealer = Self { level, numbers, targets, demands, unsolvable };
        let extremes = [*dealer.numbers.start(), *dealer.numbers.end()].repeat(2);
        if level == 4 && dealer.targets.clone().all(|target| dealer.is_classic(&extremes, target)) {
            return Err(Error::input(
                "every hand of 4 numbers from 1 to 13 with target 24 is \
                classic; raise parameter max_number, or use the classic variant",
            ));
        }
        Ok(dealer)
    }

    /// Sorted hands times targets.
    fn candidates(&self) -> f64 {
        let width = |range: &RangeInclusive<u32>| f64::from(range.end() - range.start() + 1);
        let longer =
            |count: f64, length: f64| count * (width(&self.numbers) + length - 1.0) / length;
        (1..=self.level).map(f64::from).fold(width(&self.targets), longer)
    }

    /// Where the range holds only classic hands, another target has to be enough.
    fn is_classic(&self, hand: &[u32], target: u32) -> bool {
        hand.len() == 4
            && hand.iter().all(|number| CLASSIC_NUMBERS.contains(number))
            && (target == CLASSIC_TARGET || self.numbers.end() > CLASSIC_NUMBERS.end())
    }

    fn draw(&self, rng: &mut Rng) -> Result<Game24> {
        let solvable = !self.unsolvable.happens(rng);
        let may_be_impossible = self.unsolvable.0 > 0;
        // Few hands meet a demand, and with many numbers each takes long to refuse.
        let budget = NODE_BUDGET * if self.demands.are_any() && self.level > 5 { 20 } else { 1 };
        let mut nodes = 0;
        loop {
            let target = rng.between(*self.targets.start(), *self.targets.end());
            for _ in 0..if may_be_impossible { HANDS_PER_TARGET } else { 1 } {
                let item =
                    Game24 { numbers: self.hand(rng), target, may_be_impossible, solvable: None };
                if !self.is_classic(&item.numbers, target)
                    && self.demands.admit(&item, solvable, &mut nodes)
                {
                    return Ok(Game24 { solvable: Some(solvable), ..item });
                }
                // Dealing has a cost of its own, which small hands would otherwise hide.
                nodes += 100;
                if nodes > budget {
                    let kind = if solvable { "a solvable" } else { "an unsolvable" };
                    return Err(Error::budget(&format!(
                        "looking for {kind} game24 item with these parameters; try another target \
                         or range of numbers"
                    )));
                }
            }
        }
    }

    /// Uniform over sorted hands: distinct picks from a wider range, closed up by their rank.
    fn hand(&self, rng: &mut Rng) -> Vec<u32> {
        let mut picks = Vec::with_capacity(self.level as usize);
        while picks.len() < self.level as usize {
            let pick = rng.between(*self.numbers.start(), self.numbers.end() + self.level - 1);
            if !picks.contains(&pick) {
                picks.push(pick);
            }
        }
        picks.sort_unstable();
        picks.iter_mut().zip(0..).for_each(|(pick, rank)| *pick -= rank);
        picks
    }
}

/// The range that `min_{name}` and `max_{name}` give. A default end makes way for a given one.
fn range(
    cell: &Cell,
    name: &str,
    default: RangeInclusive<u32>,
    limit: u32,
) -> Result<RangeInclusive<u32>> {
    let (low, high) = default.into_inner();
    match (cell.integer(&format!("min_{name}")), cell.integer(&format!("max_{name}"))) {
        (Some(least), Some(most)) if least > most => Err(Error::input(format!(
            "parameter min_{name} must be at most max_{name}, {most}, not {least}"
        ))),
        (Some(least), None) if least >= high => Ok(least..=(2 * least).min(limit)),
        (None, Some(most)) if most <= low => Ok(most.min(1)..=most),
        (least, most) => Ok(least.unwrap_or(low)..=most.unwrap_or(high)),
    }
}

//! How many fresh items each level holds. The tests below take the counts.

use crate::puzzle::Size;

const COUNTED: [u128; 4] = [77, 3854, 100_338, 2_135_393];
const MEASURED: [f64; 9] = [2.9e7, 4.1e8, 4.2e9, 4.5e10, 4.3e11, 9.8e12, 1.3e13, 3.5e14, 4.4e15];

pub fn of(level: u32) -> Size {
    let index = level as usize - 1;
    if let Some(&count) = COUNTED.get(index) {
        return Size::Exact(count);
    }
    // The top levels are too large to walk, so they go on at the measured tenfold a level.
    let index = index - COUNTED.len();
    let measured = index.min(MEASURED.len() - 1);
    Size::Estimate(MEASURED[measured] * 10_f64.powi((index - measured) as i32))
}

#[cfg(test)]
mod tests {
    use super::super::census::{MAX_GAPS, is_jammed};
    use super::super::census::{goals, items};
    use super::super::generate::random_row;
    use super::*;
    use crate::seed::Rng;

    fn count(level: u32) -> u128 {
        items(level).len() as u128
    }

    #[test]
    fn small_levels_hold_what_is_stated() {
        assert_eq!([1, 2, 3].map(count), COUNTED[..3]);
    }

    /// The number of rows, times the goals of a uniformly random one, halved for the mirror.
    ///
    /// A few rows have most of the goals, so this gives little more than the order of magnitude.
    /// Rows with fewer gaps add too few items to show.
    fn measure(level: u32) -> f64 {
        let (rng, mut rows, mut found) = (&mut Rng::new(0), 0.0, 0.0);
        while found < 2e6 {
            let start = random_row(level, MAX_GAPS, rng);
            rows += 1.0;
            if !is_jammed(start) {
                goals(level, start, |_| found += 1.0);
            }
        }
        let factorial = |n: u32| (1..=n).map(f64::from).product::<f64>();
        let all = factorial(2 * level + MAX_GAPS) / factorial(level).powi(2) / factorial(MAX_GAPS);
        all * found / rows / 2.0
    }

    #[test]
    #[ignore = "a measurement of some minutes: run it with --release"]
    fn large_levels_hold_what_is_stated() {
        assert_eq!(count(4), COUNTED[3]);
        let rounded = |size: f64| format!("{size:.1e}");
        assert_eq!((5..=13).map(measure).map(rounded).collect::<Vec<_>>(), MEASURED.map(rounded));
    }
}

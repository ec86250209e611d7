//! Checks all that is derived from the built-in lexicon: level sizes, classic grids and favourites.
//!
//! After a change to the lexicon, write the files anew and read the sizes off the failures:
//! `UNSEEN_RECORD=1 cargo test --release -p unseen-core crossword -- --include-ignored`

use rustc_hash::FxHashMap;

use super::filler::{Favourites, Filler};
use super::generate::{CLASSIC_GRIDS, FAVOURITES, level_patterns, list};
use super::grid::{self, Grid};
use super::instance::Crossword;
use super::lexicon::{self, Lexicon};
use super::search::{Node, Search};
use crate::cell::Variant;
use crate::puzzle::{Puzzle, Size};
use crate::seed::Rng;

fn every_grid(variant: Variant, side: usize) -> Vec<Grid> {
    list(Lexicon::built_in(), &level_patterns(variant, side), u32::MAX).unwrap()
}

/// Knuth's unbiased estimate of the fills below `node`, from one random path.
fn probe(search: &Search, node: &Node, rng: &mut Rng) -> f64 {
    let Some(index) = search.tightest(node) else { return 1.0 };
    let below = search.guess(node, index, rng).map_or(0.0, |child| probe(search, &child, rng));
    search.choices(node, index).len() as f64 * below
}

fn check_or_record(name: &str, recorded: &str, lines: impl Iterator<Item = String>) {
    let text: String = lines.map(|line| line + "\n").collect();
    if std::env::var_os("UNSEEN_RECORD").is_some() {
        std::fs::write(format!("src/puzzles/crossword/lexicon/{name}"), text).unwrap();
    } else {
        assert!(text == recorded, "lexicon/{name} is out of date");
    }
}

#[test]
fn small_levels_have_their_exact_sizes() {
    let counted = [3, 4].map(|side| Size::Exact(every_grid(Variant::Fresh, side).len() as u128));
    assert_eq!(counted, [3, 4].map(Crossword::fresh_size));
}

#[test]
#[ignore = "takes a million random probes; run it with --release"]
fn large_levels_have_their_estimated_sizes() {
    const PROBES: usize = 400_000;
    let mut rng = Rng::new(0);
    let measured = [5, 6, 7].map(|side| {
        let patterns = level_patterns(Variant::Fresh, side);
        let probes = PROBES / patterns.len();
        let fills = patterns.iter().map(|pattern| {
            let entries = pattern.entries();
            let search = Search::new(Lexicon::built_in(), pattern, &entries);
            let root = search.root().unwrap();
            (0..probes).map(|_| probe(&search, &root, &mut rng)).sum::<f64>() / probes as f64
        });
        // Each grid is counted along with its transpose.
        format!("{:.0e}", fills.sum::<f64>() / 2.0)
    });
    assert_eq!(
        measured,
        [5, 6, 7].map(|level| format!("{:.0e}", Crossword::fresh_size(level).parts().0))
    );
}

/// Takes the grids with the rarest words first, and passes over any with a word used `most` times.
fn balanced(grids: &[Grid], most: usize) -> Vec<Grid> {
    let words = |grid: &Grid| grid.entries().iter().map(|it| grid.word(it)).collect::<Vec<_>>();
    let mut uses = FxHashMap::<String, usize>::default();
    grids.iter().flat_map(words).for_each(|word| *uses.entry(word).or_default() += 1);
    let mut grids = grids.to_vec();
    grids.sort_by_cached_key(|grid| words(grid).iter().map(|word| uses[word]).sum::<usize>());
    uses.clear();
    grids.retain(|grid| {
        let has_room = words(grid).iter().all(|word| uses.get(word).is_none_or(|&n| n < most));
        if has_room {
            words(grid).into_iter().for_each(|word| *uses.entry(word).or_default() += 1);
        }
        has_room
    });
    grids.sort_unstable();
    grids
}

#[test]
#[ignore = "searches every open 5 by 5 grid; run it with --release"]
fn classic_list_is_every_open_grid_but_for_overused_words() {
    let all = every_grid(Variant::Classic, 5);
    let lists = (1..).map(|most| (most, balanced(&all, most)));
    // No word is in more than one grid in 25.
    let (_, grids) = lists.take_while(|(most, grids)| most * 25 <= grids.len()).last().unwrap();
    check_or_record("classic.txt", CLASSIC_GRIDS, grids.iter().map(|grid| grid.rows().join(" ")));
}

#[test]
#[ignore = "makes 80,000 fills; run it with --release"]
fn favourites_are_those_that_trial_fills_find() {
    let (lexicon, mut lines) = (Lexicon::built_in(), Vec::new());
    for side in 4..=7 {
        let mut filler = Filler::new(level_patterns(Variant::Fresh, side), Favourites::default());
        filler.weigh(lexicon, 10, 2000, u32::MAX);
        for (length, favourites) in filler.favourites.iter().enumerate() {
            for &(word, chance) in favourites {
                let letters = &lexicon.shelf(length).spellings[word][..length];
                let word = grid::text(letters.iter().copied().map(lexicon::first));
                lines.push(format!("{side} {word} {chance}"));
            }
        }
    }
    check_or_record("favourites.txt", FAVOURITES, lines.into_iter());
}

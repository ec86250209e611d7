//! Draws grids and gives them clues.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::{Arc, OnceLock};

use super::filler::{Favourites, Filler};
use super::grid::{BLOCK, EMPTY, Entry, Grid, MAX_SIDE, MIN_SIDE};
use super::instance::Crossword;
use super::lexicon::Lexicon;
use super::patterns;
use super::search::{Node, Search};
use crate::cell::{Cell, Share, Variant};
use crate::error::{Error, Result};
use crate::puzzle::{Puzzle, Sampler, Size};
use crate::seed::Rng;

// The tests in `derived` make these two from the built-in lexicon.
/// Grids without blocks are too rare to search for on demand. A line holds the rows of one.
pub const CLASSIC_GRIDS: &str = include_str!("lexicon/classic.txt");
/// Lines of a level, a favourite word, and its chance of being on offer.
pub const FAVOURITES: &str = include_str!("lexicon/favourites.txt");

/// What a private lexicon may cost: the nodes for listing every grid, and for finding favourites.
const LISTING_NODES: u32 = 50_000;
const WEIGHING_NODES: u32 = 120_000;

/// Where the grids of one level come from.
enum Source {
    /// All of them, one of each transposed pair.
    Listed(Vec<Grid>),
    Searched(Filler),
}

pub fn sampler(cell: &Cell) -> Result<Sampler<Crossword>> {
    cell.fresh_only(&["reveal"])?;
    let (side, reveal) = (cell.level as usize, cell.share("reveal"));
    let (lexicon, source) = match cell.table("lexicon") {
        None => (Lexicon::built_in().clone(), built_in(cell.variant, side)),
        Some(rows) => {
            let lexicon = Lexicon::new(rows.iter().map(|row| row.iter().map(String::as_str)));
            let source = private(&lexicon, cell.variant, side)?;
            (Arc::new(lexicon), Arc::new(source))
        }
    };
    let size = match &*source {
        Source::Listed(grids) => Some(Size::Exact(grids.len() as u128)),
        _ if cell.table("lexicon").is_some() => None,
        _ => Some(Crossword::fresh_size(cell.level)),
    };
    let sampler = Sampler::new(move |rng| {
        let solution = match &*source {
            Source::Listed(grids) if rng.chance(1, 2) => rng.pick(grids).transposed(),
            Source::Listed(grids) => *rng.pick(grids),
            Source::Searched(filler) => filler.draw(&lexicon, rng)?,
        };
        Ok(present(&lexicon, solution, reveal, rng))
    });
    Ok(Sampler { size, ..sampler })
}

fn built_in(variant: Variant, side: usize) -> Arc<Source> {
    static CLASSIC: OnceLock<Arc<Source>> = OnceLock::new();
    static FRESH: [OnceLock<Arc<Source>>; MAX_SIDE + 1] = [const { OnceLock::new() }; MAX_SIDE + 1];
    let make = || {
        let (lexicon, patterns) = (Lexicon::built_in(), level_patterns(variant, side));
        Arc::new(match (variant, side) {
            (Variant::Classic, _) => {
                let grid = |cells: String| Grid::from_fn(side, |at| cells.as_bytes()[at]);
                let lines = CLASSIC_GRIDS.lines().map(|line| line.replace(' ', ""));
                Source::Listed(lines.map(grid).collect())
            }
            (_, MIN_SIDE) => Source::Listed(list(lexicon, &patterns, u32::MAX).unwrap_or_default()),
            _ => Source::Searched(Filler::new(patterns, favourites(lexicon, side))),
        })
    };
    if variant == Variant::Classic { &CLASSIC } else { &FRESH[side] }.get_or_init(make).clone()
}

fn favourites(lexicon: &Lexicon, side: usize) -> Favourites {
    let (mut favourites, level) = (Favourites::default(), format!("{side} "));
    let lines = FAVOURITES.lines().filter_map(|line| line.strip_prefix(&level)?.split_once(' '));
    for (word, chance) in lines {
        let chance = chance.parse().expect("a chance is a number");
        favourites[word.len()].push((lexicon.shelf(word.len()).index_of(word), chance));
    }
    favourites
}

fn private(lexicon: &Lexicon, variant: Variant, side: usize) -> Result<Source> {
    let patterns = level_patterns(variant, side);
    let (source, found) = match list(lexicon, &patterns, LISTING_NODES) {
        Some(grids) => ((!grids.is_empty()).then_some(Source::Listed(grids)), "no grid"),
        None => {
            let mut filler = Filler::new(patterns, Favourites::default());
            let weighed = filler.is_reliable(lexicon).then(|| {
                filler.weigh(lexicon, 5, 150, WEIGHING_NODES);
                Source::Searched(filler)
            });
            (weighed, "too few grids")
        }
    };
    source.ok_or_else(|| {
        let shortest = if variant == Variant::Classic { side } else { MIN_SIDE };
        let stock = |length| format!("{} of {length} letters", lexicon.shelf(length).len());
        let stock = (shortest..=side).map(stock).collect::<Vec<_>>().join(", ");
        Error::input(format!(
            "the lexicon is too small for level {side}: its words ({stock}) make {found} with a \
             single fill for its clues; add words, each with a clue of its own"
        ))
    })
}

/// Fewer blocks leave too few fills, and more would leave no more letters than the level below.
pub fn level_patterns(variant: Variant, side: usize) -> Vec<Grid> {
    let blocks: RangeInclusive<usize> = match (variant, side) {
        (Variant::Classic, _) | (_, 3) => 0..=0,
        (_, 4) => 2..=2,
        (_, 5) => 4..=8,
        (_, 6) => 10..=12,
        _ => 15..=20,
    };
    let count = |pattern: &Grid| pattern.cells().iter().filter(|&&cell| cell == BLOCK).count();
    patterns::all(side).into_iter().filter(|pattern| blocks.contains(&count(pattern))).collect()
}

/// Every grid of these patterns, one of each transposed pair. None if `nodes` aren't enough.
pub fn list(lexicon: &Lexicon, patterns: &[Grid], mut nodes: u32) -> Option<Vec<Grid>> {
    let mut grids = Vec::new();
    for pattern in patterns {
        let entries = pattern.entries();
        let search = Search::new(lexicon, pattern, &entries);
        let Some(root) = search.root() else { continue };
        let mut keep = |fill: &Node| {
            let grid = search.grid(fill);
            if grid <= grid.transposed() && search.is_determined(fill) {
                grids.push(grid);
            }
            ControlFlow::Continue(())
        };
        search.explore(&root, &mut nodes, None, &mut keep).continue_value()?;
    }
    grids.sort_unstable();
    Some(grids)
}

fn present(lexicon: &Lexicon, solution: Grid, reveal: Share, rng: &mut Rng) -> Crossword {
    let entries = solution.entries();
    let clue = |entry: &Entry| {
        let shelf = lexicon.shelf(entry.length);
        rng.pick(&shelf.clues[shelf.index_of(&solution.word(entry))]).clone()
    };
    let clues = entries.iter().map(clue).collect();
    let mut pattern = solution.without_letters();
    let is_hidden = |at: &usize| pattern.cells()[*at] == EMPTY;
    let mut hidden: Vec<_> = (0..pattern.cells().len()).filter(is_hidden).collect();
    let shown = (hidden.len() * reveal.0 as usize).div_ceil(Share::WHOLE as usize);
    rng.shuffle(&mut hidden);
    hidden[1..].iter().take(shown).for_each(|&at| pattern.set(at, solution.cells()[at]));
    Crossword { pattern, solution: Some(solution), entries, clues }
}

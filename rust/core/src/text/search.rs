//! Searches a whole text a block at a time. Every reply is searched this way several times.
//!
//! The compiler turns these loops into vector instructions, but small changes stop it: a test with
//! a branch, or one that takes its three bytes as an array. `make bench` shows it if that happens.

use std::hint::black_box;

use multiversion::multiversion;

/// How many offsets are tested at once.
const BLOCK: usize = 32;
/// How many bytes are passed over at once where none is of interest.
const STRETCH: usize = 256;

/// Each offset whose byte passes `is_it`.
#[inline]
pub fn marks(text: &str, is_it: impl Fn(u8) -> bool + Copy) -> impl Iterator<Item = usize> {
    positions(text, is_it, move |byte, _, _| is_it(byte))
}

/// Each offset whose next three bytes pass `is_it`. Zeros stand in for those past the end.
///
/// `is_needed` is a cheaper test, which one of any such three bytes passes. It lets the search
/// hurry over a long list of numbers.
#[inline]
pub fn positions(
    text: &str,
    is_needed: impl Fn(u8) -> bool,
    is_it: impl Fn(u8, u8, u8) -> bool,
) -> impl Iterator<Item = usize> {
    let (bytes, mut next, mut hits) = (text.as_bytes(), 0, 0_u32);
    std::iter::from_fn(move || {
        while hits == 0 {
            (next, hits) =
                (next < bytes.len()).then(|| next_hits(bytes, next, &is_needed, &is_it))?;
        }
        let at = next - BLOCK + hits.trailing_zeros() as usize;
        hits &= hits - 1;
        Some(at)
    })
}

/// The end of the first block from `from` on in which some offset passes, or else of the last
/// block, and a bit for each offset that passes.
#[multiversion(targets("x86_64+avx2"))]
fn next_hits<N, F>(bytes: &[u8], from: usize, is_needed: &N, is_it: &F) -> (usize, u32)
where
    N: Fn(u8) -> bool,
    F: Fn(u8, u8, u8) -> bool,
{
    let (mut rest, mut blocks) = (&bytes[from..], 0_u32);
    while let Some(window) = rest.first_chunk() {
        let flags = flags(window, is_it);
        rest = &rest[BLOCK..];
        if any(&flags) {
            return (bytes.len() - rest.len(), bits(flags));
        }
        blocks += 1;
        // Asking at every block would slow prose down. The first ask comes early, for short lists.
        if blocks % 8 == 3 {
            while let Some(stretch) = rest.first_chunk::<STRETCH>()
                && stretch.iter().fold(0, |any, &byte| any | u8::from(is_needed(byte))) == 0
            {
                rest = &rest[STRETCH - 2..];
            }
        }
    }
    let mut padded = [0; BLOCK + 2];
    padded[..rest.len()].copy_from_slice(rest);
    let flags = flags(&padded, is_it);
    (bytes.len() - rest.len() + BLOCK, if any(&flags) { bits(flags) } else { 0 })
}

#[inline(always)]
fn flags(window: &[u8; BLOCK + 2], is_it: impl Fn(u8, u8, u8) -> bool) -> [u8; BLOCK] {
    let mut flags = [0; BLOCK];
    for (at, flag) in flags.iter_mut().enumerate() {
        *flag = is_it(window[at], window[at + 1], window[at + 2]).into();
    }
    flags
}

#[inline(always)]
fn any(flags: &[u8; BLOCK]) -> bool {
    flags.iter().fold(0, |any, flag| any | flag) != 0
}

#[inline(always)]
fn bits(flags: [u8; BLOCK]) -> u32 {
    // The product gathers the lowest bits of eight bytes in its highest byte.
    let eight = |it: &[u8; 8]| u64::from_le_bytes(*it).wrapping_mul(0x0102_0408_1020_4080) >> 56;
    black_box(flags).as_chunks().0.iter().rfold(0, |bits, it| bits << 8 | eight(it) as u32)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::occurrences;

    #[test]
    fn a_word_is_found_at_every_offset_of_a_long_list() {
        let rows = "[1, 0, 2],\n".repeat(120);
        for at in 0..=rows.len() {
            let text = [&rows[..at], "Moves", &rows[at..], "moves"].concat();
            assert_eq!(occurrences(&text, "moves").collect::<Vec<_>>(), [at, rows.len() + 5]);
            let before = positions(&text, |byte| byte == b'M', |_, _, third| third == b'M');
            assert_eq!(before.collect::<Vec<_>>(), Vec::from_iter(at.checked_sub(2)));
        }
    }
}

//! Draws sentences from `grammar.txt`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::seed::Rng;

/// The choices of each rule.
static RULES: LazyLock<BTreeMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let (mut rules, mut name) = (BTreeMap::<_, Vec<_>>::new(), "");
    for line in include_str!("grammar.txt").lines().filter(|line| !line.starts_with('#')) {
        if line.starts_with(' ') {
            rules.entry(name).or_default().extend(line.split('|').map(str::trim));
        } else {
            name = line.trim_end_matches(':');
        }
    }
    rules
});

/// Sentences that are each built in another way.
pub fn sentences(count: usize, rng: &mut Rng) -> Vec<String> {
    let mut shapes = RULES["sentence"].clone();
    rng.shuffle(&mut shapes);
    let sentence = |shape: &&str| {
        let mut text = String::with_capacity(128);
        expand(shape, rng, &mut text);
        let first = usize::from(text.starts_with('"'));
        text[first..=first].make_ascii_uppercase();
        text
    };
    shapes[..count].iter().map(sentence).collect()
}

/// How many lists of `count` sentences there are.
pub fn lists(count: usize) -> f64 {
    // ways[k] counts the lists of k sentences in the shapes seen so far.
    let mut ways = vec![0.0; count + 1];
    ways[0] = 1.0;
    for shape in &RULES["sentence"] {
        let sentences = expansions(shape) as f64;
        for k in (1..=count).rev() {
            ways[k] += ways[k - 1] * sentences * k as f64;
        }
    }
    ways[count]
}

/// Literal text and rule names alternate, starting with text.
fn pieces(choice: &str) -> impl Iterator<Item = (&str, bool)> {
    choice.split(['{', '}']).zip([false, true].into_iter().cycle())
}

fn expand(choice: &str, rng: &mut Rng, text: &mut String) {
    for (piece, is_rule) in pieces(choice) {
        if is_rule {
            let choice: &&str = rng.pick(&RULES[piece]);
            expand(choice, rng, text);
            continue;
        }
        if (text == "a " || text.ends_with(" a ")) && piece.starts_with(['a', 'e', 'i', 'o', 'u']) {
            text.insert(text.len() - 1, 'n');
        }
        text.push_str(piece);
    }
}

fn expansions(choice: &str) -> u64 {
    let of_rule = |(name, _)| RULES[name].iter().copied().map(expansions).sum::<u64>();
    pieces(choice).filter(|&(_, is_rule)| is_rule).map(of_rule).product()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_rule_is_used_and_repeats_no_choice() {
        let choices = RULES.values().flatten().flat_map(|choice| pieces(choice));
        let used = choices.filter(|&(_, is_rule)| is_rule).map(|(name, _)| name);
        let used: BTreeSet<_> = used.chain(["sentence"]).collect();
        assert_eq!(used, RULES.keys().copied().collect());
        for (name, choices) in RULES.iter() {
            assert_eq!(choices.iter().collect::<BTreeSet<_>>().len(), choices.len(), "{name}");
        }
    }

    #[test]
    fn the_sentences_number_as_documented() {
        assert_eq!(lists(1), 3_251_004_494_544.0);
    }
}

//! No instance panics. One that loads also reloads, and a small one's solution passes.
#![no_main]

use unseen_core::{Item, Reply};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for item in unseen_fuzz::ITEMS.iter().filter_map(|it| Item::load(it.name(), text).ok()) {
        let copy = Item::load(item.name(), &item.instance()).unwrap();
        assert_eq!((copy.fingerprint(), copy.prompt()), (item.fingerprint(), item.prompt()));
        if let Ok(start) = item.start() {
            start.draw();
        }
        if item.level() <= 5
            && item.has_goal()
            && let Ok(Some(solution)) = item.solve()
        {
            let verdict = item.verify(&Reply { text: &solution.text, ..Reply::default() });
            assert!(verdict.unwrap().is_solved());
        }
    }
});

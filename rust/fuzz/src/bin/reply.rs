//! No reply panics, and a right answer is still right in its standard form.
#![no_main]

use unseen_core::Reply;
use unseen_core::reading::thinking::{self, Markers};
use unseen_core::verdict::Outcome;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let markers = Markers::parse(&["thinking=((...é)", "answer=A:", "end=!!"]).unwrap();
    thinking::split(text, true, Some(&markers));
    for item in unseen_fuzz::ITEMS.iter() {
        let verify = |text: &str| item.verify(&Reply { text, ..Reply::default() }).unwrap();
        let verdict = verify(text);
        assert_eq!(verdict.first_error.is_some(), verdict.outcome == Outcome::Illegal);
        assert!(verdict.found_by.is_some() || !verdict.is_solved());
        let cut = Reply {
            text,
            finish_reason: Some("length"),
            markers: Some(&markers),
            ..Reply::default()
        };
        item.verify(&cut).unwrap();
        if verdict.is_solved() {
            assert!(verify(&item.canonical_answer(text).unwrap()).is_solved());
        }
        item.analyze_trace(text, None).unwrap();
        if let Ok(start) = item.start() {
            let steps: Vec<_> = start.read_steps(text).into_iter().map(|(step, _)| step).collect();
            start.advance(&steps).render();
            start.replay(text).map(|state| state.draw());
        }
    }
});

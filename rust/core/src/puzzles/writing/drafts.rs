//! Finds the drafts in a thinking trace, where nothing shows where a passage stops.

use std::collections::VecDeque;

use super::instance::Ending;
use super::read;
use super::words::words;
use crate::reading::markers::Marker;
use crate::reading::{Candidate, Rank, Reading};

/// Each stretch of lines that meets most of the endings, or follows a marker and has one.
pub fn find(text: &str, markers: &[Marker], endings: &[Ending]) -> Vec<Candidate<Vec<String>>> {
    let mut marks =
        read::marked(text, markers, |_| true).into_iter().map(|content| content.start).peekable();
    let (mut found, mut window, mut is_marked, mut end) = (Vec::new(), VecDeque::new(), false, 0);
    for line in text.split_inclusive('\n') {
        let mut start = end;
        end += line.len();
        while let Some(mark) = marks.next_if(|&mark| mark < end) {
            (start, is_marked) = (mark.max(start), true);
            window.clear();
        }
        let line = read::without_label(text[start..end].trim()).0.trim();
        // A title or a heading is too short for a paragraph.
        if words(line).nth(4).is_none() {
            continue;
        }
        window.push_back(line);
        if window.len() < endings.len() {
            continue;
        }
        // A list of the bare endings is no draft.
        let meets = |ending: &Ending, line: &str| ending.own_words(line) > Some(1);
        let met = endings.iter().zip(&window).filter(|(ending, line)| meets(ending, line)).count();
        let closes = |line: &&str| endings.iter().any(|ending| meets(ending, line));
        if 2 * met > endings.len() || is_marked && (met > 0 || window.front().is_some_and(closes)) {
            let reading = Reading::Complete(window.drain(..).map(str::to_owned).collect());
            found.push(Candidate { end, rank: Rank::Unmarked, reading });
        }
        window.pop_front();
        is_marked = false;
    }
    found
}

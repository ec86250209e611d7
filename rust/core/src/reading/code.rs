//! Recognises code in a reply. None is ever run.

use crate::text::{line_after, lines, occurrences};
use crate::words::Words;

/// Whether a code block is open at `at`.
pub fn is_fenced(text: &str, at: usize) -> bool {
    let fences = ["```", "~~~"].map(|it| occurrences(&text[..at], it));
    fences
        .into_iter()
        .any(|it| it.filter(|&at| !text[at + 3..].starts_with(['`', '~'])).count() % 2 == 1)
}

/// Whether some line is a statement of a programming language.
pub fn has_program(text: &str) -> bool {
    static KEYWORDS: Words = Words::new(
        "def |class |for |for(|while |while(|function |func |fn |void |int main|public |static |\
         print(|println|printf(|console.log(|return |const |let |var ",
    );
    lines(text).map(str::trim).any(|line| {
        let is_import = line.starts_with("import ") && line.split(' ').count() < 5
            || line.starts_with("from ") && line.split(' ').nth(2) == Some("import");
        let is_statement = line.starts_with(char::is_lowercase)
            && KEYWORDS.at(line, 0).is_some()
            && line.ends_with([':', '{', '}', ';', ')', ']'])
            && line.contains(['(', '[', '=']);
        is_import || is_statement || line.starts_with("#include")
    })
}

/// Whether the text calls a tool without a special token: in JSON, or in Gemini's code block.
pub fn has_tool_call(text: &str) -> bool {
    let has_key = |key| {
        occurrences(text, key)
            .any(|at| line_after(text, at + key.len()).trim_start().starts_with(':'))
    };
    text.contains("```tool_")
        || has_key("\"name\"")
            && ["\"arguments\"", "\"parameters\"", "\"input\""].into_iter().any(has_key)
}

//! Converts between Python and `unseen-core`, and releases the GIL. No rule lives here.

mod batch;
mod convert;
mod generator;
mod item;
mod pickling;
mod plugin;
mod spill;
mod state;
mod verdict;
mod wire;

use pyo3::prelude::*;

#[pymodule]
mod _core {
    #[pymodule_export]
    use crate::generator::{Generator, LongBatch, built_in_names, catalog};
    #[pymodule_export]
    use crate::item::{
        Item, Solution, algorithm_prompt, answer_format, canonical_answer, disguised_prompt,
        drawn_rules, has_goal, in_disguise, instance_json, load, may_be_impossible, move_limit,
        planted, public_view, reveals_part, solution_count, solve, statement, with_planted,
    };
    #[pymodule_export]
    use crate::pickling::{
        restore_candidate, restore_solution, restore_state, restore_verdict, restore_violation,
    };
    #[pymodule_export]
    use crate::state::{
        State, Violation, advance, answer, answer_so_far, broken_rule, drawing, is_final,
        legal_steps, parts, plan, read_steps, replay, solvable, start, step_format, steps_taken,
        stray_step,
    };
    #[pymodule_export]
    use crate::verdict::{
        Candidate, Verdict, analyze_trace, split_thinking, usual_finish_reason, verify, verify_many,
    };
    #[pymodule_export]
    use crate::wire::{encode_grading, measure_fields};

    #[pymodule_export]
    #[expect(non_upper_case_globals)]
    const __version__: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const MAX_REPLY_BYTES: usize = unseen_core::MAX_REPLY_BYTES;
    #[pymodule_export]
    const IMPOSSIBLE_REPLY: &str = unseen_core::reading::impossible::REPLY;
    #[pymodule_export]
    const PLUGIN_GRADER_VERSION: u32 = unseen_core::plugin::GRADER_VERSION;
    #[pymodule_export]
    const PLUGIN_LABEL: &str = unseen_core::plugin::LABEL;
    #[pymodule_export]
    const MAX_INSTANCE_BYTES: usize = unseen_core::MAX_INSTANCE_BYTES;
}

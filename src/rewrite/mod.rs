//! Editing a module through a journal, and running passes that do so.

#[cfg(not(target_arch = "wasm32"))]
mod by_function;
mod clone;
mod edit;
mod edit_blocks;
mod edit_branches;
mod edit_signature;
mod greedy;
mod journal;
mod manager;
mod new_op;
#[cfg(not(target_arch = "wasm32"))]
mod op_by_op;
mod options;
mod pass;
mod pipeline;
mod rewriter;
mod why_not;
mod wording;

#[cfg(test)]
pub use by_function::run_on_two_threads;
#[cfg(not(target_arch = "wasm32"))]
pub use by_function::{can_run_by_function, run_by_function};
pub use clone::Mapping;
pub use edit::{At, Edit};
pub use greedy::{
    GreedyConfig, LONG_RUN, MAY_NOT_END, Outcome, Pattern, RegionSimplification, UNUSED, apply_patterns,
    apply_patterns_to, constant_region, may_not_end, refuse_unmatched,
};
#[cfg(not(target_arch = "wasm32"))]
pub use journal::Instrument;
pub use journal::{Event, EventKind, Journal};
#[cfg(test)]
pub use manager::run_unverified;
pub use manager::{run_stage, unmatched_anchor};
pub use new_op::NewOp;
#[cfg(not(target_arch = "wasm32"))]
pub use op_by_op::run_op_by_op;
pub use options::{OptionDef, OptionKind, Options};
pub use pass::Pass;
pub use pipeline::{Stage, parse_pipeline, suggestion};
pub use rewriter::Rewriter;
pub use why_not::{is_about_no_interest, why_not};
pub use wording::{Phrase, phrases, subject};

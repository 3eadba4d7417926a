//! Editing a module through a journal, and running passes that do so.

mod clone;
mod edit;
mod edit_blocks;
mod journal;
mod manager;
mod new_op;
mod options;
mod pass;
mod pipeline;
mod rewriter;
mod wording;

pub use clone::Mapping;
pub use edit::{At, Edit};
pub use journal::{Event, EventKind, Journal};
pub use manager::run_stage;
pub use new_op::NewOp;
pub use options::{OptionDef, OptionKind, Options};
pub use pass::Pass;
pub use pipeline::{Stage, parse_pipeline};
pub use rewriter::Rewriter;
pub use wording::{Phrase, phrases, subject};
mod edit_branches;
mod edit_signature;
mod greedy;
pub use greedy::LONG_RUN;
pub use greedy::UNUSED;
pub use greedy::constant_region;
pub use greedy::{GreedyConfig, Outcome, Pattern, RegionSimplification, apply_patterns, apply_patterns_to};
pub use pipeline::suggestion;

//! Facts about a module that take work to find.

mod call_graph;
mod dominance;
mod effects;
mod liveness;
mod propagation;
mod region_flow;
mod slice;
pub mod source;
mod symbol_uses;
pub mod tf;
mod verified_signatures;
mod verifier;
mod verify_def;
mod verify_edit;
mod verify_types;

pub use call_graph::{CallGraph, call_operands, callee, callee_inside, callee_reference, is_plain_return};
pub use dominance::{Dominance, DominatorTree};
pub use liveness::{Liveness, Need};
pub use propagation::Propagation;
pub use region_flow::{RegionEdge, entry_edges, exit_edges, has_region_flow, region_edges, runs_regions_at_most_once};
pub use slice::{Reach, producers, slice};
pub use symbol_uses::{SymbolUses, may_be_unknown_symbol_table, symbol_references, symbols_on_path};
#[cfg(not(target_arch = "wasm32"))]
pub use verifier::verify_isolated;
pub use verifier::{malformed_ops, verify};
pub use verify_def::fits_its_syntax;
pub use verify_edit::{Edited, verify_edit};

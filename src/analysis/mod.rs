//! Facts about a module that take work to find.

mod dominance;
mod verifier;
mod verify_def;

pub use dominance::{Dominance, DominatorTree};
pub use verifier::{malformed_ops, verify};
mod call_graph;
mod effects;
mod liveness;
mod propagation;
mod region_flow;
mod sound_shapes;
mod symbol_uses;
pub use call_graph::{CallGraph, callee, callee_inside, callee_reference};
pub use liveness::{Liveness, Need};
pub use propagation::Propagation;
pub use region_flow::{
    RegionEdge, counters, entry_edges, exit_edges, has_region_flow, region_edges, runs_regions_at_most_once,
};
pub use symbol_uses::{SymbolUses, may_be_unknown_symbol_table, symbol_references, symbols_on_path};
pub mod tf;
pub use verify_def::fits_its_syntax;
mod slice;
pub use slice::{Reach, producers, slice};

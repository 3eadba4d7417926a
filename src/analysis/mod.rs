//! Facts about a module that take work to find.

mod dominance;
mod verifier;
mod verify_def;

pub use dominance::{Dominance, DominatorTree};
pub use verifier::verify;

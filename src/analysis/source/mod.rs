//! What locations say about the program that made the IR: call stacks, source lines and name scopes.

mod call_stack;
mod lines;
mod scope;
#[cfg(test)]
mod tests;

pub use call_stack::{StackFrame, all_frames, call_stack};
pub use lines::{SourceLine, SourceLines};
pub use scope::name_scope;

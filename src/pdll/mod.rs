//! PDLL, MLIR's language for rewrite patterns.
//!
//! The `parser` makes a syntax tree. `check` types it, and flattens each pattern, with all its calls inlined, into
//! one list of nodes. The `matcher` binds those to the IR, the `rewriter` edits, and `apply` puts both on the
//! greedy driver.

mod apply;
mod ast;
mod builtins;
mod check;
mod completion;
mod convergence;
mod draft;
mod includes;
mod lexer;
mod matcher;
mod mismatch;
mod parser;
mod pattern;
mod result_types;
mod rewriter;
#[cfg(test)]
mod tests;

pub use apply::{apply, refuse_unmatched};
pub use ast::Span;
pub use completion::op_completions;
pub use matcher::{Bindings, Miss};
pub use pattern::{Bound, Pattern};

use crate::ir::Diagnostic;
use crate::ir::limits::MAX_PATTERN_BYTES;
use crate::rewrite::{Options, Stage};
use std::cmp::Reverse;
use std::sync::Arc;

/// The flag of the pass that applies patterns.
pub const PASS_FLAG: &str = "apply-patterns";

/// A PDLL text, compiled. It holds types and attributes of the current context.
#[derive(Default)]
pub struct Patterns {
    /// In the order in which they are tried: by benefit, then as written. Empty if there is an error.
    pub list: Vec<Pattern>,
    /// Warnings, and then the first error.
    pub diagnostics: Vec<Diagnostic>,
    /// The dialects of its `#include`s.
    included: Vec<&'static str>,
}

impl Patterns {
    pub fn compile(text: &str) -> Arc<Self> {
        if text.len() > MAX_PATTERN_BYTES {
            let error = Diagnostic::error(0, format!("patterns may take at most {} KB", MAX_PATTERN_BYTES >> 10));
            return Arc::new(Self { diagnostics: vec![error], ..Self::default() });
        }
        let (declarations, syntax_error) = parser::parse(text);
        let mut patterns = check::check(&declarations, syntax_error);
        patterns.list.sort_by_key(|pattern| Reverse(pattern.benefit));
        Arc::new(patterns)
    }

    pub fn error(&self) -> Option<&Diagnostic> {
        self.diagnostics.iter().find(|diagnostic| diagnostic.is_error())
    }

    /// Those that `supply` gave to the stage.
    pub fn of(options: &Options) -> Option<&Self> {
        options.supplied.as_ref()?.downcast_ref()
    }
}

/// Hands the patterns to each stage that applies patterns.
pub fn supply(stages: &mut [Stage], patterns: &Arc<Patterns>) {
    for stage in stages.iter_mut().filter(|stage| stage.pass.flag == PASS_FLAG) {
        stage.options.supplied = Some(patterns.clone());
    }
}

//! A pass is a function in a table.

use super::{OptionDef, OptionKind, Options, Rewriter};
use crate::ir::{Ir, Op, PassResult};

/// Takes the op that the pass ran on, and the op in question.
pub type Obstacles = fn(&mut Rewriter, Op, Op, &Options);
/// A kind of op in words that follow "looks only at", and the test for it.
pub type Candidates = (&'static str, fn(&Ir, Op) -> bool);

pub struct Pass {
    pub flag: &'static str,
    /// One sentence, for the picker and the manual.
    pub summary: &'static str,
    /// The op that it runs on, such as `func.func`; empty for any.
    pub anchor: &'static str,
    pub options: &'static [OptionDef],
    /// How it differs from the original, for the manual; empty if it does not.
    pub differences: &'static str,
    pub run: fn(&mut Rewriter, Op, &Options) -> PassResult,
    /// It does the same to a function whether it runs on that function or on the module.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "the page shows each pass on the whole module"))]
    pub is_local: bool,
    pub candidates: Option<Candidates>,
    pub obstacles: Option<Obstacles>,
}

impl Pass {
    pub const fn new(
        flag: &'static str,
        summary: &'static str,
        run: fn(&mut Rewriter, Op, &Options) -> PassResult,
    ) -> Self {
        Self {
            flag,
            summary,
            anchor: "",
            options: &[],
            differences: "",
            run,
            is_local: false,
            candidates: None,
            obstacles: None,
        }
    }

    pub const fn on_functions(self) -> Self {
        Self { anchor: "func.func", ..self }
    }

    pub const fn on_modules(self) -> Self {
        Self { anchor: "builtin.module", ..self }
    }

    pub const fn local(self) -> Self {
        Self { is_local: true, ..self }
    }

    pub const fn with_options(self, options: &'static [OptionDef]) -> Self {
        Self { options, ..self }
    }

    pub const fn differing(self, differences: &'static str) -> Self {
        Self { differences, ..self }
    }

    /// Declares the ops that the pass may rewrite. Of any other, "why not?" says that the pass never looks at it.
    pub const fn looking_at(self, description: &'static str, includes: fn(&Ir, Op) -> bool) -> Self {
        Self { candidates: Some((description, includes)), ..self }
    }

    /// `obstacles` refuses one op for every reason that holds in the module as the pass left it. It cannot edit.
    /// What it says stands in for the refusals that the run recorded of that op.
    pub const fn explaining(self, obstacles: Obstacles) -> Self {
        Self { obstacles: Some(obstacles), ..self }
    }

    pub fn supported_options(&self) -> impl Iterator<Item = &'static OptionDef> {
        self.options.iter().filter(|option| option.kind != OptionKind::Unsupported)
    }
}

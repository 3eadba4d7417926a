//! A pass is a function in a table.

use super::{OptionDef, OptionKind, Options, Rewriter};
use crate::ir::{Op, PassResult};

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
}

impl Pass {
    pub const fn new(
        flag: &'static str,
        summary: &'static str,
        run: fn(&mut Rewriter, Op, &Options) -> PassResult,
    ) -> Self {
        Self { flag, summary, anchor: "", options: &[], differences: "", run }
    }

    pub const fn on_functions(self) -> Self {
        Self { anchor: "func.func", ..self }
    }

    pub const fn on_modules(self) -> Self {
        Self { anchor: "builtin.module", ..self }
    }

    pub const fn with_options(self, options: &'static [OptionDef]) -> Self {
        Self { options, ..self }
    }

    pub const fn differing(self, differences: &'static str) -> Self {
        Self { differences, ..self }
    }

    pub fn supported_options(&self) -> impl Iterator<Item = &'static OptionDef> {
        self.options.iter().filter(|option| option.kind != OptionKind::Unsupported)
    }
}

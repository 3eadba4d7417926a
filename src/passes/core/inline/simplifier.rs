//! The passes that the inliner runs on each function before it looks at its calls.

use crate::ir::{Ir, Op, PassResult, Trait};
use crate::passes::PASSES;
use crate::rewrite::{Options, Rewriter, Stage, parse_pipeline};

pub struct Simplifier {
    default: Vec<Stage>,
    /// The pipelines that stand in for the default on ops of one name.
    by_op_name: Vec<(String, Vec<Stage>)>,
}

impl Simplifier {
    pub fn new(options: &Options) -> Result<Self, String> {
        let parse = |name, text| {
            parse_pipeline(text, &PASSES)
                .map_err(|error| format!("the inliner's option '{name}' is no pipeline: {}", error.message))
        };
        let mut by_op_name = Vec::new();
        for text in options.list("op-pipelines") {
            let op_name = text.split('(').next().unwrap_or_default().trim();
            by_op_name.push((op_name.to_owned(), parse("op-pipelines", text)?));
        }
        Ok(Self { default: parse("default-pipeline", options.text("default-pipeline"))?, by_op_name })
    }

    fn stages(&self, ir: &Ir, function: Op) -> &[Stage] {
        self.by_op_name.iter().rfind(|(name, _)| ir.is(function, name)).map_or(&self.default, |(_, stages)| stages)
    }

    /// No pass may run on an op that can use values from outside.
    pub fn applies_to(&self, ir: &Ir, function: Op) -> bool {
        ir.has_trait(function, Trait::IsolatedFromAbove) && !self.stages(ir, function).is_empty()
    }

    /// Tells why the passes left an op of the function alone.
    pub fn refuse(&self, rw: &mut Rewriter, function: Op, op: Op) {
        for Stage { pass, options, .. } in self.stages(rw, function) {
            pass.obstacles.into_iter().for_each(|obstacles| obstacles(rw, function, op, options));
        }
    }

    pub fn run(&self, rw: &mut Rewriter, function: Op) -> PassResult {
        for stage @ Stage { pass, .. } in self.stages(rw, function) {
            if !pass.anchor.is_empty() && !rw.is(function, pass.anchor) {
                return Err(rw.error(function, format_args!("the inliner cannot run '{}' on a function", pass.flag)));
            }
            // The module is verified when the inliner is done.
            rw.run_pass(stage, function, |_, _| Ok(()))?;
        }
        Ok(())
    }
}

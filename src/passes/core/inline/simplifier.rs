//! The passes that the inliner runs on each function before it looks at its calls.

use crate::ir::{Op, PassResult};
use crate::passes::PASSES;
use crate::rewrite::{Options, Rewriter, Stage, parse_pipeline};

pub struct Simplifier(Vec<Stage>);

impl Simplifier {
    pub fn new(options: &Options) -> Result<Self, String> {
        let parse = |name, text| {
            parse_pipeline(text, &PASSES)
                .map_err(|error| format!("the inliner's option '{name}' is no pipeline: {}", error.message))
        };
        let mut stages = parse("default-pipeline", options.text("default-pipeline"))?;
        for text in options.list("op-pipelines") {
            let own = parse("op-pipelines", text)?;
            if text.starts_with("func.func") {
                stages = own;
            }
        }
        match stages.iter().find(|stage| !["", "func.func"].contains(&stage.pass.anchor)) {
            Some(stage) => Err(format!("the inliner cannot run '{}' on a function", stage.pass.flag)),
            None => Ok(Self(stages)),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn run(&self, rw: &mut Rewriter, function: Op) -> PassResult {
        self.0.iter().try_for_each(|stage| (stage.pass.run)(rw, function, &stage.options))
    }
}

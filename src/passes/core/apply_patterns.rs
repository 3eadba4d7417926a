//! Applies the user's PDLL patterns until nothing changes.

use crate::ir::{Op, PassResult, Reason, Severity};
use crate::pdll::{self, Patterns};
use crate::rewrite::{Options, Pass, Rewriter};

pub static PASS: Pass = Pass::new(pdll::PASS_FLAG, "Applies your own patterns, written in PDLL, until nothing changes.", run)
    .explaining(obstacles)
    .differing(
        "MLIR has no such flag: this is `applyPatternsGreedily` with its default settings, so it also folds and erases dead ops. \
         It fails at a rewrite that leaves invalid IR, and when the patterns do not converge. See [patterns.md](patterns.md).",
    );

static ROOT: Reason =
    Reason::new("pass-root", "{0} is the op that the pass runs on, and only what it holds is rewritten");

fn run(rw: &mut Rewriter, root: Op, options: &Options) -> PassResult {
    let patterns = Patterns::of(options);
    if let Some(error) = patterns.and_then(Patterns::error) {
        return Err(rw.error(root, format_args!("the patterns have an error: {}", error.message)));
    }
    match patterns {
        Some(patterns) if !patterns.list.is_empty() => pdll::apply(rw, root, patterns),
        _ => {
            rw.report(root, Severity::Warning, "there are no patterns to apply");
            Ok(())
        }
    }
}

fn obstacles(rw: &mut Rewriter, root: Op, op: Op, options: &Options) {
    if op == root {
        return rw.refuse(ROOT.of(op));
    }
    pdll::refuse_unmatched(rw, op, Patterns::of(options).unwrap_or(&Patterns::default()));
}

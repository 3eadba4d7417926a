//! "Why not?" has a whole and finished answer for every op of every file test and example. `// WHY-NOT: id id` on an op's line pins
//! all the reasons that the file's last pass gives for it.

use crate::dialects::read;
use crate::input::Lines;
use crate::passes::PASSES;
use crate::rewrite::parse_pipeline;
use crate::testing::{files_under, patterns_of, pipeline_of};
use crate::workspace::phrasing::{sentence, to_plain};
use crate::workspace::run::Recording;

#[test]
fn every_op_that_a_pass_leaves_alone_has_a_reason() {
    let mut faults = Vec::new();
    for path in [files_under("tests/passes"), files_under("www/examples")].concat() {
        let text = std::fs::read_to_string(&path).unwrap();
        let (mut ir, lines) = (read(text.clone()).unwrap(), Lines::new(&text));
        let mut stages = parse_pipeline(pipeline_of(&text), &PASSES).unwrap();
        crate::pdll::supply(&mut stages, &crate::pdll::Patterns::compile(&patterns_of(&text)));
        let recording = Recording::record(&mut ir, stages, &mut |_, _| {});
        for (number, pass) in recording.passes.iter().enumerate().filter(|(_, pass)| pass.error.is_none()) {
            let is_last = number + 1 == recording.passes.len();
            recording.journal.seek(&mut ir, pass.changes.start, pass.changes.end);
            for op in ir.walk(ir.root()) {
                let line = ir.offset(op).map_or(1, |at| lines.place(at).0);
                let reasons = recording.why_not(&ir, pass, op);
                let ids: Vec<&str> = reasons.iter().map(|why| why.reason.id).collect();
                let pinned = text.lines().nth(line as usize - 1).unwrap().split_once("// WHY-NOT:");
                let is_pinned_op = is_last && ir.is_from_source(op) && ir.offset(op).is_some();
                let is_unfilled =
                    |why| (0..5).any(|n| to_plain(&sentence(&ir, &pass.names, why)).contains(&format!("{{{n}}}")));
                if (ids.is_empty() && !pass.rewrites.iter().any(|&index| recording.concerns(&ir, index, op)))
                    || ids.contains(&"no-reason-recorded")
                    || (is_pinned_op
                        && pinned.is_some_and(|(_, wanted)| !wanted.split_whitespace().eq(ids.iter().copied())))
                    || reasons.iter().any(is_unfilled)
                {
                    faults.push(format!(
                        "{}:{line}: {} under {}: {ids:?}",
                        path.display(),
                        ir.name(op),
                        pass.stage.pass.flag
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

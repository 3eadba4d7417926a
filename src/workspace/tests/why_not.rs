//! "Why not?" has a whole and finished answer for every op of every file test. `// WHY-NOT: id id` on an op's line pins
//! all the reasons that the file's last pass gives for it.

use crate::dialects::read;
use crate::input::Lines;
use crate::passes::test_files::{files_under, pipeline_of};
use crate::passes::{FAMILIES, PASSES};
use crate::rewrite::parse_pipeline;
use crate::workspace::phrasing::{sentence, to_plain};
use crate::workspace::run::Recording;

#[test]
fn every_op_that_a_pass_leaves_alone_has_a_reason() {
    let mut faults = Vec::new();
    for path in files_under("tests/passes") {
        let text = std::fs::read_to_string(&path).unwrap();
        let (mut ir, lines) = (read(text.clone()).unwrap(), Lines::new(&text));
        let stages = parse_pipeline(pipeline_of(&text), &PASSES).unwrap();
        let recording = Recording::record(&mut ir, stages, &mut |_, _| {});
        let Some(pass) = recording.passes.last().filter(|pass| pass.error.is_none()) else { continue };
        let is_core = FAMILIES[0].passes.iter().any(|core| core.flag == pass.stage.pass.flag);
        recording.journal.seek(&mut ir, 0, pass.changes.end);
        for op in ir.walk(ir.root()).skip(1).filter(|&op| ir.is_from_source(op)) {
            let Some((line, _)) = ir.offset(op).map(|at| lines.place(at)) else { continue };
            let reasons = recording.why_not(&ir, pass, op);
            let ids: Vec<&str> = reasons.iter().map(|why| why.reason.id).collect();
            let pinned = text.lines().nth(line as usize - 1).unwrap().split_once("// WHY-NOT:");
            let is_unfilled =
                |why| (0..5).any(|n| to_plain(&sentence(&ir, &pass.names, why)).contains(&format!("{{{n}}}")));
            if (ids.is_empty() && !pass.rewrites.iter().any(|&index| recording.concerns(&ir, index, op)))
                || (is_core && ids.contains(&"no-reason-recorded"))
                || pinned.is_some_and(|(_, wanted)| !wanted.split_whitespace().eq(ids.iter().copied()))
                || reasons.iter().any(is_unfilled)
            {
                faults.push(format!("{}:{line}: {ids:?}", path.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

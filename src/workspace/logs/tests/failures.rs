use super::*;

const MODULE: &str =
    "module {\n  func.func @f(%a: i32) {\n    %0 = arith.addi %a, %a : i32 loc(\"a.mlir\":2:8)\n    return\n  }\n}\n";

fn has_link(page: &Page, title: &str) -> bool {
    let section = page.screen.inspector.iter().find(|section| section.title == title);
    section.into_iter().flat_map(|section| &section.entries).any(|entry| match entry {
        Entry::Line(text) | Entry::Field(_, text) => {
            text.iter().any(|span| matches!(span, Span::Link(_, Action::Reveal(_))))
        }
        _ => false,
    })
}

#[test]
fn a_failed_log_opens_at_its_op_and_a_remark_links_to_its_own() {
    let log = format!(
        "a.mlir:2:8: remark: costly\n// -----// IR Dump After A (a) //----- //\n{MODULE}\n\n\
         a.mlir:2:8: error: 'arith.addi' op is odd\n// -----// IR Dump After B Failed (b) //----- //\n{MODULE}"
    );
    let mut page = Page::open(&[&log]);
    assert_eq!(page.screen.view.position.step, 1);
    assert!(matches!(page.screen.view.selection, Some(Target::Op(_))));
    assert!(has_link(&page, "Why it failed"));
    page.go(0);
    assert!(has_link(&page, "Remarks") && !has_link(&page, "Why it failed"));
}

#[test]
fn a_reproducer_opens_with_its_pipeline() {
    let open = |pipeline: &str| {
        let resource =
            format!("external_resources: {{ mlir_reproducer: {{ pipeline: \"{pipeline}\", verify_each: true }} }}");
        Page::open(&[&format!("{MODULE}\n{{-#\n  {resource}\n#-}}\n")])
    };
    let options = "max-iterations=10 max-num-rewrites=-1 region-simplify=normal test-convergence=false top-down=true";
    let known = open(&format!("builtin.module(func.func(cse,canonicalize{{  {options}}}))")).screen;
    assert_eq!((known.document.pipeline_error, known.timeline.steps), (None, 3));
    let unknown = open("builtin.module(my-pass{name=\\22x\\22})");
    assert_eq!(unknown.screen.document.pipeline, "builtin.module(my-pass{name=\"x\"})");
    assert!(unknown.screen.document.pipeline_error.as_ref().unwrap().contains("--run-reproducer"));
    assert!(unknown.lines().any(|(_, text)| text.contains("arith.addi")));
}

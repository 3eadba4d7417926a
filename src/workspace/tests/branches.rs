use super::*;

const CALLER: &str = "\
// -----// IR Dump After SCCP (sccp) //----- //
func.func @main(%arg0: i32) -> (i32, memref<2xf32>) {
  %0 = call @helper(%arg0) : (i32) -> i32
  %1 = call @helper(%0) : (i32) -> i32
  %f = constant @other : () -> ()
  call_indirect %f() : () -> ()
  %2 = memref.get_global @table : memref<2xf32>
  %3 = memref.get_global @table : memref<2xf32>
  return %1, %3 : i32, memref<2xf32>
}

// -----// IR Dump After SCCP (sccp) //----- //
func.func @helper(%arg0: i32) -> i32 {
  return %arg0 : i32
}
";

fn branch(page: &mut Page, pipeline: &str) -> String {
    match page.ask(Request::Act(Action::SetPipeline(pipeline.into()), Window::default())) {
        Response::Text(text) => text,
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_pipeline_never_replaces_a_log() {
    let mut page = Page::open(CALLER, "");
    page.act(Action::SetPipeline("csee".into()));
    assert!(page.screen.document.pipeline_error.is_some());
    branch(&mut page, "cse");
    assert_eq!(page.go(1, None).screen.timeline.kind, TimelineKind::Log);
    assert_eq!(page.ask(Request::Text(TextOf::Input)), Response::Text(CALLER.into()));
}

#[test]
fn a_branch_declares_what_the_log_has_not_shown_and_so_can_run() {
    let mut log = Page::open(CALLER, "");
    let text = branch(&mut log, "cse");
    assert!(text.lines().next().unwrap().ends_with(": @helper, @other, @table"), "{text}");
    assert_eq!(text.matches("func.func private @helper(i32) -> i32").count(), 1);
    let mut page = Page::open(&text, "cse");
    assert_eq!((&page.screen.document.diagnostics, &page.screen.document.pipeline_error), (&Vec::new(), &None));
    assert_eq!(page.go(1, None).changes()[0], "old Erased %2 = memref.get_global @table : memref<2xf32>");

    let later = branch(log.go(1, None), "cse");
    assert!(later.lines().next().unwrap().ends_with(": @other, @table"), "{later}");
}

#[test]
fn a_branch_declares_the_functions_of_tensorflows_calls_and_control_flow() {
    let log = r#"// -----// IR Dump After A (a) //----- //
func.func @main(%c: tensor<i1>, %x: tensor<f32>) -> tensor<f32> {
  %0 = "tf.If"(%c, %x) {then_branch = @yes, else_branch = @no, is_stateless = true} : (tensor<i1>, tensor<f32>) -> tensor<f32>
  %1 = "tf.While"(%0) {cond = @again, body = @turn, is_stateless = true} : (tensor<f32>) -> tensor<f32>
  %2 = "tf.PartitionedCall"(%1) {f = @last} : (tensor<f32>) -> tensor<f32>
  return %2 : tensor<f32>
}

// -----// IR Dump After A (a) //----- //
func.func @other() {
  return
}
"#;
    let text = branch(&mut Page::open(log, ""), "cse");
    assert!(text.contains("@again(tensor<f32>) -> tensor<i1>") && text.contains("@no(tensor<f32>) -> tensor<f32>"));
    let page = Page::open(&text, "inline, canonicalize, symbol-dce");
    assert_eq!((&page.screen.document.diagnostics, page.screen.timeline.steps), (&Vec::new(), 4));
}

#[test]
fn a_fork_of_a_module_keeps_its_missing_symbol_missing() {
    let mut page = Page::open("func.func @f() {\n  call @g() : () -> ()\n  return\n}\n", "");
    assert_eq!(page.ask(Request::Text(TextOf::Branch)), page.ask(Request::Text(TextOf::Position)));
}

#[test]
fn a_branch_declares_the_callees_of_llvm_calls() {
    let body = "llvm.func @f(%n: i64) {\n  %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr\n  llvm.return\n}\n";
    let dump = format!("// -----// IR Dump After CSE (cse) //----- //\n{body}\n");
    let text = branch(&mut Page::open(&dump.repeat(2), ""), "cse");
    assert!(text.contains("llvm.func @malloc(i64) -> !llvm.ptr"), "{text}");
    assert_eq!(Page::open(&text, "cse").screen.document.pipeline_error, None);
}

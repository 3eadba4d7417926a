use crate::dumps::Log;
use expect_test::expect;
use std::sync::Arc;

const CONVERSION: &str = "\
Legalizing operation : 'toy.mul' (0x10) {
  %0 = \"toy.mul\"(%a, %b) : (i32, i32) -> i32
  * Fold {
  } -> FAILURE : unable to fold
  * Pattern : 'toy.mul -> ()' {
    ** Insert  : 'toy.shift' (0x20)
    Legalizing operation : 'toy.shift' (0x20) {
      * Pattern Widen : 'toy.shift -> ()' {
        ** Replace Value : 'x' (in region of 'toy.f' (0x30)    } -> SUCCESS : pattern applied successfully
    } -> SUCCESS
    Legalizing operation : 'toy.odd' (0x40) {
    } -> FAILURE : no matched legalization pattern
  } -> FAILURE : failed to legalize generated operation 'toy.odd'(0x40)
  * Pattern Direct<int, 2> : 'toy.mul -> ()' {
    ** Failure : wants : a float
  } -> FAILURE : pattern failed to match
} -> FAILURE : no matched legalization pattern
";

fn log(text: &str) -> Log {
    Log::index(Arc::new(text.into())).unwrap()
}

fn listing(log: &Log, step: usize) -> String {
    let work = log.work(step).unwrap();
    let line = |event: &super::Event| {
        let undone = if event.is_rolled_back { " rolled back" } else { "" };
        format!("{:?} {:?} {} '{}' ×{}{undone}\n", event.pass, event.pattern, event.op, event.words, event.times)
    };
    work.rewrites.iter().map(line).chain(["--\n".into()]).chain(work.refusals.iter().map(line)).collect()
}

#[test]
fn a_conversion_reads_alike_with_tags_and_without() {
    let tagged: String = CONVERSION.lines().map(|line| format!("[dialect-conversion:1] {line}\n")).collect();
    let (tagged, bare) = (log(&tagged.repeat(2)), log(&CONVERSION.repeat(2)));
    assert_eq!(listing(&tagged, 0), listing(&bare, 0));
    assert_eq!(tagged.notes(0).count(), 0);
    expect![[r#"
        Some(0) Some("Widen") toy.shift '' ×1 rolled back
        Some(0) Some("Widen") toy.shift '' ×1 rolled back
        --
        Some(0) None toy.mul 'no matched legalization pattern' ×2
        Some(0) Some("") toy.mul 'failed to legalize generated operation 'toy.odd'' ×2
        Some(0) Some("Direct<int, 2>") toy.mul 'wants : a float' ×2
        Some(0) None toy.odd 'no matched legalization pattern' ×2
    "#]]
    .assert_eq(&listing(&tagged, 0));
    expect![[r#"
        toy.mul  ✗ no matched legalization pattern
          %0 = "toy.mul"(%a, %b) : (i32, i32) -> i32
          fold  ✗ unable to fold
          pattern  ✗ failed to legalize generated operation 'toy.odd'
            Insert : 'toy.shift'
            toy.shift  ✓
              ▶ pattern Widen  ✓
            toy.odd  ✗ no matched legalization pattern
          pattern Direct<int, 2>  ✗ pattern failed to match
            wants : a float"#]]
    .assert_eq(&tagged.outline(&tagged.work(0).unwrap().rewrites[0]));
}

#[test]
fn output_after_a_before_dump_is_that_of_its_pass() {
    let dump = |pass| format!("// -----// IR Dump Before {pass} ({pass}) //----- //\nmodule {{\n}}\n\n\n");
    let fold = "[greedy-rewriter:1] Processing operation : 'toy.add'(0x1) {\n\
                [greedy-rewriter:1] } -> success : operation was folded\n";
    let log = log(&format!("{}{fold}warning: odd\n{}{fold}", dump("a"), dump("b")));
    assert!(log.work(0).is_none());
    assert_eq!(Vec::from_iter(log.work(1).unwrap().rewrites.iter().map(|event| event.pass)), [Some(0), Some(1)]);
    assert_eq!(Vec::from_iter(log.notes(0)), ["warning: odd"]);
}

#[test]
fn a_module_that_quotes_debug_output_is_no_log() {
    assert!(Log::index(Arc::new("// Processing operation : 'toy.add'(0x1) {\nmodule {\n}\n".into())).is_none());
}

#[test]
fn a_trace_gives_the_module_after_each_rewrite_unless_it_is_damaged() {
    let trace = |edit: &str| {
        let lines = ["{\"pass\":{}}", "{\"rewrite\":null}", edit, "+  \"a.c\"() : () -> ()"];
        let dump =
            |when| format!("// -----// IR Dump {when} p: p //----- //\nmodule {{\n  \"a.b\"() : () -> ()\n}}\n\n\n");
        log(&(dump("Before") + &lines.map(|line| format!("[opscope-trace:1] {line}\n")).concat() + &dump("After")))
    };
    assert_eq!(trace("@ 2 1").module_after_rewrite(1, 1).unwrap(), "module {\n  \"a.c\"() : () -> ()\n}\n");
    assert_eq!(trace("@ 2 1").module_after_rewrite(1, 2), None);
    assert_eq!(trace("@ 2 1  ").module_after_rewrite(1, 1), trace("@ 2 1").module_after_rewrite(1, 1));
    for damaged in ["@ 0 1", "@ 9 1", "@ 2 18446744073709551615", "@ 2", "?"] {
        assert_eq!(trace(damaged).module_after_rewrite(1, 1), None, "{damaged}");
    }
}

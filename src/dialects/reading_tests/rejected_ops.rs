//! Each line of a `rejected-….txt` is a faulty op, then `=>` and words from its error.

use crate::dialects::read;
use crate::input::Lines;

/// Puts each op on the second line, between the header and the footer.
fn assert_refused(header: &str, cases: &str, footer: &str) {
    for case in cases.lines() {
        let (op, words) = case.split_once(" => ").unwrap();
        let text = format!("{header}\n{op}\n{footer}");
        let error = read(text.clone()).err().unwrap_or_else(|| panic!("accepted: {op}"));
        assert!(error.message.contains(words), "{op}\ngave: {}", error.message);
        assert_eq!(Lines::new(&text).place(error.at).0, 2, "{op}");
    }
}

#[test]
fn faulty_ops_are_refused_on_their_line() {
    const HEADER: &str = "func.func @f(%p: i1, %i: index, %x: f32, %m: memref<4xf32>, %t: tensor<4xf32>) {";
    assert_refused(HEADER, include_str!("../../../tests/syntax/rejected-ops.txt"), "return\n}");
}

#[test]
fn faulty_low_level_ops_are_refused_on_their_line() {
    const HEADER: &str = "module attributes {gpu.container_module} { \
        llvm.func @take(i32) llvm.func @print(...) llvm.mlir.global @global() : i32 \
        gpu.module @k { gpu.func @k(%a: f32) kernel { gpu.return } } \
        llvm.func @f(%p: !llvm.ptr, %n: i32, %x: f32, %s: !llvm.struct<(i32, f32)>) { \
        %i = index.constant 1 %t = arith.constant dense<1> : tensor<4xi32>";
    assert_refused(HEADER, include_str!("../../../tests/syntax/rejected-low-level-ops.txt"), "llvm.return\n} }");
}

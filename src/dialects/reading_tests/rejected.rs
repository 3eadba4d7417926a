//! Faulty input is refused at its place, for its cause.

use super::describe;
use crate::dialects::{read, read_tolerantly};

#[track_caller]
fn assert_rejected(text: &str, wanted: &str) {
    let error = describe(text, &read(text.to_owned()).err().unwrap_or_else(|| panic!("accepted: {text}")));
    assert!(error.contains(wanted), "{text}\nwanted: {wanted}\ngot: {error}");
    assert_eq!(read_tolerantly(text.to_owned()).1.first().map(|first| describe(text, first)), Some(error));
}

#[test]
fn faulty_attributes_and_types() {
    for (attr, wanted) in [
        ("128 : si8", "out of range"),
        ("-129 : i8", "out of range"),
        ("-3 : ui16", "negative integer literal"),
        ("2 : bf16", "add a trailing dot"),
        ("-0x3C00 : f16", "leading minus"),
        ("0x10000 : f16", "out of range"),
        ("2.5 : index", "floating point value not valid"),
        (r#""\x""#, "unknown escape"),
        ("{b, a, b = 1}", "duplicate key 'b'"),
        ("array<i4: 1>", "multiple of 8"),
        ("array<i32:>", "expected an integer"),
        ("dense<[1, [2]]> : tensor<2xi8>", "ranks are not consistent"),
        ("dense<[1, 2]> : tensor<1x2xi8>", "does not match type"),
        ("dense<true> : tensor<i8>", "expected i1 type"),
        ("dense<> : tensor<1xi8>", "parsed zero elements"),
        (r#"dense<"0x0g"> : tensor<1xi8>"#, "hex digits"),
        (r#"dense<"0x0102"> : tensor<3xi8>"#, "hex data size"),
        ("sparse<[[0, 2]], [1]> : tensor<2x2xi8>", "not contained"),
        ("affine_map<(i)[n] -> (n mod i)>", "non-affine"),
        ("affine_set<(i) : (i > 0)>", "affine constraint"),
        ("#t.a<(>)", "unbalanced '('"),
        ("vector<2xtensor<f32>>", "invalid element type for vector"),
        ("memref<2xf32, 1, 2>", "multiple memory spaces"),
        ("memref<2xf32, affine_map<(i, j) -> (i)>>", "layout mismatch"),
        ("tensor<99999999999999999999xf32>", "invalid dimension"),
        ("loc(#nowhere)", "never defined"),
    ] {
        assert_rejected(&format!("\"t.op\"() {{a = {attr}}} : () -> ()"), wanted);
    }
}

#[test]
fn faulty_structure() {
    for (body, wanted) in [
        ("\"t.use\"(%x) : (i8) -> ()\nreturn", "2:9: use of undeclared SSA value name '%x'"),
        ("\"t.use\"(%a#1) : (i8) -> ()\nreturn", "2:9: reference to invalid result number"),
        ("\"t.use\"(%a) : (i9) -> ()\nreturn", "2:9: use of value '%a' expects different type"),
        ("%a = \"t.def\"() : () -> i8\nreturn", "2:1: redefinition of SSA value '%a'"),
        ("%x:2 = \"t.def\"() : () -> i8\nreturn", "2:1: operation defines 1 results but was provided 2"),
        ("\"t.use\"(%x) : (i8) -> ()\n%x = \"t.def\"() : () -> i8\nreturn", "2:1: operand #0 does not dominate"),
        ("\"t.jump\"()[^gone] : () -> ()", "2:12: reference to an undefined block"),
        ("return\n^b:\nreturn\n^b:\nreturn", "5:1: redefinition of block '^b'"),
        ("tf.ReadVariableOp %a\nreturn", "2:1: 'tf.ReadVariableOp' has no custom assembly form"),
        ("retrun", "2:1: custom op 'retrun' is unknown"),
        ("return %a : i8", "2:1: 'func.return' op has 1 operands"),
        ("toy.op (%a\nreturn", "2:8: this '(' is never closed"),
        ("toy.op %typo\nreturn", "2:8: use of undeclared SSA value name '%typo'"),
        ("§\nreturn", "2:1: unexpected character"),
    ] {
        assert_rejected(&format!("func.func @f(%a: i8) {{\n{body}\n}}"), wanted);
    }
}

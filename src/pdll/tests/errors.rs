//! Texts that are refused. `‸` stands where the error must be.

use crate::pdll::Patterns;

const ARITH: &str = "#include \"mlir/Dialect/Arith/IR/ArithOps.td\"\n";

#[rustfmt::skip]
pub const REFUSED: &[(&str, &str)] = &[
    ("‸let x: Value;", "expected a `Pattern`"),
    ("‸#define X", "unknown directive"),
    ("#include ‸\"Nowhere.td\"", "names no dialect"),
    ("#include ‸\"more.pdll\"", "one text"),
    ("Pattern => erase op<a.b>(‸%x);", "plain names"),
    ("Pattern => erase op<a.b> {s = attr<‸\"open};", "to end the string"),
    ("Pattern => erase op<‸\"a.b\">;", "without quotes"),
    ("Pattern with benefit(‸40000) => erase op<a.b>;", "32767"),
    ("Pattern with recursion, ‸recursion => erase op<a.b>;", "twice"),
    ("Pattern { let a = op<a.b> ‸erase a; }", "expected `;`"),
    ("Pattern { let a = ‸b; erase a }", "undefined"),
    ("Constraint C(v: Value) -> (a: Value, ‸a: Value) => (v, v);", "already been defined"),
    ("‸Pattern { let a = op<a.b>; }", "to end with"),
    ("Pattern { erase op<a.b>; ‸let v: Value; }", "no statement may follow"),
    ("Pattern => ‸op<a.b>;", "expected `erase`"),
    ("Pattern P => erase op<a.b>; Pattern ‸P => erase op<a.c>;", "already been defined"),
    ("Pattern => erase op<a.b>(x: Value, ‸x: Value);", "write just `x`"),
    ("Pattern => replace op<a.b>(first: Value) with ‸frist;", "did you mean 'first'"),
    ("Pattern { let r = op<a.b>(x: Value); ‸HasOneUse(x); erase r; }", "Constraint HasOneUse(value: Value);"),
    ("Pattern { let ‸x; erase op<a.b>; }", "needs a constraint"),
    ("Pattern { let x: [Value, ‸Attr]; erase op<a.b>(x); }", "cannot be both"),
    ("Pattern { let x: Value<‸_: Attr>; erase op<a.b>(x); }", "expected `Type`"),
    ("Pattern { let ‸x: Value; erase op<a.b>; }", "nothing in the pattern uses"),
    ("‸Pattern { let x: Value; replace op<a.b> with x; }", "connects with its root"),
    ("Pattern => rewrite op<a.b> with { op<a.c>(‸y: Value); };", "has no value"),
    ("Pattern => erase ‸_: Value;", "expected an `Op`"),
    ("Pattern => replace op<a.b> with ‸attr<\"1\">;", "not `Attr`"),
    ("Pattern => replace op<a.b> with op<‸>;", "a name for the new op"),
    ("Pattern => erase op<a.b> {k = ‸attr<\"1 :\">};", "not an attribute"),
    ("Pattern => erase op<a.b> -> (‸type<\"i32 i32\">);", "not a type"),
    ("Pattern => erase op<a.b>(‸(x: Value, y: Value));", "only a rewrite"),
    ("Pattern { let a = op<a.b>; replace op<a.c>(a) with ‸a.out; }", "after an `#include`"),
    ("Pattern { let t = (a = x: Value, ‸a = x); erase op<a.b>(x); }", "already has"),
    ("Constraint C() { ‸erase op<a.b>; }", "cannot erase"),
    ("Constraint C() -> Value { let v: Value; ‸}", "no `return`"),
    ("Constraint C(v: Value) {} Pattern => erase op<a.b>(‸C());", "takes 1, but is given 0"),
    ("Constraint C(v: Value) {} Pattern { let r = op<a.b>(x: Value); not ‸C(x); erase r; }", "negated"),
    ("Constraint C(v: Value) {} Pattern => rewrite op<a.b>(x: Value) with { ‸C(x); };", "rewriting half"),
    ("Rewrite R() {} Pattern { ‸R(); erase op<a.b>; }", "matching half"),
    ("Constraint C(v: Value) => ‸C(v);", "undefined reference"),
    ("Constraint ‸IsSmall(v: Value) [{ return success(); }];", "`IsSmall` is native C++"),
    ("Rewrite ‸Build(v: Value) -> Op;", "`Build` is native C++"),
    ("Constraint ‸HasOneUse(op: Op);", "is declared as"),
];

#[rustfmt::skip]
const REFUSED_WITH_ARITH: &[(&str, &str)] = &[
    ("Pattern => erase ‸op<arith.addi>(a: Value, b: Value, c: Value);", "(lhs, rhs), but is given 3"),
    ("Pattern { let s = op<arith.addi>; replace s with ‸s.lhs; }", "by their position"),
    ("Pattern { let s = op<arith.addi>; replace op<a.b>(s) with ‸s.sum; }", "its results are (result)"),
    ("Pattern => erase op<arith.addi>(‸op<arith.mului_extended>, b: Value);", "several results"),
];

#[test]
fn each_error_has_its_place_and_its_cause() {
    let plain = REFUSED.iter().map(|&(text, words)| (text.to_owned(), words));
    for (marked, words) in
        plain.chain(REFUSED_WITH_ARITH.iter().map(|&(text, words)| (format!("{ARITH}{text}"), words)))
    {
        let patterns = Patterns::compile(&marked.replace('‸', ""));
        let error = patterns.error().unwrap_or_else(|| panic!("accepted: {marked}"));
        assert!(error.message.contains(words), "{marked}: {}", error.message);
        assert_eq!(Some(error.at as usize), marked.find('‸'), "{marked}: {}", error.message);
        assert!(patterns.list.is_empty());
    }
}

#[test]
fn a_misspelt_op_of_a_known_dialect_gets_a_warning() {
    let patterns = Patterns::compile("Pattern => erase op<arith.adi>;");
    assert!(patterns.error().is_none() && patterns.diagnostics[0].message.contains("did you mean 'arith.addi'"));
}

#[test]
fn what_mlir_takes_for_a_range_gets_a_warning() {
    for (text, is_doubted) in [
        ("Pattern => erase op<a.add>(op<a.mul>, _: Value);", true),
        ("Pattern => erase op<a.add>(op<a.mul>.0, op<a.mul>);", false),
        ("Pattern => erase op<arith.addi>(op<a.mul>, _: Value);", false),
        ("Pattern => erase op<a.use>(op<arith.mului_extended>.low);", true),
        ("Pattern => erase op<a.use>(op<arith.mului_extended>.high);", false),
    ] {
        let patterns = Patterns::compile(&format!("{ARITH}{text}"));
        assert_eq!((patterns.list.len(), patterns.diagnostics.len()), (1, usize::from(is_doubted)), "{text}");
    }
}

#[test]
fn an_include_names_its_dialect() {
    for (path, dialect) in [
        ("mlir/Dialect/ControlFlow/IR/ControlFlowOps.td", "cf"),
        ("mlir/Dialect/LLVMIR/NVVMOps.td", "nvvm"),
        ("mlir/Dialect/LLVMIR/LLVMIntrinsicOps.td", "llvm"),
        ("mlir/Dialect/Linalg/IR/LinalgStructuredOps.td", "linalg"),
        ("mlir/Dialect/SparseTensor/IR/SparseTensorOps.td", "sparse_tensor"),
        ("tensorflow/compiler/mlir/tensorflow/ir/tf_ops.td", "tf"),
    ] {
        assert_eq!(Patterns::compile(&format!("#include \"{path}\"")).included, [dialect]);
    }
}

#[test]
fn texts_past_a_limit_are_refused_by_its_name() {
    let doubling = (1..40).map(|n| format!("Constraint C{n}(v: Value) {{ C{0}(v); C{0}(v); }}\n", n - 1));
    let chain = (1..200).map(|n| format!("Constraint C{n}(v: Value) => C{}(v);\n", n - 1));
    let first = "Constraint C0(v: Value) {}\n".to_owned();
    for (text, words) in [
        (format!("Pattern => erase {}", "op<a.b>(".repeat(5000)), "64 levels"),
        (format!("Pattern => erase x{};", ".0".repeat(5000)), "64 levels"),
        (format!("Pattern => {}", "rewrite _: Op with {".repeat(5000)), "64 levels"),
        (first.clone() + &chain.collect::<String>(), "64 levels"),
        (first + &doubling.collect::<String>(), "300000 expressions"),
        (format!("Pattern => erase op<a.b>({}_: Value);", "_: Value, ".repeat(3000)), "2000 parts"),
        (" ".repeat(300_000), "256 KB"),
    ] {
        let message = Patterns::compile(&text).error().unwrap().message.clone();
        assert!(message.contains(words), "{message}");
    }
}

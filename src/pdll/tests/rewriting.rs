//! What patterns do to a module, and what they say when they do not.

use super::run;
use crate::pdll::Patterns;
use crate::rewrite::EventKind;
use crate::syntax::{Names, PrintOptions, print_to_string};
use crate::workspace::phrasing::{sentence, to_plain};

/// One function, for all the patterns here.
pub const MODULE: &str = r#"func.func @f(%a: i32, %b: i32) -> (i32, i32) {
  %neg = "t.neg"(%a) {mode = "fast", by = 2 : i32} : (i32) -> i32
  %pair:2 = "t.split"(%neg) : (i32) -> (i32, i32)
  %sum = arith.addi %pair#1, %b : i32
  %all = "t.join"(%sum, %a, %b) : (i32, i32, i32) -> i32
  "t.log"(%sum) : (i32) -> ()
  return %all, %pair#0 : i32, i32
}"#;

/// Each with a line of the result.
#[rustfmt::skip]
pub const APPLIED: &[(&str, &str)] = &[
    ("Pattern => replace op<t.neg>(x: Value) with x;", r#""t.split"(%a)"#),
    ("Pattern => replace op<t.split>(x: Value) with (x, op<t.zero> -> (type<\"i32\">));", "return %all, %neg"),
    ("Pattern => replace op<t.join>(head: Value, tail: ValueRange) with op<t.cat>(tail, head);", r#""t.cat"(%a, %b, %sum)"#),
    ("Pattern => replace op<t.join>(x: Value, rest: ValueRange) -> (ts: TypeRange) with op<t.cat>((rest, x, x)) -> (ts);",
        r#""t.cat"(%a, %b, %sum, %sum)"#),
    ("Pattern { let t: Type; replace op<t.neg>(x: Value<t>) {by = k: Attr<t>} with op<t.mul>(x) {\"a.k\" = k, exact}; }",
        r#""t.mul"(%a) {a.k = 2 : i32, exact}"#),
    ("Pattern { let s = op<t.split>(x: Value); replace op<arith.addi>(s.1, y: Value) with op<arith.subi>(x, y); }",
        "arith.subi %neg, %b"),
    ("Pattern => replace op<t.neg>(x: Value) with op<arith.extui>(op<arith.cmpi>(x, op<t.c> -> (type<\"i32\">)) {predicate = attr<\"0\">});",
        "arith.cmpi eq, %a"),
    ("Constraint Parts(o: Op) -> (low: Value, high: Value) => (o.0, o.1);
      Rewrite Twice(v: Value) => op<arith.muli>(v, v);
      Pattern { let parts = Parts(op<t.split>); replace op<arith.addi>(parts.high, _: Value) with Twice(parts.low); }",
        "arith.muli %pair#0, %pair#0"),
    ("Pattern { let sum = op<arith.addi>; let log = op<t.log>(sum); let root = op<t.join>(sum.0, x: Value, _: Value);
      rewrite root with { erase log; replace root with x; }; }", "return %a, %pair#0"),
    ("Constraint HasOneUse(v: Value);
      Pattern => replace op<t.split>(x: [Value, Constraint(v: Value) { HasOneUse(v); }]) with (x, x);", "arith.addi %neg, %b"),
    ("Pattern => replace op<t.neg> with op<t.low>; Pattern with benefit(1) => replace op<t.neg> with op<t.high>;", "t.high"),
    ("Pattern => replace op<> {mode = attr<[{\"fast\"}]>} with op<t.any>;", "t.any"),
];

#[test]
fn patterns_rewrite_and_can_be_undone() {
    for (text, wanted) in APPLIED {
        let patterns = Patterns::compile(text);
        assert_eq!(patterns.error(), None, "{text}");
        let (mut ir, journal, outcome) = run(&patterns, MODULE);
        outcome.unwrap_or_else(|error| panic!("{text}: {}", error.message));
        let options = PrintOptions { keep_names: true, ..PrintOptions::default() };
        let printed = print_to_string(&ir, options);
        assert!(printed.contains(wanted), "{text}\n{printed}");
        journal.seek(&mut ir, journal.changes.len(), 0);
        assert_eq!(
            print_to_string(&ir, options),
            print_to_string(&crate::dialects::read(MODULE.to_owned()).unwrap(), options)
        );
    }
}

#[test]
fn a_miss_names_the_first_part_that_fails() {
    for (matching, part, words) in [
        ("op<t.split>(op<t.abs>)", "op<t.abs>", "%neg comes from t.neg, not from t.abs"),
        ("op<t.neg>(op<t.neg>)", "op<t.neg>", "%a is a block argument, not the result of t.neg"),
        ("op<t.neg>()", "op<t.neg>()", "the number of operands of %neg is 1, not 0"),
        ("op<t.split> -> (_: Type)", "op<t.split> -> (_: Type)", "the number of results of %pair is 2, not 1"),
        ("op<t.neg> {exact}", "exact", "%neg has no attribute 'exact'"),
        ("op<t.neg> {by = attr<\"2\">}", "by = attr<\"2\">", "the attribute 'by' of %neg is 2 : i32, not 2 : i64"),
        ("op<t.neg>(_: Value<type<\"f32\">>)", "type<\"f32\">", "%a has the type i32, not f32"),
        ("op<t.join>(_: Value, x: Value, x)", "x", "%all uses %b where the pattern asks for %a again"),
        (
            "op<arith.addi>(op<t.split>.0, _: Value)",
            "op<t.split>.0",
            "%sum uses %pair#1, which is another result of that op",
        ),
        (
            "op<t.join>(op<arith.addi>, _: ValueRange)",
            "op<arith.addi>",
            "the operands of %all from %sum on are not just the results of one op; `.0` after an op means one result",
        ),
        ("op<t.log>(_: HasOneUse)", "HasOneUse", "%sum does not have exactly one use"),
    ] {
        let text = format!("Constraint HasOneUse(v: Value); Pattern P => erase {matching};");
        let patterns = Patterns::compile(&text);
        let (ir, journal, _) = run(&patterns, MODULE);
        let refusal = journal.events.iter().find(|it| it.kind == EventKind::Refusal && it.why.pattern() == Some("P"));
        let why = &refusal.unwrap_or_else(|| panic!("{text}")).why;
        let said = to_plain(&sentence(&ir, &Names::kept(&ir), why));
        assert_eq!(said.split_once("does not match P: ").unwrap().1, words);
        let span = patterns.list[0].bind(&ir, crate::rewrite::subject(&ir, why).unwrap()).err().unwrap().span;
        assert_eq!(&text[span.start as usize..span.end as usize], part);
    }
}

#[test]
fn a_wrong_rewrite_stops_the_pass_at_its_step() {
    for (text, rewrites, words) in [
        (
            "Pattern P => replace op<t.split>(x: Value) with (x, op<t.c> -> (type<\"f32\">));",
            1,
            "P leaves IR that does not verify: 'arith.addi'",
        ),
        ("Pattern P => replace op<t.join> with op<t.c> -> (type<\"f32\">);", 1, "P leaves IR that does not verify"),
        ("Pattern P => replace op<t.neg>(x: Value) with op<arith.addf>(x, x);", 1, "'arith.addf'"),
        ("Pattern P { let r = op<t.neg>; replace r with op<t.abs>(r); }", 1, "does not dominate"),
        (
            "Pattern P => replace op<func.return> with op<arith.constant> {value = attr<\"1\">};",
            1,
            "one value for each result",
        ),
        ("Pattern P => erase op<t.neg>;", 0, "whose result 't.split' still uses"),
        ("Pattern P => replace op<t.split>(x: Value) with x;", 0, "which has 2, but gives 1"),
        (
            "Pattern P => replace op<t.neg>(x: Value) with op<t.a>(op<t.b>(x));",
            1,
            "must state the result types of 't.b'",
        ),
        ("Pattern P { let r = op<t.log>; rewrite r with { erase r; erase r; }; }", 1, "already erased"),
        (
            "Pattern P => replace op<arith.addi>(x: Value, y: Value) with op<arith.addi>(y, x);",
            2,
            "never converge: after P, then P,",
        ),
        (
            "Pattern A => replace op<t.neg> with op<t.abs>; Pattern B => replace op<t.abs> with op<t.neg>;",
            3,
            "after B, then A,",
        ),
        ("Pattern P => rewrite op<t.log> with { op<t.note>; };", 1, "never converge"),
        (
            "Pattern P => replace op<t.neg>(x: Value) -> (t: Type) with op<t.neg>(op<t.abs>(x) -> (t));",
            82,
            "P still matches",
        ),
    ] {
        let (_, journal, outcome) = run(&Patterns::compile(text), MODULE);
        let message = outcome.err().unwrap_or_else(|| panic!("{text}")).message;
        assert!(message.contains(words), "{text}: {message}");
        assert_eq!(journal.events.iter().filter(|event| event.kind == EventKind::Rewrite).count(), rewrites, "{text}");
    }
}

#[test]
fn a_type_that_unknown_syntax_hides_is_neither_compared_nor_copied() {
    for text in [
        "Pattern => replace op<toy.neg>(x: Value) with op<toy.abs>(x);",
        "Pattern { let t: Type; replace op<toy.neg>(x: Value<t>) -> (t) with x; }",
    ] {
        let module = "toy.func @f() {\n  %a = toy.input\n  %b = toy.neg %a\n  toy.return %b\n}";
        let (_, journal, outcome) = run(&Patterns::compile(text), module);
        let reasons: Vec<_> = journal.events.iter().map(|event| event.why.reason.id).collect();
        assert!(outcome.is_ok() && reasons == ["pattern-unknown-syntax"], "{text}: {reasons:?}");
    }
}

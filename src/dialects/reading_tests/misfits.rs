//! Names that are misspelt, and syntax of other versions.

use crate::dialects::{read, read_tolerantly, read_with_warnings};
use crate::ir::{Code, Severity};
use crate::syntax::{PrintOptions, print_to_string};

fn in_function(body: &str) -> String {
    format!("func.func @f(%a: i32, %i: index, %v: vector<4xf32>) {{\n{body}\nreturn\n}}")
}

/// Each diagnostic's severity, code, the word that it stands on, and message.
fn said(body: &str) -> Vec<(Severity, Code, String, String)> {
    let text = in_function(body);
    let word = |at: u32| text[at as usize..].split([' ', '\n', '<', '>']).next().unwrap().to_owned();
    read_tolerantly(text.clone()).1.into_iter().map(|it| (it.severity, it.code, word(it.at), it.message)).collect()
}

#[test]
fn a_misspelt_name_gets_a_warning_with_the_likely_one_ahead_of_what_follows() {
    for (body, word, advice) in [
        ("%b = arith.mul %a, %a : i32", "arith.mul", "'arith.mulf' or 'arith.muli'?"),
        ("%b = airth.muli %a, %a : i32", "airth.muli", "'arith.muli'?"),
        ("%b = \"vector.fam\"(%v) : (vector<4xf32>) -> i32", "\"vector.fam\"(%v)", "'vector.fma'?"),
        ("scf.fro %k = %i to %i step %i { scf.yield }", "scf.fro", "'scf.for'?"),
    ] {
        let (severity, code, found, message) = &said(body)[0];
        assert_eq!((*severity, *code, &**found), (Severity::Warning, Code::UnknownOp, word));
        assert!(message.ends_with(advice), "{message}");
    }
    assert_eq!(said("scf.fro %k = %i to %i step %i { scf.yield }")[1].1, Code::Invalid);
}

#[test]
fn other_dialects_are_not_taken_for_slips() {
    assert_eq!(said("ttng.local_load %a\ntts.load %a\ntransform.mine.tile %a\nmy.addi %a"), []);
}

#[test]
fn one_more_keyword_in_a_core_op_is_a_warning_in_the_page_and_an_error_for_opt() {
    for body in ["%b = arith.extui %a nneg : i32 to i64", "%b = arith.negf %v fastmath<swift> : vector<4xf32>"] {
        assert!(matches!(said(body)[..], [(Severity::Warning, Code::UnknownSyntax, ..)]), "{:?}", said(body));
        assert!(read(in_function(body)).is_err());
    }
    assert_eq!(said("%b = arith.addi %a, %a i32")[0].0, Severity::Error);
}

#[test]
fn another_versions_syntax_in_any_other_dialect_is_kept_with_one_warning() {
    let line = "vector.fma %v, %v, %v rounding(up) : vector<4xf32>";
    let (ir, warnings) = read_with_warnings(in_function(&format!("%b = {line}\n%c = {line}")));
    assert_eq!(warnings.iter().map(|it| it.code).collect::<Vec<_>>(), [Code::UnknownSyntax]);
    let printed = print_to_string(&ir.unwrap(), PrintOptions { keep_names: true, ..PrintOptions::default() });
    assert_eq!(printed.matches(line).count(), 2);
}

#[test]
fn a_wrong_name_stays_an_error_in_any_dialect() {
    assert_eq!(said("%b = vector.fma %v, %v, %gone : vector<4xf32>")[0].1, Code::Name);
}

#[test]
fn a_property_wins_over_an_attribute_and_a_later_alias_may_name_another() {
    let text = "\"arith.constant\"() <{value = 1 : i32}> {value = 2 : i32} : () -> i32 loc(#b)\n\
                #note = \"n\"\n#a = loc(fused<#note>[\"x\"])\n#b = #a";
    let printed =
        print_to_string(&read(text.to_owned()).unwrap(), PrintOptions { locations: true, ..Default::default() });
    assert!(printed.contains("arith.constant 1 : i32") && printed.contains("fused<\"n\">"), "{printed}");
}

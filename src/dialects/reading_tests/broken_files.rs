//! A broken file gives its errors and all the rest.

use super::{describe, outline};
use crate::dialects::read_tolerantly;
use expect_test::{Expect, expect};

fn check(text: &str, expected: Expect) {
    let (ir, errors) = read_tolerantly(text.to_owned());
    expected.assert_eq(&(errors.iter().map(|error| describe(text, error) + "\n").collect::<String>() + &outline(&ir)));
}

#[test]
fn a_file_that_is_cut_off() {
    check(
        "func.func @f(%a: i8) {\n  %b = \"t.op\"(%a) ({\n    %c = \"t.inner\"(%a) : (i8) -> i8\n    \"t.use\"(%c",
        expect![[r#"
            4:15: expected ')' to end operand list
            4:12: this '(' is never closed
            builtin.module {0}
              func.func {1}
                t.op 1:14 {0}
                  t.inner 1:14
                  ~t.use 3:5
        "#]],
    );
}

#[test]
fn a_known_op_in_another_spelling_keeps_its_regions() {
    check(
        "func.func @f(%a: i8) async -> i8 {\n  %b = call @f[%a] : i8\n  return %b : i8\n}",
        expect![[r#"
        1:22: expected operation name in quotes, or the end of the op
        2:15: expected '('
        builtin.module {0}
          ~func.func {1}
            ~func.call 1:14
            func.return 2:3
    "#]],
    );
}

#[test]
fn a_fault_after_a_region_leaves_no_uses_behind() {
    let (ir, errors) = read_tolerantly(
        "%a = \"t.def\"() : () -> i8\n\"t.op\"() ({\n  \"t.use\"(%a) : (i8) -> ()\n}) : oops".to_owned(),
    );
    assert_eq!(errors.len(), 1);
    let defined = ir.result(ir.children(ir.root()).next().unwrap(), 0);
    assert_eq!(ir.uses(defined).count(), 1);
}

#[test]
fn ops_stay_known_when_their_locations_are_lost() {
    check(
        "func.func @f() {\n  return loc(#loc1)\n} loc(#loc2)",
        expect![[r#"
        2:14: operation location alias '#loc1' was never defined
        builtin.module {0}
          func.func {0}
            func.return
    "#]],
    );
}

#[test]
fn an_undefined_name_is_not_the_argument_of_a_later_function() {
    check(
        "func.func @f() -> i8 {\n  return %a : i8\n}\nfunc.func @g(%a: i8) {\n  return\n}",
        expect![[r#"
        4:14: region entry argument '%a' is already in use: a use above has no definition
        2:10: use of undeclared SSA value name '%a'
        builtin.module {0}
          func.func {0}
            func.return ?
          func.func {1}
            func.return
    "#]],
    );
}

#[test]
fn stray_lines_and_faulty_aliases_are_skipped() {
    check(
        "#bad = [1,\n  2 3]\n%a = t.first\n}\n%b = t.second %a, %gone\n^b(%c):\nt.third %b",
        expect![[r#"
        2:5: expected ',' or ']'
        3:13: expected operation name in quotes
        5:24: expected operation name in quotes
        5:19: use of undeclared SSA value name '%gone'
        builtin.module {0}
          ~t.first
          ~t.second 3:1 ?
          ~t.third 5:1
    "#]],
    );
}

#[test]
fn an_op_that_breaks_its_table_entry_is_no_longer_known() {
    let (ir, errors) = read_tolerantly("\"func.call_indirect\"() : () -> ()".to_owned());
    assert!(errors[0].message.contains("expected 1 or more operands"));
    assert!(ir.children(ir.root()).all(|op| ir.def(op).is_none()));
}

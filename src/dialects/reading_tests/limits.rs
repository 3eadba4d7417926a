//! Input at a limit is read, and input past one is refused by name.

use super::with_deep_stack;
use crate::dialects::{read, read_tolerantly};
use crate::ir::limits::{MAX_ERRORS, MAX_INT_VALUE_BITS, MAX_NESTING, MAX_RESULTS};
use crate::syntax::{PrintOptions, print_to_string};

fn nested(open: &str, inside: &str, close: &str, depth: usize) -> String {
    open.repeat(depth) + inside + &close.repeat(depth)
}

fn op_with(attr: &str) -> String {
    format!("\"t.op\"() {{a = {attr}}} : () -> ()")
}

#[track_caller]
fn assert_past_limit(text: String) {
    assert!(read(text.clone()).err().expect("accepted").message.contains("limit of"));
    assert!(read_tolerantly(text).1.iter().any(|error| error.message.contains("limit of")));
}

#[test]
fn nesting() {
    with_deep_stack(|| {
        let shapes: [fn(usize) -> String; 10] = [
            |depth| nested("\"t.op\"() ({\n", "", "}) : () -> ()\n", depth),
            |depth| nested("module {\n", "", "}\n", depth),
            |depth| nested("t.op {\n", "", "}\n", depth),
            |depth| op_with(&nested("[", "", "]", depth)),
            |depth| op_with(&nested("{a = ", "1", "}", depth)),
            |depth| op_with(&nested("tuple<", "", ">", depth)),
            |depth| op_with(&format!("loc({})", nested("\"n\"(", "unknown", ")", depth))),
            |depth| op_with(&format!("affine_map<(i) -> ({})>", nested("(", "i", ")", depth))),
            |depth| op_with(&format!("affine_map<(i)[n] -> (i{})>", " floordiv n".repeat(depth))),
            |depth| {
                (0..depth).fold("#a0 = []\n".to_owned(), |text, level| format!("{text}#a{} = [#a{level}]\n", level + 1))
            },
        ];
        for shape in shapes {
            let printed = print_to_string(&read(shape(MAX_NESTING - 5)).unwrap(), PrintOptions::default());
            assert!(read(printed).is_ok());
            assert_past_limit(shape(MAX_NESTING * 3));
        }
    });
}

#[test]
fn aliases_that_double_at_each_step() {
    let doubling =
        |first: &str, next: fn(usize) -> String| (0..80).fold(format!("{first}\n"), |text, level| text + &next(level));
    assert_past_limit(doubling("#a0 = [1]", |level| format!("#a{} = [#a{level}, #a{level}]\n", level + 1)));
    assert_past_limit(doubling("!a0 = i1", |level| format!("!a{} = tuple<!a{level}, !a{level}>\n", level + 1)));
    // Locations share parts in real files too, and print through aliases.
    let locations =
        doubling("#a0 = loc(\"x\")", |level| format!("#a{} = loc(callsite(#a{level} at #a{level}))\n", level + 1));
    let ir = read(locations + "t.op loc(#a80)").unwrap();
    assert!(print_to_string(&ir, PrintOptions { locations: true, ..PrintOptions::default() }).len() < 10_000);
    assert!(ir.children(ir.root()).all(|op| ir.location(op).unwrap().to_string().len() < 100_000));
}

#[test]
fn counts_and_widths() {
    assert!(read(format!("%r:{MAX_RESULTS} = t.op")).is_ok());
    assert_past_limit(format!("%r:{} = t.op", MAX_RESULTS + 1));
    assert_past_limit(format!("%r:{MAX_RESULTS}, %s = t.op"));
    assert_past_limit((0..1000).map(|line| format!("%r{line}:{MAX_RESULTS} = t.op\n")).collect());
    assert_past_limit(op_with(&format!("{} : i9999999", "9".repeat(MAX_INT_VALUE_BITS as usize))));
    assert_past_limit(op_with("dense<-1> : tensor<2xi9999999>"));
    assert_eq!(read_tolerantly("t.op %gone#1, )\n".repeat(MAX_ERRORS * 2)).1.len(), MAX_ERRORS);
}

#[test]
fn faults_at_every_level_do_not_multiply_the_work() {
    with_deep_stack(|| {
        let (ir, errors) = read_tolerantly(nested("\"t.op\"() ({\n", "", "}) : oops\n", 60));
        assert_eq!((ir.walk(ir.root()).count(), errors.len()), (61, 60));
        assert!(ir.op_count() < 60 * 60);
    });
}

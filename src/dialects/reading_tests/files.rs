//! Each `.mlir` file in `tests/syntax` prints as its `.expected` file, and that prints as itself.
//! Where syntax is unknown, an `.outline` file pins what was inferred.
//! Where the custom form hides much, a `.generic` file pins that.

use super::{describe, outline};
use crate::dialects::read;
use crate::input::Lines;
use crate::syntax::{PrintOptions, print_to_string};
use crate::testing::check_each_file;
use expect_test::{expect, expect_file};

#[test]
fn files_print_as_expected() {
    check_each_file("tests/syntax", |path, text| {
        let ir = read(text.to_owned()).unwrap();
        let printed = print_to_string(&ir, PrintOptions::default());
        expect_file![path.with_extension("expected")].assert_eq(&printed);
        assert_eq!(print_to_string(&read(printed.clone()).unwrap(), PrintOptions::default()), printed);
        if path.with_extension("generic").exists() {
            let generic = print_to_string(&ir, PrintOptions { generic: true, ..PrintOptions::default() });
            expect_file![path.with_extension("generic")].assert_eq(&generic);
        }
        if ir.walk(ir.root()).any(|op| ir.inferred_syntax(op).is_some()) {
            expect_file![path.with_extension("outline")].assert_eq(&outline(&ir));
        }
    });
}

#[test]
fn locations_come_from_later_aliases_or_from_the_file() {
    let text = "func.func @f(%a: i1 loc(#call), %b: i1) {\n  toy.op %a loc(#call)\n  return\n}\n\
                #here = loc(\"m.py\":4:2)\n#call = loc(callsite(#here at \"main\"))";
    let mut ir = read(text.to_owned()).unwrap();
    let lines = Lines::new(text);
    ir.locate_in_source("f.mlir", &|at| lines.place(at));
    expect![[r##"
        #loc2 = loc("m.py":4:2)
        #loc3 = loc("main")
        #loc4 = loc("f.mlir":1:33)
        #loc6 = loc(callsite(#loc2 at #loc3))
        module {
          func.func @f(%arg0: i1 loc(callsite(#loc2 at #loc3)), %arg1: i1 loc("f.mlir":1:33)) {
            toy.op %arg0 loc(#loc6)
            return loc(#loc5)
          } loc(#loc1)
        } loc(#loc)
        #loc = loc("f.mlir":0:0)
        #loc1 = loc("f.mlir":1:1)
        #loc5 = loc("f.mlir":3:3)
    "##]]
    .assert_eq(&print_to_string(&ir, PrintOptions { locations: true, ..PrintOptions::default() }));
}

#[test]
fn unknown_ops_define_and_mention_symbols() {
    let ir = read("toy.func private @f(%x: i1) {\n  toy.invoke @g::@h, #toy.ref<@k>\n}".to_owned()).unwrap();
    let ops: Vec<_> = ir.walk(ir.root()).collect();
    assert_eq!((ir.symbol_name(ops[1]), ir.visibility(ops[1])), (Some("f"), "private"));
    assert_eq!(crate::ir::Attr::dict(ir.attrs(ops[2])).to_string(), "{mentioned_symbols = [@g::@h, @k]}");
}

#[test]
fn an_attribute_that_only_bears_the_name_of_a_property_does_not_become_it() {
    let text =
        "llvm.func @f(%a: i32) {\n%0 = llvm.add %a, %a {overflowFlags = #llvm.overflow<nsw>} : i32\nllvm.return }";
    let generic = PrintOptions { generic: true, ..PrintOptions::default() };
    let printed = print_to_string(&read(text.to_owned()).unwrap(), generic);
    assert!(printed.contains("(%arg0, %arg0) {overflowFlags = #llvm.overflow<nsw>} :"), "{printed}");
}

#[test]
fn lines_that_differ_only_in_their_locations_keep_their_own() {
    let endings =
        ["loc(#a)", "loc(#b)", "loc(\"k.py\":3:4)", "loc(fused[#a, #b])", "loc(#a) // loc(#b)", "", "loc(#b)"];
    let ops: String =
        (0..).zip(endings).map(|(n, ending)| format!("%{n} = arith.addi %x, %x : i32 {ending}\n")).collect();
    let text = format!("func.func @f(%x: i32) {{\n{ops}func.return\n}}\n#a = loc(\"a\")\n#b = loc(\"b\")\n");
    let ir = read(text).unwrap();
    let ops = ir.collect_named(ir.root(), "arith.addi").into_iter();
    let locations: Vec<String> = ops.map(|op| ir.location(op).map(|it| it.to_string()).unwrap_or_default()).collect();
    expect![[r#"loc("a") loc("b") loc("k.py":3:4) loc(fused["a", "b"]) loc("a")  loc("b")"#]]
        .assert_eq(&locations.join(" "));
}

#[test]
fn aliases_that_were_read_ahead_count_only_from_their_own_place() {
    let error = |rest: &str| read(format!("\"t.op\"() : () -> () loc(#b)\n{rest}")).err().map(|error| error.message);
    let (run, user) = ("#a = loc(\"a\")\n#b = loc(\"b\"(#a))\n", "\"t.op\"() {at = #a} : () -> ()\n");
    assert_eq!(error(&format!("{run}{user}")), None);
    assert_eq!(error(&format!("{user}{run}")).unwrap(), "undefined symbol alias id 'a'");
    for twice in [format!("{run}#a = loc(unknown)"), format!("#b // hidden\n = loc(unknown)\n{run}")] {
        assert!(error(&twice).unwrap().starts_with("redefinition of attribute alias"), "{twice}");
    }
}

/// Enough functions for two threads, each with a call and a location. One has `odd` for its body.
fn large_module(odd_function: usize, odd: &str) -> String {
    let function = |n| {
        let body = if n == odd_function { odd } else { "call @f0() : () -> ()" };
        format!("  func.func @f{n}() {{\n    {body}\n    return loc(\"f.py\":{n}:1)\n  }}\n")
    };
    (0..4000).map(function).collect()
}

#[test]
fn a_large_module_has_the_faults_that_a_small_one_would() {
    let undominated = "%a = arith.addi %b, %b : i1 %b = arith.constant true";
    for (odd, cause) in [
        ("call @none() : () -> ()", "does not reference a valid function"),
        (undominated, "does not dominate"),
        ("func.return", "must be the last operation"),
    ] {
        for function in [1, 3999] {
            let text = large_module(function, odd);
            let fault = describe(&text, &read(text.clone()).err().unwrap());
            assert!(fault.starts_with(&format!("{}:", 4 * function + 2)) && fault.contains(cause), "{fault}");
        }
    }
}

#[test]
fn the_aliases_of_a_large_module_are_printed_in_order() {
    let mut ir = read(large_module(usize::MAX, "")).unwrap();
    ir.locate_in_source("f.mlir", &|at| (at, 1));
    let printed = print_to_string(&ir, PrintOptions { locations: true, ..PrintOptions::default() });
    let numbers = printed.lines().filter_map(|line| line.strip_prefix("#loc")?.split(' ').next()?.parse::<u32>().ok());
    assert!(numbers.eq(1..=12_000));
}

/// In a text that is long enough, `#loc1` goes by its number, and takes a quicker way than `#pos1`.
#[test]
fn numbered_location_aliases_read_like_any_other() {
    let definitions = "#loc1 = loc(\"a\":1:1)\n#loc12 = loc(callsite(#loc1 at #loc1))\n#loc01 = loc(\"b\")\n";
    let uses = ["#loc1", "#loc12 ", "#loc01", "#loc2", "#loc1a", "#loc3", "#loc1 <x>", "fused[#loc12,#loc1]"];
    for (used, more) in uses.into_iter().flat_map(|used| [(used, ""), (used, "#loc1 = loc(\"again\")\n")]) {
        let padding = " ".repeat(1000);
        let text = format!("#loc3 = 3\n\"a.b\"() : () -> () loc({used})\n{definitions}{more}{padding}");
        let [numbered, named] = [text.clone(), text.replace("#loc", "#pos")].map(|text| match read(text.clone()) {
            Ok(ir) => print_to_string(&ir, PrintOptions { locations: true, ..PrintOptions::default() }),
            Err(error) => describe(&text, &error),
        });
        assert_eq!(numbered.replace("pos", "loc"), named.replace("pos", "loc"), "{used} {more}");
    }
}

//! Each `.mlir` file in `tests/syntax` prints as its `.expected` file, and that prints as itself.
//! Where syntax is unknown, an `.outline` file pins what was inferred.
//! Where the custom form hides much, a `.generic` file pins that.

use super::outline;
use crate::dialects::read;
use crate::input::Lines;
use crate::syntax::{PrintOptions, print_to_string};
use expect_test::{expect, expect_file};
use std::path::{Path, PathBuf};

pub(super) fn mlir_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let files = paths.into_iter().flat_map(|path| if path.is_dir() { mlir_files(&path) } else { vec![path] });
    files.filter(|path| path.extension().is_some_and(|extension| extension == "mlir")).collect()
}

#[test]
fn files_print_as_expected() {
    let paths = mlir_files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/syntax"));
    assert!(!paths.is_empty());
    for path in paths {
        let ir = read(std::fs::read_to_string(&path).unwrap()).unwrap();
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
    }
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

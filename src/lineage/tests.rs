use super::{Ancestry, Basis, follow};
use crate::dumps::Log;
use crate::ir::{Ir, Op};

/// Follows one function through its bodies, one for each step.
fn followed(bodies: &[&str]) -> Ancestry {
    let dump = |body: &&str| {
        let body = body.replace('\n', "\n    ");
        let function =
            format!("  func.func @f(%m: memref<4xf32>, %x: f32, %n: index) {{\n    {body}\n    return\n  }}");
        format!("// -----// IR Dump After P (p) //----- //\nmodule {{\n{function}\n}}\n\n\n")
    };
    let log = Log::index(bodies.iter().map(dump).collect::<String>().into()).unwrap();
    follow(&log, 0, bodies.len() - 1)
}

fn names(ir: &Ir, ops: &[Op]) -> String {
    ops.iter().map(|&op| ir.written_name(op)).collect::<Vec<_>>().join(" ")
}

/// Each op of the last body with its origins.
fn origins(Ancestry { first, last, of }: &Ancestry) -> Vec<String> {
    let body = last.walk(last.root()).skip(2).filter(|&op| last.offset(op).is_some() && !last.is(op, "func.return"));
    body.map(|op| format!("{} < {}", last.written_name(op), names(first, &of[op].origins))).collect()
}

fn named(ir: &Ir, name: &str) -> Op {
    ir.walk(ir.root()).find(|&op| ir.written_name(op) == name).unwrap()
}

#[test]
fn structure_follows_an_op_through_loops_to_branches() {
    let ancestry = followed(&[
        "linalg.fill ins(%x : f32) outs(%m : memref<4xf32>)\n\"t.done\"() : () -> ()",
        "scf.for %i = %n to %n step %n {\n  memref.store %x, %m[%i] : memref<4xf32>\n}\n\"t.done\"() : () -> ()",
        "cf.br ^a(%n : index)\n^a(%i: index):\n%c = arith.cmpi slt, %i, %n : index\ncf.cond_br %c, ^b, ^c\n^b:\n\
         memref.store %x, %m[%i] : memref<4xf32>\n%j = arith.addi %i, %n : index\ncf.br ^a(%j : index)\n^c:\n\
         \"t.done\"() : () -> ()",
    ]);
    let loops = ["cf.br", "arith.cmpi", "cf.cond_br", "memref.store", "arith.addi", "cf.br"];
    let wanted = loops.map(|name| format!("{name} < linalg.fill"));
    assert_eq!(origins(&ancestry), [&wanted[..], &["t.done < t.done".into()]].concat());
    assert_eq!(ancestry.of[named(&ancestry.last, "memref.store")].basis, Basis::Structure);
}

#[test]
fn a_conversion_of_every_op_is_split_by_names_and_by_what_feeds_what() {
    let ancestry = followed(&[
        "%0 = \"hi.load\"() : () -> f32\n%1 = \"hi.addf\"(%0) : (f32) -> f32\n\"hi.store\"(%1) : (f32) -> ()",
        "%p = \"lo.address\"() : () -> i64\n%0 = \"lo.load\"(%p) : (i64) -> f32\n%1 = \"lo.fadd\"(%0) : (f32) -> f32\n\
         %q = \"lo.address\"() : () -> i64\n\"lo.store\"(%1, %q) : (f32, i64) -> ()",
    ]);
    let wanted = [
        "lo.address < hi.load",
        "lo.load < hi.load",
        "lo.fadd < hi.addf",
        "lo.address < hi.store",
        "lo.store < hi.store",
    ];
    assert_eq!(origins(&ancestry), wanted);
}

#[test]
fn locations_overrule_structure_and_a_fused_one_names_each_origin() {
    let ancestry = followed(&[
        "\"hi.a\"() : () -> () loc(\"f\":1:1)\n\"hi.b\"() : () -> () loc(\"f\":2:1)",
        "\"lo.a\"() : () -> () loc(\"f\":2:1)\n\"lo.b\"() : () -> () loc(fused[\"f\":1:1, \"f\":2:1])",
    ]);
    assert_eq!(origins(&ancestry), ["lo.a < hi.b", "lo.b < hi.a hi.b"]);
    assert_eq!(ancestry.of[named(&ancestry.last, "lo.a")].basis, Basis::Locations);
}

#[test]
fn a_duplicate_is_absorbed_and_dead_code_is_not() {
    let Ancestry { first, last, of } = followed(&[
        "%0 = arith.negf %x : f32\n%1 = arith.negf %x : f32\n%2 = math.exp %x : f32\n\"t.use\"(%0, %1) : (f32, f32) -> ()",
        "%0 = arith.negf %x : f32\n\"t.use\"(%0, %0) : (f32, f32) -> ()",
    ]);
    let absorbed: Vec<Op> = last.walk(last.root()).flat_map(|op| of[op].absorbed.clone()).collect();
    assert_eq!(names(&first, &absorbed), "arith.negf");
    assert_eq!(of[named(&last, "arith.negf")].absorbed, absorbed);
}

#[test]
fn an_inlined_op_comes_from_its_original_after_the_callee_is_gone() {
    let function = |name: &str, op: &str| {
        format!("  func.func @{name}(%x: f32) -> f32 {{\n    %0 = {op}\n    return %0 : f32\n  }}\n")
    };
    let (exp, call) = ("math.exp %x : f32", "func.call @g(%x) : (f32) -> f32");
    let modules =
        [function("f", call) + &function("g", exp), function("f", exp) + &function("g", exp), function("f", exp)];
    let dumps = modules.map(|ops| format!("// -----// IR Dump After P (p) //----- //\nmodule {{\n{ops}}}\n\n\n"));
    let Ancestry { first, last, of } = follow(&Log::index(dumps.concat().into()).unwrap(), 0, 2);
    assert_eq!(names(&first, &of[named(&last, "math.exp")].origins), "func.call math.exp");
}

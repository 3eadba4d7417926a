use super::{Trial, Verdict, compare};
use crate::dialects::read;
use crate::ir::Context;

/// Each module is read in a context of its own.
fn verdict_on(before: &str, after: &str, arguments: &[&str]) -> Verdict {
    // SAFETY: all that is made in the context stays in the `Ir`, which keeps it alive.
    let read = |text: &str| unsafe { Context::new() }.enter(|| read(text.to_owned()).unwrap());
    let trial = Trial { arguments: arguments.iter().map(|&text| text.into()).collect(), ..Trial::default() };
    compare(&read(before), &read(after), &trial)
}

fn verdict(before: &str, after: &str) -> String {
    verdict_on(before, after, &[]).to_string()
}

/// A function of `%a` and `%b` that returns `%r`.
fn function(ty: &str, body: &str) -> String {
    format!(
        "func.func @main(%a: {ty}, %b: {ty}) -> {ty} {{\n{}\nreturn %r : {ty}\n}}",
        body.replace(';', &format!(" : {ty}\n"))
    )
}

#[test]
fn a_difference_has_arguments_that_show_it_again() {
    let [divided, shifted] =
        ["%k = arith.constant 2; %r = arith.divsi %a, %k;", "%k = arith.constant 1; %r = arith.shrsi %a, %k;"]
            .map(|body| function("i32", body));
    let Verdict::Differs(found) = verdict_on(&divided, &shifted, &[]) else { panic!() };
    assert_eq!(found.summary, "result 0 was 0 and is -1");
    let again = verdict_on(&divided, &shifted, &Vec::from_iter(found.arguments.iter().map(String::as_str)));
    assert_eq!(again, Verdict::Differs(found));
    assert_eq!(verdict_on(&divided, &shifted, &["7", "0"]), Verdict::Same { sets: 1 });
}

#[test]
fn what_is_undefined_may_become_anything_but_not_the_reverse() {
    let plain = function("i32", "%r = arith.addi %a, %b;");
    let trapping = function("i32", "%q = arith.divui %a, %b; %r = arith.addi %a, %b;");
    let poisoned = function("i32", "%r = arith.addi %a, %b overflow<nsw>;");
    assert!(verdict(&trapping, &plain).contains("the same on") && verdict(&poisoned, &plain).contains("the same on"));
    assert!(verdict(&plain, &trapping).contains("it now traps: arith.divui"));
    assert!(verdict(&plain, &poisoned).contains("and is poison"));
    assert!(
        verdict_on(&trapping, &plain, &["1", "0"]).to_string().contains("the input is undefined on these arguments")
    );
}

#[test]
fn a_bound_that_is_off_by_one_is_found() {
    let clamp = |test| {
        function(
            "i32",
            &format!("%k = arith.constant 7300; %c = arith.cmpi {test}, %a, %k; %r = arith.select %c, %a, %b;"),
        )
    };
    assert!(verdict(&clamp("slt"), &clamp("sle")).contains("and is 7300"));
}

#[test]
fn floats_may_be_reassociated_but_not_changed() {
    let sum = |body: &str| {
        function("f32", &format!("%k = arith.constant 0.1; {body}").replace("%b;", "%b fastmath<reassoc>;"))
    };
    let first = sum("%s = arith.addf %a, %k; %r = arith.addf %s, %b;");
    assert!(verdict(&first, &sum("%s = arith.addf %a, %b; %r = arith.addf %s, %k;")).contains("the same on"));
    assert!(verdict(&first, &first.replace("0.1", "0.101")).contains("something else"));
    let [propagating, quiet] =
        ["maximumf", "maxnumf"].map(|name| function("f32", &format!("%r = arith.{name} %a, %b;")));
    assert!(verdict(&propagating, &quiet).contains("was nan and is"));
}

#[test]
fn what_cannot_be_run_is_not_a_difference_but_an_endless_loop_is() {
    let plain = function("i32", "%r = arith.addi %a, %b;");
    for other in
        [plain.replace("arith.addi %a, %b : i32", "\"x.add\"(%a, %b) : (i32, i32) -> i32"), plain.replace("i32", "i8")]
    {
        assert!(verdict(&plain, &other).contains("is not known"), "{other}");
    }
    assert!(verdict(&plain, &plain.replace("return %r : i32", "cf.br ^a\n^a: cf.br ^a")).contains("now still runs"));
}

const NEGATE: &str = "func.func @main(%a: tensor<2xf32>) -> tensor<2xf32> {
  %r = arith.negf %a : tensor<2xf32>
  return %r : tensor<2xf32>
}";

/// Each form of `NEGATE` is the same, and with a wrong op is not.
#[test]
fn a_signature_may_be_lowered() {
    let each = |to: &str| {
        format!(
            "affine.for %i = 0 to 2 {{ %x = affine.load %a[%i] : memref<2xf32>
             %y = arith.negf %x : f32 affine.store %y, {to}[%i] : memref<2xf32> }}"
        )
    };
    let lanes = |to: &str| {
        format!(
            "%x = llvm.load %a : !llvm.ptr -> vector<2xf32> %y = arith.negf %x : vector<2xf32>
             llvm.store %y, {to} : vector<2xf32>, !llvm.ptr llvm.return"
        )
    };
    let spread =
        |name: &str| format!("%{name}0: !llvm.ptr, %{name}: !llvm.ptr, %{name}1: i64, %{name}2: i64, %{name}3: i64");
    let forms = [
        format!("func.func @main(%a: memref<2xf32>) -> memref<2xf32> {{ {} return %a : memref<2xf32> }}", each("%a")),
        format!("func.func @main(%a: memref<2xf32>) {{ {} return }}", each("%a")),
        format!("func.func @main(%a: memref<2xf32>, %out: memref<2xf32>) {{ {} return }}", each("%out")),
        format!("llvm.func @main(%a: !llvm.ptr, %out: !llvm.ptr) {{ {} }}", lanes("%out")),
        format!("llvm.func @main({}, {}) {{ {} }}", spread("a"), spread("out"), lanes("%out")),
    ];
    for form in forms {
        assert!(verdict(NEGATE, &form).contains("the same on"), "{form}: {}", verdict(NEGATE, &form));
        assert!(verdict(NEGATE, &form.replace("arith.negf", "math.absf")).contains("result 0 at ["), "{form}");
    }
}

#[test]
fn what_is_left_in_a_buffer_or_printed_counts() {
    let storing = "func.func @main(%m: memref<i32>, %a: i32) {
      %b = arith.addi %a, %a : i32 memref.store %a, %m[] : memref<i32> vector.print %a : i32 return }";
    assert!(verdict(storing, &storing.replace("store %a", "store %b")).contains("argument 0 was"));
    assert!(verdict(storing, &storing.replace("print %a", "print %b")).contains("printed number 1 was"));
}

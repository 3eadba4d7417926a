use super::{Case, Search, shrink_module, shrink_pipeline};
use crate::dialects::read;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The result on one line, and the runs of the test.
fn reduce(module: &str, jobs: usize, test: impl Fn(&str) -> bool + Sync) -> (String, usize) {
    assert!(test(module));
    let runs = AtomicUsize::new(0);
    let counting = |case: &Case| {
        runs.fetch_add(1, Relaxed);
        test(&case.module)
    };
    let mut search = Search::new(Case { module: module.into(), passes: Vec::new() }, &counting, jobs, &|_| true);
    shrink_module(&mut search);
    (Vec::from_iter(search.best().module.split_whitespace()).join(" "), runs.load(Relaxed))
}

/// Each candidate must be valid.
fn keeping(words: &[&str], module: &str) -> String {
    let test = |text: &str| {
        read(text.to_owned()).unwrap_or_else(|error| panic!("{} in\n{text}", error.message));
        words.iter().all(|word| text.contains(word))
    };
    let text = reduce(module, 2, test).0;
    text.trim_start_matches("module { ").strip_suffix(" }").unwrap().to_owned()
}

#[test]
fn an_op_comes_out_of_calls_blocks_and_loops() {
    let module = "
      func.func private @inner(%n: index, %x: f32) -> f32 {
        %c1 = arith.constant 1 : index
        %r = scf.for %i = %c1 to %n step %c1 iter_args(%a = %x) -> f32 {
          %e = math.erf %a {note} : f32
          %s = arith.addf %e, %a : f32
          scf.yield %s : f32
        }
        %p = arith.cmpf olt, %r, %x : f32
        cf.cond_br %p, ^a(%r : f32), ^a(%x : f32)
      ^a(%v: f32):
        return %v : f32
      }
      func.func @main(%n: index, %x: f32) -> f32 {
        %0 = call @inner(%n, %x) : (index, f32) -> f32
        return %0 : f32
      }";
    assert_eq!(keeping(&["math.erf"], module), "func.func @inner(%arg0: f32) { %0 = math.erf %arg0 : f32 return }");
    let looping = keeping(&["scf.for"], module);
    assert!(looping.contains("scf.for") && !looping.contains("iter_args") && !looping.contains("arith"), "{looping}");
    let calling = keeping(&["call @inner"], module);
    assert_eq!(calling, "func.func private @inner() func.func @main() { call @inner() : () -> () return }");
    let branching = keeping(&["cf.cond_br"], module);
    assert!(branching.ends_with("(%arg0: i1) { cf.cond_br %arg0, ^bb1, ^bb1 ^bb1: // 2 preds: ^bb0, ^bb0 return }"));
}

#[test]
fn an_unknown_op_loses_operands_results_and_attributes() {
    let module = r#"func.func @f(%a: i32, %b: f32) -> i8 {
        %0:2 = "x.op"(%a, %b) <{size = 700 : i32, spare}> {other = dense<[1, 2]> : tensor<2xi8>} : (i32, f32) -> (i8, i16)
        return %0#0 : i8 }"#;
    assert_eq!(
        keeping(&["x.op", "size"], module),
        r#""x.op"() <{size = 0 : i32}> : () -> ()"#.to_owned().replace("\"x", "func.func @f() { \"x") + " return }"
    );
}

#[test]
fn an_inferred_op_is_cut_by_its_text() {
    let module = "func.func @f(%a: i32, %b: f32) {
  %0 = shop.weigh %a : i32 -> tensor<4xi8>
  shop.basket {
    shop.pay %b, %0 {tip = 15, card} : f32, tensor<4xi8>
    shop.done
  }
  return
}";
    let wanted = "func.func @f(%arg0: tensor<4xi8>) { shop.pay %arg0 {tip = 0} : tensor<4xi8> return }";
    let test = |text: &str| {
        let line = text.lines().find(|line| line.contains("shop.pay")).unwrap_or("");
        line.contains("tip")
            && line.contains(": ")
            && line.ends_with("tensor<4xi8>")
            && line.matches('%').count() == line.matches(['f', 'x']).count()
    };
    assert_eq!(reduce(module, 1, test).0, format!("module {{ {wanted} }}"));
}

#[test]
fn what_printing_loses_is_kept_if_the_test_needs_it() {
    let module = "func.func @f(%a: i32) {\n%dead = arith.muli %a, %a : i32\n%mine = arith.addi %a, %a : i32 // here\nreturn\n}\n";
    for word in ["%mine", "// here"] {
        let (text, _) = reduce(module, 1, |text| text.contains(word));
        assert!(text.contains(word) && !text.contains("muli"), "{text}");
    }
}

#[test]
fn a_module_that_does_not_verify_keeps_its_fault() {
    let module = "func.func @f(%a: i32) {\n%0 = arith.muli %1, %a : i32\n%x = arith.xori %a, %a : i32\n%1 = arith.addi %x, %a : i32\nreturn\n}";
    let is_misplaced = |text: &str| read(text.to_owned()).is_err_and(|error| error.message.contains("dominate"));
    assert!(!reduce(module, 2, is_misplaced).0.contains("xori"));
}

#[test]
fn runs_grow_with_the_logarithm_of_the_size() {
    let name = |number| if number == 317 { "ctpop" } else { "absi" };
    let chain: String =
        (0..500).map(|number| format!("%{} = math.{} %{number} : i32\n", number + 1, name(number))).collect();
    let module = format!("func.func @f(%0: i32) -> i32 {{\n{chain}return %500 : i32\n}}");
    let (text, runs) = reduce(&module, 1, |text| text.contains("ctpop"));
    assert!(!text.contains("absi") && runs < 35, "{runs} runs: {text}");
}

#[test]
fn a_pipeline_keeps_the_passes_that_matter() {
    let test = |case: &Case| ["c", "h"].iter().all(|pass| case.passes.iter().any(|kept| kept == pass));
    let start = Case { module: String::new(), passes: ('a'..='k').map(String::from).collect() };
    let mut search = Search::new(start, &test, 3, &|_| true);
    shrink_pipeline(&mut search);
    assert_eq!(search.best().passes, ["c", "h"]);
}

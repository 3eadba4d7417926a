//! Run: values beside the ops, stepping, and the results of the steps.

use super::*;
use Direction::{Back, Forward};

const SUM: &str = "\
func.func @sum(%n: index, %d: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i32
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%acc = %zero) -> (i32) {
    %wide = arith.index_cast %i : index to i32
    %part = func.call @share(%wide, %d) : (i32, i32) -> i32
    %next = arith.addi %acc, %part : i32
    scf.yield %next : i32
  }
  return %total : i32
}
func.func private @share(%a: i32, %b: i32) -> i32 {
  %q = arith.divsi %a, %b : i32
  return %q : i32
}
func.func private @unused() {
  return
}
";

impl Page {
    fn running(text: &str, pipeline: &str, arguments: &[&str]) -> Self {
        let mut page = Self::open(text, pipeline);
        page.set(|options| {
            options.panel = Panel::Run;
            options.run.arguments = arguments.iter().map(|&text| text.into()).collect();
        });
        page.execute(Execute::Run);
        page
    }

    fn execute(&mut self, action: Execute) -> &mut Self {
        self.act(Action::Execute(action))
    }

    fn executed(&self, part: &str) -> &Executed {
        let line = self.lines().find(|line| !line.old && text_of(line).contains(part));
        line.and_then(|line| line.executed.as_ref()).unwrap_or_else(|| panic!("no {part}: {:?}", self.screen.run))
    }

    /// What stands beside the first line with this text.
    fn beside(&self, part: &str) -> String {
        self.executed(part).values.iter().map(|value| value.text.as_str()).collect::<Vec<_>>().join("; ")
    }

    fn lines_where(&self, holds: fn(&Executed) -> bool) -> Vec<u32> {
        self.lines().filter(|line| line.executed.as_ref().is_some_and(holds)).map(|line| line.number).collect()
    }

    fn current_line(&self) -> u32 {
        self.lines_where(|executed| executed.is_current)[0]
    }

    /// The panel's section of this title, in one line.
    fn said(&self, title: &str) -> String {
        let sections = &self.screen.run.as_ref().unwrap().sections;
        let section =
            sections.iter().find(|it| it.title == title).unwrap_or_else(|| panic!("no {title}: {sections:?}"));
        let entries = section.entries.iter().filter_map(|entry| match entry {
            Entry::Line(text) => Some(to_plain(text)),
            Entry::Field(key, text) => Some(format!("{key}: {}", to_plain(text))),
            Entry::Preformatted(text) => Some(text.clone()),
            _ => None,
        });
        entries.collect::<Vec<_>>().join(" | ")
    }

    fn verdicts(&mut self) -> Vec<String> {
        let Response::Steps(steps) = self.ask(Request::Steps(Window { start: 0, count: 100 })) else { panic!() };
        steps.items.into_iter().filter_map(|step| Some(step.result?.text)).collect()
    }

    fn reopened(&mut self) -> Self {
        let Response::Text(link) = self.ask(Request::Share) else { panic!() };
        Self::opening(Open { link: Some(link), rows: 1000, ..Open::default() })
    }
}

#[test]
fn each_op_shows_its_last_value_and_what_never_ran_is_marked() {
    let mut page = Page::running(SUM, "", &["5", "2 : i32"]);
    assert_eq!(page.beside("@sum"), "%n = 5; %d = 2");
    assert_eq!(page.beside("scf.for"), "%total = 4; %i = 4; %acc = 2");
    assert_eq!((page.beside("%q ="), page.said("Results")), ("2".into(), "4 : i32".into()));
    assert_eq!(page.lines_where(|executed| executed.never_ran), [17, 18, 19]);
    assert_eq!(page.click("%part").section("Computed")[..2], ["ran 5 times", "%part = 2"]);

    page.set(|options| options.run.arguments[0] = "0".into());
    assert_eq!(page.lines_where(|executed| executed.never_ran), [6, 7, 8, 9, 13, 14, 15, 16, 17, 18, 19]);
    page.set(|options| options.run.values = false);
    assert!(page.lines().all(|line| line.executed.is_none()));
}

#[test]
fn stepping_goes_by_op_and_by_round_in_both_directions() {
    let mut page = Page::running(SUM, "", &["3", "1"]);
    page.execute(Execute::To(Some(0)));
    let forward: Vec<u32> = (0..13).map(|_| page.execute(Execute::Op(Forward)).current_line()).collect();
    assert_eq!(forward, [2, 3, 4, 5, 6, 7, 13, 14, 15, 7, 8, 9, 5]);
    // The new round has no values yet.
    assert_eq!((page.beside("scf.for"), page.beside("%next =")), ("%i = 1; %acc = 0".into(), String::new()));
    for _ in 0..5 {
        page.execute(Execute::Op(Back));
    }
    assert_eq!((page.current_line(), page.beside("%q =")), (14, "0".into()));
    page.execute(Execute::Round(Forward)).execute(Execute::Round(Forward));
    assert_eq!((page.current_line(), page.beside("%q =")), (14, "2".into()));
    assert_eq!(page.screen.run.as_ref().unwrap().stepper.as_ref().unwrap().has_round, [true, false]);
    assert_eq!(
        page.said("Call stack"),
        "in func.func @share line 13 | called by %part = func.call line 7 | %total = scf.for line 5, round 3 | \
         in func.func @sum line 1"
    );
    assert_eq!(page.execute(Execute::Round(Back)).beside("%q ="), "1");
}

#[test]
fn a_moment_beyond_the_tape_is_reached_by_running_again() {
    let mut page = Page::running(SUM, "", &["30000", "1"]);
    page.execute(Execute::Op(Back)).execute(Execute::Op(Back)).execute(Execute::Op(Back));
    assert_eq!((page.current_line(), page.beside("%wide =")), (9, "29999".into()));
    assert_eq!(
        (page.beside("%c1 ="), page.execute(Execute::Round(Back)).beside("%wide =")),
        ("1".into(), "29998".into())
    );
    assert_eq!(page.execute(Execute::To(Some(5))).beside("%wide ="), "0");
}

#[test]
fn a_recursion_shows_the_values_of_the_call_in_sight() {
    let text = "\
func.func @fact(%n: i32) -> i32 {
  %one = arith.constant 1 : i32
  %done = arith.cmpi sle, %n, %one : i32
  cf.cond_br %done, ^base, ^more
^base:
  return %one : i32
^more:
  %less = arith.subi %n, %one : i32
  %rest = call @fact(%less) : (i32) -> i32
  %all = arith.muli %n, %rest : i32
  return %all : i32
}";
    let mut page = Page::running(text, "", &["4"]);
    page.execute(Execute::Op(Back)).execute(Execute::Op(Back));
    assert_eq!(["@fact(%n", "%less =", "%all ="].map(|part| page.beside(part)), ["%n = 4", "3", "24"]);
    page.execute(Execute::Round(Back));
    assert_eq!(["@fact(%n", "%less =", "%all ="].map(|part| page.beside(part)), ["%n = 3", "2", "6"]);
}

#[test]
fn a_trap_and_an_unknown_op_are_shown_at_their_lines() {
    let page = Page::running(SUM, "", &["3", "0"]);
    assert_eq!((page.current_line(), page.beside("%q =")), (14, "trap: divides 0 by zero".into()));
    assert!(page.said("Call stack").contains("round 1"));
    assert_eq!(page.lines_where(|executed| executed.never_ran), [8, 9, 11, 15, 17, 18, 19]);

    let page = Page::running(&SUM.replace("arith.addi %acc, %part : i32", "\"my.add\"(%acc) : (i32) -> i32"), "", &[]);
    assert!(page.current_line() == 8 && page.beside("my.add").starts_with("cannot run"));
}

#[test]
fn drawn_arguments_are_those_of_the_first_seed_that_does_not_trap() {
    let text = "func.func @f(%m: memref<?xi32>, %i: index) -> i32 {\n%v = memref.load %m[%i] : memref<?xi32>\nreturn %v : i32\n}";
    let mut page = Page::running(text, "", &[]);
    assert!(page.screen.view.options.run.seed > 0 && page.screen.notice.is_some());
    assert!(page.said("Results").contains("%m now holds"));
    assert!(page.set(|options| options.run.seed = 0).said("Trap").contains("out of bounds"));
}

#[test]
fn a_bad_argument_is_named_and_kept() {
    let page = Page::running(SUM, "", &["3", "1.5"]);
    let errors = page.screen.run.as_ref().unwrap().parameters.iter().map(|parameter| parameter.error.as_deref());
    assert_eq!(errors.collect::<Vec<_>>(), [None, Some("`1.5` is not a number of type i32")]);
    assert!(page.said("Cannot run").starts_with("Argument 2: "));
    assert_eq!(page.screen.view.options.run.arguments, ["3", "1.5"]);
}

#[test]
fn first_nan_is_the_op_that_made_it_and_no_constant() {
    let text = "\
func.func @main(%x: tensor<20x10xf32>) -> tensor<20x10xf32> {
  %unused = stablehlo.constant dense<0x7FC00000> : tensor<f32>
  %spread = stablehlo.broadcast_in_dim %unused, dims = [] : (tensor<f32>) -> tensor<20x10xf32>
  %root = stablehlo.sqrt %x : tensor<20x10xf32>
  %sum = stablehlo.add %root, %x : tensor<20x10xf32>
  return %sum : tensor<20x10xf32>
}";
    let mut page = Page::running(text, "", &["-4"]);
    assert_eq!((page.beside("@main"), page.beside("%sum =")), ("%x = all -4".into(), "all NaN".into()));
    assert_eq!(page.executed("%sum =").values[0].heat.as_ref().unwrap().shades[0].0, "heat-nan");
    assert_eq!(page.execute(Execute::FirstNan).current_line(), 4);
    page.set(|options| options.run.arguments[0] = "4".into());
    assert!(!page.screen.run.unwrap().stepper.unwrap().has_nan);
}

#[test]
fn first_nan_is_found_in_memory_and_in_the_library() {
    let text = "\
func.func @main(%x: memref<2xf32>, %y: memref<2xf32>, %z: memref<2xf32>, %a: f32) {
  %nan = arith.constant 0x7FC00000 : f32
  linalg.fill ins(%nan : f32) outs(%z : memref<2xf32>)
  linalg.copy ins(%z : memref<2xf32>) outs(%y : memref<2xf32>)
  linalg.sqrt ins(%x : memref<2xf32>) outs(%y : memref<2xf32>)
  %log = call @logf(%a) : (f32) -> f32
  return
}
func.func private @logf(f32) -> f32";
    for (x, a, line) in [("[4, -1]", "-1", 5), ("[4, 1]", "-1", 6), ("[4, 1]", "1", 2)] {
        assert_eq!(Page::running(text, "", &[x, "", "", a]).execute(Execute::FirstNan).current_line(), line);
    }
    assert_eq!(Page::running(text, "", &["[4, 1]"]).beside("linalg.sqrt"), "%y = [2, 1]");
}

#[test]
fn a_quantized_value_shows_what_is_stored_and_what_it_stands_for() {
    let text = "\
!q = tensor<2x!quant.uniform<i8:f32, 0.25:1>>
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %small = stablehlo.uniform_quantize %x : (tensor<2xf32>) -> !q
  %back = stablehlo.uniform_dequantize %small : (!q) -> tensor<2xf32>
  return %back : tensor<2xf32>
}";
    let page = Page::running(text, "", &["[0.3, 100]"]);
    assert_eq!([page.beside("%small ="), page.beside("%back =")], ["[2, 127] → [0.25, 31.5]", "[0.25, 31.5]"]);
}

#[test]
fn a_link_brings_the_arguments_and_runs_only_what_is_quick() {
    let mut page = Page::running(SUM, "", &["5", "2"]);
    let again = page.reopened();
    assert_eq!((&again.screen.run, again.said("Results")), (&page.screen.run, "4 : i32".into()));

    let text = "func.func @main() -> tensor<5000x5000xi8> {
  %one = stablehlo.constant dense<1> : tensor<i8>
  %all = stablehlo.broadcast_in_dim %one, dims = [] : (tensor<i8>) -> tensor<5000x5000xi8>
  return %all : tensor<5000x5000xi8>
}";
    let mut page = Page::open(text, "");
    page.set(|options| (options.panel, options.run.values) = (Panel::Run, true));
    let again = page.reopened();
    assert!(again.said("A long run").ends_with("Run it") && again.lines().all(|line| line.executed.is_none()));
}

#[test]
fn an_array_file_becomes_a_literal_of_the_same_numbers() {
    let header = "{'descr': '<i2', 'fortran_order': False, 'shape': (10, 10), }\n";
    let start = [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat();
    let bytes = start.into_iter().chain((-300..-200i16).flat_map(i16::to_le_bytes)).collect();
    let text = "func.func @main(%x: tensor<?x10xi16>) { return }";
    let mut page = Page::open(text, "");
    let Response::Text(literal) = page.ask(Request::ReadArray(InputFile { name: "x.npy".into(), bytes })) else {
        panic!()
    };
    assert_eq!(Page::running(text, "", &[&literal]).beside("@main"), "%x = -300 to -201");
    let not_an_array = InputFile { name: "x.npy".into(), bytes: b"text".into() };
    assert!(
        matches!(page.ask(Request::ReadArray(not_an_array)), Response::Failed(cause) if cause.starts_with("x.npy: "))
    );
}

#[test]
fn each_step_of_a_log_says_whether_its_result_is_the_same() {
    let dump = |pass: &str, op: &str| {
        let function = format!("  func.func @main(%a: i32) -> i32 {{\n    %r = {op}\n    return %r : i32\n  }}");
        format!("// -----// IR Dump After P ({pass}) //----- //\nmodule {{\n{function}\n}}\n\n")
    };
    let ops = ["arith.addi %a, %a : i32", "\"my.twice\"(%a) : (i32) -> i32", "arith.addi %a, %a overflow<none> : i32"];
    let log = dump("a", ops[0]) + &dump("b", ops[1]) + &dump("c", ops[2]) + &dump("d", "arith.muli %a, %a : i32");
    let mut page = Page::running(&log, "", &["3"]);
    let verdicts = page.execute(Execute::CompareSteps).verdicts();
    assert_eq!(verdicts, ["reference", "not known", "same", "differs"], "{}", page.said("Same result?"));
    assert!(page.said("Same result?").ends_with("The first step that differs is d."));
    assert!(page.go(3, None).said("Same result?").ends_with("Was: 6 : i32 | Is: 9 : i32 | Arguments: 3 : i32"));
    assert_eq!(page.beside("%r ="), "9");
    assert_eq!(page.reopened().verdicts().len(), 4);
    // Two doubled is two squared.
    assert_eq!(page.set(|options| options.run.arguments[0] = "2".into()).verdicts()[3], "same");
}

#[test]
fn the_rewrite_in_sight_is_compared_too() {
    let mut page = Page::running(SUM, "inline, canonicalize", &[]);
    assert_eq!(page.execute(Execute::CompareSteps).verdicts(), ["reference", "same", "same"]);
    assert!(
        page.go(1, Some(1)).said("Same result?").starts_with("After this rewrite the result is still that of Input")
    );
}

#[test]
fn the_rewrite_that_changes_the_result_is_told_from_those_after_it() {
    let text = "\
func.func @f(%a: i32, %b: i32) -> i32 {
  %x = arith.subi %a, %b : i32
  %y = arith.subi %x, %b : i32
  return %y : i32
}";
    let files = vec![InputFile { name: "test.mlir".into(), bytes: text.into() }];
    let patterns = Some("Pattern Wrong => replace op<arith.subi>(a: Value, b: Value) with a;".into());
    let pipeline = Some("apply-patterns".into());
    let mut page = Page::opening(Open { files, patterns, pipeline, rows: 100, ..Open::default() });
    page.set(|options| (options.panel, options.run.compare) = (Panel::Run, true));
    assert!(page.go(1, Some(1)).said("Same result?").starts_with("This rewrite makes the result differ"));
    assert!(page.go(1, Some(2)).said("Same result?").starts_with("After this rewrite the result differs"));
}

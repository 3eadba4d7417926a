//! What the runner cannot confirm: traps, poison, limits and events. `tests/run.rs` checks values against it.

use super::scalar::{Fault, Format, Scalar, ints};
use super::*;
use crate::dialects::read;
use crate::ir::{Int, Ir, Type};
use crate::passes::mutation_tests::mutate;
use crate::syntax::{PrintOptions, print_to_string};
use crate::testing::{check_mutants, files_under};

const SMALL: Limits = Limits { fuel: 300_000, memory: 8 << 20 };

const CONSTANTS: &str = "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n%c4 = arith.constant 4 : index
    %max = arith.constant 127 : i8\n%one = arith.constant 1 : i8\n%f = arith.constant 1.1 : f32
    %n = llvm.mlir.constant(4 : i64) : i64";

/// What @main prints, and then how it stops.
fn run_module(ir: &Ir, limits: Limits) -> String {
    let mut machine = Machine::new(ir, limits);
    let stop = find_entry(ir, None).ok().and_then(|main| machine.call(main, Vec::new()).err());
    machine.output().to_owned()
        + &stop.map_or_else(String::new, |stop| format!("{:?}: {}", stop.kind, stop.describe(ir)))
}

/// Each case is a function's body, `=>`, and words of its outcome.
fn check(cases: &str) {
    for case in cases.split("\n\n") {
        let (body, expected) = case.split_once("=>").unwrap();
        let text = format!(
            "llvm.func @malloc(i64) -> !llvm.ptr\nllvm.func @free(!llvm.ptr)\nfunc.func private @system()
             func.func @main() {{\n{CONSTANTS}\n{body}\nreturn\n}}"
        );
        let found = run_module(&read(text).unwrap_or_else(|error| panic!("{body}: {}", error.message)), SMALL);
        assert!(found.contains(expected.trim()), "{body}gives: {found}");
    }
}

#[test]
fn undefined_behaviour_traps() {
    check(
        "%m = memref.alloc() : memref<4xi8>  memref.dealloc %m : memref<4xi8>  memref.dealloc %m : memref<4xi8>
        => Trap: memref.dealloc frees memory that has been freed

        %m = memref.alloca() : memref<4xi8>  memref.dealloc %m : memref<4xi8> => frees memory that is on the stack

        %m = memref.alloca_scope -> memref<i8> { %a = memref.alloca() : memref<i8>  memref.alloca_scope.return %a : memref<i8> }
        memref.store %one, %m[] : memref<i8> => writes stack memory whose scope has ended

        %m = memref.alloc() : memref<i8>  memref.dealloc %m : memref<i8>
        affine.for %i = 0 to 3000 { %a = memref.alloc() : memref<i8>  memref.dealloc %a : memref<i8> }
        affine.for %i = 0 to 3000 { %a = memref.alloc() : memref<i8> }
        %x = memref.load %m[] : memref<i8> => reads memory that has been freed

        %p = llvm.call @malloc(%n) : (i64) -> !llvm.ptr
        %q = llvm.getelementptr %p[-1] : (!llvm.ptr) -> !llvm.ptr, i8  %x = llvm.load %q : !llvm.ptr -> i8
        => at offset -1 of an allocation of 4 bytes

        %p = llvm.mlir.zero : !llvm.ptr  llvm.call @free(%p) : (!llvm.ptr) -> ()  llvm.store %n, %p : i64, !llvm.ptr
        => llvm.store writes a null pointer

        %t = tensor.empty(%c4) : tensor<?xi8>  %s = tensor.extract_slice %t[%c1] [4] [1] : tensor<?xi8> to tensor<4xi8>
        => 1 to 4 along dimension 0 of a shape of 4

        %t = tensor.empty(%c4) : tensor<?xi8>  %s = tensor.cast %t : tensor<?xi8> to tensor<3xi8> => gives a shape of 4

        %a = tensor.empty(%c4) : tensor<?xi8>  %b = tensor.empty(%c1) : tensor<?xi8>
        %c = linalg.copy ins(%a : tensor<?xi8>) outs(%b : tensor<?xi8>) -> tensor<?xi8> => does not fit operand 1

        scf.for %i = %c0 to %c4 step %c0 {} => Trap: scf.for has a step of 0

        %m = memref.alloca() : memref<i1>  %c = memref.load %m[] : memref<i1>  scf.if %c {} => Trap: scf.if branches on",
    );
}

#[test]
fn poison_is_a_value_until_something_depends_on_it() {
    check(
        "%x = arith.addi %max, %one overflow<nsw> : i8  %y = arith.addi %max, %one overflow<nuw> : i8
        %yes = arith.constant true  %z = arith.select %yes, %y, %x : i8
        %v = vector.from_elements %x, %y, %z : vector<3xi8>  vector.print %v : vector<3xi8> => ( poison, -128, -128 )

        %x = arith.shli %one, %max : i8  %y = arith.divui %one, %x : i8 => Trap: arith.divui divides by a value that is poison

        %x = arith.shrui %max, %one exact : i8  %y = llvm.freeze %x : i8
        %v = vector.from_elements %x, %y : vector<2xi8>  vector.print %v : vector<2xi8> => ( poison, 0 )

        %v = arith.constant dense<[127.9, 128.0, -128.9]> : vector<3xf32>
        %w = arith.fptosi %v : vector<3xf32> to vector<3xi8>  vector.print %w : vector<3xi8> => ( 127, poison, -128 )

        %big = arith.constant 3.0e38 : f32  %x = arith.addf %big, %big fastmath<ninf> : f32  vector.print %x : f32 => poison

        %t = tensor.empty() : tensor<2xi8>  %u = tensor.insert %one into %t[%c1] : tensor<2xi8>
        %v = vector.transfer_read %u[%c0], %max : tensor<2xi8>, vector<3xi8>  vector.print %v : vector<3xi8>
        => ( poison, 1, 127 )",
    );
}

#[test]
fn ops_that_the_runner_has_no_lowering_for_give_their_definitions_values() {
    check(
        "%t = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi8>  %e = tensor.empty() : tensor<2x2x2xi8>
        %p = linalg.pack %t padding_value(%max : i8) outer_dims_perm = [1, 0] inner_dims_pos = [1] inner_tiles = [2]
          into %e : tensor<2x3xi8> -> tensor<2x2x2xi8>
        %u = linalg.unpack %p inner_dims_pos = [1] inner_tiles = [2] into %t : tensor<2x2x2xi8> -> tensor<2x3xi8>
        %v = vector.transfer_read %u[%c0, %c0], %one : tensor<2x3xi8>, vector<2x3xi8>  vector.print %v : vector<2x3xi8>
        => ( ( 1, 2, 4 ), ( 3, 127, 6 ) )

        %t = arith.constant dense<[[0.0, 5.0], [1.0986123, 5.0]]> : tensor<2x2xf32>
        %s = linalg.softmax dimension(0) ins(%t : tensor<2x2xf32>) outs(%t : tensor<2x2xf32>) -> tensor<2x2xf32>
        %v = vector.transfer_read %s[%c0, %c0], %f : tensor<2x2xf32>, vector<2x2xf32>  vector.print %v : vector<2x2xf32>
        => ( ( 0.25, 0.5 ), ( 0.75, 0.5 ) )

        %v = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : vector<2x3xi8>  %first = vector.broadcast %one : i8 to vector<2xi8>
        %s, %last = vector.scan <add>, %v, %first {inclusive = false, reduction_dim = 1} : vector<2x3xi8>, vector<2xi8>
        vector.print %s : vector<2x3xi8> => ( ( 1, 2, 4 ), ( 1, 5, 10 ) )

        %up = arith.truncf %f upward : f32 to f8E4M3FN  %down = arith.truncf %f toward_zero : f32 to f8E4M3FN
        %v = vector.from_elements %up, %down : vector<2xf8E4M3FN>  vector.print %v : vector<2xf8E4M3FN> => ( 1.125, 1 )

        %least = arith.constant 0 : i8  %by = arith.constant 100 : i8
        %last = scf.for %i = %least to %max step %by iter_args(%x = %one) -> i8 : i8 { scf.yield %i : i8 }
        vector.print %last : i8 => 100",
    );
}

#[test]
fn limits_and_unknown_ops_stop_a_run_only_when_it_meets_them() {
    check(
        "cf.br ^again\n^again:  cf.br ^again\n^never: => Limit: stopped at cf.br: the run needs more than its 300000 units

        %t = tensor.empty() : tensor<4096x4096xf32> => more than its 8 MiB of memory

        %huge = arith.constant 0x7FFFFFFFFFFFFFFF : index  %m = memref.alloc(%huge, %huge) : memref<?x?xf64> => Limit

        func.call @main() : () -> () => Limit

        %no = arith.constant false  scf.if %no { \"my.op\"() : () -> () }  func.call @system() : () -> ()
        => CannotRun: cannot run func.call: it calls @system, which has no body

        %v = arith.constant dense<1> : vector<[4]xi8> => depends on the hardware",
    );
    let recursion = read("func.func @main() { call @main() : () -> ()\n return }".to_owned()).unwrap();
    assert!(run_module(&recursion, Limits::default()).contains("calls nest more than 100000 deep"));
}

#[test]
fn a_loop_updates_its_tensor_in_place_and_dead_tensors_are_freed() {
    check(
        "%t = tensor.empty() : tensor<50000xi8>
        %u = affine.for %i = 0 to 1000 iter_args(%old = %t) -> tensor<50000xi8> {
          %new = tensor.insert %max into %old[%i] : tensor<50000xi8>  affine.yield %new : tensor<50000xi8>
        }
        %x = tensor.extract %u[%c4] : tensor<50000xi8>  vector.print %x : i8 => 127",
    );
    let chain: String = (0..20).map(|n| format!("%{} = arith.negf %{n} : tensor<512xf64>\n", n + 1)).collect();
    let ir = read(format!("func.func @main() {{ %0 = tensor.empty() : tensor<512xf64>\n{chain} return }}")).unwrap();
    assert_eq!(run_module(&ir, Limits { memory: 3 * 4096, ..SMALL }), "");
}

#[test]
fn an_observer_sees_each_op_and_block_and_can_stop_the_run() {
    struct Diary(Vec<String>);
    impl Observer for Diary {
        fn event(&mut self, machine: &Machine, event: Event) -> bool {
            self.0.push(match event {
                Event::Start(op) => format!("start {}", machine.ir.name(op)),
                Event::Block(_, arguments) => format!("block {arguments:?}"),
                Event::Done(op, results) => {
                    format!("{} {results:?} at {}", machine.ir.name(op), machine.calls().len() + 1)
                }
            });
            self.0.len() < 8
        }
    }
    let text = "func.func @f(%i: index) -> index { return %i : index }
        func.func @main() { affine.for %i = 5 to 9 { func.call @f(%i) : (index) -> index }  return }";
    let (ir, mut diary) = (read(text.to_owned()).unwrap(), Diary(Vec::new()));
    let mut machine = Machine::new(&ir, SMALL);
    machine.observe(&mut diary);
    assert_eq!(machine.call(find_entry(&ir, None).unwrap(), Vec::new()).unwrap_err().kind, StopKind::Cancelled);
    assert_eq!(
        diary.0.join("; "),
        "block []; start affine.for; block [Bits(5)]; start func.call; block [Bits(5)]; func.return [] at 2; \
         func.call [Bits(5)] at 1; affine.yield [] at 1"
    );
}

#[test]
fn narrow_integers_agree_with_the_folders() {
    type Reference = fn(&Int, &Int) -> Option<Int>;
    let pairs: [(Scalar, Reference); 9] = [
        (ints::add, |a, b| Some(a.add(b))),
        (ints::sub, |a, b| Some(a.sub(b))),
        (ints::mul, |a, b| Some(a.mul(b))),
        (ints::div_signed, Int::signed_div),
        (ints::div_unsigned, Int::unsigned_div),
        (ints::rem_unsigned, Int::unsigned_rem),
        (ints::ceil_div_signed, Int::signed_div_ceil),
        (ints::ceil_div_unsigned, Int::unsigned_div_ceil),
        (ints::floor_div_signed, Int::signed_div_floor),
    ];
    for width in [1, 2, 7, 32, 63, 64] {
        let element = Element::of(Type::int(width)).unwrap();
        let numbers = (0..24).map(|seed| seeded(Type::int(width), seed, 0, Spread::Extreme).unwrap().bits(0));
        for (a, b) in numbers.clone().flat_map(|a| numbers.clone().map(move |b| (a, b))) {
            for (index, (function, reference)) in pairs.iter().enumerate() {
                let found = function(&Format::new(element, element), a, b, 0);
                let expected =
                    reference(&Int::from_u64(width, a), &Int::from_u64(width, b)).and_then(|int| int.to_u64());
                assert!(
                    found.ok() == expected && found != Err(Fault::Poison),
                    "function {index} of {a}, {b} : i{width}"
                );
            }
        }
    }
}

#[test]
fn literals_read_back_exactly() {
    let types =
        "i1, ui8, i64, index, f16, f64, complex<f32>, tensor<?x3xbf16>, memref<2x0xi32>, vector<8xi1>, tensor<f32>";
    let ir = read(format!("func.func private @f({types})")).unwrap();
    for ty in signature(&ir, ir.children(ir.root()).next().unwrap()).unwrap().0 {
        for data in (0..20).map(|seed| seeded(ty, seed, 1, Spread::Extreme).unwrap()) {
            assert_eq!(parse_literal(&literal(&data, ty), Some(ty)), Ok(data));
        }
    }
}

#[test]
fn no_mutated_program_panics() {
    let mut originals = Vec::new();
    for path in files_under("tests/programs") {
        let ir = read(std::fs::read_to_string(path).unwrap()).unwrap();
        // The generic form states what custom syntax would infer, and so can state it wrongly.
        let generic = print_to_string(&ir, PrintOptions { generic: true, ..PrintOptions::default() });
        originals.extend([ir.source().to_string(), generic]);
    }
    let runs = |text: &String| read(text.clone()).map(|ir| run_module(&ir, SMALL)).is_ok();
    let valid = check_mutants(500, &originals, mutate, runs);
    assert!(valid > 0.05, "only {valid} of the mutants verify");
}

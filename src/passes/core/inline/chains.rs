//! Keeps a long chain of calls linear. From the leaves up, each link would move and simplify all that lies below it.
//! So a body that has moved often waits, until the call to it has reached the top of the chain.

use crate::ir::{Callable, Ir, Op};
use rustc_hash::{FxHashMap, FxHashSet};

const MAX_MOVES: u32 = 32;

#[derive(Default)]
pub struct Chains {
    /// For each function, how often the most travelled of its ops has moved.
    moves: FxHashMap<Op, u32>,
    waiting_calls: FxHashSet<Op>,
    has_stopped: bool,
}

impl Chains {
    pub fn note_move(&mut self, caller: Op, callee: Op) {
        let arriving = self.moves.remove(&callee).unwrap_or(0) + 1;
        let moves = self.moves.entry(caller).or_default();
        *moves = arriving.max(*moves);
    }

    pub fn waits(&mut self, call: Op, callee: Op) -> bool {
        let waits = !self.has_stopped && self.moves.get(&callee).is_some_and(|&moves| moves >= MAX_MOVES);
        self.waiting_calls.extend(waits.then_some(call));
        waits
    }

    /// Gives the functions that hold a call which still waits.
    pub fn stop_waiting(&mut self, ir: &Ir) -> FxHashSet<Op> {
        self.has_stopped = true;
        let calls = self.waiting_calls.iter().filter(|&&call| !ir.is_erased(call));
        calls.filter_map(|&call| ir.ancestors(call).find(|&outer| ir.interface::<Callable>(outer).is_some())).collect()
    }
}

#[cfg(test)]
mod tests {
    use crate::passes::PASSES;
    use crate::passes::file_tests::run_file;

    /// Each link multiplies, calls the link below and subtracts. `top` is the attributes of the outermost call.
    fn chain(links: usize, top: &str) -> String {
        let link = |number: usize| {
            format!(
                "func.func private @f{}(%x: f32) -> f32 {{\n%a = arith.mulf %x, %x : f32\n\
                 %b = call @f{number}(%a) : (f32) -> f32\n%c = arith.subf %b, %x : f32\nreturn %c : f32\n}}\n",
                number + 1
            )
        };
        format!(
            "// RUN: inline\nfunc.func private @f0(%x: f32) -> f32 {{\nreturn %x : f32\n}}\n{}\
             func.func @main(%x: f32) -> f32 {{\n%y = call @f{links}(%x) {top} : (f32) -> f32\nreturn %y : f32\n}}",
            (0..links).map(link).collect::<String>()
        )
    }

    #[test]
    fn a_long_chain_is_inlined_whole_and_in_order() {
        for (top, calls_left) in [("", 0), ("{no_inline}", 1)] {
            let (output, _) = run_file(&chain(100, top), &PASSES);
            let names: Vec<&str> = output.split_whitespace().filter(|word| word.starts_with("arith.")).collect();
            assert_eq!(names, [["arith.mulf"; 100], ["arith.subf"; 100]].concat());
            assert_eq!(output.matches("call @").count(), calls_left);
        }
    }

    #[test]
    fn a_chain_that_ends_in_branches_stays_out_of_a_region_of_one_block() {
        let leaf = "%p = arith.cmpf olt, %x, %x : f32\n%q = arith.cmpf ogt, %x, %x : f32\ncf.cond_br %p, ^a, ^b\n\
                    ^a:\ncf.assert %q, \"no\"\nreturn %x : f32\n^b:\nreturn %x : f32";
        let top = "%c = \"t.flag\"() : () -> i1\nscf.if %c {\n%y = func.call @f100(%x) : (f32) -> f32\n}\nreturn %x";
        let text = chain(100, "").replacen("return %x : f32", leaf, 1);
        let (output, _) = run_file(&text.replace("%y = call @f100(%x)  : (f32) -> f32\nreturn %y", top), &PASSES);
        assert_eq!(
            output
                .lines()
                .filter(|line| line.contains("call @"))
                .map(|line| line.contains("@f100("))
                .collect::<Vec<_>>(),
            [true]
        );
        assert_eq!(output.matches("cf.cond_br").count(), 1);
    }

    #[test]
    fn the_edits_grow_with_the_chain() {
        let edits = |links| run_file(&chain(links, ""), &PASSES).1.changes.len();
        assert!(edits(1000) <= 15 * edits(100));
    }
}
